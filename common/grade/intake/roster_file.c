#include "grade/intake/roster_file.h"

#include <stdlib.h>
#include <string.h>

#include "grade/support/person.h"
#include "grade/support/table.h"

typedef struct {
    const char *submission;
    const char *student;
    bool is_used;
} RosterLine;

typedef struct {
    VECTOR(RosterLine) lines;
    /** GitHub Classroom lists accounts and groups, and names repositories `ASSIGNMENT-ACCOUNT`. */
    bool lists_accounts;
    const char *prefix;
} RosterFile;

/** A repository may be given by its address. */
static const char *submission_in(const char *cell) {
    if (!strstr(cell, "://") && !starts_with(cell, "git@")) return cell;
    const char *name = path_name(keep("%.*s", (int)strlen(cell) - ends_with(cell, "/"), cell));
    return ends_with(name, ".git") ? keep("%.*s", (int)(strlen(name) - strlen(".git")), name)
                                   : name;
}

static void find_columns(RosterFile *file, Table *table, uint32_t *columns, const char *path) {
    static const char *const ours[][2] = {
        {"submission", "student"}, {"folder", "student"},
        {"repository", "student"}, {"team", "student"},
        {"group", "student"},      {"student_repository_name", "roster_identifier"}};
    static const char *const classroom[][2] = {{"group_name", "identifier"},
                                               {"github_username", "identifier"}};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        if (table_find_header(table, ours[i], 2, columns)) return;
    file->lists_accounts = true;
    for (size_t i = 0; i < COUNT_OF(classroom); i++)
        if (table_find_header(table, classroom[i], 2, columns)) return;
    stop("%s needs a header row with the columns `submission` and `student`", path);
}

static RosterFile read_file(const char *path) {
    RosterFile file = {.prefix = ""};
    Table table = {0};
    uint32_t columns[2];
    table_read(&table, path);
    find_columns(&file, &table, columns, path);
    table_require_width(&table, path);
    for (uint32_t row = 1; row < table_height(&table); row++) {
        table_require_utf8(&table, row, columns[0], path);
        table_require_utf8(&table, row, columns[1], path);
        const RosterLine line = {submission_in(keep("%s", table_cell(&table, row, columns[0]))),
                                 keep("%s", table_cell(&table, row, columns[1])), false};
        bool is_new = *line.student != '\0';
        for (uint32_t i = 0; i < file.lines.count && is_new; i++)
            is_new = !same_text(file.lines.items[i].student, line.student) ||
                     !same_text(file.lines.items[i].submission, line.submission);
        if (is_new) PUSH(file.lines, line);
    }
    table_free(&table);
    if (file.lines.count == 0) stop("%s lists no students", path);
    return file;
}

static bool is_of(const RosterLine *line, const char *prefix, const Student *student,
                  Layout layout) {
    if (layout == LAYOUT_FOLDERS)
        return starts_with(student->name, prefix) &&
               same_text(line->submission, student->name + strlen(prefix));
    // The systems drop spaces and punctuation from a team's name. Moodle's id may be a group's.
    return same_letters(line->submission, student->name) ||
           (layout != LAYOUT_MOODLE && same_text(line->submission, student->id)) ||
           same_text(line->submission, student->email);
}

static uint32_t count_listed(const RosterFile *file, const Roster *roster, const char *prefix) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < roster->students.count; i++) {
        bool listed = false;
        for (uint32_t j = 0; j < file->lines.count && !listed; j++)
            listed =
                is_of(&file->lines.items[j], prefix, &roster->students.items[i], roster->layout);
        count += listed;
    }
    return count;
}

/** The one that fits most folders. Any other would give `hw-mary-ann` to the account `ann`. */
static const char *assignment_prefix(const RosterFile *file, const Roster *roster) {
    Strings prefixes = {0};
    PUSH(prefixes, "");
    for (uint32_t i = 0; i < roster->students.count; i++) {
        const char *name = roster->students.items[i].name;
        for (const char *dash = strchr(name, '-'); dash; dash = strchr(dash + 1, '-'))
            strings_add(&prefixes, keep("%.*s", (int)(dash + 1 - name), name));
    }
    const char *best = "";
    uint32_t most = 0;
    for (uint32_t i = 0; i < prefixes.count; i++) {
        const uint32_t count = count_listed(file, roster, prefixes.items[i]);
        if (count > most) best = prefixes.items[i];
        most = MAX(most, count);
    }
    free(prefixes.items);
    return best;
}

static void add_owners(Roster *owners, RosterFile *file, Student *submitter, const char *path) {
    const uint32_t before = owners->students.count;
    const RosterLine *first = NULL;
    bool is_ambiguous = false;
    for (RosterLine *line = file->lines.items; line < file->lines.items + file->lines.count;
         line++) {
        if (!is_of(line, file->prefix, submitter, owners->layout)) continue;
        if (!first) first = line;
        is_ambiguous = is_ambiguous || !same_text(first->submission, line->submission);
        line->is_used = true;
        PUSH(owners->students, team_member(submitter, line->student, line->student));
        LAST(owners->students).named_by_instructor = true;
        LAST(owners->students).unplaced = NULL;
    }
    for (uint32_t i = before; is_ambiguous && i < owners->students.count; i++)
        PUSH(owners->students.items[i].doubts,
             keep("%s fits several submissions of %s", submitter->name, path));
    if (first) {
        team_free(submitter);
        return;
    }
    // A repository's name may well be some other student's login.
    if (owners->layout == LAYOUT_FOLDERS)
        submitter->unplaced = keep("%s does not say whose folder this is", path);
    PUSH(owners->students, *submitter);
}

/** Nothing tells which of two submissions is the one to count. */
static void doubt_second_submissions(Roster *roster, const char *path) {
    Student *students = roster->students.items;
    for (Student *a = students; a < students + roster->students.count; a++)
        for (const Student *b = students; b < students + roster->students.count; b++)
            if (a->named_by_instructor && b->named_by_instructor && a != b &&
                same_text(a->id, b->id))
                PUSH(a->doubts, keep("%s gives this student both %s and %s", path, a->submitter,
                                     b->submitter));
}

void roster_file_apply(Roster *roster, const char *path) {
    RosterFile file = read_file(path);
    if (file.lists_accounts && roster->layout == LAYOUT_FOLDERS)
        file.prefix = assignment_prefix(&file, roster);
    Roster owners = {roster->layout, .notes = roster->notes};
    for (uint32_t i = 0; i < roster->students.count; i++)
        add_owners(&owners, &file, &roster->students.items[i], path);
    doubt_second_submissions(&owners, path);
    Strings unused = {0};
    for (uint32_t i = 0; i < file.lines.count; i++)
        if (!file.lines.items[i].is_used) PUSH(unused, file.lines.items[i].student);
    if (unused.count)
        PUSH(owners.notes, keep("the download has nothing for these students of %s: %s", path,
                                strings_listing(&unused)));
    free(unused.items);
    free(file.lines.items);
    free(roster->students.items);
    *roster = owners;
}
