/** @file
 * Reads one instruction statement and hands it to its decoder.
 */
#include "ptx/decode.h"

static void add_qualifiers(Statement *statement, const char *start, const char *end) {
    while (start < end) {
        const char *word = start + 1;
        const char *dot = memchr(word, '.', (size_t)(end - word));
        start = dot ? dot : end;
        if (statement->qualifier_count == MOST_QUALIFIERS)
            refuse(statement);
        else
            statement->qualifiers[statement->qualifier_count++] =
                (Span){word, (uint32_t)(start - word)};
    }
}

/** Splits `ld.global.u32` into the name `ld`, which it returns, and the qualifiers. */
static Span parse_opcode(Statement *statement, Span word) {
    const char *end = word.start + word.length;
    const char *dot = memchr(word.start, '.', word.length);
    if (dot) add_qualifiers(statement, dot, end);
    while (statement->parser->token.kind == TOKEN_DIRECTIVE) {
        const Span more = advance(statement->parser).text;
        add_qualifiers(statement, more.start, more.start + more.length);
    }
    return (Span){word.start, (uint32_t)((dot ? dot : end) - word.start)};
}

static bool at_number(const Parser *parser) {
    return parser->token.kind == TOKEN_NUMBER || at(parser, "-");
}

static bool parse_term(Statement *statement) {
    Parser *parser = statement->parser;
    Term term = {.name = {"", 0}, .is_negated = take_token(parser, "!")};
    if (parser->token.kind == TOKEN_NAME) {
        term.name = expect_name(parser);
        if (take_token(parser, "+") || at(parser, "-")) {
            if (!at_number(parser)) return false;
            term.number = expect_number(parser);
        }
    } else if (at_number(parser)) {
        term.number = expect_number(parser);
    } else {
        return false;
    }
    if (statement->term_count == MOST_TERMS) return false;
    statement->terms[statement->term_count++] = term;
    return true;
}

static bool parse_terms(Statement *statement, const char *closer) {
    do {
        if (!parse_term(statement)) return false;
    } while (take_token(statement->parser, ","));
    return take_token(statement->parser, closer);
}

static bool parse_operand(Statement *statement) {
    Parser *parser = statement->parser;
    const uint32_t first = statement->term_count;
    OperandKind kind = OPERAND_SINGLE;
    bool parsed = false;
    if (take_token(parser, "[")) {
        kind = OPERAND_ADDRESS;
        parsed = parse_term(statement) && take_token(parser, "]");
    } else if (take_token(parser, "{")) {
        kind = OPERAND_VECTOR;
        parsed = parse_terms(statement, "}");
    } else if (take_token(parser, "(")) {
        kind = OPERAND_LIST;
        parsed = take_token(parser, ")") || parse_terms(statement, ")");
    } else {
        parsed = parse_term(statement);
        if (parsed && take_token(parser, "|")) {
            kind = OPERAND_PAIR;
            parsed = parse_term(statement);
        }
    }
    if (!parsed || statement->operand_count == MOST_OPERANDS) return false;
    statement->operands[statement->operand_count++] =
        (Operand){kind, &statement->terms[first], statement->term_count - first};
    return true;
}

static void parse_operands(Statement *statement) {
    Parser *parser = statement->parser;
    if (take_token(parser, ";")) return;
    bool parsed = parse_operand(statement);
    while (parsed && take_token(parser, ",")) parsed = parse_operand(statement);
    if (!parsed || !at(parser, ";")) refuse(statement);
    skip_past_token(parser, ";");
}

const DecoderEntry *const decoder_tables[] = {move_decoders,
                                              memory_decoders,
                                              float_decoders,
                                              integer_decoders,
                                              control_decoders,
                                              async_decoders,
                                              NULL};

static const DecoderEntry *find_in(const DecoderEntry *table, Span name) {
    for (; table->name; table++)
        if (table->name[0] == name.start[0] && span_is(name, table->name)) return table;
    return NULL;
}

static const DecoderEntry *find_decoder(const Statement *statement, Span name) {
    bool has_float = false;
    for (uint32_t i = 0; i < statement->qualifier_count; i++)
        has_float |= type_is_float(type_from_name(statement->qualifiers[i]));
    const DecoderEntry *other_kind = has_float ? integer_decoders : float_decoders;
    for (const DecoderEntry *const *table = decoder_tables; *table; table++) {
        const DecoderEntry *entry = *table == other_kind ? NULL : find_in(*table, name);
        if (entry) return entry;
    }
    return NULL;
}

static void emit_refusal(Statement *statement, Span opcode) {
    PtxModule *module = statement->parser->module;
    Text text = {0};
    text_append_bytes(&text, opcode.start, opcode.length);
    for (uint32_t i = 0; i < statement->term_count; i++) {
        // With an unknown special register, the instruction alone would not tell what is missing.
        const Span name = statement->terms[i].name;
        Symbol symbol;
        if (name.length && name.start[0] == '%' &&
            !symbols_find(&statement->parser->symbols, name, &symbol))
            text_printf(&text, " %.*s", (int)name.length, name.start);
    }
    PUSH(module->refusals, arena_string(&module->arena, text.data, text.length));
    text_free(&text);
    emit(statement, (Instruction){.opcode = OP_UNSUPPORTED, .target = module->refusals.count - 1});
}

static void decode(Statement *statement) {
    Parser *parser = statement->parser;
    PtxFunction *function = parser->function;
    const Span opcode = expect_name(parser);
    const Span name = parse_opcode(statement, opcode);
    parse_operands(statement);

    const uint32_t code_before = function->code.count;
    const uint32_t jumps_before = parser->open_jumps.count;
    const DecoderEntry *entry = statement->is_refused ? NULL : find_decoder(statement, name);
    if (entry) entry->decode(statement, entry->variant);
    if (entry && !statement->is_refused && statement->qualifier_count == 0 &&
        statement->operands_taken == statement->operand_count)
        return;
    function->code.count = function->locations.count = code_before;
    parser->open_jumps.count = jumps_before;
    emit_refusal(statement, opcode);
}

void parse_instruction(Parser *parser) {
    Statement statement; // The arrays are large, and are filled as far as they are used.
    statement.parser = parser;
    statement.qualifier_count = statement.operand_count = statement.term_count = 0;
    statement.operands_taken = 0;
    statement.is_refused = false;
    if (!take_token(parser, "@")) {
        decode(&statement);
        return;
    }
    // A guard becomes a jump over the instruction.
    const uint8_t opcode = take_token(parser, "!") ? OP_JUMP_IF : OP_JUMP_UNLESS;
    Symbol guard;
    if (!find_symbol(&statement, expect_name(parser), SYMBOL_REGISTER, &guard))
        parse_error(parser, "a guard is not a register");
    const uint32_t jump = parser->function->code.count;
    emit(&statement, (Instruction){.opcode = opcode, .a = guard.value});
    decode(&statement);
    parser->function->code.items[jump].target = parser->function->code.count;
}
