#include "compile/lexical.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"

enum { LONGEST_RAW_DELIMITER = 16 };

static const char BLANKS[] = " \t\v\f";

/** Past the backslash and line end at `at`, or `at` itself. gcc allows blanks between the two. */
static const char *past_splice(const char *at) {
    if (*at != '\\') return at;
    const char *end = at + 1 + strspn(at + 1, BLANKS);
    return *end == '\n' ? end + 1 : at;
}

static const char *line_comment_end(const char *at) {
    while (*at && *at != '\n') at = MAX(past_splice(at), at + 1);
    return at;
}

/** NULL if the line ends first. */
static const char *literal_end(const char *quote) {
    const char *at = quote + 1;
    while (*at && *at != '\n' && *at != *quote)
        at = *at == '\\' && at[1] ? MAX(past_splice(at), at + 2) : at + 1;
    return *at == *quote ? at + 1 : NULL;
}

/** Of `R"x(...)x"`, given its first quote. NULL if it is not one. */
static const char *raw_literal_end(const char *quote) {
    size_t length = 0;
    while (length < LONGEST_RAW_DELIMITER && !strchr("() \\\n", quote[1 + length])) length++;
    if (quote[1 + length] != '(') return NULL;
    char *closing = format_string(")%.*s\"", (int)length, quote + 1);
    const char *end = strstr(quote, closing);
    end = end ? end + strlen(closing) : quote + strlen(quote);
    free(closing);
    return end;
}

static bool is_word_character(char character) {
    return character == '_' || (isascii(character) && isalnum((uint8_t)character));
}

static Lexeme word_at(const char *start) {
    const char *end = start;
    // The quote in 1'000 opens no literal.
    const bool is_number = isdigit((uint8_t)*start);
    while (is_word_character(*end) || (is_number && *end == '\'' && is_word_character(end[1])))
        end++;
    const char *raw_end = *end == '"' && end[-1] == 'R' ? raw_literal_end(end) : NULL;
    return raw_end ? (Lexeme){LEXEME_LITERAL, start, raw_end} : (Lexeme){LEXEME_WORD, start, end};
}

Lexeme lexeme_at(const char *text) {
    if (!*text) return (Lexeme){LEXEME_END, text, text};
    if (*text == '\n' || strchr(BLANKS, *text)) return (Lexeme){LEXEME_SPACE, text, text + 1};
    if (past_splice(text) != text) return (Lexeme){LEXEME_SPACE, text, past_splice(text)};
    if (starts_with(text, "//")) return (Lexeme){LEXEME_LINE_COMMENT, text, line_comment_end(text)};
    if (starts_with(text, "/*")) {
        const char *end = strstr(text + 2, "*/");
        return (Lexeme){LEXEME_BLOCK_COMMENT, text, end ? end + 2 : text + strlen(text)};
    }
    if (is_word_character(*text)) return word_at(text);
    // Left over from a literal that was never closed, it opens no other.
    if (*text == '\\' && (text[1] == '"' || text[1] == '\''))
        return (Lexeme){LEXEME_OTHER, text, text + 2};
    const char *end = *text == '"' || *text == '\'' ? literal_end(text) : NULL;
    if (end) return (Lexeme){LEXEME_LITERAL, text, end};
    const size_t length = decode_utf8(text, strnlen(text, sizeof(uint32_t)), NULL);
    return (Lexeme){LEXEME_OTHER, text, text + MAX(length, 1)};
}

Lexeme code_lexeme_at(const char *text) {
    Lexeme lexeme = lexeme_at(text);
    while (lexeme.kind == LEXEME_SPACE || lexeme.kind == LEXEME_LINE_COMMENT ||
           lexeme.kind == LEXEME_BLOCK_COMMENT)
        lexeme = lexeme_at(lexeme.end);
    return lexeme;
}

IncludedNames included_names(const char *text) {
    IncludedNames names = {0};
    for (Lexeme sign = code_lexeme_at(text); sign.kind != LEXEME_END;
         sign = code_lexeme_at(sign.end)) {
        if (*sign.start != '#') continue;
        const Lexeme word = code_lexeme_at(sign.end);
        if (!starts_with(word.start, "include") || word.end != word.start + strlen("include"))
            continue;
        // A header's name has no escapes.
        const char *name = code_lexeme_at(word.end).start;
        const size_t length = *name == '"' ? strcspn(name + 1, "\"\n") : 0;
        if (length) PUSH(names, copy_substring(name + 1, length));
    }
    return names;
}

void included_names_free(IncludedNames *names) {
    for (uint32_t i = 0; i < names->count; i++) free(names->items[i]);
    free(names->items);
    *names = (IncludedNames){0};
}

char *included_path(const char *includer, const char *name) {
    const int folder_length = *name == '/' ? 0 : (int)(path_name(includer) - includer);
    return format_string("%.*s%s", folder_length, includer, name);
}
