/** @file
 * The benchmark of lab 13: keeps 1%, 50% and 99% of the points, in order.
 */
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"

enum { THREADS = 256, POINTS_PER_THREAD = 16 };
/** The launches of three_passes.cu. */
enum { PASS_THREADS = 256, PASS_POINTS_PER_THREAD = 64, ADD_UP_THREADS = 1024, LANES = 32 };

typedef struct {
    float x, y;
} Point;

int library_select(void *scratch, size_t *scratch_bytes, const Point *points, uint32_t n,
                   const Point *box, Point *kept, uint32_t *count);

typedef struct {
    Point *points, *kept; ///< On the card, like the pointers down to `scratch`.
    uint64_t *control;    ///< A word each for the count and the ticket, and then the status words.
    uint32_t *tile_counts;
    void *scratch;
    size_t scratch_bytes;
    uint32_t n;
    Point box[2]; ///< Its low and its high corner.
    Point *expected, *found;
    uint32_t expected_count;
} Selection;

static uint32_t blocks_of(const Selection *job, uint32_t points_per_block) {
    return (job->n + points_per_block - 1) / points_per_block;
}

static size_t control_bytes(const Selection *job) {
    return (2 + (size_t)blocks_of(job, THREADS * POINTS_PER_THREAD)) * sizeof(uint64_t);
}

static void poison(Bench *bench, void *context) {
    const Selection *job = context;
    bench_fill(bench, job->kept, BENCH_POISON, job->n * sizeof(Point));
    bench_fill(bench, job->control, BENCH_POISON, control_bytes(job));
}

static void run_kernel(Bench *bench, void *context) {
    Selection *job = context;
    uint64_t *ticket = job->control + 1;
    uint64_t *status = job->control + 2;
    // CUB clears its own status words, so the clearing is timed here too.
    bench_fill(bench, job->control, 0, control_bytes(job));
    BENCH_LAUNCH(bench, "compact_in_order", blocks_of(job, THREADS * POINTS_PER_THREAD), THREADS,
                 &job->points, &job->n, &job->box[0], &job->box[1], &job->kept, &job->control,
                 &ticket, &status);
}

static void run_three_passes(Bench *bench, void *context) {
    Selection *job = context;
    const uint32_t blocks = blocks_of(job, PASS_THREADS * PASS_POINTS_PER_THREAD);
    uint32_t tiles = blocks * (PASS_THREADS / LANES);
    BENCH_LAUNCH(bench, "count_tiles", blocks, PASS_THREADS, &job->points, &job->n, &job->box[0],
                 &job->box[1], &job->tile_counts);
    BENCH_LAUNCH(bench, "add_up", 1, ADD_UP_THREADS, &job->tile_counts, &tiles, &job->control);
    BENCH_LAUNCH(bench, "place_tiles", blocks, PASS_THREADS, &job->points, &job->n, &job->box[0],
                 &job->box[1], &job->tile_counts, &job->kept);
}

static void run_library(Bench *bench, void *context) {
    Selection *job = context;
    bench_require(bench, library_select(job->scratch, &job->scratch_bytes, job->points, job->n,
                                        job->box, job->kept, (uint32_t *)job->control));
}

static bool verify(Bench *bench, void *context) {
    const Selection *job = context;
    uint32_t count;
    bench_download(bench, &count, job->control, sizeof count);
    if (count != job->expected_count) return false;
    bench_download(bench, job->found, job->kept, count * sizeof(Point));
    return memcmp((const void *)job->found, (const void *)job->expected, count * sizeof(Point)) ==
           0;
}

/** The points fill the unit square, and the box is a strip of it. */
static void choose_box(Selection *job, const Point *points, float share) {
    job->box[1] = (Point){share, 1};
    uint32_t count = 0;
    for (uint32_t i = 0; i < job->n; i++) {
        job->expected[count] = points[i];
        count += points[i].x <= share;
    }
    job->expected_count = count;
}

void bench_run(Bench *bench) {
    static const struct {
        const char *name;
        float share;
    } inputs[] = {{"1%", 0.01F}, {"50%", 0.5F}, {"99%", 0.99F}};

    const size_t bytes = bench_input_bytes(bench);
    Selection job = {.points = bench_allocate(bench, bytes),
                     .kept = bench_allocate(bench, bytes),
                     .n = (uint32_t)(bytes / sizeof(Point)),
                     .expected = allocate(bytes, 1),
                     .found = allocate(bytes, 1)};
    job.control = bench_allocate(bench, control_bytes(&job));
    const size_t pass_blocks = blocks_of(&job, PASS_THREADS * PASS_POINTS_PER_THREAD);
    job.tile_counts = bench_allocate(bench, pass_blocks * PASS_THREADS / LANES * sizeof(uint32_t));
    run_library(bench, &job);
    job.scratch = bench_allocate(bench, job.scratch_bytes);

    Point *points = allocate(job.n, sizeof(Point));
    Random *random = bench_random(bench);
    for (uint32_t i = 0; i < job.n; i++) {
        points[i].x = (float)random_unit(random);
        points[i].y = (float)random_unit(random);
    }
    bench_upload(bench, job.points, points, job.n * sizeof(Point));

    bench_chart(bench, (Chart){.name = "ordered-compaction",
                               .title = "Lab 13: ordered compaction of float2 points",
                               .kind = CHART_BARS,
                               .parameter = "kept",
                               .unit = "GB/s"});
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        choose_box(&job, points, inputs[i].share);
        bench_input(bench, inputs[i].name, (double)bytes / 1e9);
        bench_measure(bench, "three_passes", VERSION_NAIVE,
                      &(BenchJob){poison, run_three_passes, verify, &job});
        const BenchJob one_pass = {poison, run_kernel, verify, &job};
        bench_measure(bench, "one_lane", "one lane", &one_pass);
        bench_measure(bench, "whole_warp", "whole warp", &one_pass);
        bench_measure_kernels(bench, &one_pass);
        bench_measure_library(bench, &(BenchJob){poison, run_library, verify, &job});
        bench_limit(bench, bytes, job.expected_count * sizeof(Point));
    }
    free(points);
    free(job.expected);
    free(job.found);
}
