/** @file
 * Floating-point formats, and conversions between all types.
 */
#include <math.h>

#include "base/memory.h"
#include "sim/exec/arithmetic.h"

typedef struct {
    int32_t exponent_bits;
    int32_t fraction_bits;
} Format;

typedef union {
    uint64_t bits;
    float single;
    double wide;
} Pun;

static Format format_of(Type type) {
    switch (type) {
    case TYPE_F16: return (Format){5, 10};
    case TYPE_BF16: return (Format){8, 7};
    case TYPE_F32: return (Format){8, 23};
    default: return (Format){11, 52};
    }
}

static int32_t bias_of(Format format) {
    return (1 << (format.exponent_bits - 1)) - 1;
}

static uint64_t sign_of(Format format) {
    return UINT64_C(1) << (format.exponent_bits + format.fraction_bits);
}

static uint64_t infinity_of(Format format) {
    return sign_of(format) - (UINT64_C(1) << format.fraction_bits);
}

static uint64_t flushed(Type type, uint64_t bits) {
    const Format format = format_of(type);
    return bits & infinity_of(format) ? bits : bits & sign_of(format);
}

double float_value(Type type, uint64_t bits, bool flush) {
    if (flush) bits = flushed(type, bits);
    if (type == TYPE_F32) return (Pun){bits}.single;
    if (type == TYPE_F64) return (Pun){bits}.wide;
    if (type == TYPE_BF16) return (Pun){bits << 16}.single;
    const int32_t exponent = (int32_t)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    const double size = exponent == 31  ? (bits & 1023 ? NAN : INFINITY)
                        : exponent == 0 ? ldexp(fraction, -24)
                                        : ldexp(fraction + 1024, exponent - 25);
    return bits & 0x8000 ? -size : size;
}

static double whole_number(double value, Rounding rounding) {
    switch (rounding) {
    case ROUND_TO_ZERO: return trunc(value);
    case ROUND_DOWN: return floor(value);
    case ROUND_UP: return ceil(value);
    default: return nearbyint(value);
    }
}

uint64_t float_bits(Type type, double value, Rounding rounding) {
    const Format format = format_of(type);
    if (type == TYPE_F64) return (Pun){.wide = value}.bits;
    if (isnan(value)) return sign_of(format) - 1;
    if (type == TYPE_F32 && rounding == ROUND_NEAREST)
        return (uint32_t)(Pun){.single = (float)value}.bits;

    const uint64_t sign = signbit(value) ? sign_of(format) : 0;
    if (value == 0) return sign;
    if (isinf(value)) return sign | infinity_of(format);
    // Scale the last place that the format keeps to 1, and round there. A carry out of the fraction
    // runs on into the exponent, as it should.
    const int32_t exponent = MAX(ilogb(value), 1 - bias_of(format));
    const double units =
        fabs(whole_number(ldexp(value, format.fraction_bits - exponent), rounding));
    const uint64_t size =
        ((uint64_t)(exponent + bias_of(format) - 1) << format.fraction_bits) + (uint64_t)units;
    const bool stays_finite =
        rounding == ROUND_TO_ZERO || rounding == (sign ? ROUND_UP : ROUND_DOWN);
    return sign | MIN(size, infinity_of(format) - stays_finite);
}

uint64_t float_result(Type type, double value, Rounding rounding, uint32_t flags) {
    if (flags & FLAG_SATURATE) value = value > 0 ? fmin(value, 1) : 0;
    if (flags & FLAG_FLUSH) {
        // A result is subnormal if it still is after rounding to full precision. Twice the value
        // has room for that.
        const Format format = format_of(type);
        const uint64_t doubled = float_bits(type, 2 * value, rounding);
        if ((doubled & infinity_of(format)) >> format.fraction_bits < 2)
            return doubled & sign_of(format);
    }
    return float_bits(type, value, rounding);
}

static uint64_t largest_of(Type type) {
    return UINT64_MAX >> (64 - 8 * type_size(type) + type_is_signed(type));
}

static uint64_t smallest_of(Type type) {
    return type_is_signed(type) ? ~largest_of(type) : 0;
}

static uint64_t float_to_integer(Type to, Type from, double value) {
    if (isnan(value)) {
        const bool gives_top_bit = from == TYPE_F64 || type_size(to) == 8;
        return gives_top_bit ? type_extend(to, UINT64_C(1) << (8 * type_size(to) - 1)) : 0;
    }
    if (value >= (double)largest_of(to)) return largest_of(to);
    if (value <= (double)(int64_t)smallest_of(to)) return smallest_of(to);
    return type_is_signed(to) ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static uint64_t saturate_integer(Type to, uint64_t value, bool is_negative) {
    if (!is_negative) return MIN(value, largest_of(to));
    return (uint64_t)MAX((int64_t)value, (int64_t)smallest_of(to));
}

static uint64_t integer_to_float(const Instruction *instruction, uint64_t size, bool is_negative) {
    // A double holds 53 bits. For it the rest is rounded here; for a narrower type it only has to
    // leave a trace in the last bit.
    const int32_t excess = size >> 53 ? 11 - __builtin_clzll(size) : 0;
    const uint64_t rest = size & ((UINT64_C(1) << excess) - 1);
    const uint64_t half = UINT64_C(1) << excess >> 1;
    const Rounding rounding = instruction->rounding;
    uint64_t kept = size >> excess;
    if (instruction->type != TYPE_F64)
        kept |= rest != 0;
    else if (rounding == ROUND_NEAREST)
        kept += rest > half || (rest && rest == half && kept & 1);
    else
        kept += rest && rounding == (is_negative ? ROUND_DOWN : ROUND_UP);
    const double value = (double)kept * (double)(1 << excess);
    return float_result(instruction->type, is_negative ? -value : value, rounding,
                        instruction->flags & FLAG_SATURATE);
}

/** A NaN keeps its sign and payload to or from double precision, and from bf16 to single. */
static uint64_t converted_nan(Type to, Type from, uint64_t bits, bool flush) {
    const Format source = format_of(from);
    const Format target = format_of(to);
    if (to == TYPE_F32 && from == TYPE_BF16 && !flush) return bits << 16;
    if (to != TYPE_F64 && from != TYPE_F64) return sign_of(target) - 1;
    if (flush && from == TYPE_F32) bits = sign_of(source) - 1;
    const uint64_t payload = bits << (64 - source.fraction_bits) | UINT64_C(1) << 63;
    return (bits & sign_of(source) ? sign_of(target) : 0) | infinity_of(target) |
           payload >> (64 - target.fraction_bits);
}

uint64_t evaluate_conversion(const Instruction *instruction, uint64_t a) {
    const Type to = instruction->type;
    const Type from = instruction->source_type;
    if (type_is_integer(from)) {
        const uint64_t value = type_extend(from, a);
        const bool is_negative = type_is_signed(from) && (int64_t)value < 0;
        if (type_is_integer(to)) return saturate_integer(to, value, is_negative);
        return integer_to_float(instruction, is_negative ? 0 - value : value, is_negative);
    }
    // In a conversion, `.ftz` concerns single precision only; cards ignore it on the way to f16.
    const bool flush = instruction->flags & FLAG_FLUSH;
    double value = float_value(from, a, flush && from == TYPE_F32 && to != TYPE_F16);
    if (instruction->flags & FLAG_INTEGRAL) value = whole_number(value, instruction->rounding);
    if (type_is_integer(to)) return float_to_integer(to, from, value);
    if (isnan(value) && !(instruction->flags & FLAG_SATURATE))
        return converted_nan(to, from, a, flush);
    return float_result(to, value, instruction->rounding,
                        instruction->flags & (to == TYPE_F32 ? 0xFF : FLAG_SATURATE));
}
