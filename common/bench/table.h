/** @file
 * A chart's measurements as a table that reads well in a terminal and is also Markdown.
 */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include "base/text.h"
#include "bench/results.h"

/** `chart` holds the rows of one chart. */
void table_append(Text *text, ChartRows chart);

#endif
