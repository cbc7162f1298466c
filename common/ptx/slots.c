/** @file
 * Where slots are written and read, and the pass that renumbers them.
 */
#include <stdlib.h>

#include "base/random.h"
#include "ptx/passes.h"

typedef void RangeVisitor(FrameRange *range, void *context);

static void visit_pinned_ranges(PtxFunction *function, RangeVisitor *visit, void *context) {
    visit(&function->result, context);
    for (uint32_t i = 0; i < function->parameters.count; i++)
        visit(&function->parameters.items[i], context);
    for (uint32_t i = 0; i < function->calls.count; i++) {
        PtxCall *call = &function->calls.items[i];
        visit(&call->result, context);
        for (uint32_t k = 0; k < call->argument_count; k++) visit(&call->arguments[k], context);
    }
}

static void pin(FrameRange *range, void *uses) {
    if (range->offset > 0) ((SlotUse *)uses)[range->offset / 8].is_pinned = true;
}

SlotUse *find_slot_uses(PtxFunction *function, uint32_t spare) {
    SlotUse *uses = allocate(function->slots.count + spare, sizeof *uses);
    uses[SLOT_DISCARD].is_pinned = true;
    visit_pinned_ranges(function, pin, uses);
    for (uint32_t i = 0; i < function->kept.count; i++) {
        const int32_t offset = function->kept.items[i].declared.offset;
        if (offset > 0) uses[offset / 8].is_kept = true;
    }
    for (uint32_t slot = 0; slot < function->slots.count; slot++)
        uses[slot].starts_unset = function->slots.items[slot] == SLOT_POISON;
    for (uint32_t i = 0; i < function->code.count; i++) {
        Instruction *instruction = &function->code.items[i];
        uint32_t *sources[4];
        for (uint32_t k = instruction_sources(instruction, sources); k--;) {
            SlotUse *use = &uses[*sources[k]];
            if (use->uses++ == 0) use->first_use = i;
            use->last_use = i;
        }
        if (instruction->d == SLOT_ZERO) continue;
        uses[instruction->d].definitions++;
        uses[instruction->d].definition = i;
    }
    return uses;
}

enum { CONSTANT_BUCKETS = 256 };

typedef struct {
    const PtxFunction *function;
    const SlotUse *uses;
    uint32_t *renamed; ///< 0 until a slot has its new number.
    VECTOR(uint64_t) slots;
    uint32_t constants[CONSTANT_BUCKETS]; ///< A cache: a miss only costs a second slot.
} Packing;

static uint32_t new_number(Packing *packing, uint32_t slot) {
    if (slot < SLOT_FIRST_FREE) return slot;
    if (packing->renamed[slot]) return packing->renamed[slot];
    const uint64_t value = packing->function->slots.items[slot];
    if (slot_is_constant(&packing->uses[slot])) {
        uint32_t *cached = &packing->constants[hash_combine(0, value) % CONSTANT_BUCKETS];
        if (packing->slots.items[*cached] == value) return *cached;
        *cached = packing->slots.count;
    }
    PUSH(packing->slots, value);
    return packing->renamed[slot] = packing->slots.count - 1;
}

static void renumber_offset(int32_t *offset, Packing *packing) {
    if (*offset > 0) *offset = 8 * (int32_t)new_number(packing, (uint32_t)*offset / 8);
}

static void renumber_range(FrameRange *range, void *packing) {
    renumber_offset(&range->offset, packing);
}

/** For each slot, whether it is written once and read only before the next jump target. */
static bool *find_short_lived(const PtxFunction *function, const SlotUse *uses) {
    uint32_t *stretch = number_stretches(function);
    bool *is_short = allocate(function->slots.count, sizeof(bool));
    for (uint32_t slot = SLOT_FIRST_FREE; slot < function->slots.count; slot++) {
        const SlotUse *use = &uses[slot];
        is_short[slot] = slot_is_set_once(use) && use->first_use > use->definition &&
                         stretch[use->last_use] == stretch[use->definition];
    }
    free(stretch);
    return is_short;
}

void pack_slots(PtxFunction *function, bool reuse) {
    SlotUse *uses = find_slot_uses(function, 0);
    bool *is_short = find_short_lived(function, uses);
    Packing packing = {function, uses, allocate(function->slots.count, sizeof(uint32_t)), {0}, {0}};
    VECTOR(uint32_t) vacant = {0};
    PUSH(packing.slots, 0);
    PUSH(packing.slots, SLOT_POISON);
    visit_pinned_ranges(function, renumber_range, &packing);
    for (uint32_t i = 0; i < function->kept.count; i++)
        renumber_offset(&function->kept.items[i].declared.offset, &packing);

    for (uint32_t i = 0; i < function->code.count; i++) {
        Instruction *instruction = &function->code.items[i];
        // The result is placed first, so it never shares a slot with one of its own sources.
        if (is_short[instruction->d] && vacant.count)
            packing.renamed[instruction->d] = vacant.items[--vacant.count];
        instruction->d = new_number(&packing, instruction->d);
        uint32_t *sources[4];
        for (uint32_t k = instruction_sources(instruction, sources); k--;) {
            const uint32_t old = *sources[k];
            *sources[k] = new_number(&packing, old);
            if (!reuse || !is_short[old] || uses[old].last_use != i) continue;
            is_short[old] = false;
            PUSH(vacant, *sources[k]);
        }
    }
    function->slots.count = 0;
    for (uint32_t i = 0; i < packing.slots.count; i++)
        PUSH(function->slots, packing.slots.items[i]);
    free(packing.slots.items);
    free(packing.renamed);
    free(vacant.items);
    free(is_short);
    free(uses);
}
