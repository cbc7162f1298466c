/** @file
 * `feedback.zip`: everybody's feedback, under the names by which Canvas's "Re-Upload Submissions"
 * or Moodle's "Upload multiple feedback files in a zip" finds the students.
 */
#ifndef GRADE_REPORT_FEEDBACK_ZIP_H
#define GRADE_REPORT_FEEDBACK_ZIP_H

#include "grade/report/sheet.h"
#include "grade/support/zip_writer.h"

typedef struct {
    const Grading *grading;
    Layout system; ///< LAYOUT_COUNT if there is to be no zip.
    ZipWriter writer;
    VECTOR(uint32_t) served; ///< The submissions that have a file.
    uint32_t students;
    Strings left_out;
} FeedbackZip;

/** Removes the zip of an earlier run. */
FeedbackZip feedback_zip_open(const Grading *grading, bool has_worksheet);
/** Leaves out a student who is under review, or whose row is not sure. */
void feedback_zip_add(FeedbackZip *zip, const Sheet *sheet);
void feedback_zip_finish(FeedbackZip *zip, Strings *notes);

#endif
