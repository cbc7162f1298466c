/** @file
 * Ends a launch as soon as it is known that it will not end within the limit. Private.
 */
#ifndef SIM_FORESEE_FORECAST_H
#define SIM_FORESEE_FORECAST_H

#include "sim/sched/scheduler.h"

/** At a review. `thread` has had the latest turn. */
void forecast_launch(Scheduler *scheduler, const Thread *thread);
/** For a launch that has passed the limit with no forecast. */
void refuse_long_launch(Scheduler *scheduler, const Thread *thread);

#endif
