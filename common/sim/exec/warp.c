/** @file
 * Operations that the lanes of a warp do together. Each waits for every live lane in its mask.
 */
#include "sim/detect/taint.h"
#include "sim/exec/arithmetic.h"
#include "sim/exec/thread.h"
#include "sim/explain/describe.h"
#include "sim/explain/story.h"

/** The lanes that take part, and what each brings. */
typedef struct {
    Thread *threads;
    uint32_t lanes;
    uint64_t values[SIM_WARP_SIZE];
    uint8_t taints[SIM_WARP_SIZE];
    uint8_t any_taint;
    uint32_t ballot;
} Gathering;

uint32_t shuffle_source(WarpMode mode, uint32_t lane, uint64_t b, uint64_t c, bool *in_range) {
    const int32_t own = (int32_t)lane;
    const int32_t choice = (int32_t)(b & 31);
    const int32_t segment = (int32_t)(c >> 8 & 31);
    const int32_t bound = (own & segment) | ((int32_t)(c & 31) & ~segment);
    int32_t source = (own & segment) | (choice & ~segment);
    if (mode == WARP_SHUFFLE_UP) source = own - choice;
    if (mode == WARP_SHUFFLE_DOWN) source = own + choice;
    if (mode == WARP_SHUFFLE_XOR) source = own ^ choice;
    *in_range = mode == WARP_SHUFFLE_UP ? source >= bound : source <= bound;
    return *in_range ? (uint32_t)source : lane;
}

static uint64_t shuffle(Sim *sim, const Gathering *all, uint32_t lane, uint8_t *taint) {
    const Thread *thread = &all->threads[lane];
    const uint64_t *slots = frame_slots(thread);
    bool in_range = false;
    const uint32_t source = shuffle_source(thread->pc->mode, lane, slots[thread->pc->b],
                                           slots[thread->pc->c], &in_range);
    const bool is_present = all->lanes >> source & 1;
    *taint = is_present ? all->taints[source] : taint_for_shuffle(sim, thread, source);
    return (uint32_t)(is_present ? all->values[source] : SLOT_POISON) | (uint64_t)in_range
                                                                            << WARP_PREDICATE_BIT;
}

static uint32_t lanes_matching(const uint64_t *values, uint32_t lanes, uint64_t value) {
    uint32_t matching = 0;
    FOR_EACH_LANE (lane, lanes) matching |= (uint32_t)(values[lane] == value) << lane;
    return matching;
}

static uint64_t reduce(const uint64_t *values, uint32_t lanes, const Instruction *instruction) {
    uint64_t result = values[__builtin_ctz(lanes)];
    FOR_EACH_LANE (lane, lanes & (lanes - 1))
        result = combine_integers(instruction->reduction, instruction->type, result, values[lane]);
    return (uint32_t)result;
}

uint64_t pool_lanes(const Instruction *instruction, const uint64_t *values, uint32_t lanes,
                    uint32_t ballot, uint32_t lane) {
    switch ((WarpMode)instruction->mode) {
    case WARP_VOTE_ALL: return ballot == lanes;
    case WARP_VOTE_ANY: return ballot != 0;
    case WARP_VOTE_UNIFORM: return ballot == 0 || ballot == lanes;
    case WARP_BALLOT: return ballot;
    case WARP_MATCH_ANY: return lanes_matching(values, lanes, values[lane]);
    case WARP_MATCH_ALL:
        if (lanes_matching(values, lanes, values[lane]) != lanes) return 0;
        return lanes | UINT64_C(1) << WARP_PREDICATE_BIT;
    case WARP_REDUCE: return reduce(values, lanes, instruction);
    default: return 0;
    }
}

static uint64_t result_for(Sim *sim, const Gathering *all, uint32_t lane, uint8_t *taint) {
    const Instruction *instruction = all->threads[lane].pc;
    *taint = all->any_taint;
    return instruction->mode >= WARP_SHUFFLE_UP && instruction->mode <= WARP_SHUFFLE_INDEX
               ? shuffle(sim, all, lane, taint)
               : pool_lanes(instruction, all->values, all->lanes, all->ballot, lane);
}

static void complete(Sim *sim, Block *block, uint32_t warp, uint32_t lanes) {
    Gathering all = {.threads = &block->threads[(size_t)warp * SIM_WARP_SIZE], .lanes = lanes};
    FOR_EACH_LANE (lane, lanes) {
        const Thread *thread = &all.threads[lane];
        all.values[lane] = type_extend(thread->pc->type, frame_slots(thread)[thread->pc->a]);
        all.ballot |= (uint32_t)(all.values[lane] & 1) << lane;
        if (thread->stack->taint)
            all.taints[lane] = slot_taint(thread, thread->pc->a, type_size(thread->pc->type));
        if (all.taints[lane]) all.any_taint = all.taints[lane];
    }
    if (all.threads[__builtin_ctz(lanes)].pc->mode == WARP_SYNC) order_syncwarp(block, warp, lanes);
    FOR_EACH_LANE (lane, lanes) {
        Thread *thread = &all.threads[lane];
        uint8_t taint = 0;
        frame_slots(thread)[thread->pc->d] = result_for(sim, &all, lane, &taint);
        if (taint || thread->stack->taint) set_slot_taint(thread, thread->pc->d, 0);
        // The predicate above the value is defined even when the value is not.
        if (taint)
            store_bytes(taint_at(thread, 8 * (int64_t)thread->pc->d), taint * UINT64_C(0x01010101),
                        4);
        thread_resume(thread);
    }
    block->warps[warp].waiting &= ~lanes;
}

static void try_to_complete(Sim *sim, const Thread *thread) {
    const Warp *warp = warp_of(thread);
    const uint32_t lanes = thread->warp_mask & warp->live;
    if (lanes & ~warp->waiting) return;
    const Thread *first = thread - thread->index % SIM_WARP_SIZE;
    FOR_EACH_LANE (lane, lanes)
        if ((first[lane].warp_mask & warp->live) != lanes ||
            first[lane].pc->mode != thread->pc->mode)
            return;
    complete(sim, thread->block, thread->index / SIM_WARP_SIZE, lanes);
}

void retry_warp_operations(Sim *sim, Block *block, uint32_t warp) {
    FOR_EACH_LANE (lane, block->warps[warp].waiting)
        if (block->warps[warp].waiting >> lane & 1)
            try_to_complete(sim, &block->threads[warp * SIM_WARP_SIZE + lane]);
}

static Stop fault_not_in_mask(Sim *sim, const Thread *thread) {
    Finding finding = {
        .kind = FINDING_WARP_MASK,
        .message = copy_string("a lane takes part in a warp operation whose mask leaves it out"),
        .cause = format_string("The mask is 0x%08x, and lane %u is not in it. The mask must name "
                               "exactly the lanes that make the call; the others must skip it.",
                               thread->warp_mask, thread->index % SIM_WARP_SIZE),
    };
    add_thread_place(sim, &finding, thread, "makes the call");
    report_finding(sim, finding);
    return end_launch(sim, LAUNCH_HUNG);
}

Stop arrive_at_warp_operation(Sim *sim, Thread *thread) {
    Warp *warp = warp_of(thread);
    thread->warp_mask = (uint32_t)frame_slots(thread)[thread->pc->e];
    if (!(thread->warp_mask & lane_bit(thread))) return fault_not_in_mask(sim, thread);
    if (thread->pc->mode == WARP_SYNC) trace_event(sim, thread, current_site(thread), NULL);
    sim->count.work.warp_operations++;
    warp->runnable &= ~lane_bit(thread);
    warp->waiting |= lane_bit(thread);
    try_to_complete(sim, thread);
    return STOP_WAITING;
}
