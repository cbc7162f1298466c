/** @file
 * What one student is told. It names no classmate, and never the course's seed.
 */
#ifndef GRADE_REPORT_FEEDBACK_H
#define GRADE_REPORT_FEEDBACK_H

#include "grade/report/sheet.h"

void feedback_as_text(const Sheet *sheet, const Course *course, Text *text);
void feedback_as_page(const Sheet *sheet, const Course *course, Text *page);
/** A summary in HTML, on one line, for a gradebook's comments. */
void feedback_as_comment(const Sheet *sheet, Text *html);
/** Gradescope's results.json, with a test for each lab. */
void feedback_for_gradescope(const Sheet *sheet, Text *json);

#endif
