#include "bench/plot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 720, MARGIN = 20, HEADER_HEIGHT = 66, FOOTER_HEIGHT = 56, LETTER_WIDTH = 7 };
enum { BAR_PITCH = 20, BAR_HEIGHT = 14, GROUP_HEADING = 28, BAR_LABEL_WIDTH = 180 };
enum { CURVE_HEIGHT = 300, CURVE_LEFT = 84, LEGEND_PITCH = 20 };

/** Maps values onto pixels. On a logarithmic axis `low`, `high` and `step` are exponents of ten. */
typedef struct {
    double low, high, step;
    bool logarithmic;
    double first_pixel, last_pixel;
} Axis;

typedef VECTOR(const char *) Names;

static Axis linear_axis(double highest, double first_pixel, double last_pixel) {
    if (highest <= 0) highest = 1;
    const double power = pow(10, floor(log10(highest / 6)));
    double step = power * 10;
    if (highest <= power * 5 * 6) step = power * 5;
    if (highest <= power * 2 * 6) step = power * 2;
    return (Axis){0, ceil(highest / step) * step, step, false, first_pixel, last_pixel};
}

static Axis decade_axis(double lowest, double highest, double first_pixel, double last_pixel) {
    const double low = floor(log10(lowest));
    return (Axis){low, MAX(ceil(log10(highest)), low + 1), 1, true, first_pixel, last_pixel};
}

static double pixel_of(const Axis *axis, double value) {
    const double position = axis->logarithmic ? log10(value) : value;
    const double share = (position - axis->low) / (axis->high - axis->low);
    return axis->first_pixel + share * (axis->last_pixel - axis->first_pixel);
}

static uint32_t tick_count(const Axis *axis) {
    return (uint32_t)lround((axis->high - axis->low) / axis->step) + 1;
}

static double tick_value(const Axis *axis, uint32_t tick) {
    const double position = axis->low + tick * axis->step;
    return axis->logarithmic ? pow(10, position) : position;
}

static void append_escaped(Text *svg, const char *string) {
    for (size_t left = strlen(string); left;) {
        uint32_t code = 0;
        const size_t length = decode_utf8(string, left, &code);
        if (!length || code < ' ' || code == 0xFFFE || code == 0xFFFF)
            text_append_char(svg, '?');
        else if (code == '<' || code == '>' || code == '&')
            text_printf(svg, "&#%u;", code);
        else
            text_append_bytes(svg, string, length);
        string += MAX(length, 1);
        left -= MAX(length, 1);
    }
}

static void draw_text(Text *svg, double x, double y, const char *attributes, const char *words) {
    text_printf(svg, "<text x=\"%.1f\" y=\"%.1f\" %s>", x, y, attributes);
    append_escaped(svg, words);
    text_append(svg, "</text>\n");
}

static void draw_line(Text *svg, double x1, double y1, double x2, double y2, const char *colour) {
    text_printf(svg, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"%s\"/>\n", x1, y1, x2, y2, colour);
}

static const char CENTRED[] = "text-anchor=\"middle\"";
static const char RIGHT_ALIGNED[] = "text-anchor=\"end\"";
static const char GRID_COLOUR[] = "#e2e2e2";
static const char INK_COLOUR[] = "#222";

static void draw_number(Text *svg, double x, double y, const char *attributes, double value) {
    char *number = format_string("%.9g", value);
    draw_text(svg, x, y, attributes, number);
    free(number);
}

/** The usual versions look the same in every chart. Colour-blind readers can tell all apart. */
static const char *usual_colour(const char *version) {
    static const char *const usual[][2] = {
        {VERSION_NAIVE, "#d55e00"},   {VERSION_YOURS, "#e69f00"},   {VERSION_SOLUTION, "#0072b2"},
        {VERSION_LIBRARY, "#009e73"}, {VERSION_PYTORCH, "#009e73"}, {VERSION_LIMIT, "#999"}};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (equals(version, usual[i][0])) return usual[i][1];
    return NULL;
}

static const char *colour_of(const Names *versions, const char *version) {
    static const char *const others[] = {"#cc79a7", "#56b4e9", "#333", "#8c6d31", "#6a3d9a"};
    if (usual_colour(version)) return usual_colour(version);
    size_t index = 0;
    for (uint32_t i = 0; i < versions->count && !equals(versions->items[i], version); i++)
        if (!usual_colour(versions->items[i])) index++;
    return others[index % COUNT_OF(others)];
}

static Names versions_of(ChartRows chart) {
    Names versions = {0};
    for (uint32_t i = 0; i < chart.count; i++) {
        bool seen = false;
        for (uint32_t k = 0; k < versions.count; k++)
            seen |= equals(versions.items[k], chart.items[i].version);
        if (!seen) PUSH(versions, chart.items[i].version);
    }
    return versions;
}

typedef struct {
    double lowest, highest;
} AxisRange;

static AxisRange rates_of(ChartRows chart) {
    AxisRange rates = {INFINITY, 0};
    for (const Measurement *row = chart.items; row < chart.items + chart.count; row++) {
        if (row->outcome == OUTCOME_WRONG) continue;
        rates.lowest = MIN(rates.lowest, rate_at(row, row->timing.slowest));
        rates.highest = MAX(rates.highest, rate_at(row, row->timing.fastest));
    }
    return rates;
}

static void begin_picture(Text *svg, const Measurement *row, uint32_t height) {
    text_printf(svg,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%u\" "
                "viewBox=\"0 0 %d %u\" role=\"img\" font-family=\"sans-serif\" font-size=\"12\" "
                "fill=\"%s\">\n<title>",
                WIDTH, height, WIDTH, height, INK_COLOUR);
    append_escaped(svg, row->chart.title);
    // Its own background keeps it legible on a dark page.
    text_append(svg, "</title>\n<rect width=\"100%\" height=\"100%\" rx=\"6\" fill=\"#fff\"/>\n");
    draw_text(svg, MARGIN, 28, "font-size=\"16\" font-weight=\"bold\"", row->chart.title);
    draw_text(svg, MARGIN, 47, "fill=\"#666\"", row->machine);
}

static void draw_bar(Text *svg, const Measurement *row, const Measurement *limit, const Axis *axis,
                     double top, const char *colour) {
    const double left = axis->first_pixel;
    const double baseline = top + BAR_HEIGHT - 3;
    draw_text(svg, left - 8, baseline, RIGHT_ALIGNED, row->version);
    if (row->outcome == OUTCOME_WRONG) {
        draw_text(svg, left + 6, baseline, "font-style=\"italic\"", "wrong output");
        return;
    }
    const Timing *time = &row->timing;
    const double length = pixel_of(axis, rate_at(row, time->median)) - left;
    const double far_end = pixel_of(axis, rate_at(row, time->fastest));
    const double middle = top + BAR_HEIGHT / 2.0;
    text_printf(svg, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\"/>\n",
                left, top, MAX(length, 1.0), BAR_HEIGHT, colour);
    draw_line(svg, pixel_of(axis, rate_at(row, time->slowest)), middle, far_end, middle,
              INK_COLOUR);
    Text label = {0};
    append_figure(&label, time->median);
    text_append(&label, " ms");
    const double percent = limit ? 100 * limit->timing.median / time->median : 0;
    if (row != limit && percent >= 1) text_printf(&label, ", %.0f%% of limit", percent);
    if (row->outcome == OUTCOME_RACY) text_append(&label, ", racy");
    draw_text(svg, far_end + 6, baseline, "", text_string(&label));
    text_free(&label);
}

static void draw_bars(Text *svg, ChartRows chart, const Names *versions) {
    uint32_t bottom = HEADER_HEIGHT + chart.count * BAR_PITCH;
    for (ChartRows rest = chart; rest.count; rows_take_input(&rest)) bottom += GROUP_HEADING;
    size_t longest = 0;
    for (uint32_t i = 0; i < versions->count; i++)
        longest = MAX(longest, strlen(versions->items[i]));
    const double left = MARGIN + 16.0 + (double)MIN(longest, 30) * LETTER_WIDTH;
    const Axis axis = linear_axis(rates_of(chart).highest, left, WIDTH - BAR_LABEL_WIDTH);

    begin_picture(svg, chart.items, bottom + FOOTER_HEIGHT);
    for (uint32_t tick = 0; tick < tick_count(&axis); tick++) {
        const double x = pixel_of(&axis, tick_value(&axis, tick));
        draw_line(svg, x, HEADER_HEIGHT, x, bottom, GRID_COLOUR);
        draw_number(svg, x, bottom + 16, CENTRED, tick_value(&axis, tick));
    }
    char *caption = format_string("%s (longer is faster)", chart.items->chart.unit);
    draw_text(svg, (left + axis.last_pixel) / 2, bottom + 38, CENTRED, caption);
    free(caption);

    double y = HEADER_HEIGHT;
    for (ChartRows rest = chart; rest.count;) {
        const ChartRows input = rows_take_input(&rest);
        draw_text(svg, MARGIN, y + GROUP_HEADING - 8, "font-weight=\"bold\"", input.items->input);
        y += GROUP_HEADING;
        for (const Measurement *row = input.items; row < input.items + input.count; row++) {
            draw_bar(svg, row, rows_find_timed(input, VERSION_LIMIT), &axis, y,
                     colour_of(versions, row->version));
            y += BAR_PITCH;
        }
    }
}

static double parameter_of(const Measurement *row) {
    return strtod(row->input, NULL);
}

/** Spans the values that were swept, and draws a tick at each that has room for its label. */
static Axis draw_parameter_axis(Text *svg, ChartRows chart, double top, double bottom) {
    AxisRange swept = {INFINITY, 0};
    for (uint32_t i = 0; i < chart.count; i++) {
        swept.lowest = MIN(swept.lowest, parameter_of(&chart.items[i]));
        swept.highest = MAX(swept.highest, parameter_of(&chart.items[i]));
    }
    const bool logarithmic = chart.items->chart.kind == CHART_LOG_CURVE && swept.lowest > 0;
    if (logarithmic) swept = (AxisRange){log10(swept.lowest), log10(swept.highest)};
    if (swept.lowest == swept.highest)
        swept = (AxisRange){swept.lowest / 2 - 1, swept.lowest * 1.5 + 1};
    const Axis axis = {swept.lowest, swept.highest, 1, logarithmic, CURVE_LEFT + 16, WIDTH - 48};

    double free_from = 0;
    for (ChartRows rest = chart; rest.count;) {
        const Measurement *row = rows_take_input(&rest).items;
        const double x = pixel_of(&axis, parameter_of(row));
        const double half_width = (double)strlen(row->input) * LETTER_WIDTH / 2 + 4;
        if (x - half_width < free_from) continue;
        free_from = x + half_width;
        draw_line(svg, x, top, x, bottom, GRID_COLOUR);
        draw_text(svg, x, bottom + 16, CENTRED, row->input);
    }
    draw_text(svg, (CURVE_LEFT + WIDTH - MARGIN) / 2.0, bottom + 38, CENTRED,
              chart.items->chart.parameter);
    return axis;
}

static Axis draw_rate_axis(Text *svg, ChartRows chart, double top, double bottom) {
    const AxisRange rates = rates_of(chart);
    const Axis axis = rates.highest > 50 * rates.lowest
                          ? decade_axis(rates.lowest, rates.highest, bottom, top)
                          : linear_axis(rates.highest, bottom, top);
    for (uint32_t tick = 0; tick < tick_count(&axis); tick++) {
        const double y = pixel_of(&axis, tick_value(&axis, tick));
        draw_line(svg, CURVE_LEFT, y, WIDTH - MARGIN, y, GRID_COLOUR);
        draw_number(svg, CURVE_LEFT - 6, y + 4, RIGHT_ALIGNED, tick_value(&axis, tick));
    }
    draw_text(svg, -(top + bottom) / 2, MARGIN + 4,
              "text-anchor=\"middle\" transform=\"rotate(-90)\"", chart.items->chart.unit);
    return axis;
}

/** Returns what the legend should add to the version's name. */
static const char *draw_curve(Text *svg, ChartRows chart, const char *version, const Axis *across,
                              const Axis *up, const char *colour) {
    const char *remark = "";
    Text path = {0};
    bool pen_down = false;
    for (const Measurement *row = chart.items; row < chart.items + chart.count; row++) {
        if (!equals(row->version, version)) continue;
        if (row->outcome == OUTCOME_RACY && !*remark) remark = " (racy)";
        if (row->outcome == OUTCOME_WRONG) {
            remark = " (wrong output where no point is drawn)";
            pen_down = false;
            continue;
        }
        const double x = pixel_of(across, parameter_of(row));
        const double y = pixel_of(up, rate_at(row, row->timing.median));
        text_printf(&path, "%c%.1f %.1f", pen_down ? 'L' : 'M', x, y);
        pen_down = true;
        draw_line(svg, x, pixel_of(up, rate_at(row, row->timing.slowest)), x,
                  pixel_of(up, rate_at(row, row->timing.fastest)), colour);
        text_printf(svg, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\" fill=\"%s\"/>\n", x, y, colour);
    }
    text_printf(svg, "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\"/>\n",
                text_string(&path), colour);
    text_free(&path);
    return remark;
}

static void draw_curves(Text *svg, ChartRows chart, const Names *versions) {
    const uint32_t top = HEADER_HEIGHT + versions->count * LEGEND_PITCH + 8;
    const uint32_t bottom = top + CURVE_HEIGHT;
    begin_picture(svg, chart.items, bottom + FOOTER_HEIGHT);
    const Axis across = draw_parameter_axis(svg, chart, top, bottom);
    const Axis up = draw_rate_axis(svg, chart, top, bottom);
    for (uint32_t i = 0; i < versions->count; i++) {
        const char *version = versions->items[i];
        const char *colour = colour_of(versions, version);
        const char *remark = draw_curve(svg, chart, version, &across, &up, colour);
        const uint32_t y = HEADER_HEIGHT + i * LEGEND_PITCH;
        text_printf(svg, "<rect x=\"%d\" y=\"%u\" width=\"20\" height=\"4\" fill=\"%s\"/>\n",
                    CURVE_LEFT, y + 2, colour);
        char *entry = format_string("%s%s", version, remark);
        draw_text(svg, CURVE_LEFT + 28, y + 8, "", entry);
        free(entry);
    }
}

void plot_append(Text *svg, ChartRows chart) {
    Names versions = versions_of(chart);
    if (chart.items->chart.kind == CHART_BARS)
        draw_bars(svg, chart, &versions);
    else
        draw_curves(svg, chart, &versions);
    text_append(svg, "</svg>\n");
    free((void *)versions.items);
}
