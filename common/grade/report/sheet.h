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
    const char *advice;    ///< What only the instructor is told of a review; or NULL.
    bool counts;           ///< False for a lab that is not among the student's best.
    RubricOutcome outcome; ///< Its items are NULL if nothing was run.
} LabMark;

typedef struct {
    const Student *student;
    LabMark *labs;
    uint32_t lab_count;
    const Adjustment *written; ///< NULL if there is no mark for written answers.
    Points penalty;
    Points earned;
    Points possible;
    bool late;
    uint32_t days_late; ///< Each that was begun; 0 if that is not known.
    bool has_total_override;
    bool has_lab_override;
    bool misses_a_lab; ///< The total counts a lab with no file as zero.

    bool under_review;     ///< There is no total.
    bool waits_for_a_lab;  ///< A lab's review is a reason for that.
    Strings doubts;        ///< The other reasons, for the instructor alone.
    const char *unentered; ///< Why the gradebook does not get the total; or NULL.
} Sheet;

/** Brings the grading's ledger up to date, so make each student's once. */
Sheet sheet_make(Grading *grading, const Student *student);
/** Holds the total back. */
void sheet_doubt(Sheet *sheet, const char *reason);
/** What the instructor must look at, as lines to follow the label. Free `items`. */
Strings sheet_reviews(const Sheet *sheet);
void sheet_free(Sheet *sheet);
/** A rubric item's share of the lab's points. The shares add up to the whole. */
Points item_points(const LabMark *mark, uint32_t item);
/** "7.5", or "review". */
PointsText lab_mark_text(const LabMark *mark);
PointsText sheet_total_text(const Sheet *sheet);
/** "missing". */
const char *standing_name(LabStanding standing);

#endif
