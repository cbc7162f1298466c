/** @file
 * The counters' share of the machine. Private.
 */
#ifndef SIM_COUNT_STATE_H
#define SIM_COUNT_STATE_H

#include "sim/exec/state.h"

typedef struct HeatCount HeatCount;

/** Threads count their accesses to all shared memory, all global memory, and each buffer. */
enum { COUNTER_SHARED = 0, COUNTER_GLOBAL = 1, MOST_COUNTERS = 16 };

typedef struct {
    uint32_t accesses[MOST_COUNTERS];
} ThreadCounts;

typedef struct {
    uint64_t last_atomic; ///< The address of the latest atomic, and its tally.
    Tally *last_atomic_tally;
    HeatCount *heat_counts; ///< A hash table; see heat.c.
    uint64_t heat_capacity;
    uint64_t heat_used;
} RunCounts;

typedef struct {
    VECTOR(Region *) tallied; ///< The global regions that the latest launch touched.
    uint32_t counter_count;
    Tally *counted[MOST_COUNTERS];
    Work work;
} Counters;

#endif
