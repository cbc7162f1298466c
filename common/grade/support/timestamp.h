/** @file
 * Dates and times, as deadlines and learning systems write them.
 */
#ifndef GRADE_SUPPORT_TIMESTAMP_H
#define GRADE_SUPPORT_TIMESTAMP_H

#include <stdbool.h>
#include <stdint.h>

enum { MINUTE_SECONDS = 60, HOUR_SECONDS = 3600, DAY_SECONDS = 86400 };

typedef struct {
    int64_t clock;  ///< What the clock on the wall showed, in seconds since 1970; 0 for no time.
    int32_t offset; ///< Seconds ahead of UTC.
    bool has_offset;
} Timestamp;

/** Reads "2027-02-01", then perhaps "23:59" or "23:59:30", then perhaps "Z" or "-05:00". What is
 * left out counts to its end: a day ends at 23:59:59. */
bool timestamp_parse(const char *text, Timestamp *time);
/** The clock's value, or 0 if there is no such time. Months count from 1. */
int64_t clock_of(int32_t year, int32_t month, int32_t day, int32_t hour, int32_t minute,
                 int32_t second);
/** Reads from `least` to `most` digits, and moves past them; -1 if they are not there. */
int32_t take_digits(const char **text, uint32_t least, uint32_t most);
/** Moves past `word`, in either letter case, if it is next. */
bool take_word(const char **text, const char *word);

#endif
