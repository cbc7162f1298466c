/** @file
 * The checker of lab 12: sums the same values in several orders and geometries, and compares the
 * results with each other and with the exact sum.
 */
#include <math.h>
#include <string.h>

#include "../streaming.h"
#include "check/check.h"
#include "exact_sum.h"

enum { WORKSPACE_WORDS = 512, VALUES_PER_GLOBAL_ATOMIC = 8, READS_PER_THREAD = 128 };
enum { MOST_FOR_A_BLOCK = 2200000, MOST_BLOCKS = 2100 };

typedef enum {
    VALUES_ORDINARY,   ///< Either sign, within a factor of 1000 of 1.
    VALUES_CANCELLING, ///< x, -x/2 and -x/2 for x of every size, and a few small values.
    VALUES_TINY,       ///< Subnormal numbers, zeros, and the smallest normal numbers.
    VALUES_HUGE,       ///< Near FLT_MAX: partial sums overflow a float, the whole does not.
    VALUES_CARRYING,   ///< Negative, with every mantissa bit set, to fill narrow accumulators.
    VALUES_ONLY_INFINITY,
    VALUES_PLUS_INFINITY,
    VALUES_MINUS_INFINITY,
    VALUES_BOTH_INFINITIES,
    VALUES_WITH_NAN,
} Values;

static const char *const values_names[] = {
    [VALUES_ORDINARY] = "ordinary values",
    [VALUES_CANCELLING] = "values that mostly cancel",
    [VALUES_TINY] = "tiny and subnormal values",
    [VALUES_HUGE] = "values near FLT_MAX",
    [VALUES_CARRYING] = "negative values with all mantissa bits set",
    [VALUES_ONLY_INFINITY] = "values that are all +infinity",
    [VALUES_PLUS_INFINITY] = "values, two of them +infinity and one -FLT_MAX",
    [VALUES_MINUS_INFINITY] = "values, one of them -infinity and one FLT_MAX",
    [VALUES_BOTH_INFINITIES] = "values, among them both infinities",
    [VALUES_WITH_NAN] = "values, among them a NaN and +infinity",
};

typedef struct {
    uint32_t blocks, threads;
} Geometry;

typedef struct {
    const char *item;
    Values values;
    uint32_t n;
    Geometry geometries[4]; ///< The values are shuffled for each. Ends early in a zero.
} Case;

/** Value `i` of `n`, given those before it. */
static float make_value(Random *random, Values kind, const float *values, uint32_t i, uint32_t n) {
    const float largest = nextafterf(INFINITY, 0);
    switch (kind) {
    case VALUES_CANCELLING:
        if (i >= (n - 3) / 3 * 3) return random_float(random, 20, 30);
        return i % 3 ? -values[i - i % 3] / 2 : random_float(random, 2, 230);
    case VALUES_TINY: return i % 16 == 15 ? -0.0F : random_float(random, 0, 1 + (i % 8 == 0));
    case VALUES_HUGE: return i % 2 ? -values[i - 1] : random_float(random, 253, 254);
    case VALUES_CARRYING: return -ldexpf(0x1.fffffep0F, -(int)(i % 8 == 0) * (int)(i / 8 % 32));
    case VALUES_ONLY_INFINITY: return INFINITY;
    case VALUES_PLUS_INFINITY:
        if (i < 3) return i < 2 ? INFINITY : -largest;
        break;
    case VALUES_MINUS_INFINITY:
        if (i < 2) return i == 0 ? -INFINITY : largest;
        break;
    case VALUES_BOTH_INFINITIES:
        if (i < 3) return i == 0 ? -INFINITY : INFINITY;
        break;
    case VALUES_WITH_NAN:
        if (i < 2) return i == 0 ? -NAN : INFINITY;
        break;
    case VALUES_ORDINARY: break;
    }
    return random_float(random, 117, 136);
}

static void shuffle(Random *random, float *values, uint32_t n) {
    for (uint32_t i = n; i > 1; i--) {
        const uint32_t other = random_below(random, i);
        const float moved = values[i - 1];
        values[i - 1] = values[other];
        values[other] = moved;
    }
}

/** What the values add up to, whatever their order. */
typedef struct {
    Exact exact;      ///< Of the finite values.
    double magnitude; ///< The sum of their absolute values.
    float special;    ///< The sum of the others; 0 if there is none.
} Truth;

static Truth find_truth(const float *values, uint32_t n) {
    Truth truth = {0};
    for (uint32_t i = 0; i < n; i++) {
        if (isfinite(values[i])) {
            exact_add(&truth.exact, values[i]);
            truth.magnitude += fabs((double)values[i]);
        } else {
            truth.special += values[i];
        }
    }
    return truth;
}

static void judge_sum(Check *check, const Case *test, const Truth *truth, float sum) {
    if (truth->special != 0) {
        check_that(check, isnan(truth->special) ? isnan(sum) : sum == truth->special,
                   "the sum should be %s, but is %.9g",
                   isnan(truth->special) ? "NaN"
                   : truth->special > 0  ? "+infinity"
                                         : "-infinity",
                   (double)sum);
        return;
    }
    const double wanted = exact_value(truth->exact);
    // Adding the floats in any order meets this bound. It keeps a constant from being reproducible.
    if (equals(test->item, "same-bits"))
        check_that(check, fabs((double)sum - wanted) <= test->n * 0x1p-23 * truth->magnitude,
                   "the sum should be about %.9g, but is %.9g", wanted, (double)sum);
    check_item(check, "last-place", 0, is_faithful(&truth->exact, sum),
               "the exact sum is %.12g, and %.9g is not one of the two floats nearest to it",
               wanted, (double)sum);
}

static void judge_cost(Check *check, const Case *test, const Buffer *values) {
    const Work *work = check_work(check);
    if (!check_counts_cost(check) || !equals(test->item, "few-atomics")) return;
    check_threads_share(check, "same-bits", values, "values", READS_PER_THREAD * test->n / 4096);
    check_blocks_share(check, "same-bits", values, "values");
    check_item(check, "few-atomics", work->global.line_by_operation[ATOMIC_ADD],
               work->global.atomics <= test->n / VALUES_PER_GLOBAL_ATOMIC,
               "%u values took %" PRIu64 " global atomics, and the limit is %u: add them up within "
               "the block first",
               test->n, work->global.atomics, test->n / VALUES_PER_GLOBAL_ATOMIC);
}

static bool accumulate(Check *check, const Buffer *values, uint32_t n, Geometry geometry,
                       const Buffer *workspace) {
    const uint64_t budget = stream_budget(n, (Grid){geometry.blocks, geometry.threads});
    return check_launch(
        check, &(Launch){.kernel = "accumulate",
                         .blocks = geometry.blocks,
                         .threads = geometry.threads,
                         .instruction_budget = budget,
                         ARGUMENTS(arg_buffer(values), arg_u32(n), arg_buffer(workspace))});
}

static bool finish(Check *check, const Buffer *workspace, float *result) {
    const Buffer *sum = check_output(check, "sum", 1, sizeof(float));
    if (!CHECK_LAUNCH(check, "finish", 1, 1, arg_buffer(workspace), arg_buffer(sum))) return false;
    *result = *(const float *)check_read(check, sum);
    return true;
}

static Buffer *new_workspace(Check *check, const uint64_t *words) {
    return check_state(check, "workspace", words, WORKSPACE_WORDS, sizeof(uint64_t));
}

static bool launch_sum(Check *check, const Case *test, const float *numbers, Geometry geometry,
                       float *result) {
    const Buffer *values = check_input(check, "values", numbers, test->n, sizeof(float));
    const Buffer *workspace = new_workspace(check, NULL);
    if (!accumulate(check, values, test->n, geometry, workspace)) return false;
    judge_cost(check, test, values);
    return finish(check, workspace, result);
}

static void run_case(Check *check, const Case *test) {
    if (equals(test->item, "few-atomics") && !check_counts_cost(check) && !check_on_gpu(check))
        return;
    check_case(check, test->item, "%u %s", test->n, values_names[test->values]);
    Random *random = check_random(check);
    float *values = check_scratch(check, test->n, sizeof(float));
    for (uint32_t i = 0; i < test->n; i++)
        values[i] = make_value(random, test->values, values, i, test->n);
    const Truth truth = find_truth(values, test->n);

    const Geometry *shapes = test->geometries;
    float sums[COUNT_OF(test->geometries)] = {0};
    for (size_t i = 0; i < COUNT_OF(test->geometries) && shapes[i].blocks; i++) {
        shuffle(random, values, test->n);
        if (!launch_sum(check, test, values, shapes[i], &sums[i])) return;
        check_that(check,
                   bits_of(sums[i]) == bits_of(sums[0]) || (isnan(sums[i]) && isnan(sums[0])),
                   "<<<%u, %u>>> gave %.9g; shuffled, with <<<%u, %u>>>, the same values gave %.9g",
                   shapes[0].blocks, shapes[0].threads, (double)sums[0], shapes[i].blocks,
                   shapes[i].threads, (double)sums[i]);
    }
    for (size_t i = 0; i < COUNT_OF(test->geometries) && shapes[i].blocks; i++)
        judge_sum(check, test, &truth, sums[i]);
}

/** The copies of one value that one block adds, in the cases that follow. */
enum { BATCH = 32 };

static const Buffer *copies_of(Check *check, float value, uint32_t n) {
    float *copies = check_scratch(check, n, sizeof(float));
    for (uint32_t i = 0; i < n; i++) copies[i] = value;
    return check_input(check, "values", copies, n, sizeof(float));
}

/** The workspace after one block has added a batch to `words`; NULL if it did not end. */
static const uint64_t *after_batch(Check *check, float value, const uint64_t *words) {
    const Buffer *workspace = new_workspace(check, words);
    return accumulate(check, copies_of(check, value, BATCH), BATCH, (Geometry){1, 32}, workspace)
               ? check_read(check, workspace)
               : NULL;
}

static uint64_t largest_word(const uint64_t *words) {
    uint64_t largest = 0;
    for (uint32_t i = 0; i < WORKSPACE_WORDS; i++) largest = MAX(largest, MIN(words[i], -words[i]));
    return largest;
}

/** Of the floats with every mantissa bit set, the one that fills this kernel's words fastest. */
static float find_heaviest(Check *check) {
    check_case(check, "last-place", "%d copies of one value", BATCH);
    float heaviest = 0;
    uint64_t most = 0;
    for (int exponent = 0; exponent < 32; exponent++) {
        const float value = ldexpf(0x1.fffffep0F, exponent);
        const uint64_t *words = after_batch(check, value, NULL);
        if (!words || largest_word(words) < most) continue;
        most = largest_word(words);
        heaviest = value;
    }
    return heaviest;
}

static void judge_copies(Check *check, const Buffer *workspace, float value, uint64_t n) {
    float sum = 0;
    const long double exact = (long double)value * n; // 24 bits by 31 fit in its 64.
    if (!finish(check, workspace, &sum)) return;
    check_that(check, nextafterf(sum, -INFINITY) < exact && exact < nextafterf(sum, INFINITY),
               "%" PRIu64
               " copies of %.9g add up to %.12Lg, and %.9g is not one of the two floats nearest "
               "to that: has a counter overflowed?",
               n, (double)value, exact, (double)sum);
}

static void run_long_block(Check *check) {
    const float value = find_heaviest(check);
    check_case(check, "last-place", "%d copies of one value, in one block of 32 threads",
               MOST_FOR_A_BLOCK);
    const Buffer *workspace = new_workspace(check, NULL);
    if (accumulate(check, copies_of(check, value, MOST_FOR_A_BLOCK), MOST_FOR_A_BLOCK,
                   (Geometry){1, 32}, workspace))
        judge_copies(check, workspace, value, MOST_FOR_A_BLOCK);
}

/** The next count of batches at which a word, or either half of one, passes a power of two. */
static uint64_t next_crossing(const uint64_t *step, uint64_t batches) {
    uint64_t next = 2 * batches;
    for (uint32_t i = 0; i < WORKSPACE_WORDS; i++) {
        const uint64_t parts[] = {MIN(step[i], -step[i]), (uint32_t)step[i], step[i] >> 32};
        for (size_t k = 0; k < COUNT_OF(parts); k++) {
            if (!parts[k]) continue;
            const long double power = ldexpl(1, ilogbl((long double)parts[k] * batches) + 1);
            next = MIN(next, MAX((uint64_t)ceill(power / parts[k]), batches + 1));
        }
    }
    return next;
}

/** Two thousand million values are out of reach. But while each block only adds the same amounts to
 * the words, the workspace after many blocks can be worked out. A kernel would stop doing so, to
 * carry, as a word passes a power of two. So a real block takes each such step, and must do as
 * foreseen. */
static void run_nearly_full(Check *check) {
    const float value = find_heaviest(check);
    check_case(check, "last-place", "very many blocks, which each add %d copies of one value",
               BATCH);
    const uint64_t *step = after_batch(check, value, NULL);
    if (!step) return;
    const uint64_t most_batches = INT32_MAX / BATCH;
    uint64_t words[WORKSPACE_WORDS];
    for (uint64_t batches = 2; batches <= most_batches;) {
        for (uint32_t i = 0; i < WORKSPACE_WORDS; i++) words[i] = (batches - 1) * step[i];
        const uint64_t *found = after_batch(check, value, words);
        for (uint32_t i = 0; i < WORKSPACE_WORDS; i++) words[i] += step[i];
        if (!found || memcmp(found, words, sizeof words) != 0) return;
        judge_copies(check, new_workspace(check, words), value, batches * BATCH);
        if (batches == most_batches) return;
        batches = MIN(next_crossing(step, batches), most_batches);
    }
}

/** Whether one more batch only added `step` to `before`, with the words read as doubles. */
static bool adds_doubles(const double *before, const double *step, const double *after) {
    for (uint32_t i = 0; i < WORKSPACE_WORDS; i++)
        if (after[i] != before[i] + step[i]) return false;
    return true;
}

/** Likewise for words that are doubles. Those do not overflow: once large, they round what is
 * added. */
static void run_full_doubles(Check *check) {
    enum { BATCHES = 1 << 24 };
    const float large = 0x1.fffffep0F;
    check_case(check, "same-bits", "%d copies of %.9g, and then a few smaller values",
               BATCHES * BATCH, large);
    const double *step = (const void *)after_batch(check, large, NULL);
    const double *twice = step ? (const void *)after_batch(check, large, (const void *)step) : NULL;
    // Small integers, read as doubles, are subnormal, and add alike.
    bool has_double = false;
    for (uint32_t i = 0; twice && i < WORKSPACE_WORDS; i++) has_double |= isnormal(step[i]);
    if (!has_double || !adds_doubles(step, step, twice)) return;
    double full[WORKSPACE_WORDS];
    for (uint32_t i = 0; i < WORKSPACE_WORDS; i++) full[i] = step[i] * BATCHES;
    for (int exponent = 0; exponent > -32; exponent--) {
        const Buffer *one = copies_of(check, ldexpf(0x1.000002p0F, exponent), 1);
        const Buffer *empty = new_workspace(check, NULL),
                     *filled = new_workspace(check, (const void *)full);
        if (!accumulate(check, one, 1, (Geometry){1, 32}, empty) ||
            !accumulate(check, one, 1, (Geometry){1, 32}, filled))
            return;
        const double *small = check_read(check, empty), *found = check_read(check, filled);
        if (!adds_doubles(full, small, found)) return;
        for (uint32_t i = 0; i < WORKSPACE_WORDS; i++)
            check_that(check, found[i] - full[i] == small[i],
                       "workspace[%u] is a double, and at %.17g it rounds an addition of %.17g: "
                       "the order of the blocks then changes the sum",
                       i, full[i], small[i]);
    }
}

static const Case simulator_cases[] = {
    {"same-bits", VALUES_ORDINARY, 203, {{1, 32}, {2, 64}, {3, 32}}},
    {"same-bits", VALUES_CANCELLING, 302, {{1, 96}, {2, 32}, {1, 32}}},
    {"same-bits", VALUES_ORDINARY, 0, {{1, 32}}},
    {"same-bits", VALUES_ORDINARY, 1, {{1, 1024}}},
    {"last-place", VALUES_TINY, 100, {{1, 32}}},
    {"last-place", VALUES_HUGE, 201, {{2, 32}}},
    {"last-place", VALUES_CARRYING, 1100, {{1, 32}}},
    {"not-finite", VALUES_PLUS_INFINITY, 40, {{1, 32}}},
    {"not-finite", VALUES_MINUS_INFINITY, 3, {{1, 32}}},
    {"not-finite", VALUES_BOTH_INFINITIES, 500, {{2, 64}}},
    {"not-finite", VALUES_WITH_NAN, 40, {{1, 32}}},
    // One wide load takes all four, so the infinities meet in one thread.
    {"not-finite", VALUES_BOTH_INFINITIES, 4, {{1, 32}}},
    {"few-atomics", VALUES_ORDINARY, 4096, {{4, 64}}},
    {"few-atomics", VALUES_CANCELLING, 16384, {{4, 64}}},
};

static const Case gpu_cases[] = {
    {"same-bits", VALUES_ORDINARY, 4000003, {{2, 32}, {500, 256}, {37, 1024}, {9000, 96}}},
    {"same-bits", VALUES_CANCELLING, 4000002, {{200, 512}, {200, 512}, {77, 160}}},
    {"last-place", VALUES_TINY, 1000000, {{100, 256}, {30, 64}}},
    {"last-place", VALUES_HUGE, 1000001, {{100, 256}, {30, 64}}},
    {"last-place", VALUES_CARRYING, 40000000, {{300, 256}}},
    {"not-finite", VALUES_PLUS_INFINITY, 100000, {{40, 256}}},
    {"not-finite", VALUES_BOTH_INFINITIES, 100000, {{40, 256}}},
    {"not-finite", VALUES_WITH_NAN, 100000, {{40, 256}}},
    {"few-atomics", VALUES_ORDINARY, 1000000, {{100, 256}}},
};

static void run(Check *check) {
    if (check_on_gpu(check))
        for (size_t i = 0; i < COUNT_OF(gpu_cases); i++) run_case(check, &gpu_cases[i]);
    else
        for (size_t i = 0; i < COUNT_OF(simulator_cases); i++) run_case(check, &simulator_cases[i]);
    while (check_under(check, "last-place", HARDSHIP_SIZE)) run_long_block(check);
    while (check_under(check, "last-place", HARDSHIP_SIZE)) run_nearly_full(check);
    while (check_under(check, "same-bits", HARDSHIP_SIZE)) run_full_doubles(check);
    while (check_under(check, "not-finite", HARDSHIP_SIZE))
        run_case(check, &(Case){"not-finite", VALUES_ONLY_INFINITY, 65536, {{256, 32}, {1, 256}}});
    while (check_under(check, "same-bits", HARDSHIP_LOST_SWAPS))
        run_case(
            check,
            &(Case){"same-bits", VALUES_ORDINARY, 4 * 32 * MOST_BLOCKS - 1, {{MOST_BLOCKS, 32}}});
    while (check_under(check, "same-bits", HARDSHIP_LOST_SWAPS))
        run_case(check, &(Case){"last-place", VALUES_CARRYING, 8192, {{1, 1024}}});
}

static void search(Check *check) {
    // In one order the small value survives, and in another it is rounded away.
    const float values[] = {0x1p24F, 1, -0x1p24F};
    check_case(check, "same-bits", "the values 2^24, 1 and -2^24, summed twice");
    const Case test = {"same-bits", .n = COUNT_OF(values)};
    float sums[2] = {0};
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        if (!launch_sum(check, &test, values, (Geometry){1, 32}, &sums[i])) return;
    check_that(check, bits_of(sums[0]) == bits_of(sums[1]),
               "one launch gave %.9g, and the same launch again gave %.9g", (double)sums[0],
               (double)sums[1]);
}

static const char *const kernels[] = {
    "accumulate(const float *values, unsigned n, unsigned long long *workspace)",
    "finish(const unsigned long long *workspace, float *sum)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "same-bits",
     .points = 4,
     .summary = "the sum has the same bits for any order and geometry, with no race",
     .fails_on_any_finding = true},
    {.name = "last-place",
     .points = 2,
     .summary = "the sum is one of the two floats nearest to the exact sum",
     .needs = "same-bits"},
    {.name = "not-finite",
     .points = 2,
     .summary = "infinities and NaN come through",
     .needs = "same-bits"},
    {.name = "few-atomics",
     .points = 2,
     .summary = "at most one global atomic for every eight values",
     .needs = "same-bits"},
    {0},
};

DEFINE_LAB(.title = "A reproducible sum", .kernels = kernels, .rubric = rubric,
           .forbidden_idioms = IDIOM_VOLATILE_FLAG | IDIOM_VOLATILE_DATA, .run = run,
           .search = search, .benchmark = LAB_BENCHMARK);
