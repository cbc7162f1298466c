/** @file
 * Arithmetic on trends. Every result may say less than is true, and never more.
 *
 * Sums and products by a constant keep a trend's step. Widening a narrow value keeps it only if the
 * value cannot wrap within the laps in question; otherwise just its low bits and its type's range
 * are left. That is enough to see that an `unsigned char` stays below 300, that an even counter
 * never equals 7, and that a counter which runs the wrong way needs four billion laps to come
 * round.
 */
#include "sim/foresee/trend.h"

#include "base/memory.h"
#include "sim/exec/arithmetic.h"

static uint32_t trailing_zeros(uint64_t value) {
    return value ? (uint32_t)__builtin_ctzll(value) : 64;
}

static uint64_t mask_of(uint32_t width) {
    return width < 64 ? (UINT64_C(1) << width) - 1 : UINT64_MAX;
}

static Extreme value_in(uint64_t bits, uint32_t width, bool is_signed) {
    const uint32_t spare = 64 - width;
    return is_signed ? (Extreme)((int64_t)(bits << spare) >> spare)
                     : (Extreme)(bits & mask_of(width));
}

/** The low bits that are the same in every lap. */
static uint32_t fixed_bits(Trend trend) {
    return MIN(trend.bits, trailing_zeros(trend.step));
}

static Trend tidied(Trend trend) {
    return trend_is_constant(trend)  ? trend_constant(trend.low)
           : fixed_bits(trend) == 64 ? trend_constant(trend.base)
                                     : trend;
}

static Trend between(Extreme least, Extreme most) {
    return tidied((Trend){.low = (uint64_t)least, .span = (uint64_t)(most - least)});
}

bool trend_moves(Trend trend) {
    return fixed_bits(trend) < trend.bits;
}

static void narrow_to(Extremes *range, const Extremes *type, Extreme least, Extreme most) {
    if (least < type->least || most > type->most) return; // It may wrap.
    range->least = MAX(range->least, least);
    range->most = MIN(range->most, most);
}

static Extremes extremes_of_type(uint32_t width, bool is_signed) {
    const Extreme least = is_signed ? -((Extreme)1 << (width - 1)) : 0;
    return (Extremes){least, least + mask_of(width)};
}

static Extremes extremes_of_line(Trend trend, uint32_t width, bool is_signed, uint64_t laps) {
    const Extreme first = value_in(trend.base, width, is_signed);
    // Any step wraps in 2^64 laps, and the product must not overflow.
    const Extreme step = value_in(trend.step, width, true);
    const Extreme last = first + (laps >> 62 ? (Extreme)(step != 0) << 65 : step * laps);
    return (Extremes){MIN(first, last), MAX(first, last)};
}

Extremes trend_extremes(Trend trend, uint32_t width, bool is_signed, uint64_t laps) {
    const Extremes type = extremes_of_type(width, is_signed);
    Extremes range = type;
    const Extreme low = value_in(trend.low, width, is_signed);
    narrow_to(&range, &type, low, low + trend.span);
    const Extremes line = extremes_of_line(trend, width, is_signed, laps);
    if (trend.bits >= width) narrow_to(&range, &type, line.least, line.most);
    return range;
}

uint32_t trend_outcomes(Trend predicate) {
    return fixed_bits(predicate) ? 1U << (predicate.base & 1) : 3;
}

static bool spans_over(Trend wide, Trend narrow) {
    return wide.span == UINT64_MAX ||
           (narrow.span <= wide.span && narrow.low - wide.low <= wide.span - narrow.span);
}

bool trend_join(Trend *trend, Trend other) {
    const Trend old = *trend;
    trend->bits = MIN(MIN(old.bits, other.bits),
                      trailing_zeros((old.base ^ other.base) | (old.step ^ other.step)));
    if (spans_over(old, other)) return trend->bits != old.bits;
    // Two ranges are not merged, or a counter's would grow by one each time round.
    trend->low = other.low;
    trend->span = spans_over(other, old) ? other.span : UINT64_MAX;
    return true;
}

Trend trend_through(Trend first, Trend second) {
    Trend guess = first;
    trend_join(&guess, second);
    guess.step = second.base - first.base;
    guess.bits = MIN(first.bits, second.bits);
    return guess;
}

Trend trend_of_next_lap(Trend trend) {
    trend.base -= trend.step;
    return trend;
}

Trend trend_add(Trend a, Trend b) {
    const uint64_t span = a.span + b.span;
    return tidied((Trend){a.base + b.base, a.step + b.step, a.low + b.low,
                          span < a.span ? UINT64_MAX : span, MIN(a.bits, b.bits)});
}

static Trend scaled(Trend a, uint64_t factor) {
    const bool is_negative = (int64_t)factor < 0;
    Trend product = {a.base * factor, a.step * factor,
                     (a.low + (is_negative ? a.span : 0)) * factor, 0,
                     MIN(a.bits + trailing_zeros(factor), 64)};
    if (__builtin_mul_overflow(a.span, is_negative ? -factor : factor, &product.span))
        product.span = UINT64_MAX;
    return tidied(product);
}

static Trend widened(Trend a, uint32_t width, bool is_signed, uint64_t laps) {
    const Extremes type = extremes_of_type(width, is_signed);
    const Extremes line = extremes_of_line(a, width, is_signed, laps);
    const Extremes range = trend_extremes(a, width, is_signed, laps);
    const bool stays_in_line =
        a.bits >= width && line.least >= type.least && line.most <= type.most;
    return tidied((Trend){(uint64_t)value_in(a.base, width, is_signed),
                          (uint64_t)value_in(a.step, width, true), (uint64_t)range.least,
                          (uint64_t)(range.most - range.least),
                          stays_in_line ? 64 : MIN(a.bits, width)});
}

/** `b` is the constant, if either is. */
static Trend combine_bits(Opcode opcode, Trend a, Trend b, uint64_t laps) {
    const bool has_mask = trend_is_constant(b);
    if (opcode == OP_AND && has_mask && b.low && (b.low & (b.low + 1)) == 0)
        return widened(a, trailing_zeros(~b.low), false, laps);
    Trend result = trend_unknown();
    result.base = opcode == OP_AND  ? a.base & b.base
                  : opcode == OP_OR ? a.base | b.base
                                    : a.base ^ b.base;
    result.bits = MIN(fixed_bits(a), fixed_bits(b));
    // Zeros in either decide an AND, and ones an OR.
    const uint64_t flip = opcode == OP_OR ? UINT64_MAX : 0;
    if (opcode != OP_XOR)
        result.bits = MAX(result.bits, MAX(MIN(fixed_bits(a), trailing_zeros(a.base ^ flip)),
                                           MIN(fixed_bits(b), trailing_zeros(b.base ^ flip))));
    if (opcode == OP_AND && has_mask) result.span = b.low;
    return tidied(result);
}

/** Of an odd number, modulo 2^64, by Newton's method. */
static uint64_t inverse_of(uint64_t odd) {
    uint64_t inverse = odd;
    for (uint32_t round = 0; round < 5; round++) inverse *= 2 - odd * inverse;
    return inverse;
}

static bool is_never_zero(Trend trend, uint32_t width, uint64_t laps) {
    const uint32_t bits = MIN(trend.bits, width), twos = trailing_zeros(trend.step);
    if (trailing_zeros(trend.base) < MIN(twos, bits)) return true;
    if (!trend.step || twos >= bits) return false;
    const uint64_t first_zero = (-trend.base >> twos) * inverse_of(trend.step >> twos);
    return (first_zero & mask_of(bits - twos)) > laps;
}

static Trend truth(bool is_always, bool is_never) {
    return between(is_always, !is_never);
}

static Trend compared(const Instruction *instruction, Trend a, Trend b, uint64_t laps) {
    const Opcode opcode = instruction->opcode;
    const uint32_t width = 64U - instruction->spare_bits;
    const bool is_signed = opcode == OP_LESS_SIGNED || opcode == OP_AT_MOST_SIGNED;
    const Extremes x = trend_extremes(a, width, is_signed, laps);
    const Extremes y = trend_extremes(b, width, is_signed, laps);
    if (opcode == OP_LESS_SIGNED || opcode == OP_LESS_UNSIGNED)
        return truth(x.most < y.least, x.least >= y.most);
    if (opcode == OP_AT_MOST_SIGNED || opcode == OP_AT_MOST_UNSIGNED)
        return truth(x.most <= y.least, x.least > y.most);
    const Extremes signed_x = trend_extremes(a, width, true, laps);
    const Extremes signed_y = trend_extremes(b, width, true, laps);
    const bool are_equal = x.least == y.most && x.most == y.least;
    const bool differ = x.most < y.least || y.most < x.least || signed_x.most < signed_y.least ||
                        signed_y.most < signed_x.least ||
                        is_never_zero(trend_add(a, scaled(b, UINT64_MAX)), width, laps);
    return opcode == OP_EQUAL ? truth(are_equal, differ) : truth(differ, are_equal);
}

static uint32_t width_of(Type type) {
    return type == TYPE_NONE ? 64 : 8 * type_size(type);
}

static Trend remainder_by(Trend divisor, Type type) {
    const Extremes range = trend_extremes(divisor, width_of(type), type_is_signed(type), ALL_LAPS);
    if (range.least <= 0) return trend_unknown();
    return between(type_is_signed(type) ? 1 - range.most : 0, range.most - 1);
}

static Trend shifted_right(Trend a, uint32_t amount, Type type, uint64_t laps) {
    const Extremes range = trend_extremes(a, width_of(type), type_is_signed(type), laps);
    return between(range.least >> MIN(amount, 64), range.most >> MIN(amount, 64));
}

/** The instructions that are understood only for constants. */
static Trend evaluate_whole(const Instruction *instruction, const Trend *slots) {
    const Trend a = slots[instruction->a], b = slots[instruction->b], c = slots[instruction->c];
    const Trend e = instruction_reads_e(instruction) ? slots[instruction->e] : trend_constant(0);
    if (a.span || b.span || c.span || e.span) return trend_unknown();
    switch (instruction->opcode) {
    case OP_INTEGER:
        return trend_constant(evaluate_integer(instruction, a.low, b.low, c.low, e.low));
    case OP_FLOAT: return trend_constant(evaluate_float(instruction, a.low, b.low, c.low));
    case OP_COMPARE_FLOAT: return trend_constant(compare_floats(instruction, a.low, b.low));
    case OP_CONVERT: return trend_constant(evaluate_conversion(instruction, a.low));
    default: return trend_unknown();
    }
}

Trend trend_evaluate(const Instruction *instruction, const Trend *slots, uint64_t laps) {
    Trend a = slots[instruction->a];
    const Trend b = slots[instruction->b];
    const Opcode opcode = instruction->opcode;
    switch (opcode) {
    case OP_MOVE: return a;
    case OP_ADD: return trend_add(a, b);
    case OP_SUBTRACT: return trend_add(a, scaled(b, UINT64_MAX));
    case OP_MULTIPLY:
        return !b.span ? scaled(a, b.low) : !a.span ? scaled(b, a.low) : trend_unknown();
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return a.span ? combine_bits(opcode, a, b, laps) : combine_bits(opcode, b, a, laps);
    case OP_SHIFT_LEFT:
        return b.span ? trend_unknown()
                      : scaled(a, (uint32_t)b.low < 64 ? UINT64_C(1) << (uint32_t)b.low : 0);
    case OP_SHIFT_RIGHT:
        return b.span ? trend_unknown()
                      : shifted_right(a, (uint32_t)b.low, instruction->type, laps);
    case OP_SIGN_EXTEND:
    case OP_ZERO_EXTEND:
        return widened(a, 64U - instruction->spare_bits, opcode == OP_SIGN_EXTEND, laps);
    case OP_SELECT: {
        const uint32_t outcomes = trend_outcomes(slots[instruction->c]);
        if (outcomes == 3) trend_join(&a, b);
        return outcomes == 1 ? b : a;
    }
    case OP_EQUAL:
    case OP_NOT_EQUAL:
    case OP_LESS_SIGNED:
    case OP_AT_MOST_SIGNED:
    case OP_LESS_UNSIGNED:
    case OP_AT_MOST_UNSIGNED: return compared(instruction, a, b, laps);
    default: break;
    }
    const bool is_remainder = opcode == OP_INTEGER && instruction->mode == INTEGER_REMAINDER;
    return is_remainder && a.span ? remainder_by(b, instruction->type)
                                  : evaluate_whole(instruction, slots);
}
