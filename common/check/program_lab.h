/** @file
 * A lab with no checker of its own: `lab.txt` has its rubric, and folders of cases say what the
 * student's program must print. docs/adding-a-lab.md describes the files.
 */
#ifndef CHECK_PROGRAM_LAB_H
#define CHECK_PROGRAM_LAB_H

#include "check/check.h"

typedef enum {
    ASKS_FOR_OUTPUT, ///< Only this kind has cases. The others are judged within those.
    ASKS_FOR_NO_RACE,
    ASKS_FOR_SHARED_WORK,
} Demand;

/** What an item asks for, beyond its RubricItem. */
typedef struct {
    Demand demand;
    bool has_tolerance; ///< Without one, numbers are compared as text.
    Tolerance tolerance;
    bool allows_host; ///< Its cases may pass with no kernel's help.
    uint64_t accesses_per_thread;
} ItemRule;

typedef struct {
    Lab lab;
    VECTOR(RubricItem) rubric; ///< Ends in an item with no name.
    VECTOR(ItemRule) rules;    ///< One for each item.
    Arena strings;
} ProgramLab;

/** Reads a `lab.txt`. False, with a `problem` that names the line. Free `program` either way. */
bool program_lab_read(ProgramLab *program, const char *path, Text *problem);
void program_lab_free(ProgramLab *program);

#endif
