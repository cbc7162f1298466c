#include "grade/course/course.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "grade/course/settings.h"
#include "grade/support/person.h"

enum { LONGEST_TIME_LIMIT = 86400, LEAST_MEMORY_LIMIT = 1024, MOST_MEMORY_LIMIT = 1 << 20 };

Points course_lab_points(const Course *course) {
    Points total = 0;
    const uint32_t best = course->assignment.best;
    for (uint32_t i = 0; i < course->labs.count && (!best || i < best); i++)
        total += course->labs.items[i].points;
    return total;
}

Points course_total(const Course *course) {
    return course_lab_points(course) + course->assignment.written;
}

const char *random_seed(void) {
    uint8_t bytes[16];
    if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes) stop("cannot make up a seed");
    return keep("%.32s", digest_bytes(bytes, sizeof bytes).hex);
}

void course_require_private_seed(const Course *course) {
    if (same_letters(course->seed, "a long phrase that only you know"))
        stop("%s has the manual's example for its seed, so students can work out their inputs. "
             "Write one of your own, such as\n  seed: %s",
             course->path, random_seed());
}

static void read_setting(CourseReader *reader, Course *course, CourseSetting setting) {
    if (equals(setting.name, "title"))
        course->title = setting_text(reader, setting.value, "a title");
    else if (equals(setting.name, "seed"))
        course->seed = setting_text(reader, setting.value, "a private phrase or number");
    else if (equals(setting.name, "roster"))
        course->roster = setting_path(reader, setting.value);
    else if (equals(setting.name, "time-limit"))
        course->time_limit = setting_number(reader, setting, 1, LONGEST_TIME_LIMIT);
    else if (equals(setting.name, "memory-limit"))
        course->memory_limit =
            setting_number(reader, setting, LEAST_MEMORY_LIMIT, MOST_MEMORY_LIMIT);
    else if (!has_word("version assignments", setting.name) &&
             !read_assignment_setting(reader, &course->assignment, setting))
        yaml_file_stop(&reader->file, setting.key,
                       "unknown setting '%s'. The settings are version, title, seed, roster, "
                       "time-limit, memory-limit, assignments, " ASSIGNMENT_SETTINGS,
                       setting.name);
}

/** Its `value` is NULL if the mapping has no such setting. */
static CourseSetting find_setting(CourseReader *reader, const yaml_node_t *mapping,
                                  const char *name) {
    for (uint32_t i = 0; i < node_count(mapping); i++) {
        const CourseSetting setting = setting_at(reader, mapping, i);
        if (equals(setting.name, name)) return setting;
    }
    return (CourseSetting){0};
}

/** Comes before the rest, since a newer file's unknown settings are not its real fault. */
static void check_version(CourseReader *reader, const yaml_node_t *root) {
    const CourseSetting setting = find_setting(reader, root, "version");
    const uint32_t version = setting.value ? setting_number(reader, setting, 1, UINT32_MAX) : 1;
    if (version > COURSE_VERSION)
        yaml_file_stop(&reader->file, setting.value,
                       "this course file is version %u, and this workbook reads up to version %d; "
                       "update the workbook",
                       version, COURSE_VERSION);
}

/** Beside a list of assignments, these would count in every one of them. */
static void refuse_what_is_for_one(CourseReader *reader, const Course *course,
                                   const yaml_node_t *root) {
    static const char advice[] = "belongs under the assignment that it is for";
    for (uint32_t i = 0; i < node_count(root); i++) {
        const CourseSetting setting = setting_at(reader, root, i);
        if (has_word("column best due written", setting.name))
            yaml_file_stop(&reader->file, setting.key, "`%s` %s", setting.name, advice);
    }
    for (uint32_t i = 0; i < course->assignment.adjustments.count; i++) {
        const Adjustment *override = &course->assignment.adjustments.items[i];
        if (!override->lab) stop("%s: `%s` %s", override->origin, adjustment_key(override), advice);
    }
}

static Assignment read_assignment(CourseReader *reader, const Assignment *usual,
                                  CourseSetting entry) {
    Assignment assignment = {entry.name, .late = usual->late, .marks_drafts = usual->marks_drafts,
                             .scale = usual->scale};
    require_mapping(reader, entry.value, "week1: {labs: [00, 01]}");
    for (uint32_t i = 0; i < node_count(entry.value); i++) {
        const CourseSetting setting = setting_at(reader, entry.value, i);
        if (!read_assignment_setting(reader, &assignment, setting))
            yaml_file_stop(&reader->file, setting.key,
                           "unknown setting '%s'. An assignment's are " ASSIGNMENT_SETTINGS,
                           setting.name);
    }
    if (assignment.labs.count == 0)
        yaml_file_stop(&reader->file, entry.key, "the assignment %s needs `labs`", entry.name);
    for (uint32_t i = 0; i < assignment.adjustments.count; i++) {
        const Adjustment *override = &assignment.adjustments.items[i];
        if (override->lab && !labs_find(&assignment.labs, override->lab))
            stop("%s: lab %s is not in the assignment %s", override->origin, override->lab->number,
                 entry.name);
    }
    for (uint32_t i = 0; i < usual->adjustments.count; i++)
        assignment_adjust(&assignment, usual->adjustments.items[i]);
    return assignment;
}

void course_read(Course *course, const Workbook *workbook, const char *path) {
    *course = (Course){.title = "CUDA Atomics Workbook",
                       .seed = "",
                       .time_limit = DEFAULT_TIME_LIMIT,
                       .memory_limit = DEFAULT_MEMORY_LIMIT};
    course->path = path ? path : keep("%s/course.yml", workbook->root);
    if (!path && !is_file(course->path)) {
        course->path = NULL;
        return;
    }
    CourseReader reader = {.workbook = workbook};
    const yaml_node_t *root = yaml_file_open(&reader.file, course->path, course->path);
    if (!root || root->type != YAML_MAPPING_NODE)
        stop("%s is not a course file; docs/course-file.md shows one", course->path);
    check_version(&reader, root);
    for (uint32_t i = 0; i < node_count(root); i++)
        read_setting(&reader, course, setting_at(&reader, root, i));

    const yaml_node_t *list = find_setting(&reader, root, "assignments").value;
    if (list) {
        require_mapping(&reader, list, "assignments: {week1: {labs: [00, 01]}}");
        refuse_what_is_for_one(&reader, course, root);
    }
    reader.usual_points = &course->assignment.labs;
    for (uint32_t i = 0; i < node_count(list); i++)
        PUSH(course->assignments,
             read_assignment(&reader, &course->assignment, setting_at(&reader, list, i)));
    yaml_file_close(&reader.file);
}

static bool same_labs(const CourseLabs *a, const CourseLabs *b) {
    for (uint32_t i = 0; i < a->count; i++)
        if (!labs_find(b, a->items[i].lab)) return false;
    return a->count == b->count;
}

/** The one with that name, or those labs; with neither, the only one there is. */
static Assignment find_assignment(const Course *course, const char *name, const CourseLabs *labs) {
    const Assignment *found = NULL;
    uint32_t count = 0;
    Text choices = {0};
    for (uint32_t i = 0; i < course->assignments.count; i++) {
        const Assignment *assignment = &course->assignments.items[i];
        text_append(&choices, "\n  --assignment ");
        text_append_shell_word(&choices, assignment->name);
        text_printf(&choices, "   (labs %s)", labs_numbers(&assignment->labs));
        if ((name && !same_text(name, assignment->name)) ||
            (labs->count && !same_labs(labs, &assignment->labs)))
            continue;
        found = assignment;
        count++;
    }
    const char *list = keep_owned(text_take(&choices));
    if (count != 1)
        stop("%s has %s. Choose one:%s", course->path,
             count         ? "several assignments"
             : labs->count ? "no such assignment of just those labs"
                           : keep("no assignment '%s'", name),
             list);
    return *found;
}

static void check_rules(const Course *course) {
    const Assignment *assignment = &course->assignment;
    const CourseLabs *labs = &course->labs;
    if (assignment->best > labs->count)
        stop("%s: `best: %u` needs at least that many labs to choose from", course->path,
             assignment->best);
    for (uint32_t i = 1; assignment->best && i < labs->count; i++)
        if (labs->items[i].points != labs->items[0].points)
            stop("%s: with `best`, labs %s must be worth the same, or a perfect answer could miss "
                 "full marks",
                 course->path, labs_numbers(labs));
    for (uint32_t i = 0; i < assignment->adjustments.count; i++)
        if (assignment->adjustments.items[i].kind == ADJUST_WRITTEN && !assignment->written)
            stop("%s: there are no points for written answers; add `written: {points: 5}`",
                 assignment->adjustments.items[i].origin);
}

void course_choose(Course *course, const Workbook *workbook, const char *name, const char *list) {
    CourseLabs wanted = {0};
    const Strings names = list ? workbook_lab_list(workbook, list) : (Strings){0};
    for (uint32_t i = 0; i < names.count; i++)
        labs_add(&wanted, lab_at_face_value(workbook_find_lab(workbook, names.items[i])));
    free(names.items);
    if (course->assignments.count)
        course->assignment = find_assignment(course, name, &wanted);
    else if (name)
        stop("--assignment needs a course file that has `assignments`");

    const CourseLabs *listed = &course->assignment.labs;
    for (uint32_t i = 0; i < wanted.count && listed->count; i++) {
        const CourseLab *lab = labs_find(listed, wanted.items[i].lab);
        if (!lab) stop("lab %s is not in %s", wanted.items[i].lab->name, course->path);
        wanted.items[i] = *lab;
    }
    course->labs = list ? wanted : *listed;
    check_rules(course);
}
