/** @file
 * Hashes a thread without the registers that it will never read again. The value that a waiting
 * loop loaded last time is one of those, so the loop is seen to repeat after a single lap.
 */
#include <stdlib.h>

#include "sim/search/explorer.h"

/** Larger functions are hashed whole. */
enum { MOST_SET_WORDS = 1 << 18 };

static uint32_t words_of(const PtxFunction *function) {
    return (function->slots.count + 63) / 64;
}

static void add_slot(uint64_t *set, uint32_t slot) {
    set[slot / 64] |= UINT64_C(1) << slot % 64;
}

static void add_range(uint64_t *set, FrameRange range) {
    if (range.offset > 0) add_slot(set, (uint32_t)range.offset / 8);
}

/** Turns the slots that are live after the instruction into those that are live before it. */
static void step_back(const PtxFunction *function, Instruction instruction, uint64_t *set) {
    set[instruction.d / 64] &= ~(UINT64_C(1) << instruction.d % 64);
    uint32_t *sources[4];
    for (uint32_t k = instruction_sources(&instruction, sources); k--;) add_slot(set, *sources[k]);
    if (instruction.opcode == OP_RETURN) add_range(set, function->result);
    if (instruction.opcode != OP_CALL) return;
    const PtxCall *call = &function->calls.items[instruction.target];
    for (uint32_t k = 0; k < call->argument_count; k++) add_range(set, call->arguments[k]);
}

static uint64_t *find_live_slots(const PtxFunction *function) {
    const size_t words = words_of(function), count = function->code.count;
    uint64_t *sets = allocate((count + 2) * words, sizeof(uint64_t));
    uint64_t *draft = sets + (count + 1) * words;
    for (bool grew = true; grew;) {
        grew = false;
        for (size_t i = count; i--;) {
            const Instruction instruction = function->code.items[i];
            const Opcode opcode = instruction.opcode;
            const bool goes_on = opcode != OP_JUMP && opcode != OP_RETURN && opcode != OP_EXIT;
            for (size_t k = 0; k < words; k++)
                draft[k] = (goes_on ? sets[(i + 1) * words + k] : 0) |
                           (opcode_is_jump(opcode) ? sets[instruction.target * words + k] : 0);
            step_back(function, instruction, draft);
            grew |= memcmp(draft, sets + i * words, words * sizeof(uint64_t)) != 0;
            memcpy(sets + i * words, draft, words * sizeof(uint64_t));
        }
    }
    return sets;
}

static uint64_t hash_frame(Liveness *liveness, uint64_t hash, const Context *context,
                           const Instruction *at, const uint8_t *slots) {
    const PtxFunction *function = context->function;
    const size_t words = words_of(function), index = (size_t)(at - function->code.items);
    hash = hash_combine(hash_combine(hash, function->number), index);
    hash = hash_bytes(hash, slots - function->bytes_below, function->bytes_below);
    if (words * function->code.count > MOST_SET_WORDS)
        return hash_bytes(hash, slots, frame_size_above(function));
    uint64_t **sets = &liveness->by_function[function->number];
    if (!*sets) *sets = find_live_slots(function);
    for (size_t k = 0; k < words; k++)
        for (uint64_t left = (*sets)[index * words + k]; left; left &= left - 1)
            hash = hash_combine(
                hash, load_bytes(slots + 8 * (64 * k + (size_t)__builtin_ctzll(left)), 8));
    return hash;
}

uint64_t live_state_hash(Liveness *liveness, const PtxModule *module, const Thread *thread) {
    if (!liveness->by_function) {
        liveness->count = module->functions.count;
        liveness->by_function = allocate(liveness->count, sizeof(uint64_t *));
    }
    const Stack *stack = thread->stack;
    uint64_t hash =
        hash_frame(liveness, 0, thread->context, thread->pc, stack->bytes + thread->frame);
    for (uint32_t i = 0; i < stack->callers.count; i++) {
        const Caller *caller = &stack->callers.items[i];
        hash = hash_frame(liveness, hash, caller->context, caller->call + 1,
                          stack->bytes + caller->frame);
    }
    return hash;
}

void liveness_free(Liveness *liveness) {
    for (uint32_t i = 0; i < liveness->count; i++) free(liveness->by_function[i]);
    free(liveness->by_function);
}
