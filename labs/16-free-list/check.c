/** @file
 * The checker of lab 16. It never looks inside the pool. One launch gives it its nodes, a second
 * runs the threads' events, and a third takes out all that is left. Each node must then have turned
 * up exactly once, in a slot or in the pool.
 */
#include <string.h>

#include "../spread.h"
#include "check/check.h"

enum { NONE = 0, HIGHEST_NODE = 100000, LONE_ACCESSES = 12 };
enum { EVENTS_IN_A_PAUSE = 140000 };

/** What the threads of one launch do. */
typedef struct {
    uint32_t blocks, threads;
    uint32_t *first_event; ///< For each thread, and one more for the end.
    uint32_t *events;
    uint32_t *slots; ///< What they hold before the launch, and then what they hold after it.
    uint32_t slot_count;
    bool wakes_on_return;
} Script;

typedef struct {
    Check *check;
    uint32_t lowest, count; ///< Its nodes' numbers are `count` in a row, from `lowest`.
    const Buffer *head, *next, *uses;
    uint32_t *takes; ///< How often each node has been taken; the lowest comes first.
} Pool;

static uint32_t thread_count(const Script *script) {
    return script->blocks * script->threads;
}

static uint32_t event_count(const Script *script) {
    return script->first_event[thread_count(script)];
}

static Script new_script(Check *check, uint32_t blocks, uint32_t threads, uint32_t events,
                         uint32_t slots) {
    return (Script){blocks,
                    threads,
                    check_scratch(check, blocks * threads + 1, sizeof(uint32_t)),
                    check_scratch(check, events, sizeof(uint32_t)),
                    check_scratch(check, slots, sizeof(uint32_t)),
                    slots,
                    false};
}

/** The last of `blocks` threads has one event for each of its slots, and the others have none. */
static Script sweep_script(Check *check, uint32_t blocks, uint32_t slots) {
    const Script script = new_script(check, blocks, 1, slots, slots);
    for (uint32_t i = 0; i < slots; i++) script.events[i] = i;
    script.first_event[blocks] = slots;
    return script;
}

/** Follows the events with what the kernel says that they took. */
static bool replay(const Pool *pool, const Script *script, const uint32_t *taken,
                   bool may_be_empty) {
    for (uint32_t i = 0; i < event_count(script); i++) {
        uint32_t *slot = &script->slots[script->events[i]];
        const bool is_take = *slot == NONE, is_node = taken[i] - pool->lowest < pool->count;
        if (!check_that(pool->check, taken[i] == NONE || (is_take && is_node),
                        "taken[%u] is %u, but %s", i, taken[i],
                        is_take ? "the pool was never given such a node"
                                : "that event gives a node back, so it should be NONE") ||
            !check_that(pool->check, !is_take || is_node || may_be_empty,
                        "event %u got no node, although some were free all the time", i))
            return false;
        if (is_node) pool->takes[taken[i] - pool->lowest]++;
        *slot = taken[i];
    }
    return true;
}

static void judge_cost(const Pool *pool, const Script *script, const Buffer *taken) {
    Check *check = pool->check;
    if (!check_counts_cost(check)) return;
    uint32_t busy = 0;
    for (uint32_t i = 0; i < thread_count(script); i++)
        busy += script->first_event[i] < script->first_event[i + 1];
    const uint64_t workers = check_tally(check, taken)->threads;
    check_that(check, workers == busy,
               "%u threads have events, and %" PRIu64 " wrote to `taken`: each must run its own",
               busy, workers);
    if (busy > 1) return;
    const Tally *head = check_tally(check, pool->head), *next = check_tally(check, pool->next);
    const uint64_t accesses = head->busiest_thread + next->busiest_thread;
    check_that(check, accesses <= (uint64_t)LONE_ACCESSES * event_count(script),
               "a thread that is alone makes %" PRIu64 " accesses to `head` and `next` in %u "
               "events, and the limit is %d for each",
               accesses, event_count(script), LONE_ACCESSES);
}

static bool run_script(const Pool *pool, const Script *script, bool may_be_empty) {
    Check *check = pool->check;
    const uint32_t n = event_count(script);
    const Buffer *slots =
        check_state(check, "slots", script->slots, script->slot_count, sizeof(uint32_t));
    const Buffer *first_event = check_input(check, "first_event", script->first_event,
                                            thread_count(script) + 1, sizeof(uint32_t));
    const Buffer *events = check_input(check, "events", script->events, n, sizeof(uint32_t));
    const Buffer *taken = check_output(check, "taken", n, sizeof(uint32_t));
    const uint64_t threads = thread_count(script);
    if (!check_launch(check, &(Launch){.kernel = "run_events",
                                       .blocks = script->blocks,
                                       .threads = script->threads,
                                       .wakes_on_return = script->wakes_on_return,
                                       // Every event may lose to every other thread.
                                       .instruction_budget = 20000000 + 1000 * threads * n,
                                       ARGUMENTS(arg_buffer(pool->head), arg_buffer(pool->next),
                                                 arg_buffer(pool->uses), arg_buffer(slots),
                                                 arg_buffer(first_event), arg_buffer(events),
                                                 arg_buffer(taken))}))
        return false;
    judge_cost(pool, script, taken);
    if (!replay(pool, script, check_read(check, taken), may_be_empty)) return false;
    const uint32_t *held = check_read(check, slots);
    for (uint32_t i = 0; i < script->slot_count; i++)
        if (!check_that(check, held[i] == script->slots[i],
                        "slots[%u] ends as %u, but by `taken` it should hold %u", i, held[i],
                        script->slots[i]))
            return false;
    return true;
}

/** A pool with `free_count` of its `count` nodes in it. The script must hold the higher ones. */
static bool fill_pool(Check *check, Pool *pool, uint32_t lowest, uint32_t count,
                      uint32_t free_count) {
    *pool = (Pool){check,
                   lowest,
                   count,
                   check_state(check, "head", NULL, 1, sizeof(uint64_t)),
                   check_state(check, "next", NULL, lowest + count, sizeof(uint32_t)),
                   check_state(check, "uses", NULL, lowest + count, sizeof(uint32_t)),
                   check_scratch(check, count, sizeof(uint32_t))};
    check_require_order(check, pool->uses);
    // By block 1, so that a tag which only names the last thread to change the head comes back.
    const Script script = sweep_script(check, 2, free_count);
    for (uint32_t i = 0; i < free_count; i++) script.slots[i] = lowest + free_count - 1 - i;
    return run_script(pool, &script, false);
}

static uint32_t *count_nodes(const Pool *pool, const Script *script) {
    uint32_t *counts = check_scratch(pool->check, pool->count, sizeof(uint32_t));
    for (uint32_t i = 0; i < script->slot_count; i++)
        if (script->slots[i] != NONE) counts[script->slots[i] - pool->lowest]++;
    return counts;
}

/** Empties the pool, and accounts for every node. */
static void take_stock(const Pool *pool, const Script *script) {
    Check *check = pool->check;
    const Script drain = sweep_script(check, 1, pool->count + 1);
    if (!run_script(pool, &drain, true)) return;
    const uint32_t *held = count_nodes(pool, script), *drained = count_nodes(pool, &drain);
    const uint32_t *uses = check_read(check, pool->uses);
    for (uint32_t i = 0; i < pool->count; i++)
        check_that(check, held[i] + drained[i] <= 1, "node %u is handed out twice: %s",
                   pool->lowest + i,
                   held[i] > 1 ? "two slots hold it"
                   : held[i]   ? "a slot holds it, and it is in the pool too"
                               : "the pool gives it to two takers in a row");
    for (uint32_t i = 0; i < pool->count; i++) {
        const uint32_t node = pool->lowest + i;
        check_that(check, held[i] + drained[i] > 0,
                   "node %u is lost: no slot holds it, and it is not in the pool", node);
        check_that(check, uses[node] == pool->takes[i],
                   "node %u was taken %u time%s, but uses[%u] is %u", node, pool->takes[i],
                   plural(pool->takes[i]), node, uses[node]);
    }
}

/** What block 0's one event is, and what block 1 does beside it. */
typedef struct {
    const char *item, *description;
    bool first_gives, may_be_empty;
    const char *others; ///< Block 1's events: the digit of a slot, from 1 to 4.
    uint32_t nodes;
    uint32_t more_pairs; ///< Then it takes and gives back so many times.
} Duel;

/** The first is the smallest. In the others the list keeps its length, or its first two nodes. */
static const Duel duels[] = {
    {"no-aba", "one thread takes a node; another takes two and gives one back", .others = "121",
     .nodes = 3},
    {"no-aba", "one thread takes a node; another empties the pool and fills it again",
     .others = "123231", .nodes = 3, .may_be_empty = true},
    {"no-aba", "one thread takes a node; another swaps the third and the fourth",
     .others = "12343421", .nodes = 5},
    {"no-aba", "one thread gives a node back; another takes and gives", .first_gives = true,
     .others = "1211", .nodes = 4},
};

/** True if the second launch had a CAS fail. */
static bool run_duel(Check *check, Duel duel) {
    check_case(check, duel.item, "%u nodes, where %s", duel.nodes, duel.description);
    const uint32_t listed = (uint32_t)strlen(duel.others), n = 1 + listed + 2 * duel.more_pairs;
    Script script = new_script(check, 2, 1, n, 5);
    script.wakes_on_return = duel.more_pairs > 0;
    script.first_event[1] = 1;
    script.first_event[2] = n;
    for (uint32_t i = 1; i < n; i++)
        script.events[i] = i <= listed ? (uint32_t)(duel.others[i - 1] - '0') : 1;
    if (duel.first_gives) script.slots[0] = duel.nodes;

    Pool pool;
    if (!fill_pool(check, &pool, 1, duel.nodes, duel.nodes - duel.first_gives) ||
        !run_script(&pool, &script, duel.may_be_empty))
        return false;
    check_nobody_waits(check, "lock-free");
    const bool has_lost_swap = check_work(check)->global.failed_cas > 0;
    take_stock(&pool, &script);
    return has_lost_swap;
}

typedef struct {
    const char *item;
    uint32_t blocks, threads, slots_each, events_each, nodes;
    uint32_t lowest; ///< Of the nodes' numbers.
    bool start_full; ///< Each thread starts with a node in its first slot.
} Crowd;

static void run_crowd(Check *check, Crowd crowd) {
    check_case(check, crowd.item, "%u nodes, and %u event%s for each thread of %u block%s of %u",
               crowd.nodes, crowd.events_each, plural(crowd.events_each), crowd.blocks,
               plural(crowd.blocks), crowd.threads);
    const uint32_t threads = crowd.blocks * crowd.threads, slots = threads * crowd.slots_each;
    const uint32_t free_count = crowd.nodes - (crowd.start_full ? threads : 0);
    const Script script =
        new_script(check, crowd.blocks, crowd.threads, threads * crowd.events_each, slots);
    for (uint32_t thread = 0; thread < threads; thread++) {
        const uint32_t first_slot = thread * crowd.slots_each, first = script.first_event[thread];
        script.first_event[thread + 1] = first + crowd.events_each;
        for (uint32_t i = 0; i < crowd.events_each; i++)
            script.events[first + i] =
                first_slot + random_below(check_random(check), crowd.slots_each);
        if (crowd.start_full) script.slots[first_slot] = crowd.lowest + free_count + thread;
    }
    Pool pool;
    if (fill_pool(check, &pool, crowd.lowest, crowd.nodes, free_count) &&
        run_script(&pool, &script, crowd.nodes < slots))
        take_stock(&pool, &script);
}

/** Finds the last moment at which a pause makes a taker's CAS fail, and pauses it there again
 * while the list is reordered and the tag goes round, however long its lap is. */
static void outlast_the_tag(Check *check) {
    const Duel brief = {"no-aba", "one thread takes a node; another reorders three",
                        .others = "123231", .nodes = 4};
    uint32_t step = 0, last = UINT32_MAX;
    for (; check_under(check, "no-aba", HARDSHIP_PAUSES); step++)
        if (run_duel(check, brief)) last = step;
    const Duel lengthy = {
        "long-pause", "one thread takes a node; another takes and gives again and again",
        .others = brief.others, .nodes = 4, .more_pairs = EVENTS_IN_A_PAUSE / 2 - 3};
    for (step = 0; check_under(check, "long-pause", HARDSHIP_PAUSES); step++)
        if (step <= last) run_duel(check, step == last ? lengthy : brief);
}

static void run(Check *check) {
    if (check_on_gpu(check)) {
        run_crowd(check, (Crowd){"no-aba", 64, 1, 3, 400, 192, 1, false});
        run_crowd(check, (Crowd){"no-aba", 16, 32, 2, 20, 600, HIGHEST_NODE - 599, false});
        return;
    }
    run_duel(check, duels[0]);
    // item, blocks, threads, slots each, events each, nodes, lowest, start full
    run_crowd(check, (Crowd){"no-aba", 2, 1, 1, 16, 2, 1, false});
    run_crowd(check, (Crowd){"no-aba", 3, 4, 1, 1, 9, 1, false});
    // In the cases from here on, ABA would also show as a race on a shared node, which says less.
    // They are left out once a smaller case has failed.
    while (check_under(check, "no-aba", HARDSHIP_CROWD)) {
        run_crowd(check, (Crowd){"no-aba", 3, 1, 3, 100, 9, 1, false});
        run_crowd(check, (Crowd){"no-aba", 2, 5, 2, 30, 7, 1, false});
    }
    for (size_t i = 0; i < COUNT_OF(duels); i++)
        while (check_under(check, "no-aba", HARDSHIP_PAUSES)) run_duel(check, duels[i]);
    while (check_under(check, "no-aba", HARDSHIP_NAPS))
        run_crowd(check, (Crowd){"no-aba", 6, 1, 1, 1000, 6, 1, false});
    outlast_the_tag(check);
    while (check_under(check, "no-aba", HARDSHIP_SIZE)) {
        run_crowd(check, (Crowd){"no-aba", 70, 33, 30, 1, 50, HIGHEST_NODE - 49, false});
        run_crowd(check, (Crowd){"no-aba", 3, 1024, 1, 1, 3073, 1, true});
    }
    while (check_under(check, "lock-free", HARDSHIP_LOST_SWAPS)) {
        run_crowd(check, (Crowd){"lock-free", 4, 1024, 1, 1, 4096, 1, false});
        run_crowd(check, (Crowd){"lock-free", 4, 1024, 1, 1, 4097, 1, true});
    }
}

static void search(Check *check) {
    run_duel(check, duels[0]);
}

static void profile(Check *check) {
    run_crowd(check, (Crowd){"no-aba", 1, 32, 1, 1, 32, 1, false});
}

static const char *const kernels[] = {
    "run_events(unsigned long long *head, unsigned *next, unsigned *uses, unsigned *slots, "
    "const unsigned *first_event, const unsigned *events, unsigned *taken)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "no-aba", .points = 4, .summary = "no node is lost or shared, in any order of steps"},
    {.name = "lock-free",
     .points = 3,
     .summary = "no thread waits for another, or gives up",
     .needs = "no-aba"},
    {.name = "long-pause",
     .points = 3,
     .summary = "a thread may sleep through 140,000 changes",
     .needs = "no-aba lock-free"},
    {0},
};

DEFINE_LAB(.title = "A free list", .kernels = kernels, .rubric = rubric,
           .forbidden_idioms = IDIOM_VOLATILE_FLAG | IDIOM_VOLATILE_DATA, .run = run,
           .search = search, .profile = profile);
