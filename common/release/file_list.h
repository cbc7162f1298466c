/** @file
 * Reads `handout.txt`, the one list of the files that may leave the instructor's checkout: in a
 * handout, an autograder, a new workbook or the site.
 */
#ifndef RELEASE_FILE_LIST_H
#define RELEASE_FILE_LIST_H

#include "release/tree.h"

#define FILE_LIST "handout.txt"

typedef enum {
    LISTED_FOR_BOTH,
    LISTED_FOR_HANDOUT,
    LISTED_AS_SOLUTION,
    LISTED_AS_WITHHELD,
    LIST_PART_COUNT
} ListPart;

/** What exists of each part, as paths from the top of the checkout. Zero is the empty one. */
typedef struct {
    PathList parts[LIST_PART_COUNT];
} FileList;

/** The homework may have a list too, which adds to the workbook's. Free `list` either way. */
bool file_list_read(FileList *list, const char *root, Text *problem);
void file_list_free(FileList *list);

/** Whether it is one of the answers or of the hidden cases, which no page may quote either. */
bool is_secret_path(const char *path, bool with_solutions);
/** Why even a file that is listed may not go; NULL if it may. */
const char *reason_to_refuse(const char *root, const char *path, bool with_solutions);
/** Adds each file in `labs/` that the lab's file `path` includes, however indirectly. */
void add_included_files(const char *root, const char *path, PathList *paths);
/** Adds all that is listed for students and not refused, with the starters and what they include.
 */
bool list_published_files(const char *root, bool with_solutions, PathList *paths, Text *problem);
/** `name` as seen from the file `origin`, without `.` and `..`, to free(); NULL if it leaves the
 * checkout. */
char *path_from(const char *origin, const char *name);

#endif
