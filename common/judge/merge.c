#include "judge/merge.h"

#include <stdlib.h>

void merge_failures(const Evidence *evidence, Result *result) {
    for (uint32_t i = 0; i < evidence->failures.count; i++) {
        const ItemFailure *failure = &evidence->failures.items[i];
        if (failure->reason)
            lower_mark(&result->items.items[failure->item], MARK_FAIL, failure->reason);
    }
}

void adopt_output(Result *result, const Evidence *evidence, char *source) {
    free(result->output_source);
    result->output_source = format_string(
        "%s%s%s%s", source, evidence->output_case ? ", with " : "",
        evidence->output_case ? evidence->output_case : "",
        evidence->has_virtual_times ? " (event times are virtual, not measurements)" : "");
    text_clear(&result->output);
    text_append_bytes(&result->output, text_string(&evidence->output), evidence->output.length);
    free(source);
}

static bool is_about_the_same(const Finding *a, const Finding *b) {
    return (a->kind == b->kind || (finding_is_race(a->kind) && finding_is_race(b->kind))) &&
           (a->variable && b->variable ? equals(a->variable, b->variable)
                                       : a->variable == b->variable);
}

/** A later build tells the same faults again, at lines that the optimiser has moved, and adds
 * others that only follow from them. So once an error is known, it adds only what needs the
 * optimiser to show: a wide access that is misaligned, or a load that became a cached one. */
static bool is_news(const Finding *finding, const Findings *known) {
    if (finding->topic) return true;
    const bool needs_optimizer =
        finding->kind == FINDING_MISALIGNED || finding->blame == BLAME_CACHE;
    if (findings_have_error(known) && !needs_optimizer) return false;
    for (uint32_t i = 0; i < known->count; i++) {
        const Finding *other = &known->items[i];
        if (is_about_the_same(other, finding) && other->severity <= finding->severity &&
            (other->blame == BLAME_CACHE || finding->blame != BLAME_CACHE))
            return false;
    }
    return true;
}

static void stamp(Finding *finding, const Trial *trial, bool names_architecture) {
    finding->schedule = schedule_name(trial->schedule);
    finding->is_optimized = trial->build->target.is_optimized;
    finding->architecture = names_architecture ? trial->build->target.architecture : 0;
}

/** Whether another trial of the build fails likewise, though what the tale blames is not there. */
static bool is_refuted(const Trial *trials, const Evidence *evidence, uint32_t count, uint32_t own,
                       const Finding *finding) {
    const Telling telling = telling_of(finding);
    for (uint32_t i = 0; i < count; i++) {
        const Schedule schedule = trials[i].schedule;
        const bool lacks_it = (telling == TELLING_MASK && schedule == SCHEDULE_WARP) ||
                              (telling == TELLING_ABA && schedule == SCHEDULE_SERIAL) ||
                              (telling == TELLING_STALE && schedule < SCHEDULE_STALE);
        if (i != own && trials[i].build == trials[own].build && lacks_it &&
            (finding == &evidence[own].own_failure
                 ? evidence[i].own_failure.message != NULL
                 : findings_have_same(&evidence[i].findings, finding)))
            return true;
    }
    return false;
}

static void drop_refuted_tales(const Trial *trials, Evidence *evidence, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        Findings *findings = &evidence[i].findings;
        for (uint32_t k = 0; k <= findings->count; k++) {
            Finding *finding = k < findings->count ? &findings->items[k] : &evidence[i].own_failure;
            if (finding->tale && is_refuted(trials, evidence, count, i, finding))
                finding_drop_tale(finding);
        }
    }
}

/** Merges the findings of the trials from `first` that share its build, and gives the next trial.
 */
static uint32_t merge_build(const Trial *trials, Evidence *evidence, uint32_t count, uint32_t first,
                            Result *result) {
    Findings of_build = {0};
    uint32_t next = first;
    for (; next < count && trials[next].build == trials[first].build; next++) {
        Findings *found = &evidence[next].findings;
        for (uint32_t i = 0; i < found->count; i++)
            stamp(&found->items[i], &trials[next], has_several_architectures(trials, count));
        findings_merge(&of_build, found);
    }
    Findings news = {0};
    for (uint32_t i = 0; i < of_build.count; i++)
        if (first == 0 || is_news(&of_build.items[i], &result->findings))
            PUSH(news, of_build.items[i]);
        else
            finding_free(&of_build.items[i]);
    free(of_build.items);
    findings_merge(&result->findings, &news);
    PUSH(result->targets, trials[first].build->target);
    return next;
}

/** The trial whose output says most: the one that best tells its own failure, or else the first
 * that printed. If host code ran for real, the others were rehearsals and only the first counts. */
static uint32_t trial_to_show(const Evidence *evidence, uint32_t count, bool is_lab) {
    uint32_t best = count;
    for (uint32_t i = count; i--;)
        if (evidence[i].own_failure.message &&
            (best == count ||
             telling_of(&evidence[i].own_failure) >= telling_of(&evidence[best].own_failure)))
            best = i;
    if (best < count) return best;
    for (uint32_t i = 0; is_lab && i < count; i++)
        if (evidence[i].output.length) return i;
    return 0;
}

static const Finding *wrong_answer_of(const Findings *findings, const ItemResult *item) {
    for (const Finding *one = findings->items; one < findings->items + findings->count; one++)
        if (one->kind == FINDING_WRONG_ANSWER && one->topic && equals(one->topic, item->name))
            return one;
    return NULL;
}

/** Whether the item was lost to a wrong answer, before anything else. */
static bool is_answered_wrongly(const Evidence *evidence, uint32_t count, const ItemResult *item) {
    for (uint32_t i = 0; item->message && i < count; i++) {
        const Finding *wrong = wrong_answer_of(&evidence[i].findings, item);
        if (wrong && equals(wrong->message, item->message)) return true;
    }
    return false;
}

/** Of an item's wrong answers only the best told is shown, and its row must quote that one. */
static void merge_builds(const Trial *trials, Evidence *evidence, uint32_t count, Result *result) {
    bool *is_quoted = allocate(result->items.count, sizeof(bool));
    for (uint32_t i = 0; i < result->items.count; i++)
        is_quoted[i] = is_answered_wrongly(evidence, count, &result->items.items[i]);
    for (uint32_t next = 0; next < count;)
        next = merge_build(trials, evidence, count, next, result);
    for (uint32_t i = 0; i < result->items.count; i++) {
        ItemResult *item = &result->items.items[i];
        const Finding *shown = is_quoted[i] ? wrong_answer_of(&result->findings, item) : NULL;
        if (!shown) continue;
        free(item->message);
        item->message = copy_string(shown->message);
    }
    free(is_quoted);
}

void merge_evidence(const Trial *trials, Evidence *evidence, uint32_t count, Findings *notes,
                    Result *result, Text *problem) {
    result->schedules = 0;
    result->is_order_free = !result->items.count && evidence->launches;
    for (uint32_t i = 0; i < count; i++) {
        result->schedules |= 1U << trials[i].schedule;
        result->is_order_free &= evidence[i].is_order_free;
        merge_failures(&evidence[i], result);
        if (trials[i].schedule == SCHEDULE_WARP && trials[i].build->target.is_optimized)
            keep_costlier(&result->costliest, &evidence[i].costliest);
        refusal_adopt(&result->refusal, &evidence[i].refusal);
        if (!problem->length && evidence[i].problem.length)
            text_append(problem, evidence[i].problem.data);
    }
    drop_refuted_tales(trials, evidence, count);
    merge_builds(trials, evidence, count, result);

    const uint32_t shown = trial_to_show(evidence, count, result->items.count > 0);
    adopt_output(result, &evidence[shown], describe_trial(&trials[shown], trials, count));
    // A failure, or a difference, that follows from another finding is no second fault.
    Finding *failure = &evidence[shown].own_failure;
    if (failure->message && !findings_have_error(&result->findings)) {
        explain_own_failure(trials, evidence, count, shown);
        stamp(failure, &trials[shown], has_several_architectures(trials, count));
        findings_add(&result->findings, *failure);
        *failure = (Finding){0};
    }
    findings_merge(&result->findings, notes);
    findings_tell_tales(&result->findings);
}
