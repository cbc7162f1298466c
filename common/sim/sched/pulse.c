#include "sim/sched/pulse.h"

#include "base/leftovers.h"
#include "sim/detect/race.h"
#include "sim/exec/footprint.h"
#include "sim/explain/describe.h"

/** Starting and ending a thread takes about as long as this many instructions. */
enum { WORK_PER_THREAD = 25 };

static bool monitor_wants_more(Sim *sim, bool is_first, uint64_t steps) {
    SimMonitor *monitor = sim->options.monitor;
    if (!monitor) return true;
    Run *run = &sim->run;
    const Findings *findings = &sim->explain.findings;
    show_certain_races(sim, monitor);
    // The finding that ends a launch may yet be withdrawn by whoever asked for the launch.
    for (uint32_t i = 0; !run->is_over && i < findings->count; i++)
        if (findings->items[i].severity == SEVERITY_ERROR)
            monitor->see_error(monitor, &findings->items[i]);
    const uint64_t work = run->instructions - run->sched.idle_polling +
                          WORK_PER_THREAD * run->sched.blocks_ended * run->block_threads;
    const Pulse pulse = {run->launch.kernel->name,
                         run->sched.blocks_ended,
                         run->block_count,
                         steps ? 0 : work - MIN(work, run->sched.work_told),
                         steps,
                         is_first};
    run->sched.work_told += pulse.work;
    return monitor->take_pulse(monitor, &pulse);
}

static bool goes_on(Sim *sim, bool is_first, uint64_t steps) {
    if (sim->run.is_over) return false;
    footprint_review(sim);
    if (is_interrupted()) {
        refusal_set_interrupted(&sim->explain.refusal);
        end_launch(sim, LAUNCH_REFUSED);
    } else if (!monitor_wants_more(sim, is_first, steps)) {
        end_launch(sim, LAUNCH_STOPPED);
    }
    return !sim->run.is_over;
}

bool pulse_first(Sim *sim) {
    return goes_on(sim, true, 0);
}

bool pulse_launch(Sim *sim) {
    return goes_on(sim, false, 0);
}

bool pulse_tentatively(Sim *sim, uint64_t steps) {
    return goes_on(sim, false, steps);
}

void pulse_last(Sim *sim) {
    const LaunchEnd end = sim->run.end;
    if (end == LAUNCH_STOPPED ||
        (end == LAUNCH_REFUSED && sim->explain.refusal.kind != REFUSAL_FEATURE))
        doubt_unsettled_races(sim);
    monitor_wants_more(sim, false, 0);
}
