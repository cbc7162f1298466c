/** @file
 * Which lines a cache holds. It keeps no data. Private.
 */
#ifndef SIM_TIMING_CACHE_H
#define SIM_TIMING_CACHE_H

#include <stdint.h>

typedef struct {
    uint64_t number : 42;
    uint64_t visitor : 12; ///< The low bits of the latest block to queue for it.
    uint64_t visitors : 2; ///< How often that has changed.
    uint64_t present : 4;  ///< A bit for each sector.
    uint64_t changed : 4;
} CachedLine;

/** Zero is one that has no room yet; free `lines` when done. */
typedef struct {
    CachedLine *lines;
    uint32_t set_count;
} LineCache;

/** Empties it, and gives it that size, which is a power of two. */
void cache_reset(LineCache *cache, uint32_t bytes);
/** A line that it did not hold has no sectors, and takes the place of `*evicted`. */
CachedLine *cache_find(const LineCache *cache, uint64_t number, CachedLine *evicted);

#endif
