/** @file
 * Sees a download as a tree, and finds the level at which its students are.
 */
#ifndef GRADE_INTAKE_CLASS_LEVEL_H
#define GRADE_INTAKE_CLASS_LEVEL_H

#include "grade/intake/download.h"
#include "grade/intake/submission_name.h"

/** A file, folder or archive, with all that is inside it: a run of the sorted entries. */
typedef struct {
    const char *name;
    const DownloadEntry *first;
    uint32_t count;
    size_t path_length; ///< Of its own path, which every one of its entries starts with.
} DownloadNode;

typedef VECTOR(DownloadNode) DownloadNodes;

DownloadNode whole_download_node(const Download *download);
const char *path_below(const DownloadNode *node, const DownloadEntry *entry);
bool is_plain_folder(const DownloadNode *node);
bool is_container(const DownloadNode *node);
/** The level at which the students are: zipping and unzipping wrap it in folders. Notes what lies
 * beside those. Free `items`. */
DownloadNodes class_level(const DownloadNode *top, bool zipped, Strings *notes);
/** By majority, so that no one student's choice of a name decides for the class. */
Layout prevailing_layout(const DownloadNodes *nodes);

#endif
