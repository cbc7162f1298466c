/** @file
 * The checker of lab 17. Each of the first three items has cases that depend on one part of the
 * kernel alone, so that the parts earn their points in any order:
 *
 *     item        edges into a vertex   the ring          the end of the search
 *     distances   several               is never reused   is held off
 *     small-ring  one                   is reused         is held off
 *     ending      one                   is never reused   comes
 */
#include "check/check.h"
#include "../spread.h"

#define UNREACHED UINT32_C(0xFFFFFFFE)

typedef struct {
    uint32_t turn, vertex;
} Slot;

typedef struct {
    uint32_t pushes, pops, pending;
} Counters;

typedef enum {
    GRAPH_PATHS,  ///< Each source begins a path of its own.
    GRAPH_TREE,   ///< Each vertex in turn gets `degree` children.
    GRAPH_MERGES, ///< Sources 2k and 2k + 1 lead to one vertex, from different distances.
    GRAPH_TIES,   ///< Likewise, from one distance.
    GRAPH_FUNNEL, ///< Each source leads to all other vertices, and is nearer than the one before.
    GRAPH_RANDOM, ///< Each vertex has `degree` edges, and the sources have various distances.
    GRAPH_KIND_COUNT
} GraphKind;

typedef struct {
    GraphKind kind;
    uint32_t vertices, sources, degree; ///< The sources are the first vertices.
    uint32_t blocks, threads;
    uint32_t capacity; ///< 0 for a ring so long that no slot is used twice.
    uint32_t resident_blocks;
    bool is_far; ///< Vertices, edges, distances and tickets all start from high numbers.
} Scenario;

enum { QUEUED = 1, FAR = 70000, FAR_TICKET = 1000000007, PUSHES_EACH = 40, HEAD_STARTS = 8 };

/** A case's input. Its own vertices and edges follow `offset` others, which nothing leads to. */
typedef struct {
    uint32_t offset, vertices, edges;
    uint32_t *first_edge, *targets, *labels;
} Graph;

/** Edge `k` of the vertex, or UINT32_MAX if it has no more. */
static uint32_t target_of(Random *random, const Scenario *scenario, uint32_t vertex, uint32_t k) {
    const uint32_t sources = scenario->sources, degree = scenario->degree;
    const bool is_source = vertex < sources;
    uint32_t target = UINT32_MAX;
    if (scenario->kind == GRAPH_PATHS && k == 0) target = vertex + sources;
    if (scenario->kind == GRAPH_TREE && k < degree) target = sources + vertex * degree + k;
    const bool merges = scenario->kind == GRAPH_MERGES || scenario->kind == GRAPH_TIES;
    if (merges && is_source && k == 0) target = sources + vertex / 2;
    if (scenario->kind == GRAPH_FUNNEL && is_source) target = sources + k;
    if (scenario->kind == GRAPH_RANDOM && k < degree)
        target = random_below(random, scenario->vertices);
    return target < scenario->vertices ? target : UINT32_MAX;
}

static uint32_t distance_of_source(Random *random, const Scenario *scenario, uint32_t source) {
    if (scenario->kind == GRAPH_MERGES) return (source + source / 2) % 2 * 4;
    if (scenario->kind == GRAPH_FUNNEL) return scenario->sources - source;
    return scenario->kind == GRAPH_RANDOM ? random_below(random, HEAD_STARTS) : 0;
}

static Graph make_graph(Check *check, const Scenario *scenario) {
    Random *random = check_random(check);
    const uint32_t offset = scenario->is_far ? FAR : 0, vertices = offset + scenario->vertices;
    const size_t most_edges =
        scenario->vertices * (size_t)(scenario->kind == GRAPH_RANDOM   ? scenario->degree
                                      : scenario->kind == GRAPH_FUNNEL ? scenario->sources
                                                                       : 1);
    Graph graph = {offset,
                   vertices,
                   offset,
                   check_scratch(check, vertices + 1, sizeof(uint32_t)),
                   check_scratch(check, offset + most_edges, sizeof(uint32_t)),
                   check_scratch(check, vertices, sizeof(uint32_t))};
    for (uint32_t i = 0; i < vertices; i++) graph.labels[i] = UNREACHED;
    for (uint32_t i = 0; i < scenario->vertices; i++) {
        graph.first_edge[offset + i] = graph.edges;
        for (uint32_t k = 0, to; (to = target_of(random, scenario, i, k)) != UINT32_MAX; k++)
            graph.targets[graph.edges++] = offset + to;
        if (i < scenario->sources)
            graph.labels[offset + i] =
                2 * (offset + distance_of_source(random, scenario, i)) + QUEUED;
    }
    graph.first_edge[vertices] = graph.edges;
    return graph;
}

/** Lowers labels along every edge until none changes. */
static const uint32_t *final_labels(Check *check, const Graph *graph) {
    uint32_t *labels = check_scratch(check, graph->vertices, sizeof(uint32_t));
    for (uint32_t i = 0; i < graph->vertices; i++) labels[i] = graph->labels[i] & UNREACHED;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (uint32_t i = graph->offset; i < graph->vertices; i++) {
            if (labels[i] == UNREACHED) continue;
            for (uint32_t edge = graph->first_edge[i]; edge < graph->first_edge[i + 1]; edge++) {
                uint32_t *label = &labels[graph->targets[edge]];
                has_changed |= labels[i] + 2 < *label;
                *label = MIN(*label, labels[i] + 2);
            }
        }
    }
    return labels;
}

static void judge_labels(Check *check, const Graph *graph, const uint32_t *found) {
    const uint32_t *expected = final_labels(check, graph);
    for (uint32_t i = 0; i < graph->vertices; i++) {
        if (found[i] == expected[i]) continue;
        if (expected[i] == UNREACHED)
            check_that(check, false, "no path leads to vertex %u, but its label is %u", i,
                       found[i]);
        else if (found[i] == UNREACHED || found[i] & QUEUED)
            check_that(check, false, "vertex %u is at distance %u, but %s", i, expected[i] / 2,
                       found[i] == UNREACHED ? "was never reached" : "is still marked as queued");
        else
            check_that(check, false, "vertex %u is at distance %u, but its label says %u", i,
                       expected[i] / 2, found[i] / 2);
        return;
    }
}

/** The ring as it is once the sources have been pushed, from ticket `first` on. */
static const Buffer *make_ring(Check *check, const Scenario *scenario, const Graph *graph,
                               uint32_t capacity, uint32_t first) {
    Slot *ring = check_scratch(check, capacity, sizeof(Slot));
    for (uint32_t i = 0; i < capacity; i++) {
        const bool is_full = i < scenario->sources;
        ring[(first + i) % capacity] =
            (Slot){2 * ((first + i) / capacity) + is_full, is_full ? graph->offset + i : 0};
    }
    return check_state(check, "ring", ring, capacity, sizeof(Slot));
}

/** Returns the counts of the accesses to `targets`; NULL on a GPU, or if the launch broke off. */
static const Tally *run_scenario(Check *check, const char *item, Scenario scenario) {
    static const char *const kinds[GRAPH_KIND_COUNT] = {
        "paths", "a tree", "merging paths", "equal paths", "a funnel", "a random graph"};
    const uint32_t capacity = scenario.capacity             ? scenario.capacity
                              : scenario.kind <= GRAPH_TREE ? scenario.vertices + 1
                                                            : scenario.vertices * PUSHES_EACH;
    const bool never_ends = equals(item, "distances") || equals(item, "small-ring");
    check_case(check, item, "%s of %u vertices, %u source%s, %u slots, %u block%s of %u thread%s%s",
               kinds[scenario.kind], scenario.vertices, scenario.sources, plural(scenario.sources),
               capacity, scenario.blocks, plural(scenario.blocks), scenario.threads,
               plural(scenario.threads),
               scenario.resident_blocks == 1 ? ", one block at a time" : "");
    const Graph graph = make_graph(check, &scenario);
    const uint32_t first = scenario.is_far ? FAR_TICKET : 0;
    const Counters start = {first + scenario.sources, first, scenario.sources + never_ends};

    const Buffer *first_edge =
        check_input(check, "first_edge", graph.first_edge, graph.vertices + 1, sizeof(uint32_t));
    const Buffer *targets =
        check_input(check, "targets", graph.targets, graph.edges, sizeof(uint32_t));
    const Buffer *labels =
        check_state(check, "labels", graph.labels, graph.vertices, sizeof(uint32_t));
    const Buffer *ring = make_ring(check, &scenario, &graph, capacity, first);
    const Buffer *counters = check_state(check, "counters", &start, 1, sizeof start);
    if (!check_launch(check, &(Launch){.kernel = "find_distances",
                                       .blocks = scenario.blocks,
                                       .threads = scenario.threads,
                                       .resident_blocks = scenario.resident_blocks,
                                       .may_stall = never_ends,
                                       ARGUMENTS(arg_buffer(first_edge), arg_buffer(targets),
                                                 arg_buffer(labels), arg_buffer(ring),
                                                 arg_u32(capacity), arg_buffer(counters))}))
        return NULL;
    judge_labels(check, &graph, check_read(check, labels));
    const uint32_t pushes = ((const Counters *)check_read(check, counters))->pushes - start.pushes;
    const uint32_t others = scenario.vertices - scenario.sources;
    check_that(check, scenario.kind != GRAPH_TIES || pushes <= others,
               "%u pushes were made for %u vert%s whose distance fell once: only the offer that "
               "lowers a label may push, or a short ring can fill and hang",
               pushes, others, others == 1 ? "ex" : "ices");
    return check_tally(check, targets);
}

/** Threads that take turns must all get work: from the start, or when it appears later. */
static void require_sharing(Check *check, const char *item, uint32_t sources) {
    enum { BLOCKS = 2, THREADS = 8 };
    while (check_under(check, item, HARDSHIP_CROWD)) {
        const Tally *tally = run_scenario(
            check, item, (Scenario){.kind = GRAPH_TREE, 300, sources, 3, BLOCKS, THREADS});
        if (!tally) continue;
        check_that(check, tally->blocks == BLOCKS && tally->threads >= BLOCKS * THREADS / 2,
                   "only %" PRIu64 " of the %d threads, in %" PRIu64 " of the %d blocks, followed "
                   "any edge: all must share the work, and stay while more can appear",
                   tally->threads, BLOCKS * THREADS, tally->blocks, BLOCKS);
    }
}

// The columns: kind, vertices, sources, degree, blocks, threads, and then any others by name.
static const Scenario one_merge = {.kind = GRAPH_MERGES, 3, 2, 0, 2, 1};
static const Scenario one_path = {.kind = GRAPH_PATHS, 2, 1, 0, 2, 1};

static void run_distances(Check *check) {
    const char *item = "distances";
    run_scenario(check, item, one_merge);
    run_scenario(check, item, (Scenario){.kind = GRAPH_MERGES, 12, 8, 0, 2, 4});
    run_scenario(check, item, (Scenario){.kind = GRAPH_RANDOM, 30, 6, 3, 2, 3});
    while (check_under(check, item, HARDSHIP_SIZE)) {
        run_scenario(check, item,
                     (Scenario){.kind = GRAPH_RANDOM, 300, 20, 3, 1, 1, .is_far = true});
        run_scenario(check, item,
                     (Scenario){.kind = GRAPH_TREE, 2400, 1, 1200, 1, 1, .is_far = true});
        run_scenario(check, item, (Scenario){.kind = GRAPH_PATHS, 1100, 1030, 0, 1, 1024});
    }
    while (check_under(check, item, HARDSHIP_PAUSES))
        run_scenario(check, item, (Scenario){.kind = GRAPH_FUNNEL, 4, 3, 0, 2, 1});
    while (check_under(check, item, HARDSHIP_PAUSES))
        run_scenario(check, item, (Scenario){.kind = GRAPH_TIES, 3, 2, 0, 2, 1});
    require_sharing(check, item, 32);
}

static void run_small_ring(Check *check) {
    const char *item = "small-ring";
    const Scenario two_paths = {.kind = GRAPH_PATHS, 6, 2, 0, 2, 1, .capacity = 2};
    run_scenario(check, item, two_paths);
    run_scenario(check, item, (Scenario){.kind = GRAPH_PATHS, 30, 3, 0, 2, 4, .capacity = 3});
    while (check_under(check, item, HARDSHIP_SIZE))
        run_scenario(
            check, item,
            (Scenario){.kind = GRAPH_PATHS, 60, 5, 0, 2, 1, .capacity = 5, .is_far = true});
    while (check_under(check, item, HARDSHIP_PAUSES)) run_scenario(check, item, two_paths);
    require_sharing(check, item, 32);
}

static void run_ending(Check *check) {
    const char *item = "ending";
    run_scenario(check, item, one_path);
    run_scenario(check, item, (Scenario){.kind = GRAPH_TREE, 20, 1, 2, 3, 2});
    run_scenario(check, item, (Scenario){.kind = GRAPH_TREE, 20, 2, 3, 4, 3, .resident_blocks = 1});
    run_scenario(check, item, (Scenario){.kind = GRAPH_PATHS, 1, 0, 0, 2, 2});
    // In lockstep too, since code may combine the atomics of a warp.
    if (check_counts_cost(check))
        run_scenario(check, item, (Scenario){.kind = GRAPH_TREE, 150, 70, 1, 1, 70});
    while (check_under(check, item, HARDSHIP_PAUSES))
        run_scenario(check, item, (Scenario){.kind = GRAPH_TREE, 4, 1, 3, 2, 1});
    require_sharing(check, item, 1);
}

static void run(Check *check) {
    const char *item = "all-together";
    if (check_on_gpu(check)) {
        run_scenario(check, item,
                     (Scenario){.kind = GRAPH_RANDOM, 60000, 5, 3, 40, 64, .capacity = 60000});
        run_scenario(check, item,
                     (Scenario){.kind = GRAPH_PATHS, 20000, 50, 0, 40, 8, .capacity = 50});
        run_scenario(check, item, (Scenario){.kind = GRAPH_TREE, 100000, 1, 4, 5000, 32});
        return;
    }
    // Only the first few waits are made long, and a pop that gives up does most harm in these.
    run_ending(check);
    run_distances(check);
    run_small_ring(check);
    run_scenario(check, item, (Scenario){.kind = GRAPH_FUNNEL, 9, 5, 0, 1, 1, .capacity = 9});
    run_scenario(check, item, (Scenario){.kind = GRAPH_RANDOM, 16, 5, 3, 3, 2, .capacity = 16});
}

static void search(Check *check) {
    run_scenario(check, "ending", one_path);
    run_scenario(check, "distances", (Scenario){.kind = GRAPH_MERGES, 3, 2, 0, 1, 2});
}

static const char *const kernels[] = {
    "find_distances(const unsigned *first_edge, const unsigned *targets, unsigned *labels, "
    "Slot *ring, unsigned capacity, Counters *counters)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "distances", .points = 3, .summary = "every vertex gets its least distance"},
    {.name = "small-ring", .points = 3, .summary = "the queue is right when its slots are reused"},
    {.name = "ending",
     .points = 3,
     .summary = "the kernel ends when the work is over, and only then"},
    {.name = "all-together",
     .points = 1,
     .summary = "all three hold at once, on any graph",
     .needs = "distances small-ring ending"},
    {0},
};

DEFINE_LAB(.title = "A review: the work queue", .kernels = kernels, .rubric = rubric,
           .forbidden_idioms = IDIOM_VOLATILE_FLAG | IDIOM_VOLATILE_DATA, .run = run,
           .search = search);
