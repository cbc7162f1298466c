#include "compile/source.h"

#include <string.h>

#include "base/encoding.h"
#include "base/memory.h"

bool source_read(const char *path, size_t limit, Text *text) {
    return file_read_text(path, limit, text);
}

bool source_is_unmarked_utf16(const char *text) {
    // Code is mostly ASCII, and in UTF-16 each such character comes with a NUL.
    size_t pairs = 0;
    const size_t length = strlen(text);
    for (size_t i = 1; i < length; i++)
        pairs += (text[i] == TEXT_FOR_NUL) != (text[i - 1] == TEXT_FOR_NUL);
    return pairs > length / 4;
}

char *source_line(const char *text, uint32_t number) {
    if (number == 0) return NULL;
    for (; text && number > 1; number--) {
        text = strchr(text, '\n');
        if (text) text++;
    }
    return text && *text ? copy_substring(text, strcspn(text, "\n")) : NULL;
}
