/** @file
 * A release: the files of a workbook as it is handed out, with every lab at its starter.
 */
#ifndef RELEASE_RELEASE_H
#define RELEASE_RELEASE_H

#include "release/manifest.h"
#include "release/tree.h"

typedef struct {
    char *path;
    Text contents;
    bool is_executable;
} ReleaseFile;

typedef VECTOR(ReleaseFile) Release;

/** Which files of a folder make up the release. */
typedef enum {
    SELECT_LISTED,   ///< Those in its manifest, which must be as it says.
    SELECT_STUDENTS, ///< All in the places where a handout has files.
    SELECT_ALL,
    SELECT_VERBATIM, ///< All, and an answer is not put back to its starter.
} ReleaseSelection;

bool release_read(Release *release, const char *root, ReleaseSelection selection, Text *problem);
/** Adds the file at `source` under the name `path`. */
bool release_add_file(Release *release, const char *root, const char *source, const char *path,
                      Text *problem);
/** Drops the files that match `patterns`, as for path_matches(). */
void release_drop(Release *release, const char *patterns);
/** NULL if it has no such file. */
const ReleaseFile *release_find(const Release *release, const char *path);
/** Adds a row for each file. */
void release_describe(const Release *release, Manifest *manifest);
bool release_write(const Release *release, const char *root, Text *problem);
void release_free(Release *release);

/** The path of the starter, to free(), if `path` may be a lab's answer; otherwise NULL. */
char *starter_beside(const char *path);

#endif
