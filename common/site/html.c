#include "site/html.h"

#include <ctype.h>
#include <string.h>

enum { PRIVATE_USE = 0xE000, ASCII_COUNT = 128 };

const char *html_escape(Book *book, const char *text, size_t length) {
    Text html = {0};
    for (size_t i = 0; i < length; i++) {
        if (strchr("<>&\"'\\@*`|~_[]\n", text[i]))
            text_printf(&html, "&#%d;", text[i]);
        else
            text_append_char(&html, text[i]);
    }
    const char *escaped = book_string(book, "%s", text_string(&html));
    text_free(&html);
    return escaped;
}

const char *html_text(Book *book, const char *text) {
    return html_escape(book, text, strlen(text));
}

const char *html_title(Book *book, const char *title) {
    char *plain = arena_allocate(&book->arena, strlen(title) + 1, 1);
    for (char *to = plain; *title; title++)
        if (*title != '`') *to++ = *title;
    return html_text(book, plain);
}

void html_block(Text *out, const char *format, ...) {
    text_append(out, "@htmlonly[block]");
    TEXT_PRINTF_REST(out, format);
    text_append(out, "@endhtmlonly\n\n");
}

void html_inline(Text *out, const char *format, ...) {
    Text html = {0};
    TEXT_PRINTF_REST(&html, format);
    for (size_t i = 0; i < html.length; i++) {
        const uint8_t byte = (uint8_t)html.data[i];
        if (byte < ASCII_COUNT && !isalnum(byte))
            text_append_utf8(out, PRIVATE_USE + byte);
        else
            text_append_char(out, html.data[i]);
    }
    text_free(&html);
}

void html_reveal(Text *out, const char *page) {
    for (const char *end = page + strlen(page); page < end;) {
        uint32_t code_point = 0;
        const size_t length = decode_utf8(page, (size_t)(end - page), &code_point);
        const bool hidden =
            length && code_point > PRIVATE_USE && code_point < PRIVATE_USE + ASCII_COUNT;
        text_append_char(out, (char)(hidden ? (int)(code_point - PRIVATE_USE) : *page));
        page += hidden ? length : 1;
    }
}

static const char *class_of_line(const char *line) {
    const char *start = line + strspn(line, " ");
    if (strstr(line, ": error: ") || starts_with(start, "FAIL")) return "bad";
    if (starts_with(start, "PASS") || starts_with(start, "pass ")) return "good";
    if (strstr(line, ": note: ")) return "noted";
    return starts_with(start, "Replay: ") ? "faint" : "plain";
}

const char *html_terminal(Book *book, const char *output) {
    const char *html = "";
    while (*output) {
        const size_t length = strcspn(output, "\n");
        const char *line = arena_string(&book->arena, output, length);
        html = book_string(book, "%s<span class=\"%s\">%s</span>&#10;", html, class_of_line(line),
                           html_text(book, line));
        output += length + (output[length] == '\n');
    }
    return html;
}
