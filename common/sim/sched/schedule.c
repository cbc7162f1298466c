/** @file
 * The scheduler's loop: keeps a window of blocks resident, and sees that no thread starves.
 *
 * A small window is fast and hostile, and hardware promises no more. When threads wait for
 * something, the window widens, up to what the card holds; only then can waiting be a hang.
 */
#include <assert.h>
#include <stdlib.h>

#include "sim/exec/footprint.h"
#include "sim/explain/describe.h"
#include "sim/explain/toolkit.h"
#include "sim/foresee/forecast.h"
#include "sim/sched/launch.h"
#include "sim/sched/pulse.h"
#include "sim/sched/scheduler.h"

enum {
    REVIEW_INSTRUCTIONS = 1 << 20,
    POLLS_BEFORE_SHAKING = 8, ///< For each resident thread.
    PATIENCE = 256,           ///< In reviews, like the next two.
    PATIENCE_WITH_SIGNALS = 8,
    LONG_LOOP_REVIEWS = 16,
    EXPECTED_STALLS = 64,
    WATCHED_FENCES = 150000,
    WATCHED_FENCES_EACH = 2, ///< More for each thread.
};

uint64_t common_divisor(uint64_t a, uint64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

/** Block k to start is `offset + k * stride`, counted round. */
static void choose_order(Scheduler *scheduler) {
    Sim *sim = scheduler->sim;
    const uint64_t count = scheduler->run->block_count;
    const Schedule schedule =
        starts_in_order(sim) ? SCHEDULE_SERIAL : scheduler->run->sched.schedule;
    uint64_t offset = 0, stride = 1 % count;
    if (schedule == SCHEDULE_REVERSE) offset = stride = count - 1;
    if (schedule == SCHEDULE_RANDOM || schedule == SCHEDULE_STALE) {
        offset = random_next(&sim->sched.random) % count;
        stride = random_next(&sim->sched.random) % count;
    }
    scheduler->order_offset = choose(sim, count, offset);
    scheduler->order_stride = choose(sim, count, stride);
    while (common_divisor(scheduler->order_stride, count) != 1) scheduler->order_stride++;
}

/** How many blocks' stacks fit easily. Blocks that cannot see each other's order lose nothing by
 * being fewer, so they get a smaller share. */
static uint64_t window_in_memory(const Scheduler *scheduler) {
    const Run *run = scheduler->run;
    const uint64_t share = limit_for_one_simulator(&scheduler->sim->options.limits) /
                           (run->uses & USES_SIGNALS ? 2 : 8);
    return MAX(share / (stack_footprint(run->exec.first_frame_size) * run->block_threads), 1);
}

static void choose_window(Scheduler *scheduler) {
    static const uint32_t first_threads[SCHEDULE_COUNT] = {[SCHEDULE_INTERLEAVE] = 1024,
                                                           [SCHEDULE_OVERTAKE] = 8192,
                                                           [SCHEDULE_RANDOM] = 1024,
                                                           [SCHEDULE_STALE] = 1024};
    const Run *run = scheduler->run;
    const SimLaunch *launch = &run->launch;
    const uint32_t each = sim_blocks_per_multiprocessor(scheduler->sim->module, run->block_threads,
                                                        (uint64_t)launch->kernel->shared_bytes +
                                                            launch->dynamic_shared_bytes);
    scheduler->most_window = (uint64_t)sim_multiprocessors(scheduler->sim) * MAX(each, 1);
    if (launch->resident_blocks)
        scheduler->most_window = MIN(scheduler->most_window, launch->resident_blocks);
    const uint32_t threads = first_threads[run->sched.schedule];
    const uint32_t blocks = threads ? MAX(threads / (run->warp_count * SIM_WARP_SIZE), 4) : 1;
    scheduler->window = MIN(MIN(blocks, scheduler->most_window), window_in_memory(scheduler));
}

static bool has_started_early(const Run *run, uint64_t number) {
    const Route *route = run->launch.route;
    for (uint32_t i = 0; route && i < route->stage.cast_count; i++)
        if (run->sched.guidance.started >> i & 1 &&
            route->stage.cast[i] / run->block_threads == number)
            return true;
    return false;
}

void fill_window(Scheduler *scheduler) {
    const Run *run = scheduler->run;
    while (run->sched.resident.count < scheduler->window && scheduler->started < run->block_count) {
        const uint64_t place = sample_place(&run->sched.sample, scheduler->order_place++);
        const uint64_t number =
            (scheduler->order_offset + place * scheduler->order_stride) % run->block_count;
        if (has_started_early(run, number)) continue;
        scheduler->started++;
        block_start(scheduler->sim, number);
    }
}

bool start_block_early(Scheduler *scheduler, uint64_t number) {
    const uint32_t resident = scheduler->run->sched.resident.count;
    if (resident >= scheduler->most_window) return false;
    scheduler->window = MAX(scheduler->window, resident + 1);
    scheduler->started++;
    block_start(scheduler->sim, number);
    return true;
}

static bool can_start_more(const Scheduler *scheduler) {
    const Run *run = scheduler->run;
    uint32_t live = 0;
    for (uint32_t i = 0; i < run->sched.resident.count; i++)
        live += run->sched.resident.items[i]->live != 0;
    return scheduler->started < run->block_count && live < scheduler->most_window;
}

static void widen(Scheduler *scheduler) {
    scheduler->window = MIN(2 * scheduler->window, scheduler->most_window);
}

bool wake_all(const Run *run) {
    uint32_t parked = 0;
    for (uint32_t i = 0; i < run->sched.resident.count; i++) {
        for (uint32_t warp = 0; warp < run->warp_count; warp++) {
            parked |= run->sched.resident.items[i]->warps[warp].parked;
            run->sched.resident.items[i]->warps[warp].parked = 0;
        }
    }
    return parked;
}

static void end_as_hang(Scheduler *scheduler, HangEvidence evidence) {
    if (scheduler->run->launch.may_stall && evidence != HANG_OVER_BUDGET) {
        end_launch(scheduler->sim, LAUNCH_FINISHED);
        return;
    }
    if (evidence != HANG_OVER_BUDGET && pause_for_host(scheduler, true)) return;
    // It was not counted while the launch might have ended. Now it spares the later trials the
    // same.
    if (evidence == HANG_POLLING) scheduler->run->sched.idle_polling = 0;
    report_hang(scheduler->sim, evidence, scheduler->run->block_count - scheduler->started);
    end_launch(scheduler->sim, LAUNCH_HUNG);
}

/** The instructions run since memory last changed, or a thread started or ended. */
static uint64_t idle_instructions(Scheduler *scheduler) {
    const Run *run = scheduler->run;
    if (run->sched.progress != scheduler->idle.progress) {
        scheduler->idle.progress = run->sched.progress;
        scheduler->idle.instructions = run->instructions;
        scheduler->idle.stalls = scheduler->idle.next_proof = 0;
    }
    return run->instructions - scheduler->idle.instructions;
}

static void look_for_hang(Scheduler *scheduler, bool is_polling) {
    const uint64_t idle = idle_instructions(scheduler);
    if (idle == 0 || can_start_more(scheduler)) return;
    if (idle >= scheduler->idle.next_proof) {
        wake_all(scheduler->run);
        if (prove_hang(scheduler->sim)) end_as_hang(scheduler, HANG_PROVEN);
        scheduler->idle.next_proof = 8 * idle_instructions(scheduler);
    } else if ((is_polling && idle > POLLING_INSTRUCTIONS) ||
               (scheduler->run->launch.may_stall && scheduler->idle.stalls > EXPECTED_STALLS)) {
        end_as_hang(scheduler, HANG_POLLING);
    }
}

/** Never past the limit, so that no launch slips under it between two reviews. */
static void plan_review(Scheduler *scheduler) {
    const uint64_t limit = scheduler->sim->options.limits.of[LIMIT_INSTRUCTIONS];
    scheduler->next_review = MIN(scheduler->run->instructions + REVIEW_INSTRUCTIONS, limit);
}

/** For threads that change memory, and of which none polls or ends. A spin by plain loads looks
 * like work, and if it has a vote or a barrier in it, its turns are not even long. */
static bool may_be_waiting(const Scheduler *scheduler) {
    const uint32_t uses = scheduler->run->uses;
    // Threads that are only slow are no reason to run out of memory.
    if (!(uses & USES_SIGNALS) && 2 * scheduler->window > window_in_memory(scheduler)) return false;
    return scheduler->long_turns != scheduler->reviewed.long_turns ||
           scheduler->reviews_since_exit >
               (uses & (USES_SIGNALS | USES_FENCE) ? PATIENCE_WITH_SIGNALS : PATIENCE);
}

static void review(Scheduler *scheduler, const Thread *thread) {
    Sim *sim = scheduler->sim;
    const Run *run = scheduler->run;
    const uint64_t budget = run->launch.instruction_budget;
    const bool is_polling = run->sched.polls != scheduler->reviewed.polls;
    const bool is_idle = run->sched.progress == scheduler->reviewed.progress;
    scheduler->reviews_since_exit =
        run->sched.exits == scheduler->reviewed.exits ? scheduler->reviews_since_exit + 1 : 0;
    if (scheduler->reviews_since_exit && (is_polling || is_idle || may_be_waiting(scheduler)))
        widen(scheduler);
    if (is_polling && is_idle)
        scheduler->run->sched.idle_polling += run->instructions - scheduler->reviewed.instructions;
    // A hard case that goes round for ever would take hours to reach its budget, as its clocks
    // grow.
    scheduler->run->is_unwatched |=
        run->launch.hardship && sim->count.work.fences > WATCHED_FENCES + WATCHED_FENCES_EACH *
                                                                              run->block_count *
                                                                              run->block_threads;
    if (is_polling) pause_for_host(scheduler, false);
    // A parked thread may be waiting for more than the one address that it last read.
    wake_all(run);
    look_for_hang(scheduler, is_polling);
    const bool is_long_loop = scheduler->reviews_since_exit > LONG_LOOP_REVIEWS && thread->stack;
    if (!pulse_launch(sim, is_long_loop ? line_of_thread_loop(sim, thread) : (SourceLine){0}))
        return;
    if (budget && run->instructions > budget)
        end_as_hang(scheduler, HANG_OVER_BUDGET);
    else if (run->instructions > sim->options.limits.of[LIMIT_INSTRUCTIONS])
        refuse_long_launch(scheduler, thread);
    else if (!(is_polling && is_idle)) // That has a better story, in hang.c.
        forecast_launch(scheduler, thread);
    scheduler->reviewed.exits = run->sched.exits;
    scheduler->reviewed.polls = run->sched.polls;
    scheduler->reviewed.long_turns = scheduler->long_turns;
    scheduler->reviewed.instructions = run->instructions;
    scheduler->reviewed.progress = run->sched.progress;
    plan_review(scheduler);
}

/** Threads are numbered through the resident blocks. One that cannot run leaves the turn as it is.
 */
static Thread *choose_thread(Scheduler *scheduler, Thread *proposed) {
    Run *run = scheduler->run;
    const uint64_t threads = run->block_threads;
    const uint64_t number = choose(scheduler->sim, run->sched.resident.count * threads,
                                   proposed->block->place * threads + proposed->index);
    Thread *chosen = &run->sched.resident.items[number / threads]->threads[number % threads];
    if (chosen == proposed || !(warp_of(chosen)->runnable & lane_bit(chosen))) return proposed;
    run->sched.lockstep_lanes = 0;
    warp_of(chosen)->parked &= ~lane_bit(chosen);
    return chosen;
}

Stop take_turn(Scheduler *scheduler, Thread *thread, Turn turn) {
    Run *run = scheduler->run;
    if (RARELY(scheduler->sim->sched.is_on_path)) thread = choose_thread(scheduler, thread);
    turn.accesses = (uint32_t)choose(scheduler->sim, UINT32_MAX + UINT64_C(1), turn.accesses);
    assert(warp_of(thread)->runnable & lane_bit(thread));
    const uint64_t before = run->instructions;
    const Stop stop = run_thread(scheduler->sim, thread, turn);
    thread->block->instructions += run->instructions - before;
    scheduler->turns++;
    if (stop == STOP_POLLING) {
        warp_of(thread)->parked |= lane_bit(thread);
        run->sched.polls++;
    } else if (stop == STOP_LAPS_UP && turn.laps == LONG_TURN_LAPS) {
        scheduler->long_turns++;
    }
    if (RARELY(run->sched.has_signalled_host)) show_signal_to_host(scheduler);
    if (run->instructions >= scheduler->next_review && !run->is_over) review(scheduler, thread);
    return stop;
}

/** No thread could run. */
static void handle_stall(Scheduler *scheduler) {
    const Run *run = scheduler->run;
    if (scheduler->held) return; // It is waiting for the next block to start.
    if (!wake_all(run)) {
        report_deadlock(scheduler->sim);
        end_launch(scheduler->sim, LAUNCH_HUNG);
        return;
    }
    if (idle_instructions(scheduler) == 0 || ++scheduler->idle.stalls < 2) return;
    if (!can_start_more(scheduler) && pause_for_host(scheduler, false)) return;
    widen(scheduler);
    look_for_hang(scheduler, true);
}

/** Threads that back off and retry in step can do so for ever under a regular schedule, where a
 * card's timing would part them. So while they poll and none ends, some passes are random. */
static void shake_if_stuck(Scheduler *scheduler) {
    const Run *run = scheduler->run;
    if (run->sched.exits != scheduler->last_exit.exits) {
        scheduler->last_exit.exits = run->sched.exits;
        scheduler->last_exit.polls = run->sched.polls;
    }
    const uint64_t threads = (uint64_t)run->sched.resident.count * run->block_threads;
    if (run->sched.polls - scheduler->last_exit.polls > POLLS_BEFORE_SHAKING * threads)
        scheduler->must_shake |= choose_any(scheduler->sim, 2) == 0;
}

void run_schedule(Sim *sim) {
    Run *run = &sim->run;
    Scheduler scheduler = {.sim = sim, .run = run};
    run->sched.atomic_ends_turn = run->sched.schedule == SCHEDULE_OVERTAKE;
    plan_review(&scheduler);
    choose_order(&scheduler);
    choose_window(&scheduler);
    for (fill_window(&scheduler); run->sched.resident.count && !run->is_over;
         fill_window(&scheduler)) {
        const uint64_t turns = scheduler.turns;
        if (!run_guided_pass(&scheduler) && !run_hard_pass(&scheduler)) run_pass(&scheduler);
        if (scheduler.turns == turns && !run->is_over) handle_stall(&scheduler);
        shake_if_stuck(&scheduler);
        blocks_retire(sim, false);
    }
    assert(run->is_over || scheduler.started == run->block_count);
    free(scheduler.ready.items);
}
