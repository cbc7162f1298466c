/** @file
 * The class: who handed in what. A team has a student for each member who is known, and they share
 * its uploads.
 */
#ifndef GRADE_INTAKE_ROSTER_H
#define GRADE_INTAKE_ROSTER_H

#include "grade/course/assignment.h"
#include "grade/intake/download.h"
#include "grade/intake/submission_name.h"

/** In place of a number of seconds. */
enum { LATE_BY_SOME = -1, LATENESS_UNKNOWN = -2 };

/** An entry of the download, as one of a student's files. */
typedef struct {
    const DownloadEntry *entry;
    const char *path;    ///< As the student named it, without what the system put in front.
    const char *unread;  ///< Why it is no source file that we can grade; or NULL.
    const char *carrier; ///< The name of the file or archive that the student uploaded.
    uint64_t sequence;   ///< Higher is later; 0 where the system does not say.
    uint64_t attempt;    ///< The same, but equal for files that were handed in together.
    Timestamp time;
    bool late;
} Upload;

typedef enum {
    ANSWER_MISSING,
    ANSWER_UNTOUCHED, ///< It is the starter.
    ANSWER_IN_DOUBT,  ///< It is one of several files, or may be in something that we cannot read.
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
    bool attempted;       ///< Whether one of those is more than the starter.
    const Upload *upload; ///< When untouched or chosen.
    VECTOR(AnswerHeader) headers;
    const char *doubt;
} LabAnswer;

typedef struct {
    const char *name;
    const char *id; ///< The system's, or what the instructor calls the student; or empty.
    const char *email;
    const char *submitter;    ///< The team's or the folder's name, if that is another; or empty.
    const char *submitter_id; ///< The id in the download.
    bool named_by_instructor; ///< So `id` may be a login, a number, an address or a name.
    Strings aliases;          ///< What else the gradebook calls the student.
    const char *label;        ///< The name, with the id if a classmate has the same name.
    const char *file_name;    ///< Unique, and safe as the name of a file.

    VECTOR(Upload) uploads;
    /** Teammates have the same number, counted from 1; 0 for one who handed in nothing. */
    uint32_t submission;
    LabAnswer *answers; ///< One for each of the workbook's labs.
    VECTOR(const Adjustment *) adjustments;
    int64_t seconds_late; ///< As the gradebook tells; or 0.

    struct GradebookRow *row; ///< NULL unless the match is sure.
    const char *unplaced;     ///< Why the student can have no row; or NULL.
    Strings doubts;           ///< What a person must settle before there is a total.
    Strings notes;            ///< What was passed over, and what was decided.
} Student;

typedef struct {
    Layout layout;
    VECTOR(Student) students; ///< Sorted by name, after roster_label().
    Strings notes;            ///< For the instructor alone.
} Roster;

/** Finds or adds a student. The pointer lasts until the roster next changes. */
Student *roster_student(Roster *roster, const char *name, const char *id);
/** A member of the team that `team` stands for, with a copy of its uploads. */
Student team_member(const Student *team, const char *name, const char *id);
/** Frees the lists of a student who has been replaced by a team's members. */
void team_free(Student *team);
/** Sorts the students, and gives each a label and a file name. */
void roster_label(Roster *roster);
/** "canvas", as `--format` spells it. */
const char *layout_name(Layout layout);

#endif
