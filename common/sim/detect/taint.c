/** @file
 * Carries undefined values through instructions, bit by bit.
 *
 * A move copies each byte's taint. Any other instruction turns its operands' taints into masks of
 * the bits that have no value, works out which bits of its result could depend on those, and turns
 * that mask back into taints. So `word & ~3 | 1` gives the two low bits a value, as a bit field's
 * assignment needs, while in a sum the doubt spreads to every higher bit. A branch, an address or a
 * printed value that depends on such a bit is a finding.
 */
#include "sim/detect/taint.h"

#include <assert.h>
#include <string.h>

#include "sim/exec/arithmetic.h"

/** The bits of a value that are undefined, and the taint of one of them. */
typedef struct {
    uint64_t bits;
    uint8_t taint;
} Doubt;

uint8_t *taint_at(Thread *thread, int64_t offset) {
    Stack *stack = thread->stack;
    if (!stack->taint) stack->taint = allocate(stack->capacity, 1);
    assert(stack->taint && thread->frame + offset >= 0);
    return stack->taint + thread->frame + offset;
}

uint8_t taint_among(const uint8_t *taint, uint64_t size) {
    for (uint64_t i = 0; i < size; i++)
        if (taint[i]) return taint[i];
    return 0;
}

uint8_t slot_taint(const Thread *thread, uint32_t slot, uint32_t size) {
    const uint8_t *taint = thread->stack->taint;
    if (!taint) return 0;
    taint += thread->frame + (size_t)slot * 8;
    return load_bytes(taint, 8) ? taint_among(taint, size) : 0;
}

void set_slot_taint(Thread *thread, uint32_t slot, uint8_t taint) {
    if (taint || thread->stack->taint) memset(taint_at(thread, (int64_t)slot * 8), taint, 8);
}

void unset_local(Sim *sim, Thread *thread) {
    const Instruction *instruction = thread->pc;
    const uint8_t taint = taint_for_local(sim, instruction->local);
    if (instruction->opcode == OP_UNSET) {
        memset(&frame_slots(thread)[instruction->d], sim->options.unset_byte, sizeof(uint64_t));
        set_slot_taint(thread, instruction->d, taint);
        return;
    }
    const uint64_t size = sim->module->unset.items[instruction->local].type->size;
    memset((uint8_t *)frame_slots(thread) + instruction->offset, sim->options.unset_byte, size);
    memset(taint_at(thread, instruction->offset), taint, size);
}

/** Of the bits in `width`. Those above a value's width may hold anything, taint included. */
static Doubt doubt_of(const Sim *sim, const Thread *thread, uint32_t slot, uint64_t width) {
    const uint8_t *taint = thread->stack->taint + thread->frame + (size_t)slot * 8;
    Doubt doubt = {0};
    for (uint32_t i = load_bytes(taint, 8) ? 8 : 0; i--;) {
        const uint64_t bits = taint[i] ? (uint64_t)origin_of(sim, taint[i])->bits << 8 * i : 0;
        if (bits & width) doubt = (Doubt){doubt.bits | (bits & width), taint[i]};
    }
    return doubt;
}

static uint64_t width_of(Type type) {
    return type == TYPE_NONE ? UINT64_MAX : UINT64_MAX >> (64 - 8 * type_size(type));
}

static void copy_taint(Thread *thread, uint32_t to_slot, const uint8_t *from, uint32_t size) {
    uint8_t bytes[8] = {0};
    memcpy(bytes, from, size);
    memcpy(taint_at(thread, (int64_t)to_slot * 8), bytes, 8);
}

static bool only_moves_bits(const Instruction *instruction) {
    const uint32_t mode = instruction->mode;
    if (instruction->opcode != OP_INTEGER)
        return instruction->opcode >= OP_AND && instruction->opcode <= OP_SHIFT_RIGHT;
    return mode == INTEGER_EXTRACT_FIELD || mode == INTEGER_INSERT_FIELD ||
           mode == INTEGER_PERMUTE || mode == INTEGER_FUNNEL_LEFT || mode == INTEGER_FUNNEL_RIGHT;
}

/** For an instruction with the operands' `doubts`, the bits of its result that are undefined. */
static uint64_t doubtful_bits(const Thread *thread, const Doubt doubts[4]) {
    const Instruction *instruction = thread->pc;
    const uint64_t *slots = frame_slots(thread);
    const uint64_t a = slots[instruction->a], b = slots[instruction->b];
    const uint64_t in_a = doubts[0].bits, in_b = doubts[1].bits, in_either = in_a | in_b;
    switch (instruction->opcode) {
    case OP_AND: return (in_a & in_b) | (in_a & b) | (in_b & a);
    case OP_OR: return (in_a & in_b) | (in_a & ~b) | (in_b & ~a);
    case OP_XOR: return in_either;
    case OP_SHIFT_LEFT:
        if ((uint32_t)in_b) return UINT64_MAX;
        return (uint32_t)b < 64 ? in_a << (uint32_t)b : 0;
    case OP_SHIFT_RIGHT:
        return (uint32_t)in_b ? UINT64_MAX : shift_right(instruction->type, in_a, (uint32_t)b);
    case OP_MULTIPLY: return (!in_a && !a) || (!in_b && !b) ? 0 : in_either | -in_either;
    case OP_ADD:
    case OP_SUBTRACT: return in_either | -in_either;
    case OP_EQUAL:
    case OP_NOT_EQUAL: return ((a ^ b) & ~in_either) << instruction->spare_bits ? 0 : ALL_BITS;
    default: break;
    }
    if (!only_moves_bits(instruction) || doubts[2].bits || doubts[3].bits) return UINT64_MAX;
    const bool b_is_position = instruction->mode == INTEGER_EXTRACT_FIELD;
    if (b_is_position && in_b) return UINT64_MAX;
    return evaluate_integer(instruction, in_a, b_is_position ? b : in_b, slots[instruction->c],
                            slots[instruction->e]);
}

static uint64_t operand_width(const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    if (opcode >= OP_EQUAL && opcode <= OP_AT_MOST_UNSIGNED)
        return UINT64_MAX >> instruction->spare_bits;
    if (opcode == OP_CONVERT) return width_of(instruction->source_type);
    return opcode >= OP_INTEGER ? width_of(instruction->type) : UINT64_MAX;
}

static void compute_taint(Sim *sim, Thread *thread) {
    const Instruction *instruction = thread->pc;
    const uint32_t slots[] = {instruction->a, instruction->b, instruction->c,
                              instruction_reads_e(instruction) ? instruction->e : SLOT_ZERO};
    Doubt doubts[COUNT_OF(slots)];
    uint8_t taint = 0;
    for (size_t i = COUNT_OF(slots); i--;) {
        doubts[i] = doubt_of(sim, thread, slots[i], operand_width(instruction));
        if (doubts[i].taint) taint = doubts[i].taint;
    }
    const uint64_t bits = taint ? doubtful_bits(thread, doubts) : 0;
    uint8_t *result = taint_at(thread, (int64_t)instruction->d * 8);
    store_bytes(result, 0, 8);
    for (uint32_t i = 0; bits && i < 8; i++)
        result[i] =
            derived_taint(sim, taint, (uint8_t)(bits >> 8 * i), !only_moves_bits(instruction));
}

static void select_taint(Sim *sim, Thread *thread) {
    const Instruction *instruction = thread->pc;
    const Doubt choice = doubt_of(sim, thread, instruction->c, 1);
    const uint32_t chosen =
        frame_slots(thread)[instruction->c] & 1 ? instruction->a : instruction->b;
    if (choice.bits)
        set_slot_taint(thread, instruction->d, derived_taint(sim, choice.taint, ALL_BITS, true));
    else
        copy_taint(thread, instruction->d, taint_at(thread, (int64_t)chosen * 8), 8);
}

static void use_async_operands(Sim *sim, Thread *thread) {
    const Instruction *instruction = thread->pc;
    const bool is_copy = instruction->opcode == OP_ASYNC;
    // A source of no bytes is never looked at.
    const bool uses_b = !is_copy || (uint32_t)frame_slots(thread)[instruction->c];
    const uint32_t slots[] = {instruction->a, uses_b ? instruction->b : SLOT_ZERO, instruction->c};
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        taint_use(sim, thread, doubt_of(sim, thread, slots[i], UINT32_MAX).taint,
                  is_copy ? "gives it to an asynchronous copy" : "gives it to an mbarrier");
    set_slot_taint(thread, instruction->d, 0);
}

void carry_taint(Sim *sim, Thread *thread) {
    const Instruction *instruction = thread->pc;
    const uint32_t d = instruction->d;
    const uint8_t *a = taint_at(thread, (int64_t)instruction->a * 8);
    const uint64_t address_width = instruction->space == SPACE_SHARED ? UINT32_MAX : UINT64_MAX;
    switch (instruction->opcode) {
    case OP_MOVE: copy_taint(thread, d, a, 8); break;
    case OP_SIGN_EXTEND:
    case OP_ZERO_EXTEND: copy_taint(thread, d, a, 8U - instruction->spare_bits / 8U); break;
    case OP_GET:
        copy_taint(thread, d, taint_at(thread, instruction->offset), type_size(instruction->type));
        break;
    case OP_PUT:
        memcpy(taint_at(thread, instruction->offset), taint_at(thread, (int64_t)instruction->b * 8),
               type_size(instruction->type));
        break;
    case OP_SELECT: select_taint(sim, thread); break;
    case OP_JUMP_IF:
    case OP_JUMP_UNLESS:
    case OP_BARRIER:
        taint_use(sim, thread, doubt_of(sim, thread, instruction->a, 1).taint, "decides by it");
        break;
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC:
    case OP_CALL:
        taint_use(sim, thread, doubt_of(sim, thread, instruction->a, address_width).taint,
                  "makes an address from it");
        break;
    case OP_ASYNC:
    case OP_MBARRIER: use_async_operands(sim, thread); break;
    case OP_SPECIAL:
    case OP_FRAME_ADDRESS:
    case OP_ACTIVE_MASK: set_slot_taint(thread, d, 0); break;
    case OP_UNSET: break;
    default:
        if (opcode_is_pure(instruction->opcode)) compute_taint(sim, thread);
    }
}
