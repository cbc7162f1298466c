#include "bench/table.h"

#include <stdlib.h>
#include <string.h>

enum { LABEL_COLUMNS = 2 };

/** Cells, row by row. The first row is the heading. */
typedef VECTOR(char *) Cells;

static char *figure(double value, const char *suffix) {
    Text text = {0};
    append_figure(&text, value);
    text_append(&text, suffix);
    return text_take(&text);
}

static char *spread(const Timing *timing) {
    Text text = {0};
    append_figure(&text, timing->fastest);
    text_append(&text, " - ");
    append_figure(&text, timing->slowest);
    return text_take(&text);
}

/** The speed of `row` as a percentage of the speed of `reference`. */
static char *share_of(const Measurement *row, const Measurement *reference) {
    if (!reference || reference == row) return copy_string("");
    return figure(100 * reference->timing.median / row->timing.median, "%");
}

static void append_grid(Text *text, const Cells *cells, uint32_t columns) {
    int32_t *widths = allocate(columns, sizeof *widths);
    for (uint32_t i = 0; i < cells->count; i++)
        widths[i % columns] = MAX(widths[i % columns], (int32_t)strlen(cells->items[i]));
    for (uint32_t i = 0; i < cells->count; i++) {
        const uint32_t column = i % columns;
        const int32_t width = column < LABEL_COLUMNS ? -widths[column] : widths[column];
        text_printf(text, "| %*s %s", width, cells->items[i], column + 1 == columns ? "|\n" : "");
        if (i + 1 != columns) continue;
        for (uint32_t ruled = 0; ruled < columns; ruled++) {
            text_append_char(text, '|');
            for (int32_t dash = 0; dash <= widths[ruled]; dash++) text_append_char(text, '-');
            text_append_char(text, ruled < LABEL_COLUMNS ? '-' : ':');
        }
        text_append(text, "|\n");
    }
    free(widths);
}

static void add_row(Cells *cells, const Measurement *row, ChartRows input, ChartRows references) {
    const bool racy = row->outcome == OUTCOME_RACY;
    PUSH(*cells, copy_string(row == input.items ? row->input : ""));
    PUSH(*cells, format_string("%s%s", row->version, racy ? " (racy)" : ""));
    if (row->outcome == OUTCOME_WRONG) {
        PUSH(*cells, copy_string("wrong output"));
        for (uint32_t i = 0; i < 2 + references.count; i++) PUSH(*cells, copy_string(""));
        return;
    }
    PUSH(*cells, figure(row->timing.median, ""));
    PUSH(*cells, spread(&row->timing));
    PUSH(*cells, figure(rate_at(row, row->timing.median), ""));
    for (uint32_t i = 0; i < references.count; i++)
        PUSH(*cells, share_of(row, rows_find_timed(input, references.items[i].version)));
}

void table_append(Text *text, ChartRows chart) {
    const Chart *about = &chart.items[0].chart;
    const char *const headings[] = {about->parameter, "version", "median ms", "range ms",
                                    about->unit};
    Cells cells = {0};
    for (size_t i = 0; i < COUNT_OF(headings); i++) PUSH(cells, copy_string(headings[i]));

    const char *const compared_with[] = {VERSION_LIMIT, VERSION_LIBRARY, VERSION_PYTORCH};
    Measurement references[COUNT_OF(compared_with)];
    uint32_t reference_count = 0;
    for (size_t i = 0; i < COUNT_OF(compared_with); i++) {
        const Measurement *reference = rows_find_timed(chart, compared_with[i]);
        if (!reference) continue;
        references[reference_count++] = *reference;
        PUSH(cells, format_string("of %s", compared_with[i]));
    }

    const uint32_t columns = cells.count;
    for (ChartRows rest = chart; rest.count;) {
        const ChartRows input = rows_take_input(&rest);
        for (uint32_t i = 0; i < input.count; i++)
            add_row(&cells, &input.items[i], input, (ChartRows){references, reference_count});
    }
    append_grid(text, &cells, columns);
    for (uint32_t i = 0; i < cells.count; i++) free(cells.items[i]);
    free((void *)cells.items);
}
