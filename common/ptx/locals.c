/** @file
 * Gives each local variable addresses of its own. A `-G` function keeps all its locals in one
 * depot, where running off one lands in the next. nvcc makes every pointer to one by adding the
 * variable's offset to `%SP`, so that sum can be marked with the variable's number.
 */
#include "ptx/decode.h"

static bool is_depot_pointer(const Statement *statement, uint32_t slot) {
    static const Span names[] = {{"%SP", 3}, {"%SPL", 4}};
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        Symbol symbol;
        if (find_symbol(statement, names[i], SYMBOL_REGISTER, &symbol) && symbol.value == slot)
            return true;
    }
    return false;
}

/** The largest variable that starts there; NULL if there is none, or if a size is not known. */
static const DebugLocal *variable_at(const Parser *parser, uint64_t offset) {
    const DebugLocal *largest = NULL;
    for (uint32_t i = 0; i < parser->debug_locals.count; i++) {
        const DebugLocal *local = &parser->debug_locals.items[i];
        if (local->offset != offset || !spans_equal(local->depot, parser->depot)) continue;
        if (!local->size) return NULL;
        if (!largest || local->size > largest->size) largest = local;
    }
    return largest;
}

/** 0 once the numbers have run out. */
static uint32_t number_for(Parser *parser, const DebugLocal *local, FrameRange range) {
    PtxModule *module = parser->module;
    PtxFunction *function = parser->function;
    for (uint32_t i = 0; i < function->addressable.count; i++) {
        const Addressable *known = &function->addressable.items[i];
        if (known->local && known->range.offset == range.offset) return known->local;
    }
    if (module->locals.count == MOST_LOCALS) return 0;
    // nvcc calls the variables that it adds `__T0` and so on.
    const bool is_named = local->name && !starts_with(local->name, "__T");
    PUSH(
        module->locals,
        (PtxLocal){is_named ? arena_string(&module->arena, local->name, strlen(local->name)) : NULL,
                   local->element_size});
    ptx_add_addressable(function, (Addressable){range, module->locals.count - 1});
    return module->locals.count - 1;
}

bool emit_local_address(Statement *statement, uint32_t d, uint32_t a, const Term *addend) {
    Parser *parser = statement->parser;
    Symbol depot;
    if (addend->name.length || !parser->debug_locals.count || !is_depot_pointer(statement, a) ||
        !find_symbol(statement, parser->depot, SYMBOL_FRAME, &depot))
        return false;
    const DebugLocal *local = variable_at(parser, addend->number.bits);
    if (!local || depot.range.offset >= 0 || local->offset + local->size > depot.range.size)
        return false;
    const FrameRange range = {depot.range.offset + (int32_t)local->offset, local->size};
    emit(statement, (Instruction){.opcode = OP_FRAME_ADDRESS,
                                  .d = d,
                                  .offset = range.offset,
                                  .local = number_for(parser, local, range)});
    return true;
}
