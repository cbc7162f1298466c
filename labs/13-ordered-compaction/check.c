/** @file
 * The checker of lab 13. Whether a tile waits for more than it must cannot be read off counts of
 * polls, which vary with the schedule. So some cases begin in the middle of a launch, with the
 * earlier tiles paused for good: a kernel that needs more from them never ends.
 */
#include <math.h>
#include <string.h>

#include "../spread.h"
#include "check/check.h"

enum { POINTS_PER_THREAD = 16, READS_PER_POINT = 2 };

typedef enum { STATE_NOTHING, STATE_COUNT, STATE_TOTAL } State;

static const char *const state_names[] = {"NOTHING", "COUNT", "TOTAL"};

typedef struct {
    float x, y;
} Point;

typedef struct {
    Point low, high;
} Box;

typedef struct {
    const char *item;
    uint32_t n, threads;
    uint32_t percent;  ///< How many of the points lie in the box.
    uint32_t resident; ///< The most blocks that run at once; 0 for all.
    uint32_t paused;   ///< Tiles whose blocks took a ticket before this launch, and never go on.
    uint32_t totalled; ///< 1 + the one of them that published its TOTAL; the rest have a COUNT.
    uint32_t skipped;  ///< Tiles before all those, each of which kept all but one of its points.
    bool is_boundless; ///< The box reaches to the infinities.
    bool silent;       ///< The last of them has published nothing.
} Case;

/** A case's input, and what follows from it. */
typedef struct {
    Box box;
    Point *points;
    uint32_t tiles;
    uint32_t skipped_total; ///< The points that the skipped tiles kept. `starts` leaves them out.
    uint32_t *sources; ///< For each element of `kept`, the index of the point that belongs there.
    uint32_t *starts;  ///< For each tile, and one more, how many points the tiles before it keep.
} Track;

/** Points on an edge are inside. Those outside miss by one coordinate, which is sometimes NaN. */
static Point make_point(Random *random, Box box, bool inside) {
    Point point = {(float)(box.low.x + random_unit(random) * ((double)box.high.x - box.low.x)),
                   (float)(box.low.y + random_unit(random) * ((double)box.high.y - box.low.y))};
    switch (random_below(random, inside ? 32 : 5)) {
    case 0: point.x = inside ? box.low.x : nextafterf(box.low.x, -INFINITY); break;
    case 1: point.y = inside ? box.low.y : nextafterf(box.low.y, -INFINITY); break;
    case 2: point.x = inside ? box.high.x : nextafterf(box.high.x, INFINITY); break;
    case 3: point.y = inside ? box.high.y : nextafterf(box.high.y, INFINITY); break;
    case 4: point.y = inside ? point.y : NAN; break;
    default: break;
    }
    return point;
}

static Track make_track(Check *check, const Case *test, uint32_t tiles) {
    Random *random = check_random(check);
    const Point low = {(float)random_between(random, -600, -1) / 10,
                       (float)random_between(random, -90, 90) / 10};
    Track track = {.box = {low, {low.x + 64, low.y + 32}},
                   .points = check_scratch(check, test->n, sizeof(Point)),
                   .tiles = tiles,
                   .skipped_total = test->skipped * (test->threads * POINTS_PER_THREAD - 1),
                   .sources = check_scratch(check, test->n, sizeof(uint32_t)),
                   .starts = check_scratch(check, tiles + 1, sizeof(uint32_t))};
    uint32_t count = 0;
    for (uint32_t i = 0; i < test->n; i++) {
        const uint32_t tile = i / (test->threads * POINTS_PER_THREAD);
        // A tile that keeps nothing must still be told apart from one that has not counted.
        const bool barren = test->percent < 100 && tile % 7 == 2;
        const bool inside = !barren && random_below(random, 100) < test->percent;
        track.points[i] = make_point(random, track.box, inside);
        if (inside) track.sources[count++] = i;
        track.starts[tile + 1] = count;
    }
    if (test->is_boundless) track.box = (Box){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    return track;
}

static uint64_t status_word(const Track *track, uint32_t tile, State state) {
    const uint32_t total = track->starts[tile + 1];
    const uint32_t value =
        state == STATE_TOTAL ? track->skipped_total + total : total - track->starts[tile];
    return state == STATE_NOTHING ? 0 : (uint64_t)state << 32 | value;
}

static const Buffer *make_status(Check *check, const Case *test, const Track *track) {
    uint64_t *words = check_scratch(check, track->tiles, sizeof(uint64_t));
    for (uint32_t tile = 0; tile < test->paused - test->silent; tile++) {
        // Tile 0 has nothing to wait for, so a kernel may count on its TOTAL.
        const bool totalled = tile == 0 || tile + 1 == test->totalled;
        words[tile] = status_word(track, tile, totalled ? STATE_TOTAL : STATE_COUNT);
    }
    return check_state(check, "status", words, track->tiles, sizeof(uint64_t));
}

static uint64_t bits_of(Point point) {
    uint64_t bits;
    memcpy(&bits, &point, sizeof bits);
    return bits;
}

static void report_misplaced(Check *check, const Case *test, const Track *track, uint32_t slot,
                             Point found) {
    uint32_t source = 0;
    while (source < test->n && bits_of(track->points[source]) != bits_of(found)) source++;
    const uint32_t wanted = track->sources[slot];
    const uint32_t tile_size = test->threads * POINTS_PER_THREAD;
    if (source == test->n)
        check_that(check, false, "kept[%u] should be points[%u], of tile %u, but holds no point",
                   slot, wanted, wanted / tile_size);
    else
        check_that(check, false,
                   "kept[%u] should be points[%u], of tile %u, but is points[%u], of tile %u", slot,
                   wanted, wanted / tile_size, source, source / tile_size);
}

static void judge_kept(Check *check, const Case *test, const Track *track, const Point *kept) {
    for (uint32_t slot = 0; slot < test->n; slot++) {
        const bool ours = slot >= track->starts[test->paused] && slot < track->starts[track->tiles];
        if (ours ? bits_of(kept[slot]) == bits_of(track->points[track->sources[slot]])
                 : is_poison(&kept[slot], sizeof(Point)))
            continue;
        if (ours)
            report_misplaced(check, test, track, slot, kept[slot]);
        else
            check_that(check, false, "kept[%u] was written, but no point of this launch goes there",
                       slot);
        return;
    }
}

/** Each tile of the launch must have published its TOTAL or, if it is stuck, its COUNT. */
static void judge_status(Check *check, const Case *test, const Track *track,
                         const uint64_t *words) {
    const State wanted = test->silent ? STATE_COUNT : STATE_TOTAL;
    for (uint32_t tile = test->paused; tile < track->tiles; tile++) {
        const uint64_t word = words[tile];
        check_that(check,
                   word == status_word(track, tile, wanted) ||
                       word == status_word(track, tile, STATE_TOTAL),
                   "%s, status[%u] should say %s %u, but says %s %u",
                   test->silent ? "while its tile waits" : "at the end", test->skipped + tile,
                   state_names[wanted], (uint32_t)status_word(track, tile, wanted),
                   word >> 32 <= STATE_TOTAL ? state_names[word >> 32] : "an unknown state with",
                   (uint32_t)word);
    }
}

static void judge_reads(Check *check, const Case *test, const Buffer *points) {
    if (!check_counts_cost(check)) return;
    const Tally *tally = check_tally(check, points);
    // One block may draw every ticket, if a kernel goes on drawing, so only its threads are
    // counted.
    const uint32_t wanted = MIN(test->threads, test->n / POINTS_PER_THREAD) / 2;
    check_item(check, "in-order", tally->load_line, tally->threads >= wanted,
               "only %" PRIu64 " thread%s read `points`; share the work among at least %u",
               tally->threads, plural(tally->threads), wanted);
    check_item(check, "in-order", tally->load_line,
               tally->bytes_loaded <= (uint64_t)READS_PER_POINT * test->n * sizeof(Point),
               "%" PRIu64 " points were read, and there are only %u: learn the other tiles' counts "
               "from `status`, not by counting again",
               tally->bytes_loaded / sizeof(Point), test->n);
}

static void begin_case(Check *check, const Case *test, uint32_t tiles) {
    if (test->silent)
        check_case(check, test->item, "tile %u paused before it has published anything",
                   test->paused - 1);
    else if (test->paused)
        check_case(check, test->item, "tiles %u to %u paused after publishing their COUNT",
                   test->skipped + MAX(test->totalled, 1), test->skipped + test->paused - 1);
    else if (test->resident)
        check_case(check, test->item, "%u tiles, on a card with room for %u block%s", tiles,
                   test->resident, plural(test->resident));
    else
        check_case(check, test->item, "n = %u, about %u%% inside%s, and %u block%s of %u threads",
                   test->n, test->percent, test->is_boundless ? " an infinite box" : "", tiles,
                   plural(tiles), test->threads);
}

/** A pointer to an array of which the buffer is the part from element `first` on. No kernel has any
 * business with the skipped tiles, so a launch of a thousand million points needs no room for them.
 */
static Argument arg_from(const Buffer *buffer, size_t first) {
    return arg_element(buffer, -first);
}

static void run_case(Check *check, const Case *test) {
    const uint32_t tiles = blocks_for(test->n, test->threads * POINTS_PER_THREAD);
    begin_case(check, test, tiles);
    const Track track = make_track(check, test, tiles);
    const Buffer *points = check_input(check, "points", track.points, test->n, sizeof(Point));
    const Buffer *kept = check_output(check, "kept", test->n, sizeof(Point));
    const Buffer *count = check_state(check, "count", NULL, 1, sizeof(uint32_t));
    const uint32_t first_ticket = test->skipped + test->paused;
    const Buffer *ticket = check_state(check, "ticket", &first_ticket, 1, sizeof(uint32_t));
    const Buffer *status = make_status(check, test, &track);
    const uint32_t skipped_points = test->skipped * test->threads * POINTS_PER_THREAD;
    if (!check_launch(
            check,
            &(Launch){.kernel = "compact_in_order",
                      .blocks = tiles - test->paused,
                      .threads = test->threads,
                      .resident_blocks = test->resident,
                      .may_stall = test->silent,
                      ARGUMENTS(arg_from(points, skipped_points), arg_u32(skipped_points + test->n),
                                arg_u64(bits_of(track.box.low)), arg_u64(bits_of(track.box.high)),
                                arg_from(kept, track.skipped_total), arg_buffer(count),
                                arg_buffer(ticket), arg_from(status, test->skipped))}))
        return;

    const uint32_t drawn = *(const uint32_t *)check_read(check, ticket) - first_ticket;
    if (!check_that(check, !test->paused || drawn > 0,
                    "no block drew a ticket; steps 3 and 4 come after step 2"))
        return;
    if (test->paused) judge_status(check, test, &track, check_read(check, status));
    if (!test->silent) judge_kept(check, test, &track, check_read(check, kept));
    // *count is not judged then, so a kernel may take tile gridDim.x - 1 for the last.
    if (test->paused) return;
    const uint32_t found = *(const uint32_t *)check_read(check, count);
    check_that(check, found == track.starts[tiles], "*count should be %u, but is %u",
               track.starts[tiles], found);
    judge_reads(check, test, points);
}

static const Case simulator_cases[] = {
    {"in-order", .n = 600, .threads = 32, .percent = 50},
    {"in-order", .n = 0, .threads = 32},
    {"in-order", .n = 513, .threads = 32, .percent = 0},
    {"in-order", .n = 513, .threads = 32, .percent = 100},
    {"in-order", .n = 2048, .threads = 64, .percent = 100},
    {"in-order", .n = 2700, .threads = 160, .percent = 100, .is_boundless = true},
    {"in-order", .n = 2600, .threads = 32, .percent = 30},
    {"in-order", .n = 1700, .threads = 96, .percent = 10},
    {"in-order", .n = 8300, .threads = 512, .percent = 10},
    {"any-block-order", .n = 1100, .threads = 32, .percent = 20, .resident = 1},
    {"any-block-order", .n = 3100, .threads = 64, .percent = 20, .resident = 2},
    {"count-first", .n = 1600, .threads = 32, .percent = 50, .paused = 2, .silent = true},
    {"look-back", .n = 2100, .threads = 32, .percent = 50, .paused = 4},
    {"look-back", .n = 41000, .threads = 32, .percent = 10, .paused = 79, .totalled = 10},
    {"look-back", .n = 17000, .threads = 32, .percent = 10, .paused = 33},
};

/** A card cannot be made to stall, nor to start its blocks in another order. */
static const Case gpu_cases[] = {
    {"in-order", .n = 0, .threads = 32},
    {"in-order", .n = 1000003, .threads = 32, .percent = 50},
    {"in-order", .n = 3000000, .threads = 160, .percent = 100},
    {"any-block-order", .n = 20000001, .threads = 512, .percent = 30},
    {"look-back", .n = 4000000, .threads = 64, .percent = 50, .paused = 1000, .totalled = 100},
};

/** With -G a large case is slow, so there it runs under one schedule. */
static bool runs_here(const Check *check, const Case *test) {
    enum { LARGE = 8000 };
    return test->n < LARGE || check_counts_cost(check) || check_in_lockstep(check);
}

static void run(Check *check) {
    if (check_on_gpu(check))
        for (size_t i = 0; i < COUNT_OF(gpu_cases); i++) run_case(check, &gpu_cases[i]);
    else
        for (size_t i = 0; i < COUNT_OF(simulator_cases); i++)
            if (runs_here(check, &simulator_cases[i])) run_case(check, &simulator_cases[i]);
    while (check_under(check, "any-block-order", HARDSHIP_SIZE))
        run_case(check, &(Case){"any-block-order", .n = 2100 * 512, .threads = 32, .percent = 10});
    while (check_under(check, "look-back", HARDSHIP_SIZE))
        run_case(check, &(Case){"look-back", .n = 3200 * 512 - 1, .threads = 32, .percent = 50,
                                .paused = 3197, .totalled = 1100, .skipped = (1 << 21) - 3200});
    while (check_under(check, "in-order", HARDSHIP_PAUSES))
        run_case(check, &(Case){"in-order", .n = 1500, .threads = 32, .percent = 50});
}

static void search(Check *check) {
    run_case(check, &(Case){"in-order", .n = 513, .threads = 32, .percent = 100});
}

static const char *const kernels[] = {
    "compact_in_order(const float2 *points, unsigned n, float2 low, float2 high, "
    "float2 *kept, unsigned *count, unsigned *ticket, unsigned long long *status)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "in-order", .points = 4, .summary = "the kept points stay in order, with no race"},
    {.name = "any-block-order",
     .points = 2,
     .summary = "no block waits for one that has not started",
     .needs = "in-order"},
    {.name = "count-first",
     .points = 1,
     .summary = "a tile publishes its count before it waits",
     .needs = "in-order any-block-order"},
    {.name = "look-back",
     .points = 3,
     .summary = "a tile gets past earlier ones that have published only their counts",
     .needs = "in-order any-block-order"},
    {0},
};

DEFINE_LAB(.title = "Ordered compaction", .kernels = kernels, .rubric = rubric,
           .forbidden_idioms = IDIOM_VOLATILE_FLAG | IDIOM_VOLATILE_DATA, .run = run,
           .search = search, .benchmark = LAB_BENCHMARK);
