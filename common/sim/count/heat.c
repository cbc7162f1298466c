#include "sim/heat.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "sim/count/count.h"

/** A place in a hash table of elements; free while `count` is 0. */
struct HeatCount {
    uint64_t array; ///< Its address, which all blocks' copies of a shared variable have in common.
    uint64_t element;
    uint64_t count;
    const char *name;
    uint64_t length;
    bool is_shared;
};

static HeatCount *place_for(const Run *run, uint64_t array, uint64_t element) {
    const uint64_t mask = run->count.heat_capacity - 1;
    for (uint64_t place = hash_combine(hash_combine(0, array), element);; place++) {
        HeatCount *entry = &run->count.heat_counts[place & mask];
        if (!entry->count || (entry->array == array && entry->element == element)) return entry;
    }
}

static void grow(Run *run) {
    HeatCount *old = run->count.heat_counts;
    const uint64_t old_capacity = run->count.heat_capacity;
    run->count.heat_capacity = MAX(2 * old_capacity, 64);
    run->count.heat_counts = allocate(run->count.heat_capacity, sizeof *old);
    for (uint64_t i = 0; i < old_capacity; i++)
        if (old[i].count) *place_for(run, old[i].array, old[i].element) = old[i];
    free(old);
}

void heat_count(Access access) {
    Run *run = &access.sim->run;
    const Region *region = access.region;
    if (2 * run->count.heat_used >= run->count.heat_capacity) grow(run);
    const uint64_t size = region->element_size ? region->element_size : access.size;
    HeatCount *entry = place_for(run, region->address, access.offset / size);
    if (!entry->count) {
        run->count.heat_used++;
        *entry = (HeatCount){.array = region->address,
                             .element = access.offset / size,
                             .name = region->name,
                             .length = round_up(region->size, size) / size,
                             .is_shared = region->is_shared};
    }
    entry->count++;
}

static int by_place(const void *left, const void *right) {
    const HeatCount *a = left;
    const HeatCount *b = right;
    if (a->array != b->array) return a->array < b->array ? -1 : 1;
    return (a->element > b->element) - (a->element < b->element);
}

static HeatArray summarise(const HeatCount *counts, uint64_t count) {
    HeatArray array = {
        .name = copy_string(counts->name), .is_shared = counts->is_shared, .elements_hit = count};
    for (uint64_t i = 0; i < count; i++) array.length = MAX(array.length, counts[i].length);
    array.elements_per_cell = round_up(array.length, MOST_HEAT_CELLS) / MOST_HEAT_CELLS;
    for (uint64_t i = 0; i < array.length; i += array.elements_per_cell) PUSH(array.cells, 0);
    uint64_t most = 0;
    for (uint64_t i = 0; array.cells.count && i < count; i++) {
        uint64_t *cell = &array.cells.items[counts[i].element / array.elements_per_cell];
        *cell = MAX(*cell, counts[i].count);
        array.atomics += counts[i].count;
        if (counts[i].count > most) array.hottest_element = counts[i].element;
        most = MAX(most, counts[i].count);
    }
    return array;
}

static void array_free(HeatArray *array) {
    free(array->name);
    free(array->cells.items);
}

static void map_free(HeatMap *map) {
    for (uint32_t i = 0; i < map->arrays.count; i++) array_free(&map->arrays.items[i]);
    free(map->arrays.items);
    free(map->kernel);
    free(map->label);
}

static void add_array(HeatMap *map, HeatArray array) {
    map->atomics += array.atomics;
    PUSH(map->arrays, array);
    HeatArray *all = map->arrays.items;
    uint32_t place = map->arrays.count - 1;
    for (; place && all[place - 1].atomics < array.atomics; place--) all[place] = all[place - 1];
    all[place] = array;
    if (map->arrays.count <= MOST_HEAT_ARRAYS) return;
    array_free(&all[--map->arrays.count]);
    map->arrays_left_out++;
}

static void drop_map(Heat *heat, uint32_t index) {
    HeatMap *map = &heat->launches.items[index];
    map_free(map);
    memmove(map, map + 1, (--heat->launches.count - index) * sizeof *map);
}

static void add_map(Heat *heat, HeatMap map) {
    for (uint32_t i = 0; i < heat->launches.count; i++) {
        const HeatMap *old = &heat->launches.items[i];
        if (!equals(old->kernel, map.kernel) || !equals(old->label, map.label)) continue;
        if (old->atomics >= map.atomics) {
            map_free(&map);
            return;
        }
        drop_map(heat, i);
        break;
    }
    PUSH(heat->launches, map);
    HeatMap *all = heat->launches.items;
    uint32_t place = heat->launches.count - 1;
    for (; place && all[place - 1].atomics < map.atomics; place--) all[place] = all[place - 1];
    all[place] = map;
    if (heat->launches.count > MOST_HEAT_MAPS) drop_map(heat, MOST_HEAT_MAPS);
}

void heat_end_launch(Sim *sim) {
    Run *run = &sim->run;
    sim->options.heat->schedule = schedule_name(sim->options.schedule);
    if (!run->count.heat_counts) return;
    HeatCount *counts = run->count.heat_counts;
    uint64_t count = 0;
    for (uint64_t i = 0; i < run->count.heat_capacity; i++)
        if (counts[i].count) counts[count++] = counts[i];
    qsort(counts, count, sizeof *counts, by_place);

    HeatMap map = {.kernel = copy_string(run->launch.kernel->name), .blocks = run->block_count};
    map.label = run->launch.label
                    ? copy_string(run->launch.label)
                    : format_string("%" PRIu64 " block%s of %u thread%s", run->block_count,
                                    run->block_count == 1 ? "" : "s", run->block_threads,
                                    run->block_threads == 1 ? "" : "s");
    for (uint64_t first = 0, end = 0; first < count; first = end) {
        while (end < count && counts[end].array == counts[first].array) end++;
        add_array(&map, summarise(counts + first, end - first));
    }
    free(counts);
    add_map(sim->options.heat, map);
}

void heat_free(Heat *heat) {
    for (uint32_t i = 0; i < heat->launches.count; i++) map_free(&heat->launches.items[i]);
    free(heat->launches.items);
    *heat = (Heat){0};
}
