#include "cli/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/backup.h"
#include "cli/options.h"
#include "cli/workbook.h"

enum { PROGRESS_VERSION = 1, MOST_PROGRESS_BYTES = 1 << 20, ROW_FIELDS = 8 };

typedef enum { FILE_UNDERSTOOD, FILE_DAMAGED, FILE_NEWER } FileState;

static const char *const outcome_names[] = {"none", "pass", "fail", "unsupported"};

static bool parse_outcome(const char *name, LastCheck *outcome) {
    for (*outcome = 0; *outcome < COUNT_OF(outcome_names); ++*outcome)
        if (equals(name, outcome_names[*outcome])) return true;
    return false;
}

static bool parse_row(char *row, LabRecord *record) {
    const char *fields[ROW_FIELDS];
    for (uint32_t i = 0; i < ROW_FIELDS; i++) {
        fields[i] = strsep(&row, "\t");
        if (!fields[i]) return false;
    }
    if (row || !equals(fields[0], "lab") || strlen(fields[1]) >= sizeof record->lab) return false;
    snprintf(record->lab, sizeof record->lab, "%s", fields[1]);
    record->has_ever_passed = equals(fields[6], "yes");
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (has_word(fields[7], finding_kind_name(kind))) record->kinds |= 1U << kind;
    return parse_outcome(fields[2], &record->outcome) &&
           parse_unsigned(fields[3], &record->fingerprint) &&
           parse_unsigned(fields[4], &record->points) &&
           parse_unsigned(fields[5], &record->hints_seen);
}

/** Keeps the rows that can be read, so that one bad line does not cost the others. */
static FileState parse(char *rest, Progress *progress) {
    const char *head = strsep(&rest, "\r\n");
    uint64_t version = 0;
    if (!head || !starts_with(head, "version\t") ||
        !parse_unsigned(head + strlen("version\t"), &version) || version == 0)
        return FILE_DAMAGED;
    if (version > PROGRESS_VERSION) return FILE_NEWER;
    FileState state = FILE_UNDERSTOOD;
    for (char *row = strsep(&rest, "\r\n"); row; row = strsep(&rest, "\r\n")) {
        LabRecord record = {0};
        if (parse_row(row, &record))
            PUSH(*progress, record);
        else if (*row)
            state = FILE_DAMAGED;
    }
    return state;
}

static FileState read_progress(const char *path, Progress *progress) {
    Text text = {0};
    FileState state = FILE_DAMAGED;
    if (access(path, F_OK) != 0) {
        state = FILE_UNDERSTOOD;
    } else if (is_file(path) && file_read(path, MOST_PROGRESS_BYTES, &text)) {
        const bool is_text = strlen(text_string(&text)) == text.length;
        state = parse(text.data, progress);
        if (state == FILE_UNDERSTOOD && !is_text) state = FILE_DAMAGED;
    }
    text_free(&text);
    return state;
}

/** Once a command is enough. */
static void warn_of(const char *path, FileState state) {
    static bool has_warned;
    if (state == FILE_UNDERSTOOD || has_warned) return;
    has_warned = true;
    if (state == FILE_NEWER)
        warning("%s is from a newer workbook, so this one neither reads nor changes it. Update the "
                "workbook, or move that file away.",
                path);
    else
        warning("%s cannot be read in full, so some progress is not shown.", path);
}

Progress progress_load(void) {
    Progress progress = {0};
    char *path = workbook_path(".lab/progress");
    warn_of(path, read_progress(path, &progress));
    free(path);
    return progress;
}

static LabRecord record_named(const Progress *progress, const char *lab) {
    for (uint32_t i = 0; i < progress->count; i++)
        if (equals(progress->items[i].lab, lab)) return progress->items[i];
    LabRecord record = {0};
    snprintf(record.lab, sizeof record.lab, "%s", lab);
    return record;
}

LabRecord progress_of(const Progress *progress, const CatalogEntry *entry) {
    return record_named(progress, entry->folder);
}

LabRecord record_of_result(const Result *result, uint64_t fingerprint) {
    static const LastCheck outcomes[] = {LAST_CHECK_PASS, LAST_CHECK_FAIL, LAST_CHECK_UNSUPPORTED};
    LabRecord record = {.outcome = outcomes[result_verdict(result)], .fingerprint = fingerprint};
    snprintf(record.lab, sizeof record.lab, "%s", result->lab);
    record.has_ever_passed = record.outcome == LAST_CHECK_PASS;
    for (uint32_t i = 0; i < result->items.count; i++)
        if (result->items.items[i].mark == MARK_PASS)
            record.points += result->items.items[i].points;
    for (uint32_t i = 0; i < result->findings.count; i++)
        if (result->findings.items[i].severity == SEVERITY_ERROR)
            record.kinds |= 1U << result->findings.items[i].kind;
    return record;
}

static void append_row(Text *text, const LabRecord *record) {
    text_printf(text, "lab\t%s\t%s\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64 "\t%s\t", record->lab,
                outcome_names[record->outcome], record->fingerprint, record->points,
                record->hints_seen, record->has_ever_passed ? "yes" : "no");
    const char *separator = "";
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (!(record->kinds >> kind & 1)) continue;
        text_printf(text, "%s%s", separator, finding_kind_name(kind));
        separator = " ";
    }
    text_append(text, record->kinds ? "\n" : "-\n");
}

typedef void Change(LabRecord *record, const LabRecord *news);

static void expire(LabRecord *record, const LabRecord *news) {
    record->fingerprint = news->fingerprint;
}

static bool rewrite(const char *path, const LabRecord *news, Change *change) {
    Progress progress = {0};
    const FileState state = read_progress(path, &progress);
    if (state == FILE_NEWER) {
        warn_of(path, state);
        return true;
    }
    Text text = {0};
    text_printf(&text, "version\t%d\n", PROGRESS_VERSION);
    LabRecord record = record_named(&progress, news->lab);
    change(&record, news);
    // The lab that was worked on last comes last, and an update is no work on it.
    const bool keeps_place = change == expire;
    for (uint32_t i = 0; i < progress.count; i++) {
        if (!equals(progress.items[i].lab, news->lab))
            append_row(&text, &progress.items[i]);
        else if (keeps_place)
            append_row(&text, &record);
    }
    if (!keeps_place) append_row(&text, &record);

    char *backup = state == FILE_DAMAGED ? backup_move(path, ".lab/backups") : NULL;
    if (backup) warning("%s could not be read in full; it is kept as %s", path, backup);
    const bool is_saved =
        (state == FILE_UNDERSTOOD || backup) && file_write(path, text.data, text.length);
    const int cause = errno;
    free(backup);
    free(progress.items);
    text_free(&text);
    errno = cause;
    return is_saved;
}

static void save(const LabRecord *news, Change *change) {
    static bool has_warned;
    char *folder = workbook_path(".lab");
    char *lock_path = workbook_path(".lab/lock");
    char *path = workbook_path(".lab/progress");
    const int lock = folder_make(folder) ? open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    // Some network file systems have no locks; the file is replaced in one step all the same.
    if (lock >= 0) flock(lock, LOCK_EX);
    if ((lock < 0 || !rewrite(path, news, change)) && !has_warned) {
        warning("progress is not saved: cannot write %s: %s", path, strerror(errno));
        has_warned = true;
    }
    if (lock >= 0) close(lock);
    free(path);
    free(lock_path);
    free(folder);
}

static void take_check(LabRecord *record, const LabRecord *news) {
    // A check that could not judge takes nothing from one that could.
    if (news->outcome == LAST_CHECK_UNSUPPORTED && record->outcome == LAST_CHECK_PASS &&
        news->fingerprint == record->fingerprint)
        return;
    const LabRecord before = *record;
    *record = *news;
    record->hints_seen = before.hints_seen;
    record->has_ever_passed |= before.has_ever_passed;
}

static void take_hints(LabRecord *record, const LabRecord *news) {
    record->hints_seen = MAX(record->hints_seen, news->hints_seen);
}

static void forget(LabRecord *record, const LabRecord *news) {
    const bool has_ever_passed = record->has_ever_passed;
    *record = *news;
    record->has_ever_passed = has_ever_passed;
}

void progress_save_check(const LabRecord *checked) {
    save(checked, take_check);
}

void progress_save_hints(const CatalogEntry *entry, uint64_t hints_seen) {
    LabRecord news = progress_of(&(Progress){0}, entry);
    news.hints_seen = hints_seen;
    save(&news, take_hints);
}

bool progress_expire(const char *lab) {
    const Progress progress = progress_load();
    LabRecord news = record_named(&progress, lab);
    free(progress.items);
    if (news.outcome == LAST_CHECK_NONE || !news.fingerprint) return false;
    news.fingerprint = 0; // No file has that one.
    save(&news, expire);
    return true;
}

void progress_start_again(const CatalogEntry *entry) {
    const LabRecord news = progress_of(&(Progress){0}, entry);
    save(&news, forget);
}
