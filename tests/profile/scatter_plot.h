/** @file
 * Draws estimated times against measured ones.
 */
#ifndef TESTS_PROFILE_SCATTER_PLOT_H
#define TESTS_PROFILE_SCATTER_PLOT_H

#include "base/text.h"

/** One version on one input. The times are in milliseconds. */
typedef struct {
    const char *lab, *input, *version, *bottleneck;
    double measured, estimated;
} Comparison;

static inline bool is_within_two(const Comparison *row) {
    return row->estimated <= 2 * row->measured && row->measured <= 2 * row->estimated;
}

void append_scatter_plot(Text *svg, const Comparison *rows, uint32_t count);

#endif
