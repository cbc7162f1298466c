/** @file
 * Matches students to a gradebook's rows. A mark in the wrong row is worse than none.
 *
 * A download from the gradebook's own system has its ids. Otherwise each thing known of a student
 * (address, student number, name) fits some rows, and the match is the one row that all of those
 * that fit any row agree on. Students type their own addresses and numbers, so the name must not
 * speak against the row either.
 */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "grade/gradebook/worksheet.h"
#include "grade/support/person.h"

typedef enum { CLUE_ID, CLUE_LOGIN, CLUE_NAME, CLUE_ANY } ClueKind;

typedef struct {
    ClueKind kind;
    const char *text;
} MatchClue;

/** One system may have `ada` where another has `ada@example.edu`. */
static bool same_login(const char *a, const char *b) {
    if (strchr(a, '@') && strchr(b, '@')) return same_text(a, b);
    const size_t length = strcspn(a, "@");
    return length && length == strcspn(b, "@") && strncasecmp(a, b, length) == 0;
}

static bool has_login(const GradebookRow *row, const char *login) {
    for (uint32_t i = 0; i < row->logins.count; i++)
        if (same_login(row->logins.items[i], login)) return true;
    return false;
}

static bool fits(const GradebookRow *row, MatchClue clue, const char *key) {
    const bool any = clue.kind == CLUE_ANY;
    return ((any || clue.kind == CLUE_ID) && same_text(row->id, clue.text)) ||
           ((any || clue.kind == CLUE_LOGIN) && has_login(row, clue.text)) ||
           ((any || clue.kind == CLUE_NAME) && same_text(row->name_key, key));
}

/** Sets `student->unplaced` if it returns NULL. */
static GradebookRow *agreed_row(const Gradebook *gradebook, Student *student,
                                const MatchClue *clues, size_t clue_count) {
    uint32_t *votes = allocate(gradebook->rows.count, sizeof *votes);
    uint32_t telling = 0;
    for (size_t i = 0; i < clue_count; i++) {
        char *key = name_key(clues[i].text);
        bool tells = false;
        for (uint32_t row = 0; row < gradebook->rows.count; row++) {
            const bool is_fit = fits(&gradebook->rows.items[row], clues[i], key);
            votes[row] += is_fit;
            tells = tells || is_fit;
        }
        telling += tells;
        free(key);
    }
    GradebookRow *found = NULL;
    uint32_t agreed = 0;
    Strings names = {0};
    for (uint32_t i = 0; i < gradebook->rows.count; i++) {
        GradebookRow *row = &gradebook->rows.items[i];
        if (votes[i] && votes[i] == telling) found = row, agreed++;
        if (votes[i]) PUSH(names, *row->name ? row->name : row->id);
    }
    if (agreed != 1)
        student->unplaced =
            telling ? keep("matches several rows of the gradebook: %s", strings_join(&names, "; "))
                    : "matches no row of the gradebook";
    free(names.items);
    free(votes);
    return agreed == 1 ? found : NULL;
}

static bool shares_a_name(const GradebookRow *row, const Student *student) {
    char *key = name_key(student->name);
    const bool shares = !*row->name_key || keys_overlap(key, row->name_key);
    free(key);
    return shares;
}

static GradebookRow *refuse(Student *student, const GradebookRow *row, const char *difference) {
    student->unplaced =
        keep("may be the gradebook's %s (%s), but %s", row->name, row->id, difference);
    return NULL;
}

static GradebookRow *gradescope_row(const Gradebook *gradebook, Student *student) {
    const MatchClue clues[] = {
        {CLUE_LOGIN, student->email}, {CLUE_LOGIN, student->id}, {CLUE_NAME, student->name}};
    GradebookRow *row = agreed_row(gradebook, student, clues, COUNT_OF(clues));
    if (!row) return NULL;
    const bool has_number = !equals(student->id, student->email);
    const bool by_number = has_number && has_login(row, student->id);
    const bool by_address = has_login(row, student->email);
    const bool has_name = !equals(student->name, student->id);
    if (!(by_number && by_address) && has_name && !shares_a_name(row, student))
        return refuse(student, row, "the name differs");
    char *key = name_key(student->name);
    const bool by_name = equals(key, row->name_key);
    free(key);
    if (has_number && *row->sis && !by_number && !(by_address && by_name))
        return refuse(student, row, "the student number differs");
    return row;
}

/** Some sites put the user name or the student number in front of the name. */
static GradebookRow *brightspace_row(const Gradebook *gradebook, Student *student) {
    const size_t length = strcspn(student->name, " ");
    const char *first_word = keep("%.*s", (int)length, student->name);
    const MatchClue clues[] = {{CLUE_LOGIN, first_word}, {CLUE_NAME, student->name + length}};
    GradebookRow *row = agreed_row(gradebook, student, clues, COUNT_OF(clues));
    char *rest = name_key(student->name + length);
    const bool is_sure = row && has_login(row, first_word) &&
                         (equals(row->name_key, rest) || (!*row->name && strchr(rest, ' ')));
    free(rest);
    student->unplaced = NULL;
    if (is_sure) return row;
    if (!*gradebook->rows.items[0].name)
        stop("a Brightspace download tells students apart by name, and %s has none. Export it with "
             "First Name and Last Name, or map the names in a roster file",
             gradebook->path);
    return agreed_row(gradebook, student, &(MatchClue){CLUE_NAME, student->name}, 1);
}

static GradebookRow *own_systems_row(const Gradebook *gradebook, Student *student, Layout layout) {
    GradebookRow *row = agreed_row(gradebook, student, &(MatchClue){CLUE_ID, student->id}, 1);
    if (!row || layout != LAYOUT_MOODLE) return row;
    // A team's number is a group's, and may also be some participant's.
    const Worksheet *worksheet = &gradebook->worksheet;
    char *key = name_key(student->name);
    const bool is_anonymous = same_letters(table_cell(&gradebook->table, row->index, 0),
                                           keep("%s%s", student->name, student->id));
    const bool is_theirs = worksheet->is_english && worksheet->team_columns.count
                               ? equals(key, row->name_key)
                               : is_anonymous || shares_a_name(row, student);
    free(key);
    return is_theirs ? row : refuse(student, row, "the name differs, and no team is called so");
}

static GradebookRow *row_for(const Gradebook *gradebook, Student *student, Layout layout) {
    if (student->named_by_instructor || layout == LAYOUT_FOLDERS)
        return agreed_row(gradebook, student, &(MatchClue){CLUE_ANY, student->name}, 1);
    if (layout == LAYOUT_GRADESCOPE) return gradescope_row(gradebook, student);
    if (layout == LAYOUT_BRIGHTSPACE) return brightspace_row(gradebook, student);
    if (layout == gradebook->system) return own_systems_row(gradebook, student, layout);
    stop("the download is from %s, and %s from %s. Their ids have nothing in common: give the "
         "download's own gradebook, or map the students in a roster file",
         layout_name(layout), gradebook->path, layout_name(gradebook->system));
}

static void place(Student *student, GradebookRow *row) {
    student->row = row;
    row->claims++;
    PUSH(student->aliases, row->id);
    PUSH(student->aliases, row->name);
    for (uint32_t i = 0; i < row->logins.count; i++) PUSH(student->aliases, row->logins.items[i]);
}

/** False if no row is of that team. */
static bool add_members(Roster *members, const Gradebook *gradebook, Student *team) {
    const uint32_t before = members->students.count;
    const char *first_name = NULL;
    for (GradebookRow *row = gradebook->rows.items;
         row < gradebook->rows.items + gradebook->rows.count; row++) {
        const char *name = worksheet_team(gradebook, row, team->name);
        if (!name) continue;
        if (!first_name) first_name = name;
        if (!equals(name, first_name))
            team->unplaced = keep("the teams \"%s\" and \"%s\" are called the same in a download",
                                  first_name, name);
        PUSH(members->students, team_member(team, row->name, row->id));
        LAST(members->students).row = row;
    }
    for (Student *member = members->students.items + before;
         first_name && member < members->students.items + members->students.count; member++) {
        GradebookRow *row = member->row;
        member->row = NULL;
        if (team->unplaced) PUSH(member->doubts, team->unplaced);
        member->unplaced = team->unplaced;
        if (!team->unplaced) place(member, row);
    }
    if (first_name) team_free(team);
    return first_name != NULL;
}

static void split_moodle_teams(const Gradebook *gradebook, Roster *roster) {
    Roster members = {roster->layout, .notes = roster->notes};
    for (uint32_t i = 0; i < roster->students.count; i++) {
        Student *student = &roster->students.items[i];
        if (student->row || student->unplaced || student->named_by_instructor ||
            !add_members(&members, gradebook, student))
            PUSH(members.students, *student);
    }
    free(roster->students.items);
    *roster = members;
}

/** Canvas names a group's files for the group and one member, and tells nothing of the others. */
static void note_canvas_groups(Roster *roster) {
    Strings groups = {0};
    for (uint32_t i = 0; i < roster->students.count; i++) {
        const Student *student = &roster->students.items[i];
        if (student->row && !student->named_by_instructor &&
            !same_letters(student->name, student->row->name))
            PUSH(groups, student->name);
    }
    if (groups.count)
        PUSH(roster->notes,
             keep("these seem to be groups, and Canvas names only one member of each; list the "
                  "members in a roster file to fill in all their rows: %s",
                  strings_listing(&groups)));
    free(groups.items);
}

void gradebook_match(Gradebook *gradebook, Roster *roster) {
    if (roster->layout == LAYOUT_MOODLE && gradebook->system == LAYOUT_MOODLE)
        split_moodle_teams(gradebook, roster);
    bool any_downloaded = false;
    for (uint32_t i = 0; i < roster->students.count; i++) {
        Student *student = &roster->students.items[i];
        if (student->row || student->unplaced) continue;
        GradebookRow *row = row_for(gradebook, student, roster->layout);
        if (row)
            place(student, row);
        else if (!gradebook->table.is_utf8)
            student->unplaced = keep("%s. The gradebook is not UTF-8, so names with accents "
                                     "differ; save it as CSV UTF-8",
                                     student->unplaced);
        any_downloaded = any_downloaded || student->submission;
    }
    if (any_downloaded && roster->layout == LAYOUT_CANVAS) note_canvas_groups(roster);
}
