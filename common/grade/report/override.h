/** @file
 * Ties an override to the work that it was written for, so that it does not outlive a resubmission.
 */
#ifndef GRADE_REPORT_OVERRIDE_H
#define GRADE_REPORT_OVERRIDE_H

#include "grade/run/grading.h"

/** What a student handed in for one lab, or for the total, in this run and in the last. */
typedef struct {
    Digest key; ///< Names the student and the labs.
    char now[PIN_LENGTH + 1];
    char before[PIN_LENGTH + 1]; ///< Empty in a first run.
    bool is_gone;                ///< An earlier run had an answer, and this one has none.
} WorkRecord;

#define ALL_LABS UINT32_MAX

/** For one of the course's labs, or ALL_LABS. Brings the ledger up to date. */
WorkRecord work_record(Grading *grading, const Student *student, uint32_t lab);
/** Why the override may not be meant for this work; NULL if it is. `earned` is what the work gets
 * without it, as far as that is certain. */
const char *override_doubt(Grading *grading, const Adjustment *override, const WorkRecord *work,
                           Points earned);

#endif
