/** @file
 * Sparse vector clocks: what one thread knows to have happened in others. Private.
 *
 * A clock never changes, and clocks share their unchanged parts. So a copy costs a pointer, and a
 * merge costs only as much as the two differ. NULL is the clock that knows nothing.
 */
#ifndef SIM_DETECT_CLOCK_H
#define SIM_DETECT_CLOCK_H

#include <stdint.h>

typedef struct Clock Clock;

/** A clock has a row of 32 ticks for each warp, and this further row for each block's barriers. */
enum { BARRIER_ROW = 32 };

static inline uint64_t clock_row(uint32_t block, uint32_t warp) {
    return (uint64_t)block << 6 | warp;
}

uint32_t clock_tick(const Clock *clock, uint64_t row, uint32_t lane);
/** Raises the ticks of the `lanes` of a row to at least `tick`. */
void clock_raise(Clock **clock, uint64_t row, uint32_t lanes, uint32_t tick);
/** Raises the ticks of row `to` to at least those of row `from`. */
void clock_copy_row(Clock **clock, uint64_t from, uint64_t to);
/** Makes `*clock` know all that `other` knows too. */
void clock_merge(Clock **clock, Clock *other);
/** Lets go of `*clock`, and makes it `other`, which may be NULL. */
void clock_assign(Clock **clock, Clock *other);

/** A clock can carry other clocks along, in numbered pockets. They say nothing about its own ticks,
 * and a merge merges each pocket with its like. */
Clock *clock_pocket(const Clock *clock, uint32_t pocket);
void clock_add_to_pocket(Clock **clock, uint32_t pocket, Clock *other);
/** Like clock_pocket(), it gives a part of `clock` and no new reference. */
Clock *clock_without_pockets(Clock *clock);

/** What all the clocks take that this thread has made and not freed. */
uint64_t clock_bytes_in_use(void);

#endif
