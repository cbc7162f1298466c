#include "base/map.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"

enum { FIRST_CAPACITY = 16 };

static MapEntry *probe(const Map *map, uint64_t key) {
    uint32_t place = (uint32_t)(hash_combine(0, key) >> 32) & (map->capacity - 1);
    while (map->entries[place].is_used && map->entries[place].key != key)
        place = (place + 1) & (map->capacity - 1);
    return &map->entries[place];
}

uint32_t map_get(const Map *map, uint64_t key) {
    return map->count ? probe(map, key)->value : 0;
}

uint32_t *map_place(Map *map, uint64_t key) {
    if (2 * map->count >= map->capacity) {
        const Map old = *map;
        map->capacity = MAX(2 * old.capacity, FIRST_CAPACITY);
        map->entries = allocate(map->capacity, sizeof(MapEntry));
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.entries[i].is_used) *probe(map, old.entries[i].key) = old.entries[i];
        free(old.entries);
    }
    MapEntry *entry = probe(map, key);
    map->count += !entry->is_used;
    *entry = (MapEntry){key, entry->value, 1};
    return &entry->value;
}

void map_clear(Map *map) {
    free(map->entries);
    *map = (Map){0};
}
