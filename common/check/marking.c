#include "check/marking.h"

#include <stdlib.h>

void marking_begin(Result *result, const CatalogEntry *entry, const char *path,
                   const Settings *settings) {
    *result = (Result){.lab = copy_string(entry->folder),
                       .file = copy_string(path),
                       .seed = settings->seed,
                       .schedules = settings->schedules};
    for (const RubricItem *item = entry->lab->rubric; item->name; item++)
        PUSH(result->items, (ItemResult){item->name, item->summary, item->points, MARK_PASS, NULL});
}

/** A fail outranks a review, and the first reason stands. */
static void lower_mark(ItemResult *item, Mark mark, const char *reason) {
    if (item->mark == MARK_FAIL || item->mark == mark) return;
    item->mark = mark;
    free(item->message);
    item->message = copy_string(reason);
}

void marking_add(Result *result, Check *check, bool with_findings) {
    for (uint32_t i = 0; i < check->item_count; i++)
        if (check->items[i].failure)
            lower_mark(&result->items.items[i], MARK_FAIL, check->items[i].failure);
    if (check->refusal.message)
        result_refuse(result, check->refusal.message, check->refusal.file, check->refusal.line);
    if (with_findings) findings_merge(&result->findings, &check->findings);
    if (check->output_source && !result->output_source) {
        result->output_source = copy_string(check->output_source);
        text_append_bytes(&result->output, check->output.data, check->output.length);
    }
}

static void apply_needs(Result *result, const Lab *lab, uint32_t index) {
    for (uint32_t i = 0; lab->rubric[index].needs && i < index; i++) {
        const ItemResult *needed = &result->items.items[i];
        if (needed->mark == MARK_PASS || !has_word(lab->rubric[index].needs, needed->name))
            continue;
        char *reason = format_string("counts once %s passes", needed->name);
        lower_mark(&result->items.items[index], needed->mark, reason);
        free(reason);
    }
}

void marking_finish(Result *result, const Lab *lab) {
    findings_tidy(&result->findings);
    const bool cannot_run = result->findings.count &&
                            result->findings.items[0].kind == FINDING_COMPILE_ERROR &&
                            result->findings.items[0].severity == SEVERITY_ERROR;
    for (uint32_t i = 0; i < result->items.count; i++) {
        ItemResult *item = &result->items.items[i];
        if (cannot_run) lower_mark(item, MARK_FAIL, result->findings.items[0].message);
        if (result->refusal.message) lower_mark(item, MARK_REVIEW, result->refusal.message);
        apply_needs(result, lab, i);
    }
}
