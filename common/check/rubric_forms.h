/** @file
 * What follows from a lab's rubric: its bats tests, and the table in its notes.
 */
#ifndef CHECK_RUBRIC_FORMS_H
#define CHECK_RUBRIC_FORMS_H

#include "check/catalog.h"

/** Appends what `tests/labs/NN.bats` holds. */
void rubric_as_bats(const CatalogEntry *entry, Text *text);
/** Appends `notes` with the table after each `<!-- rubric -->`, in place of any that is there. */
void rubric_into_notes(const Lab *lab, const char *notes, Text *text);

#endif
