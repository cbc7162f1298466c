/** @file
 * The benchmark of lab 11: fills an empty table to a rising load factor, and then sends a fixed
 * number of vertices to fewer and fewer keys.
 */
#include <stdlib.h>

#include "bench/bench.h"

#define NONE UINT32_MAX

enum { THREADS = 256, FEWEST_KEYS = 4, FEW_KEYS = 1024 };

typedef struct {
    uint32_t key, id;
} Slot;

/** Vertex `i` has id `i`, and the key of number `i % distinct`. */
typedef struct {
    void *table, *keys, *ids, *welded; ///< On the card.
    uint32_t capacity, n, distinct;
    Slot *slots;     ///< Host memory for `capacity` elements, like `words`.
    uint32_t *words; ///< Holds keys on their way in, and `welded` on its way out.
} Mesh;

/** Scrambles 31 bits, one to one, and leaves the lowest bit clear so that no key is NONE. */
static uint32_t key_of(uint32_t number) {
    for (int round = 0; round < 2; round++) {
        number = number * 0x2C1B3C6DU & INT32_MAX;
        number ^= number >> 15;
    }
    return number << 1;
}

static void reset(Bench *bench, void *context) {
    const Mesh *mesh = context;
    bench_fill(bench, mesh->table, 0xFF, mesh->capacity * sizeof(Slot));
    bench_fill(bench, mesh->welded, BENCH_POISON, mesh->n * sizeof(uint32_t));
}

static void run(Bench *bench, void *context) {
    Mesh *mesh = context;
    BENCH_LAUNCH(bench, "weld", (mesh->n + THREADS - 1) / THREADS, THREADS, &mesh->table,
                 &mesh->capacity, &mesh->keys, &mesh->ids, &mesh->welded, &mesh->n);
}

static void download(Bench *bench, const Mesh *mesh) {
    bench_download(bench, mesh->slots, mesh->table, mesh->capacity * sizeof(Slot));
    bench_download(bench, mesh->words, mesh->welded, mesh->n * sizeof(uint32_t));
}

/** Vertices with one key agree on an id that belongs to it, and the table holds just those pairs.
 * The pairs are compared by a sum of hashes, which spares the host a random access for each. */
static bool verify(Bench *bench, void *context) {
    const Mesh *mesh = context;
    download(bench, mesh);
    const uint32_t *welded = mesh->words;
    uint64_t balance = 0;
    for (uint32_t i = 0; i < mesh->distinct; i++) {
        if (welded[i] >= mesh->n || welded[i] % mesh->distinct != i) return false;
        balance += hash_combine(0, (uint64_t)key_of(i) << 32 | welded[i]);
    }
    for (uint32_t i = mesh->distinct; i < mesh->n; i++)
        if (welded[i] != welded[i - mesh->distinct]) return false;
    for (uint32_t i = 0; i < mesh->capacity; i++) {
        const Slot slot = mesh->slots[i];
        balance -= (slot.key != NONE) * hash_combine(0, (uint64_t)slot.key << 32 | slot.id);
    }
    return balance == 0;
}

/** Exchanges lose nothing: every id is either still in the table, or was handed to a vertex. */
static bool verify_scatter(Bench *bench, void *context) {
    const Mesh *mesh = context;
    download(bench, mesh);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < mesh->n; i++) sum += mesh->words[i] + 1U;
    for (uint32_t i = 0; i < mesh->capacity; i++) sum += mesh->slots[i].key + 1U;
    return sum == (uint64_t)mesh->n * (mesh->n + 1) / 2;
}

static void measure(Bench *bench, Mesh *mesh, double x, uint32_t n, uint32_t distinct) {
    mesh->n = n;
    mesh->distinct = distinct;
    for (uint32_t i = 0; i < n; i++)
        mesh->words[i] = i < distinct ? key_of(i) : mesh->words[i - distinct];
    bench_upload(bench, mesh->keys, mesh->words, n * sizeof(uint32_t));
    bench_point(bench, x, n / 1e6);
    const BenchJob job = {reset, run, verify, mesh};
    bench_measure(bench, "cas_only", "CAS only", &job);
    bench_measure_kernels(bench, &job);
    bench_measure(bench, "scatter", "one atomic", &(BenchJob){reset, run, verify_scatter, mesh});
}

void bench_run(Bench *bench) {
    static const double load_factors[] = {0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95};
    // The table takes a quarter of the input size: several times any card's cache.
    const uint32_t capacity = (uint32_t)(bench_input_bytes(bench) / 4 / sizeof(Slot));
    const size_t word_bytes = capacity * sizeof(uint32_t);
    Mesh mesh = {.table = bench_allocate(bench, capacity * sizeof(Slot)),
                 .keys = bench_allocate(bench, word_bytes),
                 .ids = bench_allocate(bench, word_bytes),
                 .welded = bench_allocate(bench, word_bytes),
                 .capacity = capacity,
                 .slots = allocate(capacity, sizeof(Slot)),
                 .words = allocate(capacity, sizeof(uint32_t))};
    for (uint32_t i = 0; i < capacity; i++) mesh.words[i] = i;
    bench_upload(bench, mesh.ids, mesh.words, word_bytes);

    bench_chart(bench, (Chart){.name = "load-factor",
                               .title = "Lab 11: filling an empty table with different keys",
                               .kind = CHART_CURVE,
                               .parameter = "final load factor",
                               .unit = "million inserts/s"});
    for (size_t i = 0; i < COUNT_OF(load_factors); i++) {
        const uint32_t n = (uint32_t)(load_factors[i] * capacity);
        measure(bench, &mesh, load_factors[i], n, n);
    }

    bench_chart(bench, (Chart){.name = "repeats",
                               .title = "Lab 11: vertices that share keys",
                               .kind = CHART_LOG_CURVE,
                               .parameter = "different keys",
                               .unit = "million vertices/s"});
    // A sample keeps few keys as they are, since those queue. Many keys shrink with the table.
    const uint32_t scale = bench_scale(bench);
    for (uint32_t keys = FEWEST_KEYS; keys <= capacity / 4 * scale; keys *= 32)
        measure(bench, &mesh, keys, capacity / 4, MAX(keys / scale, MIN(keys, FEW_KEYS)));
    free(mesh.slots);
    free(mesh.words);
}
