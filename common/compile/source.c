#include "compile/source.h"

#include <errno.h>
#include <iconv.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

/** Source starts with ASCII, so without a BOM the zero byte of its first character tells. */
static const char *encoding_of(const Text *raw) {
    const uint8_t *bytes = (const uint8_t *)raw->data;
    if (raw->length >= 2 && ((bytes[0] == 0xFF && bytes[1] == 0xFE) || (bytes[0] && !bytes[1])))
        return "UTF-16LE";
    if (raw->length >= 2 && ((bytes[0] == 0xFE && bytes[1] == 0xFF) || (!bytes[0] && bytes[1])))
        return "UTF-16BE";
    return is_utf8(raw->data, raw->length) ? NULL : "WINDOWS-1252";
}

/** What cannot be decoded becomes a question mark. */
static bool convert(Text *raw, const char *encoding) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return false;
    const size_t unit = starts_with(encoding, "UTF-16") ? 2 : 1;
    Text converted = {0};
    char *in = raw->data;
    for (size_t left = raw->length; left;) {
        char chunk[4096];
        char *out = chunk;
        size_t room = sizeof chunk;
        const bool is_stuck =
            iconv(converter, &in, &left, &out, &room) == SIZE_MAX && errno != E2BIG;
        text_append_bytes(&converted, chunk, sizeof chunk - room);
        if (!is_stuck) continue;
        text_append_char(&converted, '?');
        in += MIN(unit, left);
        left -= MIN(unit, left);
    }
    iconv_close(converter);
    text_free(raw);
    *raw = converted;
    return true;
}

bool source_read(const char *path, size_t limit, Text *text) {
    Text raw = {0};
    bool is_read = file_read(path, limit, &raw);
    const char *encoding = is_read ? encoding_of(&raw) : NULL;
    if (encoding) is_read = convert(&raw, encoding);
    const int cause = errno;

    const char *bytes = text_string(&raw);
    for (size_t i = starts_with(bytes, "\xEF\xBB\xBF") ? 3 : 0; is_read && i < raw.length; i++) {
        if (bytes[i] == '\r' && bytes[i + 1] == '\n') continue;
        text_append_char(text, (char)(bytes[i] == '\r' ? '\n' : bytes[i] ? bytes[i] : ' '));
    }
    text_free(&raw);
    errno = cause;
    return is_read;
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
