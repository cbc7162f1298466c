/** @file
 * One student's marks. Every report is made from these, a student at a time.
 */
#ifndef GRADE_REPORT_SHEET_H
#define GRADE_REPORT_SHEET_H

#include "grade/run/grading.h"
#include "grade/run/outcome.h"

typedef enum {
    LAB_GRADED,
    LAB_MISSING,
    LAB_UNTOUCHED,
    LAB_REVIEW, ///< A person must decide. It has no mark, and the student has no total.
    LAB_OVERRIDDEN,
    LAB_STANDING_COUNT
} LabStanding;

typedef struct {
    const WorkbookLab *lab;
    const LabAnswer *answer;
    LabStanding standing;
    Points earned; ///< Under review, what is certain so far.
    Points possible;
    const char *remark;    ///< Why, unless it was simply graded.
    RubricOutcome outcome; ///< Its items are NULL if nothing was run.
} LabMark;

typedef struct {
    const Student *student;
    LabMark *labs;
    uint32_t lab_count;
    Points earned;
    Points possible;
    bool under_review;
    bool late;
} Sheet;

Sheet sheet_make(const Grading *grading, const Student *student);
void sheet_free(Sheet *sheet);
/** A rubric item's share of the lab's points. The shares add up to the whole. */
Points item_points(const LabMark *mark, uint32_t item);
/** "7.5", or "review". */
PointsText lab_mark_text(const LabMark *mark);
PointsText sheet_total_text(const Sheet *sheet);
/** "missing". */
const char *standing_name(LabStanding standing);
/** Stops unless each override names one student, a lab of theirs, and possible points. */
void check_overrides(const Grading *grading);

#endif
