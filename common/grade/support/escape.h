/** @file
 * Writes what students named or printed so that it stays text.
 */
#ifndef GRADE_SUPPORT_ESCAPE_H
#define GRADE_SUPPORT_ESCAPE_H

#include "base/text.h"

/** Valid UTF-8 with no control character but tab and newline. */
void append_plain(Text *text, const char *string);
/** Like append_plain(), on one line. */
void append_line(Text *text, const char *string);
/** For the content, or a quoted attribute, of an HTML or XML element. */
void append_markup(Text *text, const char *string);
/** Like text_printf(), but knows only `%s`, which it escapes as markup, and `%u`. */
void markup_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
/** One CSV field, which no spreadsheet takes for a formula. */
void append_cell(Text *text, const char *string, char delimiter);
void append_quoted_cell(Text *text, const char *string);
/** Whether those two would put an apostrophe in front. */
bool looks_like_formula(const char *string);
/** A short file name that needs no quoting in a shell or a link. Letters of any script stay. */
void append_file_name(Text *text, const char *string);

#endif
