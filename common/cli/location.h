/** @file
 * Which workbook a command works on. No folder's path is built into the program.
 */
#ifndef CLI_LOCATION_H
#define CLI_LOCATION_H

/** $LAB_ROOT, which the launcher sets; or the workbook that holds the current folder; or the one
 * that holds this program. NULL if there is none. */
const char *workbook_find(void);
/** Likewise, but with a usage error in place of NULL. */
const char *workbook_root(void);
/** From now on both give `root`, which must live on. */
void workbook_use(const char *root);
/** The files that were installed with this program; NULL if it is not an installed one. */
const char *installed_workbook(void);
/** A usage error if the workbook is half updated, or has other checkers than this program has. */
void require_usable_workbook(void);

#endif
