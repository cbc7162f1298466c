#include "grade/report/sheet.h"

#include <stdlib.h>

#include "grade/intake/adjustments.h"
#include "grade/intake/file_kind.h"
#include "grade/report/lateness.h"
#include "grade/report/override.h"

const char *standing_name(LabStanding standing) {
    static const char *const names[] = {"graded", "missing", "untouched", "review", "overridden"};
    return names[standing];
}

Points item_points(const LabMark *mark, uint32_t item) {
    const WorkbookLab *lab = mark->lab;
    uint32_t before = 0;
    for (uint32_t i = 0; i < item; i++) before += lab->rubric.items[i].weight;
    const uint32_t after = before + lab->rubric.items[item].weight;
    return points_share(mark->possible, after, lab->total_weight) -
           points_share(mark->possible, before, lab->total_weight);
}

static void mark_by_outcome(const Grading *grading, uint32_t lab, LabMark *mark) {
    const GradingJob job = grading_job(grading, mark->answer, lab);
    char *path = job_outcome_path(grading, &job);
    if (!outcome_load(&mark->outcome, mark->lab, path))
        stop("%s is missing or damaged; run the same command again, without --merge", path);
    free(path);
    for (uint32_t i = 0; i < mark->lab->rubric.count; i++) {
        const ItemOutcome *item = &mark->outcome.items[i];
        if (item->state == ITEM_PASSED) mark->earned += item_points(mark, i);
        if (item->state != ITEM_UNJUDGED || mark->standing == LAB_REVIEW) continue;
        mark->standing = LAB_REVIEW;
        mark->remark = item->message;
    }
    if (mark->standing == LAB_GRADED && is_plain_text_name(mark->answer->upload->path) &&
        strings_have(&mark->outcome.findings, "compile-error")) {
        mark->standing = LAB_REVIEW;
        mark->remark = "the file does not compile, and may be text that quotes the answer";
    }
}

static LabMark mark_lab(Grading *grading, const Student *student, uint32_t lab) {
    const Course *course = &grading->course;
    LabMark mark = {course->labs.items[lab].lab,
                    grading_answer(grading, student, lab),
                    LAB_GRADED,
                    .possible = course->labs.items[lab].points,
                    .remark = "",
                    .counts = true};
    switch (mark.answer->kind) {
    case ANSWER_CHOSEN: mark_by_outcome(grading, lab, &mark); break;
    case ANSWER_MISSING:
        mark.standing = LAB_MISSING;
        mark.remark = "no file for this lab was found";
        break;
    case ANSWER_UNTOUCHED:
        mark.standing = LAB_UNTOUCHED;
        mark.remark = "the file is the unedited starter";
        break;
    case ANSWER_IN_DOUBT:
        mark.standing = LAB_REVIEW;
        mark.remark = mark.answer->doubt;
        break;
    }
    const WorkRecord work = work_record(grading, student, lab);
    if (work.is_gone) {
        mark.standing = LAB_REVIEW;
        mark.remark = "an earlier attempt had an answer to this lab, and this one has none";
    }
    const Adjustment *override = adjustment_of(student, ADJUST_LAB, mark.lab);
    if (!override) return mark;
    const bool changes_nothing = mark.standing == LAB_GRADED && mark.earned == override->amount;
    mark.advice = override_doubt(grading, override, &work, mark.earned);
    if (mark.advice && !changes_nothing) {
        mark.standing = LAB_REVIEW;
        mark.remark = "the instructor set a mark, perhaps for an earlier attempt";
        return mark;
    }
    mark.standing = LAB_OVERRIDDEN;
    mark.earned = override->amount;
    mark.remark = "the instructor set this mark";
    return mark;
}

static bool is_better(const LabMark *a, const LabMark *b) {
    if (a->earned != b->earned) return a->earned > b->earned;
    return a->standing == LAB_GRADED || b->standing != LAB_GRADED;
}

/** Leaves `counts` set for the `best` highest marks. */
static void drop_the_lowest(Sheet *sheet, uint32_t best) {
    for (uint32_t left = sheet->lab_count; left > best; left--) {
        LabMark *lowest = NULL;
        for (LabMark *mark = sheet->labs; mark < sheet->labs + sheet->lab_count; mark++)
            if (mark->counts && (!lowest || is_better(lowest, mark))) lowest = mark;
        if (lowest) lowest->counts = false;
    }
}

static void add_up_labs(Sheet *sheet, const Course *course) {
    if (course->assignment.best) drop_the_lowest(sheet, course->assignment.best);
    bool could_improve = false;
    for (const LabMark *mark = sheet->labs; mark < sheet->labs + sheet->lab_count; mark++) {
        sheet->waits_for_a_lab = sheet->waits_for_a_lab || mark->standing == LAB_REVIEW;
        if (!mark->counts) continue;
        sheet->earned += mark->earned;
        could_improve =
            could_improve || mark->earned < mark->possible || mark->standing == LAB_REVIEW;
        sheet->has_lab_override = sheet->has_lab_override || mark->standing == LAB_OVERRIDDEN;
        sheet->misses_a_lab = sheet->misses_a_lab || mark->standing == LAB_MISSING;
    }
    sheet->waits_for_a_lab = sheet->waits_for_a_lab && could_improve;
    sheet->under_review = sheet->waits_for_a_lab;
}

void sheet_doubt(Sheet *sheet, const char *reason) {
    PUSH(sheet->doubts, reason);
    sheet->under_review = true;
}

static void add_written(Sheet *sheet, Points possible) {
    if (!sheet->written) {
        if (possible) sheet_doubt(sheet, "the written answers have no mark yet");
        return;
    }
    sheet->earned += sheet->written->amount;
    if (sheet->written->amount > possible)
        sheet_doubt(sheet, keep("%s gives more than the written answers are worth; for extra "
                                "credit, set `total` under overrides",
                                sheet->written->origin));
    // The code may be in a team's submission, or under a name that we could not match.
    if (!sheet->student->submission && sheet->misses_a_lab && !sheet->has_lab_override)
        sheet_doubt(
            sheet,
            "there is a mark for written answers, and no submission; set `total` under overrides");
}

/** It is the instructor's last word, and settles every doubt but one about itself. */
static void apply_total_override(Sheet *sheet, Grading *grading) {
    const WorkRecord work = work_record(grading, sheet->student, ALL_LABS);
    const Adjustment *override = adjustment_of(sheet->student, ADJUST_TOTAL, NULL);
    if (!override) return;
    const char *doubt = override_doubt(grading, override, &work, sheet->earned);
    if (doubt && (sheet->under_review || sheet->earned != override->amount)) {
        sheet_doubt(sheet, doubt);
        return;
    }
    sheet->earned = override->amount;
    sheet->penalty = sheet->doubts.count = 0;
    sheet->under_review = sheet->waits_for_a_lab = sheet->misses_a_lab = false;
    sheet->has_total_override = true;
}

Sheet sheet_make(Grading *grading, const Student *student) {
    const Course *course = &grading->course;
    const uint32_t count = course->labs.count;
    Sheet sheet = {student,
                   allocate(count, sizeof(LabMark)),
                   count,
                   adjustment_of(student, ADJUST_WRITTEN, NULL),
                   .possible = course_total(course),
                   .unentered = student->unplaced};
    for (uint32_t i = 0; i < count; i++) sheet.labs[i] = mark_lab(grading, student, i);
    add_up_labs(&sheet, course);
    for (uint32_t i = 0; i < student->doubts.count; i++)
        sheet_doubt(&sheet, student->doubts.items[i]);

    add_written(&sheet, course->assignment.written);
    const char *late_doubt = lateness_apply(&sheet, &course->assignment);
    if (late_doubt) sheet_doubt(&sheet, late_doubt);
    sheet.earned -= sheet.penalty;
    apply_total_override(&sheet, grading);
    return sheet;
}

Strings sheet_reviews(const Sheet *sheet) {
    Strings lines = {0};
    for (const LabMark *mark = sheet->labs; mark < sheet->labs + sheet->lab_count; mark++)
        if (sheet->waits_for_a_lab && mark->standing == LAB_REVIEW)
            PUSH(lines, keep(", lab %s: %s", mark->lab->number,
                             mark->advice ? mark->advice : mark->remark));
    for (uint32_t i = 0; i < sheet->doubts.count; i++)
        PUSH(lines, keep(": %s", sheet->doubts.items[i]));
    if (sheet->unentered && !strings_have(&sheet->doubts, sheet->unentered))
        PUSH(lines, keep(": no mark can be entered: %s", sheet->unentered));
    return lines;
}

void sheet_free(Sheet *sheet) {
    for (uint32_t i = 0; i < sheet->lab_count; i++) outcome_free(&sheet->labs[i].outcome);
    free(sheet->labs);
    free(sheet->doubts.items);
}

PointsText lab_mark_text(const LabMark *mark) {
    return mark->standing == LAB_REVIEW ? (PointsText){"review"} : points_text(mark->earned);
}

PointsText sheet_total_text(const Sheet *sheet) {
    return sheet->under_review ? (PointsText){"review"} : points_text(sheet->earned);
}
