/** @file
 * Counts the memory that a simulator holds, against LIMIT_TOTAL_MEMORY. Private.
 *
 * It counts what grows with the program: device memory in use, shadow memory, clocks, stacks and
 * the log of blocks. The counts are of sizes asked for, so they are the same on any machine.
 */
#ifndef SIM_EXEC_FOOTPRINT_H
#define SIM_EXEC_FOOTPRINT_H

#include "sim/machine.h"

void footprint_begin(Sim *sim);
void footprint_end(Sim *sim);
/** Claims more from the monitor if need be. Past the limit it refuses, and ends any launch. */
void footprint_review(Sim *sim);

/** For memory that stays until the simulator is destroyed. */
static inline void footprint_add(Sim *sim, uint64_t bytes) {
    MemoryUse *footprint = &sim->exec.footprint;
    footprint->bytes += bytes;
    if (RARELY(footprint->bytes > footprint->next_review)) footprint_review(sim);
}

/** For memory that goes with the region. */
static inline void footprint_add_to(Sim *sim, Region *region, uint64_t bytes) {
    region->footprint += bytes;
    footprint_add(sim, bytes);
}

/** This many of the region's own bytes are written or read, perhaps for the first time. */
static inline void footprint_use(Sim *sim, Region *region, uint64_t bytes) {
    bytes = MIN(bytes, region->size - region->bytes_used);
    region->bytes_used += bytes;
    footprint_add_to(sim, region, region->undefined ? 2 * bytes : bytes);
}

static inline void footprint_release(Sim *sim, Region *region) {
    sim->exec.footprint.bytes -= region->footprint;
    region->footprint = region->bytes_used = 0;
}

/** A stack may come to need as much again, to follow undefined values. */
static inline uint64_t stack_footprint(uint64_t capacity) {
    return 2 * capacity;
}

#endif
