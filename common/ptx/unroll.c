/** @file
 * Unrolls short counted loops as ptxas does. Lanes whose counts differ then part as on a card, and
 * as many loads are on their way at once.
 *
 *     four laps at a time, while four are left;  two, if two are left;  then one at a time
 */
#include <stdlib.h>

#include "ptx/passes.h"

enum { LONGEST_BODY = 42, MOST_LAPS = 4 };

typedef struct {
    uint32_t begin, end; ///< Its body. The way back is at `end`.
    const Instruction *step, *test;
} CountedLoop;

typedef struct {
    PtxFunction *function;
    VECTOR(Instruction) code;
    VECTOR(uint32_t) locations;
    VECTOR(uint32_t) old_jumps; ///< Their targets are still places in the old code.
} Unrolling;

/** The only instruction of the body that writes the slot; NULL if there are none or several. */
static const Instruction *writer_of(const Instruction *code, CountedLoop loop, uint32_t slot,
                                    uint32_t *count) {
    const Instruction *writer = NULL;
    *count = 0;
    for (uint32_t at = loop.begin; at < loop.end; at++)
        if (code[at].d == slot && ++*count) writer = &code[at];
    return *count == 1 ? writer : NULL;
}

static bool has_plain_body(const Instruction *code, const bool *is_target, CountedLoop loop) {
    uint32_t length = 0;
    for (uint32_t at = loop.begin; at < loop.end; at++) {
        const Opcode opcode = code[at].opcode;
        const bool is_access = opcode == OP_LOAD || opcode == OP_STORE;
        if (is_target[at + 1] || (is_access ? code[at].mode != STRENGTH_PLAIN : opcode > OP_PUT))
            return false;
        length += opcode != OP_MOVE && opcode != OP_SIGN_EXTEND && opcode != OP_ZERO_EXTEND &&
                  opcode != OP_GET && opcode != OP_PUT;
    }
    return length <= LONGEST_BODY;
}

/** It is counted if it ends by comparing an `int`, moved by a constant, with a fixed bound. */
static bool find_count(const Instruction *code, const SlotUse *uses, CountedLoop *loop) {
    uint32_t count = 0, writers[2] = {0};
    loop->test = writer_of(code, *loop, code[loop->end].a, &count);
    if (!loop->test || loop->test->opcode < OP_EQUAL || loop->test->opcode > OP_AT_MOST_SIGNED ||
        loop->test->spare_bits != 32)
        return false;
    const Instruction *left = writer_of(code, *loop, loop->test->a, &writers[0]);
    const Instruction *right = writer_of(code, *loop, loop->test->b, &writers[1]);
    const Instruction *step = loop->step = left ? left : right;
    if (writers[0] + writers[1] != 1 || step > loop->test || step->opcode != OP_ADD ||
        !slot_is_constant(&uses[step->b]))
        return false;
    const Instruction *update = writer_of(code, *loop, step->a, &count);
    return update == step ||
           (update && update > step && update->opcode == OP_MOVE && update->a == step->d);
}

static uint32_t add(Unrolling *unrolling, Instruction instruction, uint32_t from) {
    PUSH(unrolling->code, instruction);
    PUSH(unrolling->locations, unrolling->function->locations.items[from]);
    return unrolling->code.count - 1;
}

static uint32_t new_slot(PtxFunction *function) {
    PUSH(function->slots, SLOT_POISON);
    return function->slots.count - 1;
}

/** Adds so many laps, which are skipped unless as many are left. */
static void add_laps(Unrolling *unrolling, CountedLoop loop, uint32_t laps, bool repeats) {
    const Instruction *code = unrolling->function->code.items;
    Instruction leave = code[loop.end];
    leave.opcode = leave.opcode == OP_JUMP_IF ? OP_JUMP_UNLESS : OP_JUMP_IF;
    const uint32_t start = unrolling->code.count;
    uint32_t skips[MOST_LAPS], counter = loop.step->a;
    for (uint32_t lap = 1; lap < laps; lap++) {
        Instruction step = *loop.step, test = *loop.test, skip = leave;
        step.a = counter;
        counter = step.d = new_slot(unrolling->function);
        *(test.a == loop.step->d ? &test.a : &test.b) = counter;
        skip.a = test.d = new_slot(unrolling->function);
        add(unrolling, step, loop.end);
        add(unrolling, test, loop.end);
        skips[lap] = add(unrolling, skip, loop.end);
    }
    for (uint32_t lap = 0; lap < laps; lap++)
        for (uint32_t at = loop.begin; at < loop.end; at++) add(unrolling, code[at], at);
    leave.target = loop.end + 1;
    const uint32_t end = add(unrolling, leave, loop.end);
    PUSH(unrolling->old_jumps, end);
    if (repeats) add(unrolling, (Instruction){.opcode = OP_JUMP, .target = start}, loop.end);
    for (uint32_t lap = 1; lap < laps; lap++)
        unrolling->code.items[skips[lap]].target = unrolling->code.count;
}

void unroll_loops(PtxFunction *function) {
    const Instruction *code = function->code.items;
    const uint32_t count = function->code.count;
    bool *is_target = find_jump_targets(function);
    SlotUse *uses = find_slot_uses(function, 0);
    uint32_t *moved_to = allocate(count, sizeof(uint32_t));
    Unrolling unrolling = {.function = function};
    for (uint32_t at = 0; at < count; at++) {
        CountedLoop loop = {at, at, NULL, NULL};
        while (is_target[at] && loop.end + 1 < count && !opcode_is_jump(code[loop.end].opcode))
            loop.end++;
        const Instruction *back = &code[loop.end];
        moved_to[at] = unrolling.code.count;
        if (loop.end > at && opcode_is_jump(back->opcode) && back->opcode != OP_JUMP &&
            back->target == at && !(back->flags & FLAG_ROLLED) &&
            has_plain_body(code, is_target, loop) && find_count(code, uses, &loop)) {
            add_laps(&unrolling, loop, MOST_LAPS, true);
            add_laps(&unrolling, loop, 2, false);
            add_laps(&unrolling, loop, 1, true);
            at = loop.end;
            continue;
        }
        const uint32_t place = add(&unrolling, code[at], at);
        if (opcode_is_jump(code[at].opcode)) PUSH(unrolling.old_jumps, place);
    }
    for (uint32_t i = 0; i < unrolling.old_jumps.count; i++) {
        Instruction *jump = &unrolling.code.items[unrolling.old_jumps.items[i]];
        jump->target = moved_to[jump->target];
    }
    function->code.count = function->locations.count = 0;
    for (uint32_t i = 0; i < unrolling.code.count; i++) {
        PUSH(function->code, unrolling.code.items[i]);
        PUSH(function->locations, unrolling.locations.items[i]);
    }
    void *const owned[] = {is_target,
                           uses,
                           moved_to,
                           unrolling.code.items,
                           unrolling.locations.items,
                           unrolling.old_jumps.items};
    for (size_t i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
    tidy_jumps(function);
}
