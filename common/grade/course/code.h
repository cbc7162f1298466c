/** @file
 * A rough reading of CUDA source: enough to tell which lab a file answers, and whether it was
 * edited.
 */
#ifndef GRADE_COURSE_CODE_H
#define GRADE_COURSE_CODE_H

#include "compile/lexical.h"
#include "grade/support/digest.h"
#include "grade/support/support.h"

typedef struct {
    /** The same for files that differ only in comments, white space and encoding. */
    Digest fingerprint;
    Strings entry_points;   ///< The kernels that it declares, and `main` if it has one.
    Strings shapes;         ///< The same, each with its number of parameters: "histogram/3".
    IncludedNames includes; ///< The names in its `#include "..."` lines.
} Code;

/** The tokens of `text`, one space after each and without comments, to free(). */
char *code_bare(const char *text);
Code code_read_file(const char *path);
void code_free(Code *code);

#endif
