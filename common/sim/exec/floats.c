/** @file
 * Floating-point arithmetic. Narrow types are computed in double precision and rounded once.
 * Approximate instructions give a value well within the bound that the PTX ISA sets for them.
 */
#include <fenv.h>
#include <math.h>

#include "base/memory.h"
#include "sim/exec/arithmetic.h"

#define QUIET_NAN UINT64_C(0x7FF8000000000000)

static double minimum(double a, double b) {
    if (isnan(a) || isnan(b)) return isnan(a) ? b : a;
    return a < b || (a == b && signbit(a)) ? a : b;
}

/** The operands are volatile so that no compiler moves the arithmetic past a change of rounding. */
static double apply(FloatFunction function, volatile double a, volatile double b, double c) {
    switch (function) {
    case FLOAT_ADD: return a + b;
    case FLOAT_SUBTRACT: return a - b;
    case FLOAT_MULTIPLY: return a * b;
    case FLOAT_FUSED: return fma(a, b, c);
    case FLOAT_DIVIDE: return a / b;
    case FLOAT_SQUARE_ROOT: return sqrt(a);
    case FLOAT_RECIPROCAL: return 1 / a;
    case FLOAT_RECIPROCAL_ROOT: return 1 / sqrt(a);
    case FLOAT_SINE: return sin(a);
    case FLOAT_COSINE: return cos(a);
    case FLOAT_LOG2: return log2(a);
    case FLOAT_EXP2: return exp2(a);
    case FLOAT_TANH: return tanh(a);
    case FLOAT_MINIMUM: return minimum(a, b);
    case FLOAT_MAXIMUM: return -minimum(-a, -b);
    case FLOAT_ABSOLUTE: return fabs(a);
    default: return -a;
    }
}

static double apply_rounded(FloatFunction function, double a, double b, double c,
                            Rounding rounding) {
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    if (rounding == ROUND_NEAREST) return apply(function, a, b, c);
    fesetround(modes[rounding]);
    const volatile double result = apply(function, a, b, c);
    fesetround(FE_TONEAREST);
    return result;
}

/** a * b + c for a narrow type, where the product is exact. An inexact sum is made odd, so that
 * rounding it again gives what one rounding would. */
static double fuse_narrow(double a, double b, double c) {
    const double product = a * b;
    const double sum = product + c;
    if (!isfinite(sum)) return sum;
    const double c_part = sum - product;
    const double error = (product - (sum - c_part)) + (c - c_part);
    if (error == 0 || float_bits(TYPE_F64, sum, ROUND_NEAREST) & 1) return sum;
    return nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

static FloatClass class_of(Type type, uint64_t bits) {
    const double value = float_value(type, bits, false);
    if (isnan(value)) return CLASS_NAN;
    if (isinf(value)) return CLASS_INFINITE;
    if (value == 0) return CLASS_ZERO;
    return float_value(type, bits, true) == 0 ? CLASS_SUBNORMAL : CLASS_NORMAL;
}

/** Doubles keep NaN payloads. Hosts differ in which they keep, so the choice is made here. */
static uint64_t double_nan(FloatFunction function, uint64_t a, uint64_t b, uint64_t c) {
    const uint64_t operands[] = {function == FLOAT_DIVIDE ? a : b, c, a, b};
    for (size_t i = 0; i < COUNT_OF(operands); i++)
        if (class_of(TYPE_F64, operands[i]) == CLASS_NAN) return operands[i] | QUIET_NAN;
    return QUIET_NAN | UINT64_C(1) << 63;
}

/** `rcp` and `rsqrt` with `.approx.ftz.f64` read and write only the upper word. */
static uint64_t evaluate_upper_word(FloatFunction function, uint64_t a) {
    const uint64_t upper = UINT64_C(0xFFFFFFFF) << 32;
    const double result = apply(function, float_value(TYPE_F64, a & upper, true), 0, 0);
    if (isnan(result)) return upper & INT64_MAX;
    return float_result(TYPE_F64, result, ROUND_NEAREST, FLAG_FLUSH) & upper;
}

static uint64_t evaluate_lane(const Instruction *instruction, Type type, uint64_t a, uint64_t b,
                              uint64_t c) {
    const FloatFunction function = instruction->mode;
    const Rounding rounding = instruction->rounding;
    const uint64_t sign = UINT64_C(1) << (8 * type_size(type) - 1);
    if (function == FLOAT_COPY_SIGN) return (a & sign) | (b & ~sign);
    if (function == FLOAT_IS_CLASS) return (class_of(type, a) & b) != 0;

    const bool flush = instruction->flags & FLAG_FLUSH;
    if (flush && type == TYPE_F64) return evaluate_upper_word(function, a);
    const double x = float_value(type, a, flush);
    const double y = float_value(type, b, flush);
    const double z = function == FLOAT_FUSED ? float_value(type, c, flush) : 0;
    double result = 0;
    if (instruction->flags & FLAG_KEEP_NAN && (isnan(x) || isnan(y)))
        result = NAN;
    else if (function == FLOAT_DIVIDE && instruction->flags & FLAG_APPROXIMATE && fabs(y) > 0x1p126)
        result = x * copysign(0, y); // It multiplies by a reciprocal, which has underflowed.
    else if (function == FLOAT_FUSED && type != TYPE_F64 && rounding == ROUND_NEAREST)
        result = fuse_narrow(x, y, z);
    else
        result = apply_rounded(function, x, y, z, rounding);
    if (type == TYPE_F64 && isnan(result)) return double_nan(function, a, b, c);
    return float_result(type, result, rounding, instruction->flags);
}

uint64_t evaluate_float(const Instruction *instruction, uint64_t a, uint64_t b, uint64_t c) {
    const Type type = instruction->type;
    if (type != TYPE_F16X2 && type != TYPE_BF16X2) return evaluate_lane(instruction, type, a, b, c);
    const Type lane = type == TYPE_F16X2 ? TYPE_F16 : TYPE_BF16;
    return (evaluate_lane(instruction, lane, a, b, c) & 0xFFFF) |
           evaluate_lane(instruction, lane, a >> 16, b >> 16, c >> 16) << 16;
}

bool compare_floats(const Instruction *instruction, uint64_t a, uint64_t b) {
    const bool flush = instruction->flags & FLAG_FLUSH;
    const double x = float_value(instruction->type, a, flush);
    const double y = float_value(instruction->type, b, flush);
    const Relation relation = x < y    ? IS_LESS
                              : x > y  ? IS_GREATER
                              : x == y ? IS_EQUAL
                                       : IS_UNORDERED;
    return instruction->mode & relation;
}

uint64_t add_floats_atomically(Type type, bool in_shared, uint64_t old, uint64_t operand) {
    // The adder at global memory passes a double NaN on as it is, and flushes single-precision
    // subnormals. Shared memory's does neither.
    if (type == TYPE_F64 && !in_shared && class_of(type, operand) == CLASS_NAN) return operand;
    if (type == TYPE_F64 && !in_shared && class_of(type, old) == CLASS_NAN) return old;
    const Instruction add = {.mode = FLOAT_ADD,
                             .type = (uint8_t)type,
                             .flags = type == TYPE_F32 && !in_shared ? FLAG_FLUSH : 0};
    return evaluate_float(&add, old, operand, 0);
}
