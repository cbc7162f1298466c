#include "bench/results.h"

#include <math.h>
#include <stdlib.h>

static ChartRows take(ChartRows *rest, uint32_t count) {
    const ChartRows taken = {rest->items, count};
    *rest = (ChartRows){rest->items + count, rest->count - count};
    return taken;
}

ChartRows rows_take_chart(ChartRows *rest) {
    const Measurement *rows = rest->items;
    uint32_t count = 1;
    while (count < rest->count && equals(rows[count].lab, rows[0].lab) &&
           equals(rows[count].chart.name, rows[0].chart.name))
        count++;
    return take(rest, count);
}

ChartRows rows_take_input(ChartRows *rest) {
    uint32_t count = 1;
    while (count < rest->count && equals(rest->items[count].input, rest->items[0].input)) count++;
    return take(rest, count);
}

const Measurement *rows_find_timed(ChartRows rows, const char *version) {
    for (uint32_t i = 0; i < rows.count; i++)
        if (equals(rows.items[i].version, version) && rows.items[i].outcome != OUTCOME_WRONG)
            return &rows.items[i];
    return NULL;
}

static int compare_doubles(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

Timing timing_of(double *milliseconds, uint32_t runs) {
    qsort(milliseconds, runs, sizeof *milliseconds, compare_doubles);
    return (Timing){.median = (milliseconds[(runs - 1) / 2] + milliseconds[runs / 2]) / 2,
                    .fastest = milliseconds[0],
                    .slowest = milliseconds[runs - 1],
                    .runs = runs};
}

void append_figure(Text *text, double value) {
    const int32_t decimals = value > 0 ? 2 - (int32_t)floor(log10(value * 1.0005)) : 0;
    text_printf(text, "%.*f", MAX(decimals, 0), value);
}

void results_free(Results *results) {
    free(results->rows.items);
    arena_free(&results->strings);
    *results = (Results){0};
}
