/** @file
 * The instructor's page: what needs a decision, how the class did in each lab, and every student.
 */
#ifndef GRADE_REPORT_CLASS_PAGE_H
#define GRADE_REPORT_CLASS_PAGE_H

#include "grade/report/sheet.h"

typedef struct ClassPage ClassPage;

ClassPage *class_page_create(const Grading *grading);
void class_page_add(ClassPage *page, const Sheet *sheet, const Strings *reviews);
/** Writes the page and frees it. `notes` are about the class as a whole. */
void class_page_finish(ClassPage *page, const Strings *notes, const char *path);

#endif
