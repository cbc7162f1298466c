/** @file
 * `./lab solution`: how the workbook's answer differs from the student's, and why it is right.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "cli/checking.h"
#include "cli/diff.h"
#include "cli/markdown.h"
#include "cli/verbs.h"
#include "cli/workbook.h"
#include "compile/source.h"

enum { MOST_COMPARED_BYTES = 1 << 17 };

static bool is_earned(const CatalogEntry *entry) {
    const Progress progress = progress_load();
    const bool has_passed = progress_of(&progress, entry).has_ever_passed;
    free(progress.items);
    return has_passed || (!lab_is_untouched(entry) && current_record(entry).has_ever_passed);
}

/** To free(). */
static char *read_ours(const char *path) {
    Text text = {0};
    if (!source_read(path, MOST_COMPARED_BYTES, &text))
        usage_error("cannot read %s: %s", path, strerror(errno));
    return text_take(&text);
}

static void show_difference(const Screen *screen, const CatalogEntry *entry) {
    char *our_path = lab_source_path(entry, "solutions");
    char *your_path = lab_source_path(entry, "labs");
    char *ours = read_ours(our_path);
    Text yours = {0};
    if (!source_read(your_path, MOST_COMPARED_BYTES, &yours)) {
        warning("cannot read %s: %s. Here is ours alone.", your_path, strerror(errno));
        text_clear(&yours);
    }
    if (equals(ours, text_string(&yours))) {
        say(screen, PLAIN, "%s is the same as %s.\n", your_path, our_path);
    } else {
        say(screen, RED, "--- %s (yours)\n", your_path);
        say(screen, GREEN, "+++ %s (ours)\n", our_path);
        show_diff(screen, text_string(&yours), ours);
    }
    text_free(&yours);
    free(ours);
    free(your_path);
    free(our_path);
}

Status verb_solution(const Options *options) {
    const CatalogEntry *entry = options->lab;
    if (!lab_has_solution(entry))
        usage_error("this copy of the workbook has no solution for %s. Try `./lab hint %.2s`.",
                    entry->folder, entry->folder);
    if (!options->reveals && !is_earned(entry))
        usage_error("you have not passed lab %.2s yet. Try `./lab hint %.2s`, or see the solution "
                    "anyway with `./lab solution %.2s --reveal`.",
                    entry->folder, entry->folder, entry->folder);

    const Screen screen = screen_for(stdout);
    char *notes_path = lab_path(entry, "solutions", "README.md");
    char *notes = read_ours(notes_path);
    show_difference(&screen, entry);
    say(&screen, PLAIN, "\n");
    show_markdown(&screen, notes);
    free(notes);
    free(notes_path);
    return STATUS_PASS;
}
