/** @file
 * The race detector. Private.
 */
#ifndef SIM_DETECT_RACE_H
#define SIM_DETECT_RACE_H

#include "sim/detect/shadow.h"

/** What detect_races() does, for any access. */
void check_access(Access access);

HOT bool is_plain_load(const Access *access) {
    return !access->writes && access->site->strength == STRENGTH_PLAIN;
}

/** `atomics` is the count of the access's address. */
HOT void count_atomic(uint32_t *atomics, const Access *access) {
    Tally *tally = access->region->tally;
    if (++*atomics > tally->hottest_address) tally->hottest_address = *atomics;
}

/** For a plain load of a light page. False, with nothing recorded, if an earlier one matters. */
HOT bool record_first_loads(const ShadowPage *page, const Access *access) {
    Record *loads = &page->loads[cell_index(page, access->offset)];
    const uint32_t count = access->size >> page->cell_bits;
    for (uint32_t i = 0; i < count; i++)
        if (loads[i].block >= access->floor) return false;
    for (uint32_t i = 0; i < count; i++) loads[i] = access->record;
    return true;
}

/** The commonest load: the first of its cell, which nothing unordered has written. */
HOT bool record_first_load(Cell *cell, const Access *access) {
    if (cell->history || MAX(cell->store.block, cell->loads[0].block) >= access->floor)
        return false;
    cell->loads[0] = access->record;
    return true;
}

HOT bool extend_streak(Cell *cell, const Access *access) {
    Streak *streak = &cell->streak;
    if (!cell->has_streak || streak->latest.block != access->record.block ||
        streak->latest.site != access->site->id ||
        !is_ordered(access->sim, access->thread, &cell->store, access->floor))
        return false;
    streak->latest = access->record;
    count_atomic(&streak->atomics, access);
    return true;
}

/** False, with nothing recorded, if the access needs the whole rule. */
HOT bool record_common_access(Cell *cell, const Access *access) {
    if (is_plain_load(access)) return record_first_load(cell, access);
    return access->reads && access->writes && extend_streak(cell, access);
}

/** Checks the access against earlier ones, records it, and passes on the order that it carries. */
HOT void detect_races(const Access *access) {
    const ShadowPage *page = shadow_page(access->region, access->offset);
    const bool is_one_cell = page && page->cells && access->size == 1U << page->cell_bits;
    if (is_one_cell &&
        (page->is_light
             ? is_plain_load(access) && record_first_loads(page, access)
             : record_common_access(&page->cells[cell_index(page, access->offset)], access)))
        return;
    check_access(*access);
}

/** Which kind of earlier access a race is with. */
typedef enum { EARLIER_READ, EARLIER_WRITE, EARLIER_SAME_VALUE } Earlier;

// explain/race_report.c
void report_race(const Access *access, Record record, Earlier earlier);
/** For an access to memory that the host or another GPU updates, other than by a system atomic. */
void report_system_race(Access access);
/** For memory that one launch both writes and loads through the read-only cache. */
void report_cached_race(const Access *access, const Site *write, const Site *load);
/** Shows the monitor the running launch's new races that nothing later can excuse. */
void show_certain_races(Sim *sim, SimMonitor *monitor);
/** For a launch that is cut short: the others will not be errors, as the rest might excuse them. */
void doubt_unsettled_races(Sim *sim);
/** Turns the races seen so far into findings. */
void finish_races(Sim *sim);

// read_only.c: for kernels that use that cache only.
void watch_read_only_cache(Access access);
void clear_read_only_cache(Sim *sim);

// queries.c
/** No record if nothing has written the byte. */
Record latest_writer(const Region *region, uint64_t offset);

// guess.c
/** Follows plain reads that a CAS may confirm. For kernels with a CAS only. */
void follow_guesses(Access access, uint64_t expected);
/** For a thread that ends. */
void abandon_guesses(const Thread *thread);
bool is_cas_guess(const Site *read);
/** Whether it is one, or the rest of the launch could still make it one. */
bool may_be_cas_guess(const Site *read);

#endif
