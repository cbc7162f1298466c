/** @file
 * Lets the host run while a launch may be waiting for it, or has signalled to it.
 */
#include "sim/explain/describe.h"
#include "sim/host_signals.h"
#include "sim/sched/scheduler.h"

static bool touches_host_memory(const Sim *sim) {
    for (uint32_t i = 0; i < sim->count.tallied.count; i++)
        if (sim->count.tallied.items[i]->is_host_visible) return true;
    return false;
}

static bool let_host_run(Scheduler *scheduler, bool is_stuck) {
    Sim *sim = scheduler->sim;
    if (!sim->options.let_host_run || scheduler->run->is_over) return false;
    const HostNews news = sim->options.let_host_run(sim->options.context, is_stuck);
    if (news == HOST_IS_GONE) end_launch(sim, LAUNCH_REFUSED);
    if (news == HOST_HAS_WRITTEN) {
        scheduler->run->sched.progress++;
        wake_all(scheduler->run);
    }
    return news != HOST_HAS_NO_NEWS;
}

bool pause_for_host(Scheduler *scheduler, bool is_stuck) {
    const Sim *sim = scheduler->sim;
    return (is_stuck ? touches_host_memory(sim) : sim_has_polled_host(sim)) &&
           let_host_run(scheduler, is_stuck);
}

/** A host that only ever sees a flag's last value is ordered after all of them. So under one
 * schedule it sees each, and may go on too early. */
void show_signal_to_host(Scheduler *scheduler) {
    Run *run = scheduler->run;
    run->sched.has_signalled_host = false;
    if (run->sched.schedule == SCHEDULE_INTERLEAVE && run->uses & USES_SYSTEM_RELEASE)
        let_host_run(scheduler, false);
}
