/** @file
 * What the verbs share: reading arguments, usage errors, and the flags and report files of `check`,
 * `watch` and `run`.
 */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/status.h"
#include "check/result.h"
#include "check/settings.h"

/** The arguments that are left. The array ends in NULL. */
typedef struct {
    char **next;
} Arguments;

/** Prints "lab: ..." on standard error and ends the program with status 2. */
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1, 2);
/** Prints "lab: ..." on standard error. */
void warning(const char *format, ...) PRINTF_LIKE(1, 2);
/** Lets refuse_argument() suggest the `--flags` in `help`, which must outlive the verb. */
void suggest_flags_from(const char *help);
/** The usage error for a word that `verb` has no use for. */
_Noreturn void refuse_argument(const char *verb, const char *word);
/** Takes the next argument if it is `flag`. */
bool take_flag(Arguments *arguments, const char *flag);
/** Takes `flag VALUE` or `flag=VALUE` if that comes next. */
bool take_value(Arguments *arguments, const char *flag, const char **value);

/** Where reports go besides the terminal; NULL for nowhere. */
typedef struct {
    const char *json;
    const char *marks;
    const char *html;
} ReportPaths;

/** Takes the next argument if it is `--seed`, `--schedule`, `--optimized`, `--jobs`, a limit,
 * `--report`, `--marks` or `--html`. */
bool take_common_option(Arguments *arguments, Settings *settings, ReportPaths *paths);
/** Appends the flags, but for `--schedule`, that a replay needs to get these settings again. */
void append_replay_flags(Text *command, const Settings *settings);
/** Refuses a report path that would overwrite `source` or any other source file. */
void guard_report_paths(const ReportPaths *paths, const char *source);
/** Shows the result, writes the reports, and returns the exit status. */
Status deliver_result(const Result *result, const ReportPaths *paths);

#endif
