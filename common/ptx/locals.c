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
static const DebugVariable *variable_at(const Parser *parser, uint64_t offset) {
    const DebugVariable *largest = NULL;
    for (uint32_t i = 0; i < parser->variables.count; i++) {
        const DebugVariable *local = &parser->variables.items[i];
        if (local->home != HOME_DEPOT || local->offset != offset) continue;
        if (!local->type) return NULL;
        if (!largest || local->type->size > largest->type->size) largest = local;
    }
    return largest;
}

/** False unless the variable lies wholly in the function's depot. */
static bool find_in_depot(const Parser *parser, const DebugVariable *local, FrameRange *range) {
    Symbol depot;
    if (!local || !local->type || !symbols_find(&parser->symbols, parser->depot, &depot) ||
        depot.kind != SYMBOL_FRAME || depot.range.offset >= 0 ||
        local->offset + local->type->size > depot.range.size)
        return false;
    *range = (FrameRange){depot.range.offset + (int32_t)local->offset, (uint32_t)local->type->size};
    return true;
}

/** 0 once the numbers have run out. */
static uint32_t number_for(Parser *parser, const DebugVariable *local, FrameRange range) {
    PtxModule *module = parser->module;
    PtxFunction *function = parser->function;
    for (uint32_t i = 0; i < function->addressable.count; i++) {
        const Addressable *known = &function->addressable.items[i];
        if (known->local && known->range.offset == range.offset) return known->local;
    }
    if (module->locals.count == MOST_LOCALS) return 0;
    PUSH(module->locals, (PtxLocal){local->name, local->type});
    ptx_add_addressable(function, (Addressable){range, module->locals.count - 1});
    return module->locals.count - 1;
}

bool emit_local_address(Statement *statement, uint32_t d, uint32_t a, const Term *addend) {
    Parser *parser = statement->parser;
    if (addend->name.length || !parser->variables.count || !is_depot_pointer(statement, a))
        return false;
    const DebugVariable *local = variable_at(parser, addend->number.bits);
    FrameRange range;
    if (!find_in_depot(parser, local, &range)) return false;
    emit(statement, (Instruction){.opcode = OP_FRAME_ADDRESS,
                                  .d = d,
                                  .offset = range.offset,
                                  .local = number_for(parser, local, range)});
    return true;
}

/** False for a variable that has no place in the frame. */
static bool find_offset(const Parser *parser, const DebugVariable *variable, int32_t *offset) {
    FrameRange range = {0};
    Symbol symbol;
    const Span name = {variable->register_name, (uint32_t)strlen(variable->register_name)};
    if (variable->home == HOME_DEPOT)
        find_in_depot(parser, variable, &range);
    else if (symbols_find(&parser->symbols, name, &symbol) && symbol.kind == SYMBOL_REGISTER)
        range.offset = 8 * (int32_t)symbol.value;
    *offset = range.offset;
    return range.offset != 0;
}

static CodeRange code_between(const Parser *parser, LabelRange labels) {
    CodeRange range = {0, parser->function->code.count};
    for (uint32_t i = 0; i < parser->seen_labels.count; i++) {
        const SeenLabel *label = &parser->seen_labels.items[i];
        if (labels.begin.length && spans_equal(label->name, labels.begin))
            range.begin = label->instruction;
        if (labels.end.length && spans_equal(label->name, labels.end))
            range.end = label->instruction;
    }
    return range;
}

static void note_kept(Parser *parser) {
    PtxFunction *function = parser->function;
    const DwarfEntry *latest = NULL;
    for (uint32_t i = 0; i < parser->variables.count; i++) {
        const DebugVariable *variable = &parser->variables.items[i];
        int32_t offset = 0;
        if (variable->home == HOME_ARGUMENT || !variable->name || !variable->line ||
            !variable->type || !find_offset(parser, variable, &offset) ||
            (offset > 0 && variable->type->encoding == ENCODING_NONE))
            continue;
        const PtxLocation location = {file_for_number(parser, variable->file), variable->line, 0};
        if (variable->entry != latest)
            PUSH(function->kept,
                 (KeptVariable){{variable->name, location, variable->type, MIN(offset, 0)},
                                code_between(parser, variable->scope)});
        latest = variable->entry;
        if (offset > 0)
            PUSH(function->stays, (RegisterStay){function->kept.count - 1, (uint32_t)offset / 8,
                                                 code_between(parser, variable->stay)});
    }
}

void note_declarations(Parser *parser) {
    PtxFunction *function = parser->function;
    if (parser->module->keeps_variables) note_kept(parser);
    for (uint32_t i = 0; i < parser->variables.count; i++) {
        const DebugVariable *variable = &parser->variables.items[i];
        if (!variable->line && variable->home != HOME_ARGUMENT) continue;
        PtxDeclared declared = {variable->name,
                                {file_for_number(parser, variable->file), variable->line, 0},
                                variable->home == HOME_REGISTER ? NULL : variable->type,
                                0};
        if (variable->home == HOME_ARGUMENT)
            PUSH(function->arguments, declared);
        else if (variable->name && !variable->is_parameter &&
                 find_offset(parser, variable, &declared.offset))
            PUSH(function->declared, declared);
    }
    if (function->arguments.count != function->parameters.count) function->arguments.count = 0;
}
