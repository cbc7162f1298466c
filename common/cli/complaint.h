/** @file
 * What `lab` says on standard error.
 */
#ifndef CLI_COMPLAINT_H
#define CLI_COMPLAINT_H

#include "base/text.h"

/** Prints "lab: ..." and ends the program with status 2. */
_Noreturn void usage_error(const char *format, ...) PRINTF_LIKE(1, 2);
/** Prints "lab: ...". */
void warning(const char *format, ...) PRINTF_LIKE(1, 2);

#endif
