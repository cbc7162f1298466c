#include "grade/course/code.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "compile/source.h"

enum { MOST_NAMES = 256, LARGEST_FILE = 16 * MIB };

static Lexeme lexeme_after(Lexeme previous) {
    return code_lexeme_at(previous.end);
}

static size_t length_of(Lexeme lexeme) {
    return (size_t)(lexeme.end - lexeme.start);
}

static bool lexeme_is(Lexeme lexeme, const char *text) {
    return length_of(lexeme) == strlen(text) && strncmp(lexeme.start, text, strlen(text)) == 0;
}

char *code_bare(const char *text) {
    Text bare = {0};
    for (Lexeme next = code_lexeme_at(text); next.kind != LEXEME_END; next = lexeme_after(next)) {
        text_append_bytes(&bare, next.start, length_of(next));
        text_append_char(&bare, ' ');
    }
    return text_take(&bare);
}

/** Counts the parameters that follow an opening bracket. */
static uint32_t count_parameters(Lexeme next) {
    uint32_t count = 1;
    for (uint32_t depth = 1; depth && next.kind != LEXEME_END;) {
        next = lexeme_after(next);
        depth += lexeme_is(next, "(") || lexeme_is(next, "<");
        depth -= lexeme_is(next, ")") || lexeme_is(next, ">");
        count += depth == 1 && lexeme_is(next, ",");
    }
    return count;
}

static void add_entry_point(Code *code, Lexeme name, Lexeme bracket) {
    if (code->entry_points.count == MOST_NAMES) return;
    PUSH(code->entry_points, copy_substring(name.start, length_of(name)));
    PUSH(code->shapes, format_string("%s/%u", LAST(code->entry_points), count_parameters(bracket)));
}

/** `text` is as source_read() gives it. */
static Code code_read(const char *text) {
    Code code = {.includes = included_names(text)};
    while (code.includes.count > MOST_NAMES) free(code.includes.items[--code.includes.count]);
    bool in_kernel_head = false;
    Lexeme previous = {LEXEME_SPACE, text, text};
    for (Lexeme next = code_lexeme_at(text); next.kind != LEXEME_END; next = lexeme_after(next)) {
        if (lexeme_is(next, "__global__")) in_kernel_head = true;
        // The name precedes the parameters; attributes, such as __launch_bounds__, have some too.
        const bool named = previous.kind == LEXEME_WORD && !starts_with(previous.start, "__");
        if (lexeme_is(next, "(") && named && (in_kernel_head || lexeme_is(previous, "main"))) {
            add_entry_point(&code, previous, next);
            in_kernel_head = false;
        }
        previous = next;
    }
    char *bare = code_bare(text);
    code.fingerprint = digest_string(bare);
    free(bare);
    return code;
}

Code code_read_file(const char *path) {
    Text text = {0};
    if (!source_read(path, LARGEST_FILE, &text)) stop("cannot read %s: %s", path, strerror(errno));
    Code code = code_read(text_string(&text));
    text_free(&text);
    return code;
}

void code_free(Code *code) {
    names_free(&code->entry_points);
    names_free(&code->shapes);
    included_names_free(&code->includes);
}
