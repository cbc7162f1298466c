/** @file
 * A lab for the tests, written as the manual of release 1.0.0 says.
 */
#include "check/check.h"
#include "../spread.h"

static void run_case(Check *check, uint32_t n, uint32_t threads) {
    check_case(check, "right-count", "n = %u and blocks of %u threads", n, threads);
    int32_t expected = random_between(check_random(check), 0, 999);
    const Buffer *count = check_state(check, "count", &expected, 1, sizeof(int32_t));

    int32_t *numbers = check_scratch(check, n, sizeof(int32_t));
    for (uint32_t i = 0; i < n; i++) {
        numbers[i] = random_between(check_random(check), -3, 3);
        expected += numbers[i] < 0;
    }
    const Buffer *values = check_input(check, "values", numbers, n, sizeof(int32_t));

    if (!CHECK_LAUNCH(check, "count_negatives", blocks_for(n, threads), threads, arg_buffer(count),
                      arg_buffer(values), arg_u32(n)))
        return;
    const int32_t *found = check_read(check, count);
    check_that(check, *found == expected, "*count should be %d, but is %d", expected, *found);
    check_threads_share(check, "parallel", values, "values", 32);
}

static void run(Check *check) {
    run_case(check, 40, 32);
    run_case(check, 0, 32);
    run_case(check, check_on_gpu(check) ? 1000003 : 1003, 100);
}

static const char *const kernels[] = {"count_negatives(int *count, const int *values, int n)",
                                      NULL};

static const RubricItem rubric[] = {
    {.name = "right-count", .points = 6, .summary = "the count is exact, with no race"},
    {.name = "parallel", .points = 4, .summary = "threads share the work", .needs = "right-count"},
    {0},
};

DEFINE_LAB(.title = "Counting negatives", .kernels = kernels, .rubric = rubric, .run = run);
