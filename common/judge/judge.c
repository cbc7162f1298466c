/** @file
 * The judge's steps: build, try, merge, screen, and perhaps go to the card.
 *
 * There are two builds for each architecture, and each has a trial for each schedule. A build's
 * trials run side by side. Their evidence is merged in the order of the plan, never in the order of
 * finishing, so one file always gets one report.
 */
#include "judge/judge.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/leftovers.h"
#include "base/parallel.h"
#include "judge/builds.h"
#include "judge/card.h"
#include "judge/guide.h"
#include "judge/merge.h"
#include "judge/skipping.h"
#include "judge/vigil.h"

typedef struct {
    Subject *subject;
    const Settings *settings;
    VECTOR(Trial) trials;
    Evidence *evidence;
    Guide *guides; ///< One for each build.
    Vigils *vigils;
    uint32_t first;       ///< Of the trials that are running.
    _Atomic uint32_t end; ///< Those from here on are not needed.
    _Atomic uint32_t done;
    bool has_rubric;
} Hearing;

/** Only code that asks which lanes are with it can tell `split` from the other schedules, and only
 * code with signals can see a stale value or a rare order. */
static uint32_t schedules_needed(uint32_t asked, const Subject *subject, const Build *builds,
                                 uint32_t count) {
    uint32_t uses = 0;
    for (const Build *build = builds; build < builds + count; build++)
        for (uint32_t i = 0; build->module && i < build->module->functions.count; i++)
            if (build->module->functions.items[i]->is_kernel)
                uses |= build->module->functions.items[i]->uses;
    uint32_t needed = asked;
    if (!(uses & USES_ACTIVE_MASK)) needed &= ~(1U << SCHEDULE_SPLIT);
    if (!(uses & USES_SIGNALS)) needed &= ~(1U << SCHEDULE_STALE);
    if (!(uses & USES_SIGNALS) && !subject->has_small_case) needed &= ~(1U << SCHEDULE_SEARCH);
    return needed ? needed : asked;
}

static void plan_trials(Hearing *hearing, const Build *builds, uint32_t index, uint32_t schedules) {
    assert(schedules && schedules <= ALL_SCHEDULES);
    // Only in lockstep does code that combines a warp's atomics get to combine them.
    const Schedule main_schedule =
        schedules >> SCHEDULE_WARP & 1 ? SCHEDULE_WARP : (Schedule)__builtin_ctz(schedules);
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
        if (!(schedules >> schedule & 1)) continue;
        PUSH(hearing->trials, trial_for(&builds[index], hearing->settings->seed, schedule));
        LAST(hearing->trials).is_first = hearing->trials.count == 1;
        LAST(hearing->trials).is_plain = hearing->settings->takes_no_shortcuts;
        LAST(hearing->trials).profile = hearing->settings->profile;
        LAST(hearing->trials).is_main = schedule == main_schedule;
        if (schedule == SCHEDULE_SEARCH) LAST(hearing->trials).guide = &hearing->guides[index];
    }
    Guide *guide = &hearing->guides[index];
    *guide = guide_for(hearing->subject, index);
    if (!hearing->settings->itinerary) return;
    guide->mode = GUIDE_STEERS;
    guide->itinerary = *hearing->settings->itinerary;
}

static void end_trials_at(Hearing *hearing, uint32_t index) {
    for (uint32_t end = hearing->end; end > index;)
        if (atomic_compare_exchange_weak(&hearing->end, &end, index)) break;
}

static void run_trial(void *context, uint32_t index) {
    Hearing *hearing = context;
    index += hearing->first;
    if (is_interrupted()) end_trials_at(hearing, MAX(index, 1));
    Evidence *evidence = &hearing->evidence[index];
    const Trial *trial = &hearing->trials.items[index];
    if (evidence->is_skipped) vigil_skip_trial(trial->vigil, evidence);
    if (index >= hearing->end || evidence->is_skipped) return;
    vigil_begin_trial(trial->vigil);
    if (trial->guide)
        run_search(hearing->subject, trial, hearing->has_rubric, evidence);
    else
        hearing->subject->run(hearing->subject, trial, evidence);
    settings_tell_trials(hearing->settings, ++hearing->done, hearing->trials.count);
    vigil_end_trial(trial->vigil, evidence);
    end_trials_at(hearing, vigils_needed(hearing->vigils));
}

/** Notes the items that the trials so far have failed. True if no other trial can change a mark. */
static bool marks_are_settled(const Hearing *hearing, bool *is_lost, uint32_t item_count) {
    for (const Evidence *one = hearing->evidence; one < hearing->evidence + hearing->first; one++)
        for (uint32_t i = 0; i < one->failures.count; i++)
            is_lost[one->failures.items[i].item] = true;
    return item_count && !memchr(is_lost, false, item_count);
}

static void run_later_trial(void *context, uint32_t index) {
    run_trial(context, index + 1);
}

static void run_build(Hearing *hearing, uint32_t each) {
    const uint32_t jobs = hearing->settings->jobs;
    if (!hearing->subject->run_for_real || hearing->settings->takes_no_shortcuts) {
        run_in_parallel(each, jobs, run_trial, hearing);
        return;
    }
    hearing->trials.items[hearing->first].jobs = jobs;
    run_trial(hearing, 0);
    hearing->trials.items[hearing->first].jobs = 1;
    if (hearing->first < hearing->end)
        hearing->done +=
            skip_equal_trials(hearing->trials.items, hearing->evidence, hearing->first, each);
    run_in_parallel(each - 1, jobs, run_later_trial, hearing);
}

static void run_trials(Hearing *hearing, uint32_t each, uint32_t item_count) {
    const Settings *settings = hearing->settings;
    settings_tell_trials(settings, 0, hearing->trials.count);
    bool *is_lost = allocate(item_count, sizeof(bool));
    for (; hearing->first < hearing->end; hearing->first += each) {
        if (!settings->screens_for_card && marks_are_settled(hearing, is_lost, item_count))
            hearing->end = hearing->first;
        Trial *trials = hearing->trials.items + hearing->first;
        for (uint32_t i = 0; i < each; i++) trials[i].lost_items = is_lost;
        run_build(hearing, each);
        for (uint32_t i = 0; i < each; i++) trials[i].lost_items = NULL;
    }
    free(is_lost);
    if (!needs_twin(hearing->evidence, hearing->end)) return;
    evidence_free(&hearing->evidence[1]);
    hearing->first = 0;
    run_trial(hearing, 1);
}

static void run_for_real(Hearing *hearing) {
    const Trial *trials = hearing->trials.items;
    if (trials->guide) trials->guide->launch_count = 0;
    settings_tell_stage(hearing->settings, "running the program for real");
    vigils_begin_real_run(hearing->vigils);
    hearing->subject->run_for_real(hearing->subject, trials, hearing->evidence, hearing->end);
    vigil_end_trial(trials->vigil, hearing->evidence);
    end_trials_at(hearing, vigils_needed(hearing->vigils));
    for (uint32_t i = 0; i < hearing->end; i++)
        if (trials[i].guide && trials[i].guide->mode == GUIDE_STEERS)
            stamp_token(&hearing->evidence[i], trials[i].guide);
}

/** How far a trial got before it turned out not to count is a matter of timing. */
static void forget_needless_trials(const Hearing *hearing) {
    for (uint32_t i = hearing->end; i < hearing->trials.count; i++) {
        const Trial *trial = &hearing->trials.items[i];
        if (trial->heat) heat_free(trial->heat);
        if (trial->guide) trial->guide->totals = (SearchTotals){0};
    }
}

static void sum_up_search(Guide *guides, uint32_t count, Result *result) {
    for (uint32_t i = 0; i < count; i++) {
        search_totals_add(&result->search, &guides[i].totals);
        guide_forget(&guides[i]);
    }
    result->search.coverage.executions = guides->totals.coverage.executions;
    result->search.launches = guides->totals.launches;
    result->search.unsearched = guides->totals.unsearched;
}

void judge_builds(Subject *subject, const Build *builds, uint32_t count, const Settings *settings,
                  Result *result, Text *problem) {
    for (uint32_t i = 0; subject->accept && i < count; i++)
        if (!subject->accept(subject, &builds[i], &result->findings)) return;
    Hearing hearing = {subject, settings, .has_rubric = result->items.count > 0};
    const uint32_t schedules = schedules_needed(settings->schedules, subject, builds, count);
    const Itinerary *itinerary = settings->itinerary;
    if (itinerary && itinerary->build >= count) {
        text_append(problem,
                    "the token after --schedule is for a build that this code does not have");
        return;
    }
    hearing.guides = allocate(count, sizeof(Guide));
    for (uint32_t i = 0; i < count; i++)
        if (itinerary ? itinerary->build == i : !settings->profile || i + 1 == count)
            plan_trials(&hearing, builds, i, schedules);
    const uint32_t each = (uint32_t)__builtin_popcount(schedules);
    Trial *trials = hearing.trials.items;
    const uint32_t planned = hearing.trials.count;
    hearing.end = planned;
    assert(count && planned);
    for (uint32_t i = 0; settings->is_for_page && i < each; i++)
        if (trials[i].is_main) trials[i].heat = &result->heat;
    Evidence *evidence = hearing.evidence = allocate(planned, sizeof *evidence);
    hearing.vigils = vigils_begin(trials, planned, settings, hearing.has_rubric);
    run_trials(&hearing, each, result->items.count);

    Findings comparisons = {0};
    const bool runs_for_real = evidence->effect.message && subject->run_for_real;
    if (!is_interrupted()) {
        compare_host_runs(trials, evidence, hearing.end, &comparisons);
        if (runs_for_real) run_for_real(&hearing);
    }
    vigils_end(hearing.vigils, result);
    forget_needless_trials(&hearing);
    sum_up_search(hearing.guides, count, result);
    result->screening =
        settings->screens_for_card ? screen_for_card(evidence, hearing.end) : SCREENING_UNJUDGED;
    merge_evidence(trials, evidence, hearing.end, &comparisons, result, problem);
    if (result->unchecked.is_interrupted) refusal_set_interrupted(&result->refusal);
    // Host code that is not the same every time may lose its error when it is run again.
    if (result->unchecked.message && result_verdict(result) == VERDICT_PASS)
        refusal_set(&result->refusal, REFUSAL_LIMIT, NULL, 0,
                    "the run was cut short for an error that did not come again; --keep-going "
                    "checks it all");
    for (uint32_t i = 0; i < planned; i++) evidence_free(&evidence[i]);
    free(evidence);
    free(hearing.guides);
    free(trials);
}

/** A compiler that was killed has said nothing about the code. */
static void forget_compiling(Result *result, Text *problem) {
    findings_free(&result->findings);
    refusal_free(&result->refusal);
    text_clear(problem);
    result->schedules = 0;
    mark_interrupted(result, "The run was interrupted while compiling, so nothing was checked.");
}

bool judge(Subject *subject, const Settings *asked, Result *result, Text *problem) {
    Settings settings = *asked;
    // Only the full set of trials can vouch that the code ends on a card.
    settings.screens_for_card |= settings.on_gpu;
    if (settings.screens_for_card) {
        settings.schedules = ALL_SCHEDULES;
        settings.itinerary = NULL;
    }
    result->seed = settings.seed;
    result->schedules = settings.schedules;
    GpuInfo gpu;
    if (settings.on_gpu && !gpu_find(&gpu, problem)) {
        text_append(problem, ". Leave out --gpu to check on the simulator, which needs no card.");
        return false;
    }
    BuildSet set = {0};
    const bool is_built = builds_make(&set, subject, &settings, result, problem);
    if (is_interrupted())
        forget_compiling(result, problem);
    else if (is_built)
        judge_builds(subject, set.builds.items, set.builds.count, &settings, result, problem);
    else if (result->refusal.message)
        result->screening = SCREENING_UNJUDGED;
    if (set.for_play.module && result->targets.count && !result->refusal.message &&
        !problem->length && !result->unchecked.message) {
        settings_tell_stage(&settings, "making the game");
        set.for_play.host = set.builds.items->host;
        make_game(subject, &set.for_play, settings.seed, &result->game);
    }
    if (settings.on_gpu && !problem->length && !is_interrupted())
        judge_on_card(subject, &set, &gpu, &settings, result, problem);
    if (is_interrupted()) {
        text_clear(problem);
        mark_interrupted(result, "The run was interrupted after its last trial.");
    }
    builds_free(&set, subject);
    findings_tidy(&result->findings);
    findings_sum_up(&result->findings);
    return problem->length == 0;
}
