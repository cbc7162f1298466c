/** @file
 * Brings a workbook up to a release, and loses no edit, wherever it is cut short.
 */
#ifndef RELEASE_UPDATE_H
#define RELEASE_UPDATE_H

#include "release/release.h"

/** What the student should hear of. `copy` is a path in the workbook, where one is named. */
typedef enum {
    NEWS_LAB_ADDED,       ///< `path` is its checker.
    NEWS_CHECKER_CHANGED, ///< It comes just before the change.
    NEWS_EDIT_KEPT,       ///< An edited file stays, as the release has no newer one.
    NEWS_STARTER_CHANGED, ///< The answer stays. The starters are `copy`.old and `copy`.new.
    NEWS_WORK_KEPT,       ///< The file stays. The release's is `copy`.new.
    NEWS_EDIT_BACKED_UP,  ///< An edited file is replaced or removed. It is now `copy`.
} UpdateNews;

typedef struct {
    const char *root; ///< Absolute.
    void (*tell)(UpdateNews news, const char *path, const char *copy);
    uint32_t added, replaced, removed; ///< Counts of files, which it adds to.
    uint32_t clashes; ///< Files that stay, although the release has other work in them.
    char *backups;    ///< The folder in the workbook that it made for them, to free(); or NULL.
} Update;

/** Whether an update was cut short here, so that the files are of two releases. */
bool update_is_unfinished(const char *root);
/** Waits for any other update of this workbook, and holds it until the program ends. */
bool update_lock(const char *root, Text *problem);
/** Adds the workbook's own manifests to `known`. A `problem` with one loses nothing. */
void update_recall(const char *root, Manifest *known, Text *problem);
/** If it fails, either nothing was changed or the update is unfinished. */
bool update_begin(Update *update, const Release *release, const Manifest *known, Text *problem);
/** Carries out the update that is unfinished. */
bool update_finish(Update *update, Text *problem);

#endif
