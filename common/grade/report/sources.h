/** @file
 * The graded source files, as `sources/LAB/STUDENT/FILE`: the layout that MOSS and JPlag read. The
 * starters are in `sources/starters/LAB`, to be given as base code.
 */
#ifndef GRADE_REPORT_SOURCES_H
#define GRADE_REPORT_SOURCES_H

#include "grade/run/grading.h"

/** Brings the graded labs' folders up to date. A team's work is in it once, or it would match
 * itself. */
void sources_write(const Grading *grading);

#endif
