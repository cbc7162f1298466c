/** @file
 * Writes and reads results as CSV. Each row stands alone, so files can be joined or filtered.
 */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/csv.h"
#include "bench/results.h"

enum { FORMAT_VERSION = 1 };

typedef enum {
    COLUMN_FORMAT,
    COLUMN_LAB,
    COLUMN_MACHINE,
    COLUMN_CHART,
    COLUMN_TITLE,
    COLUMN_KIND,
    COLUMN_PARAMETER,
    COLUMN_UNIT,
    COLUMN_INPUT,
    COLUMN_VERSION,
    COLUMN_LAUNCH,
    COLUMN_OUTCOME,
    COLUMN_RUNS,
    COLUMN_MEDIAN,
    COLUMN_FASTEST,
    COLUMN_SLOWEST,
    COLUMN_WORK,
    COLUMN_RATE,
    COLUMN_COUNT
} Column;

static const char *const COLUMN_NAMES[COLUMN_COUNT] = {
    "format",    "lab",       "machine",    "chart",      "title",  "kind",
    "parameter", "unit",      "input",      "version",    "launch", "outcome",
    "runs",      "median_ms", "fastest_ms", "slowest_ms", "work",   "rate"};
static const char *const KIND_NAMES[CHART_KIND_COUNT] = {"bars", "curve", "log-curve"};
static const char *const OUTCOME_NAMES[OUTCOME_COUNT] = {"timed", "racy", "wrong"};

static void append_row(Text *csv, const Measurement *row) {
    const Chart *chart = &row->chart;
    const char *const fields[] = {row->lab,
                                  row->machine,
                                  chart->name,
                                  chart->title,
                                  KIND_NAMES[chart->kind],
                                  chart->parameter,
                                  chart->unit,
                                  row->input,
                                  row->version,
                                  row->launch,
                                  OUTCOME_NAMES[row->outcome]};
    text_printf(csv, "%d", FORMAT_VERSION);
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        text_append_char(csv, ',');
        csv_append_cell(csv, fields[i], ',');
    }
    const Timing *time = &row->timing;
    if (row->outcome == OUTCOME_WRONG)
        text_append(csv, ",,,,,,\n");
    else
        text_printf(csv, ",%u,%.6g,%.6g,%.6g,%.9g,%.5g\n", time->runs, time->median, time->fastest,
                    time->slowest, row->work, rate_at(row, time->median));
}

void results_to_csv(const Results *results, Text *csv) {
    for (Column column = 0; column < COLUMN_COUNT; column++)
        text_printf(csv, "%s%c", COLUMN_NAMES[column], column + 1 < COLUMN_COUNT ? ',' : '\n');
    for (uint32_t i = 0; i < results->rows.count; i++) append_row(csv, &results->rows.items[i]);
}

/** Returns `count` if `name` is not among `names`. */
static uint32_t index_of(const char *name, const char *const *names, uint32_t count) {
    uint32_t index = 0;
    while (index < count && !equals(name, names[index])) index++;
    return index;
}

/** The bounds keep every rate, and every ratio of two, finite. */
static bool parse_figure(const char *field, double least, double *value) {
    char *end = NULL;
    *value = strtod(field, &end);
    return end != field && !*end && *value >= least && *value <= 1e18;
}

static bool is_file_name_part(const char *field) {
    return *field && !field[strspn(field, "abcdefghijklmnopqrstuvwxyz0123456789-")];
}

/** Returns what is wrong with the fields, or NULL. */
static const char *parse_row(const char *const fields[COLUMN_COUNT], Measurement *row) {
    const double tiny = 1e-12;
    *row = (Measurement){
        .lab = fields[COLUMN_LAB],
        .machine = fields[COLUMN_MACHINE],
        .chart = {.name = fields[COLUMN_CHART],
                  .title = fields[COLUMN_TITLE],
                  .kind = (ChartKind)index_of(fields[COLUMN_KIND], KIND_NAMES, CHART_KIND_COUNT),
                  .parameter = fields[COLUMN_PARAMETER],
                  .unit = fields[COLUMN_UNIT]},
        .input = fields[COLUMN_INPUT],
        .version = fields[COLUMN_VERSION],
        .launch = fields[COLUMN_LAUNCH],
        .outcome = (TimingOutcome)index_of(fields[COLUMN_OUTCOME], OUTCOME_NAMES, OUTCOME_COUNT)};
    if (!is_file_name_part(row->lab) || !is_file_name_part(row->chart.name))
        return "`lab` and `chart` may hold only lower-case letters, digits and hyphens";
    if (row->chart.kind == CHART_KIND_COUNT) return "`kind` is not bars, curve or log-curve";
    if (row->outcome == OUTCOME_COUNT) return "`outcome` is not timed, racy or wrong";
    double x = 0;
    if (row->chart.kind != CHART_BARS &&
        !parse_figure(row->input, row->chart.kind == CHART_LOG_CURVE ? tiny : 0, &x))
        return "`input` is not a number that the curve's axis can show";
    if (row->outcome == OUTCOME_WRONG) return NULL;

    Timing *time = &row->timing;
    uint64_t runs = 0;
    if (!parse_unsigned(fields[COLUMN_RUNS], &runs) || runs > UINT32_MAX)
        return "`runs` is not a count";
    time->runs = (uint32_t)runs;
    if (!parse_figure(fields[COLUMN_WORK], tiny, &row->work))
        return "`work` is not a positive number";
    const bool ordered = parse_figure(fields[COLUMN_FASTEST], tiny, &time->fastest) &&
                         parse_figure(fields[COLUMN_MEDIAN], time->fastest, &time->median) &&
                         parse_figure(fields[COLUMN_SLOWEST], time->median, &time->slowest);
    return ordered ? NULL : "the times are not positive numbers with fastest <= median <= slowest";
}

/** Which cell of a row holds each column; `count` for one that the header lacks. */
typedef struct {
    uint32_t cell_of[COLUMN_COUNT];
    uint32_t count;
} ColumnOrder;

static char *trimmed_copy(const char *cell) {
    cell += strspn(cell, " ");
    size_t length = strlen(cell);
    while (length && cell[length - 1] == ' ') length--;
    return copy_substring(cell, length);
}

static ColumnOrder order_of(const CsvRow *header) {
    ColumnOrder order = {.count = header->cells.count};
    for (Column column = 0; column < COLUMN_COUNT; column++) order.cell_of[column] = order.count;
    for (uint32_t i = order.count; i-- > 0;) {
        char *name = trimmed_copy(header->cells.items[i]);
        for (Column column = 0; column < COLUMN_COUNT; column++)
            if (strcasecmp(name, COLUMN_NAMES[column]) == 0) order.cell_of[column] = i;
        free(name);
    }
    return order;
}

static bool is_header(const CsvRow *row) {
    const ColumnOrder order = order_of(row);
    return order.cell_of[COLUMN_FORMAT] < order.count && order.cell_of[COLUMN_LAB] < order.count;
}

/** Missing ones are empty. A spreadsheet that saves with semicolons writes decimal commas. */
static void copy_fields(const CsvTable *table, const ColumnOrder *order, const CsvRow *row,
                        Arena *strings, const char *fields[COLUMN_COUNT]) {
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        const uint32_t cell = order->cell_of[column];
        char *field = arena_take(
            strings, trimmed_copy(cell < row->cells.count ? row->cells.items[cell] : ""));
        const bool is_figure =
            column >= COLUMN_MEDIAN ||
            (column == COLUMN_INPUT && !equals(fields[COLUMN_KIND], KIND_NAMES[CHART_BARS]));
        char *comma = is_figure && table->delimiter == ';' ? strchr(field, ',') : NULL;
        if (comma) *comma = '.';
        fields[column] = field;
    }
}

/** Returns what is wrong with the row, or NULL. */
static const char *add_row(const CsvTable *table, const ColumnOrder *order, const CsvRow *row,
                           Results *results) {
    const char *fields[COLUMN_COUNT];
    copy_fields(table, order, row, &results->strings, fields);
    uint64_t format = 0;
    if (!parse_unsigned(fields[COLUMN_FORMAT], &format)) return "`format` is not a number";
    if (format > FORMAT_VERSION)
        return "its format is newer than this workbook; update the workbook";
    for (Column column = 0; column < COLUMN_COUNT; column++)
        if (order->cell_of[column] == order->count)
            return arena_take(&results->strings,
                              format_string("there is no column `%s`", COLUMN_NAMES[column]));
    if (row->cells.count != order->count) return "it has the wrong number of fields";
    Measurement measurement = {0};
    const char *fault = parse_row(fields, &measurement);
    if (!fault) PUSH(results->rows, measurement);
    return fault;
}

/** What stands above the first header is a title. Joined files have several headers. */
static bool add_rows(const CsvTable *table, Results *results, Text *error) {
    ColumnOrder order = {0};
    for (uint32_t i = 0; i < table->rows.count; i++) {
        const CsvRow *row = &table->rows.items[i];
        const bool is_data = !is_header(row);
        if (!is_data) order = order_of(row);
        const char *fault = is_data && order.count ? add_row(table, &order, row, results) : NULL;
        if (!fault) continue;
        text_printf(error, "row %u: %s", row->number, fault);
        return false;
    }
    if (!results->rows.count) text_append(error, "it holds no measurements");
    return results->rows.count > 0;
}

bool results_from_csv(const char *csv, Results *results, Text *error) {
    CsvTable table = {0};
    Text fault = {0};
    const bool is_csv = csv_table_read(&table, csv, &fault);
    bool is_ours = false;
    for (uint32_t i = 0; i < table.rows.count; i++) is_ours |= is_header(&table.rows.items[i]);
    text_append(error, is_ours ? text_string(&fault) : "it is not a file that `./lab bench` wrote");
    const bool is_read = is_csv && is_ours && add_rows(&table, results, error);
    text_free(&fault);
    csv_table_free(&table);
    return is_read;
}
