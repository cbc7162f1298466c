/** @file
 * A function's body: its scopes, registers, labels and source lines.
 */
#include "ptx/parser.h"

enum { MOST_NESTED_SCOPES = 200 };

uint32_t new_slots(Parser *parser, uint32_t count) {
    PtxFunction *function = parser->function;
    const uint32_t first = function->slots.count;
    if (count > MOST_SLOTS - first) parse_error(parser, "a function has too many registers");
    while (count--) PUSH(function->slots, SLOT_POISON);
    return first;
}

FrameRange new_frame_bytes(Parser *parser, uint64_t size) {
    PtxFunction *function = parser->function;
    if (size > MOST_FRAME_BYTES || function->bytes_below + size > MOST_FRAME_BYTES)
        parse_error(parser, "a function has more than 512 KiB of local variables");
    function->bytes_below += (uint32_t)round_up(MAX(size, 1), 16);
    return (FrameRange){-(int32_t)function->bytes_below, (uint32_t)size};
}

static FrameRange declare_in_frame(Parser *parser, Span name, FrameRange range) {
    symbols_add(&parser->symbols, (Symbol){.name = name, .kind = SYMBOL_FRAME, .range = range});
    return range;
}

FrameRange declare_parameter(Parser *parser, const Declaration *declaration) {
    if (declaration->is_array)
        return declare_in_frame(parser, declaration->name,
                                new_frame_bytes(parser, declaration->size));
    const FrameRange slot = {(int32_t)new_slots(parser, 1) * 8, (uint32_t)declaration->size};
    return declare_in_frame(parser, declaration->name, slot);
}

static void parse_registers(Parser *parser) {
    Declaration declaration = parse_declaration(parser);
    for (;;) {
        const uint32_t count = declaration.register_count;
        symbols_add(&parser->symbols, (Symbol){.name = declaration.name,
                                               .kind = count ? SYMBOL_REGISTERS : SYMBOL_REGISTER,
                                               .value = new_slots(parser, MAX(count, 1)),
                                               .count = count,
                                               .range.size = (uint32_t)declaration.size});
        if (!take_token(parser, ",")) break;
        parse_declarator(parser, &declaration);
    }
    expect(parser, ";");
}

uint32_t file_for_number(Parser *parser, uint64_t number) {
    for (uint32_t i = 0; i < parser->files.count; i++)
        if (parser->files.items[i].number == number) return parser->files.items[i].file;
    PUSH(parser->module->files, (PtxFile){.path = ""});
    PUSH(parser->files, (FileNumber){number, parser->module->files.count - 1});
    return LAST(parser->files).file;
}

static PtxLocation parse_position(Parser *parser, uint64_t *column) {
    PtxLocation location = {.file = file_for_number(parser, expect_integer(parser))};
    location.line = (uint32_t)expect_integer(parser);
    *column = expect_integer(parser);
    return location;
}

static uint32_t add_location(Parser *parser, PtxLocation location, uint64_t column) {
    PUSH(parser->module->locations, location);
    PUSH(parser->seen_locations, (SeenLocation){column, parser->module->locations.count - 1});
    return LAST(parser->seen_locations).location;
}

/** `inlined_at` repeats an earlier `.loc`, which may have been inlined in its turn. */
static uint32_t parse_inlined_at(Parser *parser) {
    uint64_t column = 0;
    const PtxLocation wanted = parse_position(parser, &column);
    for (uint32_t i = parser->seen_locations.count; i--;) {
        const SeenLocation seen = parser->seen_locations.items[i];
        const PtxLocation *known = &parser->module->locations.items[seen.location];
        if (seen.column == column && known->file == wanted.file && known->line == wanted.line)
            return seen.location;
    }
    return add_location(parser, wanted, column);
}

static void parse_location(Parser *parser) {
    uint64_t column = 0;
    PtxLocation location = parse_position(parser, &column);
    while (take_token(parser, ",")) {
        if (take_token(parser, "inlined_at")) {
            location.inlined_at = parse_inlined_at(parser);
        } else {
            expect(parser, "function_name");
            expect_name(parser);
            if (take_token(parser, "+")) expect_integer(parser);
        }
    }
    // Under -G, nvcc does not say where it has inlined a header's `__forceinline__` function. The
    // latest line of the function's own file is the call.
    const uint32_t first = parser->function->location;
    const bool is_own = !first || parser->module->locations.items[first].file == location.file;
    if (!is_own && !location.inlined_at) location.inlined_at = parser->own_location;
    // The optimiser gives merged code line 0; the line before it is the nearest that is true.
    if (location.line) parser->location = add_location(parser, location, column);
    if (is_own) parser->own_location = parser->location;
    if (!parser->function->location) parser->function->location = parser->location;
}

static void parse_label(Parser *parser) {
    Symbol label = {.name = expect_name(parser), .kind = SYMBOL_LABEL};
    label.value = parser->function->code.count;
    expect(parser, ":");
    if (parser->module->keeps_variables)
        PUSH(parser->seen_labels, (SeenLabel){label.name, parser->function->code.count});
    if (label.value == 0 && !parser->variables.count)
        debug_add_variables(&parser->debug, label.name, &parser->variables);
    if (take_token(parser, ".callprototype") || take_token(parser, ".calltargets")) {
        skip_past_token(parser, ";");
    } else if (take_token(parser, ".branchtargets")) {
        label.kind = SYMBOL_TARGETS;
        label.value = parser->table_labels.count;
        do {
            const Span target = expect_name(parser);
            PUSH(parser->table_labels, target);
            label.count++;
        } while (take_token(parser, ","));
        expect(parser, ";");
    }
    symbols_add(&parser->symbols, label);
}

static bool at_label(const Parser *parser) {
    Lexer ahead = parser->lexer;
    return parser->token.kind == TOKEN_NAME && span_is(lexer_next(&ahead).text, ":");
}

static void parse_directive(Parser *parser) {
    if (take_token(parser, ".loc")) {
        parse_location(parser);
    } else if (take_token(parser, ".reg")) {
        parse_registers(parser);
    } else if (take_token(parser, ".param")) {
        const Declaration declaration = parse_declaration(parser);
        declare_parameter(parser, &declaration);
        expect(parser, ";");
    } else if (take_token(parser, ".local")) {
        const Declaration declaration = parse_declaration(parser);
        declare_in_frame(parser, declaration.name, new_frame_bytes(parser, declaration.size));
        if (!parser->depot.length) parser->depot = declaration.name;
        expect(parser, ";");
    } else if (take_token(parser, ".shared")) {
        parse_variable(parser, SPACE_SHARED, false, false);
    } else if (take_token(parser, ".pragma")) {
        parser->is_in_rolled_loop = true; // In a body, nvcc writes only "nounroll".
        skip_past_token(parser, ";");
    } else {
        parse_error(parser, "unsupported directive");
    }
}

/** Aims the jumps made since `first` at the labels of the scope that is ending. */
static void close_jumps(Parser *parser, uint32_t first, uint32_t outer_symbols) {
    uint32_t still_open = first;
    for (uint32_t i = first; i < parser->open_jumps.count; i++) {
        const OpenJump jump = parser->open_jumps.items[i];
        Symbol label;
        const bool is_known = symbols_find(&parser->symbols, jump.label, &label);
        if (is_known && label.kind == SYMBOL_LABEL && label.depth >= outer_symbols)
            parser->function->code.items[jump.instruction].target = label.value;
        else
            parser->open_jumps.items[still_open++] = jump;
    }
    parser->open_jumps.count = still_open;
}

static void parse_scope(Parser *parser, uint32_t depth) {
    if (depth > MOST_NESTED_SCOPES) parse_error(parser, "scopes nest too deeply");
    const uint32_t outer_symbols = parser->symbols.stack.count;
    const uint32_t outer_jumps = parser->open_jumps.count;
    expect(parser, "{");
    while (!take_token(parser, "}")) {
        if (at(parser, "{"))
            parse_scope(parser, depth + 1);
        else if (parser->token.kind == TOKEN_DIRECTIVE)
            parse_directive(parser);
        else if (at_label(parser))
            parse_label(parser);
        else if (!take_token(parser, ";"))
            parse_instruction(parser);
    }
    close_jumps(parser, outer_jumps, outer_symbols);
    if (depth == 0) note_declarations(parser);
    symbols_truncate(&parser->symbols, outer_symbols);
}

void parse_body(Parser *parser) {
    PtxFunction *function = parser->function;
    parser->location = 0;
    parser->depot = (Span){"", 0};
    parser->variables.count = 0;
    parser->vector_offset = 0;
    parser->seen_locations.count = 0;
    parser->seen_labels.count = 0;
    parser->carry_slot = new_slots(parser, 1);
    parse_scope(parser, 0);
    if (parser->open_jumps.count) parse_error(parser, "a jump names no label");
    PUSH(function->code, (Instruction){.opcode = OP_RETURN});
    PUSH(function->locations, parser->location);
    function->is_defined = true;
}
