/** @file
 * Matches students to a gradebook's rows. A mark in the wrong row is worse than none, so whatever
 * is in doubt is left empty and listed.
 */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "grade/report/gradebook.h"

typedef VECTOR(uint32_t) RowNumbers;

typedef struct {
    uint32_t claims; ///< How many students match the row.
    uint32_t student;
} RowOwner;

static bool same_text(const char *cell, const char *text) {
    return *text && strcasecmp(cell, text) == 0;
}

/** Whether any of the row's logins, numbers, addresses or names is `text`. */
static bool row_is_called(const Gradebook *gradebook, uint32_t row, const char *text) {
    const Table *table = &gradebook->table;
    for (uint32_t i = 0; i < gradebook->identity_columns; i++) {
        const char *header = table_cell(table, 0, i);
        // The system's own id means nothing to another system, and half a name is not enough.
        if (i == gradebook->id_column || has_word("LastName FirstName", header)) continue;
        const char *cell = table_cell(table, row, i);
        const char *at = strchr(cell, '@');
        if (same_text(cell, text) || (at && *text && strlen(text) == (size_t)(at - cell) &&
                                      strncasecmp(cell, text, strlen(text)) == 0))
            return true;
    }
    return false;
}

static RowNumbers rows_called(const Gradebook *gradebook, const char *text) {
    RowNumbers rows = {0};
    for (uint32_t row = gradebook->first_student; row < gradebook->table.rows.count; row++)
        if (row_is_called(gradebook, row, text)) PUSH(rows, row);
    return rows;
}

/** A Moodle team's folder bears the group's name and id, which may also be some participant's. */
static RowNumbers rows_of_team(const Gradebook *gradebook, const Student *student) {
    RowNumbers rows = {0};
    const Table *table = &gradebook->table;
    for (uint32_t row = gradebook->first_student; row < table->rows.count; row++) {
        for (uint32_t i = gradebook->name_column + 1; i < gradebook->identity_columns; i++) {
            char *group = copy_string(table_cell(table, row, i));
            for (char *bar = strchr(group, '_'); bar; bar = strchr(bar, '_')) *bar = ' ';
            const bool member = same_text(group, student->name) &&
                                !same_text(table_cell(table, row, gradebook->name_column), group);
            free(group);
            if (member && (!rows.count || LAST(rows) != row)) PUSH(rows, row);
        }
    }
    return rows;
}

static RowNumbers rows_with_id(const Gradebook *gradebook, const char *id) {
    RowNumbers rows = {0};
    for (uint32_t row = gradebook->first_student; row < gradebook->table.rows.count; row++)
        if (same_text(gradebook_row_id(gradebook, row), id)) PUSH(rows, row);
    return rows;
}

/** Sets `ambiguous` when the rows are candidates and not all the student's. */
static RowNumbers rows_for(const Gradebook *gradebook, Layout layout, const Student *student,
                           bool *ambiguous) {
    RowNumbers rows = {0};
    *ambiguous = false;
    if (layout == gradebook->system) {
        if (layout == LAYOUT_MOODLE) rows = rows_of_team(gradebook, student);
        return rows.count ? rows : rows_with_id(gradebook, student->id);
    }
    const char *names[] = {student->email, layout == LAYOUT_GRADESCOPE ? student->id : "",
                           student->name};
    for (size_t i = 0; i < COUNT_OF(names) && !rows.count; i++)
        rows = rows_called(gradebook, names[i]);
    if (!rows.count && layout == LAYOUT_FOLDERS) rows = rows_with_id(gradebook, student->name);
    *ambiguous = rows.count > 1;
    return rows;
}

static RowOwner *match_rows(const Gradebook *gradebook, const Roster *roster, Strings *notes) {
    RowOwner *owners = allocate(gradebook->table.rows.count, sizeof *owners);
    for (uint32_t i = 0; i < roster->students.count; i++) {
        const Student *student = &roster->students.items[i];
        bool ambiguous = false;
        const RowNumbers rows = rows_for(gradebook, roster->layout, student, &ambiguous);
        if (ambiguous || rows.count == 0)
            PUSH(*notes, keep("gradebook: %s matches %s, so the mark was not entered",
                              student->label, ambiguous ? "several rows" : "no row"));
        for (uint32_t j = 0; j < rows.count && !ambiguous; j++)
            owners[rows.items[j]] = (RowOwner){owners[rows.items[j]].claims + 1, i};
        free(rows.items);
    }
    return owners;
}

/** With the file's own decimal mark, so that the instructor's spreadsheet reads it as a number. */
static const char *mark_text(const Gradebook *gradebook, Points points) {
    PointsText mark = points_text(points);
    char *point = strchr(mark.text, '.');
    if (point && strchr(gradebook->maximum, ',')) *point = ',';
    return keep("%s", mark.text);
}

/** Why a row keeps what it has; NULL if it gets its mark. */
static const char *reason_to_skip(RowOwner owner, const Total *totals, const char *old) {
    if (owner.claims == 0) return "has no submission";
    if (owner.claims > 1) return "matches several submissions";
    if (totals[owner.student].under_review) return "needs review";
    return strcasecmp(old, "EX") == 0 ? "is excused" : NULL;
}

uint32_t gradebook_fill(Gradebook *gradebook, const Grading *grading, const Total *totals,
                        Strings *notes) {
    Table *table = &gradebook->table;
    const Points possible = course_total(&grading->course);
    Points maximum = 0;
    if (!points_parse(gradebook->maximum, &maximum) || maximum == 0) maximum = possible;
    if (maximum != possible)
        PUSH(*notes, keep("gradebook: the assignment is out of %s, so marks out of %s were scaled",
                          points_text(maximum).text, points_text(possible).text));
    RowOwner *owners = match_rows(gradebook, &grading->roster, notes);
    uint32_t filled = 0;
    for (uint32_t row = gradebook->first_student; row < table->rows.count; row++) {
        if (!*gradebook_row_id(gradebook, row)) continue;
        const char *who = keep("%s (%s)", table_cell(table, row, gradebook->name_column),
                               gradebook_row_id(gradebook, row));
        const char *old = table_cell(table, row, gradebook->grade_column);
        const char *reason = reason_to_skip(owners[row], totals, old);
        if (reason) {
            PUSH(*notes, keep("gradebook: %s %s; the cell was left as it was", who, reason));
            continue;
        }
        const Points mark = points_share(maximum, totals[owners[row].student].earned, possible);
        Points old_mark = 0;
        if (*old && (!points_parse(old, &old_mark) || old_mark != mark))
            PUSH(*notes,
                 keep("gradebook: %s had %s, and now has %s", who, old, points_text(mark).text));
        table_set(table, row, gradebook->grade_column, mark_text(gradebook, mark));
        filled++;
    }
    free(owners);
    return filled;
}
