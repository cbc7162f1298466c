/** @file
 * What an update does with each file. It only looks. Private.
 */
#ifndef RELEASE_FATE_H
#define RELEASE_FATE_H

#include "release/release.h"

typedef enum {
    FATE_NOTHING,
    FATE_KEEP_EDIT, ///< It was edited here, and the release has no newer version.
    FATE_KEEP_WORK, ///< Both changed it, and it is a file for the student to write.
    FATE_ADD,
    FATE_REPLACE,
    FATE_REMOVE,
    FATE_BLOCKED, ///< Something is in the way, and `problem` says what.
} FateKind;

typedef struct {
    FateKind kind;
    Text contents;    ///< The file as it is now.
    Text old_starter; ///< For a lab's answer, its starter as it is now.
    bool is_starter;  ///< The release's version is its lab's starter.
    bool is_edited;   ///< Nothing shows that it is as it was handed out.
} FileFate;

typedef struct {
    const char *root;
    const Release *release;
    const Manifest *known; ///< The versions of files that this workbook was given before.
} FateSetting;

/** Adds every path that the update may touch, in the order in which it must do so. */
void fate_list_paths(const FateSetting *setting, PathList *paths);
FileFate fate_of(const FateSetting *setting, const char *path, Text *problem);
void fate_free(FileFate *fate);

#endif
