/** @file
 * Takes the source files out of a Jupyter notebook: the cells that start with `%%writefile NAME`.
 */
#ifndef GRADE_INTAKE_NOTEBOOK_H
#define GRADE_INTAKE_NOTEBOOK_H

#include "grade/support/support.h"

typedef struct {
    const char *name;
    Text contents;
    const char *unread; ///< Why a cell that may hold an answer is no file; or NULL.
} NotebookFile;

typedef VECTOR(NotebookFile) NotebookFiles;

/** False if the bytes are no notebook. Free each file's contents, and `items`. */
bool notebook_read(const Text *bytes, NotebookFiles *files);

#endif
