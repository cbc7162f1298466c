/** @file
 * Seeded random numbers (SplitMix64): the same on every machine, so verdicts are too.
 */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t state; ///< Any value is a good seed.
} Random;

static inline uint64_t random_next(Random *random) {
    uint64_t mixed = random->state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return mixed ^ mixed >> 31;
}

/** A number from 0 up to, but not including, `bound`. */
static inline uint32_t random_below(Random *random, uint32_t bound) {
    return (uint32_t)((random_next(random) >> 32) * bound >> 32);
}

/** A number from `low` to `high`, both included. */
static inline int32_t random_between(Random *random, int32_t low, int32_t high) {
    const uint64_t span = (uint64_t)((int64_t)high - low) + 1;
    return (int32_t)(low + (int64_t)((random_next(random) >> 32) * span >> 32));
}

/** A number in [0, 1). */
static inline double random_unit(Random *random) {
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

/** Folds `value` into a running hash. */
static inline uint64_t hash_combine(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

static inline uint64_t hash_string(uint64_t hash, const char *string) {
    for (; *string; string++) hash = hash_combine(hash, (uint8_t)*string);
    return hash;
}

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t done = 0; done < size; done += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + done,
               size - done < sizeof word ? size - done : sizeof word);
        hash = hash_combine(hash, word);
    }
    return hash;
}

#endif
