/** @file
 * What goes into a new workbook, and into an installation: the files that are listed, and no other.
 */
#ifndef RELEASE_FRESH_H
#define RELEASE_FRESH_H

#include "release/release.h"

/** Gathers them from the workbook at `root`, as `handout.txt` lists them. */
bool release_gather(Release *release, const char *root, bool with_solutions, Text *problem);
void release_add_manifest(Release *release);

#endif
