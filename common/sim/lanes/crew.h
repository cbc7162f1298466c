/** @file
 * Engines that share a launch. See crew.c. Private.
 */
#ifndef SIM_LANES_CREW_H
#define SIM_LANES_CREW_H

#include <pthread.h>
#include <stdatomic.h>

#include "sim/lanes/lanes.h"

struct Crew {
    Lanes *leader; ///< It runs no block meanwhile, and keeps the saved pages.
    Lanes *hands;
    uint32_t count;
    pthread_mutex_t lock; ///< For the leader, and for atomics on global memory.
    pthread_t own_thread; ///< The leader's. Only that may speak to the monitor.
    atomic_bool has_failed;
    _Atomic uint64_t blocks_ended;
};

/** Judges by the first few blocks. */
bool crew_is_worthwhile(const Lanes *engine, uint64_t blocks_ended);
/** For an engine that stands at the start. If false, its saved pages must be put back. */
bool run_by_crew(Lanes *leader);
/** The leader's watch on the region of which a hand has this copy. */
Watch *crew_watch(Crew *crew, const Region *copy);
void crew_save_page(Crew *crew, const Region *copy, uint32_t page);

// overlap.c
/** Whether one hand's accesses may conflict with another's. */
bool hands_overlap(const Crew *crew);

#endif
