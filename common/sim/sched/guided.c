/** @file
 * Runs a launch along a Route.
 *
 * A route names a cast of up to four threads, and the variables that are watched. A step of a
 * member is one access to those, or one `fence.sc`, with all that it then does up to its next.
 * Before each step comes a choice: who goes, and which value it sees. The usual answer is that the
 * same member goes on and sees the newest value, so a route lists only a few turns away from that.
 *
 * The other threads are extras. They run as under `serial` until a member reaches its first step.
 * From then on they run only to bring a member through a barrier, or when no member can go. Once
 * the cast has ended, the rest of the launch is `serial` again.
 */
#include <assert.h>

#include "sim/explain/describe.h"
#include "sim/explain/tale.h"
#include "sim/sched/director.h"
#include "sim/sched/launch.h"
#include "sim/sched/scheduler.h"

/** Past these the cast may be starving a thread that it needs, and guidance ends. */
enum { MOST_STEPS = 4096, MOST_SETTLING_ROUNDS = 4096, MOST_LONG_TURNS = 16 };

static const Turn up_to_step = {0, LONG_TURN_LAPS};
static bool is_runnable(const Thread *thread) {
    return thread && warp_of(thread)->runnable & lane_bit(thread);
}

static void unpark(const Thread *thread) {
    warp_of(thread)->parked &= ~lane_bit(thread);
}

static void give_up(Run *run) {
    run->sched.guidance.is_over = run->sched.guidance.is_partial = true;
}

/** Gives the extras among these threads a turn each. True if any could take it. */
static bool run_extras(Scheduler *scheduler, Block *block, uint32_t first, uint32_t end) {
    Guidance *guidance = &scheduler->run->sched.guidance;
    const uint64_t turns = scheduler->turns;
    for (uint32_t i = first; i < end && !scheduler->run->is_over; i++) {
        Thread *thread = &block->threads[i];
        if (thread->sched.is_member || !is_ready(thread)) continue;
        guidance->extra_turns++;
        take_turn(scheduler, thread, (Turn){UINT32_MAX, LONG_TURN_LAPS});
    }
    return scheduler->turns != turns;
}

static bool has_member_to_come(const Guidance *guidance, const Block *block) {
    for (uint32_t i = 0; i < MOST_CAST; i++)
        if (is_runnable(guidance->members[i]) && guidance->members[i]->block == block) return true;
    return false;
}

/** False if nothing could bring it nearer to its next step. */
static bool bring_on(Scheduler *scheduler, Thread *member) {
    const uint32_t count = scheduler->run->block_threads;
    if (!member || !(warp_of(member)->live & lane_bit(member))) return false;
    if (is_runnable(member)) {
        if (member->sched.is_before_access) return false;
        // Only a step can show that it waits. A poll on the way to the next must not hide that.
        const bool is_waiting = warp_of(member)->parked & lane_bit(member);
        if (take_turn(scheduler, member, up_to_step) == STOP_POLLING && !is_waiting) unpark(member);
        return true;
    }
    const uint32_t first = member->index / SIM_WARP_SIZE * SIM_WARP_SIZE;
    if (warp_of(member)->waiting & lane_bit(member))
        return run_extras(scheduler, member->block, first, MIN(first + SIM_WARP_SIZE, count));
    return !has_member_to_come(&scheduler->run->sched.guidance, member->block) &&
           run_extras(scheduler, member->block, 0, count);
}

static void settle(Scheduler *scheduler) {
    Run *run = scheduler->run;
    Guidance *guidance = &run->sched.guidance;
    const Stage *stage = &run->launch.route->stage;
    for (uint32_t i = 0; i < stage->cast_count; i++)
        if (!(guidance->started >> i & 1) &&
            !start_block_early(scheduler, stage->cast[i] / run->block_threads))
            guidance->is_partial = true;
    const uint64_t long_turns = scheduler->long_turns;
    bool has_moved = true;
    for (uint32_t round = 0; has_moved && !run->is_over && !guidance->is_over; round++) {
        has_moved = false;
        for (uint32_t i = 0; i < stage->cast_count && !run->is_over; i++)
            has_moved |= bring_on(scheduler, guidance->members[i]);
        if (round == MOST_SETTLING_ROUNDS || scheduler->long_turns > long_turns + MOST_LONG_TURNS)
            give_up(run);
    }
}

/** Runs as `serial` does, until a member stands before its first step. */
static void open_stage(Scheduler *scheduler) {
    Run *run = scheduler->run;
    for (uint32_t i = 0; i < run->sched.resident.count; i++) {
        for (uint32_t k = 0; k < run->block_threads && !run->is_over; k++) {
            Thread *thread = &run->sched.resident.items[i]->threads[k];
            const Turn turn = {thread->sched.is_member ? 0 : UINT32_MAX, LONG_TURN_LAPS};
            if (!is_ready(thread) || take_turn(scheduler, thread, turn) != STOP_TURN_UP) continue;
            run->sched.guidance.is_open = true;
            return;
        }
    }
}

/** False if every member waits or has ended. */
static bool find_crossing(Sim *sim, Crossing *crossing) {
    const Guidance *guidance = &sim->run.sched.guidance;
    *crossing = (Crossing){.number = sim->sched.choices_made, .usual = MOST_CAST};
    for (uint32_t i = sim->run.launch.route->stage.cast_count; i--;) {
        Thread *member = guidance->members[i];
        if (!is_runnable(member)) continue;
        crossing->intents[i] = intent_of(sim, member);
        crossing->lags[i] = allowed_lags(sim, &crossing->intents[i]);
        if (!is_ready(member) || crossing->interrupts) continue;
        crossing->usual = i;
        crossing->interrupts = member == guidance->current;
    }
    return crossing->usual < MOST_CAST;
}

static void take_step(Scheduler *scheduler, Crossing *crossing) {
    Sim *sim = scheduler->sim;
    Run *run = scheduler->run;
    Guidance *guidance = &run->sched.guidance;
    const uint32_t usual = crossing->usual * MOST_VERSIONS;
    uint32_t taken = (uint32_t)choose_on_path(sim, CUE_COUNT, usual);
    // A route may have been found on another version of the code.
    if (!(crossing->lags[taken / MOST_VERSIONS] >> taken % MOST_VERSIONS & 1)) taken = usual;
    crossing->taken = taken;
    if (run->sched.director && !run->sched.director->cross(run->sched.director, sim, crossing)) {
        end_launch(sim, LAUNCH_REFUSED);
        return;
    }
    if (!run->sched.director) note_scene(sim, crossing);
    Thread *member = guidance->current = crossing->intents[taken / MOST_VERSIONS].thread;
    assert(member && "only one that can run has a lag to choose");
    unpark(member);
    run->weak.lag = taken % MOST_VERSIONS;
    take_turn(scheduler, member, ONE_ACCESS);
    if (crossing->number == MOST_STEPS) give_up(run);
}

static bool has_cast_ended(const Run *run) {
    const Guidance *guidance = &run->sched.guidance;
    for (uint32_t i = 0; i < run->launch.route->stage.cast_count; i++) {
        const Thread *member = guidance->members[i];
        if (!(guidance->started >> i & 1) || (member && warp_of(member)->live & lane_bit(member)))
            return false;
    }
    return true;
}

bool run_guided_pass(Scheduler *scheduler) {
    Run *run = scheduler->run;
    Guidance *guidance = &run->sched.guidance;
    if (!run->launch.route || guidance->is_over) return false;
    scheduler->must_shake = false;
    if (!guidance->is_open) open_stage(scheduler);
    while (guidance->is_open && !run->is_over) {
        Crossing crossing;
        settle(scheduler);
        if (run->is_over || guidance->is_over || !find_crossing(scheduler->sim, &crossing)) break;
        take_step(scheduler, &crossing);
    }
    guidance->is_over |= has_cast_ended(run);
    if (guidance->is_over) scheduler->turns++; // That nobody ran is no stall.
    if (!guidance->is_open || guidance->is_over) return true;
    guidance->interludes++;
    for (uint32_t i = 0; i < run->sched.resident.count; i++)
        run_extras(scheduler, run->sched.resident.items[i], 0, run->block_threads);
    return true;
}

void cast_block(Run *run, Block *block, uint64_t number) {
    Guidance *guidance = &run->sched.guidance;
    const Stage *stage = &run->launch.route->stage;
    for (uint32_t i = 0; i < stage->cast_count; i++) {
        if (stage->cast[i] / run->block_threads != number) continue;
        guidance->members[i] = &block->threads[stage->cast[i] % run->block_threads];
        guidance->members[i]->sched.is_member = true;
        guidance->started |= 1U << i;
    }
}

void dismiss_block(Run *run, const Block *block) {
    Guidance *guidance = &run->sched.guidance;
    for (uint32_t i = 0; i < MOST_CAST; i++)
        if (guidance->members[i] && guidance->members[i]->block == block)
            guidance->members[i] = NULL;
    if (guidance->current && guidance->current->block == block) guidance->current = NULL;
}
