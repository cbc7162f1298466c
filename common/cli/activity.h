/** @file
 * Shows on standard error that long work is going on, and each error as it is found. On a terminal
 * the progress is one line, which is gone afterwards. LAB_QUIET turns it all off.
 */
#ifndef CLI_ACTIVITY_H
#define CLI_ACTIVITY_H

#include <stdbool.h>
#include <stdint.h>

#include "judge/settings.h"

/** Whether both outputs are a terminal that can erase, with this program in its foreground. */
bool terminal_is_ours(void);

/** Print nothing until activity_end(). */
void activity_begin(const char *subject);
/** Makes the judge tell its stages and errors here. */
void activity_follow(Settings *settings);
/** Does nothing if none has begun. */
void activity_end(void);

#endif
