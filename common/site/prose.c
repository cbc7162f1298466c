#include "site/prose.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "site/html.h"

/** A code span up to this long is kept on one line. */
enum { LONGEST_UNBROKEN = 24 };

/** The path in the checkout that `target` names when it stands in the file `from`. */
static const char *resolve(Book *book, const char *from, const char *target) {
    const char *rest = book_string(book, "%s/../%s", *target == '/' ? "." : from, target);
    char *path = arena_allocate(&book->arena, strlen(rest) + 1, 1);
    size_t used = 0;
    while (*rest) {
        const size_t length = strcspn(rest, "/");
        if (length == 2 && starts_with(rest, "..")) {
            if (used == 0) return NULL;
            while (used > 0 && path[--used] != '/') continue;
        } else if (length > 1 || (length == 1 && (*rest != '.' || rest[1] != '/' || !used))) {
            if (used) path[used++] = '/';
            memcpy(path + used, rest, length);
            used += length;
        }
        rest += length + (rest[length] == '/');
    }
    path[used] = '\0';
    return path + (starts_with(path, "./") ? 2 : 0);
}

static bool is_listed_as_source(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return !dot || has_word(".c .h .cu .cuh .cl .sh .bash .bats .cmake .txt .json .yml", dot);
}

/** The address in the site of a file in the checkout; NULL if the site leaves it out. */
static const char *address_of_file(Book *book, const char *path, const char *anchor) {
    if (is_folder(path)) path = book_string(book, "%s/README.md", path);
    if (starts_with(path, "labs/") && ends_with(path, "/hints.md")) {
        path = resolve(book, path, "README.md");
        anchor = "#hints";
    }
    const Page *page = book_page(book, path);
    if (page) return book_string(book, "%s.html%s", page->name, anchor);
    if (!path_list_has(&book->published, path) || ends_with(path, ".md")) return NULL;
    if (is_listed_as_source(path))
        return book_string(book, "%s.html", book_listing(book, path)->name);
    book_copy(book, path, book_string(book, "html/files/%s", path));
    return book_string(book, "files/%s", path);
}

static const char *address_of(Book *book, const char *target, ProseOrigin origin) {
    if (*target == '#' || strstr(target, "://") || starts_with(target, "mailto:")) return target;
    const char *anchor = target + strcspn(target, "#");
    const char *path =
        resolve(book, origin.path, arena_string(&book->arena, target, (size_t)(anchor - target)));
    const bool has_answers = book->options->with_solutions && is_folder("solutions");
    if (path && !has_answers &&
        (starts_with(path, "solutions") || starts_with(path, "tests/answers")))
        return NULL;
    if (path && (is_file(path) || is_folder(path))) return address_of_file(book, path, anchor);
    // A handout leaves out more than the solutions, and keeps the pages that link there.
    if (is_folder("solutions") || !path || starts_with(path, "docs/") || starts_with(path, "labs/"))
        book_fault(book, "%s:%u: error: the link to %s leads nowhere", origin.path, origin.line,
                   target);
    return NULL;
}

/** The run of backticks that closes the code span at `start`, or NULL. */
static const char *code_span_end(const char *start) {
    const size_t ticks = strspn(start, "`");
    for (const char *at = strchr(start + ticks, '`'); at; at = strchr(at + strspn(at, "`"), '`'))
        if (strspn(at, "`") == ticks) return at;
    return NULL;
}

static const char *append_code_span(Book *book, Text *out, const char *start, bool in_table) {
    const size_t ticks = strspn(start, "`");
    const char *end = code_span_end(start);
    const char *from = start + ticks;
    const bool padded = *from == ' ' && end[-1] == ' ' && end - from > 2;
    Text code = {0};
    for (from += padded; from < end - padded; from++) {
        if (in_table && starts_with(from, "\\|")) continue;
        text_append_char(&code, (char)(*from == '\n' ? ' ' : *from));
        if (*from == '\n') from += strspn(from + 1, " ");
    }
    html_inline(out, "<code%s>%s</code>", code.length <= LONGEST_UNBROKEN ? " class=\"short\"" : "",
                html_text(book, text_string(&code)));
    text_free(&code);
    return end + ticks;
}

/** The `]` of `[label](target)`, given its `[`; NULL if no link starts there. */
static const char *label_end(const char *start) {
    uint32_t depth = 0;
    for (const char *at = start; *at; at++) {
        if (*at == '`' && code_span_end(at)) at = code_span_end(at) + strspn(at, "`") - 1;
        if (*at == '[') depth++;
        if (*at == ']' && --depth == 0) return at[1] == '(' && strchr(at, ')') ? at : NULL;
    }
    return NULL;
}

static const char *append_link(Book *book, Text *out, const char *start, ProseOrigin origin) {
    const bool is_image = *start == '!';
    const char *open = start + is_image;
    const char *close = label_end(open);
    const char *label = arena_string(&book->arena, open + 1, (size_t)(close - open - 1));
    const char *address =
        address_of(book, arena_string(&book->arena, close + 2, strcspn(close + 2, " )")), origin);
    if (address && is_image) {
        html_inline(out, "<img src=\"%s\" alt=\"%s\"/>", html_text(book, address),
                    html_text(book, label));
    } else {
        if (address) html_inline(out, "<a href=\"%s\">", html_text(book, address));
        prose_append(book, out, label, origin);
        if (address) html_inline(out, "</a>");
    }
    return strchr(close, ')') + 1;
}

/** The length of the HTML tag or `<address>` at `start`, if it is one that notes may use. */
static size_t tag_length(Book *book, const char *start) {
    const size_t length = strcspn(start, "> \n");
    const char *name = start + 1 + (start[1] == '/');
    name = arena_string(&book->arena, name, strcspn(name, "/> \n"));
    const bool known = has_word("br sub sup kbd details summary http: https:", name);
    return known && start[length] == '>' ? length + 1 : 0;
}

static const char *append_angle(Book *book, Text *out, const char *start) {
    const size_t length = tag_length(book, start);
    if (starts_with(start, "<!--") && strstr(start, "-->")) return strstr(start, "-->") + 3;
    if (length && starts_with(start, "<http")) {
        const char *address = html_escape(book, start + 1, length - 2);
        html_inline(out, "<a href=\"%s\">%s</a>", address, address);
    } else if (length) {
        html_inline(out, "%.*s", (int)length, start);
    } else {
        text_append(out, "&lt;");
    }
    return start + MAX(length, (size_t)1);
}

static bool is_entity(const char *start) {
    const size_t letters = strspn(start + 1, "abcdefghijklmnopqrstuvwxyz");
    return letters > 0 && start[1 + letters] == ';';
}

static const char *append_character(Book *book, Text *out, const char *at, bool opens_word) {
    if (*at == '\\' && ispunct((uint8_t)at[1])) {
        html_inline(out, "%s", html_escape(book, at + 1, 1));
        return at + 2;
    }
    const bool doubled = strchr("-:", *at) && at[1] == *at;
    if (*at == '"')
        text_append(out, opens_word ? "&ldquo;" : "&rdquo;");
    else if (doubled || strchr("\\@#%$[]`", *at) || (*at == '&' && !is_entity(at)))
        html_inline(out, "%s", html_escape(book, at, 1));
    else
        text_append_char(out, *at);
    return at + 1;
}

/** Emphasis is written out too, since Doxygen misses it next to anything but a letter. */
static const char *append_stars(Text *out, const char *at, bool opens_word, bool open[2]) {
    const size_t stars = MIN(strspn(at, "*"), (size_t)2);
    const char *tag = stars == 2 ? "strong" : "em";
    const bool opens = opens_word && at[stars] && !isspace((uint8_t)at[stars]) &&
                       strstr(at + stars, stars == 2 ? "**" : "*");
    if (open[stars - 1] || opens) {
        html_inline(out, "<%s%s>", open[stars - 1] ? "/" : "", tag);
        open[stars - 1] = !open[stars - 1];
    } else {
        text_append_bytes(out, at, stars);
    }
    return at + stars;
}

void prose_append(Book *book, Text *out, const char *prose, ProseOrigin origin) {
    const bool in_table = prose[strspn(prose, " ")] == '|';
    bool emphasised[2] = {false, false};
    for (const char *at = prose; *at;) {
        const char *const start = at;
        const bool opens_line = at == prose || at[-1] == '\n';
        const bool opens_word = opens_line || strchr(" ([*\"", at[-1]);
        const size_t rule = strspn(at, " |:-");
        if (opens_line && rule > 2 && (at[rule] == '\n' || !at[rule])) {
            text_append_bytes(out, at, rule);
            at += rule;
        } else if (*at == '`' && code_span_end(at)) {
            at = append_code_span(book, out, at, in_table);
        } else if ((*at == '[' || starts_with(at, "![")) && label_end(at + (*at == '!'))) {
            at = append_link(book, out, at, origin);
        } else if (*at == '<') {
            at = append_angle(book, out, at);
        } else if (*at == '*') {
            at = append_stars(out, at, opens_word, emphasised);
        } else {
            at = append_character(book, out, at, opens_word);
        }
        for (const char *passed = start; passed < at; passed++) origin.line += *passed == '\n';
    }
}

const char *prose_words(Book *book, const char *prose) {
    char *words = arena_allocate(&book->arena, strlen(prose) + 1, 1);
    char *to = words;
    bool in_code = false;
    for (const char *at = prose; *at; at++) {
        if (*at == '`') {
            in_code = !in_code;
        } else if (!in_code && starts_with(at, "](") && strchr(at, ')')) {
            at = strchr(at, ')');
        } else if (!in_code && starts_with(at, "|--")) {
            at += strspn(at, "|-:") - 1;
        } else if (isspace((uint8_t)*at) || (!in_code && strchr("|>", *at))) {
            if (to > words && to[-1] != ' ') *to++ = ' ';
        } else if (in_code || !strchr("*[", *at)) {
            *to++ = *at;
        }
    }
    return words;
}
