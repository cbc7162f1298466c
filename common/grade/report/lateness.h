/** @file
 * Whether work was late, and what the assignment's late rule takes off.
 */
#ifndef GRADE_REPORT_LATENESS_H
#define GRADE_REPORT_LATENESS_H

#include "grade/report/sheet.h"

/** Stops if the late rule needs what this download does not tell. */
void lateness_check_rule(Grading *grading, bool has_worksheet);
/** Sets the sheet's `late`, `days_late` and `penalty`. Returns why a person must decide, or NULL.
 */
const char *lateness_apply(Sheet *sheet, const Assignment *assignment);

#endif
