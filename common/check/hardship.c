/** @file
 * Decides in which trial, and how often, a hard case runs.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "check/session.h"

enum { MOST_PAUSES = 100, NOTABLE_POLLS = 16 };

bool check_counts_cost(const Check *check) {
    return check->trial && check->trial->build->target.is_optimized &&
           check->trial->schedule < SCHEDULE_STALE;
}

static bool is_lost(const Check *check, uint32_t item) {
    return check->items[item].failure ||
           (check->trial->lost_items && check->trial->lost_items[item]);
}

/** Long cases take turns between the two schedules that cost least, so that they run side by side.
 */
static bool is_its_trial(Check *check, Hardship hardship) {
    const bool goes_backward = hardship == HARDSHIP_SIZE && check->long_case_count++ % 2 == 0;
    const Schedule schedule = hardship == HARDSHIP_CROWD ? SCHEDULE_INTERLEAVE
                              : goes_backward            ? SCHEDULE_REVERSE
                                                         : SCHEDULE_SERIAL;
    return check_counts_cost(check) && check->trial->schedule == schedule;
}

bool check_under(Check *check, const char *item, Hardship hardship) {
    const uint32_t index = session_item(check, item);
    check->items[index].has_case = true; // If not in this trial, then in another.
    const bool goes_on = check->hardship ? check->was_paused && ++check->pause_step < MOST_PAUSES
                                         : is_its_trial(check, hardship);
    check->was_paused = false;
    check->hardship = goes_on && !is_lost(check, index) ? hardship : HARDSHIP_NONE;
    if (!check->hardship) check->pause_step = 0;
    return check->hardship;
}

void session_describe_hardships(Check *check) {
    const Hardships *suffered = &check_work(check)->hardships;
    check->was_paused |= suffered->was_paused;
    const bool is_notable = suffered->lost_in_a_row > 1 || suffered->polls > NOTABLE_POLLS;
    if (check->description[check->plain_length] && !is_notable) return;
    Text text = {0};
    text_append_bytes(&text, check->description, check->plain_length);
    if (suffered->lost_in_a_row > 1)
        text_printf(&text, ", where a thread loses %" PRIu64 " compare-and-swaps in a row",
                    suffered->lost_in_a_row);
    if (suffered->was_paused)
        text_printf(&text, ", where thread 0 of block 0 pauses at line %u", suffered->pause_line);
    if (suffered->has_word_returned)
        text_append(&text, " until the word has come round to the value that its CAS expects");
    if (suffered->polls > NOTABLE_POLLS)
        text_printf(&text, " while another %s about %" PRIu64 " times%s",
                    suffered->was_blocked ? "polls" : "finds a value unchanged", suffered->polls,
                    suffered->was_blocked ? "" : " and then goes on");
    free(check->description);
    check->description = text_take(&text);
}
