/** @file
 * The labs that are built into this program: one for each `labs/NN-name/check.c`.
 */
#ifndef CHECK_CATALOG_H
#define CHECK_CATALOG_H

#include "check/program_lab.h"

/** The grader names its copy of a program lab's hidden cases in this variable. `lab` removes that
 * folder once it has read it, and so insists on a file there that marks it as a copy. */
#define HANDED_OVER_VARIABLE "LAB_HIDDEN_CASES"
#define HANDED_OVER_MARK ".remove-after-reading"

typedef struct {
    const char *folder; ///< "01-shared-counter".
    const Lab *lab;
    void (*run_hidden)(Check *check); ///< From `hidden/check.c`; NULL if there is none.
    bool is_homework;                 ///< It was built from a folder outside the workbook.

    // The build leaves the rest zero.
    const char *path;          ///< Its folder, in which an answer's headers are looked for too.
    const ProgramLab *program; ///< For a lab that has a `lab.txt` in place of a checker.
    const char *handed_over;   ///< The grader's copy of a program lab's `hidden/`.
    bool reveals_hidden;       ///< Hidden cases are reported like any others.
} CatalogEntry;

/** Ends in an entry with no folder. */
extern const CatalogEntry lab_catalog[];

#endif
