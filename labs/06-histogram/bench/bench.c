/** @file
 * The benchmark of lab 06: a 256-bin histogram of uniform, skewed and constant bytes.
 */
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"

enum { BINS = 256, THREADS = 512 };

int library_histogram(void *scratch, size_t *scratch_bytes, const uint8_t *bytes, uint32_t n,
                      uint32_t *bins);

typedef struct {
    uint8_t *bytes; ///< On the card, like `bins` and `scratch`.
    uint32_t n;
    uint32_t *bins;
    void *scratch;
    size_t scratch_bytes;
    uint32_t expected[BINS];
} Histogram;

static uint64_t uniform_bytes(Random *random) {
    return random_next(random);
}

/** Each bit is set one time in sixteen: 60% of the bytes are 0, and every value occurs. */
static uint64_t skewed_bytes(Random *random) {
    uint64_t bits = UINT64_MAX;
    for (uint32_t i = 0; i < 4; i++) bits &= random_next(random);
    return bits;
}

static uint64_t constant_bytes(Random *random) {
    (void)random;
    return UINT64_C(0xC3C3C3C3C3C3C3C3);
}

static void poison(Bench *bench, void *context) {
    const Histogram *job = context;
    bench_fill(bench, job->bins, BENCH_POISON, sizeof job->expected);
}

static void run_kernel(Bench *bench, void *context) {
    Histogram *job = context;
    // CUB zeroes its own bins, so the zeroing is timed here too.
    bench_fill(bench, job->bins, 0, sizeof job->expected);
    BENCH_LAUNCH(bench, "histogram", bench_resident_blocks(bench, "histogram", THREADS), THREADS,
                 &job->bins, &job->bytes, &job->n);
}

static void run_library(Bench *bench, void *context) {
    Histogram *job = context;
    bench_require(
        bench, library_histogram(job->scratch, &job->scratch_bytes, job->bytes, job->n, job->bins));
}

static bool verify(Bench *bench, void *context) {
    const Histogram *job = context;
    uint32_t bins[BINS];
    bench_download(bench, bins, job->bins, sizeof bins);
    return memcmp(bins, job->expected, sizeof bins) == 0;
}

static void make_input(Bench *bench, Histogram *job, uint64_t *words,
                       uint64_t (*draw)(Random *random)) {
    // A table for each byte of a word keeps the host from waiting on one hot counter.
    uint32_t counts[sizeof *words][BINS] = {{0}};
    Random *random = bench_random(bench);
    for (size_t i = 0; i < job->n / sizeof *words; i++) {
        const uint64_t word = words[i] = draw(random);
        for (size_t k = 0; k < sizeof word; k++) counts[k][word >> 8 * k & 0xFF]++;
    }
    memset(job->expected, 0, sizeof job->expected);
    for (size_t k = 0; k < sizeof *words; k++)
        for (uint32_t bin = 0; bin < BINS; bin++) job->expected[bin] += counts[k][bin];
    bench_upload(bench, job->bytes, words, job->n);
}

void bench_run(Bench *bench) {
    static const struct {
        const char *name;
        uint64_t (*draw)(Random *random);
    } inputs[] = {
        {"uniform", uniform_bytes}, {"skewed", skewed_bytes}, {"one value", constant_bytes}};

    Histogram job = {.n = (uint32_t)bench_input_bytes(bench)};
    job.bytes = bench_allocate(bench, job.n);
    job.bins = bench_allocate(bench, sizeof job.expected);
    run_library(bench, &job);
    job.scratch = bench_allocate(bench, job.scratch_bytes);
    uint64_t *words = allocate(job.n, 1);

    bench_chart(bench, (Chart){.name = "histogram",
                               .title = "Lab 06: 256-bin histogram",
                               .kind = CHART_BARS,
                               .parameter = "bytes",
                               .unit = "GB/s"});
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        make_input(bench, &job, words, inputs[i].draw);
        bench_input(bench, inputs[i].name, job.n / 1e9);
        const BenchJob kernel = {poison, run_kernel, verify, &job};
        bench_measure(bench, VERSION_NAIVE, NULL, &kernel);
        bench_measure(bench, "step2", "after step 2", &kernel);
        bench_measure(bench, "step3", "after step 3", &kernel);
        bench_measure(bench, VERSION_YOURS, NULL, &kernel);
        bench_measure(bench, VERSION_SOLUTION, NULL, &kernel);
        bench_measure_library(bench, &(BenchJob){poison, run_library, verify, &job});
        bench_limit(bench, job.n, 0);
    }
    free(words);
}
