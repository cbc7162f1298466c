/** @file
 * Whole files, folders and paths. A function that returns false or NULL leaves the cause in errno.
 */
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/text.h"

/** Appends the file to `contents`. Fails with EFBIG past `limit` bytes. */
bool file_read(const char *path, size_t limit, Text *contents);
/** Replaces a regular file in one step, so that a crash never leaves half of it. */
bool file_write(const char *path, const void *bytes, size_t length);
/** The descriptor of a file with no name that holds `text` and cannot be changed; or -1. */
int file_in_memory(const char *text);
bool is_file(const char *path);
bool is_folder(const char *path);
/** Like `mkdir -p`. */
bool folder_make(const char *path);
/** A new private folder under $TMPDIR. Free the path. */
char *folder_make_temporary(void);
/** Removes a folder and all in it, without following links. */
void folder_remove(const char *path);
/** The part of `path` after its last slash. */
const char *path_name(const char *path);
/** The folder that holds `path`, to free(). */
char *path_folder(const char *path);

#endif
