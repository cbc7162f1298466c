/** @file
 * The profile as text: each launch line by line, then the sums, and last the advice.
 */
#include <stdlib.h>

#include "profile/advice.h"
#include "profile/show.h"
#include "report/report.h"
#include "report/screen.h"

enum { MOST_LAUNCHES = 12, MOST_LINES = 24, SECTOR_BYTES = 32, INDENT = 8, FEW_LANES = 16 };
/** A line's instructions are shown if it has this much of them, and they are slow or diverge. */
#define NOTABLE_SHARE 0.1

static void say_text(const Screen *screen, uint32_t indent, Text *text) {
    say_wrapped(screen, indent, text_string(text));
    text_clear(text);
}

static void show_traffic(const Screen *screen, const Traffic *traffic, MemorySpace space,
                         AccessKind kind) {
    static const char *const kinds[] = {"load", "store", "atomic"};
    if (!traffic->requests) return;
    say(screen, PLAIN, "%*s%s %-6s %12s %6.1f %13s ", INDENT, "",
        space == SHARED_MEMORY ? "shared" : "global", kinds[kind],
        grouped(traffic->requests).digits, (double)traffic->lanes / (double)traffic->requests,
        grouped(traffic->pieces).digits);
    const Style style = 2 * traffic->pieces > 3 * traffic->fewest ? YELLOW : PLAIN;
    if (space == SHARED_MEMORY)
        say(screen, style, "wavefronts, %s at best\n", grouped(traffic->fewest).digits);
    else
        say(screen, style, "sectors, %.0f%% of their bytes used\n",
            100.0 * (double)traffic->bytes_used / (double)(traffic->pieces * SECTOR_BYTES));
}

static uint64_t pieces_of(const LineProfile *line) {
    uint64_t pieces = line->strays;
    for (Figure counter = 0; counter < COUNTER_COUNT; counter++)
        pieces += counter_of(line->traffic, counter);
    return pieces;
}

static void show_line(const Screen *screen, const LineProfile *line, bool shows_arithmetic) {
    char *code = source_line_text(line->file, line->line);
    say(screen, BLUE, "%5u | ", line->line);
    say(screen, PLAIN, "%s\n", code ? code : "");
    free(code);
    for (MemorySpace space = 0; space < MEMORY_SPACE_COUNT; space++)
        for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
            show_traffic(screen, &line->traffic[space][kind], space, kind);
    if (shows_arithmetic)
        say(screen, PLAIN, "%*s%-13s %12s %6.1f\n", INDENT, "", "instructions",
            grouped(line->instructions).digits,
            (double)line->lane_instructions / (double)line->instructions);
    Text remarks = {0};
    append_remarks(&remarks, line);
    say_text(screen, INDENT, &remarks);
    text_free(&remarks);
}

/** Whether too many other lines have more traffic. */
static bool is_crowded_out(const LaunchProfile *launch, const LineProfile *line) {
    uint32_t ahead = 0;
    for (const LineProfile *other = launch->lines; other < launch->lines + launch->line_count;
         other++)
        ahead += pieces_of(other) > pieces_of(line) ||
                 (pieces_of(other) == pieces_of(line) && other < line);
    return ahead >= MOST_LINES;
}

static void show_lines(const Screen *screen, const LaunchProfile *launch, const char *file) {
    const bool is_arithmetic_slow = launch->estimate.bottleneck == RESOURCE_INSTRUCTIONS;
    uint32_t left_out = 0;
    say(screen, DIM, "%-21s %12s %6s\n", " line", "requests", "lanes");
    for (const LineProfile *line = launch->lines; line < launch->lines + launch->line_count;
         line++) {
        const bool shows_arithmetic =
            line->share[RESOURCE_INSTRUCTIONS] >= NOTABLE_SHARE &&
            (is_arithmetic_slow || line->lane_instructions < FEW_LANES * line->instructions);
        if (!shows_arithmetic && !pieces_of(line)) continue;
        if (!shows_arithmetic && is_crowded_out(launch, line)) {
            left_out++;
            continue;
        }
        if (line->file && !equals(line->file, file))
            say(screen, DIM, "In %s:\n", file = line->file);
        show_line(screen, line, shows_arithmetic);
    }
    if (left_out) say(screen, DIM, "--report and --html have %u lesser lines too.\n", left_out);
}

static void show_launch(const Screen *screen, const LaunchGroup *group, const char *file) {
    const LaunchProfile *launch = group->launch;
    Text text = {0};
    append_launch(&text, launch);
    say(screen, BOLD, "\n%s", text_string(&text));
    if (group->count > 1) say(screen, PLAIN, ", %u times", group->count);
    say(screen, PLAIN, "\n");
    text_clear(&text);
    show_lines(screen, launch, file);
    if (!launch->estimate.has_stalled) {
        text_append(&text, launch->estimate.is_rough ? "Rough estimate: " : "Estimate: ");
        append_duration(&text, estimate_between_events(launch->estimate.nanoseconds, 1, 0, 0));
        text_append(&text, ". ");
    }
    append_bottleneck(&text, &launch->estimate);
    say_text(screen, 2, &text);
    text_free(&text);
}

typedef enum { ROW_TIME = FIGURE_COUNT, ROW_BOTTLENECK, ROW_OUTPUT, ROW_COUNT } SummaryRow;

static void append_cell(Text *text, const Figures *figures, uint32_t row) {
    if (figures->outcome == RUN_WAS_STOPPED)
        text_append(text, row == ROW_TIME ? "does not end" : "");
    else if (figures->outcome == RUN_HAS_STALLED && row >= ROW_TIME)
        text_append(text, row == ROW_TIME ? "may hang" : "");
    else if (row == ROW_TIME)
        append_duration(text, (double)figures->nanoseconds);
    else if (row == ROW_BOTTLENECK)
        text_append(text, resource_name(figures->bottleneck));
    else if (row == ROW_OUTPUT)
        text_append(text, figures->outcome == RUN_IS_WRONG ? "wrong" : "");
    else
        text_append(text, grouped(figures->counts[row]).digits);
}

static void show_row(const Screen *screen, const Figures *columns, uint32_t row) {
    static const char *const last_names[] = {"estimated time", "bottleneck", "output"};
    bool is_needed = row == ROW_TIME || row == ROW_BOTTLENECK;
    for (FigureColumn i = 0; i < COLUMN_COUNT; i++)
        is_needed |=
            row < FIGURE_COUNT ? columns[i].counts[row] != 0 : columns[i].outcome == RUN_IS_WRONG;
    if (!is_needed) return;
    Text line = {0}, cell = {0};
    text_printf(&line, "  %-26s",
                row < FIGURE_COUNT ? figure_words(row) : last_names[row - FIGURE_COUNT]);
    for (FigureColumn i = 0; i < COLUMN_COUNT; i++) {
        if (columns[i].outcome == RUN_IS_UNKNOWN) continue;
        append_cell(&cell, &columns[i], row);
        text_printf(&line, "%15s", text_string(&cell));
        text_clear(&cell);
    }
    while (line.data[line.length - 1] == ' ') line.data[--line.length] = '\0';
    say(screen, row == ROW_TIME ? BOLD : PLAIN, "%s\n", line.data);
    text_free(&line);
    text_free(&cell);
}

static void show_columns(const Screen *screen, const Figures *columns) {
    say(screen, PLAIN, "\n%28s", "");
    for (FigureColumn i = 0; i < COLUMN_COUNT; i++)
        if (columns[i].outcome != RUN_IS_UNKNOWN) say(screen, BOLD, "%15s", column_name(i));
    say(screen, PLAIN, "\n");
    for (uint32_t row = 0; row < ROW_COUNT; row++) show_row(screen, columns, row);
}

static void show_other_inputs(const Screen *screen, const ProfileReport *report) {
    const Words *inputs = &report->run->inputs;
    if (inputs->count < 2) return;
    Text text = {0};
    text_append(&text, "\nOther inputs, for --input:");
    for (uint32_t i = 0; i < inputs->count; i++) {
        if (equals(inputs->items[i], report->work->input)) continue;
        text_append_char(&text, ' ');
        text_append_shell_word(&text, inputs->items[i]);
    }
    say_text(screen, 0, &text);
    text_free(&text);
}

static void show_advice(const Screen *screen, const ProfileReport *report,
                        const LaunchGroups *groups) {
    const LaunchProfile *launch = costliest_launch(groups);
    Advice advice = advise(launch);
    if (report->work->is_wrong) {
        say(screen, BOLD, "\nMost worth mending:");
        say(screen, PLAIN, " the output is wrong, and `./lab check %.2s` says why.\n",
            report->run->result.lab);
        if (!advice.line) {
            text_free(&advice.words);
            return;
        }
    }
    say(screen, BOLD, report->work->is_wrong ? "After that" : "\nMost worth mending");
    if (advice.line) say(screen, PLAIN, ", at line %u", advice.line->line);
    if (groups->count > 1) {
        Text name = {0};
        append_launch(&name, launch);
        say(screen, PLAIN, ", in %s", text_string(&name));
        text_free(&name);
    }
    say(screen, PLAIN, ":\n");
    say_text(screen, 2, &advice.words);
    text_free(&advice.words);
}

void profile_to_terminal(const ProfileReport *report, FILE *stream) {
    const Screen screen = screen_for(stream);
    const Result *result = &report->run->result;
    uint32_t left_out = 0;
    LaunchGroups groups = group_launches(report, MOST_LAUNCHES, &left_out);
    if (groups.count) {
        Text setting = {0};
        append_setting(&setting, report);
        say_text(&screen, 0, &setting);
        text_free(&setting);
        for (uint32_t i = 0; i < groups.count; i++)
            show_launch(&screen, &groups.items[i], result->file);
        if (left_out) say(&screen, DIM, "\n--report has %u shorter launches too.\n", left_out);
        if (report->columns[COLUMN_YOURS].outcome) show_columns(&screen, report->columns);
        show_other_inputs(&screen, report);
        show_advice(&screen, report, &groups);
    }
    if (result_verdict(result) != VERDICT_PASS) {
        if (groups.count) say(&screen, PLAIN, "\nThe profile ends there, for this reason:\n\n");
        report_to_terminal(result, stream);
    } else if (!groups.count) {
        say(&screen, PLAIN, "%s launches no kernel, so there is nothing to profile.\n",
            result->file);
    }
    free(groups.items);
}
