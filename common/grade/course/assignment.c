#include "grade/course/assignment.h"

#include <stdlib.h>

#include "grade/support/person.h"
#include "grade/support/table.h"

const CourseLab *labs_find(const CourseLabs *labs, const WorkbookLab *lab) {
    for (uint32_t i = 0; i < labs->count; i++)
        if (labs->items[i].lab == lab) return &labs->items[i];
    return NULL;
}

void labs_add(CourseLabs *labs, CourseLab lab) {
    if (labs_find(labs, lab.lab)) return;
    PUSH(*labs, lab);
    for (uint32_t i = labs->count - 1; i > 0 && labs->items[i - 1].lab > lab.lab; i--) {
        labs->items[i] = labs->items[i - 1];
        labs->items[i - 1] = lab;
    }
}

CourseLab lab_at_face_value(const WorkbookLab *lab) {
    return (CourseLab){lab, lab->total_weight * ONE_POINT};
}

const char *labs_numbers(const CourseLabs *labs) {
    Text text = {0};
    for (uint32_t i = 0; i < labs->count; i++)
        text_printf(&text, "%s%s", i ? ", " : "", labs->items[i].lab->number);
    return keep_owned(text_take(&text));
}

bool has_late_rule(const Assignment *assignment) {
    return assignment->late.once || assignment->late.per_day;
}

const char *adjustment_key(const Adjustment *adjustment) {
    static const char *const keys[] = {"", "total", "written", "days-late", "extension"};
    return adjustment->lab ? adjustment->lab->number : keys[adjustment->kind];
}

void assignment_adjust(Assignment *assignment, Adjustment adjustment) {
    for (uint32_t i = 0; i < assignment->adjustments.count; i++) {
        const Adjustment *other = &assignment->adjustments.items[i];
        if (other->kind == adjustment.kind && other->lab == adjustment.lab &&
            same_text(other->student, adjustment.student))
            stop("%s: `%s` is set twice for '%s'; the other is at %s", adjustment.origin,
                 adjustment_key(other), adjustment.student, other->origin);
    }
    PUSH(assignment->adjustments, adjustment);
}

/** What a spreadsheet's owner adds below the students. */
static bool is_summary_row(const char *student) {
    static const char *const words[] = {"total", "sum", "average", "mean", "median"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (same_letters(student, words[i])) return true;
    return false;
}

void assignment_read_written(Assignment *assignment) {
    const char *path = assignment->written_file;
    if (!path) return;
    Table table = {0};
    table_read(&table, path);
    static const char *const headings[] = {"student", "points"};
    uint32_t columns[COUNT_OF(headings)];
    if (!table_find_header(&table, headings, COUNT_OF(headings), columns))
        stop("%s needs a header row with the columns `student` and `points`", path);
    table_require_width(&table, path);
    for (uint32_t row = 1; row < table_height(&table); row++) {
        const char *points = table_cell(&table, row, columns[1]);
        if (!*points || is_summary_row(table_cell(&table, row, columns[0]))) continue;
        table_require_utf8(&table, row, columns[0], path);
        Adjustment mark = {ADJUST_WRITTEN, keep("%s", table_cell(&table, row, columns[0])),
                           .origin = keep("%s, row %u", path, table.csv.rows.items[row].number)};
        if (!*mark.student) stop("%s: the points '%s' are for no student", mark.origin, points);
        if (!points_parse(points, &mark.amount))
            stop("%s: '%s' is not a number of points, such as 4 or 3.5", mark.origin, points);
        assignment_adjust(assignment, mark);
    }
    table_free(&table);
}
