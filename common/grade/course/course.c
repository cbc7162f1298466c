#include "grade/course/course.h"

#include <stdlib.h>
#include <string.h>

#include "grade/support/yaml_file.h"

enum { LONGEST_TIME_LIMIT = 86400, LEAST_MEMORY_LIMIT = 1024, MOST_MEMORY_LIMIT = 1 << 20 };

typedef struct {
    YamlFile file;
    const Workbook *workbook;
    Course *course;
} CourseReader;

const CourseLab *course_find_lab(const Course *course, const WorkbookLab *lab) {
    for (uint32_t i = 0; i < course->labs.count; i++)
        if (course->labs.items[i].lab == lab) return &course->labs.items[i];
    return NULL;
}

static void insert_lab(Course *course, CourseLab lab) {
    PUSH(course->labs, lab);
    CourseLab *labs = course->labs.items;
    for (uint32_t i = course->labs.count - 1; i > 0 && labs[i - 1].lab > lab.lab; i--) {
        labs[i] = labs[i - 1];
        labs[i - 1] = lab;
    }
}

void course_add_lab(Course *course, const WorkbookLab *lab) {
    if (!course_find_lab(course, lab))
        insert_lab(course, (CourseLab){lab, lab->total_weight * ONE_POINT});
}

Points course_total(const Course *course) {
    Points total = 0;
    for (uint32_t i = 0; i < course->labs.count; i++) total += course->labs.items[i].points;
    return total;
}

static const char *read_text(const CourseReader *reader, const yaml_node_t *node,
                             const char *what) {
    if (!node_text(node) || !*trimmed(node_text(node)))
        yaml_file_stop(&reader->file, node, "expected %s here", what);
    return keep("%s", trimmed(node_text(node)));
}

static uint32_t read_number(const CourseReader *reader, const yaml_node_t *node, const char *key,
                            uint32_t least, uint32_t most) {
    const char *text = read_text(reader, node, "a number");
    uint64_t number = 0;
    if (!parse_unsigned(text, &number) || number < least || number > most)
        yaml_file_stop(&reader->file, node, "%s is '%s'; it must be a whole number from %u to %u",
                       key, text, least, most);
    return (uint32_t)number;
}

static Points read_points(const CourseReader *reader, const yaml_node_t *node) {
    const char *text = read_text(reader, node, "the points, such as 10 or 7.5,");
    Points points = 0;
    if (!points_parse(text, &points))
        yaml_file_stop(&reader->file, node, "'%s' is not a number of points, such as 10 or 7.25",
                       text);
    return points;
}

static const WorkbookLab *read_lab(const CourseReader *reader, const yaml_node_t *node) {
    const char *name = read_text(reader, node, "a lab, as in `00-lost-update: 10`,");
    const WorkbookLab *lab = workbook_find_lab(reader->workbook, name);
    if (!lab)
        yaml_file_stop(&reader->file, node, "there is no lab '%s'. The labs are %s", name,
                       workbook_lab_names(reader->workbook));
    return lab;
}

/** Either `LAB: POINTS` lines, or a list of labs that keep their rubrics' points. */
static void read_labs(CourseReader *reader, const yaml_node_t *labs) {
    if (node_count(labs) == 0)
        yaml_file_stop(&reader->file, labs, "labs needs lines below it, as in `  00: 10`");
    for (uint32_t i = 0; i < node_count(labs); i++) {
        const yaml_node_t *key = node_key(&reader->file, labs, i);
        const yaml_node_t *value = node_value(&reader->file, labs, i);
        const WorkbookLab *lab = read_lab(reader, key ? key : value);
        if (course_find_lab(reader->course, lab))
            yaml_file_stop(&reader->file, key ? key : value, "lab %s is listed twice", lab->name);
        if (key)
            insert_lab(reader->course, (CourseLab){lab, read_points(reader, value)});
        else
            course_add_lab(reader->course, lab);
    }
}

static void read_overrides(CourseReader *reader, const yaml_node_t *students) {
    static const char form[] = "overrides are written `  STUDENT: {LAB: POINTS}`";
    if (node_text(students) && *node_text(students))
        yaml_file_stop(&reader->file, students, "%s", form);
    for (uint32_t i = 0; i < node_count(students); i++) {
        const yaml_node_t *student = node_key(&reader->file, students, i);
        const yaml_node_t *marks = node_value(&reader->file, students, i);
        if (!student || marks->type != YAML_MAPPING_NODE)
            yaml_file_stop(&reader->file, marks, "%s", form);
        for (uint32_t j = 0; j < node_count(marks); j++)
            PUSH(reader->course->overrides,
                 (Override){read_text(reader, student, "a student"),
                            read_lab(reader, node_key(&reader->file, marks, j)),
                            read_points(reader, node_value(&reader->file, marks, j))});
    }
}

static void read_setting(CourseReader *reader, const yaml_node_t *key, const yaml_node_t *value) {
    Course *course = reader->course;
    const char *name = node_text(key);
    if (equals(name, "title"))
        course->title = read_text(reader, value, "a title");
    else if (equals(name, "seed"))
        course->seed = read_text(reader, value, "a private phrase or number");
    else if (equals(name, "labs"))
        read_labs(reader, value);
    else if (equals(name, "overrides"))
        read_overrides(reader, value);
    else if (equals(name, "time-limit"))
        course->time_limit = read_number(reader, value, name, 1, LONGEST_TIME_LIMIT);
    else if (equals(name, "memory-limit"))
        course->memory_limit =
            read_number(reader, value, name, LEAST_MEMORY_LIMIT, MOST_MEMORY_LIMIT);
    else if (!equals(name, "version"))
        yaml_file_stop(&reader->file, key,
                       "unknown setting '%s'. The settings are version, title, seed, labs, "
                       "overrides, time-limit and memory-limit",
                       name);
}

/** Comes before the rest, since a newer file's unknown settings are not its real fault. */
static void check_version(CourseReader *reader, const yaml_node_t *root) {
    for (uint32_t i = 0; i < node_count(root); i++) {
        const yaml_node_t *value = node_value(&reader->file, root, i);
        if (!equals(read_text(reader, node_key(&reader->file, root, i), "a setting"), "version"))
            continue;
        const uint32_t version = read_number(reader, value, "version", 1, UINT32_MAX);
        if (version > COURSE_VERSION)
            yaml_file_stop(&reader->file, value,
                           "this course file is version %u, and this workbook reads up to version "
                           "%d; update the workbook",
                           version, COURSE_VERSION);
    }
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
    CourseReader reader = {.workbook = workbook, .course = course};
    const yaml_node_t *root = yaml_file_open(&reader.file, course->path, course->path);
    if (!root || root->type != YAML_MAPPING_NODE)
        stop("%s is not a course file; docs/grading.md shows one", course->path);
    check_version(&reader, root);
    Strings seen = {0};
    for (uint32_t i = 0; i < node_count(root); i++) {
        const yaml_node_t *key = node_key(&reader.file, root, i);
        if (strings_have(&seen, node_text(key)))
            yaml_file_stop(&reader.file, key, "%s is set twice", node_text(key));
        PUSH(seen, node_text(key));
        read_setting(&reader, key, node_value(&reader.file, root, i));
    }
    free(seen.items);
    yaml_file_close(&reader.file);
}

void course_restrict(Course *course, const Workbook *workbook, const char *list) {
    Course chosen = {0};
    const Strings names = strings_split(list, ", ");
    if (names.count == 0) stop("--labs needs a list of labs, such as 00,01");
    for (uint32_t i = 0; i < names.count; i++) {
        const WorkbookLab *lab = workbook_find_lab(workbook, names.items[i]);
        if (!lab)
            stop("there is no lab '%s'. The labs are %s", names.items[i],
                 workbook_lab_names(workbook));
        const CourseLab *listed = course_find_lab(course, lab);
        if (!listed && course->labs.count) stop("lab %s is not in %s", lab->name, course->path);
        if (listed && !course_find_lab(&chosen, lab)) insert_lab(&chosen, *listed);
        course_add_lab(&chosen, lab);
    }
    free(names.items);
    free(course->labs.items);
    course->labs = chosen.labs;
}
