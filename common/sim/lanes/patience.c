/** @file
 * Looks up from the warps now and then: counts their memory, tells the monitor, and gives up on a
 * launch that will not end in time. It only suspects. The interpreter proves it, and says why.
 */
#include <stdlib.h>

#include "sim/exec/footprint.h"
#include "sim/foresee/loops.h"
#include "sim/lanes/lanes.h"
#include "sim/sched/pulse.h"

enum { REVIEW_STEPS = 1 << 18, FIRST_FORECAST = 1 << 21, STEPS_PER_PROOF_STEP = 8 };

/** Against the instruction limit, which bounds time, a warp's instruction counts as this many. */
enum { STEP_COST = 2 };

static uint64_t bytes_held(const Lanes *engine) {
    uint64_t bytes = engine->stack_bytes + engine->saved_bytes +
                     engine->spelled_lines.capacity * sizeof(NarrowRow);
    for (uint32_t i = 0; i < engine->watches.count; i++) {
        const Watch *watch = engine->watches.items[i];
        if (watch->atomics) bytes += watch->region->size;
    }
    return bytes;
}

bool lanes_review(Lanes *engine) {
    if (engine->steps < engine->patience.next_review) return true;
    const uint64_t steps_before = engine->patience.reviewed;
    engine->patience.reviewed = engine->steps;
    engine->patience.next_review = engine->steps + REVIEW_STEPS;
    engine->last_step = MIN(engine->quiet_limit, engine->patience.next_review);
    Sim *sim = engine->sim;
    const uint64_t bytes = bytes_held(engine);
    sim->exec.footprint.bytes += bytes - engine->patience.bytes_counted;
    engine->patience.bytes_counted = bytes;
    return pulse_tentatively(sim, engine->steps, steps_before);
}

/** Copies one lane's share of the frame and its callers to a thread's stack. */
static void copy_frames(const LaneFrame *frame, uint32_t lane, Stack *stack) {
    const LaneFrame *caller = frame->caller;
    if (caller) {
        copy_frames(caller, lane, stack);
        PUSH(stack->callers, (Caller){&caller->context->function->code.items[caller->call],
                                      caller->context, caller->base});
    }
    for (size_t slot = 0; slot < frame->context->function->slots.count; slot++)
        store_bytes(stack->bytes + frame->base + 8 * slot, frame->rows[slot].of[lane], 8);
}

static bool seems_stuck(const Team *team, const Instruction *jump) {
    Lanes *engine = team->engine;
    const LaneFrame *frame = team->frame;
    const uint32_t lane = (uint32_t)__builtin_ctz(team->lanes);
    Stack stack = {.bytes = allocate(frame->base + frame_size_above(frame->context->function), 1)};
    for (size_t word = 0; word < frame->base / 4; word++)
        store_bytes(stack.bytes + 4 * word, team->warp->words[word].of[lane], 4);
    copy_frames(frame, lane, &stack);
    // With no barrier, another thread's write would end this engine's run anyway.
    Sim *sim = engine->sim;
    const bool is_alone = !engine->crowd_warps && !(sim->run.uses & (USES_BARRIER | USES_SYNCWARP));
    Block block = {.shared = is_alone ? engine->shared : NULL};
    memcpy(block.index, engine->block_index, sizeof block.index);
    const Thread thread = {.pc = jump,
                           .context = frame->context,
                           .stack = &stack,
                           .block = &block,
                           .frame = frame->base,
                           .index = team->warp->number * SIM_WARP_SIZE + lane};
    const uint64_t limit = sim->options.limits.of[LIMIT_INSTRUCTIONS];
    const uint64_t in_lanes = MIN(limit, UINT64_MAX / SIM_WARP_SIZE) * SIM_WARP_SIZE / STEP_COST;
    const int64_t budget =
        (int64_t)(engine->steps - engine->patience.block_began) / STEPS_PER_PROOF_STEP;
    const bool is_stuck =
        foresee_loops(sim, &thread, is_alone, limit, budget).fate != LOOP_MAY_END ||
        foresee_grid(sim, &thread, in_lanes, budget).fate != LOOP_MAY_END;
    free(stack.bytes);
    free(stack.callers.items);
    return is_stuck;
}

/** The interpreter would stop before this, so going on can prove nothing. */
static bool is_past_limit(const Lanes *engine) {
    const Run *run = &engine->sim->run;
    const uint64_t budget = run->launch.instruction_budget;
    return engine->steps > lanes_most_steps(engine) ||
           (budget && MAX(run->instructions, engine->steps) > budget);
}

bool lanes_may_jump(const Team *team, const Instruction *jump) {
    Lanes *engine = team->engine;
    if (engine->steps > engine->quiet_limit || is_past_limit(engine) || !lanes_review(engine))
        return false;
    Patience *patience = &engine->patience;
    if (engine->steps < patience->next_proof) return true;
    patience->next_proof += patience->next_proof - patience->block_began;
    return !seems_stuck(team, jump);
}

uint64_t lanes_next_block(Lanes *engine, uint64_t turn) {
    engine->patience.block_began = engine->steps;
    engine->patience.next_proof = engine->steps + FIRST_FORECAST;
    return sample_place(&engine->patience.sample, turn);
}

uint64_t lanes_most_steps(const Lanes *engine) {
    return engine->sim->options.limits.of[LIMIT_INSTRUCTIONS] / STEP_COST;
}

bool lanes_may_finish(Lanes *engine) {
    engine->patience.next_review = 0;
    return lanes_review(engine);
}

bool lanes_may_go_on(Lanes *engine, uint64_t blocks_ended) {
    Run *run = &engine->sim->run;
    Patience *patience = &engine->patience;
    const uint64_t most = lanes_most_steps(engine);
    run->sched.blocks_ended = blocks_ended;
    sample_add(&patience->sample, blocks_ended - 1, engine->steps - patience->block_began);
    if (is_past_limit(engine)) return false;
    if (engine->steps < MAX(patience->next_sample, FIRST_FORECAST)) return true;
    patience->next_sample = engine->steps + engine->steps / 8;
    if (patience->sample.count)
        return (double)engine->steps + sample_least_rest(&patience->sample, blocks_ended) <=
               (double)most;
    if (sample_is_due(engine->steps, blocks_ended, run->block_count, most))
        sample_begin(&patience->sample, blocks_ended, run->block_count);
    return true;
}

void patience_clear(Lanes *engine) {
    engine->sim->exec.footprint.bytes -= engine->patience.bytes_counted;
    free(engine->patience.sample.costs.items);
    engine->patience = (Patience){0};
}
