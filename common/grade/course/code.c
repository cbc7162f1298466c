#include "grade/course/code.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "compile/source.h"

enum { MOST_NAMES = 256, LARGEST_FILE = 16 * MIB };

typedef struct {
    const char *start;
    size_t length;
} CodeToken;

static bool is_word_character(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static const char *skip_blanks(const char *at) {
    for (;;) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (starts_with(at, "//")) {
            at = strchrnul(at, '\n');
        } else if (starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : strchrnul(at, '\0');
        } else {
            return at;
        }
    }
}

/** A word, a quoted literal or one other character; empty at the end. */
static CodeToken token_after(CodeToken previous) {
    const char *start = skip_blanks(previous.start + previous.length);
    const char *end = start + (*start != '\0');
    if (is_word_character(*start)) {
        while (is_word_character(*end)) end++;
    } else if (*start == '"' || *start == '\'') {
        while (*end && *end != *start && *end != '\n') end += *end == '\\' && end[1] ? 2 : 1;
        end += *end == *start;
    }
    return (CodeToken){start, (size_t)(end - start)};
}

static bool token_is(CodeToken token, const char *text) {
    return token.length == strlen(text) && strncmp(token.start, text, token.length) == 0;
}

static void add_name(Strings *names, const char *start, size_t length) {
    if (names->count < MOST_NAMES) PUSH(*names, copy_substring(start, length));
}

char *code_bare(const char *text) {
    Text bare = {0};
    for (CodeToken token = token_after((CodeToken){text, 0}); token.length;
         token = token_after(token)) {
        text_append_bytes(&bare, token.start, token.length);
        text_append_char(&bare, ' ');
    }
    return text_take(&bare);
}

/** Counts the parameters that follow an opening bracket. */
static uint32_t count_parameters(CodeToken token) {
    uint32_t count = 1;
    for (uint32_t depth = 1; depth && token.length;) {
        token = token_after(token);
        depth += token_is(token, "(") || token_is(token, "<");
        depth -= token_is(token, ")") || token_is(token, ">");
        count += depth == 1 && token_is(token, ",");
    }
    return count;
}

static void add_entry_point(Code *code, CodeToken name, CodeToken bracket) {
    if (code->entry_points.count == MOST_NAMES) return;
    add_name(&code->entry_points, name.start, name.length);
    PUSH(code->shapes, format_string("%s/%u", LAST(code->entry_points), count_parameters(bracket)));
}

/** `text` is UTF-8 with LF line ends. */
static Code code_read(const char *text) {
    Code code = {0};
    bool in_kernel_head = false;
    CodeToken previous = {text, 0};
    for (CodeToken token = token_after(previous); token.length; token = token_after(token)) {
        if (token_is(token, "__global__")) in_kernel_head = true;
        // The name precedes the parameters; attributes, such as __launch_bounds__, have some too.
        const bool named = is_word_character(*previous.start) && !starts_with(previous.start, "__");
        if (token_is(token, "(") && named && (in_kernel_head || token_is(previous, "main"))) {
            add_entry_point(&code, previous, token);
            in_kernel_head = false;
        }
        if (token_is(previous, "include") && *token.start == '"' && token.length > 2)
            add_name(&code.includes, token.start + 1, token.length - 2);
        previous = token;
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
    names_free(&code->includes);
}
