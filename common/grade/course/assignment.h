/** @file
 * An assignment: the labs that make up one column of the gradebook, and the rules for its total.
 */
#ifndef GRADE_COURSE_ASSIGNMENT_H
#define GRADE_COURSE_ASSIGNMENT_H

#include "grade/course/workbook.h"
#include "grade/support/timestamp.h"

/** Percentages and days are counted like points, in hundredths. */
enum { WHOLE_PERCENT = 100 * ONE_POINT, PIN_LENGTH = 8 };

typedef struct {
    const WorkbookLab *lab;
    Points points;
} CourseLab;

/** In the workbook's order. */
typedef VECTOR(CourseLab) CourseLabs;

typedef enum {
    ADJUST_LAB,
    ADJUST_TOTAL,
    ADJUST_WRITTEN,
    ADJUST_DAYS_LATE,
    ADJUST_EXTENSION,
    ADJUST_KIND_COUNT
} AdjustmentKind;

/** What the instructor has set by hand for one student or team. */
typedef struct {
    AdjustmentKind kind;
    const char *student;
    const WorkbookLab *lab; ///< For ADJUST_LAB.
    Points amount;
    const char *pin;    ///< The start of the digest of the work that it is for; or NULL.
    const char *origin; ///< "course.yml:7".
} Adjustment;

/** Percentages of the assignment's points. */
typedef struct {
    Points once;
    Points per_day;
    Points at_most;
} LateRule;

/** A value of a Moodle scale, and the least percentage that earns it. */
typedef struct {
    const char *value;
    Points least;
} ScaleStep;

typedef struct {
    const char *name;   ///< NULL in a course that has no list of assignments.
    const char *column; ///< May be NULL.
    CourseLabs labs;
    uint32_t best; ///< How many of the labs count; 0 for all.
    Timestamp due;
    LateRule late;
    Points written;           ///< The points for written answers.
    const char *written_file; ///< Their marks, if those are not among the adjustments; or NULL.
    bool marks_drafts;
    VECTOR(ScaleStep) scale;
    VECTOR(Adjustment) adjustments;
} Assignment;

/** NULL if the lab is not among them. */
const CourseLab *labs_find(const CourseLabs *labs, const WorkbookLab *lab);
/** Does nothing if the lab is among them. */
void labs_add(CourseLabs *labs, CourseLab lab);
/** A lab for its rubric's own points. */
CourseLab lab_at_face_value(const WorkbookLab *lab);
/** "00, 01". */
const char *labs_numbers(const CourseLabs *labs);

bool has_late_rule(const Assignment *assignment);
/** Stops if the assignment has one of the same kind under the same name. */
void assignment_adjust(Assignment *assignment, Adjustment adjustment);
/** Adds the marks in `written_file` to the adjustments. */
void assignment_read_written(Assignment *assignment);
/** As the course file writes it: "01" or "days-late". */
const char *adjustment_key(const Adjustment *adjustment);

#endif
