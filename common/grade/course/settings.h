/** @file
 * Reads the values in a course file, and the settings that make up an assignment. A course with no
 * list of assignments has those at its top level.
 */
#ifndef GRADE_COURSE_SETTINGS_H
#define GRADE_COURSE_SETTINGS_H

#include "grade/course/assignment.h"
#include "grade/support/yaml_file.h"

#define ASSIGNMENT_SETTINGS "labs, column, best, due, late, written, drafts, scale and overrides"

typedef struct {
    YamlFile file;
    const Workbook *workbook;
    const CourseLabs *usual_points; ///< For labs that an assignment lists without points; or NULL.
} CourseReader;

/** One `name: value` of a mapping. */
typedef struct {
    const char *name;
    const yaml_node_t *key;
    const yaml_node_t *value;
} CourseSetting;

/** Stops if the mapping has had this name before. */
CourseSetting setting_at(CourseReader *reader, const yaml_node_t *mapping, uint32_t index);
/** `what` completes "expected ... here". */
const char *setting_text(const CourseReader *reader, const yaml_node_t *node, const char *what);
uint32_t setting_number(const CourseReader *reader, CourseSetting setting, uint32_t least,
                        uint32_t most);
/** A path, which counts from the course file's own folder. */
const char *setting_path(const CourseReader *reader, const yaml_node_t *node);
/** Stops unless the node is a mapping with something in it, and shows `example`. */
void require_mapping(const CourseReader *reader, const yaml_node_t *node, const char *example);
/** False if it is none of ASSIGNMENT_SETTINGS. */
bool read_assignment_setting(CourseReader *reader, Assignment *assignment, CourseSetting setting);

#endif
