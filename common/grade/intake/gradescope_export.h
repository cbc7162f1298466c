/** @file
 * Reads `submission_metadata.yml`, which says whose each folder of a Gradescope export is.
 */
#ifndef GRADE_INTAKE_GRADESCOPE_EXPORT_H
#define GRADE_INTAKE_GRADESCOPE_EXPORT_H

#include "grade/intake/download.h"
#include "grade/support/timestamp.h"

/** One member of a submission; a group's has several. */
typedef struct {
    const char *folder; ///< "submission_123".
    const char *name;
    const char *id; ///< The student id, or the email address of one who has none.
    const char *email;
    Timestamp time;
} Submitter;

typedef VECTOR(Submitter) Submitters;

void submitters_read(Submitters *submitters, const Download *download,
                     const DownloadEntry *metadata);

#endif
