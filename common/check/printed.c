#include "check/printed.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

#define BLANKS " \t\r\n"
#define MARKS ",;:=()[]{}"

enum { MOST_BYTES_QUOTED = 40 };

/** Past the last one, its length is 0. */
typedef struct {
    const char *start;
    size_t length;
    uint32_t line;  ///< From 1.
    uint32_t place; ///< Within its line, from 1.
} PrintedWord;

static PrintedWord word_after(PrintedWord word) {
    for (word.start += word.length; *word.start && strchr(BLANKS, *word.start); word.start++) {
        word.line += *word.start == '\n';
        if (*word.start == '\n') word.place = 0;
    }
    word.length = *word.start ? MAX(strcspn(word.start, BLANKS MARKS), 1) : 0;
    word.place++;
    return word;
}

static PrintedWord first_word(const char *text) {
    return word_after((PrintedWord){text, .line = 1});
}

static bool read_number(PrintedWord word, double *value) {
    char *end = NULL;
    // strtod() would also take hexadecimal, and skip a form feed.
    if (!word.length || strspn(word.start, "+-.0123456789aAeEfFiInNtTyY") != word.length)
        return false;
    *value = strtod(word.start, &end);
    return end == word.start + word.length;
}

bool has_fraction(const char *text) {
    double value = 0;
    for (PrintedWord word = first_word(text); word.length; word = word_after(word))
        if (read_number(word, &value) && strcspn(word.start, ".eE" BLANKS MARKS) + 1 < word.length)
            return true;
    return false;
}

static bool agree(PrintedWord expected, PrintedWord found, const Tolerance *tolerance) {
    if (expected.length == found.length && !memcmp(expected.start, found.start, found.length))
        return true;
    double wanted = 0, value = 0;
    if (!tolerance || !read_number(expected, &wanted) || !read_number(found, &value)) return false;
    // In binary, 0.125 - 0.124 is a little more than 0.001.
    Tolerance in_binary = *tolerance;
    if (in_binary.absolute > 0 || in_binary.relative > 0) {
        in_binary.absolute *= 1 + 4 * DBL_EPSILON;
        in_binary.relative += 4 * DBL_EPSILON;
    }
    return is_close(wanted, value, in_binary);
}

static void append_quoted(Text *text, PrintedWord word) {
    text_append_char(text, '`');
    for (size_t i = 0; i < MIN(word.length, MOST_BYTES_QUOTED); i++)
        text_append_char(text, (char)((uint8_t)word.start[i] < ' ' ? '?' : word.start[i]));
    text_append(text, word.length > MOST_BYTES_QUOTED ? "...`" : "`");
}

static char *describe(PrintedWord expected, PrintedWord found, const Tolerance *tolerance) {
    Text text = {0};
    double wanted = 0;
    if (!found.length) {
        text_append(&text, "the output ends before ");
        append_quoted(&text, expected);
        text_printf(&text, ", word %u of line %u", expected.place, expected.line);
        return text_take(&text);
    }
    text_printf(&text, "word %u of line %u is ", found.place, found.line);
    append_quoted(&text, found);
    if (!expected.length) {
        text_append(&text, ", but the output should have ended; print anything else to stderr");
        return text_take(&text);
    }
    text_append(&text, ", but should be ");
    append_quoted(&text, expected);
    if (tolerance && read_number(expected, &wanted) && allowed_error(wanted, *tolerance) > 0)
        text_printf(&text, ", to within %.2g", allowed_error(wanted, *tolerance));
    return text_take(&text);
}

char *printed_difference(const char *expected, const char *printed, const Tolerance *tolerance) {
    PrintedWord wanted = first_word(expected), found = first_word(printed);
    for (; wanted.length || found.length; wanted = word_after(wanted), found = word_after(found))
        if (!agree(wanted, found, tolerance)) return describe(wanted, found, tolerance);
    return NULL;
}
