/** @file
 * A growable string, and small string helpers.
 */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/** Zero is the empty text. `data` ends in a NUL once anything has been appended. */
typedef struct {
    char *data;
    size_t length;
    size_t capacity;
} Text;

void text_append_bytes(Text *text, const void *bytes, size_t length);
void text_append(Text *text, const char *string);
void text_append_char(Text *text, char character);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/** Appends `word` so that a shell reads it back as one word. */
void text_append_shell_word(Text *text, const char *word);
void text_append_utf8(Text *text, uint32_t code_point);
/** Never NULL. */
const char *text_string(const Text *text) __attribute__((returns_nonnull));
/** Hands over the string, to free(), and leaves the text empty. */
char *text_take(Text *text) __attribute__((returns_nonnull));
void text_clear(Text *text);
void text_free(Text *text);

/** In a function whose parameters end in `format, ...`: text_printf() with those arguments. */
#define TEXT_PRINTF_REST(text, format)                                                             \
    do {                                                                                           \
        va_list rest;                                                                              \
        va_start(rest, format);                                                                    \
        text_vprintf(text, format, rest);                                                          \
        va_end(rest);                                                                              \
    } while (0)

/** A formatted string to free(). */
char *format_string(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

/** The inside of a string literal as a compiler writes one, with its `\\"` and `\\303` undone. To
 * free(). */
char *copy_unescaped(const char *start, size_t length) __attribute__((returns_nonnull));

/** Cuts the spaces and tabs off both ends, in place, and returns what is left. */
char *text_strip(char *string) __attribute__((returns_nonnull));

typedef struct {
    char digits[sizeof "18,446,744,073,709,551,615"];
} GroupedNumber;

/** With commas between its thousands: `printf("%s", grouped(n).digits)`. */
GroupedNumber grouped(uint64_t number);

bool equals(const char *a, const char *b);
/** Byte for byte, NULs included. */
bool texts_equal(const Text *a, const Text *b);
bool starts_with(const char *string, const char *prefix);
bool ends_with(const char *string, const char *suffix);
/** Whether `word` is one of the space-separated `words`. */
bool has_word(const char *words, const char *word);
/** Reads a whole string as an unsigned decimal number. */
bool parse_unsigned(const char *string, uint64_t *value);
/** The length of the well-formed UTF-8 character at `bytes`, or 0. `code_point` may be NULL. */
size_t decode_utf8(const char *bytes, size_t available, uint32_t *code_point);
bool is_utf8(const char *bytes, size_t length);

#endif
