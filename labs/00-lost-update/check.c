/** @file
 * The checker of lab 00: many threads add to ten cells.
 */
#include <stdio.h>

#include "../spread.h"
#include "check/check.h"

enum { CELL_COUNT = 10, READS_PER_THREAD = 32, LARGEST_SUM = 2000000000, MOST_THREADS = 150000 };

/** With a small amount the cells start at zero. */
typedef enum { AMOUNT_LARGE, AMOUNT_TEN, AMOUNT_MINUS_ONE, AMOUNT_ZERO } Amount;

typedef struct {
    const char *item;
    uint32_t n;
    uint32_t threads;
    Amount amount;
    bool is_crowded; ///< All add to one cell.
} Case;

static const Case simulator_cases[] = {
    {"exact-sums", 64, 32, AMOUNT_TEN, false},     {"exact-sums", 1, 1, AMOUNT_LARGE, false},
    {"exact-sums", 0, 32, AMOUNT_LARGE, false},    {"exact-sums", 40, 3, AMOUNT_LARGE, false},
    {"exact-sums", 333, 100, AMOUNT_LARGE, false}, {"exact-sums", 1030, 1024, AMOUNT_LARGE, false},
    {"exact-sums", 512, 128, AMOUNT_LARGE, true},  {"exact-sums", 70, 32, AMOUNT_MINUS_ONE, true},
    {"exact-sums", 9, 4, AMOUNT_ZERO, false},      {"parallel", 6144, 192, AMOUNT_LARGE, false},
};

static const Case gpu_cases[] = {
    {"exact-sums", 128000, 128, AMOUNT_TEN, false},
    {"exact-sums", 100003, 1000, AMOUNT_LARGE, false},
    {"exact-sums", 1, 1, AMOUNT_LARGE, false},
};

static void run_case(Check *check, const Case *test) {
    const uint32_t blocks = blocks_for(test->n, test->threads);
    check_case(check, test->item, "n = %u and %u block%s of %u thread%s", test->n, blocks,
               plural(blocks), test->threads, plural(test->threads));
    Random *random = check_random(check);

    // Sums of either sign fill most of an int, which neither a float nor a narrower type can hold.
    const int32_t reach = LARGEST_SUM / 2 / (int32_t)MAX(test->n, 1);
    const int32_t size =
        test->amount == AMOUNT_LARGE ? random_between(random, reach / 2, reach) | 1 : 0;
    const int32_t amount = (const int32_t[]){test->n % 2 ? -size : size, 10, -1, 0}[test->amount];
    int32_t expected[CELL_COUNT];
    for (uint32_t cell = 0; cell < CELL_COUNT; cell++)
        expected[cell] = test->amount != AMOUNT_LARGE
                             ? 0
                             : random_between(random, -LARGEST_SUM / 2, LARGEST_SUM / 2);
    const Buffer *cells = check_state(check, "cells", expected, CELL_COUNT, sizeof(int32_t));

    int32_t *chosen = check_scratch(check, test->n, sizeof(int32_t));
    for (uint32_t i = 0; i < test->n; i++) {
        chosen[i] = test->is_crowded ? CELL_COUNT - 1 : (int32_t)random_below(random, CELL_COUNT);
        expected[chosen[i]] += amount;
    }
    const Buffer *targets = check_input(check, "targets", chosen, test->n, sizeof(int32_t));

    // Few blocks at a time, so that an answer built on a retry loop also ends soon.
    if (!check_launch(check, &(Launch){.kernel = "add_to_cells",
                                       .blocks = blocks,
                                       .threads = test->threads,
                                       .resident_blocks = 2,
                                       ARGUMENTS(arg_buffer(cells), arg_buffer(targets),
                                                 arg_i32(amount), arg_u32(test->n))}))
        return;

    char detail[32] = "";
    if (test->amount != AMOUNT_TEN) snprintf(detail, sizeof detail, "; `amount` is %d", amount);
    const int32_t *found = check_read(check, cells);
    for (uint32_t cell = 0; cell < CELL_COUNT; cell++)
        check_item(check, "exact-sums", 0, found[cell] == expected[cell],
                   "cells[%u] should be %d, but is %d%s", cell, expected[cell], found[cell],
                   detail);
    if (equals(test->item, "parallel")) {
        check_threads_share(check, "parallel", targets, "targets", READS_PER_THREAD);
        check_blocks_share(check, "parallel", targets, "targets");
    }
}

static void run(Check *check) {
    if (check_on_gpu(check))
        for (size_t i = 0; i < COUNT_OF(gpu_cases); i++) run_case(check, &gpu_cases[i]);
    else
        for (size_t i = 0; i < COUNT_OF(simulator_cases); i++) run_case(check, &simulator_cases[i]);
    while (check_under(check, "exact-sums", HARDSHIP_LOST_SWAPS))
        run_case(check, &(Case){"exact-sums", .n = MOST_THREADS, .threads = 2});
    while (check_under(check, "exact-sums", HARDSHIP_LOST_SWAPS))
        run_case(check, &(Case){"exact-sums", .n = 70001, .threads = 1024, .is_crowded = true});
    while (check_under(check, "exact-sums", HARDSHIP_PAUSES))
        run_case(check, &(Case){"exact-sums", .n = 2, .threads = 1, .is_crowded = true});
}

static void search(Check *check) {
    run_case(check, &(Case){"exact-sums", 3, 3, AMOUNT_TEN, .is_crowded = true});
}

static const char *const kernels[] = {
    "add_to_cells(int *cells, const int *targets, int amount, int n)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "exact-sums", .points = 3, .summary = "every cell ends with its exact sum"},
    {.name = "parallel",
     .points = 3,
     .summary = "threads and blocks share the work",
     .needs = "exact-sums"},
    {.name = "race-free",
     .points = 4,
     .summary = "no schedule shows a race or a bad access",
     .needs = "exact-sums parallel",
     .fails_on_any_finding = true},
    {0},
};

DEFINE_LAB(.title = "The lost update", .kernels = kernels, .rubric = rubric, .run = run,
           .search = search);
