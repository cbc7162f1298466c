#include "grade/support/escape.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>

#include "base/csv.h"

enum { REPLACEMENT = 0xFFFD, FILE_NAME_BYTES = 120 };

/** Takes the next character, and replaces one that a terminal would obey or XML would reject. */
static uint32_t take_character(const char **string) {
    uint32_t character = REPLACEMENT;
    const size_t length = decode_utf8(*string, strnlen(*string, 4), &character);
    *string += length ? length : 1;
    const bool control = (character < ' ' && !strchr("\t\n\r", (int)character)) ||
                         (character >= 0x7F && character < 0xA0);
    const bool overrides_direction = character == 0x202D || character == 0x202E;
    const bool no_character = character == 0xFFFE || character == 0xFFFF;
    return control || overrides_direction || no_character ? REPLACEMENT : character;
}

void append_plain(Text *text, const char *string) {
    while (*string) {
        const uint32_t character = take_character(&string);
        if (character != '\r') text_append_utf8(text, character);
    }
}

void append_line(Text *text, const char *string) {
    while (*string) {
        const uint32_t character = take_character(&string);
        text_append_utf8(text, character < ' ' ? ' ' : character);
    }
}

void append_markup(Text *text, const char *string) {
    while (*string) {
        const uint32_t character = take_character(&string);
        switch (character) {
        case '&': text_append(text, "&amp;"); break;
        case '<': text_append(text, "&lt;"); break;
        case '>': text_append(text, "&gt;"); break;
        case '"': text_append(text, "&quot;"); break;
        case '\'': text_append(text, "&#39;"); break;
        case '\r': break;
        default: text_append_utf8(text, character);
        }
    }
}

void markup_printf(Text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format != '%' || *++format == '%') {
            text_append_char(text, *format);
        } else if (*format == 's') {
            append_markup(text, va_arg(arguments, const char *));
        } else {
            assert(*format == 'u');
            text_printf(text, "%u", va_arg(arguments, unsigned));
        }
    }
    va_end(arguments);
}

void append_cell(Text *text, const char *string, char delimiter) {
    Text plain = {0};
    append_plain(&plain, string);
    csv_append_inert_cell(text, text_string(&plain), delimiter);
    text_free(&plain);
}

void append_quoted_cell(Text *text, const char *string) {
    Text cell = {0};
    append_cell(&cell, string, ',');
    text_printf(text, *text_string(&cell) == '"' ? "%s" : "\"%s\"", text_string(&cell));
    text_free(&cell);
}

bool looks_like_formula(const char *string) {
    Text cell = {0};
    append_quoted_cell(&cell, string);
    const bool is_marked = starts_with(text_string(&cell), "\"'") && *string != '\'';
    text_free(&cell);
    return is_marked;
}

void append_file_name(Text *text, const char *string) {
    const size_t start = text->length;
    while (*string && text->length - start < FILE_NAME_BYTES) {
        const uint32_t character = take_character(&string);
        const bool letter = character < 0x80 ? isalnum((int)character) : character != REPLACEMENT;
        const bool inner = text->length > start && (character == '-' || character == '.');
        text_append_utf8(text, letter || inner ? character : '_');
    }
    if (text->length == start) text_append_char(text, '_');
}
