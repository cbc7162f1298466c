/** @file
 * The benchmark of lab 15: many short rounds, so that the time is that of the barrier.
 */
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"

enum { THREADS = 256, ROUNDS = 1000, SPARE_WORDS = 64 };

typedef struct {
    void *arrays[2], *barrier; ///< On the card.
    uint32_t *start, *expected, *found;
    uint32_t blocks, n, rounds;
} Ring;

static void reset(Bench *bench, void *context) {
    const Ring *ring = context;
    bench_upload(bench, ring->arrays[0], ring->start, ring->n * sizeof(uint32_t));
    bench_fill(bench, ring->arrays[1], BENCH_POISON, ring->n * sizeof(uint32_t));
    bench_fill(bench, ring->barrier, 0, (SPARE_WORDS + ring->blocks) * sizeof(uint32_t));
}

static void run_one_launch(Bench *bench, void *context) {
    Ring *ring = context;
    bench_launch_cooperative(
        bench, "solve", ring->blocks, THREADS,
        (void *[]){&ring->arrays[0], &ring->arrays[1], &ring->barrier, &ring->n, &ring->rounds});
}

static void run_launches(Bench *bench, void *context) {
    Ring *ring = context;
    for (uint32_t round = 0; round < ring->rounds; round++)
        BENCH_LAUNCH(bench, "one_round", ring->blocks, THREADS, &ring->arrays[round % 2],
                     &ring->arrays[1 - round % 2], &ring->n);
}

static bool verify(Bench *bench, void *context) {
    const Ring *ring = context;
    bench_download(bench, ring->found, ring->arrays[ROUNDS % 2], ring->n * sizeof(uint32_t));
    return memcmp(ring->found, ring->expected, ring->n * sizeof(uint32_t)) == 0;
}

static void solve_on_host(const Ring *ring) {
    const uint32_t n = ring->n;
    uint32_t *from = ring->found, *to = ring->expected;
    memcpy(to, ring->start, n * sizeof(uint32_t));
    for (uint32_t round = 0; round < ROUNDS; round++) {
        memcpy(from, to, n * sizeof(uint32_t));
        for (uint32_t i = 0; i < n; i++)
            to[i] = (from[i ? i - 1 : n - 1] + 2 * from[i] + from[i + 1 < n ? i + 1 : 0]) / 4;
    }
}

static void measure(Bench *bench, const char *name, uint32_t blocks, uint32_t n) {
    Ring ring = {.arrays = {bench_allocate(bench, n * sizeof(uint32_t)),
                            bench_allocate(bench, n * sizeof(uint32_t))},
                 .barrier = bench_allocate(bench, (SPARE_WORDS + blocks) * sizeof(uint32_t)),
                 .start = allocate(n, sizeof(uint32_t)),
                 .expected = allocate(n, sizeof(uint32_t)),
                 .found = allocate(n, sizeof(uint32_t)),
                 .blocks = blocks,
                 .n = n,
                 .rounds = ROUNDS};
    for (uint32_t i = 0; i < n; i++) ring.start[i] = random_below(bench_random(bench), 1U << 30);
    solve_on_host(&ring);

    const BenchJob job = {reset, run_one_launch, verify, &ring};
    bench_input(bench, name, ROUNDS / 1e3);
    bench_measure(bench, VERSION_NAIVE, "launches",
                  &(BenchJob){reset, run_launches, verify, &ring});
    bench_measure(bench, "fences", NULL, &job);
    bench_measure(bench, "eager", "eager polls", &job);
    bench_measure(bench, VERSION_YOURS, NULL, &job);
    bench_measure(bench, VERSION_SOLUTION, NULL, &job);
    bench_measure(bench, "grid_sync", "grid.sync()", &job);
    bench_free(bench, ring.arrays[0]);
    bench_free(bench, ring.arrays[1]);
    bench_free(bench, ring.barrier);
    free(ring.start);
    free(ring.expected);
    free(ring.found);
}

void bench_run(Bench *bench) {
    const uint32_t one = bench_multiprocessors(bench), four = 4 * one;
    bench_chart(bench, (Chart){.name = "barrier",
                               .title = "Lab 15: 1,000 rounds on one cell, so the barrier alone",
                               .kind = CHART_BARS,
                               .parameter = "blocks a multiprocessor",
                               .unit = "thousand rounds/s"});
    measure(bench, "one", one, 1);
    measure(bench, "four", four, 1);
    bench_chart(bench, (Chart){.name = "solver",
                               .title = "Lab 15: 1,000 rounds with a cell for each thread",
                               .kind = CHART_BARS,
                               .parameter = "blocks a multiprocessor",
                               .unit = "thousand rounds/s"});
    measure(bench, "one", one, one * THREADS);
    measure(bench, "four", four, four * THREADS);
}
