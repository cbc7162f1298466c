/** @file
 * Holds the labs to be graded against what the class handed in. With the wrong download or the
 * wrong labs, everybody would get a zero for work that nobody set.
 */
#ifndef GRADE_INTAKE_LAB_FIT_H
#define GRADE_INTAKE_LAB_FIT_H

#include "grade/course/course.h"
#include "grade/intake/roster.h"

/** For a course with no labs: takes each that anyone has a file of, or else all. */
void labs_take_all_sent(Course *course, const Workbook *workbook, const Roster *roster);
/** For a course with no labs: takes those that the class worked on, and stops if it is unclear
 * which were set. Marks that go into a gradebook need a majority for each lab. */
void labs_infer(Course *course, const Workbook *workbook, const Roster *roster, bool for_gradebook);
/** Stops if hardly anyone worked on one of the labs. In a download of one student, who may have
 * sent one file again, leaves the lab for review instead. */
void labs_check_fit(const Course *course, const Workbook *workbook, Roster *roster);
/** Notes each answer to a lab that is not being graded. */
void labs_note_others(const Course *course, const Workbook *workbook, Roster *roster);

#endif
