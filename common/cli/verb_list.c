/** @file
 * `./lab list`, and `./lab` alone: where the student stands, and what comes next.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/checking.h"
#include "cli/labs.h"
#include "cli/standing.h"
#include "cli/verbs.h"

static void show_standing(const Screen *screen, const Progress *progress,
                          const CatalogEntry *entry) {
    static const struct {
        Style style;
        const char *words;
    } looks[] = {
        [STANDING_NEW] = {DIM, "not started"},
        [STANDING_EDITED] = {YELLOW, "edited, not checked"},
        [STANDING_STALE] = {YELLOW, "changed since its pass"},
        [STANDING_MISSING] = {RED, "file missing"},
        [STANDING_FAILING] = {RED, "failing"},
        [STANDING_UNSUPPORTED] = {YELLOW, "could not be judged"},
        [STANDING_PASSED] = {GREEN, "passed"},
    };
    const Standing standing = standing_of(progress, entry);
    say(screen, looks[standing].style, "%s", looks[standing].words);
    if (standing == STANDING_FAILING) {
        uint32_t possible = 0;
        for (const RubricItem *item = entry->lab->rubric; item->name; item++)
            possible += item->points;
        say(screen, PLAIN, ", %" PRIu64 " of %u points", progress_of(progress, entry).points,
            possible);
    }
    say(screen, PLAIN, "\n");
}

Status verb_list(const Options *options) {
    (void)options;
    const Screen screen = screen_for(stdout);
    const Progress progress = progress_load();
    const CatalogEntry *next = next_lab(&progress, NULL);
    size_t name_width = 0;
    size_t title_width = 0;
    for (const CatalogEntry *entry = all_labs(); entry->folder; entry++) {
        name_width = MAX(name_width, strlen(entry->folder));
        title_width = MAX(title_width, strlen(entry->lab->title));
    }
    for (const CatalogEntry *entry = all_labs(); entry->folder; entry++) {
        say(&screen, entry == next ? BOLD : PLAIN, "%c %-*s  %-*s  ", entry == next ? '>' : ' ',
            (int)name_width, entry->folder, (int)title_width, entry->lab->title);
        show_standing(&screen, &progress, entry);
    }
    say(&screen, PLAIN, "\n");
    show_progress(&screen, &progress);
    free(progress.items);
    return STATUS_PASS;
}

Status verb_none(void) {
    const Screen screen = screen_for(stdout);
    const Progress progress = progress_load();
    const CatalogEntry *next = next_lab(&progress, NULL);
    show_progress(&screen, &progress);
    free(progress.items);
    if (!next) {
        say(&screen, GREEN, "Every lab is passed.");
        say(&screen, PLAIN, " Try the checker on a program of your own: ./lab run FILE.cu\n");
        return STATUS_PASS;
    }
    show_pointer(&screen, "You are on", next);
    say(&screen, PLAIN, "\n");
    const Status status = check_and_report(&(CheckRequest){next, .settings = settings_default()});
    if (status == STATUS_PASS)
        show_way_on(&screen, next);
    else
        say(&screen, DIM, "`./lab watch` checks on every save; `./lab help` lists the rest.\n");
    return status;
}
