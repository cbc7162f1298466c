/** @file
 * A false trend would call a right loop endless. So random code is run on trends and on numbers,
 * and in every lap each number must be one that its trend allows.
 */
#include "base/memory.h"
#include "base/random.h"
#include "sim/exec/arithmetic.h"
#include "sim/foresee/trend.h"
#include "unit.h"

enum { PROGRAMS = 60000, INPUTS = 5, SLOTS = 14, SAMPLED_LAPS = 12 };

static uint64_t awkward_number(Random *random) {
    const uint64_t power = UINT64_C(1) << (random_below(random, 2) ? 8 * random_below(random, 8)
                                                                   : random_below(random, 64));
    const uint64_t small = (uint64_t)(int64_t)random_between(random, -3, 3);
    const uint64_t choices[] = {small,     small,  power + small,      power / 2 + small,
                                power - 1, -power, random_next(random)};
    return choices[random_below(random, COUNT_OF(choices))];
}

static Instruction random_instruction(Random *random, uint32_t slot) {
    static const uint8_t spares[] = {0, 32, 32, 48, 56};
    static const uint8_t types[] = {TYPE_U16, TYPE_U32, TYPE_U64, TYPE_S16, TYPE_S32, TYPE_S64};
    return (Instruction){.opcode = (uint8_t)random_between(random, OP_MOVE, OP_INTEGER),
                         .type = types[random_below(random, COUNT_OF(types))],
                         .mode = INTEGER_REMAINDER,
                         .spare_bits = spares[random_below(random, COUNT_OF(spares))],
                         .d = slot,
                         .a = random_below(random, slot),
                         .b = random_below(random, slot),
                         .c = random_below(random, slot)};
}

static uint64_t compute(const Instruction *i, const uint64_t *slots) {
    const uint64_t a = slots[i->a], b = slots[i->b];
    const uint64_t x = a << i->spare_bits, y = b << i->spare_bits;
    switch (i->opcode) {
    case OP_MOVE: return a;
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY: return a * b;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_SHIFT_LEFT: return (uint32_t)b < 64 ? a << (uint32_t)b : 0;
    case OP_SHIFT_RIGHT: return shift_right(i->type, a, (uint32_t)b);
    case OP_SIGN_EXTEND: return (uint64_t)((int64_t)x >> i->spare_bits);
    case OP_ZERO_EXTEND: return x >> i->spare_bits;
    case OP_SELECT: return slots[i->c] & 1 ? a : b;
    case OP_EQUAL: return x == y;
    case OP_NOT_EQUAL: return x != y;
    case OP_LESS_SIGNED: return (int64_t)x < (int64_t)y;
    case OP_AT_MOST_SIGNED: return (int64_t)x <= (int64_t)y;
    case OP_LESS_UNSIGNED: return x < y;
    case OP_AT_MOST_UNSIGNED: return x <= y;
    default: return evaluate_integer(i, a, b, slots[i->c], slots[i->e]);
    }
}

static bool allows(Trend trend, uint64_t lap, uint64_t value) {
    const uint64_t difference = value ^ (trend.base + trend.step * lap);
    return (!trend.bits || difference << (64 - trend.bits) == 0) && value - trend.low <= trend.span;
}

/** Gives how many of its comparisons were decided though an operand was no constant. */
static uint32_t try_program(Random *random) {
    const uint64_t choices[] = {1, 200, 70000, UINT64_C(1) << 33, ALL_LAPS};
    const uint64_t laps = choices[random_below(random, COUNT_OF(choices))];
    Trend trends[SLOTS] = {trend_unknown()};
    Instruction code[SLOTS];
    uint32_t decided = 0;
    for (uint32_t i = 1; i < INPUTS; i++) {
        const uint64_t first = awkward_number(random);
        trends[i] = trend_through(trend_constant(first),
                                  trend_constant(first + (i < 3 ? awkward_number(random) : 0)));
    }
    for (uint32_t i = INPUTS; i < SLOTS; i++) {
        code[i] = random_instruction(random, i);
        trends[i] = trend_evaluate(&code[i], trends, laps);
        decided += code[i].opcode >= OP_EQUAL && trend_is_constant(trends[i]) &&
                   !trend_is_constant(trends[code[i].a]);
    }
    bool holds = true;
    for (uint32_t k = 0; k < SAMPLED_LAPS; k++) {
        const uint64_t any = awkward_number(random);
        const uint64_t lap = k == 0 ? laps : any <= laps ? any : any % laps;
        uint64_t values[SLOTS] = {awkward_number(random)};
        for (uint32_t i = 1; i < SLOTS; i++) {
            values[i] =
                i < INPUTS ? trends[i].base + trends[i].step * lap : compute(&code[i], values);
            holds &= allows(trends[i], lap, values[i]);
        }
    }
    EXPECT(holds);
    return decided;
}

int main(void) {
    Random random = {1};
    uint32_t decided = 0;
    for (uint32_t i = 0; i < PROGRAMS && !unit_failed; i++) decided += try_program(&random);
    EXPECT(decided > PROGRAMS / 10); // To know nothing would be true too.
    return unit_finish();
}
