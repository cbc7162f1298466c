#include "grade/intake/roster.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "grade/support/escape.h"

const char *layout_name(Layout layout) {
    static const char *const names[] = {"folders",    "canvas",     "moodle",
                                        "gradescope", "blackboard", "brightspace"};
    return names[layout];
}

Student *roster_student(Roster *roster, const char *name, const char *id) {
    // What belongs together is usually adjacent, so search from the end.
    for (uint32_t i = roster->students.count; i-- > 0;) {
        Student *student = &roster->students.items[i];
        if (equals(student->id, id) && equals(student->name, name)) return student;
    }
    PUSH(roster->students, (Student){name, id, .email = "", .submitter = "", .submitter_id = id});
    return &LAST(roster->students);
}

Student team_member(const Student *team, const char *name, const char *id) {
    Student member = {name,
                      id,
                      "",
                      team->name,
                      team->submitter_id,
                      .submission = team->submission,
                      .unplaced = team->unplaced};
    for (uint32_t i = 0; i < team->uploads.count; i++) PUSH(member.uploads, team->uploads.items[i]);
    for (uint32_t i = 0; i < team->notes.count; i++) PUSH(member.notes, team->notes.items[i]);
    for (uint32_t i = 0; i < team->doubts.count; i++) PUSH(member.doubts, team->doubts.items[i]);
    return member;
}

void team_free(Student *team) {
    free(team->uploads.items);
    free(team->notes.items);
    free(team->doubts.items);
}

static int compare_students(const void *first, const void *second) {
    const Student *a = first;
    const Student *b = second;
    const int folded = strcasecmp(a->name, b->name);
    const int exact = strcmp(a->name, b->name);
    const int by_id = strcmp(a->id, b->id);
    return folded ? folded : exact ? exact : by_id ? by_id : strcmp(a->submitter, b->submitter);
}

static bool file_name_is_taken(const Student *students, uint32_t count, const char *file_name) {
    // The folder may be copied to a system that ignores case.
    for (uint32_t i = 0; i < count; i++)
        if (strcasecmp(students[i].file_name, file_name) == 0) return true;
    return false;
}

void roster_label(Roster *roster) {
    Student *students = roster->students.items;
    const uint32_t count = roster->students.count;
    if (count) qsort(students, count, sizeof *students, compare_students);
    for (uint32_t i = 0; i < count; i++) {
        Student *student = &students[i];
        const bool shared = (i > 0 && equals(student->name, students[i - 1].name)) ||
                            (i + 1 < count && equals(student->name, students[i + 1].name));
        student->label = shared ? keep("%s (%s)", student->name, student->id) : student->name;
        Text stem = {0};
        const bool has_id = *student->id && !equals(student->id, student->name);
        append_file_name(&stem,
                         has_id ? keep("%.80s_%s", student->name, student->id) : student->name);
        student->file_name = keep("%s", stem.data);
        for (uint32_t copy = 2; file_name_is_taken(students, i, student->file_name); copy++)
            student->file_name = keep("%s-%u", stem.data, copy);
        text_free(&stem);
    }
}
