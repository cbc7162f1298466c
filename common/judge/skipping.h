/** @file
 * Leaves out the trials of a program that could only repeat an earlier one. Private.
 */
#ifndef JUDGE_SKIPPING_H
#define JUDGE_SKIPPING_H

#include "judge/trial.h"

/** Once trial `first` has run: marks those of the next `count - 1` that it stands for, and counts
 * them. */
uint32_t skip_equal_trials(const Trial *trials, Evidence *evidence, uint32_t first, uint32_t count);
/** Whether the second trial was skipped, and must be run after all. Two builds have given different
 * results, and only two equal runs can show which lines of output are mere noise, such as times. */
bool needs_twin(const Evidence *evidence, uint32_t count);

#endif
