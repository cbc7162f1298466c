/** @file
 * The trial of the schedule `search`.
 *
 * The simulator can list the ways in which a launch may end, but only a checker, or the program
 * itself, can say which of them are wrong. So the subject runs once while its launches are
 * searched, and then once more for each ending, with that one launch steered there.
 */
#include <stdlib.h>

#include "judge/guide.h"

/** With a rubric, later endings may fail other items. */
enum { ATTEMPTS_AFTER_FAILURE = 48 };

static bool has_failed(const Evidence *evidence) {
    return evidence->own_failure.message || findings_have_error(&evidence->findings);
}

void stamp_token(Evidence *evidence, const Guide *guide) {
    for (uint32_t i = 0; i <= evidence->findings.count; i++) {
        Finding *finding =
            i < evidence->findings.count ? &evidence->findings.items[i] : &evidence->own_failure;
        if (finding->message && finding->severity == SEVERITY_ERROR && !finding->token)
            finding->token = itinerary_token(&guide->itinerary);
    }
}

static void swap_outputs(Evidence *a, Evidence *b) {
    const Evidence old = *a;
    a->output = b->output;
    a->output_case = b->output_case;
    a->result_digest = b->result_digest;
    b->output = old.output;
    b->output_case = old.output_case;
}

/** What fails in the usual order too is told from that order, and not by a switch that it does not
 * need. True if the attempt has a failure of its own. */
static bool take_attempt(Evidence *all, Evidence *one, const Findings *usual, bool is_usual) {
    bool is_news = false;
    for (uint32_t i = 0; i < one->findings.count; i++) {
        Finding *finding = &one->findings.items[i];
        const bool is_known = findings_have_same(usual, finding);
        if (finding->severity != SEVERITY_ERROR || (is_known && !is_usual)) continue;
        is_news |= !is_known;
        findings_add(&all->findings, *finding);
        *finding = (Finding){0};
    }
    const bool fails_first = one->own_failure.message && !all->own_failure.message;
    if (fails_first ||
        (is_usual && telling_of(&one->own_failure) > telling_of(&all->own_failure))) {
        finding_free(&all->own_failure);
        all->own_failure = one->own_failure;
        one->own_failure = (Finding){0};
    }
    for (uint32_t i = 0; i < one->failures.count && is_news; i++) {
        PUSH(all->failures, one->failures.items[i]);
        one->failures.items[i].reason = NULL;
    }
    all->is_cut_short |= one->is_cut_short;
    refusal_adopt(&all->refusal, &one->refusal);
    if (!all->problem.length) text_append(&all->problem, text_string(&one->problem));
    return is_news || fails_first;
}

static void judge_endings(Subject *subject, const Trial *trial, bool has_rubric,
                          Evidence *evidence) {
    Attempts attempts = {0};
    const uint32_t cheapest_left = guide_list_attempts(trial->guide, subject, &attempts);
    Findings usual = evidence->findings;
    evidence->findings = (Findings){0};
    const bool usually_fails = evidence->own_failure.message || findings_have_error(&usual);
    const uint64_t usual_results = evidence->result_digest;
    uint32_t end = attempts.count;
    for (uint32_t i = 0; i < end && !evidence->refusal.message && !evidence->problem.length; i++) {
        const bool is_usual = attempts.items[i].ending->found_as == 0;
        if (is_usual ? !usually_fails : usually_fails && !has_rubric) continue;
        Evidence one = {0};
        guide_run_attempt(subject, trial, attempts.items[i], &one);
        stamp_token(&one, trial->guide);
        const bool had_failed = has_failed(evidence);
        const bool is_news = take_attempt(evidence, &one, &usual, is_usual);
        if (is_news) end = MIN(end, i + 1 + (has_rubric ? ATTEMPTS_AFTER_FAILURE : 0));
        // Output that differs is worth showing, even if nothing calls it wrong.
        if (!had_failed &&
            (is_news || (evidence->result_digest == usual_results &&
                         !equals(text_string(&one.output), text_string(&evidence->output)))))
            swap_outputs(evidence, &one);
        evidence_free(&one);
    }
    findings_merge(&usual, &evidence->findings);
    evidence->findings = usual;
    if (cheapest_left != UINT32_MAX) {
        Coverage *coverage = &trial->guide->totals.coverage;
        const uint32_t judged = MAX(cheapest_left, 1) - 1;
        coverage->bound = coverage->is_complete ? judged : MIN(coverage->bound, judged);
        coverage->is_complete = false;
    }
    free(attempts.items);
}

void run_search(Subject *subject, const Trial *trial, bool has_rubric, Evidence *evidence) {
    Guide *guide = trial->guide;
    const bool replays = guide->mode == GUIDE_STEERS;
    guide_run(subject, trial, evidence);
    if (replays) {
        stamp_token(evidence, guide);
        return;
    }
    judge_endings(subject, trial, has_rubric, evidence);
    guide_forget(guide);
    guide_watch_from(guide, evidence->launches);
}
