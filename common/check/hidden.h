/** @file
 * What may be told of a hidden case. Private.
 */
#ifndef CHECK_HIDDEN_H
#define CHECK_HIDDEN_H

#include "judge/trial.h"

#define HIDDEN_FAILURE "a hidden case fails"

/** Adds to `evidence` what a student may learn from `secret`, but for its failures of items. */
void tell_of_hidden_cases(Evidence *evidence, const Evidence *secret);

#endif
