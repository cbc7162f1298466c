/** @file
 * The counters' share of the machine. Private.
 */
#ifndef SIM_COUNT_STATE_H
#define SIM_COUNT_STATE_H

#include "base/map.h"
#include "sim/exec/state.h"

typedef struct CardModel CardModel;
typedef struct HeatCount HeatCount;
typedef struct SiteCost SiteCost;
typedef struct WordCounts WordCounts;

/** Threads count their accesses to all shared memory, all global memory, and each buffer. */
enum { COUNTER_SHARED = 0, COUNTER_GLOBAL = 1, MOST_COUNTERS = 16 };

typedef struct {
    uint32_t accesses[MOST_COUNTERS];
} ThreadCounts;

typedef struct {
    HeatCount *heat_counts; ///< A hash table; see heat.c.
    uint64_t heat_capacity;
    uint64_t heat_used;
} RunCounts;

typedef struct {
    uint32_t used, buffers;
} CardPage;

typedef struct {
    VECTOR(Region *) tallied; ///< The global regions that the latest launch touched.
    uint32_t counter_count;
    Tally *counted[MOST_COUNTERS];
    Work work;
    VECTOR(CardPage) pages; ///< See placement.c.

    // For a profile; see lines.c.
    VECTOR(Site *) costly_sites;
    VECTOR(Context *) costly_contexts;
    VECTOR(WordCounts) word_counts;
    Map places;
    CardModel *card;
} Counters;

#endif
