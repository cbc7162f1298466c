/** @file
 * The less common arithmetic, for a row. What the host's own instructions give exactly is done with
 * those, and the rest lane by lane as the interpreter does it.
 */
#include <math.h>

#include "sim/exec/arithmetic.h"
#include "sim/lanes/float_bits.h"
#include "sim/lanes/lanes.h"

/** Each of the functions for a row gives the lanes that it has left to the interpreter's
 * arithmetic. */
HOT uint32_t lanes_with_nan(Type type, const uint64_t *d) {
    uint64_t lanes = 0;
    const uint64_t size = type == TYPE_F32 ? INT32_MAX : INT64_MAX;
    const uint64_t infinity = type == TYPE_F32 ? single_bits(INFINITY) : double_bits(INFINITY);
    for (uint64_t lane = 0; lane < SIM_WARP_SIZE; lane++)
        lanes |= (uint64_t)((int64_t)(d[lane] & size) > (int64_t)infinity) << lane;
    return (uint32_t)lanes;
}

WIDE_FUSED static void fuse_doubles(const uint64_t *a, const uint64_t *b, const uint64_t *c,
                                    uint64_t *d) {
    EVERY_LANE d[lane] =
        double_bits(__builtin_fma(double_of(a[lane]), double_of(b[lane]), double_of(c[lane])));
}

HOT uint32_t compute_doubles(const Instruction *i, const uint64_t *a, const uint64_t *b,
                             const uint64_t *c, uint64_t *d) {
    switch (i->mode) {
    case FLOAT_ADD:
        EVERY_LANE d[lane] = double_bits(double_of(a[lane]) + double_of(b[lane]));
        break;
    case FLOAT_SUBTRACT:
        EVERY_LANE d[lane] = double_bits(double_of(a[lane]) - double_of(b[lane]));
        break;
    case FLOAT_MULTIPLY:
        EVERY_LANE d[lane] = double_bits(double_of(a[lane]) * double_of(b[lane]));
        break;
    case FLOAT_DIVIDE:
        EVERY_LANE d[lane] = double_bits(double_of(a[lane]) / double_of(b[lane]));
        break;
    case FLOAT_FUSED: fuse_doubles(a, b, c, d); break;
    case FLOAT_ABSOLUTE: EVERY_LANE d[lane] = a[lane] & INT64_MAX; break;
    case FLOAT_NEGATE: EVERY_LANE d[lane] = a[lane] ^ UINT64_C(1) << 63; break;
    default: return ALL_LANES;
    }
    return lanes_with_nan(TYPE_F64, d);
}

HOT uint32_t compute_singles(const Instruction *i, const uint64_t *a, const uint64_t *b,
                             uint64_t *d) {
    switch (i->mode) {
    case FLOAT_DIVIDE:
        EVERY_LANE d[lane] = single_bits(single_of(a[lane]) / single_of(b[lane]));
        break;
    case FLOAT_RECIPROCAL: EVERY_LANE d[lane] = single_bits(1 / single_of(a[lane])); break;
    case FLOAT_SQUARE_ROOT: EVERY_LANE d[lane] = single_bits(sqrtf(single_of(a[lane]))); break;
    case FLOAT_ABSOLUTE: EVERY_LANE d[lane] = a[lane] & INT32_MAX; break;
    case FLOAT_NEGATE: EVERY_LANE d[lane] = (uint32_t)a[lane] ^ UINT32_C(1) << 31; break;
    case FLOAT_MINIMUM:
    case FLOAT_MAXIMUM:
        // Two zeros, or a NaN, become a NaN here.
        EVERY_LANE {
            const float x = single_of(a[lane]), y = single_of(b[lane]);
            const bool is_less = x < y,
                       is_plain = is_less || x > y || (uint32_t)(a[lane] ^ b[lane]) == 0;
            d[lane] = !is_plain
                          ? INT32_MAX
                          : (uint32_t)(is_less == (i->mode == FLOAT_MINIMUM) ? a[lane] : b[lane]);
        }
        break;
    default: return ALL_LANES;
    }
    return lanes_with_nan(TYPE_F32, d);
}

HOT uint32_t compare_rows(const Instruction *i, const uint64_t *a, const uint64_t *b, uint64_t *d) {
    if (i->flags || (i->type != TYPE_F32 && i->type != TYPE_F64)) return ALL_LANES;
    const bool is_single = i->type == TYPE_F32;
    const uint64_t relations = i->mode;
    EVERY_LANE {
        const double x = is_single ? single_of(a[lane]) : double_of(a[lane]);
        const double y = is_single ? single_of(b[lane]) : double_of(b[lane]);
        const uint64_t found = (uint64_t)(x < y) * IS_LESS | (uint64_t)(x == y) * IS_EQUAL |
                               (uint64_t)(x > y) * IS_GREATER;
        d[lane] = (relations & (found ? found : IS_UNORDERED)) != 0;
    }
    return 0;
}

HOT uint32_t convert_row(const Instruction *i, const uint64_t *a, uint64_t *d) {
    const Type to = i->type, from = i->source_type;
    if (to == TYPE_S32 && from == TYPE_F32 && i->flags == FLAG_INTEGRAL &&
        i->rounding == ROUND_TO_ZERO) {
        uint32_t left = 0;
        for (uint32_t lane = 0; lane < SIM_WARP_SIZE; lane++) {
            const bool fits = fabsf(single_of(a[lane])) < 0x1p31F;
            d[lane] = (uint64_t)(int64_t)(fits ? (int32_t)single_of(a[lane]) : 0);
            left |= (uint32_t)!fits << lane;
        }
        return left;
    }
    if (i->flags || i->rounding != ROUND_NEAREST) return ALL_LANES;
    if (to == TYPE_F32 && from == TYPE_S32)
        EVERY_LANE d[lane] = single_bits((float)(int32_t)a[lane]);
    else if (to == TYPE_F32 && from == TYPE_U32)
        EVERY_LANE d[lane] = single_bits((float)(uint32_t)a[lane]);
    else if (to == TYPE_F64 && from == TYPE_S32)
        EVERY_LANE d[lane] = double_bits((int32_t)a[lane]);
    else if (to == TYPE_F64 && from == TYPE_F32)
        EVERY_LANE d[lane] = double_bits(single_of(a[lane]));
    else if (to == TYPE_F32 && from == TYPE_F64)
        EVERY_LANE d[lane] = single_bits((float)double_of(a[lane]));
    else
        return ALL_LANES;
    return lanes_with_nan(to, d);
}

/** Doubles hold 32-bit integers exactly, and their quotient cannot round up to a whole number. */
HOT uint32_t divide_row(const Instruction *i, const uint64_t *a, const uint64_t *b, uint64_t *d) {
    uint32_t left = 0;
    const bool wants_rest = i->mode == INTEGER_REMAINDER;
    for (uint32_t lane = 0; lane < SIM_WARP_SIZE; lane++) {
        const int32_t x = (int32_t)a[lane], y = (int32_t)b[lane];
        const bool is_plain = x >= 0 && y > 0;
        const int32_t quotient = (int32_t)((double)x / (is_plain ? y : 1));
        d[lane] = (uint32_t)(wants_rest ? (uint32_t)x - (uint32_t)quotient * (uint32_t)y
                                        : (uint32_t)quotient);
        left |= (uint32_t)!is_plain << lane;
    }
    return left;
}

HOT uint32_t compute_integers(const Instruction *i, const uint64_t *a, const uint64_t *b,
                              uint64_t *d) {
    if (i->type != TYPE_S32 && i->type != TYPE_U32) return ALL_LANES;
    const uint32_t bias = i->type == TYPE_S32 ? UINT32_C(1) << 31 : 0;
    switch (i->mode) {
    case INTEGER_DIVIDE:
    case INTEGER_REMAINDER: return divide_row(i, a, b, d);
    case INTEGER_MINIMUM:
        EVERY_LANE d[lane] =
            ((uint32_t)a[lane] ^ bias) < ((uint32_t)b[lane] ^ bias) ? a[lane] : b[lane];
        return 0;
    case INTEGER_MAXIMUM:
        EVERY_LANE d[lane] =
            ((uint32_t)a[lane] ^ bias) > ((uint32_t)b[lane] ^ bias) ? a[lane] : b[lane];
        return 0;
    case INTEGER_COUNT_ONES:
        EVERY_LANE d[lane] = (uint64_t)__builtin_popcount((uint32_t)a[lane]);
        return 0;
    default: return ALL_LANES;
    }
}

WIDE void compute_rarely(const Team *team, const Instruction *i, Row *result) {
    const Row *rows = team->frame->rows;
    const uint64_t *a = rows[i->a].of, *b = rows[i->b].of, *c = rows[i->c].of;
    uint64_t *d = result->of;
    uint32_t left = ALL_LANES;
    const bool is_exact = !i->flags && i->rounding == ROUND_NEAREST;
    switch (i->opcode) {
    case OP_INTEGER: left = compute_integers(i, a, b, d); break;
    case OP_COMPARE_FLOAT: left = compare_rows(i, a, b, d); break;
    case OP_CONVERT: left = convert_row(i, a, d); break;
    default:
        if (is_exact && i->type == TYPE_F64) left = compute_doubles(i, a, b, c, d);
        if (is_exact && i->type == TYPE_F32) left = compute_singles(i, a, b, d);
    }
    if (left == ALL_LANES && team->lanes != ALL_LANES) *result = (Row){{0}};
    FOR_EACH_LANE (lane, left & team->lanes)
        d[lane] = i->opcode == OP_INTEGER
                      ? evaluate_integer(i, a[lane], b[lane], c[lane], rows[i->e].of[lane])
                  : i->opcode == OP_FLOAT   ? evaluate_float(i, a[lane], b[lane], c[lane])
                  : i->opcode == OP_CONVERT ? evaluate_conversion(i, a[lane])
                                            : compare_floats(i, a[lane], b[lane]);
}
