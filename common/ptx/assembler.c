/** @file
 * Foretells what ptxas makes of each access, by rules that were read off its machine code.
 *
 * - Neighbouring loads or stores of shared memory become one of 8 or 16 bytes, if their address is
 *   known to be aligned and nothing that could disturb them lies between.
 * - A vector load of which at most half is used takes only those parts.
 * - Integer atomics on an address that is known to be the same in all lanes become one atomic.
 * - Shared memory has no atomic for floats or 64-bit arithmetic, so those become loops.
 */
#include <stdlib.h>

#include "ptx/facts.h"
#include "ptx/passes.h"

enum { WORD = 4, WIDEST = 16, WORDS = WIDEST / WORD };
/** A branch round this few instructions becomes a predicate on each. */
enum { MOST_PREDICATED = 8 };
enum { FIRST_TO_REDUCE_WARPS = 80, FARTHEST_NEIGHBOUR = 256 };

typedef struct {
    const PtxModule *module;
    const PtxFunction *function;
    const SlotFact *facts;
    AccessForm *forms;
    uint32_t *first_entry; ///< For each instruction, 1 + the first jump to it; or 0.
} Assembly;

static FormKind atomic_form(const Assembly *assembly, const Instruction *i) {
    const SlotFact operand = assembly->facts[i->b];
    const bool is_recent = assembly->module->target >= FIRST_TO_REDUCE_WARPS;
    const bool counts = i->mode == ATOMIC_INC && operand.is_constant && operand.low == UINT32_MAX;
    const bool adds = (i->mode == ATOMIC_ADD || counts) && !type_is_float(i->type);
    const bool is_blind = instruction_is_blind(i);
    if (i->space == SPACE_SHARED && i->mode < ATOMIC_EXCH) {
        if (type_is_float(i->type) || i->size != WORD) return FORM_SWAP_LOOP;
        if (is_recent && is_blind && (counts || (adds && operand.is_constant && operand.low == 1)))
            return FORM_COUNTED_LANES;
    }
    if (assembly->facts[i->a].varies) return FORM_AS_WRITTEN;
    if (adds && !operand.varies) return FORM_ONE_LANE;
    const bool reduces =
        adds || (instruction_commutes(i) && i->mode != ATOMIC_INC && i->mode != ATOMIC_DEC);
    if (i->size != WORD || !reduces) return FORM_AS_WRITTEN;
    return is_blind && is_recent ? FORM_ONE_LANE : FORM_ONE_IF_WHOLE;
}

/** The simulator runs a vector atomic element by element, but to a card it is one access. */
static AccessForm vector_form(const Instruction *element) {
    const uint32_t span = instruction_span(element);
    return (AccessForm){span ? FORM_RESIZED : FORM_ABSORBED, (uint8_t)span, 0, 0};
}

/** The parts that are used are read from the frame just after it. */
static AccessForm narrowed_form(const Instruction *load) {
    uint32_t used = 0;
    for (const Instruction *get = load + 1; get->opcode == OP_GET; get++) {
        const uint32_t at = (uint32_t)(get->offset - load->vector);
        if (at < load->size) used |= (type_size(get->type) > WORD ? 3U : 1U) << at / WORD;
    }
    const int32_t count = __builtin_popcount(used);
    if (load->mode != STRENGTH_PLAIN || !used || 2 * count * WORD > load->size)
        return (AccessForm){0};
    const int8_t first = (int8_t)(WORD * __builtin_ctz(used));
    if (count == 1 || used == 0x3 || used == 0xC)
        return (AccessForm){FORM_RESIZED, (uint8_t)(count * WORD), first, 0};
    return (AccessForm){FORM_SPLIT, WORD, first, (int8_t)(WORD * (31 - __builtin_clz(used)))};
}

static bool may_widen(const Instruction *i) {
    return (i->opcode == OP_LOAD || i->opcode == OP_STORE) && i->space == SPACE_SHARED &&
           i->mode == STRENGTH_PLAIN && !(i->flags & FLAG_VECTOR) && i->size >= WORD;
}

/** False unless ptxas can tell how far the other's address lies from the first's. */
static bool find_distance(const Assembly *assembly, const Instruction *first,
                          const Instruction *other, int32_t *distance) {
    const SlotFact a = assembly->facts[first->a], b = assembly->facts[other->a];
    *distance = other->offset - first->offset + (int32_t)(b.low - a.low);
    return first->a == other->a || (a.is_constant && b.is_constant);
}

/** Exact division and roots call a routine in rare cases, and that ends a stretch of code. */
static bool calls_routine(const Instruction *i) {
    return i->opcode == OP_FLOAT && !(i->flags & FLAG_APPROXIMATE) && i->mode >= FLOAT_DIVIDE &&
           i->mode <= FLOAT_RECIPROCAL_ROOT;
}

/** Whether accesses from `at` on can no longer join the one at `from`. */
static bool ends_neighbourhood(const Assembly *assembly, uint32_t from, uint32_t at) {
    const Instruction *first = &assembly->function->code.items[from], *i = first + (at - from);
    if (assembly->first_entry[at] && assembly->first_entry[at] <= from) return true;
    if (i[-1].d == first->a && first->a != SLOT_ZERO) return true;
    if (opcode_is_jump(i->opcode))
        return first->opcode == OP_STORE || i->opcode == OP_JUMP || i->target <= at ||
               i->target > at + MOST_PREDICATED;
    if (!opcode_is_access(i->opcode))
        return calls_routine(i) ||
               (i->opcode > OP_PUT && (i->opcode != OP_WARP || i->mode == WARP_SYNC));
    if (i->space != SPACE_SHARED && i->space != SPACE_GENERIC) return false;
    int32_t distance = 0;
    return i->opcode != first->opcode ||
           (i->opcode == OP_STORE && !find_distance(assembly, first, i, &distance));
}

/** Tries to make one access of `size` bytes out of the one at `from` and its later neighbours. */
static bool widen(const Assembly *assembly, uint32_t from, uint32_t size) {
    const Instruction *code = assembly->function->code.items, *first = &code[from];
    const SlotFact base = assembly->facts[first->a];
    if (size <= first->size || size > 1U << base.bits) return false;
    const int32_t past = (int32_t)((base.low + (uint32_t)first->offset) % size);
    uint32_t members[WORDS] = {0}, bytes = first->size; // Each is 1 + its place in the code.
    members[past / WORD] = from + 1;
    const uint32_t end = MIN(assembly->function->code.count, from + FARTHEST_NEIGHBOUR);
    for (uint32_t at = from + 1; at < end && !ends_neighbourhood(assembly, from, at); at++) {
        int32_t distance = 0;
        if (!may_widen(&code[at]) || code[at].size != first->size || assembly->forms[at].kind ||
            !find_distance(assembly, first, &code[at], &distance) ||
            (uint32_t)(past + distance) >= size || members[(past + distance) / WORD])
            continue;
        members[(past + distance) / WORD] = at + 1;
        bytes += first->size;
    }
    // A load may fetch one word in four that nobody wants.
    if (bytes + (first->opcode == OP_LOAD && size == WIDEST ? WORD : 0) < size) return false;
    for (uint32_t i = 0; i < WORDS; i++)
        if (members[i]) assembly->forms[members[i] - 1].kind = FORM_ABSORBED;
    assembly->forms[from] = (AccessForm){FORM_RESIZED, (uint8_t)size, (int8_t)-past, 0};
    return true;
}

void foretell_forms(PtxModule *module, PtxFunction *function) {
    const uint32_t count = function->code.count;
    const Instruction *code = function->code.items;
    SlotFact *facts = find_slot_facts(module, function);
    const Assembly assembly = {module, function, facts,
                               arena_allocate(&module->arena, count, sizeof(AccessForm)),
                               allocate(count, sizeof(uint32_t))};
    for (uint32_t at = count; at--;) {
        if (!opcode_is_jump(code[at].opcode)) continue;
        uint32_t *entry = &assembly.first_entry[code[at].target];
        *entry = code[at].target <= at || *entry == 1 ? 1 : at + 1;
    }
    for (uint32_t at = 0; at < count; at++) {
        const Instruction *i = &code[at];
        if (instruction_is_vector_element(i))
            assembly.forms[at] = vector_form(i);
        else if (i->opcode == OP_ATOMIC)
            assembly.forms[at].kind = (uint8_t)atomic_form(&assembly, i);
        else if (i->opcode == OP_LOAD && i->flags & FLAG_VECTOR)
            assembly.forms[at] = narrowed_form(i);
        else if (may_widen(i) && !assembly.forms[at].kind && !widen(&assembly, at, WIDEST))
            widen(&assembly, at, WIDEST / 2);
    }
    function->forms = assembly.forms;
    free(assembly.first_entry);
    free(facts);
}
