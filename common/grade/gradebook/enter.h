/** @file
 * Enters marks in the gradebook, and writes the file to import.
 */
#ifndef GRADE_GRADEBOOK_ENTER_H
#define GRADE_GRADEBOOK_ENTER_H

#include "grade/gradebook/gradebook.h"
#include "grade/report/sheet.h"

/** Enters the student's mark, or adds to the sheet why a person must decide. A cell that holds a
 * mark changes only if we gave that mark, an override says so, or `replaces_marks` is set. */
void gradebook_enter(Gradebook *gradebook, Grading *grading, Sheet *sheet, bool replaces_marks);
/** Notes the rows that nobody claimed, too. */
void gradebook_write(const Gradebook *gradebook, Grading *grading, const char *path);

#endif
