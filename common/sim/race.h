/** @file
 * The race detector. Private.
 */
#ifndef SIM_RACE_H
#define SIM_RACE_H

#include "sim/shadow.h"

/** What detect_races() does, for any access. */
void check_access(Access access);

HOT bool is_plain_load(const Access *access) {
    return !access->writes && access->site->strength == STRENGTH_PLAIN;
}

HOT void count_atomic(History *history, const Access *access) {
    Tally *tally = access->region->tally;
    history->atomics++;
    tally->hottest_address = MAX(tally->hottest_address, history->atomics);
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

/** The commonest atomic by far: the same site and block as the one before, in a kernel with no
 * fences, at an address that has not been read since. It only takes that one's place. */
HOT bool record_repeated_atomic(const Cell *cell, const Access *access) {
    History *history = cell->history;
    if (!history || history->writes.count != 1) return false;
    Entry *latest = history->writes.items;
    if (latest->record.site != access->record.site ||
        latest->record.block != access->record.block || access->sim->run.uses & USES_FENCE ||
        access->region->needs_order || history->store_chain || history->loads.count ||
        history->twins.count || history->reads.count ||
        MAX(cell->loads[0].block, cell->loads[1].block) >= access->floor ||
        !precedes(cell->store, access))
        return false;
    latest->record = access->record;
    latest->version = ++history->version;
    count_atomic(history, access);
    return true;
}

/** False, with nothing recorded, if the access needs the whole rule. */
HOT bool record_common_access(Cell *cell, const Access *access) {
    if (is_plain_load(access)) return record_first_load(cell, access);
    return access->reads && access->writes && record_repeated_atomic(cell, access);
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

// race_report.c
void report_race(const Access *access, Record record, Earlier earlier);
/** For an access to memory that the host or another GPU updates, other than by a system atomic. */
void report_system_race(Access access);
/** Turns the races seen so far into findings. */
void finish_races(Sim *sim);

// guess.c
/** Follows plain reads that a CAS may confirm. For kernels with a CAS only. */
void follow_guesses(Access access, uint64_t expected);
/** For a thread that ends. */
void abandon_guesses(const Thread *thread);
bool is_cas_guess(const Site *read);

#endif
