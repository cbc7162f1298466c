/** @file
 * The reports that programs read: JSON, and tab-separated marks.
 */
#include "base/json.h"
#include "base/encoding.h"

#include <stdlib.h>

#include "report/report.h"

static const char *const verdict_names[] = {"pass", "fail", "unsupported"};
static const char *const mark_names[] = {"pass", "fail", "review"};
static const char *const refusal_names[] = {"feature", "limit", "resource"};
static const char *const severity_names[] = {"error", "note"};

typedef VECTOR(uint32_t) LineNumbers;

static void add_line(LineNumbers *lines, uint32_t line) {
    uint32_t place = 0;
    while (place < lines->count && lines->items[place] < line) place++;
    if (!line || (place < lines->count && lines->items[place] == line)) return;
    PUSH(*lines, line);
    for (uint32_t i = lines->count - 1; i > place; i--) lines->items[i] = lines->items[i - 1];
    lines->items[place] = line;
}

/** In rising order, each once. */
static LineNumbers lines_of(const Finding *finding) {
    LineNumbers lines = {0};
    for (uint32_t i = 0; i < finding->places.count; i++)
        add_line(&lines, finding->places.items[i].line);
    return lines;
}

static void put_optional(JsonWriter *json, const char *key, const char *value) {
    if (value) json_put_string(json, key, value);
}

static void put_places(JsonWriter *json, const Finding *finding) {
    json_begin_array(json, "places");
    for (uint32_t i = 0; i < finding->places.count; i++) {
        const Place *place = &finding->places.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "file", place->file);
        json_put_unsigned(json, "line", place->line);
        if (place->caller) json_put_unsigned(json, "called_from", place->caller);
        put_optional(json, "thread", place->thread);
        put_optional(json, "action", place->action);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_steps(JsonWriter *json, const Finding *finding) {
    json_begin_array(json, "steps");
    for (uint32_t i = 0; i < finding->steps.count; i++) {
        const Step *step = &finding->steps.items[i];
        json_begin_object(json, NULL);
        json_put_unsigned(json, "place", step->place);
        json_put_unsigned(json, "line", step->line);
        json_put_string(json, "action", step->action);
        put_optional(json, "cell", step->cell);
        put_optional(json, "before", step->before);
        put_optional(json, "after", step->after);
        put_optional(json, "remark", step->remark);
        json_put_bool(json, "racing", step->racing);
        if (step->stale) json_put_bool(json, "stale", true);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_finding(JsonWriter *json, const Result *result, const Finding *finding) {
    json_begin_object(json, NULL);
    json_put_string(json, "kind", finding_kind_name(finding->kind));
    json_put_string(json, "severity", severity_names[finding->severity]);
    const LineNumbers lines = lines_of(finding);
    json_begin_array(json, "lines");
    for (uint32_t i = 0; i < lines.count; i++) json_put_unsigned(json, NULL, lines.items[i]);
    json_end_array(json);
    free(lines.items);
    json_put_string(json, "message", finding->message);
    char *replay = result_replay(result, finding);
    json_put_string(json, "replay", replay);
    free(replay);
    put_optional(json, "cause", finding->cause);
    put_optional(json, "variable", finding->variable);
    put_optional(json, "schedule", finding->schedule);
    put_optional(json, "token", finding->token ? finding->token : finding->schedule);
    put_optional(json, "case", finding->context);
    if (finding->is_optimized) json_put_bool(json, "optimized", true);
    if (finding->architecture) json_put_unsigned(json, "architecture", finding->architecture);
    json_put_unsigned(json, "instances", finding->instances);
    if (finding->summed_up) json_put_unsigned(json, "summed_up", finding->summed_up);
    put_places(json, finding);
    put_steps(json, finding);
    json_end_object(json);
}

static void put_checks(JsonWriter *json, const Result *result) {
    json_begin_array(json, "checks");
    for (uint32_t i = 0; i < result->items.count; i++) {
        const ItemResult *item = &result->items.items[i];
        json_begin_object(json, NULL);
        json_put_string(json, "name", item->name);
        json_put_bool(json, "passed", item->mark == MARK_PASS);
        json_put_string(json, "message", item->message ? item->message : item->summary);
        json_put_string(json, "mark", mark_names[item->mark]);
        json_put_unsigned(json, "points", item->points);
        json_put_string(json, "summary", item->summary);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_search(JsonWriter *json, const SearchTotals *search) {
    if (!search->launches && !search->unsearched) return;
    json_begin_object(json, "search");
    json_put_unsigned(json, "launches", search->launches);
    json_put_unsigned(json, "unsearched", search->unsearched);
    json_put_unsigned(json, "executions", search->coverage.executions);
    json_put_bool(json, "complete", search->coverage.is_complete);
    if (!search->coverage.is_complete) json_put_unsigned(json, "bound", search->coverage.bound);
    json_put_bool(json, "waits_cut", search->coverage.cuts_waits);
    json_end_object(json);
}

static const char *unchecked_reason(const Unchecked *unchecked) {
    return unchecked->is_interrupted ? "interrupt" : "error";
}

void report_put_members(JsonWriter *json, const Result *result, bool with_verdict) {
    static const char *const gpu_outcomes[] = {"", "not-launched", "right", "wrong"};
    json_put_unsigned(json, "version", REPORT_VERSION);
    if (with_verdict) json_put_string(json, "verdict", verdict_names[result_verdict(result)]);
    put_optional(json, "lab", result->lab);
    json_put_string(json, "file", result->file);
    json_put_unsigned(json, "seed", result->seed);
    json_begin_array(json, "schedules");
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++)
        if (result->schedules >> schedule & 1) json_put_string(json, NULL, schedule_name(schedule));
    json_end_array(json);
    json_begin_array(json, "builds");
    for (uint32_t i = 0; i < result->targets.count; i++) {
        json_begin_object(json, NULL);
        json_put_unsigned(json, "architecture", result->targets.items[i].architecture);
        json_put_bool(json, "optimized", result->targets.items[i].is_optimized);
        json_end_object(json);
    }
    json_end_array(json);
    if (result->is_order_free) json_put_bool(json, "order_free", true);
    put_search(json, &result->search);
    put_checks(json, result);
    json_begin_array(json, "findings");
    for (uint32_t i = 0; i < result->findings.count; i++)
        put_finding(json, result, &result->findings.items[i]);
    json_end_array(json);
    if (result->refusal.message) {
        json_begin_object(json, "unsupported");
        json_put_string(json, "kind", refusal_names[result->refusal.kind]);
        json_put_string(json, "message", result->refusal.message);
        put_optional(json, "file", result->refusal.file);
        json_put_unsigned(json, "line", result->refusal.line);
        json_end_object(json);
    }
    if (result->unchecked.message) {
        json_begin_object(json, "unchecked");
        json_put_string(json, "reason", unchecked_reason(&result->unchecked));
        json_put_string(json, "message", result->unchecked.message);
        json_put_unsigned(json, "trials_completed", result->unchecked.trials_completed);
        json_put_unsigned(json, "trials_planned", result->unchecked.trials_planned);
        json_end_object(json);
    }
    if (result->gpu != GPU_NOT_ASKED) {
        json_begin_object(json, "gpu");
        json_put_string(json, "name", result->gpu_name);
        json_put_string(json, "outcome", gpu_outcomes[result->gpu]);
        json_put_string(json, "message", result->gpu_message);
        json_end_object(json);
    }
}

void report_as_json(const Result *result, Text *text) {
    JsonWriter json = {.text = text};
    json_begin_object(&json, NULL);
    report_put_members(&json, result, true);
    json_end_object(&json);
}

/** The last field of a row: it must not start another field or row. */
static void end_row(Text *text, const char *message) {
    for (; *message; message++)
        text_append_char(text, (char)((uint8_t)*message < ' ' ? ' ' : *message));
    text_append_char(text, '\n');
}

void report_as_marks(const Result *result, Text *text) {
    text_printf(text, "version\t%d\nverdict\t%s\n", REPORT_VERSION,
                verdict_names[result_verdict(result)]);
    for (uint32_t i = 0; i < result->items.count; i++) {
        const ItemResult *item = &result->items.items[i];
        text_printf(text, "item\t%s\t%s\t%u\t", item->name, mark_names[item->mark], item->points);
        end_row(text, item->message ? item->message : item->summary);
    }
    for (uint32_t i = 0; i < result->findings.count; i++) {
        const Finding *finding = &result->findings.items[i];
        const LineNumbers lines = lines_of(finding);
        text_printf(text, "finding\t%s\t%s\t%s", finding_kind_name(finding->kind),
                    severity_names[finding->severity], lines.count ? "" : "-");
        for (uint32_t k = 0; k < lines.count; k++)
            text_printf(text, "%s%u", k ? "," : "", lines.items[k]);
        text_append_char(text, '\t');
        end_row(text, finding->message);
        free(lines.items);
    }
    if (result->refusal.message) {
        text_printf(text, "unsupported\t%s\t", refusal_names[result->refusal.kind]);
        end_row(text, result->refusal.message);
    }
    if (result->unchecked.message) {
        text_printf(text, "unchecked\t%s\t", unchecked_reason(&result->unchecked));
        end_row(text, result->unchecked.message);
    }
    text_mend_utf8(text);
}
