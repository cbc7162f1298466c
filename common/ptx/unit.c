/** @file
 * The top level of a unit: its header, files, variables and function headings.
 */
#include <stdlib.h>

#include "ptx/names.h"
#include "ptx/parser.h"

/** Reads `(.param ..., .param ...)` if it is there, and gives each its place in the frame. */
static void parse_parameters(Parser *parser, FrameRanges *parameters) {
    if (!take_token(parser, "(") || take_token(parser, ")")) return;
    do {
        expect(parser, ".param");
        const Declaration declaration = parse_declaration(parser);
        const FrameRange range = declare_parameter(parser, &declaration);
        PUSH(*parameters, range);
    } while (take_token(parser, ","));
    expect(parser, ")");
}

/** The function of that name: the one that was declared earlier, or else a new one. */
static PtxFunction *declare_function(Parser *parser, Span symbol) {
    PtxModule *module = parser->module;
    Symbol earlier;
    if (symbols_find(&parser->symbols, symbol, &earlier) && earlier.kind == SYMBOL_FUNCTION)
        return module->functions.items[earlier.value];

    PtxFunction *function = arena_allocate(&module->arena, 1, sizeof *function);
    function->symbol = arena_string(&module->arena, symbol.start, symbol.length);
    const Span name = function_name(function->symbol, NULL);
    function->name = arena_string(&module->arena, name.start, name.length);
    function->unit = parser->unit;
    function->number = module->functions.count;
    PUSH(module->functions, function);
    symbols_add(&parser->symbols,
                (Symbol){.name = symbol, .kind = SYMBOL_FUNCTION, .value = function->number});
    return function;
}

static void parse_tuning(Parser *parser, PtxFunction *function) {
    while (parser->token.kind == TOKEN_DIRECTIVE) {
        if (at(parser, ".explicitcluster") || at(parser, ".reqnctapercluster"))
            parse_error(parser, "thread block clusters are not supported");
        const bool is_bound = span_is(advance(parser).text, ".maxntid");
        uint32_t product = 1;
        while (parser->token.kind == TOKEN_NUMBER) {
            product *= (uint32_t)expect_integer(parser);
            take_token(parser, ",");
        }
        if (is_bound) function->most_threads = product;
    }
}

static void parse_function(Parser *parser, bool is_kernel, bool is_public) {
    Declaration result = {0};
    if (take_token(parser, "(")) {
        expect(parser, ".param");
        result = parse_declaration(parser);
        expect(parser, ")");
    }
    PtxFunction *function = declare_function(parser, expect_name(parser));
    if (function->is_defined) parse_error(parser, "a function is declared after its body");
    function->is_kernel = is_kernel;
    function->is_public = is_public;
    function->is_debug_build = parser->is_debug_build;
    function->parameters.count = function->slots.count = function->bytes_below = 0;

    parser->function = function;
    const uint32_t outer_symbols = parser->symbols.stack.count;
    new_slots(parser, SLOT_FIRST_FREE);
    function->slots.items[SLOT_ZERO] = 0;
    function->result = result.type ? declare_parameter(parser, &result) : (FrameRange){0};
    parse_parameters(parser, &function->parameters);
    parse_tuning(parser, function);
    if (!take_token(parser, ";")) parse_body(parser);
    symbols_truncate(&parser->symbols, outer_symbols);
    parser->function = NULL;
}

static void parse_file(Parser *parser) {
    const uint32_t file = file_for_number(parser, expect_integer(parser));
    if (parser->token.kind != TOKEN_STRING) parse_error(parser, "expected a file name");
    const Span path = advance(parser).text;
    parser->module->files.items[file].path =
        arena_take(&parser->module->arena, copy_unescaped(path.start, path.length));
    while (take_token(parser, ",")) expect_integer(parser);
}

static void parse_target(Parser *parser) {
    const Span name = expect_name(parser);
    uint32_t number = 0;
    for (uint32_t i = 0; i < MIN(name.length, 8U); i++)
        if (name.start[i] >= '0' && name.start[i] <= '9')
            number = number * 10 + (uint32_t)(name.start[i] - '0');
    parser->module->target = MAX(parser->module->target, number);
    while (take_token(parser, ",")) parser->is_debug_build |= span_is(expect_name(parser), "debug");
}

/** Debugging sections are most of the text, and hold no braces. */
static void skip_section(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const char *end = memchr(lexer->next, '}', (size_t)(lexer->end - lexer->next));
    if (!end) parse_error(parser, "a section does not end");
    lexer->next = end + 1;
    advance(parser);
}

static void parse_definition(Parser *parser) {
    const bool is_external = take_token(parser, ".extern");
    const bool is_public = is_external || take_token(parser, ".visible") ||
                           take_token(parser, ".weak") || take_token(parser, ".common");
    if (take_token(parser, ".entry"))
        parse_function(parser, true, is_public);
    else if (take_token(parser, ".func"))
        parse_function(parser, false, is_public);
    else if (take_token(parser, ".global"))
        parse_variable(parser, SPACE_GLOBAL, is_public, is_external);
    else if (take_token(parser, ".const"))
        parse_variable(parser, SPACE_CONSTANT, is_public, is_external);
    else if (take_token(parser, ".shared"))
        parse_variable(parser, SPACE_SHARED, is_public, is_external);
    else
        parse_error(parser, "unsupported directive");
}

static bool parse_unit(Parser *parser) {
    if (setjmp(parser->on_error)) return false;
    parser->token = lexer_next(&parser->lexer);
    while (parser->token.kind != TOKEN_END) {
        if (at(parser, ".section")) {
            skip_section(parser);
        } else if (take_token(parser, ".version")) {
            const Span version = advance(parser).text;
            parser->module->isa_major = version.length ? (uint32_t)(version.start[0] - '0') : 0;
        } else if (take_token(parser, ".address_size")) {
            expect(parser, "64");
        } else if (take_token(parser, ".target")) {
            parse_target(parser);
        } else if (take_token(parser, ".file")) {
            parse_file(parser);
        } else if (take_token(parser, ".pragma")) {
            skip_past_token(parser, ";");
        } else {
            parse_definition(parser);
        }
    }
    return true;
}

bool ptx_add_unit(PtxModule *module, const char *text, size_t length, Text *error) {
    Parser *parser = allocate(1, sizeof *parser);
    parser->module = module;
    parser->unit = module->unit_count++;
    parser->text = text;
    parser->lexer = (Lexer){text, text + length};
    parser->error = error;
    parser->debug = debug_info_read(parser->lexer, &module->arena);
    const bool parsed = parse_unit(parser);
    debug_info_free(&parser->debug);
    free(parser->variables.items);
    free(parser->symbols.stack.items);
    free(parser->files.items);
    free(parser->seen_locations.items);
    free(parser->seen_labels.items);
    free(parser->open_jumps.items);
    free(parser->table_labels.items);
    text_free(&parser->initial_bytes);
    free(parser);
    return parsed;
}
