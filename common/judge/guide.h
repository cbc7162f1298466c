/** @file
 * Stands by a trial's simulators, and searches its launches or steers one of them. Private.
 */
#ifndef JUDGE_GUIDE_H
#define JUDGE_GUIDE_H

#include "base/map.h"
#include "judge/judge.h"

typedef enum {
    GUIDE_SCOUTS,  ///< Searches each launch, and lets it run as under `serial`.
    GUIDE_STEERS,  ///< Follows its itinerary.
    GUIDE_WATCHES, ///< For a trial that cannot be run again: steers at once to any fault it finds.
    GUIDE_PLAYS,   ///< Makes the game of its itinerary's launch and stage.
} GuideMode;

typedef struct {
    uint64_t launch;
    char *label; ///< The launch's; may be NULL.
    Survey survey;
} SearchedLaunch;

struct Guide {
    GuideMode mode;
    SearchOptions options; ///< The budget is what is left.
    uint64_t launch_count; ///< In this run of the subject, like `instructions`.
    uint64_t instructions;
    Itinerary itinerary; ///< It does not own the turns.
    VECTOR(SearchedLaunch) searched;
    Map repeats; ///< How often a kernel has been searched on a grid.
    SearchTotals totals;
    Game *game;
};

/** An ending that is to be judged, by running the subject again. */
typedef struct {
    const SearchedLaunch *searched;
    const Ending *ending;
} Attempt;

typedef VECTOR(Attempt) Attempts;

// guide.c
Guide guide_for(const Subject *subject, uint32_t build);
/** One run of the subject, in the guide's mode. */
void guide_run(Subject *subject, const Trial *trial, Evidence *evidence);
void guide_run_attempt(Subject *subject, const Trial *trial, Attempt attempt, Evidence *evidence);
/** The endings that there is time to judge, the simplest first. Gives the fewest switches
 * and stale reads of one that is left out, or UINT32_MAX. */
uint32_t guide_list_attempts(const Guide *guide, const Subject *subject, Attempts *attempts);
/** For host code that an effect has stopped after so many launches. The rest are searched as they
 * come. */
void guide_watch_from(Guide *guide, uint64_t launch_count);
void guide_forget(Guide *guide);

// search.c
/** Takes the place of `subject->run` for a trial that has a guide. */
void run_search(Subject *subject, const Trial *trial, bool has_rubric, Evidence *evidence);
/** Gives its errors the token of the guide's itinerary. */
void stamp_token(Evidence *evidence, const Guide *guide);

// game.c
void make_game(Subject *subject, const Build *build, uint64_t seed, Game *game);

#endif
