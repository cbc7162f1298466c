/** @file
 * Writes everything in the output folder, and sums it up on the terminal.
 */
#ifndef GRADE_REPORT_REPORTS_H
#define GRADE_REPORT_REPORTS_H

#include "grade/gradebook/enter.h"

typedef struct {
    Gradebook *gradebook; ///< May be NULL.
    bool replaces_marks;
    bool single_student; ///< Prints the feedback, and writes results.json too.
} ReportSettings;

void reports_write(Grading *grading, const ReportSettings *settings);

#endif
