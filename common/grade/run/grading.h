/** @file
 * One run of `lab grade`: what was asked for, and the jobs that follow from it.
 */
#ifndef GRADE_RUN_GRADING_H
#define GRADE_RUN_GRADING_H

#include "grade/intake/roster.h"
#include "grade/run/confinement.h"
#include "grade/run/ledger.h"

/** One file to put through one lab's rubric. Students who hand in the same bytes share a job. */
typedef struct {
    Digest key;
    const LabAnswer *answer;
    uint32_t lab; ///< An index into the course's labs.
} GradingJob;

typedef struct {
    const char *out;
    Workbook workbook;
    Course course;
    Download download;
    Roster roster;
    GradingLedger ledger; ///< Open only while the reports are written.
    Kit kit;
    Confinement confinement;
    VECTOR(GradingJob) jobs; ///< Sorted by key, so in the same order on every machine.
} Grading;

/** Part `index` of `count`, counted from 1. */
typedef struct {
    uint32_t index;
    uint32_t count;
} Shard;

const LabAnswer *grading_answer(const Grading *grading, const Student *student, uint32_t lab);
/** The job for an answer that was chosen. */
GradingJob grading_job(const Grading *grading, const LabAnswer *answer, uint32_t lab);
void grading_plan(Grading *grading);
/** Where the job's outcome is stored, to free(). */
char *job_outcome_path(const Grading *grading, const GradingJob *job);
/** The seed of the checker's inputs. It follows from the course's seed and the file, so that
 * feedback can show it: it reveals nothing of the course's, and is void once the file is changed.
 */
uint32_t job_seed(const Grading *grading, const GradingJob *job);

#endif
