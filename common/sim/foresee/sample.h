/** @file
 * Tells from a sample of a launch's blocks what the rest will cost at least. Private.
 */
#ifndef SIM_FORESEE_SAMPLE_H
#define SIM_FORESEE_SAMPLE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/** Blocks are counted in the order in which they start, as turns. Zero is no sample yet; free
 * `costs.items` when done. */
typedef struct {
    uint64_t first; ///< The turn from which the order is scattered,
    uint64_t count; ///< and the turns from there on. 0 until the sample begins.
    uint64_t stride;
    VECTOR(uint64_t) costs; ///< Of its blocks that have ended.
} BlockSample;

/** Whether a launch whose `ended` blocks have cost so much is worth a sample. */
bool sample_is_due(uint64_t cost, uint64_t ended, uint64_t block_count, uint64_t limit);
void sample_begin(BlockSample *sample, uint64_t turn, uint64_t block_count);
/** The place, in the usual order, of the block that starts at this turn. */
static inline uint64_t sample_place(const BlockSample *sample, uint64_t turn) {
    return sample->count ? sample->first + (turn - sample->first) * sample->stride % sample->count
                         : turn;
}
/** For any block that ends. */
void sample_add(BlockSample *sample, uint64_t turn, uint64_t cost);
/** The least that the blocks from turn `started` on will cost, but for one chance in a million. */
double sample_least_rest(BlockSample *sample, uint64_t started);

/** How many of a sample of that size may be chance. */
uint64_t sample_margin(uint64_t size);
/** Its multiples, counted round, visit all of `count` places, and are evenly spread at any time. */
uint64_t golden_stride(uint64_t count);

#endif
