/** @file
 * A hash table from 64-bit keys to numbers.
 */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdint.h>

typedef struct {
    uint64_t key;
    uint32_t value;
    uint32_t is_used;
} MapEntry;

/** Zero is the empty one; free `entries` when done. */
typedef struct {
    MapEntry *entries;
    uint32_t count;
    uint32_t capacity;
} Map;

/** 0 for a key that is not there. */
uint32_t map_get(const Map *map, uint64_t key);
/** Where the key's value is, which starts as 0. The pointer lasts until the next call. */
uint32_t *map_place(Map *map, uint64_t key);
void map_clear(Map *map);

#endif
