/** @file
 * Makes the builds that a subject is judged on. Private.
 */
#ifndef JUDGE_BUILDS_H
#define JUDGE_BUILDS_H

#include "judge/judge.h"

/** Zero is the empty one. */
typedef struct {
    StagedRecipe staged;
    VECTOR(Build) builds; ///< For each architecture in rising order: `-G`, then optimised.
    bool is_for_profile;
    Build for_play; ///< For the page only: the first again, with its variables kept.
} BuildSet;

/** False if there is nothing to run; the result or the problem then says why. */
bool builds_make(BuildSet *set, const Subject *subject, const Settings *settings, Result *result,
                 Text *problem);
void builds_free(BuildSet *set, const Subject *subject);

/** Whether nvcc passed. If it only ran out of something, `problem` becomes the result's refusal. */
bool take_nvcc_status(Status status, Result *result, Text *problem);

#endif
