/** @file
 * The pass that marks the user's local variables as having no value when their function starts.
 *
 * `-G` writes no instruction for `float sum;`. If the variable lies in the depot, the debugging
 * sections say where. If it lies in a register, all that shows is a way from the function's start
 * to a read of that register with no write on it. Such ways are found for 64 registers at a time:
 * each instruction gets a word with a bit for each that may still be unwritten there.
 *
 * Whether a thread takes that way, and uses what it reads, is for the simulator to see.
 */
#include <stdlib.h>
#include <string.h>

#include "ptx/passes.h"

enum { BATCH = 64 };

typedef VECTOR(Instruction) Marks;

/** A value that is computed is computed before every read. Only moves bring together paths on which
 * a variable is set and is not. */
static bool may_be_unset(const PtxFunction *function, const SlotUse *use, const uint32_t *stretch) {
    if (!use->starts_unset || use->is_pinned || !use->uses) return false;
    if (!use->definitions) return true;
    const bool is_set_nearby =
        use->first_use > use->definition && stretch[use->last_use] == stretch[use->definition];
    return function->code.items[use->definition].opcode == OP_MOVE && !is_set_nearby;
}

static bool spread(uint64_t *to, uint64_t unwritten) {
    const bool grows = unwritten & ~*to;
    *to |= unwritten;
    return grows;
}

/** For each instruction, the `bits` of the slots that may be unwritten before it. To free(). */
static uint64_t *find_unwritten(const PtxFunction *function, const uint64_t *bits) {
    uint64_t *before = allocate(function->code.count + 1, sizeof *before);
    before[0] = UINT64_MAX;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = 0; i < function->code.count; i++) {
            const Instruction *instruction = &function->code.items[i];
            const uint64_t after = before[i] & ~bits[instruction->d];
            if (opcode_is_jump(instruction->opcode))
                has_grown |=
                    spread(&before[instruction->target], after) && instruction->target <= i;
            if (instruction->opcode != OP_JUMP && instruction->opcode != OP_RETURN)
                spread(&before[i + 1], after);
        }
    }
    return before;
}

static bool is_users(const PtxModule *module, PtxLocation location) {
    return !module->files.items[location.file].is_library;
}

/** The sections may know it only by a register that it is moved to, and leave out one that is never
 * set at all. */
static PtxDeclared variable_in(const PtxModule *module, const PtxFunction *function, uint32_t slot,
                               uint32_t first_read) {
    const Instruction *read = &function->code.items[first_read];
    const uint32_t homes[] = {slot, read->opcode == OP_MOVE ? read->d : slot};
    for (uint32_t k = 0; k < COUNT_OF(homes); k++)
        for (uint32_t i = 0; i < function->declared.count; i++)
            if (function->declared.items[i].offset == 8 * (int32_t)homes[k])
                return function->declared.items[i];
    return (PtxDeclared){.location =
                             module->locations.items[function->locations.items[first_read]]};
}

static void mark_slot(PtxModule *module, const PtxFunction *function, uint32_t slot,
                      uint32_t first_read, Marks *marks) {
    const PtxDeclared variable = variable_in(module, function, slot, first_read);
    if (!is_users(module, variable.location)) return;
    PUSH(*marks, (Instruction){.opcode = OP_UNSET, .d = slot, .local = module->unset.count});
    PUSH(module->unset, variable);
}

static void mark_batch(PtxModule *module, PtxFunction *function, uint64_t *bits, Marks *marks) {
    uint64_t *before = find_unwritten(function, bits);
    for (uint32_t i = 0; i < function->code.count; i++) {
        uint32_t *sources[4];
        for (uint32_t k = instruction_sources(&function->code.items[i], sources); k--;) {
            if (!(bits[*sources[k]] & before[i])) continue;
            bits[*sources[k]] = 0;
            mark_slot(module, function, *sources[k], i, marks);
        }
    }
    memset(bits, 0, function->slots.count * sizeof *bits);
    free(before);
}

static void mark_registers(PtxModule *module, PtxFunction *function, Marks *marks) {
    SlotUse *uses = find_slot_uses(function, 0);
    uint32_t *stretch = number_stretches(function);
    uint64_t *bits = allocate(function->slots.count, sizeof *bits);
    uint32_t taken = 0;
    for (uint32_t slot = SLOT_FIRST_FREE; slot < function->slots.count; slot++) {
        if (!may_be_unset(function, &uses[slot], stretch)) continue;
        bits[slot] = UINT64_C(1) << taken % BATCH;
        if (++taken % BATCH == 0) mark_batch(module, function, bits, marks);
    }
    if (taken % BATCH) mark_batch(module, function, bits, marks);
    free(bits);
    free(stretch);
    free(uses);
}

static void put_first(PtxFunction *function, const Marks *marks) {
    const uint32_t count = function->code.count;
    for (uint32_t i = 0; i < marks->count; i++) {
        PUSH(function->code, (Instruction){0});
        PUSH(function->locations, 0);
    }
    for (uint32_t i = count + marks->count; i--;) {
        const bool is_mark = i < marks->count;
        Instruction *moved = &function->code.items[i];
        *moved = is_mark ? marks->items[i] : function->code.items[i - marks->count];
        function->locations.items[i] =
            is_mark ? function->location : function->locations.items[i - marks->count];
        if (opcode_is_jump(moved->opcode)) moved->target += marks->count;
    }
}

void mark_unset_locals(PtxModule *module, PtxFunction *function) {
    // The optimiser, and libraries, pass unset values about on purpose.
    if (!function->is_debug_build || !is_users(module, module->locations.items[function->location]))
        return;
    Marks marks = {0};
    for (uint32_t i = 0; i < function->declared.count; i++) {
        const PtxDeclared *variable = &function->declared.items[i];
        if (variable->offset >= 0 || !is_users(module, variable->location)) continue;
        PUSH(marks, (Instruction){.opcode = OP_UNSET_BYTES,
                                  .offset = variable->offset,
                                  .local = module->unset.count});
        PUSH(module->unset, *variable);
    }
    mark_registers(module, function, &marks);
    put_first(function, &marks);
    free(marks.items);
}
