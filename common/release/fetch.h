/** @file
 * Gets a release from a folder, an archive or git. It changes no file of a workbook's.
 */
#ifndef RELEASE_FETCH_H
#define RELEASE_FETCH_H

#include "release/release.h"

/** `source` is a folder, a zip or tar file, or a git URL. The workbook may lie in a subfolder. */
bool release_fetch(Release *release, const char *source, Text *problem);

bool is_git_clone(const char *root);
/** Fetches the branch that the clone at `root` follows, and adds to `known` the files of the last
 * commit that they share. The release stays empty if the clone has all of that branch. */
bool release_fetch_upstream(Release *release, const char *root, Manifest *known, Text *problem);
/** Moves the clone's branch up to the one that it follows, and leaves its files alone. False,
 * having done nothing, if that would drop a commit or anything staged. */
bool git_catch_up(const char *root);

#endif
