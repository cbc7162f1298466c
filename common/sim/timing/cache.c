#include "sim/timing/cache.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "sim/count/traffic.h"

enum { WAYS = 4 };

void cache_reset(LineCache *cache, uint32_t bytes) {
    free(cache->lines);
    *cache =
        (LineCache){allocate(bytes / LINE_BYTES, sizeof(CachedLine)), bytes / LINE_BYTES / WAYS};
}

CachedLine *cache_find(const LineCache *cache, uint64_t number, CachedLine *evicted) {
    // Neighbouring lines get neighbouring sets, from a start that depends on the higher bits.
    const uint64_t start = hash_combine(0, number >> __builtin_ctz(cache->set_count)) >> 32;
    CachedLine *set = &cache->lines[WAYS * ((start + number) & (cache->set_count - 1))];
    uint32_t way = 0;
    while (way < WAYS - 1 && set[way].number != number) way++;
    const CachedLine found = set[way];
    for (; way; way--) set[way] = set[way - 1];
    const CachedLine empty = {.number = number & (UINT64_MAX >> 22)};
    *evicted = found.number == number ? empty : found;
    *set = found.number == number ? found : empty;
    return set;
}
