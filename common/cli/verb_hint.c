/** @file
 * `./lab hint`: advice on the finding that the student has now, and one more step each time.
 */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "cli/checking.h"
#include "cli/markdown.h"
#include "cli/standing.h"
#include "cli/verbs.h"
#include "cli/workbook.h"

/** To free(); NULL past the last one. */
static char *hint_numbered(const char *hints, uint64_t step) {
    char *title = format_string("Hint %" PRIu64, step);
    char *section = markdown_section(hints, title);
    free(title);
    return section;
}

static uint64_t count_hints(const char *hints) {
    uint64_t count = 0;
    for (char *hint = hint_numbered(hints, 1); hint; hint = hint_numbered(hints, count + 1)) {
        free(hint);
        count++;
    }
    return count;
}

static void show_hint(const Screen *screen, const char *hints, uint64_t step) {
    char *hint = hint_numbered(hints, step);
    show_markdown(screen, hint);
    free(hint);
}

/** Kinds are in order from cause to effect, so the first with any advice is the one to mend. */
static void show_advice(const Screen *screen, const char *hints, const CatalogEntry *entry,
                        uint32_t kinds) {
    for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
        if (!(kinds >> kind & 1)) continue;
        char *title = format_string("If you see %s", finding_kind_name(kind));
        char *section = markdown_section(hints, title);
        free(title);
        if (!section) continue;
        say(screen, RED, "Your file has this finding now: %s\n\n", finding_kind_name(kind));
        show_markdown(screen, strchrnul(section, '\n'));
        say(screen, PLAIN, "\n");
        free(section);
        return;
    }
    if (!kinds) return;
    say(screen, RED, "Your file has this finding now: %s\n",
        finding_kind_name((FindingKind)__builtin_ctz(kinds)));
    say(screen, PLAIN, "`./lab check %.2s` shows where, and why.\n\n", entry->folder);
}

static void show_next_step(const Screen *screen, const char *hints, const CatalogEntry *entry) {
    const uint64_t count = count_hints(hints);
    const LabRecord record = current_record(entry);
    if (record.outcome == LAST_CHECK_PASS) say(screen, GREEN, "Your file passes already.\n\n");
    show_advice(screen, hints, entry, record.kinds);
    const uint64_t step = MIN(record.hints_seen, count - 1) + 1;
    show_hint(screen, hints, step);
    progress_save_hints(entry, step);
    say(screen, DIM, "\nThat was hint %" PRIu64 " of %" PRIu64 ".", step, count);
    if (step < count)
        say(screen, DIM, " For the next: ./lab hint %.2s\n", entry->folder);
    else
        say(screen, DIM, " To read one again: ./lab hint %.2s --step 1\n", entry->folder);
    if (step == count && lab_has_solution(entry))
        say(screen, DIM, "Still stuck? ./lab solution %.2s --reveal\n", entry->folder);
}

static const CatalogEntry *lab_in_hand(void) {
    const Progress progress = progress_load();
    const CatalogEntry *entry = latest_lab(&progress);
    if (!entry || standing_of(&progress, entry) == STANDING_PASSED)
        entry = next_lab(&progress, entry);
    free(progress.items);
    if (!entry) usage_error("every lab is passed; name one, as in `./lab hint 00`");
    return entry;
}

Status verb_hint(const Options *options) {
    const CatalogEntry *entry = options->lab ? options->lab : lab_in_hand();
    const char *wanted = options->step;

    Text text = {0};
    char *path = lab_path(entry, "labs", "hints.md");
    if (!file_read_text(path, MOST_LAB_BYTES, &text))
        usage_error("cannot read %s: %s", path, strerror(errno));
    const char *hints = text_string(&text);
    const uint64_t count = count_hints(hints);
    if (!count) usage_error("%s has no section `## Hint 1`", path);
    uint64_t step = 0;
    if (wanted && (!parse_unsigned(wanted, &step) || step < 1 || step > count))
        usage_error("--step needs a number from 1 to %" PRIu64 ", not `%s`", count, wanted);

    const Screen screen = screen_for(stdout);
    say(&screen, BOLD, "Lab %.2s: %s\n\n", entry->folder, entry->lab->title);
    if (step)
        show_hint(&screen, hints, step);
    else
        show_next_step(&screen, hints, entry);
    free(path);
    text_free(&text);
    return STATUS_PASS;
}
