/** @file
 * Turns a statement's qualifiers into kinds and its operands into slots.
 */
#include "ptx/decode.h"

void refuse(Statement *statement) {
    statement->is_refused = true;
}

static void drop_qualifier(Statement *statement, uint32_t index) {
    statement->qualifier_count--;
    for (uint32_t i = index; i < statement->qualifier_count; i++)
        statement->qualifiers[i] = statement->qualifiers[i + 1];
}

int32_t take_choice(Statement *statement, const char *choices) {
    for (int32_t choice = 0; *choices; choice++) {
        const Span word = {choices, (uint32_t)strcspn(choices, " ")};
        for (uint32_t i = 0; i < statement->qualifier_count; i++) {
            if (!spans_equal(statement->qualifiers[i], word)) continue;
            drop_qualifier(statement, i);
            return choice;
        }
        choices += word.length + (choices[word.length] == ' ');
    }
    return -1;
}

bool take(Statement *statement, const char *qualifier) {
    return take_choice(statement, qualifier) >= 0;
}

uint8_t require_choice(Statement *statement, const char *choices) {
    const int32_t choice = take_choice(statement, choices);
    if (choice < 0) refuse(statement);
    return (uint8_t)MAX(choice, 0);
}

Type take_type(Statement *statement) {
    for (uint32_t i = 0; i < statement->qualifier_count; i++) {
        const Type type = type_from_name(statement->qualifiers[i]);
        if (type == TYPE_NONE) continue;
        drop_qualifier(statement, i);
        return type;
    }
    refuse(statement);
    return TYPE_U32;
}

Type take_integer_type(Statement *statement) {
    const Type type = take_type(statement);
    if (type_is_integer(type)) return type;
    refuse(statement);
    return TYPE_U32;
}

Space take_space(Statement *statement) {
    if (take(statement, "shared::cta")) return SPACE_SHARED;
    if (take(statement, "param::entry param::func")) return SPACE_PARAMETER;
    return (Space)(take_choice(statement, "global shared local const param") + 1);
}

bool next_operand_is(const Statement *statement, OperandKind kind) {
    return statement->operands_taken < statement->operand_count &&
           statement->operands[statement->operands_taken].kind == kind;
}

Operand take_operand(Statement *statement, OperandKind kind) {
    static const Term nothing[2] = {{.name = {"", 0}}, {.name = {"", 0}}};
    if (next_operand_is(statement, kind)) return statement->operands[statement->operands_taken++];
    refuse(statement);
    return (Operand){kind, nothing, 1};
}

bool find_symbol(const Statement *statement, Span name, SymbolKind kind, Symbol *symbol) {
    return symbols_find(&statement->parser->symbols, name, symbol) && symbol->kind == kind;
}

uint32_t constant(Statement *statement, uint64_t value) {
    if (value == 0) return SLOT_ZERO;
    // A slot that started with this value would be taken for one that has not been set.
    if (value == SLOT_POISON)
        return compute_binary(statement, OP_XOR, constant(statement, ~value),
                              constant(statement, UINT64_MAX));
    const uint32_t slot = new_slots(statement->parser, 1);
    statement->parser->function->slots.items[slot] = value;
    return slot;
}

void emit(Statement *statement, Instruction instruction) {
    PtxFunction *function = statement->parser->function;
    if (instruction.d == SLOT_ZERO) instruction.d = SLOT_DISCARD;
    if (opcode_is_jump(instruction.opcode)) {
        if (statement->parser->is_in_rolled_loop) instruction.flags |= FLAG_ROLLED;
        statement->parser->is_in_rolled_loop = false;
    }
    PUSH(function->code, instruction);
    PUSH(function->locations, statement->parser->location);
}

uint32_t compute(Statement *statement, Instruction instruction) {
    instruction.d = new_slots(statement->parser, 1);
    emit(statement, instruction);
    return instruction.d;
}

uint32_t compute_binary(Statement *statement, Opcode opcode, uint32_t a, uint32_t b) {
    return compute(statement, (Instruction){.opcode = (uint8_t)opcode, .a = a, .b = b});
}

void emit_move(Statement *statement, uint32_t to, uint32_t from) {
    emit(statement, (Instruction){.opcode = OP_MOVE, .d = to, .a = from});
}

uint32_t extended(Statement *statement, uint32_t slot, Type type) {
    if (type_size(type) == 8) return slot;
    const uint8_t opcode = type_is_signed(type) ? OP_SIGN_EXTEND : OP_ZERO_EXTEND;
    return compute(statement,
                   (Instruction){.opcode = opcode, .spare_bits = spare_bits(type), .a = slot});
}

static uint32_t special_register(Statement *statement, Span name) {
    static const char *const names[] = {
        "%tid.x",
        "%tid.y",
        "%tid.z",
        "%ctaid.x",
        "%ctaid.y",
        "%ctaid.z",
        "%ntid.x",
        "%ntid.y",
        "%ntid.z",
        "%nctaid.x",
        "%nctaid.y",
        "%nctaid.z",
        "%laneid",
        "%warpid",
        "%nwarpid",
        "%lanemask_eq",
        "%lanemask_lt",
        "%lanemask_le",
        "%lanemask_gt",
        "%lanemask_ge",
        "%smid",
        "%nsmid",
        "%dynamic_smem_size",
        "%envreg1",
        "%envreg2",
        "%clock",
        "%clock64",
        "%globaltimer",
    };
    if (span_is(name, "WARP_SZ")) return constant(statement, 32);
    if (span_is(name, "%reserved_smem_offset_1"))
        return constant(statement, RESERVED_SHARED_OFFSET);
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        if (!span_is(name, names[i])) continue;
        const uint8_t special = (uint8_t)MIN(i, SPECIAL_CLOCK);
        return compute(statement, (Instruction){.opcode = OP_SPECIAL, .mode = special});
    }
    refuse(statement);
    return SLOT_ZERO;
}

static uint32_t frame_address(Statement *statement, FrameRange range) {
    if (range.offset >= 0) {
        // A slot has no address, so a scalar parameter is copied to where it has one.
        const uint32_t slot = (uint32_t)range.offset / 8;
        range = new_frame_bytes(statement->parser, range.size);
        emit(statement,
             (Instruction){.opcode = OP_PUT, .type = TYPE_U64, .b = slot, .offset = range.offset});
    }
    ptx_add_addressable(statement->parser->function, (Addressable){.range = range});
    return compute(statement, (Instruction){.opcode = OP_FRAME_ADDRESS, .offset = range.offset});
}

static uint32_t name_source(Statement *statement, Span name) {
    Symbol symbol;
    if (!symbols_find(&statement->parser->symbols, name, &symbol))
        return special_register(statement, name);
    if (symbol.kind == SYMBOL_REGISTER) return symbol.value;
    if (symbol.kind == SYMBOL_FRAME) return frame_address(statement, symbol.range);
    if (symbol.kind == SYMBOL_VARIABLE || symbol.kind == SYMBOL_FUNCTION)
        return constant(statement, symbol_address(statement->parser, &symbol));
    refuse(statement);
    return SLOT_ZERO;
}

uint32_t term_source(Statement *statement, const Term *term, Type type) {
    uint32_t slot = constant(statement, number_as(term->number, type));
    if (term->name.length) {
        const uint32_t named = name_source(statement, term->name);
        slot = slot == SLOT_ZERO ? named : compute_binary(statement, OP_ADD, named, slot);
    }
    return term->is_negated ? compute_binary(statement, OP_XOR, slot, constant(statement, 1))
                            : slot;
}

uint32_t term_destination(Statement *statement, const Term *term) {
    Symbol symbol;
    if (find_symbol(statement, term->name, SYMBOL_REGISTER, &symbol)) return symbol.value;
    if (!span_is(term->name, "_")) refuse(statement);
    return SLOT_DISCARD;
}

uint32_t widened_for(Statement *statement, const Term *term, uint32_t slot, Type type) {
    Symbol symbol;
    const bool is_wider = find_symbol(statement, term->name, SYMBOL_REGISTER, &symbol) &&
                          symbol.range.size > type_size(type);
    return is_wider ? extended(statement, slot, type) : slot;
}

uint32_t source(Statement *statement, Type type) {
    return term_source(statement, take_operand(statement, OPERAND_SINGLE).terms, type);
}

uint32_t destination(Statement *statement) {
    return term_destination(statement, take_operand(statement, OPERAND_SINGLE).terms);
}

uint32_t destination_pair(Statement *statement, uint32_t *second) {
    *second = SLOT_DISCARD;
    if (!next_operand_is(statement, OPERAND_PAIR)) return destination(statement);
    const Operand pair = take_operand(statement, OPERAND_PAIR);
    *second = term_destination(statement, &pair.terms[1]);
    return term_destination(statement, &pair.terms[0]);
}
