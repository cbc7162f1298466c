#include "grade/run/outcome.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "grade/support/escape.h"

static const char *const state_names[] = {"pass", "fail", "review"};

RubricOutcome outcome_begin(const WorkbookLab *lab) {
    RubricOutcome outcome = {.report = "", .confinement = ""};
    outcome.items = arena_allocate(&outcome.memory, lab->rubric.count, sizeof(ItemOutcome));
    for (uint32_t i = 0; i < lab->rubric.count; i++)
        outcome.items[i] = (ItemOutcome){ITEM_UNJUDGED, "the grader left no mark"};
    return outcome;
}

const char *outcome_string(RubricOutcome *outcome, const char *string) {
    Text plain = {0};
    append_plain(&plain, string);
    const char *copy = arena_string(&outcome->memory, plain.data, plain.length);
    text_free(&plain);
    return copy;
}

void outcome_save(const RubricOutcome *outcome, const WorkbookLab *lab, const char *path) {
    json_t *items = json_array();
    for (uint32_t i = 0; i < lab->rubric.count; i++)
        json_array_append_new(items, json_pack("{ss ss ss}", "name", lab->rubric.items[i].name,
                                               "result", state_names[outcome->items[i].state],
                                               "message", outcome->items[i].message));
    json_t *findings = json_array();
    for (uint32_t i = 0; i < outcome->findings.count; i++)
        json_array_append_new(findings, json_string(outcome->findings.items[i]));
    json_t *record =
        json_pack("{si ss sb ss so so ss}", "version", OUTCOME_VERSION, "lab", lab->name,
                  "provisional", outcome->provisional, "confinement", outcome->confinement, "items",
                  items, "findings", findings, "report", outcome->report);
    char *text = json_dumps(record, JSON_INDENT(2));
    if (!text) stop("cannot encode %s", path);
    write_or_stop(path, text, strlen(text));
    free(text);
    json_decref(record);
}

static bool read_item(RubricOutcome *outcome, const RubricRow *row, json_t *record,
                      ItemOutcome *item) {
    const char *name = NULL;
    const char *state = NULL;
    const char *message = NULL;
    if (json_unpack(record, "{ss ss ss}", "name", &name, "result", &state, "message", &message) !=
        0)
        return false;
    item->message = outcome_string(outcome, message);
    for (item->state = ITEM_PASSED; item->state <= ITEM_UNJUDGED; item->state++)
        if (equals(state, state_names[item->state])) return equals(name, row->name);
    return false;
}

static bool read_record(RubricOutcome *outcome, const WorkbookLab *lab, json_t *record) {
    int provisional = 0;
    const char *report = NULL;
    const char *confinement = NULL;
    json_t *items = NULL;
    json_t *findings = NULL;
    if (json_unpack(record, "{sb ss so so ss}", "provisional", &provisional, "confinement",
                    &confinement, "items", &items, "findings", &findings, "report", &report) != 0)
        return false;
    outcome->provisional = provisional;
    outcome->report = outcome_string(outcome, report);
    outcome->confinement = outcome_string(outcome, confinement);
    for (uint32_t i = 0; i < lab->rubric.count; i++)
        if (!read_item(outcome, &lab->rubric.items[i], json_array_get(items, i),
                       &outcome->items[i]))
            return false;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const char *kind = json_string_value(json_array_get(findings, i));
        if (!kind) return false;
        PUSH(outcome->findings, outcome_string(outcome, kind));
    }
    return true;
}

bool outcome_load(RubricOutcome *outcome, const WorkbookLab *lab, const char *path) {
    json_t *record = json_load_file(path, 0, NULL);
    const json_int_t version = json_integer_value(json_object_get(record, "version"));
    if (version > OUTCOME_VERSION)
        stop(
            "%s is version %lld, and this workbook reads up to version %d; update the workbook, or "
            "grade into another folder",
            path, (long long)version, OUTCOME_VERSION);
    *outcome = outcome_begin(lab);
    const bool whole = version == OUTCOME_VERSION && read_record(outcome, lab, record);
    json_decref(record);
    if (!whole) outcome_free(outcome);
    return whole;
}

void outcome_free(RubricOutcome *outcome) {
    arena_free(&outcome->memory);
    free(outcome->findings.items);
    *outcome = (RubricOutcome){0};
}
