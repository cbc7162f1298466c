/** @file
 * Runs the jobs that have no outcome yet, each in a process of its own, several at a time.
 */
#ifndef GRADE_RUN_POOL_H
#define GRADE_RUN_POOL_H

#include "grade/run/grading.h"

typedef struct {
    Shard shard;
    uint32_t workers;
    uint32_t time_budget; ///< Seconds for all the jobs together; 0 for no limit.
    ConfinementKind confinement;
} PoolSettings;

/** Afterwards every job of the shard has an outcome. */
void pool_run(Grading *grading, const PoolSettings *settings);

#endif
