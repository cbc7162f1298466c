/** @file
 * The checker of lab 19. Each kernel is launched by itself, on inputs made here, so that one
 * milestone does not hang on another. A block costs the simulator much the same whatever it does,
 * so most cases have a few small tiles, and the large ones run in one trial only.
 */
#include "check/check.h"
#include "../streaming.h"

enum { PASSES = 4, VALUES = 256, THREADS = 256, FULL_TILE = 8192, MOST_TILES = 1 << 17 };
enum { MOST_ACCESSES = 8000, KEYS_PER_SECTOR = 4, BUDGET = 150000000 };

static const uint32_t COUNT = 1U << 30, TOTAL = 1U << 31;

typedef enum { RANDOM, FEW_VALUES, SKEWED, ONE_VALUE, PURE_TILE } Keys;

static const char *const key_names[] = {"random keys", "keys of few values", "skewed keys",
                                        "keys of nearly one value",
                                        "a tile of one value, then others"};

/** All kinds but RANDOM have the least and the greatest key, which code may use for "none". */
static uint32_t draw_key(Random *random, Keys kind, uint32_t pass) {
    static const uint32_t few[] = {0x00, 0x01, 0x21, 0x80, 0xFF};
    const uint32_t bits = (uint32_t)random_next(random), others = bits & ~(0xFFU << 8 * pass);
    if (kind == RANDOM) return bits;
    if (random_below(random, 24) == 0) return bits & 1 ? UINT32_MAX : 0;
    if (kind == FEW_VALUES) return others | few[random_below(random, COUNT_OF(few))] << 8 * pass;
    if (kind == SKEWED) return bits & (uint32_t)random_next(random);
    return others | 0xC3U << 8 * pass;
}

static uint32_t *draw_keys(Check *check, Keys kind, uint32_t n, uint32_t pass) {
    uint32_t *keys = check_scratch(check, n, sizeof *keys);
    for (uint32_t i = 0; i < n; i++)
        keys[i] = draw_key(check_random(check), kind == PURE_TILE ? RANDOM : kind, pass);
    // Code may take a short cut with such a tile.
    for (uint32_t i = 0; kind == PURE_TILE && i < FULL_TILE; i++)
        keys[i] = (keys[i] & ~(0xFFU << 8 * pass)) | 0xC3U << 8 * pass;
    return keys;
}

static uint32_t digit_of(uint32_t key, uint32_t pass) {
    return key >> 8 * pass & 0xFF;
}

static void run_histogram(Check *check, Keys kind, uint32_t n, uint32_t blocks) {
    const Grid grid = {blocks, THREADS};
    begin_stream_case(check, "histogram", key_names[kind], n, grid);
    const uint32_t *values = draw_keys(check, kind, n, n % PASSES);
    uint32_t wanted[PASSES * VALUES] = {0};
    for (uint32_t i = 0; i < n; i++)
        for (uint32_t pass = 0; pass < PASSES; pass++)
            wanted[pass * VALUES + digit_of(values[i], pass)]++;
    const Buffer *keys = check_input(check, "keys", values, n, sizeof *values);
    const Buffer *counts = check_state(check, "counts", NULL, COUNT_OF(wanted), sizeof *wanted);
    if (!check_launch(check,
                      &(Launch){.kernel = "count_digits",
                                .blocks = blocks,
                                .threads = THREADS,
                                .instruction_budget = stream_budget(n, grid),
                                ARGUMENTS(arg_buffer(keys), arg_u32(n), arg_buffer(counts))}))
        return;
    const uint32_t *found = check_read(check, counts);
    for (uint32_t i = 0; i < COUNT_OF(wanted); i++)
        check_that(check, found[i] == wanted[i],
                   "counts[%u], for value %u of digit %u, should be %u, but is %u", i, i % VALUES,
                   i / VALUES, wanted[i], found[i]);

    if (!check_counts_cost(check) || blocks < 4 || n < blocks * FULL_TILE) return;
    const uint64_t bytes = (uint64_t)n * sizeof *values;
    check_stream_shared(check, "histogram", keys, "keys", bytes, grid);
    const Tally *read = check_tally(check, keys), *global = &check_work(check)->global;
    check_item(check, "traffic", read->load_line, read->bytes_loaded <= bytes,
               "count_digits read %" PRIu64 " keys, and there are %u: count all four digits in one "
               "reading",
               read->bytes_loaded / sizeof *values, n);
    const uint64_t atomics = global->atomics - global->failed_cas, most = blocks * COUNT_OF(wanted);
    check_item(check, "traffic", atomic_line(global), atomics <= most,
               "count_digits sent %" PRIu64 " atomics to global memory, and the limit is %" PRIu64
               ", one for each counter and block",
               atomics, most);
}

static void run_starts(Check *check, uint32_t most) {
    check_case(check, "starts", "counts below %u", most);
    uint32_t values[PASSES * VALUES];
    for (uint32_t i = 0; i < COUNT_OF(values); i++)
        values[i] =
            random_below(check_random(check), 4) ? random_below(check_random(check), most) : 0;
    // Every pass counts the same keys.
    uint32_t sums[PASSES] = {0}, n = 0;
    for (uint32_t i = 0; i < COUNT_OF(values); i++) {
        sums[i / VALUES] += values[i];
        n = MAX(n, sums[i / VALUES]);
    }
    for (uint32_t pass = 0; pass < PASSES; pass++) values[pass * VALUES + 200] += n - sums[pass];
    const Buffer *counts = check_input(check, "counts", values, COUNT_OF(values), sizeof *values);
    const Buffer *starts = check_output(check, "starts", COUNT_OF(values), sizeof *values);
    if (!CHECK_LAUNCH(check, "find_starts", PASSES, THREADS, arg_buffer(counts),
                      arg_buffer(starts)))
        return;
    const uint32_t *found = check_read(check, starts);
    for (uint32_t i = 0, sum = 0; i < COUNT_OF(values); sum += values[i++]) {
        if (i % VALUES == 0) sum = 0;
        if (is_poison(&found[i], sizeof *found))
            check_that(check, false, "starts[%u] should be %u, but was not written", i, sum);
        check_that(check, found[i] == sum,
                   "starts[%u], for value %u of digit %u, should be %u, but is %u", i, i % VALUES,
                   i / VALUES, sum, found[i]);
    }
}

/** A launch of sort_pass. */
typedef struct {
    const char *item;
    Keys keys;
    uint32_t n, tile_size, pass;
    uint32_t resident; ///< The most blocks that run at once; 0 for all.
    uint32_t paused;   ///< Tiles whose blocks took a ticket before this launch, and never go on.
    uint32_t totalled; ///< The one of them, after tile 0, that has published its TOTAL.
    uint32_t skipped;  ///< Tiles before all those. Their digits are 0, and they take no memory.
    bool silent;       ///< The last paused tile has published nothing.
} Case;

/** A case's input, and what follows from it. Nothing here counts the skipped tiles. */
typedef struct {
    const uint32_t *keys;
    uint32_t tiles;
    uint32_t (*before)[VALUES]; ///< For each tile, and one more, the counts of the tiles before it.
    uint32_t starts[VALUES];
    uint32_t *sources; ///< For each element of `out`, the index of the key that belongs there.
} Plan;

static Plan make_plan(Check *check, const Case *test, uint32_t tiles) {
    Plan plan = {.keys = draw_keys(check, test->keys, test->n, test->pass),
                 .tiles = tiles,
                 .before = check_scratch(check, tiles + 1, sizeof *plan.before),
                 .sources = check_scratch(check, test->n, sizeof *plan.sources)};
    for (uint32_t i = 0; i < test->n; i++)
        plan.before[i / test->tile_size + 1][digit_of(plan.keys[i], test->pass)]++;
    uint32_t next[VALUES];
    for (uint32_t value = 0, sum = 0; value < VALUES; sum += plan.before[tiles][value++]) {
        for (uint32_t tile = 0; tile < tiles; tile++)
            plan.before[tile + 1][value] += plan.before[tile][value];
        next[value] = plan.starts[value] = sum;
    }
    for (uint32_t i = 0; i < test->n; i++)
        plan.sources[next[digit_of(plan.keys[i], test->pass)]++] = i;
    return plan;
}

static uint32_t status_word(const Case *test, const Plan *plan, uint32_t word, uint32_t state) {
    const uint32_t tile = word / VALUES, value = word % VALUES;
    const uint32_t total = plan->before[tile + 1][value];
    if (state == COUNT) return COUNT | (total - plan->before[tile][value]);
    return TOTAL | (total + (value == 0 ? test->skipped * test->tile_size : 0));
}

static const Buffer *make_status(Check *check, const Case *test, const Plan *plan) {
    const size_t count = (size_t)plan->tiles * VALUES;
    uint32_t *words = check_scratch(check, count, sizeof *words);
    for (uint32_t word = 0; word < (test->paused - test->silent) * VALUES; word++) {
        // Tile 0 has nothing to wait for. Another tile's threads get their totals at different
        // times, so there only the odd values have one.
        const uint32_t tile = word / VALUES;
        const bool has_total = tile == 0 || (tile == test->totalled && word % 2);
        words[word] = status_word(test, plan, word, has_total ? TOTAL : COUNT);
    }
    return check_state(check, "status", words, count, sizeof *words);
}

static void report_misplaced(Check *check, const Case *test, const Plan *plan, uint32_t slot,
                             uint32_t found) {
    const uint32_t source = plan->sources[slot], wanted = plan->keys[source];
    uint32_t other = 0;
    while (other < test->n && plan->keys[other] != found) other++;
    if (other == test->n)
        check_that(check, false, "out[%u] should be in[%u], which is 0x%08X, but %s", slot, source,
                   wanted, is_poison(&found, sizeof found) ? "was not written" : "holds no key");
    else
        check_that(check, false,
                   "out[%u] should be in[%u], which is 0x%08X, but is in[%u], 0x%08X%s", slot,
                   source, wanted, other, found,
                   digit_of(found, test->pass) == digit_of(wanted, test->pass)
                       ? ": keys with the same digit must keep their order"
                       : "");
}

static void judge_out(Check *check, const Case *test, const Plan *plan, const uint32_t *out) {
    for (uint32_t slot = 0; slot < test->n; slot++) {
        const bool ours = plan->sources[slot] >= test->paused * test->tile_size;
        if (ours ? out[slot] == plan->keys[plan->sources[slot]]
                 : is_poison(&out[slot], sizeof *out))
            continue;
        if (ours)
            report_misplaced(check, test, plan, slot, out[slot]);
        else
            check_that(check, false, "out[%u] was written, but belongs to a paused tile", slot);
        return;
    }
}

/** Each tile of the launch must have published its TOTALs or, if it is stuck, its COUNTs. */
static void judge_status(Check *check, const Case *test, const Plan *plan, const uint32_t *words) {
    static const char *const states[] = {"no state, with", "COUNT", "TOTAL", "COUNT and TOTAL"};
    for (uint32_t word = test->paused * VALUES; word < plan->tiles * VALUES; word++) {
        const uint32_t wanted = status_word(test, plan, word, test->silent ? COUNT : TOTAL);
        check_that(check, words[word] == wanted,
                   "%s, the word of tile %u for value %u should say %s %u, but has %s %u",
                   test->silent ? "while it waits" : "at the end", test->skipped + word / VALUES,
                   word % VALUES, states[wanted / COUNT], wanted % COUNT,
                   states[words[word] / COUNT], words[word] % COUNT);
    }
}

static void judge_traffic(Check *check, const Case *test, const Tally *in, const Tally *out) {
    const uint64_t bytes = (uint64_t)test->n * sizeof(uint32_t);
    check_item(check, "traffic", in->load_line, in->bytes_loaded <= bytes,
               "sort_pass read %" PRIu64 " keys, and there are %u: read each once",
               in->bytes_loaded / sizeof(uint32_t), test->n);
    check_item(check, "traffic", out->store_line,
               out->bytes_stored <= bytes && !out->loads && !out->atomics,
               "sort_pass uses `out` as working space: write each key once, and read none back");
    const Tally *global = &check_work(check)->global;
    check_item(check, "traffic", 0, global->bytes_stored <= bytes + bytes / 2,
               "sort_pass stored %" PRIu64 " bytes to global memory, for keys of %" PRIu64
               ": keep the tile in the block until it goes to `out`",
               global->bytes_stored, bytes);
    const uint64_t sectors = out->traffic[ACCESS_STORE].pieces;
    check_item(check, "traffic", out->store_line, sectors <= test->n / KEYS_PER_SECTOR,
               "storing %u keys took %" PRIu64 " sectors, and the limit is %u: a warp's lanes "
               "should write neighbouring keys",
               test->n, sectors, test->n / KEYS_PER_SECTOR);
}

static void judge_cost(Check *check, const Case *test, const Plan *plan, const Buffer *in,
                       const Buffer *out) {
    if (!check_counts_cost(check)) return;
    const Work *work = check_work(check);
    const uint64_t accesses = work->global.busiest_thread + work->shared.busiest_thread;
    check_item(check, "one-tile", 0, plan->tiles > 1 || accesses <= MOST_ACCESSES,
               "a thread makes up to %" PRIu64 " accesses to memory, and the limit is %d: the "
               "threads must find the keys' places together",
               accesses, MOST_ACCESSES);
    if (check_in_lockstep(check) && test->n % FULL_TILE == 0)
        judge_traffic(check, test, check_tally(check, in), check_tally(check, out));
}

static void begin_pass_case(Check *check, const Case *test, uint32_t tiles) {
    if (test->silent)
        check_case(check, test->item, "tile %u paused before it has published anything",
                   test->skipped + test->paused - 1);
    else if (test->paused)
        check_case(check, test->item, "tiles %u to %u paused after publishing their COUNT",
                   test->skipped + 1, test->skipped + test->paused - 1);
    else if (test->resident)
        check_case(check, test->item, "%u tiles of %u keys, on a card with room for %u block%s",
                   tiles, test->tile_size, test->resident, plural(test->resident));
    else
        check_case(check, test->item, "%s, n = %u, pass %u and %u tile%s of %u",
                   key_names[test->keys], test->n, test->pass, tiles, plural(tiles),
                   test->tile_size);
}

/** A pointer to an array of which the buffer is the part from element `first` on. */
static Argument arg_from(const Buffer *buffer, size_t first) {
    return arg_element(buffer, -first);
}

/** False if the launch broke off, or ignored the ticket. */
static bool run_pass(Check *check, const Case *test) {
    const uint32_t tiles = blocks_for(test->n, test->tile_size);
    begin_pass_case(check, test, tiles);
    const Plan plan = make_plan(check, test, tiles);
    const uint32_t skipped_keys = test->skipped * test->tile_size;
    const uint32_t first_ticket = test->skipped + test->paused;
    uint32_t all_starts[VALUES] = {0};
    for (uint32_t value = 1; value < VALUES; value++)
        all_starts[value] = skipped_keys + plan.starts[value];
    const Buffer *in = check_input(check, "in", plan.keys, test->n, sizeof(uint32_t));
    const Buffer *out = check_output(check, "out", test->n, sizeof(uint32_t));
    const Buffer *starts = check_input(check, "starts", all_starts, VALUES, sizeof(uint32_t));
    const Buffer *ticket = check_state(check, "ticket", &first_ticket, 1, sizeof(uint32_t));
    const Buffer *status = make_status(check, test, &plan);
    if (!check_launch(
            check, &(Launch){.kernel = "sort_pass",
                             .blocks = tiles - test->paused,
                             .threads = THREADS,
                             .resident_blocks = test->resident,
                             .instruction_budget = BUDGET,
                             .may_stall = test->silent,
                             ARGUMENTS(arg_from(in, skipped_keys), arg_from(out, skipped_keys),
                                       arg_u32(skipped_keys + test->n), arg_u32(test->tile_size),
                                       arg_u32(test->pass), arg_buffer(starts), arg_buffer(ticket),
                                       arg_from(status, (size_t)test->skipped * VALUES))}))
        return false;

    const uint32_t drawn = *(const uint32_t *)check_read(check, ticket) - first_ticket;
    if (!check_that(check, !test->paused || drawn > 0, "no block drew a ticket")) return false;
    if (test->paused) judge_status(check, test, &plan, check_read(check, status));
    if (!test->silent) judge_out(check, test, &plan, check_read(check, out));
    judge_cost(check, test, &plan, in, out);
    return true;
}

/** A card cannot be made to stall, nor to start its blocks in another order. */
static void run_on_gpu(Check *check) {
    run_histogram(check, RANDOM, 0, 1);
    run_histogram(check, SKEWED, 20000003, 500);
    run_starts(check, 4000000);
    run_pass(check, &(Case){"one-tile", FEW_VALUES, FULL_TILE, FULL_TILE, .pass = 1});
    run_pass(check, &(Case){"many-tiles", SKEWED, 1000003, 1001, .pass = 0});
    run_pass(check, &(Case){"many-tiles", RANDOM, 20000001, FULL_TILE, .pass = 3});
    run_pass(check, &(Case){"look-back", RANDOM, 9000000, 4096, 2, .paused = 900, .totalled = 500});
}

/** These run under every schedule, in both builds. */
static void run_small_cases(Check *check) {
    run_histogram(check, FEW_VALUES, 1031, 2);
    run_starts(check, 4000000);
    run_pass(check, &(Case){"one-tile", FEW_VALUES, 12, FULL_TILE, .pass = 0});
    run_pass(check, &(Case){"one-tile", FEW_VALUES, 1501, 1501, .pass = 2});
    run_pass(check, &(Case){"many-tiles", FEW_VALUES, 90, 37, .pass = 1});
}

static void run_hard_cases(Check *check) {
    while (check_under(check, "histogram", HARDSHIP_SIZE)) {
        run_histogram(check, RANDOM, 0, 1);
        run_histogram(check, ONE_VALUE, 1100002, 1);
    }
    while (check_under(check, "histogram", HARDSHIP_SIZE)) {
        run_histogram(check, RANDOM, 1, 3);
        run_histogram(check, SKEWED, 4 * FULL_TILE, 4);
        run_histogram(check, RANDOM, 270001, 260);
    }
    while (check_under(check, "traffic", HARDSHIP_SIZE))
        run_histogram(check, RANDOM, 4 * FULL_TILE, 4);
    while (check_under(check, "one-tile", HARDSHIP_SIZE)) {
        run_pass(check, &(Case){"one-tile", RANDOM, 1, 1, .pass = 1});
        run_pass(check, &(Case){"one-tile", ONE_VALUE, FULL_TILE - 1, FULL_TILE, .pass = 3});
    }
    while (check_under(check, "many-tiles", HARDSHIP_SIZE)) {
        run_pass(check, &(Case){"many-tiles", SKEWED, 2 * FULL_TILE + 1, FULL_TILE, .pass = 2});
        run_pass(check, &(Case){"many-tiles", PURE_TILE, FULL_TILE + 9, FULL_TILE, .pass = 1});
    }
    while (check_under(check, "many-tiles", HARDSHIP_SIZE))
        run_pass(check, &(Case){"many-tiles", FEW_VALUES, 4 * 1024, 1024, .resident = 2});
    // One pause that makes the other tile wait is enough, and the loop ends when none is made.
    for (bool has_waited = false; check_under(check, "many-tiles", HARDSHIP_PAUSES);) {
        if (has_waited) continue;
        run_pass(check, &(Case){"many-tiles", ONE_VALUE, 16, 8, .pass = 0});
        has_waited = check_work(check)->hardships.was_blocked;
    }
    // Skipped tiles have no memory, so code that ignores the ticket must be told so before.
    const Case few_paused = {"look-back", FEW_VALUES, 100, 20, 1, .paused = 3};
    while (check_under(check, "look-back", HARDSHIP_SIZE)) {
        if (!run_pass(check, &few_paused)) continue;
        run_pass(check, &(Case){"look-back", FEW_VALUES, 80, 20, 2, .paused = 2, .skipped = 999,
                                .silent = true});
    }
    while (check_under(check, "look-back", HARDSHIP_SIZE))
        run_pass(check, &(Case){"look-back", SKEWED, 1099 * 8 + 5, 8, 3, .paused = 1099,
                                .totalled = 1060});
    while (check_under(check, "look-back", HARDSHIP_SIZE)) {
        if (!run_pass(check, &few_paused)) continue;
        run_pass(check, &(Case){"look-back", ONE_VALUE, 10 * FULL_TILE + 9, FULL_TILE, .paused = 10,
                                .totalled = 7, .skipped = MOST_TILES - 11});
    }
}

static void run(Check *check) {
    if (check_on_gpu(check)) {
        run_on_gpu(check);
        return;
    }
    run_small_cases(check);
    // This needs the schedules that start blocks out of order, but one build will do.
    if (check_counts_cost(check))
        run_pass(check, &(Case){"many-tiles", RANDOM, 3, 1, .pass = 3, .resident = 1});
    if (check_counts_cost(check) && check_in_lockstep(check))
        run_pass(check, &(Case){"many-tiles", RANDOM, 2 * FULL_TILE, FULL_TILE, .pass = 1});
    run_hard_cases(check);
}

static void search(Check *check) {
    run_pass(check, &(Case){"many-tiles", ONE_VALUE, 2, 1, .pass = 0});
}

static const char *const kernels[] = {
    "count_digits(const unsigned *keys, unsigned n, unsigned *counts)",
    "find_starts(const unsigned *counts, unsigned *starts)",
    "sort_pass(const unsigned *in, unsigned *out, unsigned n, unsigned tile_size, unsigned pass, "
    "const unsigned *starts, unsigned *ticket, unsigned *status)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "histogram", .points = 1, .summary = "all four digits are counted, by all blocks"},
    {.name = "starts", .points = 1, .summary = "the counts become starts"},
    {.name = "one-tile", .points = 2, .summary = "the threads of a block sort one tile, stably"},
    {.name = "many-tiles",
     .points = 2,
     .summary = "any number of tiles, in any order of blocks",
     .needs = "one-tile"},
    {.name = "look-back",
     .points = 2,
     .summary = "a tile publishes its counts first, and needs no more than counts from others",
     .needs = "one-tile many-tiles"},
    {.name = "traffic",
     .points = 2,
     .summary = "each kernel reads the keys once, and a pass writes them once, in runs",
     .needs = "histogram one-tile many-tiles"},
    {0},
};

DEFINE_LAB(.title = "Radix sort", .kernels = kernels, .rubric = rubric,
           .forbidden_idioms = IDIOM_VOLATILE_FLAG | IDIOM_VOLATILE_DATA, .run = run,
           .search = search, .benchmark = LAB_BENCHMARK);
