/** @file
 * Names one execution that the search has found, as a short token that `--schedule` takes.
 */
#ifndef JUDGE_ITINERARY_H
#define JUDGE_ITINERARY_H

#include "sim/sim.h"

/** One launch of one build follows a route. All others run as under `serial`. */
typedef struct {
    uint32_t build;  ///< Its place among the builds.
    uint64_t launch; ///< Counted from 0 through the trial.
    Route route;
} Itinerary;

/** What every token starts with. */
#define TOKEN_PREFIX "search:"

/** Such as "search:aacabs2cbq". To free(). */
char *itinerary_token(const Itinerary *itinerary);
/** False if the text is no token. Free `route.turns.items` in any case. */
bool itinerary_from_token(const char *token, Itinerary *itinerary);

#endif
