/** @file
 * The benchmark of lab 12: the exact sum beside ordinary ones, on narrow and wide ranges of values.
 */
#include <stdlib.h>

#include "../exact_sum.h"
#include "bench/bench.h"

enum { THREADS = 512, WORKSPACE_BYTES = 4096 };

int library_sum(void *scratch, size_t *scratch_bytes, const float *values, uint32_t n, float *sum);

typedef struct {
    float *values, *sum; ///< On the card, like `workspace` and `scratch`.
    void *workspace, *scratch;
    size_t scratch_bytes;
    uint32_t n;
    Exact exact;
    double magnitude; ///< The sum of the absolute values.
} Sum;

static float uniform_value(Random *random) {
    return (float)random_unit(random);
}

/** Either sign, from 2^-100 to 2^90. */
static float wide_value(Random *random) {
    return random_float(random, 27, 216);
}

static float constant_value(Random *random) {
    (void)random;
    return 0.1F;
}

static void poison(Bench *bench, void *context) {
    const Sum *job = context;
    bench_fill(bench, job->sum, 0xFF, sizeof(float));
}

static void launch(Bench *bench, Sum *job, uint32_t blocks, uint32_t threads) {
    // CUB needs no zeroed memory, so the zeroing is timed.
    bench_fill(bench, job->workspace, 0, WORKSPACE_BYTES);
    BENCH_LAUNCH(bench, "accumulate", blocks, threads, &job->values, &job->n, &job->workspace);
    BENCH_LAUNCH(bench, "finish", 1, 1, &job->workspace, &job->sum);
}

static void run_kernels(Bench *bench, void *context) {
    launch(bench, context, bench_resident_blocks(bench, "accumulate", THREADS), THREADS);
}

static void run_library(Bench *bench, void *context) {
    Sum *job = context;
    bench_require(bench,
                  library_sum(job->scratch, &job->scratch_bytes, job->values, job->n, job->sum));
}

static float read_sum(Bench *bench, const Sum *job) {
    float sum;
    bench_download(bench, &sum, job->sum, sizeof sum);
    return sum;
}

/** All that can be asked of a float sum. */
static bool verify_close(Bench *bench, void *context) {
    const Sum *job = context;
    return fabs((double)read_sum(bench, job) - exact_value(job->exact)) <= 1e-3 * job->magnitude;
}

/** Right to the last place, and the same bits from a launch of another shape. */
static bool verify_reproducible(Bench *bench, void *context) {
    Sum *job = context;
    const float sum = read_sum(bench, job);
    poison(bench, job);
    launch(bench, job, 1001, 96);
    return is_faithful(&job->exact, sum) && bits_of(read_sum(bench, job)) == bits_of(sum);
}

static void make_input(Bench *bench, Sum *job, float *values, float (*draw)(Random *random)) {
    Random *random = bench_random(bench);
    job->exact = (Exact){0};
    double magnitude = 0;
    for (uint32_t i = 0; i < job->n; i++) {
        values[i] = draw(random);
        exact_add(&job->exact, values[i]);
        magnitude += fabs((double)values[i]);
    }
    job->magnitude = magnitude;
    bench_upload(bench, job->values, values, job->n * sizeof(float));
}

void bench_run(Bench *bench) {
    static const struct {
        const char *name;
        float (*draw)(Random *random);
    } inputs[] = {{"0 to 1", uniform_value}, {"wide", wide_value}, {"one value", constant_value}};

    const size_t bytes = bench_input_bytes(bench);
    Sum job = {.values = bench_allocate(bench, bytes),
               .sum = bench_allocate(bench, sizeof(float)),
               .workspace = bench_allocate(bench, WORKSPACE_BYTES),
               .n = (uint32_t)(bytes / sizeof(float))};
    run_library(bench, &job);
    job.scratch = bench_allocate(bench, job.scratch_bytes);
    float *values = allocate(job.n, sizeof(float));
    const BenchJob reproducible = {poison, run_kernels, verify_reproducible, &job};

    bench_chart(bench, (Chart){.name = "reproducible-sum",
                               .title = "Lab 12: reproducible sum of floats",
                               .kind = CHART_BARS,
                               .parameter = "values",
                               .unit = "GB/s"});
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        make_input(bench, &job, values, inputs[i].draw);
        bench_input(bench, inputs[i].name, (double)bytes / 1e9);
        bench_measure(bench, VERSION_NAIVE, NULL,
                      &(BenchJob){poison, run_kernels, verify_close, &job});
        bench_measure(bench, "wide_bins", "64-bit atomics", &reproducible);
        bench_measure(bench, VERSION_YOURS, NULL, &reproducible);
        bench_measure(bench, VERSION_SOLUTION, NULL, &reproducible);
        bench_measure_library(bench, &(BenchJob){poison, run_library, verify_close, &job});
        bench_limit(bench, bytes, 0);
    }
    free(values);
}
