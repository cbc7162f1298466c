/** @file
 * A launch with the same kernel, arguments and memory as an earlier one has the same result. Timing
 * loops are full of those.
 *
 * The cheap test is that nothing has written its buffers since, and that it read none of those that
 * it wrote: then its results are still there. Failing that, the next run hashes what it is about to
 * touch and keeps what it leaves, so that a loop which resets its output is recognised too.
 */
#include <stdlib.h>

#include "sim/count/lines.h"
#include "sim/shortcuts/shortcuts.h"

enum {
    MOST_REPEATS = 256,
    MOST_KEPT_BYTES = 1 << 27,
    RANDOM_RUNS = 8, ///< Under a random schedule each run tries another order, so some are made.
};

/** What the launch did to one buffer. */
typedef struct {
    Region *region;
    Tally tally;
    Reach reach[2];
    uint64_t generation; ///< Just after it.
    uint64_t hash;       ///< Of all that it reached, just before it.
    uint8_t *results;    ///< The bytes that it wrote, and then their taints; or NULL.
    const Site *writer;
} Footprint;

struct Repeat {
    uint64_t key;
    VECTOR(Footprint) buffers;
    Work work;
    uint32_t runs;
    uint32_t profiled_as; ///< The place of its latest run in the profile.
    bool is_proven;
    bool is_hashed;
    bool has_results;
};

static size_t length_of(Reach reach) {
    return reach.begin < reach.end ? reach.end - reach.begin : 0;
}

/** Four sums at once, so that the multiplications overlap. */
static uint64_t hash_quickly(uint64_t hash, const uint8_t *bytes, size_t size) {
    uint64_t sums[4] = {hash, 1, 2, 3};
    size_t done = 0;
    for (; done + sizeof sums <= size; done += sizeof sums)
        for (size_t i = 0; i < COUNT_OF(sums); i++)
            sums[i] = hash_combine(sums[i], load_bytes(bytes + done + 8 * i, 8));
    return hash_bytes(hash_bytes(0, sums, sizeof sums), bytes + done, size - done);
}

static uint64_t hash_buffer(const Footprint *buffer) {
    const Reach *reach = buffer->reach;
    const Reach all = {MIN(reach[0].begin, reach[1].begin), MAX(reach[0].end, reach[1].end)};
    const Region *region = buffer->region;
    const uint64_t hash = hash_quickly(0, region->bytes + all.begin, length_of(all));
    return region->undefined ? hash_quickly(hash, region->undefined + all.begin, length_of(all))
                             : hash;
}

static void drop_results(Sim *sim, Repeat *repeat) {
    for (uint32_t i = 0; i < repeat->buffers.count; i++) {
        Footprint *buffer = &repeat->buffers.items[i];
        if (buffer->results) sim->shortcuts.kept_bytes -= 2 * length_of(buffer->reach[1]);
        free(buffer->results);
        buffer->results = NULL;
    }
    repeat->has_results = false;
}

static uint64_t key_of(const SimLaunch *launch) {
    uint64_t key = hash_combine(launch->kernel->number, launch->dynamic_shared_bytes);
    key = hash_bytes(hash_bytes(key, &launch->grid, sizeof(Dim3)), &launch->block, sizeof(Dim3));
    for (uint32_t i = 0; i < launch->kernel->parameters.count; i++)
        key = hash_bytes(key, launch->arguments[i], launch->kernel->parameters.items[i].size);
    return key;
}

static Repeat *place_of(const Sim *sim, uint64_t key) {
    return &sim->shortcuts.repeats[(key >> 32) % MOST_REPEATS];
}

Repeat *repeat_for(Sim *sim, const SimLaunch *launch) {
    if (!(sim->options.shortcuts & SHORTCUT_REPEATS) || launch->route || launch->grid_workspace ||
        sim->options.heat)
        return NULL;
    if (!sim->shortcuts.repeats) sim->shortcuts.repeats = allocate(MOST_REPEATS, sizeof(Repeat));
    const uint64_t key = key_of(launch);
    Repeat *repeat = place_of(sim, key);
    bool is_other = repeat->key != key;
    for (uint32_t i = 0; i < repeat->buffers.count; i++)
        is_other |= repeat->buffers.items[i].region->is_freed;
    if (!is_other) return repeat;
    drop_results(sim, repeat);
    free(repeat->buffers.items);
    *repeat = (Repeat){.key = key};
    return repeat;
}

static bool may_repeat(const Sim *sim, const Repeat *repeat) {
    const Schedule schedule = sim->options.schedule;
    const bool is_random =
        schedule == SCHEDULE_RANDOM || schedule == SCHEDULE_SPLIT || schedule == SCHEDULE_STALE;
    return repeat->runs >= (is_random && !repeat->is_proven ? RANDOM_RUNS : 1);
}

static bool is_still_there(const Repeat *repeat) {
    for (uint32_t i = 0; i < repeat->buffers.count; i++) {
        const Footprint *buffer = &repeat->buffers.items[i];
        if (buffer->region->is_freed || buffer->region->is_host_visible ||
            buffer->generation != buffer->region->generation ||
            (length_of(buffer->reach[0]) && length_of(buffer->reach[1])))
            return false;
    }
    return true;
}

bool sim_would_repeat(const Sim *sim, const SimLaunch *launch) {
    if (!(sim->options.shortcuts & SHORTCUT_REPEATS) || !sim->shortcuts.repeats) return false;
    const Repeat *repeat = place_of(sim, key_of(launch));
    if (repeat->key != key_of(launch) || !may_repeat(sim, repeat)) return false;
    bool is_alike = repeat->has_results;
    for (const Footprint *buffer = repeat->buffers.items;
         is_alike && buffer < repeat->buffers.items + repeat->buffers.count; buffer++)
        is_alike = !buffer->region->is_freed && buffer->hash == hash_buffer(buffer);
    return is_alike || is_still_there(repeat);
}

/** Hashes the buffers as they are now. True if they are as before the latest run. */
static bool hash_buffers(Repeat *repeat) {
    bool is_alike = repeat->has_results;
    // A loop whose data changes every time should not pay for hashing every time.
    repeat->is_hashed =
        repeat->has_results || repeat->runs <= RANDOM_RUNS || !(repeat->runs & (repeat->runs - 1));
    for (uint32_t i = 0; repeat->is_hashed && i < repeat->buffers.count; i++) {
        Footprint *buffer = &repeat->buffers.items[i];
        const uint64_t hash = hash_buffer(buffer);
        is_alike &= hash == buffer->hash;
        buffer->hash = hash;
    }
    repeat->is_hashed &= repeat->runs <= RANDOM_RUNS || !(repeat->runs & (repeat->runs - 1));
    return is_alike;
}

static void put_results_back(Footprint *buffer) {
    Region *region = buffer->region;
    const size_t length = length_of(buffer->reach[1]);
    if (!length) return;
    memcpy(region->bytes + buffer->reach[1].begin, buffer->results, length);
    if (region->undefined)
        memcpy(region->undefined + buffer->reach[1].begin, buffer->results + length, length);
    buffer->generation = ++region->generation;
}

bool repeat_launch(Sim *sim, Repeat *repeat) {
    const bool is_there = may_repeat(sim, repeat) && is_still_there(repeat);
    if (!is_there && !(repeat->runs && hash_buffers(repeat) && may_repeat(sim, repeat)))
        return false;
    for (uint32_t i = 0; i < repeat->buffers.count; i++) {
        Footprint *buffer = &repeat->buffers.items[i];
        Region *region = buffer->region;
        if (!is_there) put_results_back(buffer);
        begin_tally(sim, region);
        *region->tally = buffer->tally;
        memcpy(region->reach, buffer->reach, sizeof region->reach);
        if (length_of(buffer->reach[1])) region->writer = buffer->writer;
    }
    sim->count.work = repeat->work;
    if (sim->options.profile) profile_repeat_launch(sim, repeat->profiled_as);
    return true;
}

static bool reaches_the_same(const Sim *sim, const Repeat *repeat) {
    bool is_same = sim->count.tallied.count == repeat->buffers.count;
    for (uint32_t i = 0; is_same && i < repeat->buffers.count; i++) {
        const Footprint *buffer = &repeat->buffers.items[i];
        is_same = buffer->region->counter &&
                  memcmp(buffer->reach, buffer->region->reach, sizeof buffer->reach) == 0;
    }
    return is_same;
}

static bool keep_results(Sim *sim, Footprint *buffer) {
    const Region *region = buffer->region;
    const size_t length = length_of(buffer->reach[1]);
    if (!length) return true;
    if (sim->shortcuts.kept_bytes + 2 * length > MOST_KEPT_BYTES || region->took_undefined)
        return false;
    sim->shortcuts.kept_bytes += 2 * length;
    buffer->results = memcpy(allocate(2, length), region->bytes + buffer->reach[1].begin, length);
    if (region->undefined)
        memcpy(buffer->results + length, region->undefined + buffer->reach[1].begin, length);
    return true;
}

void remember_launch(Sim *sim, Repeat *repeat, bool is_proven) {
    drop_results(sim, repeat);
    repeat->has_results = repeat->is_hashed && reaches_the_same(sim, repeat);
    if (!repeat->has_results) repeat->buffers.count = 0;
    for (uint32_t i = 0; !repeat->has_results && i < sim->count.tallied.count; i++)
        PUSH(repeat->buffers, (Footprint){.region = sim->count.tallied.items[i]});
    for (uint32_t i = 0; i < repeat->buffers.count; i++) {
        Footprint *buffer = &repeat->buffers.items[i];
        const Region *region = buffer->region;
        buffer->tally = *region->tally;
        buffer->generation = region->generation;
        buffer->writer = region->writer;
        memcpy(buffer->reach, region->reach, sizeof buffer->reach);
        repeat->has_results = repeat->has_results && keep_results(sim, buffer);
    }
    repeat->work = sim->count.work;
    if (sim->options.profile) repeat->profiled_as = sim->options.profile->launches.count - 1;
    repeat->is_proven = is_proven;
    repeat->is_hashed = false;
    repeat->runs++;
}

void forget_launch(Repeat *repeat) {
    repeat->key = ~repeat->key;
}

void repeats_free(Sim *sim) {
    for (uint32_t i = 0; sim->shortcuts.repeats && i < MOST_REPEATS; i++) {
        drop_results(sim, &sim->shortcuts.repeats[i]);
        free(sim->shortcuts.repeats[i].buffers.items);
    }
    free(sim->shortcuts.repeats);
}
