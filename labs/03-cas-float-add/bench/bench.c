/** @file
 * The benchmark of lab 03: more and more threads add to one number, by CAS loop and by native add.
 */
#include <stdlib.h>

#include "bench/bench.h"

enum { BLOCK_THREADS = 128, FEWEST_THREADS = 4, MOST_THREADS = 16384, LARGEST_VALUE = 8 };

/** The values are small whole numbers, so every partial sum is exact in either type. */
typedef struct {
    const char *kernel;
    size_t size;                 ///< Of a float, or of a double.
    void *sum, *before, *values; ///< On the card.
    uint8_t *amounts;            ///< The values again, on the host.
    int32_t n;
} Additions;

static double number_at(const Additions *job, const void *numbers, int32_t i) {
    return job->size == sizeof(float) ? ((const float *)numbers)[i] : ((const double *)numbers)[i];
}

static void reset(Bench *bench, void *context) {
    const Additions *job = context;
    bench_fill(bench, job->sum, 0, job->size);
    bench_fill(bench, job->before, BENCH_POISON, MOST_THREADS * job->size);
}

static void run(Bench *bench, void *context) {
    Additions *job = context;
    const uint32_t threads = MIN((uint32_t)job->n, BLOCK_THREADS);
    BENCH_LAUNCH(bench, job->kernel, (uint32_t)job->n / threads, threads, &job->sum, &job->before,
                 &job->values, &job->n);
}

/** Follows the chain of old values from 0. It must pass every thread, and end at the sum. */
static bool verify(Bench *bench, void *context) {
    enum { TOTALS = MOST_THREADS * LARGEST_VALUE + 1 };
    const Additions *job = context;
    void *numbers = allocate(MOST_THREADS, job->size);
    uint8_t *added_to = allocate(TOTALS, 1);
    bench_download(bench, numbers, job->before, MOST_THREADS * job->size);
    for (int32_t i = 0; i < job->n; i++) {
        const double before = number_at(job, numbers, i);
        if (before >= 0 && before < TOTALS) added_to[(uint32_t)before] = job->amounts[i];
    }
    uint32_t total = 0;
    int32_t links = 0;
    for (; added_to[total]; links++) total += added_to[total];
    bench_download(bench, numbers, job->sum, job->size);
    const bool right = links == job->n && number_at(job, numbers, 0) == total;
    free(numbers);
    free(added_to);
    return right;
}

static void make_values(Bench *bench, Additions *job) {
    void *numbers = allocate(MOST_THREADS, job->size);
    for (uint32_t i = 0; i < MOST_THREADS; i++) {
        job->amounts[i] = (uint8_t)random_between(bench_random(bench), 1, LARGEST_VALUE);
        if (job->size == sizeof(float))
            ((float *)numbers)[i] = job->amounts[i];
        else
            ((double *)numbers)[i] = job->amounts[i];
    }
    bench_upload(bench, job->values, numbers, MOST_THREADS * job->size);
    free(numbers);
}

void bench_run(Bench *bench) {
    static const struct {
        const char *name, *title, *kernel;
        size_t size;
    } types[] = {{"float", "Lab 03: adding to one float", "add_floats", sizeof(float)},
                 {"double", "Lab 03: adding to one double", "add_doubles", sizeof(double)}};

    Additions additions = {.sum = bench_allocate(bench, sizeof(double)),
                           .before = bench_allocate(bench, MOST_THREADS * sizeof(double)),
                           .values = bench_allocate(bench, MOST_THREADS * sizeof(double)),
                           .amounts = allocate(MOST_THREADS, 1)};
    const BenchJob job = {reset, run, verify, &additions};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        additions.kernel = types[i].kernel;
        additions.size = types[i].size;
        make_values(bench, &additions);
        bench_chart(bench, (Chart){.name = types[i].name,
                                   .title = types[i].title,
                                   .kind = CHART_LOG_CURVE,
                                   .parameter = "threads",
                                   .unit = "million adds/s"});
        for (additions.n = FEWEST_THREADS; additions.n <= MOST_THREADS; additions.n *= 4) {
            bench_point(bench, additions.n, additions.n / 1e6);
            bench_measure_kernels(bench, &job);
            bench_measure(bench, "native", NULL, &job);
        }
    }
    free(additions.amounts);
}
