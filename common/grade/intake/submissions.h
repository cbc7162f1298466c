/** @file
 * Sorts a download's files by student, as each learning system names them.
 */
#ifndef GRADE_INTAKE_SUBMISSIONS_H
#define GRADE_INTAKE_SUBMISSIONS_H

#include "grade/intake/canvas_names.h"
#include "grade/intake/roster.h"

/** `layout` is LAYOUT_COUNT to detect it. */
void submissions_read(Roster *roster, const Download *download, Layout layout,
                      const CanvasUsers *users);
/** Takes the whole download as one student's. */
void submissions_read_one(Roster *roster, const Download *download, const char *name);

#endif
