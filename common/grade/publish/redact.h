/** @file
 * Takes out of the notes whatever quotes, includes or links to a file that a copy leaves out.
 */
#ifndef GRADE_PUBLISH_REDACT_H
#define GRADE_PUBLISH_REDACT_H

#include "grade/course/workbook.h"
#include "grade/publish/bundle.h"

/** Rewrites the bundle's Markdown, and leaves its other files as they are. */
void redact(Bundle *bundle, const Workbook *workbook);

#endif
