/** @file
 * The checker of lab 07: compaction in any order, with few atomics.
 */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../streaming.h"
#include "check/check.h"

/** The fewest points that each step must read for an atomic, in blocks of COST_THREADS. */
enum { PER_WARP = 16, PER_BLOCK = 100, BATCHED = 400, COST_THREADS = 128 };
enum { MOST_POINTS = 300000, MOST_BLOCKS = 2100 };

typedef struct {
    float x, y;
} Point;

typedef enum { TRACK_USUAL, TRACK_WITH_GAPS, TRACK_HUGE_BOX, TRACK_TINY_BOX } Track;

static const char *const TRACK_NAMES[] = {"", ", with long gaps", " a box that holds every float",
                                          " a tiny box with an edge at 0"};

typedef struct {
    const char *item;
    uint32_t percent_inside;
    uint32_t n;
    Grid grid;
    Track track;
} Case;

static const Case simulator_cases[] = {
    {"right-points", 100, 64, {1, 64}, TRACK_USUAL},
    {"right-points", 50, 128, {2, 64}, TRACK_USUAL},
    {"right-points", 50, 0, {1, 32}, TRACK_USUAL},
    {"right-points", 100, 1, {2, 32}, TRACK_USUAL},
    {"right-points", 100, 77, {1, 64}, TRACK_USUAL},
    {"right-points", 0, 100, {2, 32}, TRACK_USUAL},
    {"right-points", 50, 4501, {1, 64}, TRACK_USUAL}, // Several tiles for one block.
    {"right-points", 3, 2222, {3, 96}, TRACK_USUAL},
    {"right-points", 97, 1555, {1, 1024}, TRACK_USUAL},
    {"right-points", 50, 700, {40, 32}, TRACK_USUAL},
    {"right-points", 50, 9000, {1, 64}, TRACK_WITH_GAPS},
    {"right-points", 100, 77, {2, 160}, TRACK_HUGE_BOX},
    {"right-points", 50, 500, {1, 224}, TRACK_TINY_BOX},
    {"parallel", 50, 16421, {4, COST_THREADS}, TRACK_USUAL},
};

static const Case gpu_cases[] = {
    {"right-points", 100, 100000, {50, 256}, TRACK_USUAL},
    {"right-points", 50, 1000003, {200, 256}, TRACK_USUAL},
    {"right-points", 1, 2000001, {1000, 512}, TRACK_USUAL},
    {"right-points", 99, 10007, {3, 96}, TRACK_USUAL},
};

static Argument arg_point(Point point) {
    uint64_t bits = 0;
    memcpy(&bits, &point, sizeof point);
    return arg_u64(bits);
}

/** One in sixteen is on an edge. */
static float draw_within(Random *random, float low, float high) {
    if (random_below(random, 16) == 0) {
        const float edge = random_below(random, 2) ? low : high;
        return edge == 0 ? -edge : edge; // The other zero equals it.
    }
    return (float)(low + random_unit(random) * ((double)high - low));
}

/** Half are the very next float. */
static float draw_beyond(Random *random, float edge, float outward) {
    if (random_below(random, 2)) return nextafterf(edge, outward * INFINITY);
    return edge + outward * (float)random_between(random, 1, 400) / 8;
}

static Point draw_point(Random *random, Point low, Point high, bool inside) {
    Point point = {0};
    point.x = draw_within(random, low.x, high.x);
    point.y = draw_within(random, low.y, high.y);
    if (inside) return point;
    switch (random_below(random, 4)) {
    case 0: return (Point){draw_beyond(random, low.x, -1), point.y};
    case 1: return (Point){draw_beyond(random, high.x, 1), point.y};
    case 2: return (Point){point.x, draw_beyond(random, low.y, -1)};
    default: return (Point){point.x, draw_beyond(random, high.y, 1)};
    }
}

static int compare_points(const void *left, const void *right) {
    return memcmp(left, right, sizeof(Point));
}

static void judge_points(Check *check, Point *expected, Point *found, uint32_t count) {
    for (uint32_t slot = 0; slot < count; slot++)
        if (!check_item(check, "right-points", 0, !is_poison(&found[slot], sizeof *found),
                        "*count is %u, but no point was written to kept[%u]", count, slot))
            return;
    qsort(expected, count, sizeof *expected, compare_points);
    qsort(found, count, sizeof *found, compare_points);
    for (uint32_t i = 0; i < count; i++) {
        const int order = compare_points(&expected[i], &found[i]);
        const Point odd = order < 0 ? expected[i] : found[i];
        if (!check_item(check, "right-points", 0, order == 0, "the point (%g, %g) %s", odd.x, odd.y,
                        order < 0 ? "is inside the box, but missing from `kept`"
                                  : "is in `kept` once too often"))
            return;
    }
}

static void judge_atomics(Check *check, const char *item, const Case *test, uint64_t atomics,
                          const char *where, uint32_t line, uint32_t points_each) {
    check_item(check, item, line, atomics <= test->n / points_each,
               "%u points took %" PRIu64 " %s, and the limit is %u: one for every %u points",
               test->n, atomics, where, test->n / points_each, points_each);
}

static void judge_cost(Check *check, const Case *test, const Buffer *points) {
    check_stream_shared(check, "parallel", points, "points", test->n * sizeof(Point), test->grid);
    // A kernel may group whichever lanes happen to be together, and only in lockstep are they all.
    if (!check_in_lockstep(check) || !check_counts_cost(check)) return;
    const Tally *global = &check_work(check)->global;
    const Tally *shared = &check_work(check)->shared;
    const char *where = "sectors of atomics on global memory";
    const uint64_t sectors = global->traffic[ACCESS_ATOMIC].pieces;
    // Step 1 is to write by hand what ptxas may do unasked, so it counts the atomics as written.
    judge_atomics(check, "per-warp", test, global->atomics + shared->atomics,
                  "atomics on global and shared memory",
                  atomic_line(shared->atomics > global->atomics ? shared : global), PER_WARP);
    judge_atomics(check, "per-block", test, sectors, where, atomic_line(global), PER_BLOCK);
    judge_atomics(check, "batched", test, sectors, where, atomic_line(global), BATCHED);
}

/** False if the kernel did not run to its end. */
static bool run_case(Check *check, const Case *test) {
    char *input = format_string("%u%% of the points inside%s", test->percent_inside,
                                TRACK_NAMES[test->track]);
    begin_stream_case(check, test->item, input, test->n, test->grid);
    free(input);
    Random *random = check_random(check);

    // The box holds the origin, so a kernel that pads the input's end with zeros keeps too many.
    float reach[4];
    for (size_t i = 0; i < COUNT_OF(reach); i++)
        reach[i] = (float)random_between(random, 10, 999) / 10;
    Point low = {-reach[0], -reach[1]};
    Point high = {reach[2], reach[3]};
    if (test->track == TRACK_HUGE_BOX)
        low = (Point){-FLT_MAX, -FLT_MAX}, high = (Point){FLT_MAX, FLT_MAX};
    if (test->track == TRACK_TINY_BOX) low = (Point){0, -1e-30F}, high = (Point){1e-30F, -0.0F};
    Point *all = check_scratch(check, test->n, sizeof *all);
    Point *expected = check_scratch(check, test->n, sizeof *expected);
    uint32_t inside_count = 0;
    for (uint32_t i = 0; i < test->n; i++) {
        const bool is_in_gap = test->track == TRACK_WITH_GAPS && i / 2100 % 2;
        const bool inside = random_below(random, 100) < test->percent_inside && !is_in_gap;
        all[i] = draw_point(random, low, high, inside);
        if (inside) expected[inside_count++] = all[i];
    }
    const Buffer *kept = check_output(check, "kept", test->n, sizeof(Point));
    const Buffer *count = check_state(check, "count", NULL, 1, sizeof(uint32_t));
    const Buffer *points = check_input(check, "points", all, test->n, sizeof(Point));

    if (!check_launch(check,
                      &(Launch){.kernel = "keep_inside",
                                .blocks = test->grid.blocks,
                                .threads = test->grid.threads,
                                .instruction_budget = stream_budget(test->n, test->grid),
                                ARGUMENTS(arg_buffer(kept), arg_buffer(count), arg_buffer(points),
                                          arg_u32(test->n), arg_point(low), arg_point(high))}))
        return false;

    const uint32_t found_count = *(const uint32_t *)check_read(check, count);
    if (check_item(check, "right-points", 0, found_count == inside_count,
                   "*count should be %u, but is %u", inside_count, found_count))
        judge_points(check, expected, check_read(check, kept), inside_count);
    if (equals(test->item, "parallel")) judge_cost(check, test, points);
    return true;
}

static void run(Check *check) {
    const Case *cases = check_on_gpu(check) ? gpu_cases : simulator_cases;
    const size_t count = check_on_gpu(check) ? COUNT_OF(gpu_cases) : COUNT_OF(simulator_cases);
    for (size_t i = 0; i < count; i++)
        if (!run_case(check, &cases[i])) return;
    while (check_under(check, "right-points", HARDSHIP_SIZE))
        run_case(check, &(Case){"right-points", 100, MOST_POINTS, {1, 32}, TRACK_USUAL});
    while (check_under(check, "right-points", HARDSHIP_LOST_SWAPS))
        run_case(check, &(Case){"right-points", 30, MOST_POINTS, {MOST_BLOCKS, 32}, TRACK_USUAL});
    while (check_under(check, "right-points", HARDSHIP_PAUSES))
        run_case(check, &(Case){"right-points", 100, 600, {2, 32}, TRACK_USUAL});
}

static void search(Check *check) {
    run_case(check, &(Case){"right-points", 100, 33, {2, 32}, TRACK_USUAL});
}

static const char *const kernels[] = {
    "keep_inside(float2 *kept, unsigned *count, const float2 *points, unsigned n, float2 low, "
    "float2 high)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "right-points",
     .points = 2,
     .summary = "the list holds exactly the points inside the box"},
    {.name = "parallel",
     .points = 1,
     .summary = "threads and blocks share the work",
     .needs = "right-points"},
    {.name = "per-warp",
     .points = 2,
     .summary = "the lanes of a warp share one atomic",
     .needs = "right-points parallel"},
    {.name = "per-block",
     .points = 2,
     .summary = "the warps of a block share one global atomic",
     .needs = "right-points parallel"},
    {.name = "batched",
     .points = 2,
     .summary = "one global atomic serves several points a thread",
     .needs = "right-points parallel per-block"},
    {.name = "race-free",
     .points = 1,
     .summary = "no schedule shows a race, a bad mask or a bad access",
     .needs = "right-points parallel per-warp",
     .fails_on_any_finding = true},
    {0},
};

DEFINE_LAB(.title = "Warp aggregation", .kernels = kernels, .rubric = rubric,
           .forbidden_idioms = IDIOM_VOLATILE_FLAG | IDIOM_VOLATILE_DATA, .run = run,
           .search = search, .benchmark = LAB_BENCHMARK);
