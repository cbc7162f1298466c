#include "grade/report/sheet.h"

#include <stdlib.h>
#include <strings.h>

const char *standing_name(LabStanding standing) {
    static const char *const names[] = {"graded", "missing", "untouched", "review", "overridden"};
    return names[standing];
}

static bool is_called(const Student *student, const char *name) {
    return equals(name, student->label) || equals(name, student->id) ||
           strcasecmp(name, student->email) == 0;
}

void check_overrides(const Grading *grading) {
    const Course *course = &grading->course;
    for (uint32_t i = 0; i < course->overrides.count; i++) {
        const Override *override = &course->overrides.items[i];
        const CourseLab *lab = course_find_lab(course, override->lab);
        uint32_t matches = 0;
        for (uint32_t j = 0; j < grading->roster.students.count; j++)
            matches += is_called(&grading->roster.students.items[j], override->student);
        if (lab && matches != 1)
            stop("%s has an override for '%s', which names %s. Use the `student` or `id` of "
                 "grades.csv",
                 course->path, override->student, matches ? "several students" : "no student here");
        if (lab && override->points > lab->points)
            stop("%s gives '%s' %s points for lab %s, which is worth %s", course->path,
                 override->student, points_text(override->points).text, lab->lab->number,
                 points_text(lab->points).text);
    }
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
}

static LabMark mark_lab(const Grading *grading, const Student *student, uint32_t lab) {
    const Course *course = &grading->course;
    LabMark mark = {course->labs.items[lab].lab, grading_answer(grading, student, lab), LAB_GRADED,
                    .possible = course->labs.items[lab].points, .remark = ""};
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
    for (uint32_t i = 0; i < course->overrides.count; i++) {
        const Override *override = &course->overrides.items[i];
        if (override->lab != mark.lab || !is_called(student, override->student)) continue;
        mark.standing = LAB_OVERRIDDEN;
        mark.earned = override->points;
        mark.remark = "the instructor set this mark";
    }
    return mark;
}

Sheet sheet_make(const Grading *grading, const Student *student) {
    const uint32_t count = grading->course.labs.count;
    Sheet sheet = {student, allocate(count, sizeof(LabMark)), .lab_count = count};
    for (uint32_t i = 0; i < count; i++) {
        const LabMark mark = mark_lab(grading, student, i);
        sheet.labs[i] = mark;
        sheet.earned += mark.earned;
        sheet.possible += mark.possible;
        sheet.under_review = sheet.under_review || mark.standing == LAB_REVIEW;
    }
    for (uint32_t i = 0; i < student->uploads.count; i++)
        sheet.late = sheet.late || student->uploads.items[i].late;
    return sheet;
}

void sheet_free(Sheet *sheet) {
    for (uint32_t i = 0; i < sheet->lab_count; i++) outcome_free(&sheet->labs[i].outcome);
    free(sheet->labs);
}

PointsText lab_mark_text(const LabMark *mark) {
    return mark->standing == LAB_REVIEW ? (PointsText){"review"} : points_text(mark->earned);
}

PointsText sheet_total_text(const Sheet *sheet) {
    return sheet->under_review ? (PointsText){"review"} : points_text(sheet->earned);
}
