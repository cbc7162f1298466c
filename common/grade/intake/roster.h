/** @file
 * Who handed in what.
 */
#ifndef GRADE_INTAKE_ROSTER_H
#define GRADE_INTAKE_ROSTER_H

#include "grade/intake/download.h"
#include "grade/intake/submission_name.h"

/** An entry of the download, as one of a student's files. */
typedef struct {
    const DownloadEntry *entry;
    const char *path;  ///< As the student named it, without what the system put in front.
    uint64_t sequence; ///< Higher is later; 0 where the system does not say.
    bool late;
} Upload;

typedef enum {
    ANSWER_MISSING,
    ANSWER_UNTOUCHED, ///< It is the starter.
    ANSWER_IN_DOUBT,  ///< It is one of several files, or may be in something that was refused.
    ANSWER_CHOSEN,
} AnswerKind;

typedef struct {
    const char *name; ///< As the answer includes it.
    const DownloadEntry *entry;
} AnswerHeader;

/** What a student handed in for one lab. */
typedef struct {
    AnswerKind kind;
    bool has_file;        ///< Whether any file was recognised as this lab's.
    const Upload *upload; ///< When untouched or chosen.
    VECTOR(AnswerHeader) headers;
    const char *doubt;
} LabAnswer;

typedef struct {
    const char *name;
    const char *id; ///< The system's, or empty.
    const char *email;
    const char *label;     ///< The name, with the id if a classmate has the same name.
    const char *file_name; ///< Unique, and safe as the name of a file.
    VECTOR(Upload) uploads;
    LabAnswer *answers; ///< One for each of the workbook's labs.
    Strings notes;      ///< What was passed over, and what was decided.
} Student;

typedef struct {
    Layout layout;
    VECTOR(Student) students; ///< Sorted by name.
    Strings notes;            ///< About what belongs to no student.
} Roster;

/** Sorts the entries by student. `layout` is LAYOUT_COUNT to detect it. */
void roster_read(Roster *roster, const Download *download, Layout layout);
/** Takes the whole download as one student's. */
void roster_of_one(Roster *roster, const Download *download, const char *name);
/** "canvas", as `--format` spells it. */
const char *layout_name(Layout layout);

#endif
