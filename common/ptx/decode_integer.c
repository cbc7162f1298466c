/** @file
 * Integer arithmetic, logic and bit fields.
 */
#include "ptx/decode.h"

static Instruction integer_function(uint32_t function, Type type, uint32_t a, uint32_t b) {
    return (Instruction){
        .opcode = OP_INTEGER, .mode = (uint8_t)function, .type = (uint8_t)type, .a = a, .b = b};
}

/** a + b or a - b, with the carry flag going in, or out, as the qualifiers say. Like a card, it
 * subtracts by adding ~b + 1, so the flag is set when there is no borrow. */
static uint32_t add_with_carry(Statement *statement, Opcode opcode, Type type, uint32_t a,
                               uint32_t b, bool carries_in) {
    const bool carries_out = take(statement, "cc");
    if (!carries_in && !carries_out) return compute_binary(statement, opcode, a, b);
    if (type_size(type) < 4) refuse(statement);
    const uint32_t flag = statement->parser->carry_slot;
    const uint32_t carry = carries_in ? flag : constant(statement, opcode == OP_SUBTRACT);
    if (opcode == OP_SUBTRACT)
        b = compute_binary(statement, OP_XOR, b, constant(statement, UINT64_MAX));
    const uint32_t sum =
        compute_binary(statement, OP_ADD, compute_binary(statement, OP_ADD, a, b), carry);
    if (carries_out) {
        Instruction out = integer_function(INTEGER_CARRY, type, a, b);
        out.c = carry;
        out.d = flag;
        emit(statement, out);
    }
    return sum;
}

enum { WITH_CARRY = 256, WITH_ADDEND = 512, WITH_24_BITS = 1024 };

static void decode_add(Statement *statement, uint32_t variant) {
    const Opcode opcode = (Opcode)(variant & 255);
    const Type type = take_integer_type(statement);
    const uint32_t d = destination(statement);
    const uint32_t a = source(statement, type);
    const Term *addend = take_operand(statement, OPERAND_SINGLE).terms;
    const uint32_t b = term_source(statement, addend, type);
    if (variant == OP_ADD && emit_local_address(statement, d, a, addend)) return;
    if (type == TYPE_S32 && take(statement, "sat")) {
        const IntegerFunction function =
            opcode == OP_ADD ? INTEGER_SATURATING_ADD : INTEGER_SATURATING_SUBTRACT;
        emit_move(statement, d, compute(statement, integer_function(function, type, a, b)));
    } else {
        emit_move(statement, d,
                  add_with_carry(statement, opcode, type, a, b, variant & WITH_CARRY));
    }
}

static void decode_multiply(Statement *statement, uint32_t variant) {
    enum { LOW, HIGH, WIDE };
    const uint8_t part = require_choice(statement, variant & WITH_24_BITS ? "lo hi" : "lo hi wide");
    const Type type = take_integer_type(statement);
    const uint32_t d = destination(statement);
    uint32_t a = source(statement, type);
    uint32_t b = source(statement, type);
    if (part == WIDE) {
        a = extended(statement, a, type);
        b = extended(statement, b, type);
    }
    Instruction multiply = {.opcode = OP_MULTIPLY, .a = a, .b = b};
    if (variant & WITH_24_BITS)
        multiply = integer_function(INTEGER_MULTIPLY_24_LOW + part, type, a, b);
    else if (part == HIGH)
        multiply = integer_function(INTEGER_MULTIPLY_HIGH, type, a, b);

    uint32_t result = compute(statement, multiply);
    if (variant & WITH_ADDEND)
        result = add_with_carry(statement, OP_ADD, type, result, source(statement, type),
                                variant & WITH_CARRY);
    emit_move(statement, d, result);
}

static void decode_logic(Statement *statement, uint32_t opcode) {
    const Type type = take_type(statement);
    Instruction logic = {.opcode = (uint8_t)opcode, .d = destination(statement)};
    logic.a = source(statement, type);
    logic.b = source(statement, type);
    emit(statement, logic);
}

static void decode_shift(Statement *statement, uint32_t opcode) {
    const Type type = take_integer_type(statement);
    Instruction shift = {.opcode = (uint8_t)opcode, .type = (uint8_t)type};
    shift.d = destination(statement);
    shift.a = source(statement, type);
    shift.b = source(statement, TYPE_U32);
    emit(statement, shift);
}

/** `not`, `neg` and `cnot` are a binary operation with a constant first operand. */
static void decode_unary(Statement *statement, uint32_t opcode) {
    const Type type = take_type(statement);
    Instruction unary = {.opcode = (uint8_t)opcode, .spare_bits = spare_bits(type)};
    if (opcode == OP_XOR) unary.a = constant(statement, type == TYPE_PREDICATE ? 1 : UINT64_MAX);
    unary.d = destination(statement);
    unary.b = source(statement, type);
    emit(statement, unary);
}

static Instruction take_function(Statement *statement, uint32_t function, uint32_t source_count) {
    const Type type = take_integer_type(statement);
    Instruction instruction = integer_function(function, type, SLOT_ZERO, SLOT_ZERO);
    uint32_t *const sources[] = {&instruction.a, &instruction.b, &instruction.c, &instruction.e};
    instruction.d = destination(statement);
    for (uint32_t i = 0; i < MIN(source_count, 4U); i++) *sources[i] = source(statement, type);
    return instruction;
}

#define FUNCTION(function, source_count) decode_function, (function) | (source_count) << 8

static void decode_function(Statement *statement, uint32_t variant) {
    emit(statement, take_function(statement, variant & 255, variant >> 8));
}

static void decode_find(Statement *statement, uint32_t function) {
    if (take(statement, "shiftamt")) function = INTEGER_FIND_SHIFT;
    emit(statement, take_function(statement, function, 1));
}

static void decode_funnel(Statement *statement, uint32_t left) {
    Instruction shift = take_function(statement, left + require_choice(statement, "l r"), 3);
    if (require_choice(statement, "wrap clamp")) shift.flags = FLAG_SATURATE;
    emit(statement, shift);
}

/** A bit position or a width, which `.wrap` takes modulo 32 and `.clamp` holds to 32. */
static uint32_t bit_count(Statement *statement, bool clamps) {
    const uint32_t count = source(statement, TYPE_U32);
    if (!clamps) return compute_binary(statement, OP_AND, count, constant(statement, 31));
    return compute(statement,
                   integer_function(INTEGER_MINIMUM, TYPE_U32, count, constant(statement, 32)));
}

/** `bmsk` inserts ones into zero, and `szext` extracts the field that starts at bit 0. */
static void decode_field(Statement *statement, uint32_t function) {
    const bool clamps = require_choice(statement, "wrap clamp");
    const Type type = take_integer_type(statement);
    Instruction field = integer_function(function, type, SLOT_ZERO, SLOT_ZERO);
    field.d = destination(statement);
    const bool is_mask = function == INTEGER_INSERT_FIELD;
    field.a = is_mask ? constant(statement, UINT64_MAX) : source(statement, type);
    field.c = bit_count(statement, clamps);
    if (is_mask) field.e = bit_count(statement, clamps);
    emit(statement, field);
}

/** `lane` is the unsigned type of a's lanes. */
static void decode_dot(Statement *statement, uint32_t lane) {
    Instruction dot = take_function(statement, INTEGER_DOT, 3);
    dot.type = (uint8_t)(type_is_signed(dot.type) ? lane + TYPE_S8 - TYPE_U8 : lane);
    dot.source_type = type_is_signed(take_integer_type(statement)) ? TYPE_S8 : TYPE_U8;
    if (lane == TYPE_U16 && require_choice(statement, "lo hi"))
        dot.b = compute(statement, (Instruction){.opcode = OP_SHIFT_RIGHT,
                                                 .type = TYPE_U32,
                                                 .a = dot.b,
                                                 .b = constant(statement, 16)});
    emit(statement, dot);
}

/** Of the video instructions, CUDA's intrinsics need only these, and only unsigned. */
static void decode_lane_differences(Statement *statement, uint32_t lane) {
    const IntegerFunction function =
        take(statement, "add") ? INTEGER_LANE_DIFFERENCE_SUM : INTEGER_LANE_DIFFERENCES;
    require_choice(statement, "u32");
    require_choice(statement, "u32");
    Instruction differences = take_function(statement, function, 3);
    if (differences.type != TYPE_U32) refuse(statement);
    differences.type = (uint8_t)lane;
    emit(statement, differences);
}

const DecoderEntry integer_decoders[] = {
    {"add", decode_add, OP_ADD},
    {"addc", decode_add, OP_ADD | WITH_CARRY},
    {"sub", decode_add, OP_SUBTRACT},
    {"subc", decode_add, OP_SUBTRACT | WITH_CARRY},
    {"mul", decode_multiply, 0},
    {"mad", decode_multiply, WITH_ADDEND},
    {"madc", decode_multiply, WITH_ADDEND | WITH_CARRY},
    {"mul24", decode_multiply, WITH_24_BITS},
    {"mad24", decode_multiply, WITH_24_BITS | WITH_ADDEND},
    {"and", decode_logic, OP_AND},
    {"or", decode_logic, OP_OR},
    {"xor", decode_logic, OP_XOR},
    {"shl", decode_shift, OP_SHIFT_LEFT},
    {"shr", decode_shift, OP_SHIFT_RIGHT},
    {"not", decode_unary, OP_XOR},
    {"neg", decode_unary, OP_SUBTRACT},
    {"cnot", decode_unary, OP_EQUAL},
    {"div", FUNCTION(INTEGER_DIVIDE, 2)},
    {"rem", FUNCTION(INTEGER_REMAINDER, 2)},
    {"min", FUNCTION(INTEGER_MINIMUM, 2)},
    {"max", FUNCTION(INTEGER_MAXIMUM, 2)},
    {"abs", FUNCTION(INTEGER_ABSOLUTE, 1)},
    {"sad", FUNCTION(INTEGER_ABSOLUTE_DIFFERENCE, 3)},
    {"popc", FUNCTION(INTEGER_COUNT_ONES, 1)},
    {"clz", FUNCTION(INTEGER_LEADING_ZEROS, 1)},
    {"fns", FUNCTION(INTEGER_FIND_NTH_BIT, 3)},
    {"brev", FUNCTION(INTEGER_REVERSE, 1)},
    {"bfe", FUNCTION(INTEGER_EXTRACT_FIELD, 3)},
    {"bfi", FUNCTION(INTEGER_INSERT_FIELD, 4)},
    {"prmt", FUNCTION(INTEGER_PERMUTE, 3)},
    {"lop3", FUNCTION(INTEGER_LOGIC_TABLE, 4)},
    {"bmsk", decode_field, INTEGER_INSERT_FIELD},
    {"szext", decode_field, INTEGER_EXTRACT_FIELD},
    {"bfind", decode_find, INTEGER_FIND_TOP_BIT},
    {"shf", decode_funnel, INTEGER_FUNNEL_LEFT},
    {"dp4a", decode_dot, TYPE_U8},
    {"dp2a", decode_dot, TYPE_U16},
    {"vabsdiff4", decode_lane_differences, TYPE_U8},
    {"vabsdiff2", decode_lane_differences, TYPE_U16},
    {0},
};
