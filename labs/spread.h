/** @file
 * What several checkers share: small helpers, and the rule that a kernel must not dodge a race by
 * giving all the work to one thread or one block.
 */
#ifndef LABS_SPREAD_H
#define LABS_SPREAD_H

#include <inttypes.h>

#include "check/check.h"

/** Judges `item` by who read the input `buffer`, called `name`, in the latest launch. Does nothing
 * where cost is not counted. */
static inline void check_threads_share(Check *check, const char *item, const Buffer *buffer,
                                       const char *name, uint32_t reads_per_thread) {
    if (!check_counts_cost(check)) return;
    const Tally *tally = check_tally(check, buffer);
    // A compare-and-swap loop may read its element again on each retry. That is no sign of hoarding
    // where many threads of each block read.
    const Work *work = check_work(check);
    const bool many_read = tally->threads >= 8 * tally->blocks;
    const uint64_t retries = many_read ? work->global.failed_cas + work->shared.failed_cas : 0;
    check_item(check, item, tally->load_line, tally->busiest_thread <= reads_per_thread + retries,
               "one thread read `%s` %" PRIu64 " times, and the limit is %" PRIu32
               ": let every thread do its part",
               name, tally->busiest_thread, reads_per_thread);
}

/** Likewise for blocks: none may make more than half of the reads. Launch many blocks, so that a
 * kernel whose threads take several elements each still keeps a few of them busy. */
static inline void check_blocks_share(Check *check, const char *item, const Buffer *buffer,
                                      const char *name) {
    if (!check_counts_cost(check)) return;
    const Tally *tally = check_tally(check, buffer);
    check_item(check, item, tally->load_line, 2 * tally->busiest_block <= tally->loads,
               "one block made %" PRIu64 " of the %" PRIu64
               " reads of `%s`, and the limit is half: let every block do its part",
               tally->busiest_block, tally->loads, name);
}

/** Judges `item` by whether other blocks got past a thread that was paused in the latest launch. */
static inline void check_nobody_waits(Check *check, const char *item) {
    const Work *work = check_work(check);
    if (!work) return;
    check_item(check, item, work->hardships.wait_line, !work->hardships.was_blocked,
               "a thread cannot finish while another is paused at line %u: no block may wait for "
               "another",
               work->hardships.pause_line);
}

/** The blocks that give each of `n` elements a thread; at least one, since a launch needs one. */
static inline uint32_t blocks_for(uint32_t n, uint32_t threads) {
    return MAX(1, (n + threads - 1) / threads);
}

/** The ending of a noun that follows `count`. */
static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/** Whether an element of a check_output() buffer is as the checker left it. */
static inline bool is_poison(const void *element, size_t size) {
    const uint8_t *bytes = element;
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != CHECK_POISON) return false;
    return true;
}

#endif
