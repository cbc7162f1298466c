/** @file
 * What goes into a new workbook, and into an installation: the files that are listed, and no other.
 */
#ifndef RELEASE_FRESH_H
#define RELEASE_FRESH_H

#include "release/release.h"

/** Gathers them from the workbook at `root`, with a manifest. `answers` are the paths of the labs'
 * `.cu` files, which get their starters' text. */
bool release_gather(Release *release, const char *root, const PathList *answers,
                    bool with_solutions, Text *problem);

#endif
