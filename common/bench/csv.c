/** @file
 * Writes and reads results as CSV. Each row stands alone, so files can be joined or filtered.
 */
#include <stdlib.h>
#include <string.h>

#include "bench/results.h"

enum { FORMAT_VERSION = 1 };

static const char HEADER[] = "format,lab,machine,chart,title,kind,parameter,unit,input,version,"
                             "launch,outcome,runs,median_ms,fastest_ms,slowest_ms,work,rate";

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

static const char *const KIND_NAMES[CHART_KIND_COUNT] = {"bars", "curve", "log-curve"};
static const char *const OUTCOME_NAMES[OUTCOME_COUNT] = {"timed", "racy", "wrong"};

static void append_field(Text *csv, const char *field) {
    const bool quoted = strpbrk(field, ",\"\r\n") != NULL;
    text_append(csv, quoted ? ",\"" : ",");
    for (; *field; field++) {
        if (*field == '"') text_append_char(csv, '"');
        text_append_char(csv, *field);
    }
    if (quoted) text_append_char(csv, '"');
}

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
    for (size_t i = 0; i < COUNT_OF(fields); i++) append_field(csv, fields[i]);
    const Timing *time = &row->timing;
    if (row->outcome == OUTCOME_WRONG)
        text_append(csv, ",,,,,,\n");
    else
        text_printf(csv, ",%u,%.6g,%.6g,%.6g,%.9g,%.5g\n", time->runs, time->median, time->fastest,
                    time->slowest, row->work, rate_at(row, time->median));
}

void results_to_csv(const Results *results, Text *csv) {
    text_printf(csv, "%s\n", HEADER);
    for (uint32_t i = 0; i < results->rows.count; i++) append_row(csv, &results->rows.items[i]);
}

/** Reads the field at `*cursor`, and stops at the comma or line end after it. */
static const char *read_field(const char **cursor, Arena *strings) {
    Text field = {0};
    const char *at = *cursor;
    for (bool quoted = false; *at && (quoted || !strchr(",\r\n", *at)); at++) {
        if (quoted && at[0] == '"' && at[1] == '"')
            text_append_char(&field, *at++);
        else if (*at == '"')
            quoted = !quoted;
        else
            text_append_char(&field, *at);
    }
    *cursor = at;
    const char *copy = arena_string(strings, text_string(&field), field.length);
    text_free(&field);
    return copy;
}

/** Reads a line and returns how many fields it has. Missing ones are empty. */
static uint32_t read_line(const char **cursor, Arena *strings, const char *fields[COLUMN_COUNT]) {
    for (uint32_t i = 0; i < COLUMN_COUNT; i++) fields[i] = "";
    for (uint32_t count = 0;; ++*cursor) {
        const char *field = read_field(cursor, strings);
        if (count < COLUMN_COUNT) fields[count] = field;
        count++;
        if (**cursor == ',') continue;
        *cursor += strspn(*cursor, "\r\n");
        return count;
    }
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

bool results_from_csv(const char *csv, Results *results, Text *error) {
    const char *fields[COLUMN_COUNT];
    if (starts_with(csv, "\xEF\xBB\xBF")) csv += 3;
    if (!starts_with(csv, "format,")) {
        text_append(error, "it is not a file that `./lab bench` wrote");
        return false;
    }
    read_line(&csv, &results->strings, fields);
    for (uint32_t number = 2; *csv; number++) {
        const uint32_t count = read_line(&csv, &results->strings, fields);
        uint64_t format = 0;
        Measurement row = {0};
        const char *fault = NULL;
        if (!parse_unsigned(fields[COLUMN_FORMAT], &format))
            fault = "`format` is not a number";
        else if (format > FORMAT_VERSION)
            fault = "its format is newer than this workbook; update the workbook";
        else if (count != COLUMN_COUNT)
            fault = "it has the wrong number of fields";
        else
            fault = parse_row(fields, &row);
        if (fault) {
            text_printf(error, "row %u: %s", number, fault);
            return false;
        }
        PUSH(results->rows, row);
    }
    if (!results->rows.count) text_append(error, "it holds no measurements");
    return results->rows.count > 0;
}
