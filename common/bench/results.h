/** @file
 * The measurements of one lab's benchmark, and the CSV file that stores them.
 */
#ifndef BENCH_RESULTS_H
#define BENCH_RESULTS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/text.h"

#define VERSION_NAIVE "naive"
#define VERSION_YOURS "yours"
#define VERSION_SOLUTION "solution"
#define VERSION_LIBRARY "CUB"
#define VERSION_PYTORCH "PyTorch"
#define VERSION_LIMIT "limit"
/** The kernels of driver/memory.cu, which never have a row of their own. */
#define VERSION_MEMORY "_memory"

typedef enum {
    CHART_BARS,      ///< Named inputs, a bar for each version.
    CHART_CURVE,     ///< A swept parameter, a line for each version.
    CHART_LOG_CURVE, ///< The same, with the parameter on a logarithmic axis.
    CHART_KIND_COUNT
} ChartKind;

typedef struct {
    const char *name; ///< Of its SVG file, after the lab's number: lower case, digits and hyphens.
    const char *title;
    ChartKind kind;
    const char *parameter; ///< What the inputs differ in: "bytes", "load factor".
    const char *unit;      ///< Of work a second: "GB/s", "million inserts/s".
} Chart;

typedef enum {
    OUTCOME_TIMED,
    OUTCOME_RACY,  ///< Timed, but the simulator found a race: its answer was right by luck.
    OUTCOME_WRONG, ///< Not timed: its output was wrong.
    OUTCOME_COUNT
} TimingOutcome;

typedef struct {
    double median, fastest, slowest; ///< Milliseconds.
    uint32_t runs;
} Timing;

/** One version on one input. */
typedef struct {
    const char *lab;     ///< "06".
    const char *machine; ///< The card, and the versions of CUDA.
    Chart chart;
    const char *input; ///< For a curve, the parameter's value.
    const char *version;
    const char *launch; ///< "264 x 1024"; empty if the version made no launch of ours.
    TimingOutcome outcome;
    Timing timing;
    double work;
} Measurement;

/** The rows of one chart are adjacent, and within them the rows of one input. */
typedef struct {
    VECTOR(Measurement) rows;
    Arena strings;
} Results;

/** Some adjacent rows. */
typedef struct {
    const Measurement *items;
    uint32_t count;
} ChartRows;

/** Removes from the front of `rest` the rows of its first chart, and returns them. */
ChartRows rows_take_chart(ChartRows *rest);
/** Likewise for the first input of a chart's rows. */
ChartRows rows_take_input(ChartRows *rest);
/** The row of `version`, if it has a time; otherwise NULL. */
const Measurement *rows_find_timed(ChartRows rows, const char *version);

/** The rate, in the chart's unit, of a run of `row` that took so long. */
static inline double rate_at(const Measurement *row, double milliseconds) {
    return row->work / milliseconds * 1e3;
}

/** Sorts the times of `runs` runs and sums them up. */
Timing timing_of(double *milliseconds, uint32_t runs);
/** Appends `value` with three significant digits, or all its whole digits if they are more. */
void append_figure(Text *text, double value);

void results_to_csv(const Results *results, Text *csv);
/** On failure returns false and appends the cause to `error`. */
bool results_from_csv(const char *csv, Results *results, Text *error);
void results_free(Results *results);

#endif
