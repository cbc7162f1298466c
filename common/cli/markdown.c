#include "cli/markdown.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "base/memory.h"

enum { NARROWEST_PAGE = 30, WIDEST_PAGE = 96 };

static const char *next_line(const char *line) {
    const char *end = strchrnul(line, '\n');
    return end + (*end != '\0');
}

static bool is_fence(const char *line) {
    return starts_with(line + strspn(line, " "), "```");
}

char *markdown_section(const char *text, const char *title) {
    const char *start = NULL;
    const char *line = text;
    for (bool in_code = false; *line; line = next_line(line)) {
        in_code ^= is_fence(line);
        if (in_code || !starts_with(line, "## ")) continue;
        if (start) break;
        if (starts_with(line + 3, title) && strchr(": \r\n", line[3 + strlen(title)])) start = line;
    }
    return start ? copy_substring(start, (size_t)(line - start)) : NULL;
}

typedef struct {
    const Screen *screen;
    size_t width;
    size_t column; ///< 0 until something is on the line.
    size_t indent; ///< Of the paragraph's later lines.
    bool owes_gap;
    bool has_started;
} TerminalPage;

static void end_line(TerminalPage *page) {
    if (page->column) say(page->screen, PLAIN, "\n");
    page->column = 0;
}

static void begin_block(TerminalPage *page) {
    end_line(page);
    if (page->owes_gap && page->has_started) say(page->screen, PLAIN, "\n");
    page->owes_gap = false;
    page->has_started = true;
}

static void fill(TerminalPage *page, const char *words) {
    for (words += strspn(words, " "); *words; words += strspn(words, " ")) {
        const size_t length = strcspn(words, " ");
        if (page->column + 1 + length > page->width) end_line(page);
        const size_t space = page->column ? 1 : page->indent;
        say(page->screen, PLAIN, "%*s%.*s", (int)space, "", (int)length, words);
        page->column += space + length;
        words += length;
    }
}

/** The length of "- " or "12. " with the spaces before it; 0 if the line starts no list item. */
static size_t marker_length(const char *line) {
    const char *marker = line + strspn(line, " ");
    const char *end = marker;
    while (isdigit((uint8_t)*end)) end++;
    const bool is_item =
        end == marker ? starts_with(end, "- ") || starts_with(end, "* ") : starts_with(end, ". ");
    return is_item ? (size_t)(end + 2 - line) : 0;
}

static void show_prose(TerminalPage *page, const char *line) {
    const size_t marker = marker_length(line);
    if (!line[strspn(line, " ")]) {
        end_line(page);
        page->owes_gap = true;
    } else if (*line == '#') {
        begin_block(page);
        say(page->screen, BOLD, "%s\n", line + strspn(line, "# "));
    } else if (*line == '|') {
        begin_block(page);
        say(page->screen, PLAIN, "%s\n", line);
    } else if (marker) {
        begin_block(page);
        say(page->screen, PLAIN, "%.*s", (int)marker - 1, line);
        page->column = marker - 1;
        page->indent = marker;
        fill(page, line + marker);
    } else if (!starts_with(line, "<!--")) {
        if (!page->column) {
            begin_block(page);
            page->indent = strspn(line, " ");
        }
        fill(page, line);
    }
}

void show_markdown(const Screen *screen, const char *text) {
    struct winsize window = {0};
    TerminalPage page = {.screen = screen, .width = WIDEST_PAGE};
    if (ioctl(fileno(screen->stream), TIOCGWINSZ, &window) == 0 && window.ws_col > NARROWEST_PAGE)
        page.width = MIN(page.width, window.ws_col - 1U);
    for (bool in_code = false; *text; text = next_line(text)) {
        char *line = copy_substring(text, strcspn(text, "\r\n"));
        if (is_fence(line)) {
            in_code = !in_code;
            begin_block(&page);
        } else if (in_code) {
            say(screen, PLAIN, "%s%s\n", *line ? "    " : "", line);
        } else {
            show_prose(&page, line);
        }
        free(line);
    }
    end_line(&page);
}
