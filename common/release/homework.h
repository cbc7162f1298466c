/** @file
 * An instructor's labs may live outside the workbook, in the folder that $LAB_HOMEWORK names. It
 * has a `labs/` and a `solutions/`, which count as if they were part of the workbook's.
 */
#ifndef RELEASE_HOMEWORK_H
#define RELEASE_HOMEWORK_H

#include "release/tree.h"

#define HOMEWORK_VARIABLE "LAB_HOMEWORK"

/** Absolute if it exists; NULL if none is named. */
const char *homework_folder(void);
/** The folder from which the path `inside` counts: the homework's, or else `root`. */
const char *top_of(const char *root, const char *inside);
/** Where the path `inside` lies on the disk, to free(). */
char *place_of(const char *root, const char *inside);

/** Whether the name has the form "NN-name". */
bool is_lab_folder_name(const char *name);
/** Whether `labs/NAME` has that form, and holds a `check.c` or a `lab.txt`. */
bool is_lab(const char *root, const char *name);
/** Adds each lab's "NN-name", in order. False if the homework is missing, or clashes. */
bool list_labs(const char *root, PathList *names, Text *problem);
/** Whether the path is, or lies in, a lab's `hidden/`. */
bool is_hidden_path(const char *path);

#endif
