/** @file
 * The roster file: a CSV file that says whose each folder, repository or team's submission is.
 */
#ifndef GRADE_INTAKE_ROSTER_FILE_H
#define GRADE_INTAKE_ROSTER_FILE_H

#include "grade/intake/roster.h"

/** Replaces each submission that the file lists by the students whose it is. */
void roster_file_apply(Roster *roster, const char *path);

#endif
