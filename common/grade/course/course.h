/** @file
 * The course file: its assignments, its seed and its limits.
 */
#ifndef GRADE_COURSE_COURSE_H
#define GRADE_COURSE_COURSE_H

#include "grade/course/assignment.h"

enum { COURSE_VERSION = 1, DEFAULT_TIME_LIMIT = 120, DEFAULT_MEMORY_LIMIT = 4096 };

typedef struct {
    const char *path; ///< NULL when there is no course file.
    const char *title;
    const char *seed;      ///< Empty when there is none.
    const char *roster;    ///< The roster file's path, or NULL.
    uint32_t time_limit;   ///< Seconds for one lab of one student.
    uint32_t memory_limit; ///< MiB of address space for each process.
    VECTOR(Assignment) assignments;
    /** The file's top-level settings, and after course_choose() the assignment being graded. */
    Assignment assignment;
    CourseLabs labs; ///< Those being graded. Empty until someone chooses.
} Course;

/** Reads `path`; if that is NULL, course.yml in the checkout, if there is one. */
void course_read(Course *course, const Workbook *workbook, const char *path);
/** Settles what is graded, from `--assignment` and `--labs`. Either may be NULL. */
void course_choose(Course *course, const Workbook *workbook, const char *name, const char *list);
/** Stops if the seed is one that anybody can read in the manual. */
void course_require_private_seed(const Course *course);
/** The points of the labs that count. */
Points course_lab_points(const Course *course);
/** The same, with the written answers'. */
Points course_total(const Course *course);
/** 32 random hexadecimal digits. */
const char *random_seed(void);

#endif
