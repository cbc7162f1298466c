/** @file
 * What a profiled launch has cost, line by line, and the estimate of its time on a card.
 */
#ifndef SIM_PROFILE_H
#define SIM_PROFILE_H

#include <stdbool.h>

#include "base/memory.h"
#include "ptx/form.h"
#include "sim/tally.h"

/** The card whose counters are foretold, and whose time is estimated. */
#define PROFILED_CARD "NVIDIA H200"
enum { PROFILED_ARCHITECTURE = 90, PROFILED_MULTIPROCESSORS = 132 };

typedef enum { GLOBAL_MEMORY, SHARED_MEMORY, MEMORY_SPACE_COUNT } MemorySpace;

/** What a launch may be waiting for. */
typedef enum {
    RESOURCE_MEMORY,       ///< The bandwidth of the card's memory.
    RESOURCE_CACHE,        ///< That of the L2 cache.
    RESOURCE_ADDRESS,      ///< The queue at the busiest few addresses.
    RESOURCE_WAVEFRONTS,   ///< A multiprocessor's one way to shared memory and the L1 cache.
    RESOURCE_INSTRUCTIONS, ///< Its rate of instructions.
    RESOURCE_BLOCKS,       ///< The rate at which blocks can start.
    RESOURCE_LATENCY,      ///< None of those is busy: warps wait for answers.
    RESOURCE_LAUNCH,       ///< It is over sooner than it takes to start.
    RESOURCE_COUNT
} Resource;

/** One request of one warp, to draw. */
typedef struct {
    const char *variable;
    uint32_t lanes; ///< A bit for each that takes part.
    uint32_t size;
    uint32_t pieces, fewest;
    uint64_t offsets[32]; ///< From the variable's start.
} WarpSample;

typedef struct {
    const char *file; ///< NULL if no line of the user's is known.
    uint32_t line;
    Traffic traffic[MEMORY_SPACE_COUNT][ACCESS_KIND_COUNT];
    const WarpSample *costliest[MEMORY_SPACE_COUNT][ACCESS_KIND_COUNT]; ///< Or NULL.
    uint64_t busiest_address; ///< The most of its atomics that reached one address.
    uint64_t failed_cas;
    uint64_t strays;       ///< Accesses outside every variable, where those are forgiven.
    uint64_t instructions; ///< Once for each warp. 0 if the estimate is rough.
    uint64_t lane_instructions;
    uint32_t forms;               ///< Bit `1 << kind` for each FormKind among its accesses.
    double share[RESOURCE_COUNT]; ///< Of the launch's use of each, from 0 to 1.
} LineProfile;

typedef struct {
    double nanoseconds;          ///< From its first block to its last, without the launch itself.
    double busy[RESOURCE_COUNT]; ///< For what part of that time each is.
    Resource bottleneck;
    double warps; ///< Resident on a multiprocessor, of the 64 that it can hold.
    /** It ran thread by thread, which gives the rates' limits but not the waiting. */
    bool is_rough;
    bool has_stalled; ///< Rough because, run all at once, its warps only waited.
} Estimate;

typedef struct {
    const char *kernel;
    const char *arguments; ///< "cells, 100, 128000".
    const char *label;     ///< The checker's name for its case; or NULL.
    uint32_t grid[3], block[3];
    const LineProfile *lines; ///< By file and line. Launches that repeat another share them.
    uint32_t line_count;
    Traffic traffic[MEMORY_SPACE_COUNT][ACCESS_KIND_COUNT];
    Estimate estimate;
} LaunchProfile;

/** Zero is the empty one. */
typedef struct {
    VECTOR(LaunchProfile) launches;
    Arena arena;
} Profile;

void profile_free(Profile *profile);
/** The time between two events round so many launches and fills, which keep the card busy for
 * `nanoseconds` together. */
double estimate_between_events(double nanoseconds, uint32_t launches, uint32_t fills,
                               double filled_bytes);

#endif
