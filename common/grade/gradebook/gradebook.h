/** @file
 * The gradebook that the instructor downloaded, and the file to import that is made from it.
 *
 * A system imports every cell that it is given, so a cell copied from an old export would undo any
 * later change. The file to import therefore has only our column, and only the rows that change.
 */
#ifndef GRADE_GRADEBOOK_GRADEBOOK_H
#define GRADE_GRADEBOOK_GRADEBOOK_H

#include "grade/course/course.h"
#include "grade/intake/canvas_names.h"
#include "grade/intake/roster.h"
#include "grade/support/table.h"

typedef VECTOR(uint32_t) ColumnNumbers;

/** One student's row. */
typedef struct GradebookRow {
    uint32_t index; ///< In the table.
    const char *id; ///< The system's own.
    const char *name;
    const char *name_key;
    Strings logins;  ///< Logins, email addresses and student numbers.
    const char *sis; ///< The student number, if the file has a column that is surely that.
    uint32_t claims; ///< How many students of the download it was matched to.
    bool is_changed;
} GradebookRow;

/** What only Moodle's grading worksheet has. Each column may be NO_COLUMN. */
typedef struct {
    bool is_english;
    uint32_t status_column;
    uint32_t scale_column;
    uint32_t comment_column;
    ColumnNumbers team_columns; ///< In another language, any that could be the team's.
} Worksheet;

/** The table's first row is its header. */
typedef struct {
    const char *path;
    Table table;
    Layout system;
    uint32_t grade_column;
    uint32_t maximum_row; ///< Canvas's "Points Possible"; or 0.
    const char *maximum;  ///< The points possible, as the file writes them; may be empty.
    ColumnNumbers kept;   ///< The columns of the file to import.
    VECTOR(GradebookRow) rows;
    Worksheet worksheet;
    uint32_t entered;
    uint32_t unchanged;
} Gradebook;

/** Finds where the marks go, or stops and says what to choose from. `column` may be NULL. */
void gradebook_open(Gradebook *gradebook, const char *path, const char *column,
                    const Course *course);
/** None unless it is Canvas's. Free `items`. */
CanvasUsers gradebook_canvas_users(const Gradebook *gradebook);
/** Gives each student who has neither a row, or the reason for having none. A Moodle team becomes
 * its members. */
void gradebook_match(Gradebook *gradebook, Roster *roster);

#endif
