/** @file
 * The pass that gives each of the user's variables one place, where its value can be looked up.
 *
 * Under `-G` a variable wanders: `old` is in %r1, then in %r40, then in %r5, and later passes drop
 * or reuse each of them. So it gets a slot of its own, and a move into that slot wherever it enters
 * a register, and wherever that register is written while it stays there:
 *
 *     %r5 = CAS ...              %r5 = CAS ...
 *     old enters %r5      ->     old = %r5
 *
 * Nothing reads the slot. A variable in the depot has one place already.
 */
#include <stdlib.h>

#include "ptx/passes.h"

void move_scopes(PtxFunction *function, uint32_t kept_count, const uint32_t *moved_to,
                 uint32_t old_count) {
    for (uint32_t i = 0; i < kept_count; i++) {
        CodeRange *scope = &function->kept.items[i].scope;
        scope->begin = scope->begin < old_count ? moved_to[scope->begin] : function->code.count;
        scope->end = scope->end < old_count ? moved_to[scope->end] : function->code.count;
    }
}

static bool is_users(const PtxModule *module, const KeptVariable *variable) {
    return !module->files.items[variable->declared.location.file].is_library;
}

static CodeRange shifted(CodeRange range, uint32_t shift) {
    return (CodeRange){range.begin + shift, range.end + shift};
}

static void append_copy(PtxFunction *function, const RegisterStay *stay, uint32_t location) {
    const int32_t offset = function->kept.items[stay->variable].declared.offset;
    PUSH(function->code,
         (Instruction){.opcode = OP_MOVE, .d = (uint32_t)offset / 8, .a = stay->slot});
    PUSH(function->locations, location);
}

/** A copy follows the instruction before its place, so a jump to that place passes it by: the
 * variable need not be in the same register on that other way. */
static void insert_copies(PtxFunction *function) {
    const PtxFunction old = *function;
    uint32_t *moved_to = allocate(old.code.count, sizeof(uint32_t));
    function->code.items = NULL;
    function->locations.items = NULL;
    function->code.count = function->code.capacity = 0;
    function->locations.count = function->locations.capacity = 0;
    for (uint32_t i = 0; i < old.code.count; i++) {
        moved_to[i] = function->code.count;
        PUSH(function->code, old.code.items[i]);
        PUSH(function->locations, old.locations.items[i]);
        for (uint32_t k = 0; k < old.stays.count; k++) {
            const RegisterStay *stay = &old.stays.items[k];
            const bool is_written =
                old.code.items[i].d == stay->slot && i >= stay->range.begin && i < stay->range.end;
            if (is_written || i + 1 == stay->range.begin)
                append_copy(function, stay, old.locations.items[i]);
        }
    }
    for (uint32_t i = 0; i < function->code.count; i++) {
        Instruction *jump = &function->code.items[i];
        if (opcode_is_jump(jump->opcode)) jump->target = moved_to[jump->target];
    }
    move_scopes(function, function->kept.count, moved_to, old.code.count);
    free(moved_to);
    free(old.code.items);
    free(old.locations.items);
}

/** Outer blocks first, and within one in the order of the source. */
static bool comes_before(const KeptVariable *a, const KeptVariable *b) {
    return a->scope.begin != b->scope.begin ? a->scope.begin < b->scope.begin
                                            : a->declared.location.line < b->declared.location.line;
}

static void sort_users_variables(const PtxModule *module, PtxFunction *function) {
    KeptVariable *const kept = function->kept.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->kept.count; i++) {
        const KeptVariable variable = kept[i];
        if (!is_users(module, &variable)) continue;
        uint32_t place = count++;
        for (; place && comes_before(&variable, &kept[place - 1]); place--)
            kept[place] = kept[place - 1];
        kept[place] = variable;
    }
    function->kept.count = count;
}

/** Before its first copy a variable could only hold what an earlier round of a loop left there. */
static void begin_at_first_copy(const PtxFunction *function, KeptVariable *variable) {
    uint32_t first = 0;
    while (first < variable->scope.end &&
           8 * (int32_t)function->code.items[first].d != variable->declared.offset)
        first++;
    variable->scope.begin = MAX(variable->scope.begin, first);
}

/** Where paths meet, nvcc first moves each one's value into a common register, and says that the
 * variable is there: even `x` in `c ? x : 10`, whose value the other path does not bring. */
static bool is_meeting_place(const PtxFunction *function, const SlotUse *uses,
                             const RegisterStay *stay) {
    const SlotUse *use = &uses[stay->slot];
    return stay->range.begin && use->definitions > 1 &&
           function->code.items[use->definition].opcode == OP_MOVE;
}

static void drop_needless_stays(const PtxModule *module, PtxFunction *function, uint32_t shift) {
    SlotUse *uses = find_slot_uses(function, 0);
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->stays.count; i++) {
        RegisterStay stay = function->stays.items[i];
        if (!is_users(module, &function->kept.items[stay.variable]) ||
            is_meeting_place(function, uses, &stay))
            continue;
        stay.range = shifted(stay.range, shift);
        function->stays.items[count++] = stay;
    }
    function->stays.count = count;
    free(uses);
}

void keep_variables(const PtxModule *module, PtxFunction *function, uint32_t shift) {
    if (!function->kept.count) return;
    for (uint32_t i = 0; i < function->kept.count; i++) {
        KeptVariable *variable = &function->kept.items[i];
        variable->scope = shifted(variable->scope, shift);
        if (variable->declared.offset || !is_users(module, variable)) continue;
        variable->declared.offset = 8 * (int32_t)function->slots.count;
        PUSH(function->slots, SLOT_POISON);
    }
    drop_needless_stays(module, function, shift);
    if (function->stays.count) insert_copies(function);
    function->stays.count = 0;
    sort_users_variables(module, function);
    for (uint32_t i = 0; i < function->kept.count; i++)
        if (function->kept.items[i].declared.offset > 0)
            begin_at_first_copy(function, &function->kept.items[i]);
}
