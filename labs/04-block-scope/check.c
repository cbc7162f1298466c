/** @file
 * The checker of lab 04: three counters, each of which wants another scope.
 *
 * A scope that is too narrow is a race, which the simulator finds. One that is too wide shows in
 * its counts.
 */
#include "check/check.h"
#include "../spread.h"

enum {
    BIN_COUNT = 8,
    BIN_WIDTH = 32,
    HIGHEST_READING = BIN_COUNT * BIN_WIDTH - 1,
    READS_PER_THREAD = 32,
    LARGE_SCALE = 1999993, ///< Takes counters past what a float can count in ones.
    LARGE_LAUNCH = 16,     ///< Blocks.
};

typedef enum { NO_ALARMS, SOME_ALARMS, ONLY_HIGHEST, NEGATIVE_LIMIT } Readings;

static const char *const READINGS_NAMES[] = {"no alarms", "some alarms", "every reading 255",
                                             "a limit of -1"};

typedef struct {
    const char *item;
    uint32_t n;
    uint32_t threads;
    Readings readings;
} Case;

/* One block cannot race on `total`, and without alarms nothing races on `alarms`. So each site is
 * marked by itself, and only the last cases need all three to be right. */
static const Case simulator_cases[] = {
    {"grid-total", 64, 32, NO_ALARMS},   {"host-alarms", 32, 32, SOME_ALARMS},
    {"block-bins", 200, 256, NO_ALARMS}, {"block-bins", 1, 1, NO_ALARMS},
    {"block-bins", 0, 32, NO_ALARMS},    {"grid-total", 20, 3, NO_ALARMS},
    {"grid-total", 1500, 96, NO_ALARMS}, {"host-alarms", 1000, 1024, SOME_ALARMS},
    {"grid-total", 40, 32, NO_ALARMS},   {"host-alarms", 20, 32, NEGATIVE_LIMIT},
    {"race-free", 20, 3, SOME_ALARMS},   {"race-free", 1550, 100, SOME_ALARMS},
};

static const Case gpu_cases[] = {
    {"grid-total", 1000000, 256, NO_ALARMS},
    {"host-alarms", 1000, 1024, SOME_ALARMS},
    {"block-bins", 1000, 1024, NO_ALARMS},
    {"race-free", 100003, 333, SOME_ALARMS},
};

typedef struct {
    const Buffer *bins, *total, *alarms, *readings;
} Buffers;

static void judge_scopes(Check *check, const Buffers *buffers) {
    if (check_on_gpu(check)) return;
    const Tally bins = *check_tally(check, buffers->bins);
    for (Scope scope = SCOPE_DEVICE; scope <= SCOPE_SYSTEM; scope++)
        check_item(check, "block-bins", bins.line_by_scope[scope],
                   bins.atomics_by_scope[scope] == 0,
                   "an atomic on `bins` has %s scope, which is wider than a block's own row needs",
                   scope == SCOPE_DEVICE ? "device" : "system");
    const Tally total = *check_tally(check, buffers->total);
    check_item(check, "grid-total", total.line_by_scope[SCOPE_SYSTEM],
               total.atomics_by_scope[SCOPE_SYSTEM] == 0,
               "an atomic on `total` has system scope, but only this GPU uses it");
}

static void judge_counter(Check *check, const char *item, const char *name, const Buffer *buffer,
                          int32_t expected) {
    const int32_t found = *(const int32_t *)check_read(check, buffer);
    check_item(check, item, 0, found == expected, "*%s should be %d, but is %d", name, expected,
               found);
}

static void run_case(Check *check, const Case *test) {
    const uint32_t blocks = blocks_for(test->n, test->threads);
    check_case(check, test->item, "n = %u, %s and %u block%s of %u thread%s", test->n,
               READINGS_NAMES[test->readings], blocks, plural(blocks), test->threads,
               plural(test->threads));
    Random *random = check_random(check);
    // The first cases are the ones that a student reads.
    const int32_t scale = test->n <= 64 ? 1 : LARGE_SCALE;
    const uint32_t bin_count = blocks * BIN_COUNT;
    int32_t *bins = check_scratch(check, bin_count, sizeof(int32_t));
    for (uint32_t bin = 0; bin < bin_count; bin++)
        bins[bin] = random_between(random, 1, 99) * scale;
    int32_t total = random_between(random, 1, 999) * scale;
    int32_t alarms = random_between(random, 1, 99) * scale;
    Buffers buffers = {
        .bins = check_state(check, "bins", bins, bin_count, sizeof(int32_t)),
        .total = check_state(check, "total", &total, 1, sizeof total),
        .alarms = check_system_state(check, "alarms", &alarms, 1, sizeof alarms),
    };

    const int32_t limit = test->readings == NEGATIVE_LIMIT ? -1
                          : test->readings != NO_ALARMS    ? random_between(random, 100, 200)
                                                           : HIGHEST_READING;
    int32_t *readings = check_scratch(check, test->n, sizeof(int32_t));
    for (uint32_t i = 0; i < test->n; i++) {
        // Readings at the limit and just past it are there for any seed.
        const bool at_limit = test->readings == SOME_ALARMS && i < 2;
        readings[i] = at_limit ? limit + (int32_t)i : random_between(random, 0, HIGHEST_READING);
        if (test->readings == NEGATIVE_LIMIT && i % 2) readings[i] = 0;
        if (test->readings == ONLY_HIGHEST) readings[i] = HIGHEST_READING;
        bins[i / test->threads * BIN_COUNT + (uint32_t)readings[i] / BIN_WIDTH]++;
        total += readings[i];
        alarms += readings[i] > limit;
    }
    buffers.readings = check_input(check, "readings", readings, test->n, sizeof(int32_t));
    // Few blocks at a time, so that an answer built on a retry loop also ends soon.
    if (!check_launch(check,
                      &(Launch){.kernel = "tally_readings",
                                .blocks = blocks,
                                .threads = test->threads,
                                .resident_blocks = 2,
                                ARGUMENTS(arg_buffer(buffers.bins), arg_buffer(buffers.total),
                                          arg_buffer(buffers.alarms), arg_buffer(buffers.readings),
                                          arg_i32(limit), arg_u32(test->n))}))
        return;

    const int32_t *found = check_read(check, buffers.bins);
    for (uint32_t bin = 0; bin < bin_count; bin++)
        check_item(check, "block-bins", 0, found[bin] == bins[bin],
                   "bin %u of row %u should be %d, but is %d", bin % BIN_COUNT, bin / BIN_COUNT,
                   bins[bin], found[bin]);
    judge_counter(check, "grid-total", "total", buffers.total, total);
    judge_counter(check, "host-alarms", "alarms", buffers.alarms, alarms);
    judge_scopes(check, &buffers);
    check_threads_share(check, test->item, buffers.readings, "readings", READS_PER_THREAD);
    if (blocks >= LARGE_LAUNCH) check_blocks_share(check, test->item, buffers.readings, "readings");
}

static void run(Check *check) {
    if (check_on_gpu(check))
        for (size_t i = 0; i < COUNT_OF(gpu_cases); i++) run_case(check, &gpu_cases[i]);
    else
        for (size_t i = 0; i < COUNT_OF(simulator_cases); i++) run_case(check, &simulator_cases[i]);
    while (check_under(check, "race-free", HARDSHIP_LOST_SWAPS))
        run_case(check, &(Case){"race-free", 70000, 1, SOME_ALARMS});
    while (check_under(check, "race-free", HARDSHIP_LOST_SWAPS))
        run_case(check, &(Case){"race-free", 20000, 1024, ONLY_HIGHEST});
    while (check_under(check, "race-free", HARDSHIP_PAUSES))
        run_case(check, &(Case){"race-free", 2, 1, ONLY_HIGHEST});
}

static void search(Check *check) {
    run_case(check, &(Case){"race-free", 3, 2, ONLY_HIGHEST});
}

static const char *const kernels[] = {
    "tally_readings(int *bins, int *total, int *alarms, const int *readings, int limit, int n)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "block-bins", .points = 2, .summary = "the bins are right, at the narrowest scope"},
    {.name = "grid-total", .points = 3, .summary = "the total is right, at the narrowest scope"},
    {.name = "host-alarms", .points = 3, .summary = "the alarms are right, at the narrowest scope"},
    {.name = "race-free",
     .points = 2,
     .summary = "no schedule shows a race or a bad access",
     .needs = "block-bins grid-total host-alarms",
     .fails_on_any_finding = true},
    {0},
};

DEFINE_LAB(.title = "Block scope", .kernels = kernels, .rubric = rubric, .run = run,
           .search = search);
