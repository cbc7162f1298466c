/** @file
 * The first blocks are no sample: they may be the heavy end of a triangle. So once they suggest
 * trouble, the rest start in a scattered order, which a card may choose too. Nor is the mean to be
 * trusted, since one block of a sample may cost a thousand times the others. So the costliest count
 * as nothing: as many as the Dvoretzky-Kiefer-Wolfowitz inequality says that a fair sample could
 * have in excess. For an even launch, 16 blocks vouch for 31% of its cost, and 1024 for 92%.
 */
#include "sim/foresee/sample.h"

#include <math.h>
#include <stdlib.h>

#include "sim/sched/scheduler.h"

enum {
    SUSPICION_FACTOR = 4, ///< The first blocks may be this much lighter than the rest.
    MOST_SAMPLED_BLOCKS = 1 << 16,
};

uint64_t sample_margin(uint64_t size) {
    const double half_log_of_odds = 6.91;
    return MIN((uint64_t)sqrt(half_log_of_odds * (double)size) + 1, size);
}

uint64_t golden_stride(uint64_t count) {
    uint64_t stride = (uint64_t)((double)count * 0.6180339887498949);
    while (common_divisor(stride, count) != 1) stride++;
    return stride;
}

bool sample_is_due(uint64_t cost, uint64_t ended, uint64_t block_count, uint64_t limit) {
    return SUSPICION_FACTOR * (double)cost / (double)MAX(ended, 1) * (double)block_count >
           (double)limit;
}

void sample_begin(BlockSample *sample, uint64_t turn, uint64_t block_count) {
    const uint64_t left = block_count - turn;
    if (left > sample_margin(left)) *sample = (BlockSample){turn, left, golden_stride(left), {0}};
}

void sample_add(BlockSample *sample, uint64_t turn, uint64_t cost) {
    if (turn - sample->first < MIN(sample->count, MOST_SAMPLED_BLOCKS)) PUSH(sample->costs, cost);
}

static int compare_costs(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

double sample_least_rest(BlockSample *sample, uint64_t started) {
    // Those that are still running count as nothing too.
    const uint64_t size = MIN(started - sample->first, MOST_SAMPLED_BLOCKS);
    const uint32_t ended = sample->costs.count;
    if (ended <= sample_margin(size)) return 0;
    qsort(sample->costs.items, ended, sizeof(uint64_t), compare_costs);
    double sum = 0;
    for (uint64_t i = 0, kept = ended - sample_margin(size); i < kept; i++)
        sum += (double)sample->costs.items[i];
    return sum / (double)size * (double)(sample->first + sample->count - started);
}
