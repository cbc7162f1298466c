/** @file
 * Checks a launch under the trials whose host code could not run this far.
 *
 * Just before the real run's launch, each of them borrows its memory, runs the same kernel from its
 * own build under its own schedule, and is thrown away. So every launch is checked from a state
 * that the program really reaches. What a follower would have left in memory is compared by digest.
 */
#include <stdlib.h>

#include "base/parallel.h"
#include "judge/result.h"
#include "judge/vigil.h"
#include "program/model.h"

typedef struct {
    Runtime *runtime;
    const SimLaunch *launch;
    FollowedLaunch *runs;
    bool is_second_round;
} Following;

/** The first follower of its build goes first. If that shows that order cannot matter, it will do.
 */
static bool is_needed(const Following *following, uint32_t index) {
    const Trial *trials = following->runtime->options.followers.trials;
    uint32_t first = index;
    while (first && trials[first - 1].build == trials[index].build) first--;
    return following->is_second_round ? first != index && !following->runs[first].is_order_free
                                      : first == index;
}

static bool has_written(const SimTouch *touch) {
    return (touch->tally->stores || touch->tally->atomics) && !touch->extent.freed;
}

static void follow(void *context, uint32_t index) {
    const Following *following = context;
    const Runtime *runtime = following->runtime;
    const Trial *trial = &runtime->options.followers.trials[index];
    Evidence *evidence = &runtime->options.followers.evidence[index];
    if (!is_needed(following, index) || !evidence->effect.message || evidence->is_cut_short ||
        evidence->refusal.message || evidence->launches > runtime->evidence->launches)
        return;
    FollowedLaunch *run = &following->runs[index];
    SimLaunch launch = *following->launch;
    const PtxFunction *own = launch.kernel;
    launch.kernel = ptx_find_function(trial->build->module, own->unit, own->symbol);
    // A library may name its kernels after the architecture.
    run->is_missing = !launch.kernel || launch.kernel->parameters.count != own->parameters.count;
    for (uint32_t i = 0; !run->is_missing && i < own->parameters.count; i++)
        run->is_missing = launch.kernel->parameters.items[i].size != own->parameters.items[i].size;
    if (run->is_missing) return;

    const Limits limits = limits_for_simulator(runtime);
    const SimOptions options = trial_sim_options(trial, &limits);
    Sim *sim = sim_borrow(runtime->sim, trial->build->module, &options);
    sim_begin_operation(sim, NULL, runtime->site.line);
    run->end = sim_launch(sim, &launch);
    run->is_order_free = sim_is_order_free(sim);
    evidence->is_order_free &= run->is_order_free;
    sim_take_findings(sim, &run->findings);
    refusal_adopt(&run->refusal, sim_refusal(sim));
    SimTouch touch;
    for (uint32_t i = 0; run->end == LAUNCH_FINISHED && sim_touched(sim, i, &touch); i++) {
        const uint64_t address = touch.extent.address;
        if (!has_written(&touch) || address == launch.grid_workspace) continue;
        sim_mark_deferred(sim, address); // As the real run will.
        PUSH(run->results, (BufferDigest){address, sim_digest(sim, address)});
    }
    sim_destroy(sim);
}

FollowedLaunch *followers_launch(Runtime *runtime, const SimLaunch *launch) {
    const Followers *followers = &runtime->options.followers;
    if (!followers->count) return NULL;
    Following following = {runtime, launch, allocate(followers->count, sizeof(FollowedLaunch)),
                           false};
    if (sim_would_repeat(runtime->sim, launch)) return following.runs;
    run_in_parallel(followers->count, followers->jobs, follow, &following);
    following.is_second_round = true;
    run_in_parallel(followers->count, followers->jobs, follow, &following);
    return following.runs;
}

static void add_note(Runtime *runtime, const char *topic, char *message, char *cause) {
    Finding note = {
        .kind = FINDING_WRONG_ANSWER, .severity = SEVERITY_NOTE, .topic = copy_string(topic)};
    note.message = message;
    note.cause = cause;
    add_host_place(runtime, &note, NULL, NULL);
    findings_add(&runtime->evidence->findings, note);
}

static void compare_results(Runtime *runtime, const FollowedLaunch *run, const Trial *trial,
                            const char *kernel) {
    for (uint32_t i = 0; !runtime->has_told_difference && i < run->results.count; i++) {
        const BufferDigest *result = &run->results.items[i];
        SimExtent extent;
        if (!sim_locate(runtime->sim, result->address, &extent) ||
            sim_digest(runtime->sim, result->address) == result->digest)
            continue;
        runtime->has_told_difference = true;
        Text where = {0};
        text_printf(&where, "schedule %s", schedule_name(trial->schedule));
        append_build_words(&where, trial->build->target.is_optimized,
                           trial->build->target.architecture);
        add_note(
            runtime, "results",
            format_string("`%s` does not leave the same in `%s` in every run", kernel, extent.name),
            format_string("Under %s it leaves other values, and a GPU may give either. The host "
                          "code has seen only the first. If both are right, as with a sum of "
                          "floats in another order, all is well.",
                          text_string(&where)));
        text_free(&where);
    }
}

void followers_report(Runtime *runtime, FollowedLaunch *runs, const PtxFunction *kernel) {
    const Followers *followers = &runtime->options.followers;
    for (uint32_t i = 0; i < followers->count; i++) {
        FollowedLaunch *run = &runs[i];
        Evidence *evidence = &followers->evidence[i];
        // What the real run cannot judge, such as a wait for the host, they cannot either.
        if (!runtime->evidence->refusal.message && !runtime->host_took_part &&
            !vigil_is_needless(followers->trials[i].vigil)) {
            findings_merge(&evidence->findings, &run->findings);
            refusal_adopt(&evidence->refusal, &run->refusal);
            evidence->is_cut_short |= run->end != LAUNCH_FINISHED;
            vigil_end_following(followers->trials[i].vigil, &evidence->findings);
            if (!runtime->fault) compare_results(runtime, run, &followers->trials[i], kernel->name);
        }
        if (runtime->host_took_part && i == 0 && !runtime->evidence->refusal.message)
            add_note(runtime, "signalled",
                     format_string("`%s` is checked under one schedule only", kernel->name),
                     copy_string("The host signals to it while it runs, and the host code cannot "
                                 "be run again."));
        if (run->is_missing)
            add_note(runtime, "unchecked",
                     format_string("`%s` is not checked for sm_%u", kernel->name,
                                   followers->trials[i].build->target.architecture),
                     copy_string("The kernel has another name there, and the host code that would "
                                 "launch it cannot be run again."));
        findings_free(&run->findings);
        refusal_free(&run->refusal);
        free(run->results.items);
    }
    free(runs);
}
