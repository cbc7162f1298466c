/** @file
 * A run that has an error ends soon after, and yet one file gets one report. So "soon" is counted
 * in work, never in seconds:
 *
 * - A trial goes on for WORK_AFTER_ERROR past its own first error, and is then stopped. No trial
 *   after a stopped one counts.
 * - From the first trial that has an error, trials count only while their work adds up to no more
 *   than WORK_OF_LATER_TRIALS. That is enough for a small program to get them all.
 *
 * Both rules read the trials in the order of the plan. Work and errors only grow, so a trial that
 * seems not to count while others are running never will, and can be dropped at once.
 */
#include "judge/vigil.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/leftovers.h"
#include "judge/allowance.h"
#include "judge/merge.h"

enum { WORK_AFTER_ERROR = 25000000, WORK_OF_LATER_TRIALS = 100000000 };
/** The followers' work counts toward the real run's, at about the rate of the two allowances. */
enum { FOLLOWERS_DISCOUNT = WORK_OF_LATER_TRIALS / WORK_AFTER_ERROR };

struct Vigil {
    SimMonitor monitor;
    Vigils *all;
    uint32_t index;
    const Trial *trial;
    MemoryClaim claim;
    uint64_t work;
    uint64_t work_passed_on; ///< By a follower, to the real run.
    uint64_t deadline; ///< The work at which this run of the subject stops; 0 before its error.
    uint32_t findings_seen;
    uint64_t launch; ///< Counted from 1 in each run.
    Pulse latest;
    bool has_error;
    bool is_stopped; ///< Some run of the subject has passed its deadline.
    bool is_running;
    bool is_complete;
    bool passes_limit;
    bool awaits_real_run;
};

struct Vigils {
    pthread_mutex_t lock; ///< For all that one trial reads of another.
    const Settings *settings;
    bool has_rubric;
    bool ends_after_error;
    bool is_for_real;
    uint32_t count;
    uint32_t needed;
    MemoryAllowance *allowance;
    Vigil each[];
};

static void count_needed(Vigils *all) {
    bool has_error = false;
    uint64_t work = 0;
    for (uint32_t i = 1; i < all->needed && all->is_for_real; i++)
        if (all->each[i].is_stopped) all->needed = i + 1;
    for (uint32_t i = 0; i < all->needed && !all->is_for_real; i++) {
        const Vigil *vigil = &all->each[i];
        const bool follows_error = has_error;
        has_error |= vigil->has_error && all->ends_after_error;
        if (has_error) work += vigil->work;
        if (follows_error && work > WORK_OF_LATER_TRIALS)
            all->needed = i;
        else if (vigil->is_stopped || vigil->passes_limit)
            all->needed = i + 1;
    }
}

static void append_position(Text *text, const Vigil *vigil) {
    char *name = describe_trial(vigil->trial, vigil->all->each->trial, vigil->all->count);
    text_append(text, name);
    free(name);
    const Pulse *pulse = &vigil->latest;
    if (!vigil->launch) return;
    text_printf(text, ", launch %" PRIu64 " (`%s`)", vigil->launch, pulse->kernel);
    if (pulse->block_count > 1 && pulse->blocks_ended < pulse->block_count)
        text_printf(text, ", after %" PRIu64 " of %" PRIu64 " blocks", pulse->blocks_ended,
                    pulse->block_count);
}

/** Of those that run side by side the first is shown, since the report waits for it. */
static void tell_position(const Vigil *vigil) {
    const Vigils *all = vigil->all;
    if (!all->settings->tell_position) return;
    for (uint32_t i = 0; i < vigil->index && !all->is_for_real; i++)
        if (all->each[i].is_running) return;
    // It must fit on a terminal's line.
    const Target *target = &vigil->trial->build->target;
    const Pulse *pulse = &vigil->latest;
    Text text = {0};
    if (has_several_architectures(all->each->trial, all->count))
        text_printf(&text, "sm_%u ", target->architecture);
    text_printf(&text, "%s, %s", target->is_optimized ? "optimised" : "-G",
                schedule_name(vigil->trial->schedule));
    if (vigil->launch)
        text_printf(&text, ", launch %" PRIu64 " `%s`, ", vigil->launch, pulse->kernel);
    if (vigil->launch && pulse->loop_file)
        text_printf(&text, "looping at %s:%u", path_name(pulse->loop_file), pulse->loop_line);
    else if (vigil->launch)
        text_printf(&text, "%" PRIu64 "%% of blocks",
                    100 * pulse->blocks_ended / MAX(pulse->block_count, 1));
    all->settings->tell_position(text_string(&text));
    text_free(&text);
}

static void tell_error(const Vigil *vigil, const Finding *finding) {
    const Vigils *all = vigil->all;
    if (all->settings->tell_error && vigil->index < all->needed) all->settings->tell_error(finding);
}

static void start_deadline(Vigil *vigil) {
    vigil->has_error = true;
    if (!vigil->deadline) vigil->deadline = vigil->work + WORK_AFTER_ERROR;
}

static void see_error(SimMonitor *monitor, const Finding *finding) {
    Vigil *vigil = (Vigil *)monitor;
    // Only a checker can say what a lab's findings mean, and which of them it must conceal.
    if (vigil->all->has_rubric) return;
    pthread_mutex_lock(&vigil->all->lock);
    start_deadline(vigil);
    // The real run waits for its followers at each launch, so this is no matter of timing.
    if (vigil->all->is_for_real) start_deadline(vigil->all->each);
    tell_error(vigil, finding);
    pthread_mutex_unlock(&vigil->all->lock);
}

static bool is_overdue(const Vigil *vigil) {
    return vigil->all->ends_after_error && vigil->deadline && vigil->work > vigil->deadline;
}

static bool add_work(Vigil *vigil, uint64_t work) {
    Vigils *all = vigil->all;
    vigil->work += work;
    vigil->is_stopped |= is_overdue(vigil);
    count_needed(all);
    return !is_overdue(vigil) && vigil->index < all->needed;
}

static bool take_pulse(SimMonitor *monitor, const Pulse *pulse) {
    Vigil *vigil = (Vigil *)monitor;
    pthread_mutex_lock(&vigil->all->lock);
    vigil->launch += pulse->is_first;
    vigil->latest = *pulse;
    tell_position(vigil);
    monitor->has_deadline = vigil->all->ends_after_error && vigil->deadline;
    const bool goes_on = add_work(vigil, pulse->work);
    pthread_mutex_unlock(&vigil->all->lock);
    return goes_on;
}

static void claim_memory(SimMonitor *monitor, uint64_t bytes) {
    Vigil *vigil = (Vigil *)monitor;
    // The real run's followers count its memory as their own.
    if (!vigil->all->is_for_real || vigil->index)
        allowance_claim(vigil->all->allowance, &vigil->claim, bytes);
}

Vigils *vigils_begin(Trial *trials, uint32_t count, const Settings *settings, bool has_rubric) {
    Vigils *all = allocate(1, sizeof *all + count * sizeof(Vigil));
    pthread_mutex_init(&all->lock, NULL);
    all->settings = settings;
    all->has_rubric = has_rubric;
    // Marks need every case, and a card needs every kernel to have ended.
    all->ends_after_error = !has_rubric && !settings->screens_for_card && !settings->keeps_going;
    all->count = all->needed = count;
    all->allowance = allowance_create(&settings->limits);
    for (uint32_t i = 0; i < count; i++) {
        trials[i].vigil = &all->each[i];
        all->each[i] = (Vigil){.monitor = {take_pulse, see_error, claim_memory, false},
                               .all = all,
                               .index = i,
                               .trial = &trials[i]};
    }
    return all;
}

uint32_t vigils_needed(Vigils *vigils) {
    pthread_mutex_lock(&vigils->lock);
    const uint32_t needed = vigils->needed;
    pthread_mutex_unlock(&vigils->lock);
    return needed;
}

void vigils_begin_real_run(Vigils *vigils) {
    vigils->is_for_real = true;
    vigils->each->is_running = true;
    for (uint32_t i = 0; i < vigils->count; i++)
        vigils->each[i].work_passed_on = vigils->each[i].work;
}

SimMonitor *vigil_monitor(Vigil *vigil) {
    return vigil ? &vigil->monitor : NULL;
}

void vigil_begin_trial(Vigil *vigil) {
    pthread_mutex_lock(&vigil->all->lock);
    vigil->is_running = true;
    tell_position(vigil);
    pthread_mutex_unlock(&vigil->all->lock);
}

void vigil_skip_trial(Vigil *vigil, const Evidence *evidence) {
    pthread_mutex_lock(&vigil->all->lock);
    vigil->is_complete = true;
    vigil->awaits_real_run = evidence->effect.message != NULL;
    pthread_mutex_unlock(&vigil->all->lock);
}

void vigil_end_trial(Vigil *vigil, const Evidence *evidence) {
    Vigils *all = vigil->all;
    pthread_mutex_lock(&all->lock);
    const Findings *findings = &evidence->findings;
    for (uint32_t i = 0; i < findings->count; i++)
        if (findings->items[i].severity == SEVERITY_ERROR) tell_error(vigil, &findings->items[i]);
    if (evidence->own_failure.message && !vigil->has_error)
        tell_error(vigil, &evidence->own_failure);
    vigil->has_error |= evidence->own_failure.message || findings_have_error(findings);
    vigil->awaits_real_run = evidence->effect.message != NULL;
    vigil->is_running = is_interrupted();
    vigil->is_complete = !vigil->is_running && !vigil->is_stopped;
    // Later trials would take as long to pass the same limit. With a rubric they may fail an item.
    vigil->passes_limit = evidence->refusal.message && evidence->refusal.kind != REFUSAL_FEATURE &&
                          !all->has_rubric && !is_interrupted();
    count_needed(all);
    pthread_mutex_unlock(&all->lock);
}

void vigil_begin_run(Vigil *vigil) {
    if (!vigil) return;
    pthread_mutex_lock(&vigil->all->lock);
    vigil->deadline = vigil->findings_seen = 0;
    // The real run first does again what its rehearsal did.
    for (uint32_t i = 0; vigil->all->is_for_real && i < vigil->all->needed; i++)
        if (vigil->all->each[i].has_error) vigil->deadline = 2 * vigil->work + WORK_AFTER_ERROR;
    vigil->launch = 0;
    pthread_mutex_unlock(&vigil->all->lock);
}

bool vigil_goes_on(Vigil *vigil, uint64_t work, const Findings *findings) {
    if (!vigil) return true;
    for (; vigil->findings_seen < findings->count; vigil->findings_seen++)
        if (findings->items[vigil->findings_seen].severity == SEVERITY_ERROR)
            see_error(&vigil->monitor, &findings->items[vigil->findings_seen]);
    pthread_mutex_lock(&vigil->all->lock);
    const bool goes_on = add_work(vigil, work);
    pthread_mutex_unlock(&vigil->all->lock);
    return goes_on;
}

void vigil_end_following(Vigil *vigil, const Findings *findings) {
    if (!vigil) return;
    vigil_goes_on(vigil, 0, findings);
    vigil->all->each->work += (vigil->work - vigil->work_passed_on) / FOLLOWERS_DISCOUNT;
    vigil->work_passed_on = vigil->work;
}

bool vigil_is_needless(Vigil *vigil) {
    return vigil && vigil->index >= vigils_needed(vigil->all);
}

void mark_interrupted(Result *result, const char *message) {
    refusal_set_interrupted(&result->refusal);
    result->screening = SCREENING_UNJUDGED;
    result->unchecked.is_interrupted = true;
    if (!result->unchecked.message) result->unchecked.message = copy_string(message);
}

static char *describe_shortfall(const Vigils *all, const Unchecked *unchecked) {
    Text text = {0};
    text_printf(&text, "%s %u of %u trials ran to their end.",
                unchecked->is_interrupted ? "The run was interrupted, so the rest was not checked."
                                          : "There is an error, so the rest was not checked.",
                unchecked->trials_completed, unchecked->trials_planned);
    for (uint32_t i = 0; i < all->needed; i++) {
        if (!all->each[i].is_stopped && !all->each[i].is_running) continue;
        text_append(&text, " One was stopped in ");
        append_position(&text, &all->each[i]);
        text_append_char(&text, '.');
        break;
    }
    if (!all->has_rubric &&
        (!all->each->is_complete || (all->each->awaits_real_run && !all->is_for_real)))
        text_append(&text, " The program did not get to its end, so its output, and any files that "
                           "it writes, may be missing or incomplete.");
    if (!unchecked->is_interrupted) text_append(&text, " --keep-going checks it all.");
    return text_take(&text);
}

void vigils_end(Vigils *vigils, Result *result) {
    Unchecked *unchecked = &result->unchecked;
    bool has_error = false;
    unchecked->trials_planned = vigils->count;
    unchecked->is_interrupted = is_interrupted();
    for (uint32_t i = 0; i < vigils->needed; i++) {
        const Vigil *vigil = &vigils->each[i];
        // A follower gets no further than the real run.
        unchecked->trials_completed +=
            vigil->is_complete && !vigil->is_stopped &&
            (!vigil->awaits_real_run || (vigils->is_for_real && vigils->each->is_complete));
        has_error |= vigil->has_error && vigils->ends_after_error;
    }
    // A limit that ends the run says so itself.
    if (unchecked->is_interrupted || (has_error && !vigils->each[vigils->needed - 1].passes_limit &&
                                      unchecked->trials_completed < unchecked->trials_planned))
        unchecked->message = describe_shortfall(vigils, unchecked);
    allowance_destroy(vigils->allowance);
    pthread_mutex_destroy(&vigils->lock);
    free(vigils);
}
