/** @file
 * Reads a download, zipped or unpacked, into a list of entries.
 *
 * Nothing is unpacked under a name that a student chose: source files go to a private store under
 * their digests, and everything else is only listed. So memory does not grow with what was sent.
 */
#ifndef GRADE_INTAKE_DOWNLOAD_H
#define GRADE_INTAKE_DOWNLOAD_H

#include "grade/course/workbook.h"

typedef enum {
    ENTRY_FOLDER,
    ENTRY_ARCHIVE,  ///< Its contents follow, as if it were a folder.
    ENTRY_SOURCE,   ///< It may be a lab's answer, or a header. It is in the store.
    ENTRY_METADATA, ///< Gradescope's list of submitters. It is in the store.
    ENTRY_NOTEBOOK, ///< Only while it is being read. It is then listed as an archive of its cells.
    ENTRY_OTHER,
    ENTRY_LINK,    ///< A link or special file that no lab's answer could be behind.
    ENTRY_REFUSED, ///< It may hold an answer, but was not read.
} EntryKind;

typedef struct {
    EntryKind kind;
    const char *path;   ///< From the top of the download, in the bytes that it came in.
    const char *detail; ///< The digest of what is in the store, or why it is not there; or NULL.
    uint64_t size;      ///< Of a file that is only listed.
} DownloadEntry;

typedef struct {
    const Workbook *workbook;
    const char *store;   ///< A private folder.
    const char *skipped; ///< The resolved path of a folder to pass over, or NULL.
    bool is_archive;
    VECTOR(DownloadEntry) entries; ///< Sorted by path, each folder just before its contents.
} Download;

/** Fills in the entries. Stops if the download as a whole is refused. */
void download_read(Download *download, const char *path);
/** Where an entry's contents are, to free(). */
char *download_stored_path(const Download *download, const DownloadEntry *entry);

#endif
