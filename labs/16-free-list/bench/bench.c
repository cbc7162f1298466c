/** @file
 * The benchmark of lab 16: more and more threads take nodes from one pool and give them back.
 */
#include <stdlib.h>

#include "bench/bench.h"

enum { MOST_THREADS = 4096, SLOTS_EACH = 2, EVENTS = 4 * MOST_THREADS };
enum { NODES = MOST_THREADS * SLOTS_EACH, MOST_BLOCKS = 128 };

/** The events of one launch, on the card. */
typedef struct {
    void *slots, *first_event, *events, *taken;
} Script;

typedef struct {
    void *head, *next, *uses;
    Script churn; ///< Is timed. It leaves every slot empty.
    Script sweep; ///< One thread, and a slot for each node: it fills the pool, or empties it.
    uint32_t threads;
} Pool;

static Script new_script(Bench *bench) {
    return (Script){bench_allocate(bench, NODES * sizeof(uint32_t)),
                    bench_allocate(bench, (MOST_THREADS + 1) * sizeof(uint32_t)),
                    bench_allocate(bench, EVENTS * sizeof(uint32_t)),
                    bench_allocate(bench, EVENTS * sizeof(uint32_t))};
}

/** Each thread has an equal share of the events, which go round its slots. */
static void write_script(Bench *bench, const Script *script, uint32_t threads, uint32_t slots_each,
                         uint32_t count) {
    uint32_t *words = allocate(EVENTS, sizeof(uint32_t));
    const uint32_t share = count / threads;
    for (uint32_t i = 0; i <= threads; i++) words[i] = i * share;
    bench_upload(bench, script->first_event, words, (threads + 1) * sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) words[i] = i / share * slots_each + i % slots_each;
    bench_upload(bench, script->events, words, count * sizeof(uint32_t));
    free(words);
}

static void launch(Bench *bench, Pool *pool, Script *script, uint32_t threads) {
    const uint32_t blocks = MIN(threads, MOST_BLOCKS);
    BENCH_LAUNCH(bench, "run_events", blocks, threads / blocks, &pool->head, &pool->next,
                 &pool->uses, &script->slots, &script->first_event, &script->events,
                 &script->taken);
}

static uint32_t node_count(const Pool *pool) {
    return pool->threads * SLOTS_EACH;
}

static void reset(Bench *bench, void *context) {
    Pool *pool = context;
    uint32_t nodes[NODES];
    for (uint32_t i = 0; i < NODES; i++) nodes[i] = i + 1;
    bench_upload(bench, pool->sweep.slots, nodes, sizeof nodes);
    bench_fill(bench, pool->churn.slots, 0, sizeof nodes);
    bench_fill(bench, pool->head, 0, sizeof(uint64_t));
    bench_fill(bench, pool->next, 0, (NODES + 1) * sizeof(uint32_t));
    bench_fill(bench, pool->uses, 0, (NODES + 1) * sizeof(uint32_t));
    launch(bench, pool, &pool->sweep, 1);
}

static void run(Bench *bench, void *context) {
    Pool *pool = context;
    launch(bench, pool, &pool->churn, pool->threads);
}

/** Every node must be back in the pool, and every take must have been counted. */
static bool verify(Bench *bench, void *context) {
    Pool *pool = context;
    launch(bench, pool, &pool->sweep, 1);
    uint32_t nodes[NODES], uses[NODES + 1], all_uses = 0;
    bool is_back[NODES + 1] = {false};
    bench_download(bench, nodes, pool->sweep.slots, sizeof nodes);
    bench_download(bench, uses, pool->uses, sizeof uses);
    for (uint32_t i = 0; i < node_count(pool); i++) {
        if (nodes[i] == 0 || nodes[i] > node_count(pool) || is_back[nodes[i]]) return false;
        is_back[nodes[i]] = true;
        all_uses += uses[nodes[i]];
    }
    return all_uses == EVENTS / 2 + node_count(pool);
}

void bench_run(Bench *bench) {
    Pool pool = {.head = bench_allocate(bench, sizeof(uint64_t)),
                 .next = bench_allocate(bench, (NODES + 1) * sizeof(uint32_t)),
                 .uses = bench_allocate(bench, (NODES + 1) * sizeof(uint32_t)),
                 .churn = new_script(bench),
                 .sweep = new_script(bench)};
    const BenchJob job = {reset, run, verify, &pool};
    bench_chart(bench, (Chart){.name = "free-list",
                               .title = "Lab 16: 16,384 takes and gives on one list",
                               .kind = CHART_LOG_CURVE,
                               .parameter = "threads",
                               .unit = "million events/s"});
    for (pool.threads = 1; pool.threads <= MOST_THREADS; pool.threads *= 8) {
        write_script(bench, &pool.churn, pool.threads, SLOTS_EACH, EVENTS);
        write_script(bench, &pool.sweep, 1, node_count(&pool), node_count(&pool));
        bench_point(bench, pool.threads, EVENTS / 1e6);
        bench_measure(bench, VERSION_NAIVE, "lock", &job);
        bench_measure(bench, VERSION_YOURS, NULL, &job);
        bench_measure(bench, VERSION_SOLUTION, NULL, &job);
    }
}
