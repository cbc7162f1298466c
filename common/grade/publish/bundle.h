/** @file
 * A set of files in memory, to be written as a folder or as a zip.
 */
#ifndef GRADE_PUBLISH_BUNDLE_H
#define GRADE_PUBLISH_BUNDLE_H

#include "grade/support/support.h"

typedef struct {
    const char *name;
    Text contents;
    bool executable;
} BundledFile;

typedef VECTOR(BundledFile) Bundle;

void bundle_sort(Bundle *bundle);
/** Puts every file inside `folder`. */
void bundle_move(Bundle *bundle, const char *folder);
/** Writes a zip if `path` ends in .zip, and otherwise a folder. Never replaces anything. */
void bundle_write(const Bundle *bundle, const char *path);
void bundle_free(Bundle *bundle);

#endif
