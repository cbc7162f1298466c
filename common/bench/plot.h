/** @file
 * A chart's measurements as an SVG picture.
 */
#ifndef BENCH_PLOT_H
#define BENCH_PLOT_H

#include "base/text.h"
#include "bench/results.h"

/** `chart` holds the rows of one chart. */
void plot_append(Text *svg, ChartRows chart);

#endif
