/** @file
 * The schedules. Each pass gives every thread that is ready a turn, or a chance of one.
 */
#include "sim/count/count.h"
#include "sim/exec/memory.h"
#include "sim/sched/scheduler.h"

enum { LOCKSTEP_STEPS = 1 << 14 };

static const Turn whole_turn = {UINT32_MAX, LONG_TURN_LAPS};

static void sweep_block(Scheduler *scheduler, Block *block, Turn turn, bool backward) {
    const uint32_t warp_count = scheduler->run->warp_count;
    for (uint32_t step = 0; step < warp_count; step++) {
        const uint32_t warp = backward ? warp_count - 1 - step : step;
        for (uint32_t left = block->warps[warp].runnable; left && !scheduler->run->is_over;) {
            const uint32_t lane =
                (uint32_t)(backward ? 31 - __builtin_clz(left) : __builtin_ctz(left));
            Thread *thread = &block->threads[warp * SIM_WARP_SIZE + lane];
            left &= ~(1U << lane);
            if (is_ready(thread)) take_turn(scheduler, thread, turn);
        }
    }
}

static void sweep(Scheduler *scheduler, Turn turn, bool threads_backward, bool blocks_backward) {
    const Run *run = scheduler->run;
    const uint32_t count = run->sched.resident.count;
    for (uint32_t i = 0; i < count; i++)
        sweep_block(scheduler, run->sched.resident.items[blocks_backward ? count - 1 - i : i], turn,
                    threads_backward);
}

static const Instruction *position_at(const Thread *thread, uint32_t depth) {
    const Stack *stack = thread->stack;
    return depth < stack->callers.count ? stack->callers.items[depth].call : thread->pc;
}

/** Negative if `a` is earlier in the code than `b`, callers first; 0 if they are at one place. */
static int32_t compare_positions(const Thread *a, const Thread *b) {
    const uint32_t depths[] = {a->stack->callers.count, b->stack->callers.count};
    if (depths[0] == 0 && depths[1] == 0) return (a->pc > b->pc) - (a->pc < b->pc);
    for (uint32_t depth = 0; depth <= MIN(depths[0], depths[1]); depth++) {
        const Context *contexts[] = {
            depth < depths[0] ? a->stack->callers.items[depth].context : a->context,
            depth < depths[1] ? b->stack->callers.items[depth].context : b->context};
        if (contexts[0] != contexts[1])
            return contexts[0]->function->number < contexts[1]->function->number ? -1 : 1;
        if (position_at(a, depth) != position_at(b, depth))
            return position_at(a, depth) < position_at(b, depth) ? -1 : 1;
    }
    return (int32_t)depths[0] - (int32_t)depths[1];
}

/** Brings the ready lanes up to their next events, and gives those that are furthest behind. So
 * lanes that have gone ahead wait for the others, and the warp comes together again. */
static uint32_t lanes_behind(Scheduler *scheduler, Thread *threads, uint32_t resting, bool *moved) {
    const Thread *hindmost = NULL;
    uint32_t lanes = 0;
    FOR_EACH_LANE (lane, warp_of(threads)->runnable & ~resting) {
        Thread *thread = &threads[lane];
        if (scheduler->run->is_over || !is_ready(thread)) continue;
        if (!thread->sched.is_before_event) {
            take_turn(scheduler, thread, (Turn){0, 0});
            *moved = true;
        }
        if (*moved) continue;
        const int32_t order = hindmost ? compare_positions(thread, hindmost) : -1;
        if (order < 0) {
            hindmost = thread;
            lanes = 0;
        }
        if (order <= 0) lanes |= 1U << lane;
    }
    return lanes;
}

/** The lanes that sit out the next steps: often none, so that the warp also comes together again.
 */
static uint32_t choose_resting_lanes(Sim *sim, uint32_t resting) {
    if (choose_any(sim, 3) != 0) return resting;
    return choose_any(sim, 2) ? 0 : choose_any(sim, UINT32_MAX);
}

static void step_together(Scheduler *scheduler, Thread *threads, uint32_t lanes) {
    Sim *sim = scheduler->sim;
    Run *run = scheduler->run;
    const Thread *first = &threads[__builtin_ctz(lanes)];
    const bool is_jump = opcode_is_jump(first->pc->opcode);
    const Instruction *instruction = first->pc;
    const bool copies = instruction->opcode == OP_ASYNC && instruction->mode == ASYNC_COPY;
    uint64_t addresses[SIM_WARP_SIZE];
    WarpAccess access = {.addresses = addresses, .block = first->block->serial};
    if (sim->options.counts_traffic && (copies || opcode_is_access(instruction->opcode))) {
        access.site = current_site(first);
        FOR_EACH_LANE (lane, lanes) {
            const uint64_t *slots = frame_slots(&threads[lane]);
            addresses[lane] = copies ? slots[instruction->b] : access_address(&threads[lane]);
            if (!copies || (uint32_t)slots[instruction->c]) access.lanes |= 1U << lane;
        }
    }
    run->sched.lockstep_lanes = lanes;
    FOR_EACH_LANE (lane, lanes)
        if (!run->is_over && is_ready(&threads[lane]))
            take_turn(scheduler, &threads[lane], (Turn){!is_jump, is_jump});
    run->sched.lockstep_lanes = 0;
    if (!access.lanes || run->is_over) return;
    const uint64_t address = addresses[__builtin_ctz(access.lanes)];
    access.region = space_of(address) == SPACE_SHARED ? shared_region_near(sim, first, address)
                                                      : nearest_region(sim, address);
    if (access.region && access.region->tally) count_warp_access(sim, &access);
}

static void run_warp_in_lockstep(Scheduler *scheduler, Thread *threads) {
    Run *run = scheduler->run;
    const bool splits = scheduler->run->sched.schedule == SCHEDULE_SPLIT;
    uint32_t resting = 0, left_out = 0;
    for (uint32_t step = 0; step < LOCKSTEP_STEPS && !run->is_over; step++) {
        bool moved = false;
        const uint32_t lanes = lanes_behind(scheduler, threads, resting, &moved);
        if (moved) continue;
        if (!lanes && !resting) return;
        resting = splits && lanes ? choose_resting_lanes(scheduler->sim, resting) : 0;
        left_out = warp_of(threads)->runnable & ~lanes;
        if (lanes) step_together(scheduler, threads, lanes);
    }
    // The lanes behind may be spinning for one that is ahead.
    scheduler->long_turns++;
    scheduler->must_shake |= left_out != 0;
}

static void lockstep_pass(Scheduler *scheduler) {
    const Run *run = scheduler->run;
    for (uint32_t i = 0; i < run->sched.resident.count; i++)
        for (size_t warp = 0; warp < run->warp_count; warp++)
            run_warp_in_lockstep(scheduler,
                                 &run->sched.resident.items[i]->threads[warp * SIM_WARP_SIZE]);
}

/** Threads, warps and whole blocks sit some passes out, so that others get far ahead of them. */
static void random_pass(Scheduler *scheduler, uint32_t burst_bits) {
    const Run *run = scheduler->run;
    Sim *sim = scheduler->sim;
    scheduler->ready.count = 0;
    uint32_t chosen = 0;
    for (uint32_t i = 0; i < run->sched.resident.count; i++) {
        Block *block = run->sched.resident.items[i];
        const bool block_rests = choose_any(sim, 3) == 0;
        for (uint32_t warp = 0; warp < run->warp_count; warp++) {
            const bool rests = block_rests || choose_any(sim, 4) == 0;
            FOR_EACH_LANE (lane, block->warps[warp].runnable) {
                Thread *thread = &block->threads[warp * SIM_WARP_SIZE + lane];
                if (!is_ready(thread)) continue;
                PUSH(scheduler->ready, thread);
                if (rests || choose_any(sim, 4) == 0) continue;
                LAST(scheduler->ready) = scheduler->ready.items[chosen];
                scheduler->ready.items[chosen++] = thread;
            }
        }
    }
    Thread **ready = scheduler->ready.items;
    for (uint32_t left = chosen ? chosen : scheduler->ready.count; left && !run->is_over; left--) {
        const uint32_t pick = choose_any(sim, left);
        Thread *thread = ready[pick];
        ready[pick] = ready[left - 1];
        const uint32_t burst = 1 + choose_any(sim, 1U << choose_any(sim, burst_bits + 1));
        if (is_ready(thread)) take_turn(scheduler, thread, (Turn){burst, LONG_TURN_LAPS});
    }
}

void serial_pass(Scheduler *scheduler) {
    sweep(scheduler, whole_turn, false, false);
}

void run_pass(Scheduler *scheduler) {
    const bool is_odd = scheduler->passes++ % 2;
    if (scheduler->must_shake) {
        scheduler->must_shake = false;
        random_pass(scheduler, 2);
        return;
    }
    switch (scheduler->run->sched.schedule) {
    case SCHEDULE_SEARCH:
    case SCHEDULE_SERIAL: serial_pass(scheduler); break;
    case SCHEDULE_SPLIT:
    case SCHEDULE_WARP: lockstep_pass(scheduler); break;
    case SCHEDULE_REVERSE: sweep(scheduler, whole_turn, true, false); break;
    case SCHEDULE_INTERLEAVE: sweep(scheduler, ONE_ACCESS, false, false); break;
    case SCHEDULE_OVERTAKE: sweep(scheduler, whole_turn, is_odd, is_odd); break;
    default: random_pass(scheduler, 5); break;
    }
}
