/** @file
 * The benchmark of lab 17: distances from one corner of a square of streets, of growing size.
 */
#include <stdlib.h>

#include "bench/bench.h"

#define UNREACHED UINT32_C(0xFFFFFFFE)

enum { SMALLEST_SIDE = 16, LARGEST_SIDE = 1024, MOST_VERTICES = LARGEST_SIDE * LARGEST_SIDE };
enum { MOST_LEVELS = 2 * LARGEST_SIDE, LEVEL_THREADS = 128, QUEUED = 1 };
/** The queue runs in blocks of one thread, since a lane that polls holds up the rest of its warp.
 */
enum { WORKERS_PER_MULTIPROCESSOR = 8 };

typedef struct {
    void *first_edge, *targets, *labels; ///< On the card,
    void *ring, *counters;               ///< with these for the queue,
    void *sizes, *starts;                ///< and these for the levels, whose list is in `ring`.
    uint32_t *words;
    uint32_t side, vertices;
} Town;

static void build_town(Bench *bench, Town *town) {
    const uint32_t side = town->side;
    uint32_t *targets = allocate(town->vertices, 4 * sizeof(uint32_t)), edges = 0;
    for (uint32_t i = 0; i < town->vertices; i++) {
        town->words[i] = edges;
        if (i % side + 1 < side) targets[edges++] = i + 1;
        if (i / side + 1 < side) targets[edges++] = i + side;
        if (i % side > 0) targets[edges++] = i - 1;
        if (i / side > 0) targets[edges++] = i - side;
    }
    town->words[town->vertices] = edges;
    bench_upload(bench, town->first_edge, town->words, (town->vertices + 1) * sizeof(uint32_t));
    bench_upload(bench, town->targets, targets, edges * sizeof(uint32_t));
    free(targets);
}

static void reset_labels(Bench *bench, const Town *town, uint32_t source_label) {
    for (uint32_t i = 0; i < town->vertices; i++) town->words[i] = i ? UNREACHED : source_label;
    bench_upload(bench, town->labels, town->words, town->vertices * sizeof(uint32_t));
    bench_fill(bench, town->ring, 0, town->vertices * sizeof(uint64_t));
}

static void reset_queue(Bench *bench, void *context) {
    const Town *town = context;
    const uint32_t full_slot[] = {1, 0}, counters[] = {1, 0, 1};
    reset_labels(bench, town, QUEUED);
    bench_upload(bench, town->ring, full_slot, sizeof full_slot);
    bench_upload(bench, town->counters, counters, sizeof counters);
}

static void run_queue(Bench *bench, void *context) {
    Town *town = context;
    BENCH_LAUNCH(bench, "find_distances", WORKERS_PER_MULTIPROCESSOR * bench_multiprocessors(bench),
                 1, &town->first_edge, &town->targets, &town->labels, &town->ring, &town->vertices,
                 &town->counters);
}

static void reset_levels(Bench *bench, void *context) {
    const Town *town = context;
    const uint32_t one = 1;
    reset_labels(bench, town, 0);
    bench_fill(bench, town->starts, 0, MOST_LEVELS * sizeof(uint32_t));
    bench_fill(bench, town->sizes, 0, MOST_LEVELS * sizeof(uint32_t));
    bench_upload(bench, town->sizes, &one, sizeof one);
}

static void launch_level(Bench *bench, Town *town, uint32_t level) {
    BENCH_LAUNCH(bench, "one_level", bench_multiprocessors(bench), LEVEL_THREADS, &town->first_edge,
                 &town->targets, &town->labels, &town->ring, &town->sizes, &town->starts, &level);
}

/** As a real search must, it asks after each level whether there is another. */
static void run_levels(Bench *bench, void *context) {
    Town *town = context;
    for (uint32_t level = 0, size = 1; size && level + 1 < MOST_LEVELS; level++) {
        launch_level(bench, town, level);
        bench_download(bench, &size, (uint32_t *)town->sizes + level + 1, sizeof size);
    }
}

/** It is told how many levels there are, so the host never waits. */
static void run_known_levels(Bench *bench, void *context) {
    Town *town = context;
    for (uint32_t level = 0; level < 2 * town->side - 2; level++) launch_level(bench, town, level);
}

static bool verify(Bench *bench, void *context) {
    const Town *town = context;
    bench_download(bench, town->words, town->labels, town->vertices * sizeof(uint32_t));
    for (uint32_t i = 0; i < town->vertices; i++)
        if (town->words[i] != 2 * (i / town->side + i % town->side)) return false;
    return true;
}

void bench_run(Bench *bench) {
    Town town = {.first_edge = bench_allocate(bench, (MOST_VERTICES + 1) * sizeof(uint32_t)),
                 .targets = bench_allocate(bench, MOST_VERTICES * sizeof(uint32_t[4])),
                 .labels = bench_allocate(bench, MOST_VERTICES * sizeof(uint32_t)),
                 .ring = bench_allocate(bench, MOST_VERTICES * sizeof(uint64_t)),
                 .counters = bench_allocate(bench, sizeof(uint32_t[3])),
                 .sizes = bench_allocate(bench, MOST_LEVELS * sizeof(uint32_t)),
                 .starts = bench_allocate(bench, MOST_LEVELS * sizeof(uint32_t)),
                 .words = allocate(MOST_VERTICES + 1, sizeof(uint32_t))};
    const BenchJob queue = {reset_queue, run_queue, verify, &town};
    bench_chart(bench, (Chart){.name = "work-queue",
                               .title = "Lab 17: a search of a square of streets",
                               .kind = CHART_LOG_CURVE,
                               .parameter = "side",
                               .unit = "million vertices/s"});
    for (town.side = SMALLEST_SIDE; town.side <= LARGEST_SIDE; town.side *= 4) {
        town.vertices = town.side * town.side;
        build_town(bench, &town);
        bench_point(bench, town.side, town.vertices / 1e6);
        bench_measure(bench, VERSION_NAIVE, "launches",
                      &(BenchJob){reset_levels, run_levels, verify, &town});
        bench_measure(bench, VERSION_NAIVE, "known depth",
                      &(BenchJob){reset_levels, run_known_levels, verify, &town});
        bench_measure(bench, VERSION_YOURS, NULL, &queue);
        bench_measure(bench, VERSION_SOLUTION, NULL, &queue);
    }
    free(town.words);
}
