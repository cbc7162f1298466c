/** @file
 * The pass that replaces calls of small functions by their code.
 */
#include <stdlib.h>

#include "ptx/passes.h"

enum {
    MOST_CALLEE_INSTRUCTIONS = 200,
    MOST_CALLEE_BYTES = 512,
    MOST_CALLER_INSTRUCTIONS = 20000,
};

typedef struct {
    PtxModule *module;
    PtxFunction *caller;
    uint32_t own_bytes;  ///< Inlined code keeps its arrays below these; no two are live at once.
    uint32_t first_slot; ///< Where the slots of the current callee begin.
    uint32_t call_location;
} Inlining;

static bool same_shape(FrameRange a, FrameRange b) {
    return a.size == b.size && (a.offset < 0) == (b.offset < 0);
}

static bool can_inline(const PtxCall *call) {
    const PtxFunction *callee = call->callee;
    if (!callee || !callee->is_defined || callee->code.count > MOST_CALLEE_INSTRUCTIONS ||
        callee->bytes_below > MOST_CALLEE_BYTES ||
        callee->parameters.count != call->argument_count ||
        !same_shape(call->result, callee->result))
        return false;
    for (uint32_t i = 0; i < call->argument_count; i++)
        if (!same_shape(call->arguments[i], callee->parameters.items[i])) return false;
    for (uint32_t i = 0; i < callee->code.count; i++)
        if (callee->code.items[i].opcode == OP_CALL) return false;
    return true;
}

static void append(PtxFunction *function, Instruction instruction, uint32_t location) {
    PUSH(function->code, instruction);
    PUSH(function->locations, location);
}

static uint32_t moved_slot(const Inlining *inlining, uint32_t slot) {
    return slot < SLOT_FIRST_FREE ? slot : slot + inlining->first_slot;
}

static int32_t moved_offset(const Inlining *inlining, int32_t offset) {
    return offset < 0 ? offset - (int32_t)inlining->own_bytes
                      : offset + 8 * (int32_t)inlining->first_slot;
}

/** The callee's location, with the call at the end of its chain. */
static uint32_t moved_location(const Inlining *inlining, uint32_t index, uint32_t depth) {
    if (index == 0 || depth > 100) return inlining->call_location;
    PtxLocation location = inlining->module->locations.items[index];
    location.inlined_at = moved_location(inlining, location.inlined_at, depth + 1);
    PUSH(inlining->module->locations, location);
    return inlining->module->locations.count - 1;
}

static void append_copy(const Inlining *inlining, int32_t to, int32_t from, uint32_t size) {
    PtxFunction *caller = inlining->caller;
    if (size && to >= 0) {
        append(caller,
               (Instruction){.opcode = OP_MOVE, .d = (uint32_t)to / 8, .a = (uint32_t)from / 8},
               inlining->call_location);
        return;
    }
    for (int32_t done = 0; done < (int32_t)size; done += 8) {
        const uint32_t slot = caller->slots.count;
        PUSH(caller->slots, SLOT_POISON);
        append(caller,
               (Instruction){.opcode = OP_GET, .type = TYPE_U64, .d = slot, .offset = from + done},
               inlining->call_location);
        append(caller,
               (Instruction){.opcode = OP_PUT, .type = TYPE_U64, .b = slot, .offset = to + done},
               inlining->call_location);
    }
}

static void append_body(const Inlining *inlining, const PtxFunction *callee) {
    const uint32_t start = inlining->caller->code.count;
    for (uint32_t i = 0; i < callee->kept.count; i++) {
        KeptVariable moved = callee->kept.items[i];
        moved.declared.offset = moved_offset(inlining, moved.declared.offset);
        moved.scope = (CodeRange){moved.scope.begin + start, moved.scope.end + start};
        PUSH(inlining->caller->kept, moved);
    }
    uint32_t location = 0;
    for (uint32_t i = 0; i < callee->code.count; i++) {
        Instruction copy = callee->code.items[i];
        uint32_t *sources[4];
        for (uint32_t k = instruction_sources(&copy, sources); k--;)
            *sources[k] = moved_slot(inlining, *sources[k]);
        copy.d = moved_slot(inlining, copy.d);
        if (copy.opcode == OP_RETURN)
            copy = (Instruction){.opcode = OP_JUMP, .target = callee->code.count};
        if (opcode_is_jump(copy.opcode)) copy.target += start;
        if (copy.opcode == OP_FRAME_ADDRESS || copy.opcode == OP_GET || copy.opcode == OP_PUT ||
            copy.opcode == OP_UNSET_BYTES)
            copy.offset = moved_offset(inlining, copy.offset);
        if (copy.flags & FLAG_VECTOR) copy.vector = moved_offset(inlining, copy.vector);
        if (i == 0 || callee->locations.items[i] != callee->locations.items[i - 1])
            location = moved_location(inlining, callee->locations.items[i], 0);
        append(inlining->caller, copy, location);
    }
}

static void append_callee(Inlining *inlining, const PtxCall *call) {
    PtxFunction *caller = inlining->caller;
    const PtxFunction *callee = call->callee;
    inlining->first_slot = caller->slots.count;
    for (uint32_t i = 0; i < callee->slots.count; i++) PUSH(caller->slots, callee->slots.items[i]);
    caller->bytes_below = MAX(caller->bytes_below, inlining->own_bytes + callee->bytes_below);
    for (uint32_t i = 0; i < callee->addressable.count; i++) {
        Addressable moved = callee->addressable.items[i];
        moved.range.offset = moved_offset(inlining, moved.range.offset);
        ptx_add_addressable(caller, moved);
    }
    for (uint32_t i = 0; i < call->argument_count; i++)
        append_copy(inlining, moved_offset(inlining, callee->parameters.items[i].offset),
                    call->arguments[i].offset, call->arguments[i].size);
    append_body(inlining, callee);
    append_copy(inlining, call->result.offset, moved_offset(inlining, callee->result.offset),
                call->result.size);
}

void inline_calls(PtxModule *module, PtxFunction *function) {
    const PtxFunction old = *function;
    Inlining inlining = {module, function, function->bytes_below, 0, 0};
    uint32_t *moved_to = allocate(old.code.count, sizeof(uint32_t));
    function->code.items = NULL;
    function->locations.items = NULL;
    function->code.count = function->code.capacity = 0;
    function->locations.count = function->locations.capacity = 0;

    for (uint32_t i = 0; i < old.code.count; i++) {
        const Instruction *instruction = &old.code.items[i];
        PtxCall *call =
            instruction->opcode == OP_CALL ? &old.calls.items[instruction->target] : NULL;
        moved_to[i] = function->code.count;
        if (call && call->callee != function && function->code.count < MOST_CALLER_INSTRUCTIONS &&
            can_inline(call)) {
            inlining.call_location = old.locations.items[i];
            append_callee(&inlining, call);
            // The callee stays on record, for the shared variables that it uses.
            *call = (PtxCall){.callee = call->callee};
        } else {
            append(function, *instruction, old.locations.items[i]);
        }
    }
    for (uint32_t i = 0; i < old.code.count; i++)
        if (opcode_is_jump(old.code.items[i].opcode))
            function->code.items[moved_to[i]].target = moved_to[old.code.items[i].target];
    move_scopes(function, old.kept.count, moved_to, old.code.count);
    free(moved_to);
    free(old.code.items);
    free(old.locations.items);
}
