/** @file
 * The benchmark of lab 14: what an order or a scope that is stronger than needed costs.
 */
#include <stdlib.h>

#include "bench/bench.h"

enum { BLOCKS = 16384, THREADS = 256, ALL_THREADS = BLOCKS * THREADS, PAIRS = ALL_THREADS / 2 };
enum { TEXT_BYTE = 0x01, TEXT = 0x01010101 }; ///< Every new letter, and every wish.

typedef struct {
    const char *kernel;
    void *first, *second, *input, *output; ///< The kernel's arguments, on the card.
    uint32_t *found;
    uint32_t result_count; ///< The output is this many pairs of words.
    bool is_door;
} Trial;

static void reset(Bench *bench, void *context) {
    const Trial *trial = context;
    bench_fill(bench, trial->first, 0, ALL_THREADS * sizeof(uint32_t));
    bench_fill(bench, trial->second, 0, ALL_THREADS * sizeof(uint32_t));
    bench_fill(bench, trial->output, BENCH_POISON, ALL_THREADS * sizeof(uint64_t));
}

static void run(Bench *bench, void *context) {
    Trial *trial = context;
    BENCH_LAUNCH(bench, trial->kernel, BLOCKS, THREADS, &trial->first, &trial->second,
                 &trial->input, &trial->output);
}

static bool verify(Bench *bench, void *context) {
    const Trial *trial = context;
    bench_download(bench, trial->found, trial->output, trial->result_count * sizeof(uint64_t));
    bool right = true;
    for (size_t i = 0; i < trial->result_count; i++) {
        const uint32_t one = trial->found[2 * i], other = trial->found[2 * i + 1];
        if (trial->is_door)
            right &= (uint64_t)one + other <= 1;
        else if (trial->result_count == PAIRS || i % THREADS) // A bulletin's sender takes no look.
            right &= one == 0 || (one == 1 && other == TEXT);
    }
    return right;
}

void bench_run(Bench *bench) {
    Trial trial = {.first = bench_allocate(bench, ALL_THREADS * sizeof(uint32_t)),
                   .second = bench_allocate(bench, ALL_THREADS * sizeof(uint32_t)),
                   .input = bench_allocate(bench, ALL_THREADS * sizeof(uint32_t)),
                   .output = bench_allocate(bench, ALL_THREADS * sizeof(uint64_t)),
                   .found = allocate(ALL_THREADS, sizeof(uint64_t))};
    bench_fill(bench, trial.input, TEXT_BYTE, ALL_THREADS * sizeof(uint32_t));
    bench_chart(bench, (Chart){.name = "orders",
                               .title = "Lab 14: the default orders against the weakest right ones",
                               .kind = CHART_BARS,
                               .parameter = "kernel",
                               .unit = "million threads/s"});
    static const char *const kernels[] = {"mail", "bulletin", "door"};
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        trial.kernel = kernels[i];
        trial.is_door = equals(kernels[i], "door");
        trial.result_count = equals(kernels[i], "bulletin") ? ALL_THREADS : PAIRS;
        bench_input(bench, kernels[i], ALL_THREADS / 1e6);
        bench_measure_kernels(bench, &(BenchJob){reset, run, verify, &trial});
    }
    free(trial.found);
}
