/** @file
 * The benchmark of lab 19: sorts random, skewed and equal keys.
 */
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"

enum { PASSES = 4, VALUES = 256, THREADS = 256, TILE = 8192 };

int library_sort(void *scratch, size_t *scratch_bytes, const uint32_t *keys, uint32_t *sorted,
                 uint32_t n);

/** What must be zero before a sort, and the starts. */
typedef struct {
    uint32_t counts[PASSES][VALUES];
    uint32_t starts[PASSES][VALUES];
    uint32_t tickets[VALUES]; ///< More than are needed, to keep `status` aligned.
    uint32_t status[];        ///< The words of each pass in turn.
} Control;

typedef struct {
    uint32_t *keys, *sorted; ///< On the card, like the next three.
    uint32_t *spare;         ///< Passes 0 and 2 write here. It is CUB's scratch memory too.
    Control *control;
    size_t spare_bytes, control_bytes;
    uint32_t n, tiles;
    uint32_t *expected, *found;
} Sort;

static void poison(Bench *bench, void *context) {
    const Sort *job = context;
    bench_fill(bench, job->sorted, BENCH_POISON, job->n * sizeof(uint32_t));
    bench_fill(bench, job->spare, BENCH_POISON, job->spare_bytes);
}

static void run_kernels(Bench *bench, void *context) {
    Sort *job = context;
    Control *control = job->control;
    uint32_t *counts = control->counts[0], *starts = control->starts[0];
    uint32_t tile_size = TILE;
    // CUB clears its own counts and status words, so the clearing is timed here too.
    bench_fill(bench, control, 0, job->control_bytes);
    BENCH_LAUNCH(bench, "count_digits", bench_resident_blocks(bench, "count_digits", THREADS),
                 THREADS, &job->keys, &job->n, &counts);
    BENCH_LAUNCH(bench, "find_starts", PASSES, THREADS, &counts, &starts);
    uint32_t *in = job->keys;
    for (uint32_t pass = 0; pass < PASSES; pass++) {
        uint32_t *out = pass % 2 ? job->sorted : job->spare;
        uint32_t *ticket = &control->tickets[pass];
        uint32_t *status = &control->status[(size_t)pass * job->tiles * VALUES];
        starts = control->starts[pass];
        BENCH_LAUNCH(bench, "sort_pass", job->tiles, THREADS, &in, &out, &job->n, &tile_size, &pass,
                     &starts, &ticket, &status);
        in = out;
    }
}

static void run_library(Bench *bench, void *context) {
    Sort *job = context;
    bench_require(bench,
                  library_sort(job->spare, &job->spare_bytes, job->keys, job->sorted, job->n));
}

static bool verify(Bench *bench, void *context) {
    const Sort *job = context;
    bench_download(bench, job->found, job->sorted, job->n * sizeof(uint32_t));
    return memcmp(job->found, job->expected, job->n * sizeof(uint32_t)) == 0;
}

/** Sorts `expected`, by the same method on one thread. `found` is its working space. */
static void sort_on_host(const Sort *job) {
    uint32_t *in = job->expected, *out = job->found;
    for (uint32_t shift = 0; shift < 32; shift += 8) {
        uint32_t next[VALUES + 1] = {0};
        for (uint32_t i = 0; i < job->n; i++) next[(in[i] >> shift & 0xFF) + 1]++;
        for (uint32_t value = 0; value < VALUES; value++) next[value + 1] += next[value];
        for (uint32_t i = 0; i < job->n; i++) out[next[in[i] >> shift & 0xFF]++] = in[i];
        uint32_t *written = out;
        out = in;
        in = written;
    }
}

/** A key is the AND of `draws` random numbers, so more draws make more of its bits zero. */
static void make_input(Bench *bench, const Sort *job, uint32_t draws) {
    Random *random = bench_random(bench);
    for (uint32_t i = 0; i < job->n; i++) {
        uint32_t key = draws ? UINT32_MAX : 0xC3C3C3C3;
        for (uint32_t draw = 0; draw < draws; draw++) key &= (uint32_t)random_next(random);
        job->expected[i] = key;
    }
    bench_upload(bench, job->keys, job->expected, job->n * sizeof(uint32_t));
    if (draws) sort_on_host(job);
}

void bench_run(Bench *bench) {
    static const struct {
        const char *name;
        uint32_t draws;
    } inputs[] = {{"random", 1}, {"skewed", 4}, {"one value", 0}};

    const size_t bytes = bench_input_bytes(bench);
    Sort job = {.keys = bench_allocate(bench, bytes),
                .sorted = bench_allocate(bench, bytes),
                .n = (uint32_t)(bytes / sizeof(uint32_t)),
                .expected = allocate(bytes, 1),
                .found = allocate(bytes, 1)};
    job.tiles = (job.n + TILE - 1) / TILE;
    job.control_bytes = sizeof(Control) + (size_t)PASSES * job.tiles * VALUES * sizeof(uint32_t);
    job.control = bench_allocate(bench, job.control_bytes);
    run_library(bench, &job);
    job.spare_bytes = MAX(job.spare_bytes, bytes);
    job.spare = bench_allocate(bench, job.spare_bytes);

    bench_chart(bench, (Chart){.name = "radix-sort",
                               .title = "Lab 19: radix sort of 32-bit keys",
                               .kind = CHART_BARS,
                               .parameter = "keys",
                               .unit = "billion keys/s"});
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        make_input(bench, &job, inputs[i].draws);
        bench_input(bench, inputs[i].name, job.n / 1e9);
        const BenchJob kernels = {poison, run_kernels, verify, &job};
        bench_measure(bench, "match_only", "match only", &kernels);
        bench_measure_kernels(bench, &kernels);
        bench_measure_library(bench, &(BenchJob){poison, run_library, verify, &job});
        bench_limit(bench, (PASSES + 1) * (uint64_t)bytes, PASSES * (uint64_t)bytes);
    }
    free(job.expected);
    free(job.found);
}
