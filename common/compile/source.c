#include "compile/source.h"

#include <regex.h>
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

#define VECTOR_TYPE "(char|short|int|long|float|double|half|bfloat16)[24][a-z_0-9 ]*"
/** `(float4 *)`, `<float4 *>` or `load<float4>`. */
#define VECTOR_CAST VECTOR_TYPE "\\*[a-z_ ]*[)>]|" VECTOR_TYPE ">"
#define VECTOR_RENAMED "(typedef|using|#[ \t]*define)[^;\n]*" VECTOR_TYPE
#define OWN_WIDE_TYPE "__align__|alignas|aligned *\\("

bool source_may_access_widely(const char *text) {
    static const char signs[] = VECTOR_CAST "|" VECTOR_RENAMED "|" OWN_WIDE_TYPE;
    regex_t pattern;
    if (regcomp(&pattern, signs, REG_EXTENDED | REG_NOSUB) != 0) return true;
    const bool is_found = regexec(&pattern, text, 0, NULL, 0) == 0;
    regfree(&pattern);
    return is_found;
}
