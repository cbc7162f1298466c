/** @file
 * The workbook as a student may see it: what `handout.txt` lists, and nothing else.
 */
#ifndef GRADE_PUBLISH_STUDENT_COPY_H
#define GRADE_PUBLISH_STUDENT_COPY_H

#include "grade/course/workbook.h"
#include "grade/publish/bundle.h"

typedef enum { COPY_FOR_STUDENTS, COPY_FOR_AUTOGRADER } CopyPurpose;

/** `released` has the names of the labs to put in, or is empty for all. Prints what it left out. */
Bundle student_copy_make(const Workbook *workbook, CopyPurpose purpose, const Strings *released);

#endif
