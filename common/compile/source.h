/** @file
 * Reads a source file however an editor saved it.
 */
#ifndef COMPILE_SOURCE_H
#define COMPILE_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/text.h"

/** Appends the file with LF line ends. A byte-order mark is obeyed; all other bytes stay as they
 * are, so the text need not be UTF-8. On false errno says why; EFBIG means past `limit` bytes. */
bool source_read(const char *path, size_t limit, Text *text);
/** Whether text from source_read() is UTF-16 that had no mark, which no compiler reads. */
bool source_is_unmarked_utf16(const char *text);

/** Line `number` of `text`, counted from 1, without its end; NULL if there is none. To free(). */
char *source_line(const char *text, uint32_t number);

#endif
