/** @file
 * Reads `handout.txt`, which lists the files that may leave the instructor's checkout.
 */
#ifndef GRADE_PUBLISH_FILE_LIST_H
#define GRADE_PUBLISH_FILE_LIST_H

#include "grade/support/support.h"

#define FILE_LIST "handout.txt"

typedef enum { LISTED_FOR_BOTH, LISTED_FOR_HANDOUT, LISTED_AS_WITHHELD, LIST_PART_COUNT } ListPart;

/** What exists of each part, as paths from the top of the checkout. */
typedef struct {
    Strings paths[LIST_PART_COUNT];
} FileList;

FileList file_list_read(const char *root);
void file_list_free(FileList *list);
/** `name` as seen from the file `origin`, without `.` and `..`; NULL if it leaves the checkout. */
const char *path_from(const char *origin, const char *name);

#endif
