/** @file
 * A workbook's files on disk. Paths inside a workbook are relative to its `root`.
 */
#ifndef RELEASE_TREE_H
#define RELEASE_TREE_H

#include <stdbool.h>

#include "base/memory.h"
#include "base/text.h"

enum { MOST_HANDOUT_FILE_BYTES = 1 << 28 };

/** Zero is the empty one. */
typedef struct {
    VECTOR(const char *) paths;
    Arena strings;
} PathList;

bool is_workbook(const char *folder);
/** The nearest workbook that is `folder` or holds it, absolute and to free(); NULL if none does. */
char *workbook_around(const char *folder);

/** Adds `inside` if it is a file, or else the files below it, sorted. It passes over links, and
 * over what no handout may hold. "" is the whole tree. */
void tree_list(const char *root, const char *inside, PathList *list);
void path_list_add(PathList *list, const char *path);
bool path_list_has(const PathList *list, const char *path);
void path_list_free(PathList *list);

/** Whether `path` matches one of the space-separated shell `patterns`. `*` stays in one folder,
 * unless the pattern has `**`. */
bool path_matches(const char *path, const char *patterns);
/** Whether the lab's checker is built from this file. */
bool is_checker_path(const char *path);
/** Whether it is a program lab's `lab.txt`, or a file of one of its cases. */
bool is_program_lab_path(const char *path);
/** Whether the workbook has just the labs of the one at `home`, with the same checkers. */
bool has_checkers_of(const char *root, const char *home);

/** Leaves the cause in errno. */
bool tree_read(const char *root, const char *inside, Text *contents);
/** Makes its folder, and replaces the file in one step once its bytes are on the disk. A program
 * that is running from the old file goes on unharmed. */
bool tree_write(const char *root, const char *inside, const Text *contents, bool is_executable,
                Text *problem);

#endif
