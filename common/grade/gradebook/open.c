/** @file
 * Tells which system a gradebook is from, and finds its students and our column.
 */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "grade/gradebook/worksheet.h"
#include "grade/support/person.h"

enum { MOST_HEADINGS = 10 };

/** What the heading of an assignment's column says. */
typedef struct {
    const char *title; ///< NULL if the column is no assignment's.
    const char *id;
    const char *maximum;
    const char *refusal; ///< Why points cannot go there; or NULL.
} ColumnHeading;

/** A gradebook of a whole course, with a column for each assignment. */
typedef struct {
    Layout system;
    const char *ids[2]; ///< The first of these columns that the file has identifies a row.
    const char *student_number;
    const char *logins[MOST_HEADINGS];
    const char *imported[MOST_HEADINGS]; ///< The columns that go back, besides ours.
    ColumnHeading (*read_heading)(const char *heading);
} GradebookFormat;

static const char *kept_until(const char *start, const char *end) {
    return trimmed(keep("%.*s", (int)(end - start), start));
}

/** "Title (123)". */
static ColumnHeading read_canvas_heading(const char *heading) {
    const char *bracket = strrchr(heading, '(');
    const size_t digits = bracket ? strspn(bracket + 1, "0123456789") : 0;
    if (!digits || bracket - heading < 2 || !equals(bracket + 1 + digits, ")"))
        return (ColumnHeading){0};
    return (ColumnHeading){kept_until(heading, bracket),
                           kept_until(bracket + 1, bracket + 1 + digits), "", NULL};
}

/** "Title [Total Pts: 10 Score] |123". A calculated column says "up to 10". */
static ColumnHeading read_blackboard_heading(const char *heading) {
    const char *bar = strrchr(heading, '|');
    const char *bracket = strrchr(heading, '[');
    const char *colon = bracket ? strstr(bracket, ": ") : NULL;
    if (!bar || !colon || colon > bar || strcasestr(colon, ": up to")) return (ColumnHeading){0};
    const char *maximum = colon + strlen(": ");
    const char *kind = maximum + strcspn(maximum, " ]");
    return (ColumnHeading){
        kept_until(heading, bracket), bar + 1, kept_until(maximum, kind),
        strcasestr(kind, " Score]") || *kind == ']'
            ? NULL
            : "Blackboard does not show it as a score. Set its primary display to Score"};
}

/** "Title Points Grade <Numeric MaxPoints:10 Weight:5>". */
static ColumnHeading read_brightspace_heading(const char *heading) {
    static const char *const others[] = {" Grade Symbol", " Text Grade", " Scheme Symbol",
                                         " Weighted Grade"};
    const char *kind = strcasestr(heading, " Points Grade");
    if (kind) {
        const char *maximum = strcasestr(kind, "MaxPoints:");
        maximum = maximum ? maximum + strlen("MaxPoints:") : "";
        return (ColumnHeading){kept_until(heading, kind), "",
                               kept_until(maximum, maximum + strcspn(maximum, " >")),
                               *maximum && strcasestr(kind, "<Numeric")
                                   ? NULL
                                   : "its heading does not say that Brightspace's "
                                     "item is numeric, and out of how many points"};
    }
    for (size_t i = 0; i < COUNT_OF(others) && !kind; i++) kind = strcasestr(heading, others[i]);
    if (!kind) return (ColumnHeading){0};
    return (ColumnHeading){kept_until(heading, kind), "", "",
                           "Brightspace takes points only in a numeric item's Points Grade"};
}

static const GradebookFormat formats[] = {
    {LAYOUT_BRIGHTSPACE,
     {"OrgDefinedId", "Username"},
     "OrgDefinedId",
     {"OrgDefinedId", "Username", "Email"},
     {"OrgDefinedId", "Username", "End-of-Line Indicator"},
     read_brightspace_heading},
    {LAYOUT_CANVAS,
     {"ID"},
     "SIS User ID",
     {"SIS User ID", "SIS Login ID", "Integration ID"},
     {"Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID", "Integration ID",
      "Root Account", "Section"},
     read_canvas_heading},
    {LAYOUT_BLACKBOARD,
     {"Username"},
     "Student ID",
     {"Username", "Student ID"},
     {"Last Name", "First Name", "Username", "Student ID"},
     read_blackboard_heading},
};

static bool has_column(const Table *table, uint32_t row, const char *heading) {
    return heading && table_column(table, row, heading) != NO_COLUMN;
}

static bool is_header_of(const GradebookFormat *format, const Table *table, uint32_t row) {
    if (!has_column(table, row, format->ids[0]) && !has_column(table, row, format->ids[1]))
        return false;
    if (format->system == LAYOUT_CANVAS)
        return has_column(table, row, "Student") || has_column(table, row, "LastName");
    if (format->system == LAYOUT_BRIGHTSPACE)
        return has_column(table, row, "End-of-Line Indicator");
    for (uint32_t i = 0; i < table_width(table, row); i++)
        if (strchr(table_cell(table, row, i), '|')) return true;
    return false;
}

/** Drops any title above the header. NULL for Moodle's worksheet. */
static const GradebookFormat *find_header(Gradebook *gradebook) {
    Table *table = &gradebook->table;
    for (uint32_t row = 0; row < table_height(table); row++) {
        const GradebookFormat *format = NULL;
        for (size_t i = 0; i < COUNT_OF(formats) && !format; i++)
            if (is_header_of(&formats[i], table, row)) format = &formats[i];
        if (!format && !is_worksheet_header(table, row)) continue;
        table_start_at(table, row);
        table_require_width(table, gradebook->path);
        return format;
    }
    stop("%s is neither a Canvas gradebook (with the columns Student and ID), a Moodle grading "
         "worksheet (whose rows start with Participant and a number), nor an English export from "
         "Blackboard (Username) or Brightspace (End-of-Line Indicator)",
         gradebook->path);
}

/** The one assignment with that heading, title or id, or with no `name` the only one there is.
 * Brightspace has several columns for one item, of which one takes points. */
static uint32_t find_assignment(const GradebookFormat *format, const Table *table,
                                const char *name) {
    uint32_t found[2] = {NO_COLUMN, NO_COLUMN};
    uint32_t counts[2] = {0};
    for (uint32_t i = 0; i < table_width(table, 0); i++) {
        const char *text = table_cell(table, 0, i);
        const ColumnHeading heading = format->read_heading(text);
        if (!heading.title || (name && !same_text(text, name) && !same_text(heading.title, name) &&
                               !same_text(heading.id, name)))
            continue;
        const bool is_twin = heading.refusal && format->system == LAYOUT_BRIGHTSPACE && name;
        found[is_twin] = i;
        counts[is_twin]++;
    }
    return counts[0] == 1 ? found[0] : counts[0] == 0 ? found[1] : NO_COLUMN;
}

static _Noreturn void ask_for_column(const Gradebook *gradebook, const GradebookFormat *format,
                                     const char *wanted) {
    Text choices = {0};
    for (uint32_t i = 0; i < table_width(&gradebook->table, 0); i++) {
        const char *heading = table_cell(&gradebook->table, 0, i);
        if (format && !format->read_heading(heading).title) continue;
        text_append(&choices, "\n  --column ");
        text_append_shell_word(&choices, heading);
    }
    if (!choices.length)
        stop("%s has no assignment; create one, and export again", gradebook->path);
    stop("%s %s. Choose where the marks go:%s", gradebook->path,
         wanted ? keep("has not exactly one column '%s'", wanted) : "has several columns for marks",
         keep_owned(text_take(&choices)));
}

static const char *cell_under(const Gradebook *gradebook, uint32_t row, const char *heading) {
    const Table *table = &gradebook->table;
    const char *cell = heading ? table_cell(table, row, table_column(table, 0, heading)) : "";
    // Brightspace keeps spreadsheets from taking an id for a number.
    return cell + (gradebook->system == LAYOUT_BRIGHTSPACE && *cell == '#');
}

static GradebookRow read_row(const Gradebook *gradebook, const GradebookFormat *format,
                             uint32_t index) {
    GradebookRow row = {index, cell_under(gradebook, index, format->ids[0]),
                        cell_under(gradebook, index, "Student"),
                        .sis = cell_under(gradebook, index, format->student_number)};
    if (!*row.id) row.id = cell_under(gradebook, index, format->ids[1]);
    // A tool that takes ids for numbers saves 81 as 81.0, which Canvas still reads as 81.
    const char *point = format->system == LAYOUT_CANVAS ? strchr(row.id, '.') : NULL;
    if (point && !point[1 + strspn(point + 1, "0")]) row.id = kept_until(row.id, point);
    const char *last = cell_under(gradebook, index, "Last Name");
    const char *first = cell_under(gradebook, index, "First Name");
    if (!*row.name) row.name = *last && *first ? keep("%s, %s", last, first) : *last ? last : first;
    for (const char *const *heading = format->logins; *row.id && *heading; heading++)
        if (*cell_under(gradebook, index, *heading))
            PUSH(row.logins, cell_under(gradebook, index, *heading));
    return row;
}

static void open_course_gradebook(Gradebook *gradebook, const GradebookFormat *format,
                                  const char *column, const Course *course) {
    const Table *table = &gradebook->table;
    const char *name = course->assignment.name;
    if (!column) column = course->assignment.column;
    gradebook->grade_column = find_assignment(format, table, column ? column : name);
    // With several assignments, an export's only column may well be another week's.
    if (!column && gradebook->grade_column == NO_COLUMN && course->assignments.count < 2)
        gradebook->grade_column = find_assignment(format, table, NULL);
    if (!column && gradebook->grade_column == NO_COLUMN && course->assignments.count < 2)
        gradebook->grade_column = find_assignment(format, table, course->title);
    if (gradebook->grade_column == NO_COLUMN)
        ask_for_column(gradebook, format, column ? column : name);
    const char *text = table_cell(table, 0, gradebook->grade_column);
    table_require_utf8(table, 0, gradebook->grade_column, gradebook->path);
    const ColumnHeading heading = format->read_heading(text);
    if (heading.refusal)
        stop("%s: marks cannot go under '%s': %s", gradebook->path, text, heading.refusal);
    gradebook->maximum = heading.maximum;

    for (uint32_t i = 0; i < table_width(table, 0); i++) {
        bool is_kept = i == gradebook->grade_column;
        for (const char *const *imported = format->imported; *imported; imported++)
            is_kept = is_kept || table_column(table, 0, *imported) == i;
        if (is_kept) PUSH(gradebook->kept, i);
    }
    for (uint32_t i = 1; i < table_height(table); i++) {
        const GradebookRow row = read_row(gradebook, format, i);
        if (*row.id) PUSH(gradebook->rows, row);
        if (*row.id || !same_text(row.name, "Points Possible")) continue;
        gradebook->maximum_row = i;
        gradebook->maximum = table_cell(table, i, gradebook->grade_column);
    }
}

void gradebook_open(Gradebook *gradebook, const char *path, const char *column,
                    const Course *course) {
    *gradebook = (Gradebook){path, .maximum = "",
                             .worksheet = {false, NO_COLUMN, NO_COLUMN, NO_COLUMN, {0}}};
    table_read(&gradebook->table, path);
    const GradebookFormat *format = find_header(gradebook);
    gradebook->system = format ? format->system : LAYOUT_MOODLE;
    if (format)
        open_course_gradebook(gradebook, format, column, course);
    else
        worksheet_open(gradebook, column, &course->assignment);
    if (gradebook->grade_column == NO_COLUMN) ask_for_column(gradebook, format, column);
    if (gradebook->rows.count == 0) stop("%s lists no students", path);
    for (uint32_t i = 0; i < gradebook->rows.count; i++)
        gradebook->rows.items[i].name_key = keep_owned(name_key(gradebook->rows.items[i].name));
    Points maximum = 0;
    if (*gradebook->maximum && !points_parse(gradebook->maximum, &maximum))
        stop("%s: the points possible for '%s' are '%s', not a number such as 10.00", path,
             table_cell(&gradebook->table, 0, gradebook->grade_column), gradebook->maximum);
}

CanvasUsers gradebook_canvas_users(const Gradebook *gradebook) {
    CanvasUsers users = {0};
    for (uint32_t i = 0; gradebook->system == LAYOUT_CANVAS && i < gradebook->rows.count; i++)
        PUSH(users, (CanvasUser){gradebook->rows.items[i].id, gradebook->rows.items[i].name});
    return users;
}
