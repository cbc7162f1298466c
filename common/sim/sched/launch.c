/** @file
 * Sets a launch up, and clears it away.
 */
#include "sim/sched/launch.h"

#include <stdlib.h>
#include <string.h>

#include "sim/count/lines.h"
#include "sim/detect/race.h"
#include "sim/exec/memory.h"
#include "sim/exec/thread.h"
#include "sim/explain/describe.h"
#include "sim/explain/story.h"
#include "sim/explain/tale.h"
#include "sim/lanes/run.h"
#include "sim/sched/director.h"
#include "sim/sched/pulse.h"
#include "sim/shortcuts/shortcuts.h"
#include "sim/timing/card.h"

static void prepare_first_frame(Sim *sim) {
    Run *run = &sim->run;
    const PtxFunction *kernel = run->launch.kernel;
    run->exec.first_frame_size = kernel->bytes_below + frame_size_above(kernel);
    run->exec.first_frame = allocate(run->exec.first_frame_size, 1);
    uint8_t *slots = run->exec.first_frame + kernel->bytes_below;
    fill_frame(sim, slots, kernel);
    for (uint32_t i = 0; i < kernel->parameters.count; i++) {
        const FrameRange parameter = kernel->parameters.items[i];
        if (parameter.offset > 0) store_bytes(slots + parameter.offset, 0, 8);
        memcpy(slots + parameter.offset, run->launch.arguments[i], parameter.size);
    }
}

static void lay_out_shared_memory(Sim *sim) {
    Run *run = &sim->run;
    const PtxFunction *kernel = run->launch.kernel;
    run->exec.shared_index = allocate(sim->module->shared_count, sizeof(uint16_t));
    for (uint32_t i = 0; i < kernel->shared_variables.count; i++) {
        const PtxVariable *variable =
            &sim->module->variables.items[kernel->shared_variables.items[i]];
        const uint32_t number = ptx_shared_number(variable->address);
        // All `extern __shared__` arrays are one and the same memory.
        if (run->exec.shared_index[number]) continue;
        const bool is_dynamic = number == DYNAMIC_SHARED_NUMBER;
        PUSH(run->exec.shared_layout,
             (Region){.address = variable->address,
                      .size = is_dynamic ? run->launch.dynamic_shared_bytes : variable->size,
                      .name = variable->name,
                      .element_size = variable->element_size,
                      .type = variable->type,
                      .tally = &sim->count.work.shared,
                      .is_shared = true});
        run->exec.shared_index[number] = (uint16_t)run->exec.shared_layout.count;
    }
}

static void run_by_threads(Sim *sim) {
    Run *run = &sim->run;
    if (sim->options.profile) card_begin_launch(sim, true);
    run_schedule(sim);
    Director *director = run->sched.director;
    if (director && director->finish) director->finish(director, sim);
    if (!director) tale_end(sim);
    weak_memory_clear(sim);
    clear_read_only_cache(sim);
    stories_tell(sim);
    blocks_retire(sim, true);
    blocks_free_spare(sim);
    while (sim->exec.freed_by_kernel.count)
        region_release(sim, sim->exec.freed_by_kernel.items[--sim->exec.freed_by_kernel.count]);
    free(run->sched.resident.items);
    free(run->sched.sample.costs.items);
    free(run->sched.spare_blocks.items);
    for (uint32_t i = 0; i < sim->count.tallied.count; i++)
        if (sim->count.tallied.items[i]->reach[true].end)
            sim->count.tallied.items[i]->writer = NULL;
}

static bool may_run_by_warps(const Sim *sim) {
    const SimLaunch *launch = &sim->run.launch;
    if (sim->options.profile) return !(launch->kernel->uses & USES_ASYNC);
    return sim->options.shortcuts & SHORTCUT_WARPS && !launch->route && !sim->sched.is_on_path &&
           launch->hardship != HARDSHIP_PAUSES &&
           !(launch->kernel->uses & (USES_ACTIVE_MASK | USES_ASYNC | USES_SYSTEM_READ));
}

static void run_kernel(Sim *sim) {
    Run *run = &sim->run;
    learn_from_arguments(sim);
    tale_begin(sim);
    Repeat *repeat = repeat_for(sim, &run->launch);
    if (repeat && repeat_launch(sim, repeat)) return;
    prepare_first_frame(sim);
    lay_out_shared_memory(sim);
    const uint64_t effects =
        sim->exec.bytes_printed + sim->exec.clock_reads + sim->exec.regions.count;
    const bool is_proven = may_run_by_warps(sim) && run_by_warps(sim);
    if (!is_proven && !run->is_over) run_by_threads(sim);
    sim->shortcuts.has_unproven_launch |= !is_proven;
    free(run->exec.first_frame);
    free(run->exec.shared_index);
    free(run->exec.shared_layout.items);
    counts_end(sim);
    if (sim->options.profile)
        (run->end == LAUNCH_FINISHED ? profile_end_launch : profile_restart)(sim);
    for (uint32_t i = 0; i < sim->count.tallied.count; i++)
        sim->count.tallied.items[i]->generation +=
            sim->count.tallied.items[i]->reach[true].end != 0;
    if (!repeat) return;
    if (run->end == LAUNCH_FINISHED &&
        effects == sim->exec.bytes_printed + sim->exec.clock_reads + sim->exec.regions.count)
        remember_launch(sim, repeat, is_proven);
    else
        forget_launch(repeat);
}

/** A route that was found on other code may name threads that this launch lacks. */
static bool fits(const Route *route, uint64_t threads) {
    return route &&
           (!route->stage.cast_count || route->stage.cast[route->stage.cast_count - 1] < threads);
}

static void set_course(Sim *sim, Director *director) {
    Run *run = &sim->run;
    if (!fits(run->launch.route, run->block_count * run->block_threads)) run->launch.route = NULL;
    const Route *route = run->launch.route;
    run->sched.director = director;
    run->sched.schedule = route ? SCHEDULE_SERIAL : sim->options.schedule;
    if (route) {
        run->weak.values = VALUES_GUIDED;
        sim->sched = (Chooser){.follow = &route->turns};
    } else if (run->sched.schedule == SCHEDULE_STALE && run->uses & USES_SIGNALS) {
        run->weak.values = VALUES_RANDOM;
    }
}

LaunchEnd sim_launch(Sim *sim, const SimLaunch *launch) {
    SimLaunch routed = *launch;
    if (sim->options.find_route)
        routed.route = sim->options.find_route(sim->options.guide, sim, launch);
    return launch_directed(sim, &routed, NULL);
}

LaunchEnd launch_directed(Sim *sim, const SimLaunch *launch, Director *director) {
    if (!sim->detect.operation_is_open) sim_begin_operation(sim, NULL, (HostLine){0});
    sim->detect.operation_is_open = false;
    Operation *operation = &LAST(sim->operations);
    operation->kernel = launch->kernel;
    operation->grid = launch->grid;
    operation->block = launch->block;

    const Limits *limits = &sim->options.limits;
    const uint32_t threads = launch->block.x * launch->block.y * launch->block.z;
    Run *run = &sim->run;
    *run = (Run){
        .launch = *launch,
        .root = root_context(sim, launch->kernel),
        .uses = launch->kernel->uses,
        .is_unwatched = sim->options.profile != NULL,
        .block_threads = threads,
        .warp_count = (uint32_t)round_up(threads, SIM_WARP_SIZE) / SIM_WARP_SIZE,
        .block_count = (uint64_t)launch->grid.x * launch->grid.y * launch->grid.z,
    };
    // A launch that takes a shortcut draws nothing, and that must not change what the next draws.
    sim->sched.random.state = hash_combine(sim->options.seed, sim->operations.count);
    const Chooser chooser = sim->sched;
    set_course(sim, director);
    counts_begin(sim);
    if (sim->exec.variables_exceed_memory)
        refuse_at_limit(sim, NULL, LIMIT_MEMORY);
    else if (run->block_count > limits->of[LIMIT_THREADS] / threads)
        refuse_at_limit(sim, NULL, LIMIT_THREADS);
    else if (!run->root || run->block_count + sim->detect.blocks.count > INT32_MAX)
        refuse_launch(sim, NULL, copy_string("the program is too large for the simulator"));
    else if (pulse_first(sim))
        run_kernel(sim);
    pulse_last(sim);
    if (sim->options.has_doubt) claim_launch(sim);
    if (run->launch.route) sim->sched = chooser;
    const LaunchEnd end = run->end;
    *run = (Run){0};
    return end;
}
