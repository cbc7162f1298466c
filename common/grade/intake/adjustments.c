#include "grade/intake/adjustments.h"

#include "grade/support/person.h"

static bool is_own_name(const Student *student, const char *name) {
    for (uint32_t i = 0; i < student->aliases.count; i++)
        if (same_text(name, student->aliases.items[i])) return true;
    return same_text(name, student->label) || same_text(name, student->name) ||
           same_text(name, student->id) || same_text(name, student->email);
}

static bool is_team_name(const Student *student, const char *name) {
    return !is_own_name(student, name) && same_letters(name, student->submitter);
}

/** A course file keeps the overrides of other weeks' labs too. */
static bool is_in_force(const Adjustment *adjustment, const Course *course) {
    return !adjustment->lab || labs_find(&course->labs, adjustment->lab);
}

void adjustments_add_absent(Roster *roster, const Course *course) {
    for (uint32_t i = 0; i < course->assignment.adjustments.count; i++) {
        const Adjustment *adjustment = &course->assignment.adjustments.items[i];
        const char *name = adjustment->student;
        bool is_here = false;
        for (uint32_t j = 0; j < roster->students.count && !is_here; j++)
            is_here = is_own_name(&roster->students.items[j], name) ||
                      is_team_name(&roster->students.items[j], name);
        if (is_here || !is_in_force(adjustment, course)) continue;
        PUSH(roster->notes, keep("%s: '%s' is nobody in this download", adjustment->origin, name));
        if (adjustment->kind > ADJUST_WRITTEN) continue;
        Student *absent = roster_student(roster, name, name);
        absent->named_by_instructor = true;
        absent->label = name;
    }
}

static const Adjustment *find(const Student *student, AdjustmentKind kind, const WorkbookLab *lab,
                              bool of_team) {
    for (uint32_t i = 0; i < student->adjustments.count; i++) {
        const Adjustment *adjustment = student->adjustments.items[i];
        if (adjustment->kind == kind && adjustment->lab == lab &&
            is_team_name(student, adjustment->student) == of_team)
            return adjustment;
    }
    return NULL;
}

static void assign(Roster *roster, const Adjustment *adjustment) {
    const Student *first = NULL;
    for (uint32_t i = 0; i < roster->students.count; i++) {
        Student *student = &roster->students.items[i];
        const bool of_team = is_team_name(student, adjustment->student);
        if (!of_team && !is_own_name(student, adjustment->student)) continue;
        if (first && !equals(first->label, student->label) &&
            (!of_team || first->submission != student->submission))
            stop("%s: '%s' names several students: %s and %s. Use the `student` or `id` of "
                 "grades.csv",
                 adjustment->origin, adjustment->student, first->label, student->label);
        first = student;
        const Adjustment *other = find(student, adjustment->kind, adjustment->lab, of_team);
        if (other)
            stop("%s: `%s` is set twice for %s; the other is at %s", adjustment->origin,
                 adjustment_key(other), student->label, other->origin);
        PUSH(student->adjustments, adjustment);
    }
}

void adjustments_assign(Roster *roster, const Course *course) {
    for (uint32_t i = 0; i < course->assignment.adjustments.count; i++)
        if (is_in_force(&course->assignment.adjustments.items[i], course))
            assign(roster, &course->assignment.adjustments.items[i]);
}

const Adjustment *adjustment_of(const Student *student, AdjustmentKind kind,
                                const WorkbookLab *lab) {
    const Adjustment *own = find(student, kind, lab, false);
    return own ? own : find(student, kind, lab, true);
}

bool has_personal_adjustment(const Student *student) {
    for (uint32_t i = 0; i < student->adjustments.count; i++)
        if (!is_team_name(student, student->adjustments.items[i]->student)) return true;
    return false;
}
