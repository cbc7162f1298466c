#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static char *reserve(Text *text, size_t extra) {
    if (!text->data || text->length + extra + 1 > text->capacity) {
        text->capacity = MAX(text->capacity * 2, text->length + extra + 32);
        text->data = reallocate(text->data, text->capacity, 1);
    }
    return text->data + text->length;
}

void text_append_bytes(Text *text, const void *bytes, size_t length) {
    char *end = reserve(text, length);
    if (length) memcpy(end, bytes, length);
    end[length] = '\0';
    text->length += length;
}

void text_append(Text *text, const char *string) {
    text_append_bytes(text, string, strlen(string));
}

void text_append_char(Text *text, char character) {
    text_append_bytes(text, &character, 1);
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
    va_list measuring;
    va_copy(measuring, arguments);
    const int length = vsnprintf(NULL, 0, format, measuring);
    va_end(measuring);
    if (length < 0) return;
    vsnprintf(reserve(text, (size_t)length), (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void text_printf(Text *text, const char *format, ...) {
    TEXT_PRINTF_REST(text, format);
}

void text_append_shell_word(Text *text, const char *word) {
    static const char harmless[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=./,:@%";
    if (*word && word[strspn(word, harmless)] == '\0') {
        text_append(text, word);
        return;
    }
    text_append_char(text, '\'');
    for (; *word; word++) {
        if (*word == '\'') text_append(text, "'\\'");
        text_append_char(text, *word);
    }
    text_append_char(text, '\'');
}

void text_append_utf8(Text *text, uint32_t code_point) {
    static const uint8_t lead[] = {0x00, 0xC0, 0xE0, 0xF0};
    uint32_t rest = code_point < 0x80 ? 0 : code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
    text_append_char(text, (char)(lead[rest] | code_point >> (6 * rest)));
    while (rest--) text_append_char(text, (char)(0x80 | (code_point >> (6 * rest) & 0x3F)));
}

const char *text_string(const Text *text) {
    return text->data ? text->data : "";
}

char *text_take(Text *text) {
    char *string = text->data ? text->data : allocate(1, 1);
    *text = (Text){0};
    return string;
}

void text_clear(Text *text) {
    text->length = 0;
    if (text->data) text->data[0] = '\0';
}

void text_free(Text *text) {
    free(text->data);
    *text = (Text){0};
}

char *format_string(const char *format, ...) {
    Text text = {0};
    TEXT_PRINTF_REST(&text, format);
    return text_take(&text);
}

char *copy_unescaped(const char *start, size_t length) {
    static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";
    Text text = {0};
    for (const char *end = start + length; start < end;) {
        uint32_t byte = (uint8_t)*start++;
        if (byte == '\\' && start < end && *start >= '0' && *start <= '7') {
            byte = 0;
            for (uint32_t digits = 0; digits < 3 && start < end && *start >= '0' && *start <= '7';
                 digits++)
                byte = byte * 8 + (uint32_t)(*start++ - '0');
        } else if (byte == '\\' && start < end) {
            const char *letter = *start ? strchr(letters, *start) : NULL;
            byte = (uint8_t)(letter ? controls[letter - letters] : *start);
            start++;
        }
        text_append_char(&text, (char)byte);
    }
    return text_take(&text);
}

char *text_strip(char *string) {
    string += strspn(string, " \t");
    for (char *end = string + strlen(string); end > string && strchr(" \t", end[-1]);)
        *--end = '\0';
    return string;
}

GroupedNumber grouped(uint64_t number) {
    GroupedNumber text = number < 1000 ? (GroupedNumber){""} : grouped(number / 1000);
    const size_t length = strlen(text.digits);
    snprintf(text.digits + length, sizeof text.digits - length, length ? ",%03u" : "%u",
             (uint32_t)(number % 1000));
    return text;
}

bool equals(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

bool texts_equal(const Text *a, const Text *b) {
    return a->length == b->length && memcmp(text_string(a), text_string(b), a->length) == 0;
}

bool starts_with(const char *string, const char *prefix) {
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool ends_with(const char *string, const char *suffix) {
    const size_t length = strlen(string);
    const size_t suffix_length = strlen(suffix);
    return length >= suffix_length && equals(string + length - suffix_length, suffix);
}

bool has_word(const char *words, const char *word) {
    const size_t length = strlen(word);
    while (*words) {
        const size_t span = strcspn(words, " ");
        if (span == length && strncmp(words, word, length) == 0) return true;
        words += span + (words[span] == ' ');
    }
    return false;
}

bool parse_unsigned(const char *string, uint64_t *value) {
    if (!isdigit((unsigned char)*string)) return false;
    char *end = NULL;
    errno = 0;
    *value = strtoull(string, &end, 10);
    return errno == 0 && *end == '\0';
}

size_t decode_utf8(const char *bytes, size_t available, uint32_t *code_point) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (available == 0) return 0;
    const uint8_t lead = (uint8_t)bytes[0];
    if ((lead >= 0x80 && lead < 0xC0) || lead >= 0xF8) return 0;
    const size_t length = lead < 0x80 ? 1 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (length > available) return 0;
    uint32_t value = length == 1 ? lead : lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)bytes[i] & 0xC0) != 0x80) return 0;
        value = value << 6 | ((uint8_t)bytes[i] & 0x3FU);
    }
    if (value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value < 0xE000))
        return 0;
    if (code_point) *code_point = value;
    return length;
}

bool is_utf8(const char *bytes, size_t length) {
    for (size_t at = 0; at < length;) {
        const size_t size = decode_utf8(bytes + at, length - at, NULL);
        if (size == 0) return false;
        at += size;
    }
    return true;
}
