/** @file
 * Reads a program lab's cases: `ITEM/NAME.out`, each perhaps with a `NAME.in` and a `NAME.args`.
 */
#ifndef CHECK_CASE_FILES_H
#define CHECK_CASE_FILES_H

#include "check/catalog.h"

typedef struct {
    uint32_t item;
    const char *name;             ///< "cases/small/one".
    const char *const *arguments; ///< Ends in NULL.
    const char *input;
    const char *expected;
} ProgramCase;

typedef VECTOR(ProgramCase) ProgramCases;

/** In the rubric's order, and within an item by name. Zero is the empty one. */
typedef struct {
    ProgramCases shown;
    ProgramCases hidden;
    Arena strings;
} LabCases;

/** A lab with a checker has none. False, with a `problem`, for any file that is not part of a whole
 * case: one that was passed over would change marks unseen. Free `cases` either way. */
bool lab_cases_read(LabCases *cases, const CatalogEntry *entry, Text *problem);
void lab_cases_free(LabCases *cases);

#endif
