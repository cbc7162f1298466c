/** @file
 * The checker of lab 01: each block counts in shared memory, and every thread reports the count.
 */
#include "check/check.h"
#include "../spread.h"

enum { READS_PER_THREAD = 32, SHARED_ACCESSES_PER_THREAD = 100, BARRIERS_PER_BLOCK = 40 };
enum { LARGEST_COUNT = 1500000000 };

typedef enum { STEPS_LARGE, STEPS_OF_ONE, STEPS_THAT_CANCEL } Steps;

typedef struct {
    const char *item;
    uint32_t blocks;
    uint32_t threads;
    uint32_t rounds;
    Steps steps;
} Case;

/* Either barrier alone is enough for the uncontended cases, so half a fix earns that item. */
static const Case simulator_cases[] = {
    {"exact-totals", 1, 64, 128, STEPS_OF_ONE},    {"uncontended", 2, 40, 0, STEPS_LARGE},
    {"uncontended", 3, 1, 5, STEPS_LARGE},         {"exact-totals", 2, 2, 7, STEPS_LARGE},
    {"exact-totals", 2, 31, 1, STEPS_LARGE},       {"exact-totals", 2, 32, 3, STEPS_LARGE},
    {"exact-totals", 3, 33, 2, STEPS_LARGE},       {"exact-totals", 2, 100, 3, STEPS_LARGE},
    {"exact-totals", 1, 999, 1, STEPS_LARGE},      {"exact-totals", 1, 1024, 1, STEPS_LARGE},
    {"exact-totals", 2, 96, 2, STEPS_THAT_CANCEL}, {"parallel", 8, 256, 2, STEPS_LARGE},
};

static const Case gpu_cases[] = {
    {"exact-totals", 1, 32, 128, STEPS_OF_ONE},   {"exact-totals", 1, 64, 128, STEPS_OF_ONE},
    {"exact-totals", 1, 1024, 128, STEPS_OF_ONE}, {"exact-totals", 2000, 1024, 16, STEPS_LARGE},
    {"exact-totals", 999, 333, 50, STEPS_LARGE},  {"uncontended", 1000, 256, 0, STEPS_LARGE},
    {"uncontended", 1000, 1, 128, STEPS_LARGE},
};

static void judge_sharing(Check *check, const Case *test, const Buffer *steps) {
    check_threads_share(check, test->item, steps, "steps", READS_PER_THREAD);
    check_blocks_share(check, test->item, steps, "steps");
    const Work *work = check_work(check);
    // A retry of a compare-and-swap, with its read, is waiting and not work.
    check_item(check, test->item, work->shared.load_line,
               work->shared.busiest_thread <=
                   SHARED_ACCESSES_PER_THREAD + 2 * work->shared.failed_cas,
               "one thread accessed shared memory %" PRIu64
               " times, and the limit is %d: no thread may add for the others, or keep polling",
               work->shared.busiest_thread, SHARED_ACCESSES_PER_THREAD);
    check_that(check, work->barriers <= (uint64_t)BARRIERS_PER_BLOCK * test->blocks,
               "a block passed %" PRIu64
               " barriers, and the limit is %d: atomics need not take turns",
               work->barriers / test->blocks, BARRIERS_PER_BLOCK);
}

static void run_case(Check *check, const Case *test) {
    check_case(check, test->item, "%u block%s of %u thread%s and %u round%s", test->blocks,
               plural(test->blocks), test->threads, plural(test->threads), test->rounds,
               plural(test->rounds));
    const uint32_t n = test->blocks * test->threads;
    int32_t *chosen = check_scratch(check, n, sizeof(int32_t));
    int32_t *expected = check_scratch(check, test->blocks, sizeof(int32_t));
    // Counts of either sign fill most of an int, which neither a float nor a narrower type can
    // hold.
    const int32_t reach = LARGEST_COUNT / (int32_t)(test->threads * MAX(test->rounds, 1));
    for (uint32_t i = 0; i < n; i++) {
        const int32_t size = random_between(check_random(check), reach / 2, reach);
        chosen[i] = test->steps == STEPS_OF_ONE               ? 1
                    : (i / test->threads % 2) != (i % 7 == 3) ? -size
                                                              : size;
        if (test->steps == STEPS_THAT_CANCEL && i % 2) chosen[i] = -chosen[i - 1];
        expected[i / test->threads] += chosen[i] * (int32_t)test->rounds;
    }
    const Buffer *steps = check_input(check, "steps", chosen, n, sizeof(int32_t));
    const Buffer *totals = check_output(check, "totals", n, sizeof(int32_t));
    if (!CHECK_LAUNCH(check, "count_in_block", test->blocks, test->threads, arg_buffer(totals),
                      arg_buffer(steps), arg_u32(test->rounds)))
        return;

    const int32_t *found = check_read(check, totals);
    for (uint32_t i = 0; i < n; i++) {
        const int32_t total = expected[i / test->threads];
        if (!check_that(check, !is_poison(&found[i], sizeof found[i]),
                        "totals[%u] should be %d, but was never written, or was copied from memory "
                        "that had no value yet",
                        i, total) ||
            !check_that(check, found[i] == total, "totals[%u] should be %d, but is %d", i, total,
                        found[i]))
            return;
    }
    if (equals(test->item, "parallel") && check_counts_cost(check))
        judge_sharing(check, test, steps);
}

static void run(Check *check) {
    if (check_on_gpu(check))
        for (size_t i = 0; i < COUNT_OF(gpu_cases); i++) run_case(check, &gpu_cases[i]);
    else
        for (size_t i = 0; i < COUNT_OF(simulator_cases); i++) run_case(check, &simulator_cases[i]);
    // A tree of warps' sums may go wrong for just a few counts of warps.
    while (check_under(check, "exact-totals", HARDSHIP_SIZE))
        for (uint32_t warps = 1; warps <= 32; warps++)
            run_case(check, &(Case){"exact-totals", .blocks = 1, .threads = 32 * warps - warps % 3,
                                    .rounds = 1});
    while (check_under(check, "exact-totals", HARDSHIP_SIZE))
        run_case(check, &(Case){"exact-totals", .blocks = 70000, .threads = 2, .rounds = 1});
    while (check_under(check, "exact-totals", HARDSHIP_SIZE))
        run_case(check, &(Case){"exact-totals", .blocks = 1, .threads = 2, .rounds = 70000});
    while (check_under(check, "exact-totals", HARDSHIP_LOST_SWAPS))
        run_case(check, &(Case){"exact-totals", .blocks = 1, .threads = 1024, .rounds = 12});
    while (check_under(check, "exact-totals", HARDSHIP_PAUSES))
        run_case(check, &(Case){"exact-totals", .blocks = 1, .threads = 2, .rounds = 1});
}

static void search(Check *check) {
    run_case(check, &(Case){"exact-totals", 1, 2, 1, STEPS_OF_ONE});
}

static const char *const kernels[] = {
    "count_in_block(int *totals, const int *steps, int rounds)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "uncontended", .points = 2, .summary = "totals are right when no two threads add"},
    {.name = "exact-totals",
     .points = 3,
     .summary = "totals are right for every block size",
     .needs = "uncontended"},
    {.name = "parallel",
     .points = 2,
     .summary = "threads and blocks share the work",
     .needs = "exact-totals"},
    {.name = "race-free",
     .points = 3,
     .summary = "no schedule shows a race or a bad access",
     .needs = "exact-totals parallel",
     .fails_on_any_finding = true},
    {0},
};

DEFINE_LAB(.title = "The shared counter", .kernels = kernels, .rubric = rubric, .run = run,
           .search = search);
