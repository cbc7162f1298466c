/** @file
 * The checker of lab 15. It computes the rounds on the host, and compares both arrays. Nothing is
 * assumed about the barrier's words, but the writes to them are counted.
 */
#include "check/check.h"
#include "../spread.h"

typedef struct {
    uint32_t blocks, threads, cells, rounds;
} Scenario;

enum { SPARE_WORDS = 64, SPARE_WRITES = 2 };

static void spread_heat(const uint32_t *from, uint32_t *to, uint32_t n) {
    for (uint32_t i = 0; i < n; i++)
        to[i] = (from[(i + n - 1) % n] + 2 * from[i] + from[(i + 1) % n]) / 4;
}

static void judge_cells(Check *check, const Buffer *buffer, const char *name,
                        const uint32_t *expected, uint32_t n) {
    const uint32_t *found = check_read(check, buffer);
    for (uint32_t i = 0; i < n; i++)
        if (!check_that(check, found[i] == expected[i], "%s[%u] should end as %u, but is %u", name,
                        i, expected[i], found[i]))
            return;
}

static uint64_t writes_in(const Tally *tally) {
    return tally->stores + tally->atomics;
}

static uint32_t line_of_writes(const Tally *tally) {
    for (uint32_t operation = 0; operation < ATOMIC_OPERATION_COUNT; operation++)
        if (tally->line_by_operation[operation]) return tally->line_by_operation[operation];
    return tally->store_line;
}

static void judge_cost(Check *check, const Scenario *scenario, Buffer *const arrays[2],
                       const Buffer *barrier) {
    if (!check_counts_cost(check)) return;
    const Tally *even = check_tally(check, arrays[0]), *odd = check_tally(check, arrays[1]);
    const Tally *words = check_tally(check, barrier);
    const uint32_t threads = scenario->blocks * scenario->threads;
    if (scenario->cells >= 4 * threads && scenario->rounds > 1) {
        check_that(check, odd->blocks == scenario->blocks && odd->threads >= threads / 2,
                   "%" PRIu64 " of the %u threads, in %" PRIu64
                   " of the %u blocks, work on the cells: share the cells among all",
                   odd->threads, threads, odd->blocks, scenario->blocks);
        check_that(check, scenario->blocks == 1 || words->blocks == scenario->blocks,
                   "%" PRIu64 " of the %u blocks use `barrier`: build the barrier yourself, on "
                   "those words",
                   words->blocks, scenario->blocks);
    }
    const uint64_t writes =
        writes_in(&check_work(check)->global) - writes_in(even) - writes_in(odd);
    const uint64_t limit = (uint64_t)(scenario->blocks + SPARE_WRITES) * scenario->rounds;
    check_item(check, "light", 0, writes <= limit,
               "the barrier writes %" PRIu64 " times for %u blocks and %u round%s, and the limit "
               "is %" PRIu64 "; an atomic update that changes nothing is still a write (the first "
               "is at line %u)",
               writes, scenario->blocks, scenario->rounds, plural(scenario->rounds), limit,
               line_of_writes(words));
}

static void run_scenario(Check *check, Scenario scenario) {
    const uint32_t n = scenario.cells;
    check_case(check, "reusable", "%u round%s on %u cell%s, %u block%s of %u thread%s",
               scenario.rounds, plural(scenario.rounds), n, plural(n), scenario.blocks,
               plural(scenario.blocks), scenario.threads, plural(scenario.threads));
    static const char *const names[] = {"even", "odd"};
    // Small numbers where a student may read them. The others just fail to overflow.
    const uint32_t hottest = n <= 4 ? 1000 : UINT32_MAX / 4;
    uint32_t *expected[2];
    Buffer *arrays[2];
    for (uint32_t side = 0; side < 2; side++) {
        expected[side] = check_scratch(check, n, sizeof(uint32_t));
        for (uint32_t i = 0; i < n; i++)
            expected[side][i] = random_below(check_random(check), hottest);
        arrays[side] = check_state(check, names[side], expected[side], n, sizeof(uint32_t));
        check_require_order(check, arrays[side]);
    }
    for (uint32_t round = 0; round < scenario.rounds; round++)
        spread_heat(expected[round % 2], expected[1 - round % 2], n);

    const Buffer *barrier =
        check_state(check, "barrier", NULL, SPARE_WORDS + scenario.blocks, sizeof(uint32_t));
    if (!check_launch(
            check, &(Launch){.kernel = "solve",
                             .blocks = scenario.blocks,
                             .threads = scenario.threads,
                             .is_cooperative = true,
                             ARGUMENTS(arg_buffer(arrays[0]), arg_buffer(arrays[1]),
                                       arg_buffer(barrier), arg_u32(n), arg_u32(scenario.rounds))}))
        return;
    for (uint32_t side = 0; side < 2; side++)
        judge_cells(check, arrays[side], names[side], expected[side], n);
    judge_cost(check, &scenario, arrays, barrier);
}

static void run(Check *check) {
    if (check_on_gpu(check)) {
        run_scenario(check, (Scenario){40, 256, 70000, 1100});
        run_scenario(check, (Scenario){50, 33, 3000, 1001});
        return;
    }
    run_scenario(check, (Scenario){2, 1, 3, 3});
    run_scenario(check, (Scenario){3, 2, 24, 5});
    run_scenario(check, (Scenario){2, 40, 90, 4});
    run_scenario(check, (Scenario){5, 3, 7, 6});
    run_scenario(check, (Scenario){1, 5, 1, 2});
    run_scenario(check, (Scenario){2, 2, 5, 0});
    while (check_under(check, "reusable", HARDSHIP_PAUSES))
        run_scenario(check, (Scenario){2, 1, 3, 3});
    while (check_under(check, "reusable", HARDSHIP_SIZE))
        run_scenario(check, (Scenario){2, 16, 70000, 2});
    // The ring is long enough to be still warming after so many rounds.
    while (check_under(check, "reusable", HARDSHIP_SIZE)) {
        run_scenario(check, (Scenario){2, 1, 64, 1100});
        run_scenario(check, (Scenario){50, 1, 50, 3});
        run_scenario(check, (Scenario){2, 1024, 2100, 2});
    }
    while (check_under(check, "reusable", HARDSHIP_SIZE))
        run_scenario(check, (Scenario){50, 1, 50, 670});
}

static void search(Check *check) {
    run_scenario(check, (Scenario){2, 1, 2, 2});
}

static const char *const kernels[] = {
    "solve(unsigned *even, unsigned *odd, unsigned *barrier, unsigned n, unsigned rounds)", NULL};

static const RubricItem rubric[] = {
    {.name = "reusable",
     .points = 4,
     .summary = "the barrier holds, round after round",
     .tolerates_races = true},
    {.name = "ordered",
     .points = 4,
     .summary = "it hands each round's cells over to the next",
     .needs = "reusable",
     .fails_on_any_finding = true},
    {.name = "light",
     .points = 2,
     .summary = "it writes once for each block in a round",
     .needs = "reusable ordered"},
    {0},
};

DEFINE_LAB(.title = "A barrier for the whole grid", .kernels = kernels, .rubric = rubric,
           .forbidden_idioms = IDIOM_VOLATILE_FLAG | IDIOM_VOLATILE_DATA, .run = run,
           .search = search);
