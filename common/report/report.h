/** @file
 * Shows a Result: to a person at a terminal, as JSON, as rows for scripts, and as a web page.
 */
#ifndef REPORT_REPORT_H
#define REPORT_REPORT_H

#include <stdbool.h>
#include <stdio.h>

#include "base/json.h"
#include "judge/result.h"

/** The version of the JSON report and of the marks file. */
enum { REPORT_VERSION = 1 };

/** In colour if `stream` is a terminal and NO_COLOR is not set. */
void report_to_terminal(const Result *result, FILE *stream);
/** A lab's findings with no marks, and with replay commands for the author's own workbook. */
void report_as_feedback(const Result *result, Text *text);
void report_as_json(const Result *result, Text *text);
/** The members of that report's object. */
void report_put_members(JsonWriter *json, const Result *result, bool with_verdict);
void report_as_marks(const Result *result, Text *text);
/** One page that needs no other file. It holds a copy of the source. */
void report_as_html(const Result *result, Text *text);

/** The line without its indentation, or "" if it cannot be read. To free(). */
char *source_line_text(const char *file, uint32_t number);

#endif
