/** @file
 * Puts one file through its lab's bats rubric, confined, and stores the outcome.
 */
#ifndef GRADE_RUN_JOB_H
#define GRADE_RUN_JOB_H

#include "grade/run/grading.h"

void job_run(const Grading *grading, const GradingJob *job, uint32_t slot, uint32_t seconds);
/** Stores that the job could not be judged this time. */
void job_give_up(const Grading *grading, const GradingJob *job, const char *reason);

#endif
