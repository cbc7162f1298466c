/** @file
 * Hands a result over: to the terminal, and to the report files that were asked for.
 */
#ifndef CLI_DELIVERY_H
#define CLI_DELIVERY_H

#include "base/status.h"
#include "judge/result.h"

/** Where reports go besides the terminal; NULL for nowhere. */
typedef struct {
    const char *json;
    const char *marks;
    const char *html;
    const char *feedback;
} ReportPaths;

/** Refuses a report path that would overwrite `source` or any other source file. */
void guard_report_paths(const ReportPaths *paths, const char *source);
/** Writes it unless `path` is NULL, and frees it. */
void write_report_text(const char *path, Text *text);
/** Shows the result, writes the reports, and returns the exit status. */
Status deliver_result(const Result *result, const ReportPaths *paths);

#endif
