#include "grade/support/timestamp.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <time.h>

int32_t take_digits(const char **text, uint32_t least, uint32_t most) {
    int32_t number = 0;
    uint32_t count = 0;
    for (; count < most && isdigit((unsigned char)**text); count++)
        number = number * 10 + (*(*text)++ - '0');
    return count >= least ? number : -1;
}

bool take_word(const char **text, const char *word) {
    if (strncasecmp(*text, word, strlen(word)) != 0) return false;
    *text += strlen(word);
    return true;
}

int64_t clock_of(int32_t year, int32_t month, int32_t day, int32_t hour, int32_t minute,
                 int32_t second) {
    struct tm parts = {second, minute, hour, day, month - 1, .tm_year = year - 1900};
    const int64_t clock = timegm(&parts);
    // timegm() turns 30 February into a day in March.
    const bool exists = parts.tm_mon == month - 1 && parts.tm_mday == day &&
                        parts.tm_hour == hour && parts.tm_min == minute && parts.tm_sec == second;
    return exists && clock > 0 ? clock : 0;
}

static bool read_offset(const char *text, Timestamp *time) {
    text += strspn(text, " ");
    time->has_offset = *text != '\0';
    if (!take_word(&text, "Z")) take_word(&text, "UTC");
    if (!*text) return true;
    const int32_t sign = take_word(&text, "-") ? -1 : take_word(&text, "+") ? 1 : 0;
    const int32_t hours = take_digits(&text, 1, 2);
    take_word(&text, ":");
    const int32_t minutes = *text ? take_digits(&text, 2, 2) : 0;
    time->offset = sign * (hours * HOUR_SECONDS + minutes * MINUTE_SECONDS);
    return sign && hours >= 0 && hours <= 14 && minutes >= 0 && minutes < 60 && !*text;
}

bool timestamp_parse(const char *text, Timestamp *time) {
    const int32_t year = take_digits(&text, 4, 4);
    const int32_t month = take_word(&text, "-") ? take_digits(&text, 1, 2) : -1;
    const int32_t day = take_word(&text, "-") ? take_digits(&text, 1, 2) : -1;
    int32_t hour = 23;
    int32_t minute = 59;
    int32_t second = 59;
    text += strspn(text, " T");
    if (isdigit((unsigned char)*text)) {
        hour = take_digits(&text, 1, 2);
        minute = take_word(&text, ":") ? take_digits(&text, 2, 2) : -1;
        if (take_word(&text, ":")) second = take_digits(&text, 2, 2);
        if (take_word(&text, ".")) text += strspn(text, "0123456789");
    }
    *time = (Timestamp){.clock = clock_of(year, month, day, hour, minute, second)};
    return time->clock && read_offset(text, time);
}
