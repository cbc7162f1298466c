/** @file
 * The benchmark of lab 09: the sum of an array of floats, in one launch.
 *
 * The values are small whole numbers of either sign. Their partial sums stay far below 2^24, so the
 * sum is exact in any order, and a lost block cannot hide in the rounding.
 */
#include <stdlib.h>

#include "bench/bench.h"

enum { THREADS = 512, MOST_BLOCKS = 1 << 20 };

int library_sum(void *scratch, size_t *scratch_bytes, float *total, const float *values,
                uint32_t n);

typedef struct {
    float *total; ///< On the card, like all these pointers.
    float *partials;
    uint32_t *ticket;
    float *values;
    uint32_t n;
    void *scratch;
    size_t scratch_bytes;
    int64_t expected;
} Sum;

static int32_t uniform_value(Random *random) {
    return random_between(random, -63, 63);
}

/** One value in sixteen is not zero. */
static int32_t sparse_value(Random *random) {
    return random_below(random, 16) == 0 ? uniform_value(random) : 0;
}

static void reset(Bench *bench, void *context) {
    const Sum *job = context;
    bench_fill(bench, job->total, BENCH_POISON, sizeof *job->total);
    bench_fill(bench, job->partials, BENCH_POISON, MOST_BLOCKS * sizeof *job->partials);
    bench_fill(bench, job->ticket, 0, sizeof *job->ticket);
}

static void run_kernel(Bench *bench, void *context) {
    Sum *job = context;
    BENCH_LAUNCH(bench, "sum_all", bench_resident_blocks(bench, "sum_all", THREADS), THREADS,
                 &job->total, &job->partials, &job->ticket, &job->values, &job->n);
}

static void run_naive(Bench *bench, void *context) {
    const Sum *job = context;
    bench_fill(bench, job->total, 0, sizeof *job->total);
    run_kernel(bench, context);
}

static void run_library(Bench *bench, void *context) {
    Sum *job = context;
    bench_require(bench,
                  library_sum(job->scratch, &job->scratch_bytes, job->total, job->values, job->n));
}

static bool verify(Bench *bench, void *context) {
    const Sum *job = context;
    float total = 0;
    bench_download(bench, &total, job->total, sizeof total);
    return total == (double)job->expected;
}

void bench_run(Bench *bench) {
    static const struct {
        const char *name;
        int32_t (*draw)(Random *random);
    } inputs[] = {{"random", uniform_value}, {"mostly zero", sparse_value}};

    const size_t bytes = bench_input_bytes(bench);
    Sum job = {.n = (uint32_t)(bytes / sizeof(float))};
    job.total = bench_allocate(bench, sizeof *job.total);
    job.partials = bench_allocate(bench, MOST_BLOCKS * sizeof *job.partials);
    job.ticket = bench_allocate(bench, sizeof *job.ticket);
    job.values = bench_allocate(bench, bytes);
    run_library(bench, &job);
    job.scratch = bench_allocate(bench, job.scratch_bytes);
    float *values = allocate(bytes, 1);
    Random *random = bench_random(bench);

    bench_chart(bench, (Chart){.name = "sum",
                               .title = "Lab 09: sum of floats",
                               .kind = CHART_BARS,
                               .parameter = "values",
                               .unit = "GB/s"});
    for (size_t input = 0; input < COUNT_OF(inputs); input++) {
        job.expected = 0;
        for (uint32_t i = 0; i < job.n; i++) {
            const int32_t value = inputs[input].draw(random);
            values[i] = (float)value;
            job.expected += value;
        }
        bench_upload(bench, job.values, values, bytes);
        bench_input(bench, inputs[input].name, (double)bytes / 1e9);
        const BenchJob kernel = {reset, run_kernel, verify, &job};
        bench_measure(bench, VERSION_NAIVE, NULL, &(BenchJob){reset, run_naive, verify, &job});
        bench_measure(bench, VERSION_YOURS, NULL, &kernel);
        bench_measure(bench, VERSION_SOLUTION, NULL, &kernel);
        bench_measure_library(bench, &(BenchJob){reset, run_library, verify, &job});
        bench_limit(bench, bytes, 0);
    }
    free(values);
}
