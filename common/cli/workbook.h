/** @file
 * Finds labs by name, and their files in the checkout.
 */
#ifndef CLI_WORKBOOK_H
#define CLI_WORKBOOK_H

#include "cli/complaint.h"
#include "cli/labs.h"
#include "cli/location.h"

/** The most that is read of any file in a lab's folder. */
enum { MOST_LAB_BYTES = 1 << 26 };

const char *workbook_version(void);

/** The lab that `1`, `01`, `shared-counter` or `01-shared-counter` names; NULL if there is none. */
const CatalogEntry *lab_find(const char *name);
/** Likewise, but with a usage error in place of NULL. */
const CatalogEntry *lab_named(const char *name);

/** A path in the checkout or the homework, relative to the current folder if it lies below that.
 * To free(). */
char *workbook_path(const char *inside);
/** Likewise `top/NN-name/file`, where `top` is "labs" or "solutions". */
char *lab_path(const CatalogEntry *entry, const char *top, const char *file);
/** Likewise the lab's `.cu` file, whether or not it exists. */
char *lab_source_path(const CatalogEntry *entry, const char *top);
/** Whether the student's file is the starter, byte for byte. */
bool lab_is_untouched(const CatalogEntry *entry);
/** A students' handout has none. */
bool lab_has_solution(const CatalogEntry *entry);

#endif
