/** @file
 * Turns bytes into text. Nothing is guessed: only a byte-order mark, or the caller, names an
 * encoding.
 */
#ifndef BASE_ENCODING_H
#define BASE_ENCODING_H

#include <stdbool.h>
#include <stddef.h>

#include "base/text.h"

/** Stands for a NUL byte, which no string can hold. It is white space that no editor writes. */
#define TEXT_FOR_NUL '\v'

/** In UTF-8. Text that was copied from a web page has it where it shows a space. */
#define NO_BREAK_SPACE "\xC2\xA0"

/** Appends the bytes as UTF-8, with U+FFFD for what is not valid in `encoding`, a name of iconv's.
 * False, with the cause in errno, if this system lacks the encoding. */
bool text_append_decoded(Text *text, const char *encoding, const char *bytes, size_t length);
/** Appends a file's bytes with LF line ends and no byte-order mark. A mark of UTF-16 or UTF-32 is
 * obeyed, and all other bytes stay as they are. False as for text_append_decoded(). */
bool text_append_saved(Text *text, const char *bytes, size_t length);
/** file_read(), then text_append_saved(). */
bool file_read_text(const char *path, size_t limit, Text *text);
/** Replaces each byte that is not part of a UTF-8 character by U+FFFD. */
void text_mend_utf8(Text *text);

#endif
