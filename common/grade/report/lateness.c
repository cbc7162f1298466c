#include "grade/report/lateness.h"

#include "grade/intake/adjustments.h"

void lateness_check_rule(Grading *grading, bool has_worksheet) {
    const Course *course = &grading->course;
    const Assignment *assignment = &course->assignment;
    const Layout layout = grading->roster.layout;
    if (layout == LAYOUT_GRADESCOPE && assignment->due.clock && !assignment->due.has_offset)
        stop("Gradescope's times are not local, so `due` in %s needs its offset from UTC, as in "
             "2027-02-01 23:59 -05:00",
             course->path);
    if (!has_late_rule(assignment) || layout == LAYOUT_CANVAS) return;
    if (layout == LAYOUT_FOLDERS)
        PUSH(grading->roster.notes,
             "folders do not tell when they were handed in, so the late rule "
             "applies only to students with `days-late` under overrides");
    else if (layout == LAYOUT_MOODLE && !has_worksheet)
        stop("%s has a late rule, and only Moodle's grading worksheet tells who was late; add "
             "--gradebook",
             course->path);
    else if (layout != LAYOUT_MOODLE && !assignment->due.clock)
        stop("%s has a late rule, which for this download needs the assignment's `due`",
             course->path);
}

/** The last upload that counts towards the mark; if none does, the last of all. */
static const Upload *deciding_upload(const Sheet *sheet) {
    const Upload *last = NULL;
    for (const LabMark *mark = sheet->labs; mark < sheet->labs + sheet->lab_count; mark++)
        if (mark->counts && mark->answer->kind == ANSWER_CHOSEN &&
            (!last || mark->answer->upload->sequence > last->sequence))
            last = mark->answer->upload;
    if (last) return last;
    for (uint32_t i = 0; i < sheet->student->uploads.count; i++)
        if (!last || sheet->student->uploads.items[i].sequence > last->sequence)
            last = &sheet->student->uploads.items[i];
    return last;
}

static int64_t seconds_in_days(const Adjustment *days) {
    return days ? (int64_t)days->amount * DAY_SECONDS / ONE_POINT : 0;
}

/** Or LATE_BY_SOME, or LATENESS_UNKNOWN. */
static int64_t seconds_late(const Sheet *sheet, Timestamp due) {
    const Adjustment *stated = adjustment_of(sheet->student, ADJUST_DAYS_LATE, NULL);
    if (stated) return seconds_in_days(stated);
    const Upload *upload = deciding_upload(sheet);
    if (sheet->student->seconds_late || !upload) return sheet->student->seconds_late;
    if (upload->late) return LATE_BY_SOME;
    if (!upload->attempt || !due.clock) return 0;
    if (!upload->time.clock) return LATENESS_UNKNOWN;
    // A time with no offset is on the same clock as the deadline.
    const int64_t shift = upload->time.has_offset ? due.offset - upload->time.offset : 0;
    return MAX(upload->time.clock + shift - due.clock, 0);
}

const char *lateness_apply(Sheet *sheet, const Assignment *assignment) {
    const LateRule *rule = &assignment->late;
    const int64_t extension =
        seconds_in_days(adjustment_of(sheet->student, ADJUST_EXTENSION, NULL));
    int64_t seconds = seconds_late(sheet, assignment->due);
    if (seconds > 0) seconds = MAX(seconds - extension, 0);
    sheet->late = seconds > 0 || seconds == LATE_BY_SOME;
    sheet->days_late = seconds > 0 ? (uint32_t)((seconds + DAY_SECONDS - 1) / DAY_SECONDS) : 0;
    if (!seconds || !has_late_rule(assignment)) return NULL;
    if (seconds == LATENESS_UNKNOWN || (seconds == LATE_BY_SOME && (rule->per_day || extension)))
        return keep("%s; set `days-late` under overrides",
                    sheet->late ? "it was late, and Canvas does not tell by how much"
                                : "it may have been late");
    const uint64_t share =
        MIN(rule->once + (uint64_t)rule->per_day * sheet->days_late, rule->at_most);
    sheet->penalty =
        MIN(points_share(sheet->possible, (uint32_t)share, WHOLE_PERCENT), sheet->earned);
    return NULL;
}
