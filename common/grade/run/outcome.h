/** @file
 * What the rubric made of one file. It is stored as JSON under a digest of all that decided it, so
 * a second run, or a second machine, grades only what is new.
 */
#ifndef GRADE_RUN_OUTCOME_H
#define GRADE_RUN_OUTCOME_H

#include "grade/course/workbook.h"

enum { OUTCOME_VERSION = 1 };

typedef enum { ITEM_PASSED, ITEM_FAILED, ITEM_UNJUDGED } ItemStanding;

typedef struct {
    ItemStanding state;
    const char *message;
} ItemOutcome;

typedef struct {
    Arena memory;
    ItemOutcome *items; ///< One for each row of the lab's rubric.
    Strings findings;   ///< The kinds of error, each once.
    const char *report; ///< What `lab check` printed.
    const char *confinement;
    /** A clock or a fault of ours cut it short, so the next run tries it again. */
    bool provisional;
} RubricOutcome;

/** An outcome with every item unjudged. */
RubricOutcome outcome_begin(const WorkbookLab *lab);
/** A copy, as plain text, that lives as long as the outcome. */
const char *outcome_string(RubricOutcome *outcome, const char *string);
void outcome_save(const RubricOutcome *outcome, const WorkbookLab *lab, const char *path);
/** False if there is none or it is damaged. Stops if a newer workbook wrote it. */
bool outcome_load(RubricOutcome *outcome, const WorkbookLab *lab, const char *path);
void outcome_free(RubricOutcome *outcome);

#endif
