/** @file
 * The instructor's checkout: where its programs are, and which labs it has.
 */
#ifndef GRADE_COURSE_WORKBOOK_H
#define GRADE_COURSE_WORKBOOK_H

#include "grade/course/code.h"
#include "grade/support/points.h"
#include "grade/support/support.h"
#include "release/homework.h"

typedef struct {
    const char *name;
    uint32_t weight; ///< Its points in the rubric, before the course file scales them.
    const char *summary;
} RubricRow;

typedef struct {
    const char *name;    ///< "01-shared-counter".
    const char *number;  ///< "01".
    const char *file;    ///< "shared_counter.cu".
    const char *starter; ///< The path of the pristine starter.
    const char *folder;  ///< In the checkout or in the homework.
    bool is_program;     ///< It has a `lab.txt` and cases in place of a checker.

    // workbook_describe_labs() fills in the rest.
    Code starter_code;
    Strings starter_fingerprints; ///< Its own, and those of the lab's earlier starters.
    Digest solution_fingerprint;  ///< Empty in a copy with no solutions.
    Strings entry_points; ///< What an answer must define: kernels, and `main` in a whole program.
    VECTOR(RubricRow) rubric;
    uint32_t total_weight;
} WorkbookLab;

typedef struct {
    const char *root;
    const char *programs; ///< The folder that holds `lab`, `lab-grade` and `lab-confine`.
    VECTOR(WorkbookLab) labs;
} Workbook;

/** Finds the checkout through $LAB_ROOT, or else above this program. */
void workbook_open(Workbook *workbook);
/** Asks `lab` for each lab's rubric and kernels. */
void workbook_describe_labs(Workbook *workbook);
/** Finds a lab by "1", "01", "shared-counter" or "01-shared-counter"; NULL if there is none. */
const WorkbookLab *workbook_find_lab(const Workbook *workbook, const char *name);
/** The labs' names in a list such as "00,01" or "00-05,08". Stops at a wrong one. Free `items`. */
Strings workbook_lab_list(const Workbook *workbook, const char *list);
/** Every lab's name, for a message. */
const char *workbook_lab_names(const Workbook *workbook);
/** Where a path from the top of the checkout lies, which may be in the homework. */
const char *workbook_file(const Workbook *workbook, const char *inside);
/** What `lab rubric NN [FLAG]` prints. */
const char *workbook_ask_rubric(const Workbook *workbook, const WorkbookLab *lab, const char *flag);
/** The text of `tests/labs/NN.bats`: the checkout's file, or else what follows from the rubric. */
const char *workbook_lab_tests(const Workbook *workbook, const WorkbookLab *lab);

#endif
