#include "grade/gradebook/enter.h"

#include <stdlib.h>
#include <string.h>

#include "grade/gradebook/worksheet.h"
#include "grade/report/feedback.h"
#include "grade/support/escape.h"
#include "grade/support/person.h"

static Points maximum_of(const Gradebook *gradebook, const Course *course) {
    Points maximum = 0;
    return points_parse(gradebook->maximum, &maximum) && maximum ? maximum : course_total(course);
}

/** With the file's own decimal mark, so that the instructor's spreadsheet reads it as a number. */
static const char *mark_text(const Gradebook *gradebook, Points points) {
    PointsText mark = points_text(points);
    char *point = strchr(mark.text, '.');
    if (point && strchr(gradebook->maximum, ',')) *point = ',';
    return keep("%s", mark.text);
}

/** A cell's mark in one spelling, so that "7,50" is "7.5"; empty if it has none. */
static const char *plain_mark(const Gradebook *gradebook, const char *cell) {
    static const char *const waiting[] = {"Needs Grading", "Needs Marking", "In Progress"};
    cell = trimmed(cell);
    // After a new attempt, Blackboard shows the last one's mark in brackets.
    for (size_t i = 0; gradebook->system == LAYOUT_BLACKBOARD && i < COUNT_OF(waiting); i++) {
        if (!take_word(&cell, waiting[i])) continue;
        cell += strspn(cell, " (");
        cell = keep("%.*s", (int)strcspn(cell, ")"), cell);
    }
    Points points = 0;
    return points_parse(cell, &points) ? keep("%s", points_text(points).text) : cell;
}

static Digest cell_key(const Gradebook *gradebook, const GradebookRow *row, uint32_t column) {
    char *name = format_string("%s\n%s", table_cell(&gradebook->table, 0, column), row->id);
    const Digest key = digest_string(name);
    free(name);
    return key;
}

/** Moodle takes the comments as HTML, and imports those of every row that it is given. */
static void enter_comment(Gradebook *gradebook, Grading *grading, const Sheet *sheet) {
    const uint32_t column = gradebook->worksheet.comment_column;
    if (column == NO_COLUMN) return;
    GradebookRow *row = sheet->student->row;
    const Digest key = cell_key(gradebook, row, column);
    const char *old = table_cell(&gradebook->table, row->index, column);
    if (*old && !ledger_has_entry(&grading->ledger, key, old)) {
        PUSH(grading->roster.notes,
             keep("gradebook: %s has a comment already, which stays", sheet->student->label));
        // As an entity, its first character reads the same and needs no apostrophe in front.
        if (looks_like_formula(old))
            table_set(&gradebook->table, row->index, column, keep("&#%d;%s", *old, old + 1));
        return;
    }
    Text html = {0};
    feedback_as_comment(sheet, &html);
    ledger_add_entry(&grading->ledger, key, html.data);
    row->is_changed = row->is_changed || !equals(old, html.data);
    table_set(&gradebook->table, row->index, column, keep_owned(text_take(&html)));
}

static bool is_higher(const char *mark, const char *old) {
    Points new_points = 0;
    Points old_points = 0;
    return points_parse(mark, &new_points) && points_parse(old, &old_points) &&
           new_points > old_points;
}

/** Why `mark` may not take the place of `old`, which is another; NULL if it may. */
static const char *why_not_replaced(GradingLedger *ledger, Digest key, const Sheet *sheet,
                                    const char *old, const char *mark) {
    if (!*old) return NULL;
    if (sheet->misses_a_lab && !is_higher(mark, old))
        return "perhaps with a lab that this download lacks";
    if (ledger_has_entry(ledger, key, old)) return NULL;
    // If we entered this very mark before, the cell was changed after the override was written.
    if (!(sheet->has_total_override || sheet->has_lab_override) ||
        ledger_has_entry(ledger, key, mark))
        return "which did not come from this --out folder";
    ledger_add_entry(ledger, key, old); // So that the same command gives the same file again.
    return NULL;
}

static const char *why_not_taken(const Gradebook *gradebook, const GradebookRow *row, Points mark,
                                 Points maximum) {
    if (gradebook->system != LAYOUT_MOODLE) return NULL;
    if (worksheet_is_locked(gradebook, row)) return "the grade is locked in Moodle";
    if (mark > maximum && gradebook->worksheet.scale_column == NO_COLUMN)
        return keep("Moodle drops a mark above the maximum, and this one is %s of %s",
                    points_text(mark).text, points_text(maximum).text);
    return NULL;
}

void gradebook_enter(Gradebook *gradebook, Grading *grading, Sheet *sheet, bool replaces_marks) {
    const Student *student = sheet->student;
    GradebookRow *row = student->row;
    if (!row) return;
    if (row->claims > 1)
        sheet_doubt(sheet,
                    keep("several submissions match the gradebook's %s (%s)", row->name, row->id));
    if (sheet->under_review) return;
    const char *old =
        plain_mark(gradebook, table_cell(&gradebook->table, row->index, gradebook->grade_column));
    if (same_text(old, "EX") || same_text(old, "Exempt") || same_text(old, "Excused")) {
        PUSH(grading->roster.notes,
             keep("gradebook: %s is excused; the cell is left alone", student->label));
        return;
    }
    const Points maximum = maximum_of(gradebook, &grading->course);
    const Points points = points_share(maximum, sheet->earned, sheet->possible);
    const char *cell = gradebook->worksheet.scale_column == NO_COLUMN
                           ? mark_text(gradebook, points)
                           : worksheet_scale_value(gradebook, &grading->course.assignment,
                                                   sheet->earned, sheet->possible);
    const char *mark = plain_mark(gradebook, cell);
    const Digest key = cell_key(gradebook, row, gradebook->grade_column);
    if (equals(old, mark)) {
        gradebook->unchanged++;
        enter_comment(gradebook, grading, sheet);
        return;
    }
    sheet->unentered = why_not_taken(gradebook, row, points, maximum);
    if (sheet->unentered) return;
    const char *objection =
        replaces_marks ? NULL : why_not_replaced(&grading->ledger, key, sheet, old, mark);
    if (objection) {
        sheet_doubt(sheet, keep("the download earns %s, and the gradebook has %s, %s. Set `total` "
                                "under overrides, or add --replace-marks",
                                mark, old, objection));
        return;
    }
    if (*old)
        PUSH(grading->roster.notes,
             keep("gradebook: %s (%s) had %s, and now has %s", row->name, row->id, old, mark));
    if (points > maximum && gradebook->system == LAYOUT_BRIGHTSPACE)
        PUSH(grading->roster.notes, keep("gradebook: Brightspace keeps the extra credit of %s only "
                                         "if the item is set to Can Exceed",
                                         student->label));
    ledger_add_entry(&grading->ledger, key, mark);
    table_set(&gradebook->table, row->index, gradebook->grade_column, cell);
    row->is_changed = true;
    gradebook->entered++;
    enter_comment(gradebook, grading, sheet);
}

static void append_row(Text *text, const Gradebook *gradebook, uint32_t row) {
    const Table *table = &gradebook->table;
    const char delimiter = table->csv.delimiter == ';' ? ';' : ',';
    for (uint32_t i = 0; i < gradebook->kept.count; i++) {
        const char *cell = table_raw_cell(table, row, gradebook->kept.items[i]);
        if (i) text_append_char(text, delimiter);
        if (gradebook->system == LAYOUT_BLACKBOARD)
            append_quoted_cell(text, cell);
        else
            append_cell(text, cell, delimiter);
    }
    text_append(text, table->has_carriage_returns ? "\r\n" : "\n");
}

void gradebook_write(const Gradebook *gradebook, Grading *grading, const char *path) {
    const Points possible = course_total(&grading->course);
    const Points maximum = maximum_of(gradebook, &grading->course);
    if (maximum != possible)
        PUSH(grading->roster.notes,
             keep("gradebook: the assignment is out of %s, so marks out of %s were scaled",
                  points_text(maximum).text, points_text(possible).text));
    Draft draft = draft_open(path);
    Text text = {0};
    if (gradebook->table.has_byte_order_mark) text_append(&text, "\xEF\xBB\xBF");
    append_row(&text, gradebook, 0);
    if (gradebook->maximum_row) append_row(&text, gradebook, gradebook->maximum_row);
    for (uint32_t i = 0; i < gradebook->rows.count; i++) {
        const GradebookRow *row = &gradebook->rows.items[i];
        if (row->is_changed) append_row(&text, gradebook, row->index);
        draft_flush(&draft, &text);
        if (!row->claims)
            PUSH(grading->roster.notes,
                 keep("gradebook: %s (%s) has no submission; the cell is left alone", row->name,
                      row->id));
    }
    draft_finish(&draft);
    text_free(&text);
}
