/** @file
 * Finds files by a shell pattern.
 */
#ifndef BENCH_FIND_H
#define BENCH_FIND_H

#include "base/memory.h"

/** Owns its strings. */
typedef VECTOR(char *) FoundPaths;

/** Appends the matches of `pattern` in `folder`, sorted, and relative to it. The folder's own name
 * is taken literally. */
void find_paths(const char *folder, const char *pattern, FoundPaths *found);
/** Leaves the list empty. */
void paths_free(FoundPaths *paths);

#endif
