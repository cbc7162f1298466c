/** @file
 * The checker of lab 02: the points inside a box are counted, and packed into two lists.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../spread.h"
#include "check/check.h"

enum {
    READS_PER_THREAD = 64,
    LARGE_LAUNCH = 32 /* blocks */,
    FAR_AWAY = 1000000000,
    LARGEST_STEP = 2000000
};

typedef struct {
    const char *item;
    uint32_t n;
    uint32_t threads;
    uint32_t inside; ///< How many of the points lie in the box.
    uint32_t capacity;
} Case;

/* With no capacity the starter's second fault is never reached, so step 1 is marked by itself. */
static const Case simulator_cases[] = {
    {"count", 64, 32, 40, 0},      {"count", 0, 32, 0, 0},         {"count", 1, 1, 1, 0},
    {"count", 150, 50, 75, 0},     {"parallel", 2560, 80, 200, 0}, {"lists", 64, 32, 40, 64},
    {"lists", 100, 64, 0, 100},    {"lists", 100, 64, 1, 100},     {"lists", 100, 33, 100, 100},
    {"lists", 20, 3, 12, 12},      {"lists", 1030, 1024, 99, 120}, {"lists", 2560, 80, 300, 400},
    {"full-list", 64, 32, 40, 39}, {"full-list", 100, 64, 100, 1}, {"full-list", 300, 100, 200, 77},
};

static const Case gpu_cases[] = {
    {"count", 1000000, 256, 500000, 0},
    {"lists", 1000000, 256, 100000, 1000000},
    {"lists", 100003, 1000, 100003, 100003},
    {"lists", 100003, 96, 1, 100003},
    {"lists", 100003, 96, 0, 100003},
    // A slight overflow: enough for compute-sanitizer's memcheck, too little to fault without it.
    {"full-list", 100003, 256, 1010, 1000},
};

typedef struct {
    float x, y;
} Point;

/** The input of one case. Scaling rounds, but no two samples give the same float. */
typedef struct {
    int32_t low[2], high[2]; ///< The box, in steps of `spacing`.
    float scale;
    bool is_wide; ///< The edges lie just short of the nearest points outside, not on those inside.
    int32_t spacing; ///< Of the samples. Where it is large, they round on becoming floats.
    int32_t *samples;
    Point *inside; ///< The points in the box, sorted.
} Scene;

static int compare_points(const void *left, const void *right) {
    const Point *a = left;
    const Point *b = right;
    if (a->x != b->x) return a->x < b->x ? -1 : 1;
    return (a->y > b->y) - (a->y < b->y);
}

/** A coordinate from `low` to `high`, often at either end. */
static int32_t coordinate(Random *random, int32_t low, int32_t high) {
    const uint32_t choice = random_below(random, 8);
    if (choice < 2) return choice ? low : high;
    return random_between(random, low, high);
}

static int32_t sample_at(const Scene *scene, int32_t step) {
    return step * scene->spacing + 1;
}

static float scaled(const Scene *scene, int32_t step) {
    return (float)sample_at(scene, step) * scene->scale;
}

static Scene make_scene(Check *check, const Case *test) {
    Random *random = check_random(check);
    Scene scene = {.scale = (float)random_between(random, 1, 99) / 100,
                   .is_wide = random_below(random, 3) == 0,
                   .samples = check_scratch(check, 2 * (size_t)test->n, sizeof(int32_t)),
                   .inside = check_scratch(check, test->inside, sizeof(Point))};
    const bool is_far = test->n > 64 && random_below(random, 2);
    scene.spacing = is_far ? 32 : 1;
    if (test->n > 64 && random_below(random, 4) == 0) scene.scale *= 0x1p-100F;
    for (uint32_t axis = 0; axis < 2; axis++) {
        const int32_t reach = is_far ? LARGEST_STEP : 3000;
        scene.low[axis] = random_between(random, -reach, reach / 3);
        scene.high[axis] = scene.low[axis] + random_between(random, 2000, 4000);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < test->n; i++) {
        int32_t *sample = &scene.samples[2 * (size_t)i];
        for (uint32_t axis = 0; axis < 2; axis++)
            sample[axis] = coordinate(random, scene.low[axis], scene.high[axis]);
        if (random_below(random, test->n - i) < test->inside - kept) {
            scene.inside[kept++] = (Point){scaled(&scene, sample[0]), scaled(&scene, sample[1])};
            continue;
        }
        const uint32_t axis = random_below(random, 2);
        const int32_t gap = coordinate(random, 1, 500);
        sample[axis] = random_below(random, 2) ? scene.low[axis] - gap : scene.high[axis] + gap;
    }
    for (size_t i = 0; i < 2 * (size_t)test->n; i++)
        scene.samples[i] = sample_at(&scene, scene.samples[i]);
    qsort(scene.inside, kept, sizeof(Point), compare_points);
    return scene;
}

/** `outward` is -1 for a low edge, and 1 for a high one. */
static float edge_at(const Scene *scene, int32_t step, int32_t outward) {
    const float edge = scaled(scene, step);
    return scene->is_wide ? nextafterf(scaled(scene, step + outward), edge) : edge;
}

/** A corner of the box as a `float2`. */
static Argument arg_corner(const Scene *scene, const int32_t corner[2], int32_t outward) {
    const Point point = {edge_at(scene, corner[0], outward), edge_at(scene, corner[1], outward)};
    uint64_t bits = 0;
    memcpy(&bits, &point, sizeof point);
    return arg_u64(bits);
}

/** The lists must hold points of the box, each no more often than the input does. */
static void judge_lists(Check *check, const Case *test, const Scene *scene, const float *xs,
                        const float *ys) {
    const uint32_t filled = MIN(test->inside, test->capacity);
    Point *listed = check_scratch(check, filled, sizeof(Point));
    for (uint32_t slot = 0; slot < filled; slot++) {
        listed[slot] = (Point){xs[slot], ys[slot]};
        if (!check_that(
                check, !is_poison(&xs[slot], sizeof(float)) && !is_poison(&ys[slot], sizeof(float)),
                "slots 0 to %u should each hold a point, but slot %u was not filled", filled - 1,
                slot) ||
            !check_that(check,
                        !isnan(xs[slot]) && !isnan(ys[slot]) &&
                            bsearch(&listed[slot], scene->inside, test->inside, sizeof(Point),
                                    compare_points) != NULL,
                        "slot %u holds (%g, %g), which is not one of the points in the box", slot,
                        xs[slot], ys[slot]))
            return;
    }
    qsort(listed, filled, sizeof(Point), compare_points);
    uint32_t next = 0;
    for (uint32_t slot = 0; slot < filled; slot++, next++) {
        while (next < test->inside && compare_points(&scene->inside[next], &listed[slot]) < 0)
            next++;
        if (!check_that(check,
                        next < test->inside &&
                            compare_points(&scene->inside[next], &listed[slot]) == 0,
                        "the point (%g, %g) is in the lists more often than in the input",
                        listed[slot].x, listed[slot].y))
            return;
    }
}

static void run_case(Check *check, const Case *test) {
    const uint32_t blocks = blocks_for(test->n, test->threads);
    check_case(check, test->item, "%u of %u point%s inside, room for %u, %u block%s of %u thread%s",
               test->inside, test->n, plural(test->n), test->capacity, blocks, plural(blocks),
               test->threads, plural(test->threads));
    const Scene scene = make_scene(check, test);
    const size_t sample_count = 2 * (size_t)test->n;
    float *leftovers = check_scratch(check, sample_count, sizeof(float));
    for (size_t i = 0; i < sample_count; i++) leftovers[i] = (float)FAR_AWAY;

    const Buffer *samples =
        check_input(check, "samples", scene.samples, sample_count, sizeof(int32_t));
    const Buffer *metres = check_state(check, "metres", leftovers, sample_count, sizeof(float));
    const Buffer *count = check_state(check, "count", NULL, 1, sizeof(int32_t));
    const Buffer *xs = check_output(check, "xs", test->capacity, sizeof(float));
    const Buffer *ys = check_output(check, "ys", test->capacity, sizeof(float));
    if (!CHECK_LAUNCH(check, "keep_inside", blocks, test->threads, arg_buffer(xs), arg_buffer(ys),
                      arg_buffer(count), arg_u32(test->capacity), arg_buffer(metres),
                      arg_buffer(samples), arg_u32(test->n), arg_f32(scene.scale),
                      arg_corner(&scene, scene.low, -1), arg_corner(&scene, scene.high, 1)))
        return;

    if (blocks >= LARGE_LAUNCH) {
        check_threads_share(check, "parallel", samples, "samples", READS_PER_THREAD);
        check_blocks_share(check, "parallel", samples, "samples");
    }
    const int32_t found = *(const int32_t *)check_read(check, count);
    const bool stops_when_full = test->capacity < test->inside && found == (int32_t)test->capacity;
    if (check_that(check, !stops_when_full,
                   "*count should be %u, but is %d: points that find no room are counted too",
                   test->inside, found) &&
        check_that(
            check, found == (int32_t)test->inside,
            "*count should be %u, but is %d; `scale` is %.9g, and many points are at an edge",
            test->inside, found, scene.scale))
        judge_lists(check, test, &scene, check_read(check, xs), check_read(check, ys));
}

static void run(Check *check) {
    if (check_on_gpu(check))
        for (size_t i = 0; i < COUNT_OF(gpu_cases); i++) run_case(check, &gpu_cases[i]);
    else
        for (size_t i = 0; i < COUNT_OF(simulator_cases); i++) run_case(check, &simulator_cases[i]);
    while (check_under(check, "count", HARDSHIP_LOST_SWAPS))
        run_case(check, &(Case){"count", .n = 140000, .threads = 2, .inside = 70000});
    while (check_under(check, "lists", HARDSHIP_LOST_SWAPS))
        run_case(check,
                 &(Case){"lists", .n = 70001, .threads = 1024, .inside = 70000, .capacity = 70000});
    while (check_under(check, "lists", HARDSHIP_PAUSES))
        run_case(check, &(Case){"lists", .n = 2, .threads = 1, .inside = 2, .capacity = 2});
}

static void search(Check *check) {
    run_case(check, &(Case){"lists", .n = 3, .threads = 1, .inside = 3, .capacity = 3});
    run_case(check, &(Case){"full-list", .n = 3, .threads = 3, .inside = 3, .capacity = 2});
}

static const char *const kernels[] = {
    "keep_inside(float *xs, float *ys, int *count, int capacity, float *metres, "
    "const int *samples, int n, float scale, float2 low, float2 high)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "count", .points = 2, .summary = "the count is right when only it is wanted"},
    {.name = "parallel",
     .points = 2,
     .summary = "threads and blocks share the work",
     .needs = "count"},
    {.name = "lists",
     .points = 2,
     .summary = "the lists hold the right points, paired",
     .needs = "count parallel"},
    {.name = "full-list",
     .points = 2,
     .summary = "a full list is not overrun, and the count goes on",
     .needs = "lists"},
    {.name = "race-free",
     .points = 2,
     .summary = "no schedule shows a race or a bad access",
     .needs = "lists full-list",
     .fails_on_any_finding = true},
    {0},
};

DEFINE_LAB(.title = "Compaction", .kernels = kernels, .rubric = rubric, .run = run,
           .search = search);
