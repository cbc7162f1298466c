/** @file
 * The pass that tidies control flow.
 */
#include <stdlib.h>

#include "ptx/passes.h"

bool *find_jump_targets(const PtxFunction *function) {
    bool *is_target = allocate(function->code.count, sizeof(bool));
    for (uint32_t i = 0; i < function->code.count; i++)
        if (opcode_is_jump(function->code.items[i].opcode))
            is_target[function->code.items[i].target] = true;
    return is_target;
}

uint32_t *number_stretches(const PtxFunction *function) {
    bool *is_target = find_jump_targets(function);
    uint32_t *stretch = allocate(function->code.count, sizeof(uint32_t));
    for (uint32_t i = 1; i < function->code.count; i++) stretch[i] = stretch[i - 1] + is_target[i];
    free(is_target);
    return stretch;
}

/** Follows forward jumps only. A loop keeps its one way back, where lanes in lockstep meet. */
static void thread_jumps(PtxFunction *function) {
    Instruction *code = function->code.items;
    for (uint32_t i = function->code.count; i--;) {
        if (!opcode_is_jump(code[i].opcode)) continue;
        const Instruction *next = &code[code[i].target];
        if (next->opcode == OP_JUMP && next->target > code[i].target) code[i].target = next->target;
        if (code[i].target == i + 1) code[i] = (Instruction){.opcode = OP_NOTHING};
    }
}

/** `unless p goto A; goto B; A:` is `if p goto B`. */
static void fold_jumps_over_jumps(PtxFunction *function) {
    Instruction *code = function->code.items;
    bool *is_target = find_jump_targets(function);
    for (uint32_t i = 0; i + 2 < function->code.count; i++) {
        const bool is_conditional =
            code[i].opcode == OP_JUMP_IF || code[i].opcode == OP_JUMP_UNLESS;
        if (!is_conditional || code[i].target != i + 2 || code[i + 1].opcode != OP_JUMP ||
            is_target[i + 1])
            continue;
        code[i].opcode = code[i].opcode == OP_JUMP_IF ? OP_JUMP_UNLESS : OP_JUMP_IF;
        code[i].target = code[i + 1].target;
        code[i + 1] = (Instruction){.opcode = OP_NOTHING};
    }
    free(is_target);
}

static bool *find_reachable(const PtxFunction *function) {
    bool *reached = allocate(function->code.count, sizeof(bool));
    VECTOR(uint32_t) starts = {0};
    PUSH(starts, 0);
    while (starts.count) {
        for (uint32_t i = starts.items[--starts.count]; !reached[i]; i++) {
            const Instruction *instruction = &function->code.items[i];
            reached[i] = true;
            if (opcode_is_jump(instruction->opcode)) PUSH(starts, instruction->target);
            if (instruction->opcode == OP_JUMP || instruction->opcode == OP_RETURN) break;
        }
    }
    free(starts.items);
    return reached;
}

static void squeeze(PtxFunction *function) {
    Instruction *code = function->code.items;
    const uint32_t count = function->code.count;
    bool *reached = find_reachable(function);
    uint32_t *moved_to = allocate(count, sizeof(uint32_t));
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        moved_to[i] = kept;
        // The closing return stays, so that there is always a next instruction.
        if (i + 1 < count && (!reached[i] || code[i].opcode == OP_NOTHING)) continue;
        function->locations.items[kept] = function->locations.items[i];
        code[kept++] = code[i];
    }
    function->code.count = function->locations.count = kept;
    for (uint32_t i = 0; i < kept; i++)
        if (opcode_is_jump(code[i].opcode)) code[i].target = moved_to[code[i].target];
    move_scopes(function, function->kept.count, moved_to, count);
    free(moved_to);
    free(reached);
}

void tidy_jumps(PtxFunction *function) {
    squeeze(function);
    fold_jumps_over_jumps(function);
    squeeze(function);
    thread_jumps(function);
    squeeze(function);
}
