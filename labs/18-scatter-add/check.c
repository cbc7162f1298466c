/** @file
 * The checker of lab 18. The starter's sums are right already, so they belong to the first item,
 * together with its cost. Cost is judged by what a card's counters would show.
 */
#include <math.h>

#include "../streaming.h"
#include "check/check.h"

enum { WIDTH = 128, LANES = 32, FEWEST_ROWS = 256, MOST_ROWS = 5000, MOST_WORDS = 2500 };
enum { SECTORS_PER_ROW = 20 }; ///< The limit; 16 would do.
enum { OLD_CARD = 75, NEW_CARD = 90 };
/** A kernel must keep the first of these numbers of words in a block, and may keep the second. */
enum { HOT_WORDS = 32, MOST_HOT_WORDS = 128 };

typedef enum { MIXED, RARE, COMMON, EVERY, ONE_WORD } Words;

static const char *const word_names[] = {"common and rare words", "rare words",
                                         "the 32 commonest words", "every word in turn",
                                         "one word repeated"};

typedef struct {
    Words words;
    uint32_t n, rows;
    Grid grid;
    int32_t exponent; ///< All values are scaled by this power of two.
} Case;

static uint32_t draw_word(Random *random, const Case *test, uint32_t i) {
    if (test->words == EVERY) return i % test->rows;
    if (test->words == ONE_WORD) return 0;
    if (test->words == COMMON) return (i + i / HOT_WORDS) % HOT_WORDS;
    if (test->words == RARE)
        return MOST_HOT_WORDS + random_below(random, test->rows - MOST_HOT_WORDS);
    // Both a common word and a rare one come up in neighbouring rows, and in distant ones.
    if (i % 8 < 2) return 1;
    return i % 8 < 4 ? test->rows - 1 : random_below(random, 1U << random_between(random, 1, 8));
}

/** None is so small that the tolerance could hide its loss. Among mixed words, some are zero. */
static float *draw_floats(Check *check, const Case *test, size_t count) {
    float *values = check_scratch(check, count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        const double drawn = 2 * random_unit(check_random(check)) - 1;
        if (test->words == MIXED && random_below(check_random(check), 4) == 0) continue;
        values[i] = ldexpf((float)(drawn + (drawn < 0 ? -0.5 : 0.5)), test->exponent);
    }
    return values;
}

/** Whether cost is counted here, with whole warps as on a card. */
static bool counts_traffic(const Check *check) {
    return check_counts_cost(check) && check_in_lockstep(check);
}

/** On rare words, every row must go to the table. */
static void judge_rows(Check *check, const Case *test, const Tally *table, const Tally *gradients) {
    const uint32_t rows = test->n + MOST_HOT_WORDS * test->grid.blocks;
    const Traffic *adds = &table->traffic[ACCESS_ATOMIC];
    const uint64_t added = adds->pieces + table->traffic[ACCESS_STORE].pieces;
    const uint64_t read = gradients->traffic[ACCESS_LOAD].pieces;
    check_item(check, "coalesced", table->atomics ? atomic_line(table) : table->store_line,
               added <= (uint64_t)rows * SECTORS_PER_ROW,
               "adding %u rows to `table` took %" PRIu64 " sectors, and the limit is %u", test->n,
               added, rows * SECTORS_PER_ROW);
    check_item(check, "coalesced", gradients->load_line,
               read <= (uint64_t)test->n * SECTORS_PER_ROW,
               "reading %u rows of `gradients` took %" PRIu64 " sectors, and the limit is %u",
               test->n, read, test->n * SECTORS_PER_ROW);
    // A block may add its own rows a float at a time.
    const uint32_t most = test->n + MOST_HOT_WORDS * test->grid.blocks * (WIDTH / LANES);
    check_item(check, "vector", atomic_line(table),
               !check_serves(check, NEW_CARD) || adds->requests <= most,
               "on sm_%d, adding %u rows took %" PRIu64 " requests, and the limit is %u", NEW_CARD,
               test->n, adds->requests, most);
}

static void judge_common_words(Check *check, const Case *test, const Tally *table) {
    const uint32_t most = 2 * test->grid.blocks;
    check_item(check, "hot-words", atomic_line(table), table->hottest_address <= most,
               "%" PRIu64 " atomics went to one float of `table`, and the limit is %u, two for "
               "each block",
               table->hottest_address, most);
    const Tally *shared = &check_work(check)->shared;
    uint64_t wavefronts = 0, fewest = 0;
    for (uint32_t kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
        wavefronts += shared->traffic[kind].pieces;
        fewest += shared->traffic[kind].fewest;
    }
    check_item(check, "banks", atomic_line(shared), wavefronts <= fewest + fewest / 2,
               "shared memory took %" PRIu64 " wavefronts where %" PRIu64
               " could do, and the limit is %" PRIu64 ": lanes meet in its banks",
               wavefronts, fewest, fewest + fewest / 2);
}

static void run_case(Check *check, const Case *test) {
    begin_stream_case(check, "coalesced", word_names[test->words], test->n, test->grid);
    const size_t cells = (size_t)test->rows * WIDTH, floats = (size_t)test->n * WIDTH;
    const float *before = draw_floats(check, test, cells),
                *added = draw_floats(check, test, floats);
    uint32_t *rows = check_scratch(check, test->n, sizeof *rows);
    double *expected = check_scratch(check, cells, sizeof *expected);
    for (size_t cell = 0; cell < cells; cell++) expected[cell] = before[cell];
    for (uint32_t i = 0; i < test->n; i++) {
        rows[i] = draw_word(check_random(check), test, i);
        for (size_t k = 0; k < WIDTH; k++)
            expected[(size_t)rows[i] * WIDTH + k] += added[(size_t)i * WIDTH + k];
    }

    const Buffer *table = check_state(check, "table", before, cells, sizeof *before);
    const Buffer *words = check_input(check, "words", rows, test->n, sizeof *rows);
    const Buffer *gradients = check_input(check, "gradients", added, floats, sizeof *added);
    if (!check_launch(check,
                      &(Launch){.kernel = "scatter_add",
                                .blocks = test->grid.blocks,
                                .threads = test->grid.threads,
                                .instruction_budget = stream_budget(test->n * WIDTH, test->grid),
                                .tolerates_rounding = true,
                                ARGUMENTS(arg_buffer(table), arg_buffer(words),
                                          arg_buffer(gradients), arg_u32(test->n))}))
        return;
    // Each addition rounds, so the error allowed grows with their number.
    check_floats(check, table, expected,
                 (Tolerance){.absolute = ldexp(1e-5 + 2e-6 * test->n, test->exponent)});
    if (test->words == EVERY)
        check_stream_shared(check, "coalesced", gradients, "gradients", floats * sizeof *added,
                            test->grid);
    if (test->words == RARE)
        judge_rows(check, test, check_tally(check, table), check_tally(check, gradients));
    if (test->words == COMMON) judge_common_words(check, test, check_tally(check, table));
}

static void run(Check *check) {
    if (check_on_gpu(check)) {
        run_case(check, &(Case){MIXED, 0, FEWEST_ROWS, {3, 32}, 0});
        run_case(check, &(Case){MIXED, MOST_WORDS, MOST_ROWS, {100, 96}, 0});
        run_case(check, &(Case){EVERY, MOST_WORDS, FEWEST_ROWS, {2, 1024}, 0});
        return;
    }
    // Each block clears and sends all its rows, which is slow to simulate with -G.
    const uint32_t blocks = check_counts_cost(check) || check_in_lockstep(check) ? 2 : 1;
    run_case(check, &(Case){MIXED, 13, FEWEST_ROWS, {blocks, 64}, 0});
    const uint32_t oldest = check_oldest_architecture(check);
    check_that(check, oldest <= OLD_CARD,
               "the file compiles only for sm_%u and later, and must be right for sm_%d too",
               oldest, OLD_CARD);
    if (counts_traffic(check)) {
        run_case(check, &(Case){RARE, 1024, 1024, {1, 128}, 0});
        run_case(check, &(Case){COMMON, 512, FEWEST_ROWS, {2, 128}, 0});
    }
    while (check_under(check, "coalesced", HARDSHIP_SIZE)) {
        run_case(check, &(Case){MIXED, 0, FEWEST_ROWS, {1, 32}, 0});
        run_case(check, &(Case){MIXED, MOST_WORDS, MOST_ROWS, {1, 32}, 0});
    }
    while (check_under(check, "coalesced", HARDSHIP_SIZE)) {
        run_case(check, &(Case){MIXED, 1, FEWEST_ROWS, {3, 1024}, 0});
        run_case(check, &(Case){MIXED, 203, FEWEST_ROWS, {1, 1024}, -40});
        run_case(check, &(Case){EVERY, 1031, FEWEST_ROWS, {5, 96}, 40});
    }
    while (check_under(check, "coalesced", HARDSHIP_LOST_SWAPS))
        run_case(check, &(Case){ONE_WORD, 1200, FEWEST_ROWS, {1, 256}, 0});
}

static void search(Check *check) {
    run_case(check, &(Case){MIXED, 4, FEWEST_ROWS, {1, 64}, 0});
}

static const char *const kernels[] = {
    "scatter_add(float *table, const unsigned *words, const float *gradients, unsigned n)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "coalesced",
     .points = 3,
     .summary = "the sums are right on both cards, and a warp uses its sectors whole"},
    {.name = "vector",
     .points = 2,
     .summary = "on sm_90, one request adds a whole row",
     .needs = "coalesced"},
    {.name = "hot-words",
     .points = 3,
     .summary = "common words do not queue at the table",
     .needs = "coalesced"},
    {.name = "banks",
     .points = 2,
     .summary = "the lanes of a warp do not queue in shared memory",
     .needs = "coalesced hot-words"},
    {0},
};

DEFINE_LAB(.title = "Scatter-add", .kernels = kernels, .rubric = rubric, .run = run,
           .search = search, .benchmark = LAB_BENCHMARK);
