/** @file
 * The search: runs one launch in many orders, with stale values, and lists the ways it can end.
 */
#ifndef SIM_SEARCH_H
#define SIM_SEARCH_H

#include "sim/game.h"
#include "sim/sim.h"

/** What a search has covered. */
typedef struct {
    uint64_t executions; ///< Those that differ in what some access saw, or in the order of writes.
    bool is_complete;    ///< There are no others.
    bool cuts_waits;     ///< A waiting loop that never repeats itself was followed a few laps only.
    uint32_t bound;      ///< If not complete: it covered this many switches and stale reads.
} Coverage;

/** One state in which a launch can leave memory, and the simplest way there. */
typedef struct {
    Route route; ///< For `SimLaunch.route`.
    uint32_t switches;
    uint32_t stale_reads;
    uint64_t digest;
    uint32_t found_as; ///< Its place in the order of finding.
    bool has_fault;    ///< The simulator finds an error on the way.
} Ending;

/** Zero is the empty one. */
typedef struct {
    VECTOR(Ending) endings; ///< The simplest first.
    VECTOR(Stage) stages;   ///< One of each kind that was explored.
    Coverage coverage;
    uint64_t work; ///< What the search has used of its budget.
} Survey;

typedef struct {
    uint64_t budget; ///< In instructions. Starting an execution counts as a few thousand.
    bool goes_past_faults;
    bool is_for_play; ///< Casts fit a Game, and take turns even where their order cannot matter.
} SearchOptions;

/** Searches from the memory that `sim` holds now, and changes none of it. There are no endings if
 * the launch is too long to search. */
Survey sim_search(const Sim *sim, const SimLaunch *launch, const SearchOptions *options);
/** Likewise for one stage, whose states it puts in `game`. Those that end it are unjudged. */
Survey sim_play(const Sim *sim, const SimLaunch *launch, const SearchOptions *options,
                const Stage *stage, Game *game);
Route route_copy(const Route *route);
void survey_free(Survey *survey);

#endif
