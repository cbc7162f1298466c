/** @file
 * Reads a source file however an editor saved it.
 */
#ifndef COMPILE_SOURCE_H
#define COMPILE_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/text.h"

/** Appends the file as UTF-8 with LF line ends. It may be UTF-8 with or without a BOM, UTF-16 or
 * Windows-1252, with any line ends. On false errno says why; EFBIG means past `limit` bytes. */
bool source_read(const char *path, size_t limit, Text *text);

/** Line `number` of `text`, counted from 1, without its end; NULL if there is none. To free(). */
char *source_line(const char *text, uint32_t number);

/** Whether the text could make a pointer to a type that is wider than its fields, as `(float4 *)`
 * does. It errs toward yes. */
bool source_may_access_widely(const char *text);

#endif
