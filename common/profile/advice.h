/** @file
 * Puts a launch's profile into words.
 */
#ifndef PROFILE_ADVICE_H
#define PROFILE_ADVICE_H

#include "base/text.h"
#include "sim/profile.h"

typedef struct {
    const LineProfile *line; ///< NULL if it is about the launch as a whole.
    Text words;              ///< Sentences.
} Advice;

/** The one thing most worth mending. Free its `words`. */
Advice advise(const LaunchProfile *launch);
/** A sentence that says what the launch's time goes to. */
void append_bottleneck(Text *text, const Estimate *estimate);
/** The line's part in that, from 0 to 1. */
double share_of_time(const LaunchProfile *launch, const LineProfile *line);
/** "1.46 ms", to three digits. */
void append_duration(Text *text, double nanoseconds);
/** What else there is to say of a line, in sentences; perhaps nothing. */
void append_remarks(Text *text, const LineProfile *line);

#endif
