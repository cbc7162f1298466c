/** @file
 * Shares the run's memory among the trials that run side by side. Private.
 *
 * One trial at a time may be large, and hold all that a simulator may. The others share the rest,
 * and one that outgrows that waits until it can be the large one. So whether a trial fits never
 * depends on what else is running, and the large one can always go on.
 */
#ifndef JUDGE_ALLOWANCE_H
#define JUDGE_ALLOWANCE_H

#include "sim/sim.h"

typedef struct MemoryAllowance MemoryAllowance;

/** What one trial holds. Zero is nothing. */
typedef struct {
    uint64_t bytes;
} MemoryClaim;

MemoryAllowance *allowance_create(const Limits *limits);
void allowance_destroy(MemoryAllowance *allowance);
/** Sets the claim to `bytes`, once there is room. */
void allowance_claim(MemoryAllowance *allowance, MemoryClaim *claim, uint64_t bytes);

#endif
