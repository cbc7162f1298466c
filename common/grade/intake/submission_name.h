/** @file
 * Takes apart the names that learning systems give to what they export. These are pure
 * functions: each part of a result points into the name that it came from.
 */
#ifndef GRADE_INTAKE_SUBMISSION_NAME_H
#define GRADE_INTAKE_SUBMISSION_NAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    LAYOUT_FOLDERS,     ///< A folder or archive for each student, under any name.
    LAYOUT_CANVAS,      ///< `NAME[_LATE]_USER_ATTACHMENT_FILE`; NAME is `anon` when anonymous.
    LAYOUT_MOODLE,      ///< `NAME_PARTICIPANT_assignsubmission_file[_[FILE]]`.
    LAYOUT_GRADESCOPE,  ///< `submission_NUMBER`.
    LAYOUT_BLACKBOARD,  ///< `TITLE_USERNAME_attempt_TIME[_FILE]`; the student is `TITLE_USERNAME`.
    LAYOUT_BRIGHTSPACE, ///< `USER-FOLDER - NAME - TIME[ - FILE]`.
    LAYOUT_COUNT
} Layout;

typedef struct {
    const char *start;
    size_t length;
} NamePart;

typedef struct {
    Layout layout; ///< LAYOUT_FOLDERS when the name is in none of the systems' forms.
    NamePart student;
    NamePart id;
    NamePart file;     ///< What the student called the file; empty for a folder.
    uint64_t sequence; ///< An attachment's or a submission's number, or its time: higher is later.
    bool late;
} SubmissionName;

/** Reads one component of a path, as Canvas, Moodle or Gradescope would have written it. */
SubmissionName submission_name_parse(const char *name);
/** Reads it as that one system's. Blackboard's and Brightspace's names hold titles that can look
 * like anything, so only a whole class tells them from the others'. A Brightspace name whose time
 * cannot be read has a `sequence` of 0. */
bool submission_name_read(const char *name, Layout layout, SubmissionName *result);
/** Canvas keeps the `_1` that ends a group's name, so `red_1_81_990_a.cu` may be from `red` or from
 * `red_1`. Gives the second reading, if there is one. */
bool canvas_second_reading(const SubmissionName *first, SubmissionName *second);

typedef struct {
    NamePart stem;      ///< Without the extension, and without what marks a copy.
    NamePart extension; ///< From the last dot on; may be empty.
    uint64_t copy;      ///< 2 for `name-2.cu` and `name (2).cu`; otherwise 0.
} FileName;

/** Undoes what a resubmission adds to a file's name: `-1`, ` (1)` or `-UUID`. */
FileName file_name_parse(const char *name);

#endif
