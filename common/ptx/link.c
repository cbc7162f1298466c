/** @file
 * Connects calls to functions, runs the passes, and sums up what each kernel uses.
 */
#include <stdlib.h>

#include "ptx/passes.h"

enum { MOST_INLINING_DEPTH = 100 };

static Builtin builtin_named(const char *symbol) {
    static const char *const names[] = {"", "vprintf", "__assertfail", "malloc", "free"};
    for (uint32_t i = 1; i < COUNT_OF(names); i++)
        if (equals(symbol, names[i])) return (Builtin)i;
    return BUILTIN_NONE;
}

static void connect_calls(const PtxModule *module, PtxFunction *function) {
    for (uint32_t i = 0; i < function->calls.count; i++) {
        PtxFunction **callee = &function->calls.items[i].callee;
        if (!*callee || (*callee)->is_defined) continue;
        PtxFunction *elsewhere = ptx_find_function(module, function->unit, (*callee)->symbol);
        if (elsewhere) *callee = elsewhere;
    }
}

/** Callees first, so that they are small by the time that they are inlined. */
static void improve(PtxModule *module, PtxFunction *function, bool *visited, uint32_t depth) {
    if (!function || !function->is_defined || visited[function->number] ||
        depth > MOST_INLINING_DEPTH)
        return;
    visited[function->number] = true;
    for (uint32_t i = 0; i < function->calls.count; i++)
        improve(module, function->calls.items[i].callee, visited, depth + 1);
    const uint32_t parsed_count = function->code.count;
    mark_unset_locals(module, function);
    keep_variables(module, function, function->code.count - parsed_count);
    inline_calls(module, function);
    simplify(function);
    pack_slots(function, false);
}

static bool orders_one_way(const Instruction *instruction) {
    const uint32_t both = ORDER_ACQUIRE | ORDER_RELEASE;
    if (instruction->opcode == OP_FENCE)
        return (instruction->order & both) != both || instruction->scope == SCOPE_BLOCK;
    return instruction->order ||
           (instruction->opcode == OP_STORE && instruction->mode != STRENGTH_PLAIN);
}

static uint32_t uses_of(const Instruction *instruction) {
    if (instruction->opcode == OP_WARP && instruction->mode == WARP_SYNC) return USES_SYNCWARP;
    if (instruction->opcode == OP_BARRIER) return USES_BARRIER;
    if (instruction->opcode == OP_ACTIVE_MASK) return USES_ACTIVE_MASK;
    if (opcode_is_async(instruction->opcode)) return USES_ASYNC | USES_FENCE;
    if (instruction->opcode != OP_FENCE && !opcode_is_access(instruction->opcode)) return 0;
    uint32_t uses = 0;
    if (instruction->opcode == OP_ATOMIC && instruction->mode == ATOMIC_CAS) uses |= USES_CAS;
    if (instruction->opcode != OP_FENCE && instruction->scope == SCOPE_BLOCK)
        uses |= USES_BLOCK_ATOMIC;
    if (instruction->opcode != OP_FENCE && instruction->order & ORDER_ACQUIRE)
        uses |= USES_ACQUIRING_ACCESS;
    if (instruction->opcode != OP_FENCE && instruction->size < 4) uses |= USES_NARROW_ACCESS;
    if (instruction->opcode == OP_LOAD && instruction->flags & FLAG_READ_ONLY)
        uses |= USES_READ_ONLY_CACHE;
    if (instruction->opcode == OP_ATOMIC
            ? !instruction_commutes(instruction) || instruction->mode != ATOMIC_ADD
            : instruction->mode != STRENGTH_PLAIN)
        uses |= USES_SIGNALS;
    if (instruction->scope == SCOPE_SYSTEM &&
        (instruction->opcode == OP_ATOMIC
             ? !instruction_is_blind(instruction)
             : instruction->opcode == OP_LOAD && instruction->mode == STRENGTH_ATOMIC))
        uses |= USES_SYSTEM_READ;
    if (instruction->scope == SCOPE_SYSTEM && instruction->order & ORDER_RELEASE)
        uses |= USES_SYSTEM_RELEASE;
    if (instruction->order) uses |= USES_FENCE;
    if (instruction->order & ORDER_SEQUENTIAL) uses |= USES_SEQUENTIAL_FENCE;
    if (orders_one_way(instruction)) uses |= USES_ONE_WAY_ORDER;
    if (instruction->order && instruction->scope == SCOPE_BLOCK) uses |= USES_BLOCK_FENCE;
    return uses;
}

static void finish(const PtxModule *module, PtxFunction *function) {
    if (!function->is_debug_build) lay_out_blocks(function);
    if (!function->is_debug_build && module->unrolls_loops) unroll_loops(function);
    mark_loads(function);
    for (uint32_t i = 0; i < function->code.count; i++) {
        Instruction *instruction = &function->code.items[i];
        if (opcode_is_site(instruction->opcode)) instruction->site = function->site_count++;
        function->uses |= uses_of(instruction);
    }
}

typedef VECTOR(const PtxFunction *) Functions;

static void reach(Functions *reached, bool *is_reached, const PtxFunction *function) {
    if (is_reached[function->number]) return;
    is_reached[function->number] = true;
    PUSH(*reached, function);
}

static Functions reachable_from(const PtxModule *module, const PtxFunction *kernel) {
    Functions reached = {0};
    bool *is_reached = allocate(module->functions.count, sizeof(bool));
    bool calls_indirectly = false;
    reach(&reached, is_reached, kernel);
    for (uint32_t i = 0; i < reached.count; i++) {
        for (uint32_t k = 0; k < reached.items[i]->calls.count; k++) {
            const PtxFunction *callee = reached.items[i]->calls.items[k].callee;
            if (callee) reach(&reached, is_reached, callee);
            if (callee || calls_indirectly) continue;
            calls_indirectly = true;
            for (uint32_t any = 0; any < module->functions.count; any++)
                if (module->functions.items[any]->address)
                    reach(&reached, is_reached, module->functions.items[any]);
        }
    }
    free(is_reached);
    return reached;
}

/** A callee that has been inlined is still listed, and there its atomic's result looks used. So
 * this follows only the calls that are left. */
static bool has_signals(const PtxFunction *function, bool *is_seen) {
    if (is_seen[function->number]) return false;
    is_seen[function->number] = true;
    bool has_any = function->uses & USES_SIGNALS;
    for (uint32_t i = 0; i < function->code.count && !has_any; i++) {
        const Instruction *call = &function->code.items[i];
        if (call->opcode != OP_CALL) continue;
        const PtxFunction *callee = function->calls.items[call->target].callee;
        has_any = !callee || has_signals(callee, is_seen);
    }
    return has_any;
}

static void sum_up_kernel(const PtxModule *module, PtxFunction *kernel) {
    Functions reached = reachable_from(module, kernel);
    bool *is_used = allocate(module->variables.count, sizeof(bool));
    bool *is_seen = allocate(module->functions.count, sizeof(bool));
    if (has_signals(kernel, is_seen)) kernel->uses |= USES_SIGNALS;
    free(is_seen);
    for (uint32_t i = 0; i < reached.count; i++) {
        const PtxFunction *function = reached.items[i];
        kernel->uses |= function->uses & ~(uint32_t)USES_SIGNALS;
        for (uint32_t k = 0; k < function->shared_variables.count; k++)
            is_used[function->shared_variables.items[k]] = true;
    }
    kernel->shared_variables.count = 0;
    for (uint32_t i = 0; i < module->variables.count; i++) {
        if (!is_used[i]) continue;
        PUSH(kernel->shared_variables, i);
        kernel->shared_bytes += (uint32_t)module->variables.items[i].size;
    }
    free(is_used);
    free(reached.items);

    const PtxFunction *twin =
        module->twin ? ptx_find_function(module->twin, kernel->unit, kernel->symbol) : NULL;
    if (!twin || twin->arguments.count != kernel->parameters.count) return;
    kernel->arguments.count = 0;
    for (uint32_t i = 0; i < twin->arguments.count; i++)
        PUSH(kernel->arguments, twin->arguments.items[i]);
}

void ptx_link(PtxModule *module) {
    PtxFunction **functions = module->functions.items;
    const uint32_t count = module->functions.count;
    bool *visited = allocate(count, sizeof(bool));
    for (uint32_t i = 0; i < count; i++) {
        if (!functions[i]->is_defined) functions[i]->builtin = builtin_named(functions[i]->symbol);
        connect_calls(module, functions[i]);
    }
    for (uint32_t i = 0; i < count; i++) improve(module, functions[i], visited, 0);
    for (uint32_t i = 0; i < count; i++)
        if (functions[i]->is_defined) finish(module, functions[i]);
    for (uint32_t i = 0; i < count; i++)
        if (functions[i]->is_kernel) sum_up_kernel(module, functions[i]);
    for (uint32_t i = 0; i < count; i++) {
        if (!functions[i]->is_defined) continue;
        if (!functions[i]->is_debug_build) foretell_forms(module, functions[i]);
        pack_slots(functions[i], true);
    }
    free(visited);
}
