/** @file
 * What all of `lab-grade` shares: stopping with a message, strings that last for the whole run, and
 * file operations that stop the program when they fail.
 */
#ifndef GRADE_SUPPORT_SUPPORT_H
#define GRADE_SUPPORT_SUPPORT_H

#include <stdbool.h>
#include <stdio.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

enum { KIB = 1 << 10, MIB = 1 << 20, MOST_LISTED = 12 };

typedef VECTOR(const char *) Strings;

/** Reports a usage or set-up fault, and ends the program with status 2. */
_Noreturn void stop(const char *format, ...) PRINTF_LIKE(1, 2);

/** A formatted string that lives until the program ends. */
const char *keep(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
/** Like keep(), for a string from malloc(), which it frees. NULL stays NULL. */
const char *keep_owned(char *string);

bool strings_have(const Strings *strings, const char *string);
/** Appends the string unless it is there already. */
void strings_add(Strings *strings, const char *string);
void strings_sort(Strings *strings);
const char *strings_join(const Strings *strings, const char *separator);
/** The parts of `string` between separators, without the empty ones. Free `items`. */
Strings strings_split(const char *string, const char *separators);
/** Without the white space at either end. */
const char *trimmed(const char *string);
const char *plural(size_t count);
/** The first few, with commas between, and how many more there are. */
const char *strings_listing(const Strings *strings);

/** The names in a folder, sorted; false if it cannot be read. Release them with names_free(). */
bool folder_names(const char *path, Strings *names);
void names_free(Strings *names);
/** The files at any depth, as sorted paths from `folder`, but for those whose names start with a
 * dot. Free `items`. */
Strings files_below(const char *folder);

/** The absolute path, without links, of something that must exist. */
const char *resolved(const char *path);
/** Whether `path` is `folder` or lies inside it. Both are resolved paths. */
bool path_within(const char *path, const char *folder);
void read_or_stop(const char *path, size_t limit, Text *contents);
/** Makes the file's folder too. */
void write_or_stop(const char *path, const void *bytes, size_t length);
void make_folder_or_stop(const char *path);
/** Keeps the permission to execute. */
void copy_or_stop(const char *from, const char *to);

/** A file that is written bit by bit, and takes its name only once it is whole. */
typedef struct {
    FILE *file;
    const char *path;
    const char *draft_path;
} Draft;

Draft draft_open(const char *path);
/** Writes the text and empties it. */
void draft_flush(Draft *draft, Text *text);
void draft_finish(Draft *draft);

#endif
