/** @file
 * The proof is an induction over laps, from the values that the thread holds now.
 *
 * 1. Flow to the loop's header, and once round. The two arrivals give a guess at each slot's step.
 * 2. Flow round again from the guess, with the lap left open. Weaken whatever does not come back as
 *    guessed, until everything does. If no way leads out then, none does in any of those laps.
 * 3. If that rested on memory staying as it is, flow through all that any other thread can still
 *    do. A write that may reach such a premise refutes it, and the proof starts again without it.
 *
 * With all laps this shows a hang. With as many as would use up the limit, at the shortest way
 * round, it shows that the launch will be refused. A loop that is only long fails both.
 */
#include "sim/foresee/loops.h"

#include <stdlib.h>

#include "sim/foresee/flow.h"

enum {
    SAMPLED_THREADS = 256,
    GRID_PROOF_FACTOR = 4,
    FRUITLESS_PROOFS = 16, ///< If the first so many threads of a sample fail, the rest are spared.
};

/** A stand-in for a thread that has not started. */
typedef struct {
    Thread thread;
    Block block;
    Stack stack;
} Newcomer;

static Standpoint newcomer_at_start(Newcomer *newcomer, const Run *run, uint64_t number) {
    const Dim3 grid = run->launch.grid;
    const uint32_t threads = MAX(run->block_threads, 1);
    const uint64_t block = number / threads;
    *newcomer =
        (Newcomer){{.stack = &newcomer->stack,
                    .block = &newcomer->block,
                    .index = (uint32_t)(number % threads)},
                   {.index = {(uint32_t)(block % grid.x), (uint32_t)(block / grid.x % grid.y),
                              (uint32_t)(block / grid.x / grid.y)}},
                   {.bytes = run->exec.first_frame}};
    return (Standpoint){&newcomer->thread, run->launch.kernel, run->launch.kernel->bytes_below, 0,
                        false};
}

static const Context *context_at(const Thread *thread, uint32_t depth) {
    return depth < thread->stack->callers.count ? thread->stack->callers.items[depth].context
                                                : thread->context;
}

/** A caller stands before its call, which covers all that the frames above it may yet do. */
static Standpoint standpoint_at(const Thread *thread, uint32_t depth) {
    const Caller caller = depth < thread->stack->callers.count
                              ? thread->stack->callers.items[depth]
                              : (Caller){thread->pc, thread->context, thread->frame};
    const PtxFunction *function = caller.context->function;
    return (Standpoint){thread, function, caller.frame,
                        (uint32_t)(caller.call - function->code.items), false};
}

static bool is_sure(Arrival arrival) {
    return arrival.slots && !arrival.goes_astray;
}

/** The fewest instructions in a lap; 0 if the thread may get out within `laps`. */
static uint64_t induct(LoopInquiry *inquiry, const Standpoint *at_header, Trend *slots,
                       uint64_t laps) {
    for (;;) {
        const Arrival next = flow_to(inquiry, at_header, slots, at_header->position, laps);
        bool has_changed = false;
        for (uint32_t i = 0; is_sure(next) && i < at_header->function->slots.count; i++)
            has_changed |= trend_join(&slots[i], trend_of_next_lap(next.slots[i]));
        const uint64_t length = is_sure(next) && !next.may_overrun ? next.shortest : 0;
        free(next.slots);
        // The way back to an inner loop's header may lead round an outer one.
        inquiry->loop = next.widest;
        if (!has_changed) return length;
    }
}

/** Whether the thread runs more than `instructions` in the loop; or for ever, for ALL_LAPS. */
static bool stays_in_loop(LoopInquiry *inquiry, const Standpoint *from, uint32_t header,
                          uint64_t instructions) {
    Trend *now = flow_start(from);
    Standpoint at_header = *from;
    at_header.position = header;
    const Arrival first = flow_to(inquiry, from, now, header, 0);
    const Arrival second =
        is_sure(first) ? flow_to(inquiry, &at_header, first.slots, header, 0) : (Arrival){0};
    bool stays = first.slots && second.slots && !second.goes_astray;
    for (uint32_t i = 0; stays && i < from->function->slots.count; i++)
        now[i] = trend_through(first.slots[i], second.slots[i]);
    // Later laps may have a shorter way round than this one, and then more of them are needed.
    for (uint64_t length = second.shortest; stays;) {
        const uint64_t laps =
            instructions == ALL_LAPS ? ALL_LAPS : instructions / MAX(length, 1) + 1;
        const uint64_t shortest = induct(inquiry, &at_header, now, laps);
        stays = shortest > 0;
        if (shortest >= length || laps == ALL_LAPS) break;
        length = shortest;
        // What was found for fewer laps is no guess to start from.
        for (uint32_t i = 0; i < from->function->slots.count; i++)
            now[i] = trend_through(first.slots[i], second.slots[i]);
    }
    free(now);
    free(first.slots);
    free(second.slots);
    return stays;
}

static bool rests_on_shared_memory(const LoopInquiry *inquiry) {
    for (uint32_t i = 0; i < inquiry->premise_count; i++)
        if (inquiry->premises[i].space != SPACE_LOCAL && !inquiry->premises[i].is_refuted)
            return true;
    return false;
}

static void flow_to_end(LoopInquiry *inquiry, const Standpoint *from) {
    if (!rests_on_shared_memory(inquiry)) return;
    Trend *now = flow_start(from);
    flow_to(inquiry, from, now, NO_HEADER, 0);
    free(now);
    if (inquiry->budget <= 0) refute_shared_premises(inquiry);
}

static void hear_other_threads(LoopInquiry *inquiry) {
    const Run *run = &inquiry->sim->run;
    Newcomer newcomer;
    for (uint32_t i = 0; i < run->sched.resident.count && rests_on_shared_memory(inquiry); i++) {
        Block *block = run->sched.resident.items[i];
        for (uint32_t k = 0; k < run->block_threads; k++) {
            const Thread *thread = &block->threads[k];
            if (thread == inquiry->suspect || !(warp_of(thread)->live & lane_bit(thread))) continue;
            const Standpoint from =
                thread->stack ? standpoint_at(thread, 0) : newcomer_at_start(&newcomer, run, k);
            newcomer.thread.block = block;
            flow_to_end(inquiry, &from);
        }
    }
    Standpoint anyone = newcomer_at_start(&newcomer, run, 0);
    anyone.is_anyone = true;
    if (run->sched.blocks_ended + run->sched.resident.count < run->block_count)
        flow_to_end(inquiry, &anyone);
}

static bool prove_stay(LoopInquiry *inquiry, const Standpoint *from, uint32_t header,
                       uint64_t instructions) {
    inquiry->premise_count = 0;
    for (;;) {
        // A premise that is new in this round has missed the writes that came before its read.
        const uint32_t known = inquiry->premise_count + inquiry->refutations;
        const bool stays = stays_in_loop(inquiry, from, header, instructions);
        if (known != inquiry->premise_count + inquiry->refutations) continue;
        if (stays && !inquiry->is_alone) hear_other_threads(inquiry);
        if (known == inquiry->premise_count + inquiry->refutations) return stays;
    }
}

/** The backward jump of the tightest loop around `position` that the thread stays in; or NULL. */
static const Instruction *find_loop(LoopInquiry *inquiry, const Standpoint *from, uint32_t position,
                                    uint64_t instructions) {
    const PtxFunction *function = from->function;
    for (uint32_t i = position; i < function->code.count && inquiry->budget > 0; i++) {
        const Instruction *jump = &function->code.items[i];
        if (opcode_is_jump(jump->opcode) && jump->target <= position &&
            prove_stay(inquiry, from, jump->target, instructions))
            return inquiry->loop;
    }
    return NULL;
}

LoopOutlook foresee_loops(Sim *sim, const Thread *thread, bool is_alone, uint64_t instructions,
                          int64_t budget) {
    // A stale value is not the one that memory holds. It may also be too costly to ask all threads.
    for (uint32_t trusts = !sim->run.weak.values + 1U; trusts--;) {
        for (LoopFate fate = LOOP_ENDLESS; fate > LOOP_MAY_END; fate--) {
            LoopInquiry inquiry = {sim, thread, trusts, is_alone, .budget = budget / 4};
            for (uint32_t depth = thread->stack->callers.count + 1; depth--;) {
                const Standpoint from = standpoint_at(thread, depth);
                const Instruction *back = find_loop(&inquiry, &from, from.position,
                                                    fate == LOOP_ENDLESS ? ALL_LAPS : instructions);
                if (back) return (LoopOutlook){fate, context_at(thread, depth), back};
            }
        }
    }
    return (LoopOutlook){LOOP_MAY_END, NULL, NULL};
}

/** A loop in which `wanted` of a sample of the threads each stay for so long that it adds up. */
static const Instruction *find_common_loop(LoopInquiry *inquiry, uint32_t position, uint64_t wanted,
                                           uint64_t sample, uint64_t instructions) {
    const Run *run = &inquiry->sim->run;
    const uint64_t threads = run->block_count * run->block_threads;
    const uint64_t sure = wanted - (sample < threads ? sample_margin(sample) : 0);
    const uint64_t each = instructions / (sure * threads / sample) + 1;
    const uint64_t stride = golden_stride(threads);
    for (uint64_t i = 0, proven = 0;
         i - proven <= sample - wanted && (proven || i < FRUITLESS_PROOFS); i++) {
        Newcomer newcomer;
        const Standpoint from = newcomer_at_start(&newcomer, run, i * stride % threads);
        inquiry->suspect = from.thread;
        const Instruction *back = find_loop(inquiry, &from, position, each);
        inquiry->suspect = NULL;
        if (back && ++proven == wanted) return back;
    }
    return NULL;
}

static const Instruction *find_grid_loop(LoopInquiry *inquiry, uint32_t position,
                                         uint64_t instructions) {
    const Run *run = &inquiry->sim->run;
    const uint64_t sample = MIN(run->block_count * run->block_threads, SAMPLED_THREADS);
    const Instruction *back = find_common_loop(inquiry, position, sample, sample, instructions);
    return back ? back
                : find_common_loop(inquiry, position, (sample + 2) / 3, sample, instructions);
}

LoopOutlook foresee_grid(Sim *sim, const Thread *model, uint64_t instructions, int64_t budget) {
    const PtxFunction *kernel = sim->run.launch.kernel;
    LoopInquiry inquiry = {sim, .budget = GRID_PROOF_FACTOR * budget};
    const Instruction *back =
        model ? find_grid_loop(&inquiry, standpoint_at(model, 0).position, instructions) : NULL;
    for (uint32_t i = 0; !model && !back && i < kernel->code.count; i++)
        if (opcode_is_jump(kernel->code.items[i].opcode) && kernel->code.items[i].target <= i)
            back = find_grid_loop(&inquiry, i, instructions);
    return (LoopOutlook){back ? LOOP_TOO_LONG : LOOP_MAY_END, sim->run.root, back};
}
