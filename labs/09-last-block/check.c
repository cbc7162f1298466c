/** @file
 * The checker of lab 09: a sum in one launch, finished by the block that ends last.
 */
#include <math.h>

#include "../streaming.h"
#include "check/check.h"

enum { MOST_VALUES = 2200000, MOST_BLOCKS = 5000 };

typedef struct {
    const char *item;
    uint32_t n;
    Grid grid;
    uint32_t resident_blocks; ///< Few, to expose a block that waits for one that has not started.
} Case;

static const Case simulator_cases[] = {
    {"total", 512, {2, 64}, 0},       {"total", 100, {1, 32}, 0},  {"total", 0, {2, 32}, 0},
    {"total", 1, {3, 64}, 0},         {"total", 1203, {3, 96}, 1}, {"total", 4202, {2, 1024}, 0},
    {"total", 9001, {70, 32}, 3}, // More sums than a block has threads.
    {"total", 2501, {1, 32}, 0},      {"total", 700, {1, 160}, 0}, {"reusable", 900, {4, 64}, 2},
    {"parallel", 20003, {4, 128}, 0},
};

static const Case gpu_cases[] = {
    {"total", 4000003, {20000, 64}, 0},
    {"total", 4000000, {500, 512}, 0},
    {"total", 0, {3, 32}, 0},
    {"reusable", 1000001, {3000, 96}, 0},
};

typedef struct {
    const Buffer *total, *partials, *ticket;
} State;

/** Whole multiples of a power of two, and so few that every order of addition is exact. None is
 * zero and most are positive, so whatever is lost or added twice shows in the sum. */
static const Buffer *make_values(Check *check, uint32_t n, double *sum) {
    Random *random = check_random(check);
    const int32_t exponent = random_between(random, -6, -2) + (n % 2 ? -24 : 0);
    const int32_t largest = (int32_t)MIN(99, (1U << 24) / MAX(n, 1));
    float *values = check_scratch(check, n, sizeof *values);
    *sum = 0;
    for (uint32_t i = 0; i < n; i++) {
        const float size = ldexpf((float)random_between(random, 1, largest), exponent);
        values[i] = random_below(random, 8) ? size : -size;
        *sum += values[i];
    }
    return check_input(check, "values", values, n, sizeof *values);
}

/** Launches the kernel on fresh values and judges the sum. Returns them; NULL if it did not end. */
static const Buffer *sum_once(Check *check, const Case *test, const State *state, Grid grid,
                              const char *item, const char *occasion) {
    double expected = 0;
    const Buffer *values = make_values(check, test->n, &expected);
    if (!check_launch(
            check,
            &(Launch){.kernel = "sum_all",
                      .blocks = grid.blocks,
                      .threads = grid.threads,
                      .resident_blocks = test->resident_blocks,
                      .instruction_budget = stream_budget(test->n, grid),
                      ARGUMENTS(arg_buffer(state->total), arg_buffer(state->partials),
                                arg_buffer(state->ticket), arg_buffer(values), arg_u32(test->n))}))
        return NULL;
    const float *total = check_read(check, state->total);
    if (check_item(check, item, 0, !is_poison(total, sizeof *total), "no thread wrote *total"))
        check_item(check, item, 0, *total == expected, "%s*total should be %.9g, but is %.9g",
                   occasion, expected, *total);
    return values;
}

static void judge_cost(Check *check, const Case *test, const State *state, const Buffer *values) {
    check_stream_shared(check, "parallel", values, "values", test->n * sizeof(float), test->grid);
    const Tally *handed = check_tally(check, state->partials);
    check_item(check, "total", atomic_line(&check_work(check)->global),
               handed->loads + handed->atomics > 0,
               "no block read `partials`: the blocks must hand their sums over through it");
}

/** False if the kernel did not run to its end. */
static bool run_case(Check *check, const Case *test) {
    const bool twice = equals(test->item, "reusable");
    begin_stream_case(check, test->item, twice ? "two launches" : "one launch", test->n,
                      test->grid);
    State state = {0};
    state.total = check_output(check, "total", 1, sizeof(float));
    state.partials = check_output(check, "partials", test->grid.blocks, sizeof(float));
    // Relaxed atomics on these would be free of races, and still publish nothing.
    check_require_order(check, state.total);
    check_require_order(check, state.partials);
    state.ticket = check_state(check, "ticket", NULL, 1, sizeof(uint32_t));

    const Buffer *values = sum_once(check, test, &state, test->grid, "total", "");
    if (!values) return false;
    if (equals(test->item, "parallel")) judge_cost(check, test, &state, values);
    const uint32_t ticket = *(const uint32_t *)check_read(check, state.ticket);
    const bool ready = check_item(check, "reusable", 0, ticket == 0,
                                  "*ticket ends at %u, and the next launch needs it at 0", ticket);
    if (!twice || !ready) return true;
    // The second grid is smaller, and finds the first one's sums still in `partials`.
    const Grid smaller = {test->grid.blocks - 1, test->grid.threads};
    return sum_once(check, test, &state, smaller, "reusable",
                    "in the second launch, with one block fewer, ") != NULL;
}

static void run(Check *check) {
    const Case *cases = check_on_gpu(check) ? gpu_cases : simulator_cases;
    const size_t count = check_on_gpu(check) ? COUNT_OF(gpu_cases) : COUNT_OF(simulator_cases);
    // Every item needs `total`, so once that has failed there is no more to learn.
    for (size_t i = 0; i < count; i++)
        if (!run_case(check, &cases[i]) && equals(cases[i].item, "total")) return;
    while (check_under(check, "total", HARDSHIP_SIZE))
        run_case(check, &(Case){"total", MOST_VALUES - 1, {1, 32}, 0});
    while (check_under(check, "total", HARDSHIP_LOST_SWAPS))
        run_case(check, &(Case){"total", 4 * 32 * MOST_BLOCKS, {MOST_BLOCKS, 32}, 2});
    while (check_under(check, "total", HARDSHIP_PAUSES))
        run_case(check, &(Case){"total", 256, {2, 32}, 0});
}

static void search(Check *check) {
    run_case(check, &(Case){"total", 256, {2, 32}, 0});
}

static const char *const kernels[] = {
    "sum_all(float *total, float *partials, unsigned *ticket, const float *values, unsigned n)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "total",
     .points = 3,
     .summary = "the sum is right in whatever order blocks run",
     .tolerates_races = true},
    {.name = "reusable",
     .points = 2,
     .summary = "the ticket is ready for the next launch",
     .needs = "total",
     .tolerates_races = true},
    {.name = "parallel",
     .points = 1,
     .summary = "threads and blocks share the work",
     .needs = "total",
     .tolerates_races = true},
    {.name = "race-free",
     .points = 4,
     .summary = "every sum is released and acquired, and no schedule shows a race",
     .needs = "total parallel",
     .fails_on_any_finding = true},
    {0},
};

DEFINE_LAB(.title = "The last block", .kernels = kernels, .rubric = rubric,
           .forbidden_idioms = IDIOM_VOLATILE_FLAG | IDIOM_VOLATILE_DATA, .run = run,
           .search = search, .benchmark = LAB_BENCHMARK);
