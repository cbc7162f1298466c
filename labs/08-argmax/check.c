/** @file
 * The checker of lab 08: the largest float, and where it is.
 */
#include <float.h>
#include <math.h>
#include <string.h>

#include "../streaming.h"
#include "check/check.h"

enum { ATOMICS_PER_BLOCK = 3, MOST_VALUES = 2200000, MOST_BLOCKS = 2100 };
#define NO_INDEX UINT32_MAX

typedef enum {
    NEGATIVE,
    MIXED,
    NEIGHBOURS,
    NEGATIVE_NEIGHBOURS,
    RISING,
    SMALL_RISING,
    FIRST_THEN_RISING,
    FALLING,
    TIES,
    WITH_NANS,
    ONLY_NANS,
    WITH_INFINITY,
    MINUS_INFINITY,
    ZEROS,
    ZEROS_SWAPPED,
    SUBNORMAL,
} Input;

static const char *const INPUT_NAMES[] = {
    [NEGATIVE] = "negative values",
    [MIXED] = "values of both signs",
    [NEIGHBOURS] = "values that differ in their last bits",
    [NEGATIVE_NEIGHBOURS] = "negative values that differ in their last bits",
    [RISING] = "rising values",
    [SMALL_RISING] = "the values 1, 2, 3 and so on",
    [FIRST_THEN_RISING] = "the largest value first, then rising ones",
    [FALLING] = "falling values",
    [TIES] = "many equal values",
    [WITH_NANS] = "some NaNs",
    [ONLY_NANS] = "no numbers",
    [WITH_INFINITY] = "some infinities",
    [MINUS_INFINITY] = "only NaN and minus infinity",
    [ZEROS] = "-0 before +0, and nothing larger",
    [ZEROS_SWAPPED] = "+0 before -0, and nothing larger",
    [SUBNORMAL] = "subnormal values",
};

typedef struct {
    const char *item;
    Input input;
    uint32_t n;
    Grid grid;
} Case;

static const Case simulator_cases[] = {
    {"value", NEGATIVE, 64, {2, 32}},
    {"value", MIXED, 200, {2, 64}},
    {"value", NEGATIVE, 1, {2, 64}},
    {"value", RISING, 43, {1, 32}},
    {"value", NEIGHBOURS, 702, {3, 96}},
    {"value", NEGATIVE_NEIGHBOURS, 300, {1, 64}},
    {"value", RISING, 4097, {1, 1024}},
    {"value", FALLING, 1500, {1, 32}},
    {"index", RISING, 64, {2, 32}},
    {"index", RISING, 511, {4, 64}},
    {"index", FALLING, 130, {2, 64}},
    {"index", MIXED, 1001, {1, 32}},
    {"index", NEGATIVE, 2, {3, 32}},
    {"index", NEIGHBOURS, 333, {2, 96}},
    {"index", TIES, 64, {2, 32}},
    {"index", TIES, 1203, {3, 64}},
    {"index", TIES, 101, {1, 160}},
    {"index", TIES, 900, {1, 32}},
    {"special-values", WITH_NANS, 150, {2, 32}},
    {"special-values", WITH_NANS, 1100, {1, 64}},
    {"special-values", ONLY_NANS, 0, {1, 32}},
    {"special-values", ONLY_NANS, 71, {2, 32}},
    {"special-values", WITH_INFINITY, 150, {2, 32}},
    {"special-values", MINUS_INFINITY, 150, {2, 32}},
    {"special-values", ZEROS, 300, {2, 64}},
    {"special-values", ZEROS_SWAPPED, 300, {2, 64}},
    {"special-values", SUBNORMAL, 150, {2, 32}},
    // Rising values defeat a kernel that only skips the atomic when it is behind.
    {"parallel", RISING, 20003, {4, 128}},
};

static const Case gpu_cases[] = {
    {"value", NEGATIVE, 1000003, {100, 256}},
    {"value", NEIGHBOURS, 100001, {7, 96}},
    {"index", RISING, 4000001, {500, 512}},
    {"index", MIXED, 4000002, {500, 256}},
    {"index", TIES, 1000000, {300, 128}},
    {"special-values", WITH_NANS, 1000001, {100, 256}},
    {"special-values", ONLY_NANS, 0, {1, 32}},
    {"special-values", MINUS_INFINITY, 100000, {100, 256}},
    {"special-values", ZEROS, 100000, {100, 256}},
    {"special-values", SUBNORMAL, 100000, {100, 256}},
};

static float from_bits(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/** Of either sign, quiet or signalling. */
static float draw_nan(Random *random) {
    return from_bits((uint32_t)random_next(random) | 0x7F800001);
}

static float draw_negative(Random *random) {
    const float size = (float)(1 + random_unit(random));
    return -ldexpf(size, random_between(random, -20, 20));
}

/** The first zero has one sign, and all later ones the other. */
static float draw_zeros(uint32_t i, bool chosen, float first_zero, float negative) {
    enum { FIRST = 9 };
    if (i == FIRST) return first_zero;
    return chosen && i > FIRST ? -first_zero : negative;
}

/** `scale` is fresh for each case, so no answer can be known beforehand. */
static float draw_value(Random *random, Input input, uint32_t i, uint32_t n, float scale) {
    const bool chosen = random_below(random, 4) == 0;
    const float negative = draw_negative(random);
    switch (input) {
    case NEGATIVE: return negative;
    case RISING: return ((float)i - (float)n / 2 + 0.25F) * scale;
    case SMALL_RISING: return (float)i + 1;
    case MIXED: return chosen ? -negative : negative;
    case NEIGHBOURS: return from_bits(0x42000000 + random_below(random, 200));
    case NEGATIVE_NEIGHBOURS: return from_bits(0xC2000000 + random_below(random, 200));
    case FIRST_THEN_RISING: return (float)(i ? i : n) * scale;
    case FALLING: return -(float)(i + 1) * scale;
    case TIES: return (chosen && i > n / 8) || i + 1 == n ? scale : negative;
    case WITH_NANS: return chosen || i == 0 || i + 1 == n ? draw_nan(random) : negative;
    case ONLY_NANS: return draw_nan(random);
    case WITH_INFINITY: return i < n / 2 ? FLT_MAX : chosen ? INFINITY : -INFINITY;
    case MINUS_INFINITY: return chosen || i < 5 ? draw_nan(random) : -INFINITY;
    case ZEROS: return draw_zeros(i, chosen, -0.0F, negative);
    case ZEROS_SWAPPED: return draw_zeros(i, chosen, 0.0F, negative);
    case SUBNORMAL: return from_bits((chosen ? 0 : 0x80000000) | random_below(random, 1 << 20));
    }
    return negative;
}

/** False if a case of the item `value` got the value wrong. */
static bool judge_answer(Check *check, const Case *test, const float *values, float value,
                         uint32_t index) {
    uint32_t winner = NO_INDEX;
    for (uint32_t i = 0; i < test->n; i++)
        if (!isnan(values[i]) && (winner == NO_INDEX || values[i] > values[winner])) winner = i;
    if (winner == NO_INDEX) {
        check_that(check, index == NO_INDEX,
                   "there is no number, so the index should be 0xFFFFFFFF, but it is %u", index);
        return true;
    }

    const bool is_special = equals(test->item, "special-values");
    if (!check_item(check, is_special ? test->item : "value", 0, value == values[winner],
                    "the largest value is %.9g, but the kernels report %.9g", values[winner],
                    value))
        return !equals(test->item, "value");
    if (equals(test->item, "value")) return true;
    const char *item = is_special ? test->item : "index";
    if (index >= test->n)
        check_item(check, item, 0, false, "the index should be %u, but is %u", winner, index);
    else if (values[index] != values[winner])
        check_item(check, item, 0, false,
                   "the value %.9g is right, but it is at index %u; the kernels report index %u, "
                   "which holds %.9g",
                   value, winner, index, values[index]);
    else
        check_item(check, item, 0, index == winner,
                   "values[%u] equals values[%u], and the lower index should win; the kernels "
                   "report %u",
                   winner, index, index);
    return true;
}

static void judge_cost(Check *check, const Case *test, const Buffer *values) {
    check_stream_shared(check, "parallel", values, "values", test->n * sizeof(float), test->grid);
    const Tally *global = &check_work(check)->global;
    const uint64_t atomics = global->atomics - global->failed_cas;
    const uint32_t limit = ATOMICS_PER_BLOCK * test->grid.blocks;
    check_item(check, "few-atomics", atomic_line(global), atomics <= limit,
               "%" PRIu64 " atomics went to global memory, and the limit is %u, or %d for each "
               "block: find the block's best first",
               atomics, limit, ATOMICS_PER_BLOCK);
}

/** False if a kernel did not run to its end, or a case of the item `value` failed. */
static bool run_case(Check *check, const Case *test) {
    begin_stream_case(check, test->item, INPUT_NAMES[test->input], test->n, test->grid);
    Random *random = check_random(check);
    float *all = check_scratch(check, test->n, sizeof *all);
    const float scale = (float)random_between(random, 1, 999) / 8;
    for (uint32_t i = 0; i < test->n; i++)
        all[i] = draw_value(random, test->input, i, test->n, scale);

    const Buffer *best = check_state(check, "best", NULL, 1, sizeof(uint64_t));
    const Buffer *values = check_input(check, "values", all, test->n, sizeof *all);
    const Buffer *value = check_output(check, "value", 1, sizeof(float));
    const Buffer *index = check_output(check, "index", 1, sizeof(uint32_t));

    if (!check_launch(check,
                      &(Launch){.kernel = "find_max",
                                .blocks = test->grid.blocks,
                                .threads = test->grid.threads,
                                .instruction_budget = stream_budget(test->n, test->grid),
                                ARGUMENTS(arg_buffer(best), arg_buffer(values), arg_u32(test->n))}))
        return false;
    if (equals(test->item, "parallel") && check_counts_cost(check)) judge_cost(check, test, values);
    if (!CHECK_LAUNCH(check, "unpack_max", 1, 1, arg_buffer(value), arg_buffer(index),
                      arg_buffer(best)))
        return false;
    return judge_answer(check, test, all, *(const float *)check_read(check, value),
                        *(const uint32_t *)check_read(check, index));
}

static void run(Check *check) {
    const Case *cases = check_on_gpu(check) ? gpu_cases : simulator_cases;
    const size_t count = check_on_gpu(check) ? COUNT_OF(gpu_cases) : COUNT_OF(simulator_cases);
    // Every item needs `value`, so once that has failed there is no more to learn.
    for (size_t i = 0; i < count; i++)
        if (!run_case(check, &cases[i]) && equals(cases[i].item, "value")) return;
    while (check_under(check, "index", HARDSHIP_SIZE))
        run_case(check, &(Case){"index", RISING, MOST_VALUES - 1, {1, 32}});
    while (check_under(check, "index", HARDSHIP_SIZE))
        run_case(check, &(Case){"index", RISING, 4 * 32 * MOST_BLOCKS, {2048, 32}});
    while (check_under(check, "index", HARDSHIP_SIZE))
        run_case(check, &(Case){"index", RISING, 4 * 32 * MOST_BLOCKS, {MOST_BLOCKS, 32}});
    while (check_under(check, "index", HARDSHIP_LOST_SWAPS))
        run_case(check,
                 &(Case){"index", FIRST_THEN_RISING, 4 * 32 * MOST_BLOCKS, {MOST_BLOCKS, 32}});
    while (check_under(check, "index", HARDSHIP_PAUSES))
        run_case(check, &(Case){"index", RISING, 256, {2, 32}});
}

/** Two threads; then two blocks, whether a thread takes one value or four. */
static void search(Check *check) {
    run_case(check, &(Case){"index", SMALL_RISING, 2, {1, 32}});
    run_case(check, &(Case){"index", SMALL_RISING, 33, {2, 32}});
    run_case(check, &(Case){"index", SMALL_RISING, 132, {2, 32}});
}

static const char *const kernels[] = {
    "find_max(unsigned long long *best, const float *values, unsigned n)",
    "unpack_max(float *value, unsigned *index, const unsigned long long *best)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "value", .points = 2, .summary = "the largest value is found, whatever its sign"},
    {.name = "index",
     .points = 3,
     .summary = "the index is the lowest one that holds that value",
     .needs = "value"},
    {.name = "special-values",
     .points = 2,
     .summary = "NaN, infinities, zeros and empty input are handled",
     .needs = "value index"},
    {.name = "parallel",
     .points = 1,
     .summary = "threads and blocks share the work",
     .needs = "value"},
    {.name = "few-atomics",
     .points = 1,
     .summary = "a block sends at most three atomics to global memory",
     .needs = "value index parallel"},
    {.name = "race-free",
     .points = 1,
     .summary = "no schedule shows a race or a bad access",
     .needs = "value index parallel",
     .fails_on_any_finding = true},
    {0},
};

DEFINE_LAB(.title = "Argmax", .kernels = kernels, .rubric = rubric,
           .forbidden_idioms = IDIOM_VOLATILE_FLAG | IDIOM_VOLATILE_DATA, .run = run,
           .search = search, .benchmark = LAB_BENCHMARK);
