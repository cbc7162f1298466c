/** @file
 * `lab --complete WORD...`, which completion.bash calls: what the last word could become.
 */
#ifndef CLI_COMPLETION_H
#define CLI_COMPLETION_H

#include "base/status.h"

/** Prints a choice a line, or the one line `/` where the shell should offer files. */
Status show_completions(char *const *words);

#endif
