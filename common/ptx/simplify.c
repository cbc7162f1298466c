/** @file
 * The pass that sees through moves and constants and drops unused results.
 */
#include <stdlib.h>

#include "ptx/passes.h"

static const Instruction nothing = {.opcode = OP_NOTHING};

/** `t = op; d = t` is `d = op`, and `t = not p; if t` is `unless p`, when t has no other use. */
static void join_neighbours(PtxFunction *function) {
    SlotUse *uses = find_slot_uses(function, 0);
    bool *is_target = find_jump_targets(function);
    for (uint32_t i = function->code.count - 1; i > 0; i--) {
        Instruction *second = &function->code.items[i];
        Instruction *first = second - 1;
        const SlotUse *between = &uses[second->a];
        if (is_target[i] || first->d != second->a || !slot_is_set_once(between) ||
            between->uses != 1 || uses[second->d].is_kept)
            continue;
        const bool is_not = first->opcode == OP_XOR && slot_is_constant(&uses[first->a]) &&
                            function->slots.items[first->a] == 1;
        if (second->opcode == OP_MOVE) {
            first->d = second->d;
            *second = nothing;
        } else if (is_not && (second->opcode == OP_JUMP_IF || second->opcode == OP_JUMP_UNLESS)) {
            second->opcode = second->opcode == OP_JUMP_IF ? OP_JUMP_UNLESS : OP_JUMP_IF;
            second->a = first->b;
            *first = nothing;
        }
    }
    free(is_target);
    free(uses);
}

typedef struct {
    PtxFunction *function;
    SlotUse *uses;
    uint32_t *written_at;   ///< For each slot, one past the instruction that last wrote it.
    uint32_t stretch_start; ///< The latest jump target: what was written before it is not known.
} Facts;

/** The slot's only definition, if it has just one. */
static const Instruction *only_definition(const Facts *facts, uint32_t slot) {
    const SlotUse *use = &facts->uses[slot];
    return slot_is_set_once(use) ? &facts->function->code.items[use->definition] : &nothing;
}

static uint32_t original_of(const Facts *facts, uint32_t slot) {
    const Instruction *only = only_definition(facts, slot);
    if (only->opcode == OP_MOVE && slot_is_constant(&facts->uses[only->a])) return only->a;
    const uint32_t written_at = facts->written_at[slot];
    if (written_at <= facts->stretch_start) return slot;
    const Instruction *latest = &facts->function->code.items[written_at - 1];
    const bool is_fresh_copy =
        latest->opcode == OP_MOVE && facts->written_at[latest->a] < written_at;
    return is_fresh_copy ? latest->a : slot;
}

static void become_constant(Facts *facts, Instruction *instruction, uint64_t value) {
    if (value == SLOT_POISON) return;
    PUSH(facts->function->slots, value);
    *instruction = (Instruction){
        .opcode = OP_MOVE, .d = instruction->d, .a = facts->function->slots.count - 1};
}

static void fold_constants(Facts *facts, Instruction *instruction) {
    // `i >= 0` always holds for an unsigned i. Knowing that proves such a loop endless.
    if (instruction->opcode == OP_AT_MOST_UNSIGNED && instruction->a == SLOT_ZERO)
        become_constant(facts, instruction, 1);
    if (!slot_is_constant(&facts->uses[instruction->a]) ||
        !slot_is_constant(&facts->uses[instruction->b]))
        return;
    const uint64_t a = facts->function->slots.items[instruction->a];
    const uint64_t b = facts->function->slots.items[instruction->b];
    switch (instruction->opcode) {
    case OP_ADD: become_constant(facts, instruction, a + b); break;
    case OP_XOR: become_constant(facts, instruction, a ^ b); break;
    case OP_ZERO_EXTEND:
        become_constant(facts, instruction, a & UINT64_MAX >> instruction->spare_bits);
        break;
    case OP_JUMP_IF:
    case OP_JUMP_UNLESS:
        instruction->opcode = (a & 1) == (instruction->opcode == OP_JUMP_IF) ? OP_JUMP : OP_NOTHING;
        break;
    default: break;
    }
}

/** An access at a known place in the thread's own frame needs no address and no checks. */
static void fold_frame_access(const Facts *facts, Instruction *instruction) {
    const Instruction *base = only_definition(facts, instruction->a);
    if (base->opcode != OP_FRAME_ADDRESS) return;
    const uint64_t addend =
        instruction->opcode == OP_ADD ? facts->function->slots.items[instruction->b] : 0;
    const bool is_sum = instruction->opcode == OP_ADD &&
                        slot_is_constant(&facts->uses[instruction->b]) &&
                        addend < (uint64_t) - (int64_t)base->offset;
    const bool is_own = instruction->space == SPACE_GENERIC || instruction->space == SPACE_LOCAL;
    const int64_t offset = (int64_t)base->offset + instruction->offset;
    if (instruction->opcode == OP_MOVE || is_sum) {
        *instruction = (Instruction){.opcode = OP_FRAME_ADDRESS,
                                     .d = instruction->d,
                                     .offset = base->offset + (int32_t)addend,
                                     .local = base->local};
    } else if ((instruction->opcode == OP_LOAD || instruction->opcode == OP_STORE) && is_own &&
               !(instruction->flags & FLAG_VECTOR) && offset % instruction->size == 0 &&
               ptx_is_addressable(facts->function, base->local, offset, instruction->size)) {
        *instruction = (Instruction){.opcode = instruction->opcode == OP_LOAD ? OP_GET : OP_PUT,
                                     .type = instruction->type,
                                     .d = instruction->d,
                                     .b = instruction->b,
                                     .offset = (int32_t)offset};
    }
}

static void propagate(PtxFunction *function) {
    const uint32_t count = function->code.count;
    bool *is_target = find_jump_targets(function);
    Facts facts = {function, find_slot_uses(function, count),
                   allocate(function->slots.count + count, sizeof(uint32_t)), 0};
    for (uint32_t i = 0; i < count; i++) {
        Instruction *instruction = &function->code.items[i];
        if (is_target[i]) facts.stretch_start = i;
        uint32_t *sources[4];
        for (uint32_t k = instruction_sources(instruction, sources); k--;)
            *sources[k] = original_of(&facts, *sources[k]);
        fold_constants(&facts, instruction);
        fold_frame_access(&facts, instruction);
        if (instruction->d >= SLOT_FIRST_FREE) facts.written_at[instruction->d] = i + 1;
        if (instruction->opcode == OP_CALL) facts.stretch_start = i + 1; // It writes its result.
    }
    free(facts.written_at);
    free(facts.uses);
    free(is_target);
}

/** Which of an instruction's sources matter: a bit for each of a, b, c and e. */
typedef uint32_t Wants(const Instruction *instruction);

enum { ALL_SOURCES = 15, SOURCE_B = 2 };

/** For each slot, whether its value can reach a call, the result, or an instruction that `wants`
 * its operands. To free(). */
static bool *find_wanted(PtxFunction *function, Wants *wants) {
    SlotUse *uses = find_slot_uses(function, 0);
    bool *wanted = allocate(function->slots.count, sizeof(bool));
    for (uint32_t slot = SLOT_FIRST_FREE; slot < function->slots.count; slot++)
        wanted[slot] = uses[slot].is_pinned;
    free(uses);
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t i = function->code.count; i--;) {
            Instruction *instruction = &function->code.items[i];
            const bool passes_on = opcode_is_pure(instruction->opcode) && wanted[instruction->d];
            const uint32_t mask = passes_on ? ALL_SOURCES : wants(instruction);
            uint32_t *sources[4];
            for (uint32_t k = instruction_sources(instruction, sources); k--;) {
                if (!(mask >> k & 1) || *sources[k] < SLOT_FIRST_FREE || wanted[*sources[k]])
                    continue;
                grew = wanted[*sources[k]] = true;
            }
        }
    }
    return wanted;
}

static uint32_t has_effect(const Instruction *instruction) {
    return opcode_is_pure(instruction->opcode) ? 0 : ALL_SOURCES;
}

/** A kept variable keeps nothing alive, so that the code does the same with and without it. Where
 * it would take a value that is dropped, it takes none. */
static void keep_copies(PtxFunction *function, bool *wanted) {
    SlotUse *uses = find_slot_uses(function, 0);
    const uint32_t never_set = function->slots.count;
    for (uint32_t i = 0; i < function->code.count; i++) {
        Instruction *copy = &function->code.items[i];
        if (!uses[copy->d].is_kept) continue;
        wanted[copy->d] = true;
        if (!wanted[copy->a] && uses[copy->a].definitions) copy->a = never_set;
    }
    PUSH(function->slots, SLOT_POISON);
    free(uses);
}

static void drop_unused(PtxFunction *function) {
    bool *wanted = find_wanted(function, has_effect);
    if (function->kept.count) keep_copies(function, wanted);
    for (uint32_t i = 0; i < function->code.count; i++) {
        Instruction *instruction = &function->code.items[i];
        if (wanted[instruction->d]) continue;
        instruction->d = SLOT_DISCARD;
        if (opcode_is_pure(instruction->opcode)) *instruction = nothing;
    }
    free(wanted);
}

void simplify(PtxFunction *function) {
    for (uint32_t round = 0; round < 2; round++) {
        tidy_jumps(function);
        propagate(function);
        drop_unused(function);
        tidy_jumps(function);
        join_neighbours(function);
    }
    tidy_jumps(function);
}

/** What goes into the frame or to other lanes may reach a branch unseen. */
static uint32_t may_steer(const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    const bool steers =
        opcode_is_jump(opcode) || opcode == OP_PUT || opcode == OP_WARP || opcode == OP_BARRIER;
    return steers ? ALL_SOURCES : 0;
}

static uint32_t may_be_expected(const Instruction *instruction) {
    const bool is_cas = instruction->opcode == OP_ATOMIC && instruction->mode == ATOMIC_CAS;
    return is_cas || instruction->opcode == OP_PUT ? SOURCE_B : 0;
}

/** A vote only pools what threads have decided. */
static uint32_t may_be_data(const Instruction *instruction) {
    const Opcode opcode = instruction->opcode;
    const bool is_vote =
        opcode == OP_WARP && instruction->mode >= WARP_VOTE_ALL && instruction->mode <= WARP_BALLOT;
    return opcode_is_access(opcode) || opcode_is_async(opcode) || opcode == OP_PUT ||
                   (opcode == OP_WARP && !is_vote)
               ? ALL_SOURCES
               : 0;
}

static void mark_loads_for(PtxFunction *function, Wants *wants, uint8_t flag) {
    bool *wanted = find_wanted(function, wants);
    for (uint32_t i = 0; i < function->code.count; i++) {
        Instruction *load = &function->code.items[i];
        if (load->opcode == OP_LOAD && (wanted[load->d] || load->flags & FLAG_VECTOR))
            load->flags |= flag;
    }
    free(wanted);
}

/** A CAS that expects a constant means every byte of it. */
static void mark_guessing_swaps(PtxFunction *function) {
    bool *is_computed = allocate(function->slots.count, sizeof(bool));
    Instruction *const code = function->code.items;
    for (uint32_t i = 0; i < function->code.count; i++)
        is_computed[code[i].d] = code[i].d != SLOT_ZERO;
    for (uint32_t i = 0; i < function->code.count; i++)
        if (code[i].opcode == OP_ATOMIC && code[i].mode == ATOMIC_CAS && is_computed[code[i].b])
            code[i].flags |= FLAG_GUESSES;
    free(is_computed);
}

void mark_loads(PtxFunction *function) {
    mark_guessing_swaps(function);
    mark_loads_for(function, may_steer, FLAG_STEERS);
    mark_loads_for(function, may_be_expected, FLAG_GUESSES);
    mark_loads_for(function, may_be_data, FLAG_DATA);
}
