#include "cli/standing.h"

#include <stdlib.h>

#include "base/encoding.h"
#include "base/file.h"
#include "base/random.h"
#include "cli/workbook.h"
#include "compile/lexical.h"

enum { MOST_FILES_HASHED = 64 };

static bool hash_file(const char *path, uint64_t *hash, uint32_t *files_left) {
    Text text = {0};
    const bool is_read = *files_left && is_file(path) && file_read(path, MOST_LAB_BYTES, &text);
    *files_left -= is_read;
    for (size_t i = 0; i < text.length; i++) *hash = hash_combine(*hash, (uint8_t)text.data[i]);
    *hash = hash_combine(*hash, text.length);
    Text code = {0};
    text_append_saved(&code, text_string(&text), text.length);
    IncludedNames names = included_names(text_string(&code));
    for (uint32_t i = 0; i < names.count; i++) {
        char *header = included_path(path, names.items[i]);
        hash_file(header, hash, files_left);
        free(header);
    }
    included_names_free(&names);
    text_free(&code);
    text_free(&text);
    return is_read;
}

uint64_t lab_fingerprint(const CatalogEntry *entry) {
    char *path = lab_source_path(entry, "labs");
    uint64_t hash = 1;
    uint32_t files_left = MOST_FILES_HASHED;
    const bool is_read = hash_file(path, &hash, &files_left);
    free(path);
    return is_read ? hash | 1 : 0;
}

Standing standing_of(const Progress *progress, const CatalogEntry *entry) {
    const LabRecord record = progress_of(progress, entry);
    const uint64_t fingerprint = lab_fingerprint(entry);
    if (!fingerprint) return STANDING_MISSING;
    if (record.outcome != LAST_CHECK_NONE && record.fingerprint == fingerprint)
        return record.outcome == LAST_CHECK_PASS   ? STANDING_PASSED
               : record.outcome == LAST_CHECK_FAIL ? STANDING_FAILING
                                                   : STANDING_UNSUPPORTED;
    if (record.outcome == LAST_CHECK_PASS) return STANDING_STALE;
    return lab_is_untouched(entry) ? STANDING_NEW : STANDING_EDITED;
}

const CatalogEntry *next_lab(const Progress *progress, const CatalogEntry *after) {
    for (const CatalogEntry *entry = after ? after + 1 : all_labs(); entry->folder; entry++)
        if (standing_of(progress, entry) != STANDING_PASSED) return entry;
    return after ? next_lab(progress, NULL) : NULL;
}

const CatalogEntry *latest_lab(const Progress *progress) {
    for (const CatalogEntry *entry = all_labs(); progress->count && entry->folder; entry++)
        if (equals(entry->folder, LAST(*progress).lab)) return entry;
    return NULL;
}

void show_progress(const Screen *screen, const Progress *progress) {
    uint32_t passed = 0;
    uint32_t count = 0;
    say(screen, PLAIN, "[");
    for (; all_labs()[count].folder; count++) {
        const bool is_passed = standing_of(progress, &all_labs()[count]) == STANDING_PASSED;
        say(screen, is_passed ? GREEN : DIM, is_passed ? "##" : "..");
        passed += is_passed;
    }
    say(screen, PLAIN, "] %u of %u labs passed\n", passed, count);
}

void show_pointer(const Screen *screen, const char *heading, const CatalogEntry *entry) {
    char *notes = lab_path(entry, "labs", "README.md");
    char *source = lab_source_path(entry, "labs");
    say(screen, BOLD, "%s lab %.2s: %s\n", heading, entry->folder, entry->lab->title);
    say(screen, PLAIN, "  Read  %s\n  Edit  %s\n", notes, source);
    free(notes);
    free(source);
}

const CatalogEntry *show_way_on(const Screen *screen, const CatalogEntry *passed) {
    if (lab_has_solution(passed))
        say(screen, PLAIN,
            "Compare yours with ours, and read why it is right: ./lab solution %.2s\n",
            passed->folder);
    const Progress progress = progress_load();
    const CatalogEntry *next = next_lab(&progress, passed);
    say(screen, PLAIN, "\n");
    show_progress(screen, &progress);
    if (!next) say(screen, GREEN, "Every lab is passed.\n");
    // Where passes cannot be saved, the search would go round for ever.
    if (next && next <= passed && standing_of(&progress, passed) != STANDING_PASSED) next = NULL;
    if (next) show_pointer(screen, "Next is", next);
    free(progress.items);
    return next;
}
