/** @file
 * The judge's plan, merging and screening, on a subject whose evidence is made up.
 */
#include "judge/judge.h"

#include <stdatomic.h>

#include "judge/vigil.h"
#include "unit.h"

/** Those that any code gets. */
enum { USUAL_SCHEDULES = SCHEDULE_SPLIT };

typedef struct {
    Subject subject;
    Finding finding; ///< What the `overtake` trial of one build shows, if it has a message.
    bool in_optimized;
    bool is_cut_short;
    bool is_refused;
    bool fails_item;
    _Atomic uint32_t trials;
} Pretence;

static void pretend(Subject *subject, const Trial *trial, Evidence *evidence) {
    Pretence *pretence = (Pretence *)subject;
    pretence->trials++;
    if (trial->schedule != SCHEDULE_OVERTAKE ||
        trial->build->target.is_optimized != pretence->in_optimized)
        return;
    Finding finding = pretence->finding;
    finding.message = copy_string(finding.message);
    if (finding.message) findings_add(&evidence->findings, finding);
    evidence->is_cut_short = pretence->is_cut_short;
    if (pretence->is_refused) refusal_set(&evidence->refusal, REFUSAL_FEATURE, NULL, 0, "refused");
    if (pretence->fails_item) PUSH(evidence->failures, (ItemFailure){0, copy_string("failed")});
}

static Result judge_pretence(Pretence *pretence, bool screens) {
    static const Build builds[] = {{.target = {75, false}}, {.target = {75, true}}};
    Settings settings = settings_default();
    settings.screens_for_card = screens;
    pretence->subject.run = pretend;
    Result result = {0};
    PUSH(result.items, (ItemResult){.name = "only"});
    Text problem = {0};
    judge_builds(&pretence->subject, builds, COUNT_OF(builds), &settings, &result, &problem);
    EXPECT_EQUAL(problem.length, 0);
    text_free(&problem);
    return result;
}

static void test_screening(void) {
    static char fault[] = "fault";
    struct {
        Pretence pretence;
        Screening expected;
    } cases[] = {
        {{.finding = {0}}, SCREENING_SAFE},
        {{.finding = {FINDING_WRONG_ANSWER, .message = fault}}, SCREENING_SAFE},
        {{.finding = {FINDING_GLOBAL_RACE, .message = fault}}, SCREENING_SAFE},
        {{.finding = {FINDING_HANG, SEVERITY_NOTE, .message = fault}}, SCREENING_SAFE},
        {{.finding = {FINDING_HANG, .message = fault}}, SCREENING_MAY_HANG},
        {{.finding = {FINDING_HANG, .message = fault}, .in_optimized = true}, SCREENING_MAY_HANG},
        {{.finding = {FINDING_GLOBAL_RACE, .blame = BLAME_SPIN, .message = fault}},
         SCREENING_MAY_HANG},
        {{.finding = {FINDING_UNINITIALIZED, .blame = BLAME_GARBAGE, .message = fault}},
         SCREENING_MAY_HANG},
        {{.finding = {FINDING_OUT_OF_BOUNDS, .message = fault}}, SCREENING_MAY_CRASH},
        {{.is_cut_short = true}, SCREENING_CUT_SHORT},
        {{.is_refused = true}, SCREENING_UNJUDGED},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Result result = judge_pretence(&cases[i].pretence, true);
        EXPECT_EQUAL(result.screening, cases[i].expected);
        result_free(&result);
    }
}

static void test_a_finding_names_its_trial(void) {
    Pretence pretence = {.finding = {FINDING_MISALIGNED, .message = (char[]){"fault"}},
                         .in_optimized = true};
    Result result = judge_pretence(&pretence, false);
    EXPECT_EQUAL(pretence.trials, 2 * USUAL_SCHEDULES);
    EXPECT_EQUAL(result.screening, SCREENING_UNJUDGED);
    if (EXPECT_EQUAL(result.findings.count, 1)) {
        EXPECT_STRING(result.findings.items->schedule, "overtake");
        EXPECT(result.findings.items->is_optimized);
    }
    result_free(&result);
}

static void test_settled_marks_end_the_trials_unless_a_card_waits(void) {
    for (uint32_t screens = 0; screens < 2; screens++) {
        Pretence pretence = {.fails_item = true};
        Result result = judge_pretence(&pretence, screens);
        EXPECT_EQUAL(result.items.items->mark, MARK_FAIL);
        EXPECT_EQUAL(pretence.trials, (1 + screens) * USUAL_SCHEDULES);
        result_free(&result);
    }
}

/** Has an error under `warp`, and takes a third of what the trials after an error may. */
static void pretend_to_be_slow(Subject *subject, const Trial *trial, Evidence *evidence) {
    ((Pretence *)subject)->trials++;
    vigil_goes_on(trial->vigil, 33000000, &evidence->findings);
    if (trial->schedule == SCHEDULE_WARP)
        findings_add(&evidence->findings,
                     (Finding){FINDING_GLOBAL_RACE, .message = copy_string("fault")});
}

static void test_an_error_ends_the_trials_unless_all_are_needed(void) {
    static const Build builds[] = {{.target = {75, false}}, {.target = {75, true}}};
    enum { NOBODY, A_CARD, A_RUBRIC, THE_USER, NEEDS };
    for (uint32_t i = 0; i < NEEDS * USUAL_SCHEDULES; i++) {
        const uint32_t needs_all = i % NEEDS;
        Pretence pretence = {.subject.run = pretend_to_be_slow};
        Settings settings = settings_default();
        settings.jobs = 1 + i / NEEDS;
        settings.screens_for_card = needs_all == A_CARD;
        settings.keeps_going = needs_all == THE_USER;
        Result result = {0};
        if (needs_all == A_RUBRIC) PUSH(result.items, (ItemResult){.name = "only"});
        judge_builds(&pretence.subject, builds, COUNT_OF(builds), &settings, &result, &(Text){0});
        EXPECT_EQUAL(result_verdict(&result), VERDICT_FAIL);
        EXPECT_EQUAL(result.unchecked.message != NULL, needs_all == NOBODY);
        EXPECT_EQUAL(result.unchecked.trials_completed,
                     needs_all ? 2 * USUAL_SCHEDULES : SCHEDULE_WARP + 3);
        if (needs_all) EXPECT_EQUAL(pretence.trials, 2 * USUAL_SCHEDULES);
        result_free(&result);
    }
}

int main(void) {
    test_an_error_ends_the_trials_unless_all_are_needed();
    test_screening();
    test_a_finding_names_its_trial();
    test_settled_marks_end_the_trials_unless_a_card_waits();
    return unit_finish();
}
