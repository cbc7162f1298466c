/** @file
 * The checker of lab 06: a 256-bin histogram of bytes.
 */
#include <stdlib.h>

#include "../streaming.h"
#include "check/check.h"

enum { BINS = 256, BYTES_PER_LOAD = 12, BYTES_PER_CONFLICT = 48, BYTES_PER_WAITER = 6 };
enum { LARGE_INPUT = 50000, MOST_BYTES = 2200000, MOST_BLOCKS = 2100 };

typedef enum { TEXT, UNIFORM, ONE_VALUE, MOSTLY_ONE_VALUE, PATTERNS } Input;

static const char *const INPUT_NAMES[] = {"UTF-8 text", "random bytes", "one byte repeated",
                                          "mostly one byte", "short repeating patterns"};

typedef struct {
    const char *item;
    Input input;
    uint32_t n;
    uint32_t offset; ///< From a 16-byte boundary to the first byte.
    Grid grid;
} Case;

static const Case simulator_cases[] = {
    {"counts", TEXT, 128, 0, {2, 64}},
    {"counts", UNIFORM, 0, 0, {1, 32}},
    {"counts", UNIFORM, 1, 0, {1, 32}},
    {"counts", UNIFORM, 47, 0, {1, 32}},
    {"counts", UNIFORM, 5, 3, {1, 32}},  // Ends before the first boundary.
    {"counts", UNIFORM, 30, 1, {2, 32}}, // A head and a tail, and no whole word.
    {"counts", UNIFORM, 0, 7, {1, 32}},
    {"counts", TEXT, 3001, 13, {3, 96}},
    {"counts", UNIFORM, 2500, 8, {1, 1024}},
    {"counts", PATTERNS, 6000, 0, {1, 160}},
    {"counts", UNIFORM, 1200, 4, {1, 288}},
    {"counts", UNIFORM, 4023, 0, {1, 32}},    // Five words short of whole batches of 2, 4 or 8.
    {"counts", ONE_VALUE, 66001, 0, {1, 64}}, // Too many for a 16-bit counter.
    {"parallel", UNIFORM, 40003, 0, {4, 64}},
    {"parallel", UNIFORM, 40003, 5, {4, 64}},
    // One block, so that adding up the copies at the end is a small part of the work.
    {"per-lane", UNIFORM, 65536, 0, {1, 64}},
};

static const Case gpu_cases[] = {
    {"counts", TEXT, 1000003, 0, {100, 256}},
    {"counts", UNIFORM, 20000001, 5, {300, 512}},
    {"counts", ONE_VALUE, 10000000, 15, {1, 96}},
    {"counts", UNIFORM, 5, 3, {7, 32}},
};

/** `values` holds the `i` bytes before it. */
static uint8_t draw_byte(Random *random, Input input, const uint8_t *values, uint32_t i,
                         uint8_t repeated) {
    static const char text[] =
        "Zo\xC3\xAB paid 3 \xE2\x82\xAC for a cr\xC3\xA8me br\xC3\xBBl\xC3\xA9"
        "e at the caf\xC3\xA9. ";
    if (input == TEXT) return (uint8_t)text[i % (sizeof text - 1)];
    if (input == ONE_VALUE || (input == MOSTLY_ONE_VALUE && random_below(random, 50)))
        return repeated;
    if (input != PATTERNS) return (uint8_t)random_below(random, BINS);
    // Stretches of two values with a period of 1 to 8, which look like runs to a careless test.
    const uint32_t period = 1 << i / 64 % 4;
    if (i % 64 >= period) return values[i - period];
    return (uint8_t)(repeated - (random_below(random, 3) == 0));
}

static void judge_cost(Check *check, const Case *test, const Buffer *bytes) {
    if (!check_counts_cost(check)) return;
    const bool is_parallel = equals(test->item, "parallel");
    if (is_parallel) check_stream_shared(check, "parallel", bytes, "bytes", test->n, test->grid);
    const Work *work = check_work(check);
    const uint32_t most_atomics = BINS * test->grid.blocks;
    const uint64_t sent = work->global.atomics - work->global.failed_cas;
    check_item(check, "privatised", atomic_line(&work->global),
               test->n < LARGE_INPUT / 2 || sent <= most_atomics,
               "%" PRIu64 " atomics went to global memory, and the limit is %u, one for each "
               "bin and block: count in shared memory first",
               sent, most_atomics);
    if (!check_in_lockstep(check)) return;
    if (is_parallel) {
        const Tally *input = check_tally(check, bytes);
        const Traffic *loads = &input->traffic[ACCESS_LOAD];
        check_item(check, "wide-loads", input->load_line, loads->lanes <= test->n / BYTES_PER_LOAD,
                   "%u bytes took %" PRIu64 " requests, with %.1f bytes for each lane, and it must "
                   "be at least %d: load 16 bytes at a time",
                   test->n, loads->requests, test->n / (double)loads->lanes, BYTES_PER_LOAD);
    }
    if (equals(test->item, "per-lane") || test->input == ONE_VALUE) {
        const Traffic *atomics = &work->shared.traffic[ACCESS_ATOMIC];
        const uint64_t most = atomics->fewest + test->n / BYTES_PER_CONFLICT;
        // A merge may take many wavefronts in few requests, but its cost does not grow with n.
        const uint64_t waiters = work->shared.bank_conflicts + work->shared.lane_collisions;
        check_item(check, "per-lane", atomic_line(&work->shared),
                   atomics->pieces <= most || waiters <= test->n / BYTES_PER_WAITER,
                   "the atomics on shared memory took %" PRIu64 " wavefronts where %" PRIu64
                   " would do, and the limit is %" PRIu64 ": give each lane a bank of its own",
                   atomics->pieces, atomics->fewest, most);
    }
}

/** False if the kernel did not run to its end. */
static bool run_case(Check *check, const Case *test) {
    char *input = test->offset ? format_string("%s from %u past a 16-byte boundary (your bytes[0] "
                                               "is shown as bytes[%u])",
                                               INPUT_NAMES[test->input], test->offset, test->offset)
                               : copy_string(INPUT_NAMES[test->input]);
    begin_stream_case(check, test->item, input, test->n, test->grid);
    free(input);
    Random *random = check_random(check);

    uint32_t before[BINS];
    uint32_t added[BINS] = {0};
    for (uint32_t bin = 0; bin < BINS; bin++)
        before[bin] = test->input == TEXT ? 0 : random_below(random, 4000000000U);
    const Buffer *bins = check_state(check, "bins", before, BINS, sizeof *before);

    uint8_t *values = check_scratch(check, test->offset + test->n, 1);
    const uint8_t repeated = (uint8_t)random_between(random, 128, 255);
    for (uint32_t i = 0; i < test->n; i++) {
        const uint8_t byte = draw_byte(random, test->input, values + test->offset, i, repeated);
        values[test->offset + i] = byte;
        added[byte]++;
    }
    const Buffer *bytes = check_input(check, "bytes", values, test->offset + test->n, 1);

    if (!check_launch(check, &(Launch){.kernel = "histogram",
                                       .blocks = test->grid.blocks,
                                       .threads = test->grid.threads,
                                       .instruction_budget = stream_budget(test->n, test->grid),
                                       ARGUMENTS(arg_buffer(bins), arg_element(bytes, test->offset),
                                                 arg_u32(test->n))}))
        return false;

    const uint32_t *found = check_read(check, bins);
    for (uint32_t bin = 0; bin < BINS; bin++)
        check_item(check, "counts", 0, found[bin] == before[bin] + added[bin],
                   "bins[%u] should go from %u to %u, but ends at %u", bin, before[bin],
                   before[bin] + added[bin], found[bin]);
    judge_cost(check, test, bytes);
    return true;
}

static void run(Check *check) {
    const Case *cases = check_on_gpu(check) ? gpu_cases : simulator_cases;
    const size_t count = check_on_gpu(check) ? COUNT_OF(gpu_cases) : COUNT_OF(simulator_cases);
    // Every item needs `counts`, so once that has failed there is no more to learn.
    for (size_t i = 0; i < count; i++) {
        if (cases[i].n > LARGE_INPUT && !check_on_gpu(check) && !check_counts_cost(check)) continue;
        if (!run_case(check, &cases[i]) && equals(cases[i].item, "counts")) return;
    }
    // Too many for a 16-bit counter, even with one for each lane.
    while (check_under(check, "counts", HARDSHIP_SIZE))
        run_case(check, &(Case){"counts", MOSTLY_ONE_VALUE, MOST_BYTES, 3, {1, 32}});
    while (check_under(check, "counts", HARDSHIP_LOST_SWAPS))
        run_case(check, &(Case){"counts", MOSTLY_ONE_VALUE, MOST_BYTES, 0, {MOST_BLOCKS, 32}});
    while (check_under(check, "counts", HARDSHIP_LOST_SWAPS))
        run_case(check, &(Case){"counts", ONE_VALUE, 40000, 0, {2, 1024}});
}

static void search(Check *check) {
    run_case(check, &(Case){"counts", ONE_VALUE, 3, 0, {1, 32}});
    run_case(check, &(Case){"counts", ONE_VALUE, 33, 0, {2, 32}});
}

static const char *const kernels[] = {
    "histogram(unsigned *bins, const signed char *bytes, unsigned n)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "counts", .points = 1, .summary = "every byte is counted once, in its own bin"},
    {.name = "parallel",
     .points = 1,
     .summary = "threads and blocks share the work",
     .needs = "counts"},
    {.name = "privatised",
     .points = 3,
     .summary = "a block sends at most 256 atomics to global memory",
     .needs = "counts parallel"},
    {.name = "wide-loads",
     .points = 2,
     .summary = "the input is read 16 bytes at a time",
     .needs = "counts parallel"},
    {.name = "per-lane",
     .points = 2,
     .summary = "the lanes of a warp do not queue in shared memory",
     .needs = "counts parallel privatised"},
    {.name = "race-free",
     .points = 1,
     .summary = "no schedule shows a race or a bad access",
     .needs = "counts parallel privatised",
     .fails_on_any_finding = true},
    {0},
};

DEFINE_LAB(.title = "The histogram", .kernels = kernels, .rubric = rubric, .run = run,
           .search = search, .benchmark = LAB_BENCHMARK);
