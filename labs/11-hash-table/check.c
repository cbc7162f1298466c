/** @file
 * The checker of lab 11. The table is judged as a set of key and id pairs, so any hash function and
 * any order of probing will do. Keys that a case needs in the table are put there by the student's
 * own kernel.
 */
#include <stdlib.h>

#include "../streaming.h"
#include "check/check.h"

#define NONE UINT32_MAX

typedef struct {
    uint32_t key, id;
} Slot;

typedef struct {
    const char *item;
    uint32_t capacity;
    uint32_t distinct; ///< How many different keys each batch draws from.
    uint32_t vertices, blocks, threads;
    bool repeats; ///< The second batch has only keys that the first one stored.
} Scenario;

enum { ACCESSES_PER_KEY = 40, MOST_VERTICES = 70000, MOST_SLOTS = 150001, REGULAR_KEYS = 255 };
enum { MOST_PROBES = 4000000 };

/** One launch's input and output. */
typedef struct {
    const uint32_t *keys, *ids, *welded;
    uint32_t count;
} Batch;

/** The occupied slots of a table, sorted by key. */
typedef struct {
    Slot *slots;
    uint32_t count;
} Contents;

static int compare_keys(const void *left, const void *right) {
    const uint32_t a = ((const Slot *)left)->key;
    const uint32_t b = ((const Slot *)right)->key;
    return (a > b) - (a < b);
}

static const Slot *find_key(const Contents *contents, uint32_t key) {
    if (contents->count == 0) return NULL;
    return bsearch(&(Slot){.key = key}, contents->slots, contents->count, sizeof(Slot),
                   compare_keys);
}

static Contents read_contents(Check *check, const Buffer *table, uint32_t capacity) {
    Contents contents = {.slots = check_read(check, table)};
    for (uint32_t i = 0; i < capacity; i++)
        if (contents.slots[i].key != NONE) contents.slots[contents.count++] = contents.slots[i];
    qsort(contents.slots, contents.count, sizeof(Slot), compare_keys);
    return contents;
}

/** Different numbers give different keys. Keys 0 and NONE - 1 come first: both are legal. With no
 * salt the keys are far from random, as packed coordinates are. */
static uint32_t key_of(uint32_t number, uint32_t salt) {
    if (!salt) return number * 4096;
    if (number < 2) return number == 0 ? 0 : NONE - 1;
    return 1 + (uint32_t)(((uint64_t)number * 1103515245U + salt) % 4294967291U);
}

/** Every key is stored once, and was either there before or came with its id in this batch. */
static bool judge_table(Check *check, const Contents *before, const Contents *after,
                        const Batch *batch) {
    for (uint32_t i = 1; i < after->count; i++)
        if (!check_that(check, after->slots[i].key != after->slots[i - 1].key,
                        "key %u is in two slots of the table", after->slots[i].key))
            return false;
    bool *explained = check_scratch(check, after->count + 1, sizeof(bool));
    for (uint32_t i = 0; i < before->count; i++) {
        const Slot old = before->slots[i];
        const Slot *now = find_key(after, old.key);
        if (!now || now->id != old.id)
            return check_that(check, false, "key %u had id %u from an earlier launch, and has %s",
                              old.key, old.id, now ? "another now" : "left the table");
        explained[now - after->slots] = true;
    }
    for (uint32_t i = 0; i < batch->count; i++) {
        const Slot *now = find_key(after, batch->keys[i]);
        if (now && now->id == batch->ids[i]) explained[now - after->slots] = true;
    }
    for (uint32_t i = 0; i < after->count; i++)
        if (!check_that(check, explained[i],
                        "the table pairs key %u with id %u, but no vertex brought that pair",
                        after->slots[i].key, after->slots[i].id))
            return false;
    return true;
}

static bool judge_answers(Check *check, const Contents *after, uint32_t capacity,
                          const Batch *batch) {
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint32_t key = batch->keys[i];
        const uint32_t answer = batch->welded[i];
        const Slot *slot = find_key(after, key);
        const bool right =
            slot ? check_that(check, answer == slot->id,
                              "welded[%u] is %u%s, but the table gives its key %u the id %u", i,
                              answer, answer == NONE ? " (NONE)" : "", key, slot->id)
                 : check_that(check, after->count == capacity,
                              "key %u of vertex %u is not in the table, though it has room: %u of "
                              "%u slot%s taken",
                              key, i, after->count, capacity, plural(capacity)) &&
                       check_that(check, answer == NONE,
                                  "welded[%u] is %u; its key found no room, so it should be NONE",
                                  i, answer);
        if (!right) return false;
    }
    return true;
}

static void judge_sharing(Check *check, const Scenario *scenario, const Buffer *welded) {
    const uint64_t workers = check_tally(check, welded)->threads;
    const uint32_t wanted = MIN(scenario->vertices, scenario->blocks * scenario->threads) / 32;
    check_that(check, workers >= wanted,
               "%u thread%s welded all %u vertices; share them among at least %u",
               (uint32_t)workers, plural(workers), scenario->vertices, wanted);
}

/** Judges a launch whose keys were all in the table, where no thread has anything to wait for. */
static void judge_lookups(Check *check, const Scenario *scenario, const Buffer *table) {
    const Tally *all = &check_work(check)->global;
    check_item(check, "one-id-a-key", all->line_by_operation[ATOMIC_CAS],
               all->hottest_address <= scenario->vertices / 2,
               "%u vertices with %u different keys sent %u atomics to one address: do not lock the "
               "whole table",
               scenario->vertices, scenario->distinct, (uint32_t)all->hottest_address);
    check_item(check, "cheap-repeats", all->line_by_operation[ATOMIC_CAS], all->atomics == 0,
               "all %u keys were in the table already, yet the launch made %u read-modify-write "
               "atomics; a load is enough to find a key",
               scenario->vertices, (uint32_t)all->atomics);
    const Tally *tally = check_tally(check, table);
    const uint64_t per_key = (tally->loads + tally->atomics) / scenario->vertices;
    check_that(check, per_key <= ACCESSES_PER_KEY,
               "finding a key in a half-full table took %u accesses on average (at most %d are "
               "allowed): start at a home slot that depends on all of the key's bits",
               (uint32_t)per_key, ACCESSES_PER_KEY);
}

/** Each of the keys appears at least once, from `first_key` on. Ids start at `first_id`. */
static Batch make_batch(Check *check, const Scenario *scenario, uint32_t salt, uint32_t first_key,
                        uint32_t first_id) {
    const uint32_t n = scenario->vertices;
    Random *random = check_random(check);
    uint32_t *keys = check_scratch(check, n, sizeof(uint32_t));
    uint32_t *ids = check_scratch(check, n, sizeof(uint32_t));
    for (uint32_t i = 0; i < n; i++) {
        const uint32_t place = random_below(random, i + 1);
        keys[i] = keys[place];
        keys[place] = key_of(first_key + i % scenario->distinct, salt);
        ids[i] = first_id + 3 * (n - 1 - i);
    }
    return (Batch){.keys = keys, .ids = ids, .count = n};
}

/** Launches the kernel, and judges the table, which holds `*contents` before and after. False if
 * anything was wrong. */
static bool weld(Check *check, const Scenario *scenario, const Buffer *table, Batch batch,
                 Contents *contents) {
    const uint32_t n = batch.count;
    const Buffer *keys = check_input(check, "keys", batch.keys, n, sizeof(uint32_t));
    const Buffer *ids = check_input(check, "ids", batch.ids, n, sizeof(uint32_t));
    const Buffer *welded = check_output(check, "welded", n, sizeof(uint32_t));
    // In a nearly full table every key may have to go all the way round.
    const uint64_t probes = MIN((uint64_t)n * scenario->capacity, MOST_PROBES);
    if (!check_launch(
            check,
            &(Launch){.kernel = "weld",
                      .blocks = scenario->blocks,
                      .threads = scenario->threads,
                      .instruction_budget =
                          stream_budget(n, (Grid){scenario->blocks, scenario->threads}) +
                          100 * probes,
                      ARGUMENTS(arg_buffer(table), arg_u32(scenario->capacity), arg_buffer(keys),
                                arg_buffer(ids), arg_buffer(welded), arg_u32(n))}))
        return false;
    check_nobody_waits(check, "no-waiting");
    if (check_counts_cost(check)) judge_sharing(check, scenario, welded);
    batch.welded = check_read(check, welded);
    const Contents before = *contents;
    *contents = read_contents(check, table, scenario->capacity);
    return judge_table(check, &before, contents, &batch) &&
           judge_answers(check, contents, scenario->capacity, &batch);
}

/** Adds new keys to a table that is full of others, but for `hole_count` slots from `first_hole`.
 */
static void run_nearly_full(Check *check, const Scenario *scenario, uint32_t first_hole,
                            uint32_t hole_count) {
    const uint32_t capacity = scenario->capacity, n = scenario->vertices;
    check_case(check, scenario->item,
               "%u new key%s, and %u slots of which only %u from table[%u] on are empty", n,
               plural(n), capacity, hole_count, first_hole);
    Slot *slots = check_scratch(check, capacity, sizeof(Slot));
    for (uint32_t i = 0; i < capacity; i++)
        slots[i] = i - first_hole < hole_count ? (Slot){NONE, NONE} : (Slot){2 * i, i};
    uint32_t *keys = check_scratch(check, n, sizeof(uint32_t));
    for (uint32_t i = 0; i < n; i++) keys[i] = 1234567 + 2 * 7919 * i;
    const Buffer *table = check_state(check, "table", slots, capacity, sizeof(Slot));
    Contents contents = read_contents(check, table, capacity);
    weld(check, scenario, table, (Batch){keys, keys, NULL, n}, &contents);
}

static void run_scenario(Check *check, const Scenario *scenario) {
    const uint32_t n = scenario->vertices;
    const uint32_t capacity = scenario->capacity;
    check_case(check, scenario->item,
               "%u vertices, %u different key%s, %u slot%s, %u block%s of %u thread%s", n,
               scenario->distinct, plural(scenario->distinct), capacity, plural(capacity),
               scenario->blocks, plural(scenario->blocks), scenario->threads,
               plural(scenario->threads));
    const uint32_t salt = (uint32_t)random_next(check_random(check)) | 1;
    const bool is_regular = scenario->distinct == REGULAR_KEYS;
    Slot *empty = check_scratch(check, capacity, sizeof(Slot));
    for (uint32_t i = 0; i < capacity; i++) empty[i] = (Slot){NONE, NONE};
    const Buffer *table = check_state(check, "table", empty, capacity, sizeof(Slot));

    // The second batch shares half of its keys with the first, or all. Its ids are larger in some
    // cases and smaller in others, so neither the least nor the greatest id passes for the first.
    Contents contents = {0};
    for (uint32_t pass = 0; pass < 2; pass++) {
        const uint32_t first_key = scenario->repeats ? 0 : pass * (scenario->distinct / 2);
        const uint32_t first_id = pass == scenario->repeats ? 0 : 0x80000001U;
        if (!weld(check, scenario, table,
                  make_batch(check, scenario, is_regular ? 0 : salt, first_key, first_id),
                  &contents))
            return;
        if (pass == 1 && equals(scenario->item, "cheap-repeats") && check_counts_cost(check))
            judge_lookups(check, scenario, table);
    }
}

static const Scenario simulator_scenarios[] = {
    // item, capacity, distinct keys, vertices, blocks, threads, repeats
    {"one-id-a-key", 4, 1, 2, 2, 1, false},
    {"one-id-a-key", 16, 10, 64, 2, 32, false},
    {"one-id-a-key", 32, 20, 60, 2, 32, true},
    {"one-id-a-key", 101, 60, 333, 3, 50, false},
    {"one-id-a-key", 600, 100, 300, 1, 1024, false},
    {"full-table", 1, 2, 2, 1, 2, false},
    {"full-table", 7, 7, 30, 2, 8, true},
    {"full-table", 67, 66, 100, 2, 40, false},
    {"cheap-repeats", 512, 256, 300, 2, 64, true},
    {"cheap-repeats", 512, REGULAR_KEYS, 300, 2, 64, true},
    {0},
};

static const Scenario gpu_scenarios[] = {
    {"one-id-a-key", 64, 10, 100000, 200, 256, false},
    {"one-id-a-key", 300007, 160000, 960000, 500, 200, false},
    {"full-table", 2000, 2000, 20000, 40, 256, true},
    {"full-table", 1009, 3000, 20000, 40, 256, false},
    {"cheap-repeats", 1 << 18, 1 << 17, 1 << 19, 500, 256, true},
    {0},
};

static void run(Check *check) {
    const Scenario *scenario = check_on_gpu(check) ? gpu_scenarios : simulator_scenarios;
    for (; scenario->item; scenario++) run_scenario(check, scenario);
    while (check_under(check, "one-id-a-key", HARDSHIP_SIZE))
        run_scenario(check,
                     &(Scenario){"one-id-a-key", MOST_SLOTS, 50, MOST_VERTICES, 1, 1, false});
    // Only a kernel that starts at the key's home slot gets through so many in time.
    while (check_under(check, "cheap-repeats", HARDSHIP_SIZE))
        run_scenario(check, &(Scenario){"cheap-repeats", MOST_SLOTS, MOST_VERTICES, MOST_VERTICES,
                                        2200, 32, true});
    // Wherever the search starts, one of three holes lies most of the way round. Then there is
    // none.
    while (check_under(check, "full-table", HARDSHIP_SIZE))
        for (uint32_t third = 0; third <= 3; third++)
            run_nearly_full(check, &(Scenario){"full-table", MOST_SLOTS, 1, 1, 1, 1, false},
                            third * (MOST_SLOTS / 3), third < 3);
    // Most searches end at the first of these holes, so one thread can lose them all in turn.
    while (check_under(check, "full-table", HARDSHIP_LOST_SWAPS))
        run_nearly_full(check, &(Scenario){"full-table", 4000, 1400, 1400, 1400, 1, false}, 0,
                        1400);
    // With one key the threads meet at its slot, and with more, at the slots of other keys.
    for (uint32_t keys = 1; keys <= 6; keys += 5)
        while (check_under(check, "no-waiting", HARDSHIP_PAUSES))
            run_scenario(check, &(Scenario){"no-waiting", 13, keys, 6, 6, 1, true});
}

static void search(Check *check) {
    run_scenario(check, &(Scenario){"one-id-a-key", 4, 1, 2, 2, 1, false});
    run_scenario(check, &(Scenario){"full-table", 2, 2, 3, 3, 1, false});
}

static const char *const kernels[] = {
    "weld(Slot *table, unsigned capacity, const unsigned *keys, const unsigned *ids, "
    "unsigned *welded, unsigned n)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "one-id-a-key",
     .points = 4,
     .summary = "all vertices with one key get one id, with no race"},
    {.name = "no-waiting",
     .points = 2,
     .summary = "other blocks finish while a thread is paused",
     .needs = "one-id-a-key"},
    {.name = "full-table",
     .points = 2,
     .summary = "every slot can be used, and a key with no room gets NONE",
     .needs = "one-id-a-key"},
    {.name = "cheap-repeats",
     .points = 2,
     .summary = "a key that is in the table costs a few loads and no read-modify-write",
     .needs = "one-id-a-key"},
    {0},
};

DEFINE_LAB(.title = "A lock-free hash table", .kernels = kernels, .rubric = rubric,
           .forbidden_idioms = IDIOM_CAS_GUESS | IDIOM_VOLATILE_FLAG | IDIOM_VOLATILE_DATA,
           .run = run, .search = search, .benchmark = LAB_BENCHMARK);
