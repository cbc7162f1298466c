/** @file
 * Integer functions that are too rare for the interpreter's main loop.
 */
#include "ptx/module.h"
#include "sim/exec/arithmetic.h"

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

static Wide value_of(Type type, uint64_t bits) {
    const uint64_t extended = type_extend(type, bits);
    return type_is_signed(type) ? (Wide)(int64_t)extended : (Wide)extended;
}

static uint64_t low_bits(uint32_t count) {
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static uint64_t saturate_32(Wide value) {
    return (uint64_t)(value > INT32_MAX ? INT32_MAX : value < INT32_MIN ? INT32_MIN : value);
}

static uint64_t multiply_24(Type type, uint64_t a, uint64_t b) {
    if (!type_is_signed(type)) return (a & 0xFFFFFF) * (b & 0xFFFFFF);
    return (uint64_t)(((int64_t)(a << 40) >> 40) * ((int64_t)(b << 40) >> 40));
}

/** The highest bit that differs from the sign; all ones if there is none. */
static uint64_t top_bit(Wide value) {
    const uint64_t bits = (uint64_t)(value < 0 ? ~value : value);
    return bits ? (uint64_t)(63 - __builtin_clzll(bits)) : UINT32_MAX;
}

static uint64_t nth_bit(uint32_t mask, uint32_t base, int32_t offset) {
    if (base > 31) return UINT32_MAX;
    if (offset == 0) return mask >> base & 1 ? base : UINT32_MAX;
    int64_t left = offset > 0 ? offset : -(int64_t)offset;
    const uint32_t step = offset > 0 ? 1 : UINT32_MAX;
    for (uint32_t bit = base; bit < 32; bit += step)
        if (mask >> bit & 1 && --left == 0) return bit;
    return UINT32_MAX;
}

static uint64_t reversed(uint64_t bits, uint32_t width) {
    uint64_t result = 0;
    for (uint32_t i = 0; i < width; i++) result = result << 1 | (bits >> i & 1);
    return result;
}

static uint64_t extract_field(Type type, uint64_t a, uint32_t position, uint32_t length) {
    if (length == 0) return 0;
    const uint64_t field = (uint64_t)(value_of(type, a) >> MIN(position, 64));
    if (length >= 64) return field;
    const bool is_negative = type_is_signed(type) && field >> (length - 1) & 1;
    return is_negative ? field | ~low_bits(length) : field & low_bits(length);
}

static uint64_t insert_field(uint64_t field, uint64_t into, uint32_t position, uint32_t length) {
    if (position >= 64) return into;
    const uint64_t mask = low_bits(length) << position;
    return (into & ~mask) | (field << position & mask);
}

static uint64_t permute(uint64_t bytes, uint64_t selectors) {
    uint64_t result = 0;
    for (uint32_t i = 0; i < 4; i++, selectors >>= 4) {
        uint64_t byte = bytes >> 8 * (selectors & 7) & 0xFF;
        if (selectors & 8) byte = byte & 0x80 ? 0xFF : 0;
        result |= byte << 8 * i;
    }
    return result;
}

static uint64_t logic_table(uint64_t a, uint64_t b, uint64_t c, uint64_t table) {
    uint64_t result = 0;
    for (uint32_t row = 0; row < 8; row++)
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}

static uint64_t dot_product(Type lane, Type byte, uint64_t a, uint64_t b) {
    uint64_t sum = 0;
    for (uint32_t shift = 0; shift < 32; shift += 8 * type_size(lane), b >>= 8)
        sum += type_extend(lane, a >> shift) * type_extend(byte, b);
    return sum;
}

/** The absolute differences of the lanes of two words, added up or side by side. */
static uint64_t lane_differences(Type lane, uint64_t a, uint64_t b, bool adds_up) {
    uint64_t result = 0;
    for (uint32_t shift = 0; shift < 32; shift += 8 * type_size(lane)) {
        const uint64_t x = type_extend(lane, a >> shift);
        const uint64_t y = type_extend(lane, b >> shift);
        result += (x < y ? y - x : x - y) << (adds_up ? 0 : shift);
    }
    return result;
}

uint64_t evaluate_integer(const Instruction *instruction, uint64_t a, uint64_t b, uint64_t c,
                          uint64_t e) {
    const Type type = instruction->type;
    const uint32_t width = 8 * type_size(type);
    const uint64_t all = low_bits(width);
    const Wide x = value_of(type, a);
    const Wide y = value_of(type, b);
    const uint64_t pair = b << 32 | (uint32_t)a;
    const uint32_t funnel = instruction->flags & FLAG_SATURATE ? MIN((uint32_t)c, 32) : c & 31;
    // Of a field's position and length, cards read a byte in 32-bit forms and all in 64-bit ones.
    const uint32_t count = width == 64 ? UINT32_MAX : 0xFF;
    switch ((IntegerFunction)instruction->mode) {
    case INTEGER_MULTIPLY_HIGH: return (uint64_t)((UnsignedWide)x * (UnsignedWide)y >> width);
    case INTEGER_MULTIPLY_24_LOW: return multiply_24(type, a, b);
    case INTEGER_MULTIPLY_24_HIGH: return multiply_24(type, a, b) >> 16;
    // PTX leaves division by zero to the machine; cards give all ones.
    case INTEGER_DIVIDE: return y ? (uint64_t)(x / y) : UINT64_MAX;
    case INTEGER_REMAINDER: return y ? (uint64_t)(x % y) : UINT64_MAX;
    case INTEGER_MINIMUM: return x < y ? a : b;
    case INTEGER_MAXIMUM: return x > y ? a : b;
    case INTEGER_ABSOLUTE: return (uint64_t)(x < 0 ? -x : x);
    case INTEGER_ABSOLUTE_DIFFERENCE: return c + (uint64_t)(x < y ? y - x : x - y);
    case INTEGER_SATURATING_ADD: return saturate_32(x + y);
    case INTEGER_SATURATING_SUBTRACT: return saturate_32(x - y);
    case INTEGER_CARRY: return (UnsignedWide)(a & all) + (b & all) + (c & 1) > all;
    case INTEGER_COUNT_ONES: return (uint64_t)__builtin_popcountll(a & all);
    case INTEGER_LEADING_ZEROS: return a & all ? width - 1 - top_bit(a & all) : width;
    case INTEGER_FIND_TOP_BIT: return top_bit(x);
    case INTEGER_FIND_SHIFT: return top_bit(x) < width ? width - 1 - top_bit(x) : UINT32_MAX;
    case INTEGER_FIND_NTH_BIT: return nth_bit((uint32_t)a, (uint32_t)b, (int32_t)c);
    case INTEGER_REVERSE: return reversed(a, width);
    case INTEGER_EXTRACT_FIELD:
        return extract_field(type, a, (uint32_t)b & count, (uint32_t)c & count);
    case INTEGER_INSERT_FIELD: return insert_field(a, b, (uint32_t)c & count, (uint32_t)e & count);
    case INTEGER_PERMUTE: return permute(pair, c);
    case INTEGER_LOGIC_TABLE: return logic_table(a, b, c, e);
    case INTEGER_FUNNEL_LEFT: return pair << funnel >> 32;
    case INTEGER_FUNNEL_RIGHT: return pair >> funnel;
    case INTEGER_DOT: return c + dot_product(type, instruction->source_type, a, b);
    case INTEGER_LANE_DIFFERENCES: return lane_differences(type, a, b, false);
    case INTEGER_LANE_DIFFERENCE_SUM: return c + lane_differences(type, a, b, true);
    case INTEGER_IS_IN_SPACE: return space_of(a) == b;
    }
    __builtin_unreachable();
}

uint64_t combine_integers(AtomicOperation operation, Type type, uint64_t old, uint64_t operand) {
    if (operation == ATOMIC_ADD) return old + operand;
    const Wide x = value_of(type, old);
    const Wide y = value_of(type, operand);
    switch (operation) {
    case ATOMIC_MIN: return x < y ? old : operand;
    case ATOMIC_MAX: return x > y ? old : operand;
    case ATOMIC_INC: return x >= y ? 0 : old + 1;
    case ATOMIC_DEC: return x == 0 || x > y ? operand : old - 1;
    case ATOMIC_AND: return old & operand;
    case ATOMIC_OR: return old | operand;
    case ATOMIC_XOR: return old ^ operand;
    default: return operand;
    }
}
