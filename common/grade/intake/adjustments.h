/** @file
 * Finds the students whom the course file's overrides and written marks are for.
 */
#ifndef GRADE_INTAKE_ADJUSTMENTS_H
#define GRADE_INTAKE_ADJUSTMENTS_H

#include "grade/course/course.h"
#include "grade/intake/roster.h"

/** Adds a student with no uploads for each name that has a mark and fits nobody. */
void adjustments_add_absent(Roster *roster, const Course *course);
/** Stops if a name fits several students, or two names set the same thing for one. */
void adjustments_assign(Roster *roster, const Course *course);
/** The student's own, or else the team's; NULL if there is none. `lab` is for ADJUST_LAB. */
const Adjustment *adjustment_of(const Student *student, AdjustmentKind kind,
                                const WorkbookLab *lab);
/** Whether any of the student's is not the whole team's. */
bool has_personal_adjustment(const Student *student);

#endif
