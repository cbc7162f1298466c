/** @file
 * Finds each slot's low bits, and whether it is the same in all lanes.
 *
 * A slot starts with nothing against it, and every instruction that writes it may weaken that,
 * until none does. A value also varies if lanes that have parted give it at different places, or if
 * it is carried round a loop that lanes leave at different times.
 */
#include "ptx/facts.h"

#include <stdlib.h>

#include "ptx/passes.h"

typedef struct {
    const PtxFunction *function;
    SlotFact *facts;
    SlotUse *uses;
    uint32_t *first_definition;
    bool vector_varies; ///< What the latest vector load has brought.
    bool has_changed;
} FactFinding;

static const SlotFact anything = {.is_set = true, .varies = true};

static SlotFact known_low(uint32_t bits, uint32_t low) {
    bits = MIN(bits, ALIGNMENT_BITS);
    return (SlotFact){.is_set = true, .bits = (uint8_t)bits, .low = low & ((1U << bits) - 1)};
}

static uint32_t low_zeros(SlotFact fact) {
    return (uint32_t)__builtin_ctz(fact.low | 1U << fact.bits);
}

static SlotFact either(SlotFact a, SlotFact b) {
    if (!a.is_set || !b.is_set) return a.is_set ? a : b;
    SlotFact both =
        known_low((uint32_t)__builtin_ctz((a.low ^ b.low) | 1U << MIN(a.bits, b.bits)), a.low);
    both.varies = a.varies || b.varies;
    return both;
}

/** A kernel's shared variables lie one after another, and its dynamic memory comes last. */
static SlotFact constant_fact(const PtxModule *module, const PtxFunction *function,
                              uint64_t value) {
    SlotFact fact = {true, true, false, ALIGNMENT_BITS, (uint32_t)value};
    uint32_t place = 0;
    for (uint32_t i = 0; i < function->shared_variables.count; i++) {
        const PtxVariable *variable = &module->variables.items[function->shared_variables.items[i]];
        const uint32_t number = ptx_shared_number(variable->address);
        if (number == DYNAMIC_SHARED_NUMBER) continue;
        place = (uint32_t)round_up(place, MAX(variable->alignment, 1));
        if (value >> SHARED_STRIDE_BITS == number) {
            fact.low += place - (number << SHARED_STRIDE_BITS);
            return function->is_kernel
                       ? fact
                       : known_low((uint32_t)__builtin_ctz(variable->alignment | 16),
                                   (uint32_t)value);
        }
        place += (uint32_t)variable->size;
    }
    return fact;
}

static SlotFact low_bits_of(const Instruction *i, SlotFact a, SlotFact b) {
    const uint32_t bits = MIN(a.bits, b.bits);
    switch (i->opcode) {
    case OP_MOVE:
    case OP_SIGN_EXTEND:
    case OP_ZERO_EXTEND: return known_low(a.bits, a.low);
    case OP_ADD: return known_low(bits, a.low + b.low);
    case OP_SUBTRACT: return known_low(bits, a.low - b.low);
    case OP_MULTIPLY:
        return known_low(MIN(a.bits + low_zeros(b), b.bits + low_zeros(a)), a.low * b.low);
    case OP_AND: return known_low(MAX(bits, MAX(low_zeros(a), low_zeros(b))), a.low & b.low);
    case OP_OR: return known_low(bits, a.low | b.low);
    case OP_XOR: return known_low(bits, a.low ^ b.low);
    case OP_SHIFT_LEFT:
        return b.is_constant && b.low < 32 ? known_low(a.bits + b.low, a.low << b.low)
                                           : known_low(low_zeros(a), 0);
    case OP_SELECT: return either(a, b);
    default: return known_low(0, 0);
    }
}

static bool is_argument(const PtxFunction *function, int32_t offset) {
    for (uint32_t i = 0; function->is_kernel && i < function->parameters.count; i++)
        if ((uint32_t)(offset - function->parameters.items[i].offset) <
            function->parameters.items[i].size)
            return true;
    return false;
}

static bool result_varies(const FactFinding *survey, Instruction *i) {
    const SlotFact *facts = survey->facts;
    switch (i->opcode) {
    case OP_SPECIAL:
        return i->mode < SPECIAL_BLOCK_X ||
               (i->mode >= SPECIAL_LANE && i->mode <= SPECIAL_LANES_FROM);
    case OP_GET: return !is_argument(survey->function, i->offset) && survey->vector_varies;
    case OP_LOAD: return facts[i->a].varies || i->space == SPACE_LOCAL;
    case OP_WARP:
        return i->mode == WARP_SHUFFLE_INDEX ? facts[i->b].varies
                                             : i->mode < WARP_VOTE_ALL || i->mode == WARP_MATCH_ANY;
    case OP_FRAME_ADDRESS:
    case OP_ATOMIC:
    case OP_MBARRIER: return true;
    default: break;
    }
    uint32_t *sources[4];
    bool varies = false;
    for (uint32_t k = instruction_sources(i, sources); k--;) varies |= facts[*sources[k]].varies;
    return varies;
}

static void weaken(FactFinding *survey, uint32_t slot, SlotFact fact) {
    SlotFact *known = &survey->facts[slot];
    const SlotFact both = either(*known, fact);
    survey->has_changed |=
        !known->is_set || both.bits != known->bits || both.varies != known->varies;
    *known = both;
}

static void survey_instruction(FactFinding *survey, Instruction *i) {
    const SlotFact a = survey->facts[i->a], b = survey->facts[i->b];
    const bool varies = result_varies(survey, i);
    if (i->opcode != OP_GET) survey->vector_varies = i->opcode != OP_LOAD || varies;
    if (i->d < SLOT_FIRST_FREE || !a.is_set || !b.is_set) return;
    SlotFact fact = low_bits_of(i, a, b);
    // Of a pointer that a loop moves on, ptxas keeps only the alignment, unless it began constant.
    if (survey->uses[i->d].definitions > 1 && !a.is_constant && i->a != i->d)
        fact = known_low(low_zeros(fact), 0);
    fact.varies = varies;
    weaken(survey, i->d, fact);
}

/** For code that some lanes of a warp run, or run more often, than others. */
static void survey_parting(FactFinding *survey, uint32_t begin, uint32_t end, bool is_loop) {
    for (uint32_t at = begin; at < end; at++) {
        const uint32_t slot = survey->function->code.items[at].d;
        const SlotUse *use = &survey->uses[slot];
        if (slot < SLOT_FIRST_FREE || use->definitions < 2 || !survey->facts[slot].is_set ||
            !(is_loop || survey->first_definition[slot] < begin || use->definition >= end))
            continue;
        SlotFact fact = survey->facts[slot];
        fact.varies = true;
        weaken(survey, slot, fact);
    }
}

static bool parts_lanes(const FactFinding *survey, const Instruction *i) {
    return opcode_is_jump(i->opcode) && survey->facts[i->a].varies;
}

static void survey_jump(FactFinding *survey, uint32_t at) {
    const Instruction *code = survey->function->code.items;
    const uint32_t target = code[at].target;
    bool is_uneven = parts_lanes(survey, &code[at]);
    for (uint32_t i = target; i < at && !is_uneven; i++)
        is_uneven = parts_lanes(survey, &code[i]) && code[i].target > at;
    if (is_uneven) survey_parting(survey, MIN(at, target), MAX(at, target), target <= at);
}

SlotFact *find_slot_facts(const PtxModule *module, PtxFunction *function) {
    const uint32_t count = function->slots.count;
    FactFinding survey = {function,
                          allocate(count, sizeof(SlotFact)),
                          find_slot_uses(function, 0),
                          allocate(count, sizeof(uint32_t)),
                          true,
                          true};
    for (uint32_t at = function->code.count; at--;)
        survey.first_definition[function->code.items[at].d] = at;
    for (uint32_t slot = 0; slot < count; slot++) {
        if (slot_is_constant(&survey.uses[slot]))
            survey.facts[slot] = constant_fact(module, function, function->slots.items[slot]);
        else if (survey.uses[slot].is_pinned || !survey.uses[slot].definitions)
            survey.facts[slot] =
                is_argument(function, 8 * (int32_t)slot) ? known_low(0, 0) : anything;
    }
    while (survey.has_changed) {
        survey.has_changed = false;
        for (uint32_t at = 0; at < function->code.count; at++) {
            survey_instruction(&survey, &function->code.items[at]);
            if (opcode_is_jump(function->code.items[at].opcode)) survey_jump(&survey, at);
        }
    }
    free(survey.first_definition);
    free(survey.uses);
    return survey.facts;
}
