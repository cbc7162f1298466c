/** @file
 * A list of a workbook's files as they were handed out, by which an update tells what was edited.
 *
 * The first row is `version`, a tab and `1`. Each other row is the 64-bit FNV-1a hash of a file's
 * bytes as 16 hex digits, a tab, and its path.
 */
#ifndef RELEASE_MANIFEST_H
#define RELEASE_MANIFEST_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/text.h"

#define MANIFEST_NAME ".handout"

typedef struct {
    const char *path;
    uint64_t hash;
} ManifestRow;

/** Zero is the empty one. A path may have several rows, one for each version that is known. */
typedef struct {
    VECTOR(ManifestRow) rows;
    Arena strings;
} Manifest;

uint64_t manifest_hash(const Text *contents);
void manifest_add(Manifest *manifest, const char *path, uint64_t hash);
bool manifest_has(const Manifest *manifest, const char *path, uint64_t hash);
/** Adds the rows of the file at `path`: all of them, or none and a `problem`. */
bool manifest_read(Manifest *manifest, const char *path, Text *problem);
void manifest_print(const Manifest *manifest, Text *text);
void manifest_free(Manifest *manifest);

/** Whether a handout may have a file there: inside the workbook, and not in what git, the build or
 * the student's progress keep there. */
bool is_handout_path(const char *path);

#endif
