/** @file
 * The report that people read.
 */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "compile/source.h"
#include "judge/settings.h"
#include "report/report.h"
#include "report/screen.h"

enum {
    MOST_FINDINGS_SHOWN = 6,
    MOST_SHOWN_FOR_VARIABLE = 2,
    MOST_OUTPUT_LINES = 40,
    MOST_SOURCE_BYTES = 1 << 24,
    MOST_CODE_COLUMNS = 200,
    WIDEST_BESIDE_LABEL = 64,
};

char *source_line_text(const char *file, uint32_t number) {
    Text text = {0};
    const bool is_read = file && is_file(file) && source_read(file, MOST_SOURCE_BYTES, &text);
    char *line = is_read ? source_line(text_string(&text), number) : NULL;
    char *code = format_string("%.*s", MOST_CODE_COLUMNS, line ? line + strspn(line, " \t") : "");
    free(line);
    text_free(&text);
    return code;
}

static char *code_at(const Place *place) {
    return source_line_text(place->file, place->line);
}

static void show_label(const Screen *screen, const Place *place, const char *file) {
    say(screen, BLUE, "%s%s%s", place->thread ? place->thread : "",
        place->thread && place->action ? " " : "", place->action ? place->action : "");
    if (place->file && file && !equals(place->file, file))
        say(screen, DIM, " (in %s)", place->file);
    if (place->caller) say(screen, DIM, " (called from line %u)", place->caller);
}

static void show_places(const Screen *screen, const Finding *finding, const char *file) {
    const uint32_t count = finding->places.count;
    char **codes = allocate(count, sizeof *codes);
    size_t width = 0;
    for (uint32_t i = 0; i < count; i++) {
        codes[i] = code_at(&finding->places.items[i]);
        width = MAX(width, strlen(codes[i]));
    }
    for (uint32_t i = 0; i < count; i++) {
        const Place *place = &finding->places.items[i];
        if (finding->steps.count && !place->line && !place->action) { // It only names a thread.
            free(codes[i]);
            continue;
        }
        if (place->line)
            say(screen, DIM, "%5u | ", place->line);
        else
            say(screen, DIM, "      | ");
        say(screen, PLAIN, "%s", codes[i]);
        if (place->thread || place->action) {
            if (width <= WIDEST_BESIDE_LABEL)
                say(screen, PLAIN, "%*s", (int)(width - strlen(codes[i]) + 4), "");
            else
                say(screen, DIM, "\n      |     ^ ");
            show_label(screen, place, file);
        }
        say(screen, PLAIN, "\n");
        free(codes[i]);
    }
    free(codes);
}

static void show_steps(const Screen *screen, const Finding *finding) {
    size_t thread_width = 0;
    size_t action_width = 0;
    for (uint32_t i = 0; i < finding->steps.count; i++) {
        const Step *step = &finding->steps.items[i];
        thread_width = MAX(thread_width, strlen(finding->places.items[step->place].thread));
        action_width = MAX(action_width, strlen(step->action));
    }
    for (uint32_t i = 0; i < finding->steps.count; i++) {
        const Step *step = &finding->steps.items[i];
        say(screen,
            equals(finding->places.items[step->place].thread,
                   finding->places.items[finding->steps.items->place].thread)
                ? BLUE
                : YELLOW,
            "      %-*s", (int)thread_width, finding->places.items[step->place].thread);
        say(screen, DIM, "   line %-3u ", step->line);
        say(screen, PLAIN, " %-*s", step->cell ? (int)action_width : 0, step->action);
        if (step->cell) say(screen, PLAIN, "   %s: %s", step->cell, step->before);
        if (step->after) say(screen, PLAIN, " -> %s", step->after);
        if (step->remark) say(screen, RED, "   %s", step->remark);
        say(screen, PLAIN, "\n");
    }
}

static void show_circumstances(const Screen *screen, const Finding *finding) {
    if (!finding->context && !finding->steps.count && !finding->is_optimized &&
        !finding->architecture)
        return;
    Text text = {0};
    if (finding->schedule) text_printf(&text, "in schedule `%s`", finding->schedule);
    if (finding->context)
        text_printf(&text, "%swith %s", text.length ? ", " : "", finding->context);
    append_build_words(&text, finding->is_optimized, finding->architecture);
    if (text.length) text.data[0] = (char)toupper((uint8_t)text.data[0]);
    text_append_char(&text, finding->steps.count ? ':' : '.');
    say_wrapped(screen, 2, text_string(&text));
    text_free(&text);
    show_steps(screen, finding);
    bool shows_harm = false;
    for (uint32_t i = 0; i < finding->steps.count; i++)
        shows_harm |= finding->steps.items[i].remark != NULL;
    if (finding->steps.count && !shows_harm && finding_is_race(finding->kind))
        say(screen, PLAIN, "  Here one followed the other, but nothing makes a GPU do so.\n");
}

static void show_finding(const Screen *screen, const Result *result, const Finding *finding) {
    const bool is_error = finding->severity == SEVERITY_ERROR;
    const Place place = finding->places.count ? *finding_headline(finding) : (Place){0};
    const char *file = place.file ? place.file : result->file;
    say(screen, BOLD, "%s:", file);
    if (place.line) say(screen, BOLD, "%u:", place.line);
    say(screen, is_error ? RED : YELLOW, is_error ? " error: " : " note: ");
    say(screen, BOLD, "%s\n", finding->message);
    show_places(screen, finding, file);
    if (finding->cause) say_wrapped(screen, 2, finding->cause);
    if (is_error) show_circumstances(screen, finding);
    if (is_error && finding->kind != FINDING_COMPILE_ERROR) {
        char *replay = result_replay(result, finding);
        say(screen, DIM, "  Replay: %s\n", replay);
        free(replay);
    }
    say(screen, PLAIN, "\n");
}

static void show_output(const Screen *screen, const Result *result) {
    if (!result->output.length) return;
    if (result->output_source) say(screen, DIM, "Printed in %s:\n", result->output_source);
    // A whole program's output is what its user came for, so it is shown as it is.
    if (!result->lab) {
        fwrite(result->output.data, 1, result->output.length, screen->stream);
        say(screen, PLAIN, result->output.data[result->output.length - 1] == '\n' ? "\n" : "\n\n");
        return;
    }
    const char *rest = text_string(&result->output);
    uint64_t lines = 0;
    for (; *rest; lines++) {
        const size_t length = strcspn(rest, "\n");
        if (lines < MOST_OUTPUT_LINES) say(screen, PLAIN, "  %.*s\n", (int)MIN(length, 500), rest);
        rest += length + (rest[length] != '\0');
    }
    if (lines > MOST_OUTPUT_LINES)
        say(screen, DIM, "  ... and %" PRIu64 " more lines\n", lines - MOST_OUTPUT_LINES);
    say(screen, PLAIN, "\n");
}

static void show_refusal(const Screen *screen, const Result *result) {
    const Refusal *refusal = &result->refusal;
    Finding finding = {0};
    const char *file = refusal->file ? refusal->file : result->file;
    say(screen, BOLD, "%s:", file);
    if (refusal->line) {
        say(screen, BOLD, "%u:", refusal->line);
        finding_add_place(&finding, file, refusal->line, NULL, NULL);
    }
    say(screen, YELLOW, " unsupported: ");
    say(screen, BOLD, "%s\n", refusal->message);
    show_places(screen, &finding, file);
    say(screen, PLAIN, "\n");
    finding_free(&finding);
}

static void show_items(const Screen *screen, const Result *result) {
    static const char *const words[] = {"ok", "FAIL", "?"};
    static const Style styles[] = {GREEN, RED, YELLOW};
    size_t width = 0;
    for (uint32_t i = 0; i < result->items.count; i++)
        width = MAX(width, strlen(result->items.items[i].name));
    for (uint32_t i = 0; i < result->items.count; i++) {
        const ItemResult *item = &result->items.items[i];
        say(screen, styles[item->mark], "  %-4s", words[item->mark]);
        say(screen, PLAIN, "  %-*s  ", (int)width, item->name);
        say(screen, DIM, "%s\n", item->mark == MARK_FAIL ? item->message : item->summary);
    }
    if (result->items.count) say(screen, PLAIN, "\n");
}

static void show_architectures(const Screen *screen, const Result *result) {
    const Target *targets = result->targets.items;
    for (uint32_t i = 0; i < result->targets.count; i++) {
        if (i && targets[i].architecture == targets[i - 1].architecture) continue;
        const bool is_last = targets[i].architecture == LAST(result->targets).architecture;
        say(screen, PLAIN, "%s sm_%u%s",
            !i        ? " Built for"
            : is_last ? " and"
                      : ",",
            targets[i].architecture, is_last ? "." : "");
    }
}

static void say_bound(const Screen *screen, const Coverage *coverage) {
    if (coverage->is_complete)
        say(screen, PLAIN, "%s.",
            coverage->cuts_waits ? ", with waits cut short after three polls" : "");
    else if (coverage->bound)
        say(screen, PLAIN, ", to a bound of %u switch%s or stale read%s among a few threads.",
            coverage->bound, coverage->bound == 1 ? "" : "es", coverage->bound == 1 ? "" : "s");
    else
        say(screen, PLAIN, ", as far as the budget went.");
}

static void show_coverage(const Screen *screen, const Result *result) {
    const SearchTotals *search = &result->search;
    const Coverage *coverage = &search->coverage;
    if (result->is_order_free) {
        say(screen, PLAIN, "No order of the threads can change the result of any launch.\n");
        return;
    }
    const bool is_one = coverage->executions == search->launches;
    if (coverage->is_complete && is_one) {
        say(screen, PLAIN, "Searched %u launch%s: no order of the threads can change the result.",
            search->launches, search->launches == 1 ? "" : "es");
    } else if (search->launches) {
        say(screen, PLAIN, "Searched %s%s", coverage->is_complete ? "all " : "",
            grouped(coverage->executions).digits);
        say(screen, PLAIN, " execution%s of %u launch%s", coverage->executions == 1 ? "" : "s",
            search->launches, search->launches == 1 ? "" : "es");
        say_bound(screen, coverage);
    }
    if (search->unsearched)
        say(screen, PLAIN, "%s%" PRIu64 " long or repeated launch%s not searched.",
            search->launches ? " " : "", search->unsearched,
            search->unsearched == 1 ? " was" : "es were");
    if (search->launches || search->unsearched) say(screen, PLAIN, "\n");
}

static uint64_t pieces_of(const Tally *tally) {
    uint64_t pieces = 0;
    for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
        pieces += tally->traffic[kind].pieces;
    return pieces;
}

static void show_cost(const Screen *screen, const Result *result) {
    const Work *work = &result->costliest;
    if (!result->lab || !work->instructions) return;
    say(screen, PLAIN, "Cost of the longest launch: %s sectors (%s atomic), %s wavefronts. ",
        grouped(pieces_of(&work->global)).digits,
        grouped(work->global.traffic[ACCESS_ATOMIC].pieces).digits,
        grouped(pieces_of(&work->shared)).digits);
    say(screen, PLAIN, "Why? ./lab profile %.2s\n", result->lab);
}

static void show_verdict(const Screen *screen, const Result *result) {
    static const char *const words[] = {"PASS", "FAIL", "UNSUPPORTED"};
    static const Style styles[] = {GREEN, RED, YELLOW};
    const Verdict verdict = result_verdict(result);
    uint32_t earned = 0;
    uint32_t possible = 0;
    for (uint32_t i = 0; i < result->items.count; i++) {
        possible += result->items.items[i].points;
        if (result->items.items[i].mark == MARK_PASS) earned += result->items.items[i].points;
    }
    if (verdict == VERDICT_UNSUPPORTED && result->unchecked.is_interrupted) {
        say(screen, YELLOW, "INTERRUPTED");
        say(screen, PLAIN, " %s: no error so far. That is neither a pass nor a fail.\n",
            result->lab ? result->lab : result->file);
        return;
    }
    say(screen, styles[verdict], "%s", words[verdict]);
    say(screen, PLAIN, " %s", result->lab ? result->lab : result->file);
    if (verdict == VERDICT_UNSUPPORTED)
        say(screen, PLAIN,
            ": the simulator cannot judge this code. That is neither a pass nor a fail.");
    else if (possible)
        say(screen, PLAIN, ": %u of %u points%s.", earned, possible,
            result->refusal.message ? " so far" : "");
    else if (verdict == VERDICT_PASS)
        say(screen, PLAIN, ": no fault with this input in the schedules tried, which is no proof.");
    else
        say(screen, PLAIN, "%s", result->targets.count ? ": a fault was found." : "");
    show_architectures(screen, result);
    if (verdict == VERDICT_PASS && __builtin_popcount(result->schedules) == 1)
        say(screen, YELLOW, " Only one schedule ran.");
    if (verdict == VERDICT_FAIL && result->lab)
        say(screen, PLAIN, " Stuck? ./lab hint %.2s", result->lab);
    say(screen, PLAIN, "\n");
}

/** How many races before finding `index` are on its variable. */
static uint32_t earlier_races(const Findings *findings, uint32_t index) {
    const Finding *finding = &findings->items[index];
    uint32_t count = 0;
    for (uint32_t i = 0; finding_is_race(finding->kind) && i < index; i++)
        count += finding_is_race(findings->items[i].kind) && finding->variable &&
                 findings->items[i].variable &&
                 equals(findings->items[i].variable, finding->variable);
    return count;
}

static void show_briefly(const Screen *screen, const Result *result, const Finding *finding) {
    Place places[2] = {{0}, {0}};
    const uint32_t count = MIN(finding->places.count, finding->summed_up ? 1U : 2U);
    for (uint32_t i = 0; i < count; i++) places[i] = finding->places.items[i];
    const Place *last = &places[count > 1];
    say(screen, PLAIN, "%s:", last->file ? last->file : result->file);
    if (last->line) say(screen, PLAIN, "%u:", last->line);
    say(screen, PLAIN, " %s: %s", finding->severity == SEVERITY_ERROR ? "error" : "note",
        finding->message);
    if (count > 1 && places[0].line) say(screen, PLAIN, ", with line %u", places[0].line);
    say(screen, PLAIN, "\n");
}

/** One fix often cures many races on a variable, so only the first are told in full. */
static void show_findings(const Screen *screen, const Result *result) {
    const Findings *findings = &result->findings;
    VECTOR(const Finding *) others = {0};
    for (uint32_t i = 0; i < findings->count; i++) {
        if (i - others.count < MOST_FINDINGS_SHOWN && !findings->items[i].summed_up &&
            earlier_races(findings, i) < MOST_SHOWN_FOR_VARIABLE)
            show_finding(screen, result, &findings->items[i]);
        else
            PUSH(others, &findings->items[i]);
    }
    if (others.count) say(screen, DIM, "Also found; --report and --html tell these in full:\n");
    for (uint32_t i = 0; i < others.count; i++) show_briefly(screen, result, others.items[i]);
    if (others.count) say(screen, PLAIN, "\n");
    free(others.items);
}

void report_as_feedback(const Result *result, Text *text) {
    Result at_home = *result;
    at_home.replay =
        result->seed == DEFAULT_SEED
            ? format_string("./lab check %.2s", result->lab)
            : format_string("./lab check %.2s --seed %" PRIu64, result->lab, result->seed);
    char *bytes = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&bytes, &size);
    const Screen screen = screen_for(stream);
    show_output(&screen, &at_home);
    show_findings(&screen, &at_home);
    if (result->refusal.message) show_refusal(&screen, result);
    fclose(stream);
    text_append_bytes(text, bytes, size ? size - 1 : 0); // Each part ends in a blank line.
    free(bytes);
    free(at_home.replay);
}

void report_to_terminal(const Result *result, FILE *stream) {
    const Screen screen = screen_for(stream);
    show_output(&screen, result);
    show_findings(&screen, result);
    // An interrupt is told with what it left unchecked.
    if (result->refusal.message &&
        !(result->unchecked.is_interrupted && result->refusal.kind == REFUSAL_RESOURCE))
        show_refusal(&screen, result);
    if (result->unchecked.message) {
        say_wrapped(&screen, 0, result->unchecked.message);
        say(&screen, PLAIN, "\n");
    }
    if (result->gpu != GPU_NOT_ASKED) {
        say(&screen, BOLD, "GPU: %s\n", result->gpu_name);
        say_wrapped(&screen, 2, result->gpu_message);
        say(&screen, PLAIN, "\n");
    }
    show_items(&screen, result);
    if (result_verdict(result) == VERDICT_PASS) {
        show_cost(&screen, result);
        show_coverage(&screen, result);
    }
    show_verdict(&screen, result);
}
