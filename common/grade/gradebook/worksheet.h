/** @file
 * Moodle's grading worksheet. Its headings are in the teacher's language, but its columns always
 * come in one order: identifier, name, others, status, team, marker, grade, maximum or scale,
 * workflow state, whether the grade can be changed, and at the end any comments.
 */
#ifndef GRADE_GRADEBOOK_WORKSHEET_H
#define GRADE_GRADEBOOK_WORKSHEET_H

#include "grade/gradebook/gradebook.h"

bool is_worksheet_header(const Table *table, uint32_t row);
/** Leaves `grade_column` as NO_COLUMN if it cannot tell. */
void worksheet_open(Gradebook *gradebook, const char *column, const Assignment *assignment);
/** The team's name in the row, if a download would call that team `folder`; otherwise NULL. */
const char *worksheet_team(const Gradebook *gradebook, const GradebookRow *row, const char *folder);
/** Takes lateness, and whether it is only a draft, from each matched student's status. */
void worksheet_read_statuses(const Gradebook *gradebook, Roster *roster,
                             const Assignment *assignment);
bool worksheet_is_locked(const Gradebook *gradebook, const GradebookRow *row);
/** The value of the scale, exactly as the worksheet spells it, that a mark earns. */
const char *worksheet_scale_value(const Gradebook *gradebook, const Assignment *assignment,
                                  Points earned, Points possible);

#endif
