#include "base/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"

enum { REPLACEMENT_CHARACTER = 0xFFFD };

typedef struct {
    const char *encoding;
    const char *bytes;
    size_t length;
} ByteOrderMark;

/** UTF-32LE's starts with UTF-16LE's, so it comes first. */
static const ByteOrderMark marks[] = {{"UTF-32LE", "\xFF\xFE\0\0", 4},
                                      {"UTF-32BE", "\0\0\xFE\xFF", 4},
                                      {"UTF-16LE", "\xFF\xFE", 2},
                                      {"UTF-16BE", "\xFE\xFF", 2},
                                      {NULL, "\xEF\xBB\xBF", 3}};

bool text_append_decoded(Text *text, const char *encoding, const char *bytes, size_t length) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return false;
    const size_t unit = starts_with(encoding, "UTF-32")   ? 4
                        : starts_with(encoding, "UTF-16") ? 2
                                                          : 1;
    for (char *in = (char *)bytes; length;) {
        char chunk[4096];
        char *out = chunk;
        size_t room = sizeof chunk;
        const bool is_stuck =
            iconv(converter, &in, &length, &out, &room) == SIZE_MAX && errno != E2BIG;
        text_append_bytes(text, chunk, sizeof chunk - room);
        if (!is_stuck) continue;
        text_append_utf8(text, REPLACEMENT_CHARACTER);
        in += MIN(unit, length);
        length -= MIN(unit, length);
    }
    iconv_close(converter);
    return true;
}

static void append_lines(Text *text, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (bytes[i] == '\r' && i + 1 < length && bytes[i + 1] == '\n') continue;
        text_append_char(text, (char)(bytes[i] == '\r' ? '\n'
                                      : bytes[i]       ? bytes[i]
                                                       : TEXT_FOR_NUL));
    }
}

bool text_append_saved(Text *text, const char *bytes, size_t length) {
    ByteOrderMark mark = {0};
    for (size_t i = 0; i < COUNT_OF(marks) && !mark.length; i++)
        if (length >= marks[i].length && memcmp(bytes, marks[i].bytes, marks[i].length) == 0)
            mark = marks[i];
    bytes += mark.length;
    length -= mark.length;
    if (!mark.encoding) {
        append_lines(text, bytes, length);
        return true;
    }
    Text decoded = {0};
    if (!text_append_decoded(&decoded, mark.encoding, bytes, length)) return false;
    append_lines(text, decoded.data, decoded.length);
    text_free(&decoded);
    return true;
}

bool file_read_text(const char *path, size_t limit, Text *text) {
    Text raw = {0};
    const bool is_read =
        file_read(path, limit, &raw) && text_append_saved(text, text_string(&raw), raw.length);
    const int cause = errno;
    text_free(&raw);
    errno = cause;
    return is_read;
}

void text_mend_utf8(Text *text) {
    if (is_utf8(text->data, text->length)) return;
    Text mended = {0};
    for (size_t at = 0; at < text->length;) {
        const size_t length = decode_utf8(text->data + at, text->length - at, NULL);
        if (length)
            text_append_bytes(&mended, text->data + at, length);
        else
            text_append_utf8(&mended, REPLACEMENT_CHARACTER);
        at += MAX(length, 1);
    }
    text_free(text);
    *text = mended;
}
