#include "grade/intake/lab_fit.h"

#include <stdlib.h>

/** A lab fits if at least one in this many of those who worked on any lab worked on it. */
enum { FITTING_SHARE = 4 };

typedef struct {
    uint32_t *attempts; ///< For each of the workbook's labs.
    uint32_t workers;   ///< The students who attempted any lab.
} LabTurnout;

static LabTurnout count_turnout(const Workbook *workbook, const Roster *roster) {
    LabTurnout turnout = {allocate(workbook->labs.count, sizeof(uint32_t)), 0};
    for (uint32_t i = 0; i < roster->students.count; i++) {
        bool any = false;
        for (uint32_t lab = 0; lab < workbook->labs.count; lab++) {
            const bool attempted = roster->students.items[i].answers[lab].attempted;
            turnout.attempts[lab] += attempted;
            any = any || attempted;
        }
        turnout.workers += any;
    }
    return turnout;
}

static const char *turnout_text(const LabTurnout *turnout, const Workbook *workbook) {
    Text text = {0};
    for (uint32_t lab = 0; lab < workbook->labs.count; lab++)
        if (turnout->attempts[lab])
            text_printf(&text, "\n  %s: %u student%s", workbook->labs.items[lab].name,
                        turnout->attempts[lab], plural(turnout->attempts[lab]));
    const char *lines = keep_owned(text_take(&text));
    return keep("The download has edited answers to%s%s", *lines ? ":" : " no lab.", lines);
}

void labs_take_all_sent(Course *course, const Workbook *workbook, const Roster *roster) {
    for (uint32_t lab = 0; lab < workbook->labs.count; lab++)
        for (uint32_t i = 0; i < roster->students.count; i++)
            if (roster->students.items[i].answers[lab].has_file)
                labs_add(&course->labs, lab_at_face_value(&workbook->labs.items[lab]));
    // Nothing was recognised. The reports still have to say so, student by student.
    const bool none = course->labs.count == 0;
    for (uint32_t lab = 0; none && lab < workbook->labs.count; lab++)
        labs_add(&course->labs, lab_at_face_value(&workbook->labs.items[lab]));
}

void labs_infer(Course *course, const Workbook *workbook, const Roster *roster,
                bool for_gradebook) {
    const LabTurnout turnout = count_turnout(workbook, roster);
    bool is_clear = turnout.workers || !for_gradebook;
    for (uint32_t lab = 0; lab < workbook->labs.count; lab++) {
        if (!turnout.attempts[lab]) continue;
        is_clear = is_clear && 2 * turnout.attempts[lab] >= turnout.workers + for_gradebook;
        labs_add(&course->labs, lab_at_face_value(&workbook->labs.items[lab]));
    }
    if (!is_clear)
        stop("it is unclear which labs were set. %s\nName them with --labs, or in the course file.",
             turnout_text(&turnout, workbook));
    if (!turnout.workers) labs_take_all_sent(course, workbook, roster);
    free(turnout.attempts);
}

static LabAnswer *answer_to(const Student *student, const Workbook *workbook, CourseLab lab) {
    return &student->answers[lab.lab - workbook->labs.items];
}

static bool scores_nothing(const LabAnswer *answer) {
    return answer->kind == ANSWER_MISSING || answer->kind == ANSWER_UNTOUCHED;
}

static bool fits(uint32_t students, const LabTurnout *turnout) {
    return students && students * FITTING_SHARE >= turnout->workers;
}

static bool enough_chose(const Course *course, const Workbook *workbook, const Roster *roster,
                         const LabTurnout *turnout) {
    uint32_t complete = 0;
    for (uint32_t i = 0; i < roster->students.count; i++) {
        uint32_t attempts = 0;
        for (uint32_t j = 0; j < course->labs.count; j++)
            attempts +=
                answer_to(&roster->students.items[i], workbook, course->labs.items[j])->attempted;
        complete += attempts >= course->assignment.best;
    }
    return fits(complete, turnout);
}

void labs_check_fit(const Course *course, const Workbook *workbook, Roster *roster) {
    const LabTurnout turnout = count_turnout(workbook, roster);
    const bool is_settled =
        course->assignment.best && enough_chose(course, workbook, roster, &turnout);
    CourseLabs unfit = {0};
    for (uint32_t i = 0; i < course->labs.count && !is_settled; i++) {
        const CourseLab lab = course->labs.items[i];
        const bool is_fit = !course->assignment.best &&
                            fits(turnout.attempts[lab.lab - workbook->labs.items], &turnout);
        for (uint32_t j = 0; j < roster->students.count && !is_fit; j++)
            if (scores_nothing(answer_to(&roster->students.items[j], workbook, lab)))
                labs_add(&unfit, lab);
    }
    if (unfit.count && (roster->students.count > 1 || unfit.count == course->labs.count))
        stop("the labs do not fit the download: next to nobody handed in lab %s. %s\nChoose the "
             "labs with --labs or --assignment. If these are right, --allow-missing gives zeros.",
             labs_numbers(&unfit), turnout_text(&turnout, workbook));
    for (uint32_t i = 0; i < unfit.count; i++) {
        LabAnswer *answer = answer_to(&roster->students.items[0], workbook, unfit.items[i]);
        answer->kind = ANSWER_IN_DOUBT;
        answer->doubt = "nobody in this download handed it in, so it may have come earlier, or not "
                        "be part of this assignment";
    }
    free(unfit.items);
    free(turnout.attempts);
}

void labs_note_others(const Course *course, const Workbook *workbook, Roster *roster) {
    for (uint32_t i = 0; i < roster->students.count; i++) {
        Student *student = &roster->students.items[i];
        for (uint32_t lab = 0; lab < workbook->labs.count; lab++)
            if (student->answers[lab].kind == ANSWER_CHOSEN &&
                !labs_find(&course->labs, &workbook->labs.items[lab]))
                PUSH(student->notes,
                     keep("%s answers lab %s, which is not being graded",
                          student->answers[lab].upload->path, workbook->labs.items[lab].number));
    }
}
