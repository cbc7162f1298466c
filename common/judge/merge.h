/** @file
 * Makes one result of the evidence of many trials. Private.
 */
#ifndef JUDGE_MERGE_H
#define JUDGE_MERGE_H

#include "judge/result.h"

// compare.c
/** "schedule warp", or "schedule warp, in the optimised build". To free(). */
char *describe_trial(const Trial *trial, const Trial *trials, uint32_t count);
/** Adds notes on host code that printed different things, or was stopped, in different trials. */
void compare_host_runs(const Trial *trials, const Evidence *evidence, uint32_t count,
                       Findings *notes);
/** Gives the `own_failure` of trial `failed` a cause, from the trials in which it did not fail. */
void explain_own_failure(const Trial *trials, Evidence *evidence, uint32_t count, uint32_t failed);

// merge.c
/** Whether reports need say which architecture a trial was for. */
static inline bool has_several_architectures(const Trial *trials, uint32_t count) {
    return trials[0].build->target.architecture != trials[count - 1].build->target.architecture;
}

/** Takes the findings out of `evidence` and `notes`. */
void merge_evidence(const Trial *trials, Evidence *evidence, uint32_t count, Findings *notes,
                    Result *result, Text *problem);
/** Lowers the marks of the items that failed. */
void merge_failures(const Evidence *evidence, Result *result);
/** Replaces the result's output. Takes over `source`. */
void adopt_output(Result *result, const Evidence *evidence, char *source);

#endif
