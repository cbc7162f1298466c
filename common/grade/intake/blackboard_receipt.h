/** @file
 * Blackboard adds a text file to each attempt. Its first line ends in the user name, in brackets.
 */
#ifndef GRADE_INTAKE_BLACKBOARD_RECEIPT_H
#define GRADE_INTAKE_BLACKBOARD_RECEIPT_H

#include "grade/intake/class_level.h"

bool is_blackboard_receipt(const DownloadNode *node, const SubmissionName *name);
/** Whether it says that the student attached files and wrote nothing. */
bool receipt_lists_only_files(const Download *download, const DownloadNode *receipt);
/** What precedes the user name in every name of the download. Both may hold underscores, so it
 * comes from a receipt if one tells. */
const char *blackboard_title(const Download *download, const DownloadNodes *nodes);

#endif
