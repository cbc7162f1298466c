/** @file
 * The checker of lab 03: float and double addition built from compare-and-swap.
 *
 * Every partial sum of a case is exact in the kernel's type. So the sum is the same in any order,
 * and the checker can do all its arithmetic in double.
 */
#include <math.h>
#include <stdlib.h>

#include "../spread.h"
#include "check/check.h"

enum {
    WARP_SIZE = 32,
    READS_PER_THREAD = 32,
    LARGE_LAUNCH = 16, ///< Blocks.
    MOST_VALUES = 70000,
    SPECIAL_COUNT = 6,
    SPECIAL_INSTRUCTIONS = 500000, ///< Ample for SPECIAL_COUNT additions; it ends a spin soon.
};

/** One of the two kernels, and the items that it is marked under. */
typedef struct {
    const char *kernel;
    size_t size;
    double unit; ///< Random values are multiples of it. The double's is too fine for a float.
    int32_t most_units;
    int digits; ///< Enough to print a value exactly.
    const char *sum_item, *chain_item, *special_item;
} Width;

static const Width widths[] = {
    {"add_floats", sizeof(float), 0x1p-3, 255, 9, "float-sum", "old-values", "special-values"},
    {"add_doubles", sizeof(double), 0x1p-24, INT32_MAX, 17, "double-add", "double-add",
     "double-add"},
};

/** A launch and its input. */
typedef struct {
    uint32_t n;
    uint32_t threads;
    uint32_t resident_blocks; ///< Retries grow with the square of the threads that contend.
    uint64_t instruction_budget;
    double start;
    const double *values;
} Case;

static const Case simulator_cases[] = {
    {.n = 4, .threads = 2},     {.n = 0, .threads = 32},
    {.n = 1, .threads = 1},     {.n = 70, .threads = 32},
    {.n = 40, .threads = 1024}, {.n = 640, .threads = 40, .resident_blocks = 1},
};

static const Case gpu_cases[] = {{.n = 4096, .threads = 128}, {.n = 1001, .threads = 1000}};

static const struct {
    const char *story;
    double start;
    double values[SPECIAL_COUNT];
} specials[] = {
    {"a sum that goes from -0 to +0", -0.0, {0.0, 1.5, 2, 4, 8, 16}},
    {"a sum that goes from -0 to +0", -0.0, {16, 8, 4, 2, 1.5, 0.0}},
    {"-0 added to -0", -0.0, {-0.0, -0.0, -0.0, -0.0, -0.0, -0.0}},
    {"+0 added to -0", -0.0, {0.0, 0.0, 0.0, 0.0, 0.0, 0.0}},
    {"subnormal values", 0, {0x1p-149, 0x1p-148, 0x1p-147, 0x1p-146, 0x1p-145, 0x1p-144}},
    {"an infinity among the values", 1, {2, 4, INFINITY, 8, INFINITY, 16}},
    {"a NaN among the values", 1, {2, 4, NAN, 8, 16, 32}},
    {"both infinities among the values", 1, {2, INFINITY, 4, 8, -INFINITY, 16}},
    {"a sum that is NaN already", NAN, {1, 2, 4, 8, 16, 32}},
};

/** Tells -0 from +0, but not one NaN from another: CPUs and GPUs make different ones. */
static bool same(double a, double b) {
    if (isnan(a) || isnan(b)) return isnan(a) && isnan(b);
    return a == b && !signbit(a) == !signbit(b);
}

static const void *to_width(Check *check, const Width *width, const double *values, uint32_t n) {
    if (width->size == sizeof(double)) return values;
    float *floats = check_scratch(check, n, sizeof(float));
    for (uint32_t i = 0; i < n; i++) floats[i] = (float)values[i];
    return floats;
}

static const double *read_doubles(Check *check, const Width *width, const Buffer *buffer,
                                  uint32_t n) {
    if (width->size == sizeof(double)) return check_read(check, buffer);
    const float *floats = check_read(check, buffer);
    double *doubles = check_scratch(check, n, sizeof(double));
    for (uint32_t i = 0; i < n; i++) doubles[i] = floats[i];
    return doubles;
}

/** One call: what it found, and what it added. */
typedef struct {
    double before, value;
    bool is_linked;
} Link;

static int compare_links(const void *left, const void *right) {
    const Link *a = left, *b = right;
    const int order = (a->before > b->before) - (a->before < b->before);
    return a->value < 0 ? -order : order;
}

/** Follows the chain from the first sum. No case returns to a sum that it has left, so at each sum
 * the additions that leave it unchanged come first, and then there is only one way on. */
static void judge_chain(Check *check, const Width *width, const Case *test, const double *before) {
    Link *links = check_scratch(check, test->n, sizeof *links);
    for (uint32_t i = 0; i < test->n; i++) links[i] = (Link){before[i], test->values[i], false};
    // A long case's values have one sign, so its chain is in the order of its sums.
    const bool is_long = test->n > SPECIAL_COUNT;
    if (is_long) qsort(links, test->n, sizeof *links, compare_links);
    double sum = test->start;
    for (uint32_t length = 0; length < test->n; length++) {
        uint32_t next = test->n;
        for (uint32_t i = is_long ? length : 0; i < test->n; i++) {
            if (links[i].is_linked || !same(links[i].before, sum)) continue;
            next = i;
            if (is_long || same(sum + links[i].value, sum)) break;
        }
        if (next == test->n) {
            check_item(check, width->chain_item, 0, false,
                       "%s: the sum was %.*g %s, but no element of `before` says so: each call "
                       "must return the value that its addition replaced",
                       width->kernel, width->digits, sum,
                       length == 0 ? "at the start" : "on the way");
            return;
        }
        links[next].is_linked = true;
        sum += links[next].value;
    }
}

/** The sum must come from compare-and-swap. A rule broken fails the kernel's first item. */
static void judge_method(Check *check, const Width *width, const Buffer *sum) {
    const Work *work = check_work(check);
    if (!work) return;
    const Tally *adder = work->global.float_atomics ? &work->global : &work->shared;
    check_item(
        check, width->sum_item, adder->line_by_operation[ATOMIC_ADD], adder->float_atomics == 0,
        "%s uses the built-in floating-point atomic; build it from atomicCAS", width->kernel);
    const Tally *tally = check_tally(check, sum);
    check_item(check, "race-free", 0, work->global.atomics == tally->atomics,
               "%s makes atomics on other global memory than `sum`, as a lock would",
               width->kernel);
    check_item(check, width->sum_item, tally->store_line, tally->stores == 0,
               "%s stores to `sum`; change it with atomicCAS only", width->kernel);
    check_item(check, width->sum_item, tally->line_by_operation[ATOMIC_EXCH],
               tally->atomics_by_operation[ATOMIC_EXCH] == 0,
               "%s exchanges `sum`; change it with atomicCAS only", width->kernel);
}

/** False if the kernel did not run to its end. */
static bool launch_and_judge(Check *check, const Width *width, const char *item, const Case *test) {
    const uint32_t blocks = blocks_for(test->n, test->threads);
    const Buffer *sum =
        check_state(check, "sum", to_width(check, width, &test->start, 1), 1, width->size);
    const Buffer *before = check_output(check, "before", test->n, width->size);
    const Buffer *values = check_input(
        check, "values", to_width(check, width, test->values, test->n), test->n, width->size);
    if (!check_launch(check, &(Launch){.kernel = width->kernel,
                                       .blocks = blocks,
                                       .threads = test->threads,
                                       .resident_blocks = test->resident_blocks,
                                       .instruction_budget = test->instruction_budget,
                                       ARGUMENTS(arg_buffer(sum), arg_buffer(before),
                                                 arg_buffer(values), arg_u32(test->n))}))
        return false;

    judge_method(check, width, sum);
    check_nobody_waits(check, "race-free");
    if (blocks >= LARGE_LAUNCH) {
        check_threads_share(check, item, values, "values", READS_PER_THREAD);
        check_blocks_share(check, item, values, "values");
    }
    double expected = test->start;
    for (uint32_t i = 0; i < test->n; i++) expected += test->values[i];
    const double found = *read_doubles(check, width, sum, 1);
    if (check_that(check, same(found, expected), "%s: *sum should be %.*g, but is %.*g",
                   width->kernel, width->digits, isnan(expected) ? NAN : expected, width->digits,
                   found))
        judge_chain(check, width, test, read_doubles(check, width, before, test->n));
    return true;
}

/** Values of one sign, and a first sum of the other, so that the sum passes through zero. */
static bool run_random(Check *check, const Width *width, const char *item, Case test, double sign) {
    const uint32_t blocks = blocks_for(test.n, test.threads);
    check_case(check, item, "n = %u and %u block%s of %u thread%s", test.n, blocks, plural(blocks),
               test.threads, plural(test.threads));
    Random *random = check_random(check);
    double *values = check_scratch(check, test.n, sizeof(double));
    const int32_t most_units = test.n > UINT16_MAX ? width->most_units / 2 : width->most_units;
    for (uint32_t i = 0; i < test.n; i++)
        values[i] = sign * width->unit * random_between(random, 1, most_units);
    test.start = -sign * width->unit * random_between(random, 1, width->most_units);
    test.values = values;
    return launch_and_judge(check, width, item, &test);
}

/** The case that the notes ask the student to predict. */
static bool run_one_warp(Check *check, const Width *width) {
    check_case(check, width->sum_item, "one warp whose lanes each add 1 to a sum of 0");
    double ones[WARP_SIZE];
    for (uint32_t i = 0; i < WARP_SIZE; i++) ones[i] = 1;
    return launch_and_judge(check, width, width->sum_item,
                            &(Case){.n = WARP_SIZE, .threads = WARP_SIZE, .values = ones});
}

/** Stops at a launch that does not end: the next would only hang again. */
static void run_width(Check *check, const Width *width) {
    if (!run_one_warp(check, width)) return;
    const bool on_gpu = check_on_gpu(check);
    const Case *cases = on_gpu ? gpu_cases : simulator_cases;
    for (size_t i = 0; i < (on_gpu ? COUNT_OF(gpu_cases) : COUNT_OF(simulator_cases)); i++)
        if (!run_random(check, width, width->sum_item, cases[i], i % 2 ? -1 : 1)) return;
    if (!run_random(check, width, width->chain_item, (Case){.n = 33, .threads = 20}, -1)) return;

    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        check_case(check, width->special_item, "%s", specials[i].story);
        const Case test = {.n = SPECIAL_COUNT,
                           .threads = 32,
                           .instruction_budget = SPECIAL_INSTRUCTIONS,
                           .start = specials[i].start,
                           .values = specials[i].values};
        if (!launch_and_judge(check, width, width->special_item, &test)) return;
    }
    while (check_under(check, width->sum_item, HARDSHIP_LOST_SWAPS))
        run_random(check, width, width->sum_item,
                   (Case){.n = MOST_VALUES, .threads = 32, .resident_blocks = 2}, 1);
    while (check_under(check, width->sum_item, HARDSHIP_PAUSES))
        run_random(check, width, width->sum_item, (Case){.n = 2, .threads = 1}, 1);
}

static void run(Check *check) {
    for (size_t i = 0; i < COUNT_OF(widths); i++) run_width(check, &widths[i]);
}

static void search(Check *check) {
    for (const Width *width = widths; width < widths + COUNT_OF(widths); width++) {
        check_case(check, width->sum_item, "3 threads that add 1, 2 and 4 to a sum of 0");
        launch_and_judge(check, width, width->sum_item,
                         &(Case){.n = 3, .threads = 3, .values = (const double[]){1, 2, 4}});
    }
}

static const char *const kernels[] = {
    "add_floats(float *sum, float *before, const float *values, int n)",
    "add_doubles(double *sum, double *before, const double *values, int n)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "float-sum", .points = 2, .summary = "no float is lost, by CAS alone and in parallel"},
    {.name = "old-values",
     .points = 2,
     .summary = "the old floats form one chain",
     .needs = "float-sum"},
    {.name = "special-values",
     .points = 2,
     .summary = "floats add rightly with NaN, infinities and -0",
     .needs = "float-sum"},
    {.name = "double-add", .points = 3, .summary = "all of that for doubles"},
    {.name = "race-free",
     .points = 1,
     .summary = "no schedule shows a race, a hang or a bad access",
     .needs = "float-sum old-values special-values double-add",
     .fails_on_any_finding = true},
    {0},
};

DEFINE_LAB(.title = "Float add from compare-and-swap", .kernels = kernels, .rubric = rubric,
           .run = run, .search = search, .benchmark = LAB_BENCHMARK);
