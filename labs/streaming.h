/** @file
 * What the checkers of grid-stride kernels share. There a thread reads many elements, in loads of
 * any width, so its fair part is measured against the other threads and not by a fixed number.
 */
#ifndef LABS_STREAMING_H
#define LABS_STREAMING_H

#include <inttypes.h>

#include "check/check.h"
#include "spread.h"

typedef struct {
    uint32_t blocks;
    uint32_t threads;
} Grid;

/** Starts a case that says what the input is, how long it is, and how it is launched. */
static inline void begin_stream_case(Check *check, const char *item, const char *input, uint32_t n,
                                     Grid grid) {
    check_case(check, item, "%s, n = %u and %u block%s of %u threads", input, n, grid.blocks,
               plural(grid.blocks), grid.threads);
}

/** Far more instructions than a right kernel needs for `n` elements, even one built on a library.
 */
static inline uint64_t stream_budget(uint32_t n, Grid grid) {
    return 10000000 + 20000 * (uint64_t)grid.blocks * grid.threads + 2000 * (uint64_t)n;
}

/** Judges `item` by who read the `size` bytes of `buffer`, called `name`, in the latest launch. It
 * should have had several blocks, and input enough to keep them all busy. */
static inline void check_stream_shared(Check *check, const char *item, const Buffer *buffer,
                                       const char *name, uint64_t size, Grid grid) {
    enum { MOST_PASSES = 16, MOST_SHARES = 4, RAGGED_LOADS = 32 };
    if (!check_counts_cost(check)) return;
    const Tally *tally = check_tally(check, buffer);
    // Without a bound, idle reads could hide that one thread does the real work.
    check_item(check, item, tally->load_line,
               tally->bytes_loaded >= size && tally->bytes_loaded <= MOST_PASSES * size,
               "the kernel read %" PRIu64 " bytes of `%s`, which has %" PRIu64
               ": read all of it, and at most %d times over",
               tally->bytes_loaded, name, size, MOST_PASSES);
    const uint64_t share = tally->loads / ((uint64_t)grid.blocks * grid.threads);
    check_threads_share(check, item, buffer, name, (uint32_t)(MOST_SHARES * share + RAGGED_LOADS));
    check_blocks_share(check, item, buffer, name);
}

/** A line with an atomic of `tally`, to show in a message; 0 if there is none. */
static inline uint32_t atomic_line(const Tally *tally) {
    uint32_t commonest = 0;
    for (uint32_t operation = 1; operation < ATOMIC_OPERATION_COUNT; operation++)
        if (tally->atomics_by_operation[operation] > tally->atomics_by_operation[commonest])
            commonest = operation;
    return tally->line_by_operation[commonest];
}

#endif
