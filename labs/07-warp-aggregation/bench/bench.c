/** @file
 * The benchmark of lab 07: keep 1%, 50% and 99% of an array of random points, in any order.
 */
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"

/** With several waves of blocks, a multiprocessor that is done early takes more of the work. */
enum { THREADS = 512, WAVES = 16 };

typedef struct {
    float x, y;
} Point;

int library_keep_inside(void *scratch, size_t *scratch_bytes, Point *kept, uint32_t *count,
                        const Point *points, uint32_t n, const float *low, const float *high);

typedef struct {
    Point *kept; ///< On the card, like `count`, `points` and `scratch`.
    uint32_t *count;
    Point *points;
    uint32_t n;
    float low[2], high[2];
    void *scratch;
    size_t scratch_bytes;
    Point *readback;
    uint32_t expected_count;
    uint64_t expected_digest;
} Compaction;

/** The sum of these over a list is the same in any order, and changes if a point does. */
static uint64_t digest_of(Point point) {
    Random mixer = {0};
    memcpy(&mixer.state, &point, sizeof point);
    return random_next(&mixer);
}

static void poison(Bench *bench, void *context) {
    const Compaction *job = context;
    bench_fill(bench, job->count, BENCH_POISON, sizeof *job->count);
    bench_fill(bench, job->kept, BENCH_POISON, job->expected_count * sizeof(Point));
}

static void run_kernel(Bench *bench, void *context) {
    Compaction *job = context;
    // CUB needs no zeroed count, so the zeroing is timed here.
    bench_fill(bench, job->count, 0, sizeof *job->count);
    const uint32_t blocks = WAVES * bench_resident_blocks(bench, "keep_inside", THREADS);
    BENCH_LAUNCH(bench, "keep_inside", blocks, THREADS, &job->kept, &job->count, &job->points,
                 &job->n, job->low, job->high);
}

static void run_library(Bench *bench, void *context) {
    Compaction *job = context;
    bench_require(bench, library_keep_inside(job->scratch, &job->scratch_bytes, job->kept,
                                             job->count, job->points, job->n, job->low, job->high));
}

static bool verify(Bench *bench, void *context) {
    const Compaction *job = context;
    uint32_t count = 0;
    bench_download(bench, &count, job->count, sizeof count);
    if (count != job->expected_count) return false;
    bench_download(bench, job->readback, job->kept, count * sizeof(Point));
    uint64_t digest = 0;
    for (uint32_t i = 0; i < count; i++) digest += digest_of(job->readback[i]);
    return digest == job->expected_digest;
}

/** The points fill the unit square, so a box of this width holds that share of them. */
static void choose_box(Compaction *job, const Point *points, float width) {
    job->high[0] = width;
    job->high[1] = 1;
    uint32_t count = 0;
    uint64_t digest = 0;
    for (uint32_t i = 0; i < job->n; i++) {
        const bool inside = points[i].x <= width;
        count += inside;
        digest += inside * digest_of(points[i]);
    }
    job->expected_count = count;
    job->expected_digest = digest;
}

void bench_run(Bench *bench) {
    static const struct {
        const char *name;
        float share;
    } inputs[] = {{"1% kept", 0.01F}, {"50% kept", 0.5F}, {"99% kept", 0.99F}};

    const size_t bytes = bench_input_bytes(bench);
    Compaction job = {.n = (uint32_t)(bytes / sizeof(Point))};
    job.kept = bench_allocate(bench, bytes);
    job.count = bench_allocate(bench, sizeof *job.count);
    job.points = bench_allocate(bench, bytes);
    job.readback = allocate(bytes, 1);
    run_library(bench, &job);
    job.scratch = bench_allocate(bench, job.scratch_bytes);

    Point *points = allocate(bytes, 1);
    Random *random = bench_random(bench);
    for (uint32_t i = 0; i < job.n; i++) {
        points[i].x = (float)random_unit(random);
        points[i].y = (float)random_unit(random);
    }
    bench_upload(bench, job.points, points, bytes);

    bench_chart(bench, (Chart){.name = "compaction",
                               .title = "Lab 07: compaction in any order (CUB also keeps order)",
                               .kind = CHART_BARS,
                               .parameter = "points",
                               .unit = "GB/s"});
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        choose_box(&job, points, inputs[i].share);
        const size_t written = job.expected_count * sizeof(Point);
        bench_input(bench, inputs[i].name, (double)(bytes + written) / 1e9);
        const BenchJob kernel = {poison, run_kernel, verify, &job};
        bench_measure(bench, VERSION_NAIVE, NULL, &kernel);
        bench_measure(bench, "step1", "after step 1", &kernel);
        bench_measure(bench, "step2", "after step 2", &kernel);
        bench_measure(bench, VERSION_YOURS, NULL, &kernel);
        bench_measure(bench, VERSION_SOLUTION, NULL, &kernel);
        bench_measure_library(bench, &(BenchJob){poison, run_library, verify, &job});
        bench_limit(bench, bytes, written);
    }
    free(points);
    free(job.readback);
}
