/** @file
 * The usual data-flow iteration. Each jump target keeps the join of the slots that have reached it,
 * and is followed again whenever that gets weaker. A branch whose condition is known goes one way.
 */
#include "sim/foresee/flow.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Trend *slots; ///< NULL until a way leads here.
    uint64_t shortest;
    bool is_target;
    bool is_due;
} Junction;

typedef struct {
    Flow flow;
    uint32_t header;
    uint32_t slot_count;
    Junction *junctions; ///< One for each instruction.
    uint32_t first_due;
} Traversal;

Trend *flow_start(const Standpoint *from) {
    const uint32_t count = from->function->slots.count;
    Trend *slots = allocate(count, sizeof *slots);
    const uint8_t *frame = from->thread->stack->bytes + from->frame;
    for (size_t i = 0; i < count; i++) slots[i] = trend_constant(load_bytes(frame + 8 * i, 8));
    return slots;
}

static void reach(Traversal *traversal, uint32_t position, uint64_t length) {
    const Trend *slots = traversal->flow.slots;
    const uint32_t count = traversal->slot_count;
    Junction *junction = &traversal->junctions[position];
    bool has_changed = !junction->slots || length < junction->shortest;
    if (has_changed) junction->shortest = length;
    if (!junction->slots)
        junction->slots = memcpy(allocate(count, sizeof *slots), slots, count * sizeof *slots);
    for (uint32_t i = 0; i < count; i++) has_changed |= trend_join(&junction->slots[i], slots[i]);
    traversal->flow.inquiry->budget -= count;
    if (!has_changed || position == traversal->header) return;
    junction->is_due = true;
    traversal->first_due = MIN(traversal->first_due, position);
}

static void note_loop(Flow *flow, const Instruction *back) {
    const Instruction **widest = &flow->arrival.widest;
    if (!*widest || back->target < (*widest)->target ||
        (back->target == (*widest)->target && back > *widest))
        *widest = back;
}

/** As far as the next junction. */
static void follow(Traversal *traversal, uint32_t position, uint64_t length) {
    Flow *flow = &traversal->flow;
    do {
        const Instruction *instruction = &flow->from->function->code.items[position++];
        flow->inquiry->budget--;
        length++;
        if (opcode_is_jump(instruction->opcode)) {
            const uint32_t outcomes =
                instruction->opcode == OP_JUMP ? 2 : trend_outcomes(flow->slots[instruction->a]);
            const uint32_t taken = instruction->opcode == OP_JUMP_UNLESS ? 1 : 2;
            if (outcomes & taken) reach(traversal, instruction->target, length);
            if (outcomes & taken && instruction->target < position) note_loop(flow, instruction);
            if (outcomes == taken) return;
        } else if (!flow_through(flow, instruction)) {
            return;
        }
    } while (!traversal->junctions[position].is_target);
    reach(traversal, position, length);
}

Arrival flow_to(LoopInquiry *inquiry, const Standpoint *from, const Trend *slots, uint32_t header,
                uint64_t laps) {
    const PtxFunction *function = from->function;
    const uint32_t end = function->code.count;
    const size_t bytes = function->slots.count * sizeof *slots;
    Traversal traversal = {{inquiry, from, laps, memcpy(allocate(bytes, 1), slots, bytes), {0}},
                           header,
                           function->slots.count,
                           allocate(end + 1, sizeof(Junction)),
                           end};
    Junction *junctions = traversal.junctions;
    for (uint32_t i = 0; i < end; i++)
        if (opcode_is_jump(function->code.items[i].opcode))
            junctions[function->code.items[i].target].is_target = true;
    inquiry->budget -= end + function->slots.count;

    Arrival *arrival = &traversal.flow.arrival;
    follow(&traversal, from->position, 0);
    while (traversal.first_due < end && inquiry->budget > 0 &&
           !(arrival->goes_astray && header != NO_HEADER)) {
        const uint32_t position = traversal.first_due++;
        if (!junctions[position].is_due) continue;
        junctions[position].is_due = false;
        memcpy(traversal.flow.slots, junctions[position].slots, bytes);
        follow(&traversal, position, junctions[position].shortest);
    }
    arrival->goes_astray |= inquiry->budget <= 0;
    if (header != NO_HEADER) {
        arrival->slots = junctions[header].slots;
        arrival->shortest = junctions[header].shortest;
        junctions[header].slots = NULL;
    }
    for (uint32_t i = 0; i < end; i++) free(junctions[i].slots);
    free(junctions);
    free(traversal.flow.slots);
    return *arrival;
}
