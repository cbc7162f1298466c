#include "grade/gradebook/worksheet.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "grade/support/escape.h"
#include "grade/support/person.h"

static const char *trailing_digits(const char *string) {
    const char *start = strchrnul(string, '\0');
    while (start > string && isdigit((unsigned char)start[-1])) start--;
    return start;
}

/** In any language, the rows below it start with a word and a number: "Participant 81". */
bool is_worksheet_header(const Table *table, uint32_t row) {
    if (table_column(table, row, "Identifier") != NO_COLUMN) return true;
    if (row + 1 >= table_height(table) || table_width(table, row) < 5) return false;
    const char *first = table_cell(table, row + 1, 0);
    const size_t word_length = (size_t)(trailing_digits(first) - first);
    for (uint32_t i = row + 1; i < table_height(table); i++) {
        const char *cell = table_cell(table, i, 0);
        if (trailing_digits(cell) != cell + word_length || !cell[word_length] ||
            strncmp(cell, first, word_length) != 0)
            return false;
    }
    return word_length > 0;
}

/** The maximum has decimals, a scale has a line for each value, and every row has the same. */
static bool holds_the_range(const Table *table, uint32_t column) {
    if (table_height(table) < 2) return false;
    const char *first = table_cell(table, 1, column);
    Points points = 0;
    for (uint32_t row = 2; row < table_height(table); row++)
        if (!equals(table_cell(table, row, column), first)) return false;
    return (strpbrk(first, ".,") && points_parse(first, &points)) ||
           (strchr(first, '\n') && *table_cell(table, 0, column + 1));
}

static uint32_t find_range_column(const Table *table, bool is_english) {
    if (is_english)
        return MIN(table_column(table, 0, "Maximum grade"), table_column(table, 0, "Scale"));
    // From the right: when all students already have the same grade, that column looks alike.
    for (uint32_t i = table_width(table, 0); i-- > 2;)
        if (holds_the_range(table, i)) return i;
    return NO_COLUMN;
}

/** Without comments the last column is the time of grading, which is never empty. */
static uint32_t find_comment_column(const Table *table, bool is_english) {
    if (is_english) return table_column(table, 0, "Feedback comments");
    const uint32_t last = table_width(table, 0) - 1;
    for (uint32_t row = 1; row < table_height(table); row++)
        if (!*table_cell(table, row, last)) return last;
    return NO_COLUMN;
}

static Strings scale_values(const Gradebook *gradebook) {
    return strings_split(table_raw_cell(&gradebook->table, 1, gradebook->worksheet.scale_column),
                         "\r\n");
}

/** NULL if the scale has no such value. */
static const char *spelled_as_in_scale(const Gradebook *gradebook, const char *value) {
    const Strings values = scale_values(gradebook);
    const char *found = NULL;
    for (uint32_t i = 0; i < values.count; i++)
        if (same_text(trimmed(values.items[i]), value)) found = values.items[i];
    free(values.items);
    return found;
}

static void check_scale(const Gradebook *gradebook, const Assignment *assignment) {
    const Strings values = scale_values(gradebook);
    const char *list = strings_join(&values, ", ");
    Text example = {0};
    for (uint32_t i = 0; i < values.count; i++)
        text_printf(&example, "\n    %s: %u%%", trimmed(values.items[i]), 100 * i / values.count);
    const char *lines = keep_owned(text_take(&example));
    free(values.items);
    if (assignment->scale.count == 0)
        stop("%s is marked on a scale (%s), and Moodle drops any other value. Say in the course "
             "file where each value starts, as in\n  scale:%s",
             gradebook->path, list, lines);
    for (uint32_t i = 0; i < assignment->scale.count; i++) {
        const char *value = assignment->scale.items[i].value;
        if (!spelled_as_in_scale(gradebook, value))
            stop("the course file's scale has '%s', and that of %s has only %s", value,
                 gradebook->path, list);
        if (looks_like_formula(value))
            stop("a spreadsheet would take the scale's value '%s' for a formula; rename it in "
                 "Moodle",
                 value);
    }
}

const char *worksheet_scale_value(const Gradebook *gradebook, const Assignment *assignment,
                                  Points earned, Points possible) {
    ScaleStep best = {"", 0};
    for (uint32_t i = 0; i < assignment->scale.count; i++) {
        const ScaleStep step = assignment->scale.items[i];
        if (step.least >= best.least &&
            (uint64_t)earned * WHOLE_PERCENT >= (uint64_t)step.least * possible)
            best = step;
    }
    return spelled_as_in_scale(gradebook, best.value);
}

static bool is_login_column(const Gradebook *gradebook, uint32_t column) {
    if (gradebook->worksheet.is_english)
        return column < gradebook->worksheet.status_column &&
               !has_word("Group Department Institution City/town Country",
                         table_cell(&gradebook->table, 0, column));
    return true;
}

static void read_rows(Gradebook *gradebook, uint32_t id_column) {
    const Table *table = &gradebook->table;
    // With anonymous marking there are no names.
    const bool has_names = id_column + 1 != gradebook->worksheet.status_column;
    for (uint32_t i = 1; i < table_height(table); i++) {
        GradebookRow row = {i, trailing_digits(table_cell(table, i, id_column)),
                            table_cell(table, i, id_column + has_names), .sis = ""};
        for (uint32_t column = id_column + 2; column < gradebook->grade_column; column++)
            if (is_login_column(gradebook, column)) PUSH(row.logins, table_cell(table, i, column));
        PUSH(gradebook->rows, row);
    }
}

/** A status is the same words for many students, then perhaps ` - ` and a remark. Which of the
 * columns before the grade holds it depends on the assignment's settings. */
static uint32_t guess_status_column(const Gradebook *gradebook) {
    const Table *table = &gradebook->table;
    for (uint32_t column = gradebook->grade_column; column-- > 1;)
        for (uint32_t row = 1; row < table_height(table); row++)
            if (strstr(table_cell(table, row, column), " - ")) return column;
    return gradebook->grade_column - 1;
}

/** Moodle finds its columns by their headings, and takes the comments back. */
static void require_utf8_where_it_matters(const Gradebook *gradebook) {
    const Table *table = &gradebook->table;
    const Worksheet *worksheet = &gradebook->worksheet;
    for (uint32_t i = 0; i < table_width(table, 0); i++)
        table_require_utf8(table, 0, i, gradebook->path);
    for (uint32_t row = 1; row < table_height(table); row++) {
        table_require_utf8(table, row, worksheet->comment_column, gradebook->path);
        table_require_utf8(table, row, worksheet->scale_column, gradebook->path);
    }
}

void worksheet_open(Gradebook *gradebook, const char *column, const Assignment *assignment) {
    const Table *table = &gradebook->table;
    Worksheet *worksheet = &gradebook->worksheet;
    const uint32_t identifier = table_column(table, 0, "Identifier");
    worksheet->is_english = identifier != NO_COLUMN;
    const uint32_t id_column = worksheet->is_english ? identifier : 0;
    const uint32_t range = find_range_column(table, worksheet->is_english);
    gradebook->grade_column = table_column(table, 0, column ? column : "Grade");
    if (!column && !worksheet->is_english && range != NO_COLUMN)
        gradebook->grade_column = range - 1;
    if (gradebook->grade_column == NO_COLUMN || table_height(table) < 2) return;

    worksheet->status_column = table_column(table, 0, "Status");
    if (!worksheet->is_english && worksheet->status_column == NO_COLUMN)
        worksheet->status_column = guess_status_column(gradebook);
    worksheet->comment_column = find_comment_column(table, worksheet->is_english);
    if (worksheet->comment_column <= gradebook->grade_column) worksheet->comment_column = NO_COLUMN;
    const char *limits = table_cell(table, 1, range);
    if (strchr(limits, '\n') || (range != NO_COLUMN && range == table_column(table, 0, "Scale"))) {
        worksheet->scale_column = range;
        check_scale(gradebook, assignment);
    } else {
        gradebook->maximum = limits;
    }
    for (uint32_t i = 0; i < table_width(table, 0); i++) {
        // Moodle itself reads only the identifier, the grade, its time and the comments.
        PUSH(gradebook->kept, i);
        if (worksheet->is_english ? i == table_column(table, 0, "Group")
                                  : i > id_column + 1 && i < gradebook->grade_column)
            PUSH(worksheet->team_columns, i);
    }
    require_utf8_where_it_matters(gradebook);
    read_rows(gradebook, id_column);
}

/** As a download spells a team's name, to free(). Moodle escapes it for HTML, which some versions
 * do not undo, and then drops the characters that no file name may have. */
static char *as_folder_name(const char *team, bool escaped) {
    Text name = {0};
    for (; *team; team++) {
        if (escaped && strchr("&<>", *team))
            text_append(&name, *team == '&' ? "amp;" : *team == '<' ? "lt;" : "gt;");
        else if (!strchr("&<>\"`|':\\/", *team))
            text_append_char(&name, (char)(*team == '_' ? ' ' : *team));
    }
    return text_take(&name);
}

const char *worksheet_team(const Gradebook *gradebook, const GradebookRow *row,
                           const char *folder) {
    const ColumnNumbers *columns = &gradebook->worksheet.team_columns;
    for (uint32_t i = 0; i < 2 * columns->count; i++) {
        const char *team = table_cell(&gradebook->table, row->index, columns->items[i / 2]);
        char *name = as_folder_name(team, i % 2);
        const bool same = *team && equals(trimmed(name), trimmed(folder));
        free(name);
        if (same) return team;
    }
    return NULL;
}

/** "6 days 2 hours late". Moodle drops the smaller units, so it is a moment more than that. */
static int64_t seconds_in(const char *remark) {
    static const struct {
        const char *name;
        int64_t seconds;
    } units[] = {{" year", 365LL * DAY_SECONDS},
                 {" day", DAY_SECONDS},
                 {" hour", HOUR_SECONDS},
                 {" min", MINUTE_SECONDS},
                 {" sec", 1}};
    int64_t seconds = 1;
    for (const char *rest = strpbrk(remark, "0123456789"); rest;
         rest = strpbrk(rest, "0123456789")) {
        const int32_t count = take_digits(&rest, 1, 6);
        for (size_t i = 0; i < COUNT_OF(units); i++)
            if (starts_with(rest, units[i].name)) seconds += count * units[i].seconds;
    }
    return seconds;
}

static const char *status_of(const Gradebook *gradebook, const Student *student) {
    if (!student->row || !student->uploads.count) return "";
    return table_cell(&gradebook->table, student->row->index, gradebook->worksheet.status_column);
}

static size_t first_part_length(const char *status) {
    const char *dash = strstr(status, " - ");
    return dash ? (size_t)(dash - status) : strlen(status);
}

/** In a language that we do not read, "submitted" is the status that most submissions have. */
static bool has_the_usual_status(const Gradebook *gradebook, const Roster *roster,
                                 const char *status) {
    const size_t length = first_part_length(status);
    uint32_t same = 0;
    uint32_t all = 0;
    for (uint32_t i = 0; i < roster->students.count; i++) {
        const char *other = status_of(gradebook, &roster->students.items[i]);
        all += *other != '\0';
        same += first_part_length(other) == length && strncmp(other, status, length) == 0;
    }
    return 2 * same > all;
}

static void read_status(const Gradebook *gradebook, const Roster *roster, Student *student,
                        const Assignment *assignment) {
    const char *status = status_of(gradebook, student);
    if (!*status) return;
    const bool is_english = gradebook->worksheet.is_english;
    const bool is_final = is_english ? starts_with(status, "Submitted")
                                     : has_the_usual_status(gradebook, roster, status);
    const char *remarks = status + first_part_length(status);
    const char *late = is_english ? strstr(remarks, " late") : NULL;
    // It is lateness, or an extension's date.
    const bool may_be_late = !is_english && strpbrk(remarks, "0123456789");
    if (late) student->seconds_late = seconds_in(keep("%.*s", (int)(late - remarks), remarks));
    if (may_be_late) student->seconds_late = LATENESS_UNKNOWN;
    if (!is_final && !assignment->marks_drafts)
        PUSH(student->doubts,
             keep("Moodle's status is \"%s\"; `drafts: mark` in the course file counts such work",
                  status));
    else if (!is_final || late || may_be_late)
        PUSH(student->notes, keep("Moodle's status is \"%s\"", status));
}

void worksheet_read_statuses(const Gradebook *gradebook, Roster *roster,
                             const Assignment *assignment) {
    for (uint32_t i = 0; i < roster->students.count; i++)
        read_status(gradebook, roster, &roster->students.items[i], assignment);
}

bool worksheet_is_locked(const Gradebook *gradebook, const GradebookRow *row) {
    static const char words_for_no[] =
        "No Nein Non Nee Não Nie Ne Nej Nei Ei Nem Nu Hayır Нет Ні Όχι 否 いいえ 아니요";
    const Table *table = &gradebook->table;
    if (gradebook->worksheet.is_english)
        return same_text(
            table_cell(table, row->index, table_column(table, 0, "Grade can be changed")), "No");
    return has_word(words_for_no, table_cell(table, row->index, gradebook->grade_column + 2)) ||
           has_word(words_for_no, table_cell(table, row->index, gradebook->grade_column + 3));
}
