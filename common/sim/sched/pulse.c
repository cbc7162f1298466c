#include "sim/sched/pulse.h"

#include "base/leftovers.h"
#include "sim/detect/race.h"
#include "sim/exec/footprint.h"
#include "sim/explain/describe.h"

enum {
    WORK_PER_THREAD =
        25, ///< Starting and ending one takes about as long as this many instructions.
    WEAK_MEMORY_FACTOR = 3,
    /** So many steps that may be given up are not counted, so that a small launch costs the same
     * whether or not it was first tried that way. */
    FREE_STEPS = 1 << 23,
};

/** Since this was last asked. */
static uint64_t take_work(Run *run) {
    const uint64_t all = (run->instructions - run->sched.idle_polling) *
                             (run->weak.values ? WEAK_MEMORY_FACTOR : 1) +
                         WORK_PER_THREAD * run->sched.blocks_ended * run->block_threads;
    const uint64_t work = all - MIN(all, run->sched.work_told);
    run->sched.work_told += work;
    return work;
}

static bool monitor_wants_more(Sim *sim, Pulse pulse) {
    SimMonitor *monitor = sim->options.monitor;
    if (!monitor) return true;
    const Run *run = &sim->run;
    const Findings *findings = &sim->explain.findings;
    show_certain_races(sim, monitor);
    // The finding that ends a launch may yet be withdrawn by whoever asked for the launch.
    for (uint32_t i = 0; !run->is_over && i < findings->count; i++)
        if (findings->items[i].severity == SEVERITY_ERROR)
            monitor->see_error(monitor, &findings->items[i]);
    pulse.kernel = run->launch.kernel->name;
    pulse.blocks_ended = run->sched.blocks_ended;
    pulse.block_count = run->block_count;
    return monitor->take_pulse(monitor, &pulse);
}

static bool goes_on(Sim *sim, Pulse pulse) {
    if (sim->run.is_over) return false;
    footprint_review(sim);
    if (is_interrupted()) {
        refusal_set_interrupted(&sim->explain.refusal);
        end_launch(sim, LAUNCH_REFUSED);
    } else if (!monitor_wants_more(sim, pulse)) {
        end_launch(sim, LAUNCH_STOPPED);
    }
    return !sim->run.is_over;
}

bool pulse_first(Sim *sim) {
    return goes_on(sim, (Pulse){.is_first = true});
}

bool pulse_launch(Sim *sim, SourceLine long_loop) {
    return !sim->run.is_over && goes_on(sim, (Pulse){.work = take_work(&sim->run),
                                                     .loop_file = long_loop.file,
                                                     .loop_line = long_loop.line});
}

bool pulse_tentatively(Sim *sim, uint64_t steps, uint64_t steps_before) {
    const uint64_t work = MAX(steps, FREE_STEPS) - MAX(steps_before, FREE_STEPS);
    sim->run.sched.work_told += work;
    return goes_on(sim, (Pulse){.work = work});
}

void pulse_last(Sim *sim) {
    const LaunchEnd end = sim->run.end;
    if (end == LAUNCH_STOPPED ||
        (end == LAUNCH_REFUSED && sim->explain.refusal.kind != REFUSAL_FEATURE))
        doubt_unsettled_races(sim);
    monitor_wants_more(sim, (Pulse){.work = take_work(&sim->run)});
}
