/** @file
 * What the toolkit's own device code may rely on. Private.
 */
#ifndef SIM_EXPLAIN_TOOLKIT_H
#define SIM_EXPLAIN_TOOLKIT_H

#include "sim/explain/pair.h"

/** For the site of an access, as it is made. */
void allow_for_toolkit(const Sim *sim, Site *site);
/** Whether the launch's blocks must start in the order of their numbers. */
bool starts_in_order(const Sim *sim);
/** Whether the two are a block's read of its input, and a write over it that does no harm. */
bool is_work_in_place(const RacingPair *pair);

#endif
