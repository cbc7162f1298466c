/** @file
 * Declarations, and the variables in global, constant and shared memory.
 */
#include "ptx/names.h"
#include "ptx/parser.h"

#define MOST_VARIABLE_BYTES (UINT64_C(1) << 36)

static uint64_t multiply_size(Parser *parser, uint64_t size, uint64_t factor) {
    if (factor && size > MOST_VARIABLE_BYTES / factor) parse_error(parser, "an array is too large");
    return size * factor;
}

void parse_declarator(Parser *parser, Declaration *declaration) {
    declaration->name = expect_name(parser);
    declaration->size = type_size(declaration->type);
    declaration->register_count = 0;
    declaration->is_array = false;
    if (take_token(parser, "<")) {
        const uint64_t count = expect_integer(parser);
        declaration->register_count = (uint32_t)MIN(count, MOST_SLOTS);
        expect(parser, ">");
    }
    while (take_token(parser, "[")) {
        declaration->is_array = true;
        const uint64_t count = at(parser, "]") ? 0 : expect_integer(parser);
        declaration->size = multiply_size(parser, declaration->size, count);
        expect(parser, "]");
    }
}

Declaration parse_declaration(Parser *parser) {
    Declaration declaration = {0};
    while (parser->token.kind == TOKEN_DIRECTIVE) {
        const Span word = parser->token.text;
        const Type type = type_from_name((Span){word.start + 1, word.length - 1});
        if (take_token(parser, ".align")) {
            declaration.alignment = (uint32_t)expect_integer(parser);
        } else if (take_token(parser, ".attribute")) {
            expect(parser, "(");
            declaration.is_managed = at(parser, ".managed");
            skip_past_token(parser, ")");
        } else if (type != TYPE_NONE) {
            declaration.type = type;
            advance(parser);
        } else if (!take_token(parser, ".ptr") && !take_token(parser, ".global") &&
                   !take_token(parser, ".shared") && !take_token(parser, ".const")) {
            parse_error(parser, "unsupported kind of variable");
        }
    }
    if (declaration.type == TYPE_NONE) parse_error(parser, "expected a type");
    parse_declarator(parser, &declaration);
    return declaration;
}

static uint64_t function_address(PtxModule *module, PtxFunction *function) {
    if (function->address) return function->address;
    const PtxModule *twin = module->twin;
    uint32_t place = module->by_address.count;
    for (uint32_t i = 0; twin && i < twin->by_address.count; i++) {
        const PtxFunction *other = twin->by_address.items[i];
        if (other && other->unit == function->unit && equals(other->symbol, function->symbol))
            place = i;
    }
    if (place == module->by_address.count) PUSH(module->by_address, NULL);
    module->by_address.items[place] = function;
    return function->address = WINDOW_FUNCTIONS + place;
}

uint64_t symbol_address(Parser *parser, const Symbol *symbol) {
    if (symbol->kind == SYMBOL_FUNCTION)
        return function_address(parser->module, parser->module->functions.items[symbol->value]);
    const PtxVariable *variable = &parser->module->variables.items[symbol->value];
    if (variable->space != SPACE_SHARED) return variable->address;
    if (parser->function) PUSH(parser->function->shared_variables, symbol->value);
    return variable->address - WINDOW_SHARED;
}

/** `name` or `generic(name)`, perhaps plus an offset. */
static uint64_t parse_initial_address(Parser *parser) {
    const bool is_wrapped = take_token(parser, "generic");
    if (is_wrapped) expect(parser, "(");
    Symbol symbol;
    if (!symbols_find(&parser->symbols, expect_name(parser), &symbol) ||
        (symbol.kind != SYMBOL_VARIABLE && symbol.kind != SYMBOL_FUNCTION))
        parse_error(parser, "an initial value names nothing known");
    if (is_wrapped) expect(parser, ")");
    const uint64_t address = symbol_address(parser, &symbol);
    return address + (take_token(parser, "+") ? expect_integer(parser) : 0);
}

static uint64_t parse_initial_value(Parser *parser, Type type) {
    if (parser->token.kind == TOKEN_NAME) return parse_initial_address(parser);
    const Number number = expect_number(parser);
    if (!number.bits || !take_token(parser, "(")) return number_as(number, type);
    // `0xFF00(name)` is one byte of an address, in a packed structure.
    const uint64_t address = parse_initial_address(parser);
    expect(parser, ")");
    return (address & number.bits) >> __builtin_ctzll(number.bits);
}

static void parse_initializer(Parser *parser, Type type) {
    uint32_t depth = 0;
    do {
        while (take_token(parser, "{")) depth++;
        if (!at(parser, "}")) {
            const uint64_t value = parse_initial_value(parser, type);
            text_append_bytes(&parser->initial_bytes, &value, type_size(type));
        }
        while (depth && take_token(parser, "}")) depth--;
    } while (depth && take_token(parser, ","));
}

static uint64_t choose_address(Parser *parser, Space space, bool is_dynamic, uint64_t size) {
    PtxModule *module = parser->module;
    if (space == SPACE_SHARED) {
        const uint32_t number = is_dynamic ? DYNAMIC_SHARED_NUMBER : module->shared_count++;
        if (number >> (32 - SHARED_STRIDE_BITS) || size >> (SHARED_STRIDE_BITS - 1))
            parse_error(parser, "too much shared memory");
        return WINDOW_SHARED + ((uint64_t)number << SHARED_STRIDE_BITS);
    }
    const uint64_t offset = module->variable_bytes + GUARD_BYTES;
    module->variable_bytes = offset + round_up(2 * size, GUARD_BYTES);
    if (module->variable_bytes >= WINDOW_VARIABLES - WINDOW_CONSTANTS)
        parse_error(parser, "too many variables");
    return (space == SPACE_CONSTANT ? WINDOW_CONSTANTS : WINDOW_VARIABLES) + offset;
}

/** NULL for a string literal: each build numbers those in its own way. */
static const PtxVariable *twin_of(const Parser *parser, const char *symbol, uint64_t size) {
    const PtxModule *twin = parser->module->twin;
    const PtxVariable *other =
        twin && *symbol != '$' ? ptx_find_variable(twin, parser->unit, symbol) : NULL;
    return other && (other->size == size || !size) ? other : NULL;
}

/** Units share one variable for each public name. */
static uint32_t find_or_add(Parser *parser, const Declaration *declaration, Space space,
                            bool is_public, bool is_dynamic) {
    PtxModule *module = parser->module;
    for (uint32_t i = 0; is_public && i < module->variables.count; i++) {
        const PtxVariable *other = &module->variables.items[i];
        if (other->is_public && other->space == space && span_is(declaration->name, other->symbol))
            return i;
    }
    const char *symbol =
        arena_string(&module->arena, declaration->name.start, declaration->name.length);
    const Span name = variable_name(symbol);
    const PtxVariable *twin = twin_of(parser, symbol, declaration->size);
    const PtxVariable variable = {
        .symbol = symbol,
        .name = arena_string(&module->arena, name.start, name.length),
        .unit = parser->unit,
        .space = space,
        .is_public = is_public,
        .address = twin && twin->space == space && space != SPACE_SHARED
                       ? twin->address
                       : choose_address(parser, space, is_dynamic, declaration->size),
        .type = twin ? twin->type : NULL,
    };
    PUSH(module->variables, variable);
    return module->variables.count - 1;
}

void parse_variable(Parser *parser, Space space, bool is_public, bool is_external) {
    const Declaration declaration = parse_declaration(parser);
    const bool is_dynamic = space == SPACE_SHARED && is_external && declaration.size == 0;
    const uint32_t index = find_or_add(parser, &declaration, space, is_public, is_dynamic);
    symbols_add(&parser->symbols,
                (Symbol){.name = declaration.name, .kind = SYMBOL_VARIABLE, .value = index});

    Text *bytes = &parser->initial_bytes;
    text_clear(bytes);
    if (take_token(parser, "=")) parse_initializer(parser, declaration.type);
    expect(parser, ";");

    PtxVariable *variable = &parser->module->variables.items[index];
    if (variable->is_defined || (is_external && !is_dynamic)) return;
    variable->is_defined = true;
    variable->is_managed = declaration.is_managed;
    variable->size = MAX(declaration.size, bytes->length);
    variable->alignment = MAX(declaration.alignment, type_size(declaration.type));
    variable->element_size = declaration.is_array ? 0 : (uint32_t)declaration.size;
    if (!variable->type) variable->type = debug_type_of(&parser->debug, declaration.name);
    variable->initial = arena_copy(&parser->module->arena, bytes->data, bytes->length, 1);
    variable->initial_size = bytes->length;
}
