#include "grade/course/settings.h"

#include <string.h>

#include "grade/support/person.h"

enum { MOST_LABS = 100 };

const char *setting_text(const CourseReader *reader, const yaml_node_t *node, const char *what) {
    if (!node_text(node) || !*trimmed(node_text(node)))
        yaml_file_stop(&reader->file, node, "expected %s here", what);
    return keep("%s", trimmed(node_text(node)));
}

static CourseSetting pair_at(CourseReader *reader, const yaml_node_t *mapping, uint32_t index) {
    const yaml_node_t *key = node_key(&reader->file, mapping, index);
    return (CourseSetting){setting_text(reader, key, "a name"), key,
                           node_value(&reader->file, mapping, index)};
}

CourseSetting setting_at(CourseReader *reader, const yaml_node_t *mapping, uint32_t index) {
    const CourseSetting setting = pair_at(reader, mapping, index);
    for (uint32_t i = 0; i < index; i++)
        if (same_text(node_text(node_key(&reader->file, mapping, i)), setting.name))
            yaml_file_stop(&reader->file, setting.key, "%s is set twice", setting.name);
    return setting;
}

uint32_t setting_number(const CourseReader *reader, CourseSetting setting, uint32_t least,
                        uint32_t most) {
    const char *text = setting_text(reader, setting.value, "a number");
    uint64_t number = 0;
    if (!parse_unsigned(text, &number) || number < least || number > most)
        yaml_file_stop(&reader->file, setting.value,
                       "%s is '%s'; it must be a whole number from %u to %u", setting.name, text,
                       least, most);
    return (uint32_t)number;
}

const char *setting_path(const CourseReader *reader, const yaml_node_t *node) {
    const char *path = setting_text(reader, node, "the name of a file");
    return *path == '/' ? path : keep("%s/%s", keep_owned(path_folder(reader->file.name)), path);
}

void require_mapping(const CourseReader *reader, const yaml_node_t *node, const char *example) {
    if (node->type != YAML_MAPPING_NODE || node_count(node) == 0)
        yaml_file_stop(&reader->file, node, "this is written as in `%s`", example);
}

static bool is_left_empty(const yaml_node_t *node) {
    return node_text(node) ? !*node_text(node) : node_count(node) == 0;
}

static _Noreturn void refuse_setting(const CourseReader *reader, CourseSetting setting,
                                     const char *known) {
    yaml_file_stop(&reader->file, setting.key, "unknown setting '%s'. The settings here are %s",
                   setting.name, known);
}

static Points read_amount(const CourseReader *reader, const yaml_node_t *node, const char *unit) {
    const char *text = setting_text(reader, node, keep("the %s, such as 10 or 7.5,", unit));
    Points points = 0;
    if (!points_parse(text, &points))
        yaml_file_stop(&reader->file, node, "'%s' is not a number of %s, such as 10 or 7.25", text,
                       unit);
    return points;
}

/** The sign is needed: a bare 10 could mean points. */
static Points read_percentage(const CourseReader *reader, const yaml_node_t *node) {
    const char *text = setting_text(reader, node, "a percentage, such as 10%,");
    Points share = 0;
    if (!ends_with(text, "%") ||
        !points_parse(trimmed(keep("%.*s", (int)strlen(text) - 1, text)), &share) ||
        share > WHOLE_PERCENT)
        yaml_file_stop(&reader->file, node, "'%s' is not a percentage from 0%% to 100%%", text);
    return share;
}

static const WorkbookLab *read_lab(const CourseReader *reader, const yaml_node_t *node) {
    const char *name = setting_text(reader, node, "a lab, as in `00-lost-update: 10`,");
    const WorkbookLab *lab = workbook_find_lab(reader->workbook, name);
    if (!lab)
        yaml_file_stop(&reader->file, node, "there is no lab '%s'. The labs are %s", name,
                       workbook_lab_names(reader->workbook));
    return lab;
}

/** Either `LAB: POINTS` lines, or a list of labs that keep their usual points. */
static void read_labs(CourseReader *reader, CourseLabs *labs, const yaml_node_t *list) {
    if (node_count(list) == 0)
        yaml_file_stop(&reader->file, list,
                       "labs needs a list, as in `[00, 01]`, or lines below it, as in `  00: 10`");
    for (uint32_t i = 0; i < node_count(list); i++) {
        const yaml_node_t *key = node_key(&reader->file, list, i);
        const yaml_node_t *value = node_value(&reader->file, list, i);
        CourseLab lab = lab_at_face_value(read_lab(reader, key ? key : value));
        if (labs_find(labs, lab.lab))
            yaml_file_stop(&reader->file, key ? key : value, "lab %s is listed twice",
                           lab.lab->name);
        const CourseLab *usual =
            reader->usual_points ? labs_find(reader->usual_points, lab.lab) : NULL;
        if (usual) lab = *usual;
        if (key) lab.points = read_amount(reader, value, "points");
        labs_add(labs, lab);
    }
}

static const char *origin_of(const CourseReader *reader, const yaml_node_t *node) {
    return keep("%s:%zu", reader->file.name, node->start_mark.line + 1);
}

/** `{points: 6, work: 1f2e3d4c}`. */
static void read_pinned_mark(CourseReader *reader, Adjustment *mark, const yaml_node_t *node) {
    bool has_points = false;
    for (uint32_t i = 0; i < node_count(node); i++) {
        const CourseSetting setting = setting_at(reader, node, i);
        if (equals(setting.name, "work")) {
            mark->pin = setting_text(reader, setting.value, "the digest that the review gives");
        } else if (equals(setting.name, "points")) {
            mark->amount = read_amount(reader, setting.value, "points");
            has_points = true;
        } else {
            refuse_setting(reader, setting, "points and work");
        }
    }
    if (!has_points) yaml_file_stop(&reader->file, node, "this override has no `points`");
}

static Adjustment read_override(CourseReader *reader, const char *student, CourseSetting setting) {
    Adjustment override = {ADJUST_TOTAL, student, .origin = origin_of(reader, setting.key)};
    while (override.kind < ADJUST_KIND_COUNT && !equals(setting.name, adjustment_key(&override)))
        override.kind++;
    if (override.kind == ADJUST_KIND_COUNT) {
        override.kind = ADJUST_LAB;
        override.lab = read_lab(reader, setting.key);
    }
    const bool in_days = override.kind == ADJUST_DAYS_LATE || override.kind == ADJUST_EXTENSION;
    if (setting.value->type == YAML_MAPPING_NODE && override.kind <= ADJUST_TOTAL)
        read_pinned_mark(reader, &override, setting.value);
    else
        override.amount = read_amount(reader, setting.value, in_days ? "days" : "points");
    return override;
}

static void read_overrides(CourseReader *reader, Assignment *assignment, const yaml_node_t *list) {
    static const char example[] = "overrides: {STUDENT: {LAB: POINTS}}";
    if (is_left_empty(list)) return;
    require_mapping(reader, list, example);
    for (uint32_t i = 0; i < node_count(list); i++) {
        const CourseSetting student = pair_at(reader, list, i);
        if (student.value->type != YAML_MAPPING_NODE)
            require_mapping(reader, student.value, example);
        for (uint32_t j = 0; j < node_count(student.value); j++)
            assignment_adjust(
                assignment, read_override(reader, student.name, pair_at(reader, student.value, j)));
    }
}

static void read_written_marks(CourseReader *reader, Assignment *assignment,
                               const yaml_node_t *marks) {
    if (is_left_empty(marks)) return;
    if (node_text(marks)) {
        assignment->written_file = setting_path(reader, marks);
        return;
    }
    require_mapping(reader, marks, "marks: {STUDENT: POINTS}");
    for (uint32_t i = 0; i < node_count(marks); i++) {
        const CourseSetting mark = pair_at(reader, marks, i);
        if (is_left_empty(mark.value)) continue;
        assignment_adjust(assignment,
                          (Adjustment){ADJUST_WRITTEN, mark.name,
                                       .amount = read_amount(reader, mark.value, "points"),
                                       .origin = origin_of(reader, mark.key)});
    }
}

static void read_written(CourseReader *reader, Assignment *assignment, const yaml_node_t *node) {
    require_mapping(reader, node, "written: {points: 5, marks: FILE.csv}");
    for (uint32_t i = 0; i < node_count(node); i++) {
        const CourseSetting setting = setting_at(reader, node, i);
        if (equals(setting.name, "points"))
            assignment->written = read_amount(reader, setting.value, "points");
        else if (equals(setting.name, "marks"))
            read_written_marks(reader, assignment, setting.value);
        else
            refuse_setting(reader, setting, "points and marks");
    }
    if (!assignment->written)
        yaml_file_stop(&reader->file, node, "written needs `points`: what the answers are worth");
}

static LateRule read_late_rule(CourseReader *reader, const yaml_node_t *node) {
    LateRule rule = {.at_most = WHOLE_PERCENT};
    require_mapping(reader, node, "late: {per-day: 10%}");
    for (uint32_t i = 0; i < node_count(node); i++) {
        const CourseSetting setting = setting_at(reader, node, i);
        if (equals(setting.name, "once"))
            rule.once = read_percentage(reader, setting.value);
        else if (equals(setting.name, "per-day"))
            rule.per_day = read_percentage(reader, setting.value);
        else if (equals(setting.name, "at-most"))
            rule.at_most = read_percentage(reader, setting.value);
        else
            refuse_setting(reader, setting, "once, per-day and at-most");
    }
    return rule;
}

static Timestamp read_due(const CourseReader *reader, const yaml_node_t *node) {
    const char *text = setting_text(reader, node, "a date and time");
    Timestamp due;
    if (!timestamp_parse(text, &due))
        yaml_file_stop(&reader->file, node,
                       "'%s' is not a time such as 2027-02-01 23:59 -05:00: the year, month and "
                       "day, a 24-hour time, and the offset from UTC",
                       text);
    return due;
}

static void read_scale(CourseReader *reader, Assignment *assignment, const yaml_node_t *node) {
    require_mapping(reader, node, "scale: {Fail: 0%, Pass: 50%}");
    memset(&assignment->scale, 0, sizeof assignment->scale);
    bool starts_at_zero = false;
    for (uint32_t i = 0; i < node_count(node); i++) {
        const CourseSetting setting = setting_at(reader, node, i);
        const ScaleStep step = {setting.name, read_percentage(reader, setting.value)};
        for (uint32_t j = 0; j < assignment->scale.count; j++)
            if (assignment->scale.items[j].least == step.least)
                yaml_file_stop(&reader->file, setting.value, "%s starts where %s does", step.value,
                               assignment->scale.items[j].value);
        starts_at_zero = starts_at_zero || step.least == 0;
        PUSH(assignment->scale, step);
    }
    if (!starts_at_zero) yaml_file_stop(&reader->file, node, "one value must start at 0%%");
}

static bool read_drafts(const CourseReader *reader, const yaml_node_t *node) {
    const char *text = setting_text(reader, node, "`mark` or `review`");
    if (!has_word("mark review", text))
        yaml_file_stop(&reader->file, node, "drafts is `mark` or `review`, not '%s'", text);
    return equals(text, "mark");
}

bool read_assignment_setting(CourseReader *reader, Assignment *assignment, CourseSetting setting) {
    if (equals(setting.name, "labs"))
        read_labs(reader, &assignment->labs, setting.value);
    else if (equals(setting.name, "column"))
        assignment->column = setting_text(reader, setting.value, "the title of a column");
    else if (equals(setting.name, "best"))
        assignment->best = setting_number(reader, setting, 1, MOST_LABS);
    else if (equals(setting.name, "due"))
        assignment->due = read_due(reader, setting.value);
    else if (equals(setting.name, "late"))
        assignment->late = read_late_rule(reader, setting.value);
    else if (equals(setting.name, "written"))
        read_written(reader, assignment, setting.value);
    else if (equals(setting.name, "drafts"))
        assignment->marks_drafts = read_drafts(reader, setting.value);
    else if (equals(setting.name, "scale"))
        read_scale(reader, assignment, setting.value);
    else if (equals(setting.name, "overrides"))
        read_overrides(reader, assignment, setting.value);
    else
        return false;
    return true;
}
