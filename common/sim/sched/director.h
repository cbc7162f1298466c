/** @file
 * What a search learns of a guided launch as it runs, and how it stops one. Private.
 */
#ifndef SIM_SCHED_DIRECTOR_H
#define SIM_SCHED_DIRECTOR_H

#include "sim/weak/weak.h"

/** A choice of the guided scheduler is `member * MOST_VERSIONS + lag`. */
enum { CUE_COUNT = MOST_CAST * MOST_VERSIONS, WATCH_BITS = 21 };

/** A point at which the members of the cast stand before their next steps. */
typedef struct {
    uint64_t number;           ///< Of the choice.
    Intent intents[MOST_CAST]; ///< No `region` for a fence, and no `thread` for one that cannot go.
    uint32_t lags[MOST_CAST];  ///< As allowed_lags() gives them; 0 for one that cannot go.
    uint32_t usual;            ///< The member that goes on unless the route says otherwise.
    bool interrupts;           ///< To take another would be a switch.
    uint32_t taken;            ///< The choice that is about to be made.
} Crossing;

struct Director {
    /** False ends the launch here. */
    bool (*cross)(Director *director, Sim *sim, const Crossing *crossing);
    /** For each access that has been made to shared or global memory. */
    void (*see)(Director *director, const Intent *intent, const Access *access);
    void (*see_race)(Director *director, const Access *access, Record earlier);
    /** Just before the launch is cleared away. May be NULL. */
    void (*finish)(Director *director, Sim *sim);
};

/** The variable's bit in `Stage.watched`. */
static inline uint32_t watch_bit(Region *region) {
    if (!region->watch_bit) region->watch_bit = 1U << hash_string(0, region->name) % WATCH_BITS;
    return region->watch_bit;
}

/** Like sim_launch(), for a launch with a route. */
LaunchEnd launch_directed(Sim *sim, const SimLaunch *launch, Director *director);

#endif
