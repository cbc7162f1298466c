/** @file
 * Watches trials as they run: shows their progress and their errors, keeps them within the run's
 * memory, and decides when enough has been checked.
 */
#ifndef JUDGE_VIGIL_H
#define JUDGE_VIGIL_H

#include "judge/result.h"
#include "judge/settings.h"

/** The vigils of all trials of one judgement. */
typedef struct Vigils Vigils;

/** Gives each trial its `vigil`. */
Vigils *vigils_begin(Trial *trials, uint32_t count, const Settings *settings, bool has_rubric);
/** How many trials, from the first, may still count. It only falls, and once the trials below it
 * have ended, it is the same however they were timed. */
uint32_t vigils_needed(Vigils *vigils);
/** For the run with effects, which the trials from 1 follow. */
void vigils_begin_real_run(Vigils *vigils);
/** Says in `result` what was left unchecked, if anything was, and frees the vigils. */
void vigils_end(Vigils *vigils, Result *result);
/** Makes the result that of an interrupted run, which is never a pass. */
void mark_interrupted(Result *result, const char *message);

void vigil_begin_trial(Vigil *vigil);
/** For one that another stands for. */
void vigil_skip_trial(Vigil *vigil, const Evidence *evidence);
void vigil_end_trial(Vigil *vigil, const Evidence *evidence);

// For a subject. `vigil` may be NULL, for a run that nobody watches.
SimMonitor *vigil_monitor(Vigil *vigil);
/** The subject starts from its beginning, as it may several times in a trial. */
void vigil_begin_run(Vigil *vigil);
/** Counts `work` that is no launch's, in instructions, and looks for an error among `findings`.
 * False if the run is to stop. */
bool vigil_goes_on(Vigil *vigil, uint64_t work, const Findings *findings);
/** For each follower in turn, once all of them have run a launch. */
void vigil_end_following(Vigil *vigil, const Findings *findings);
/** Whether the trial has turned out not to count, so that it may be dropped at any moment. */
bool vigil_is_needless(Vigil *vigil);

#endif
