#include "cli/markdown.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "base/markdown.h"

enum { NARROWEST_PAGE = 30, WIDEST_PAGE = 96 };

static bool is_titled(const MarkdownBlock *heading, const char *title) {
    return starts_with(heading->text, title) && strchr(": ", heading->text[strlen(title)]);
}

char *markdown_section(const char *text, const char *title) {
    Arena strings = {0};
    const MarkdownBlocks blocks = markdown_blocks(&strings, text);
    const char *start = NULL;
    const char *end = NULL;
    for (uint32_t i = 0; i < blocks.count; i++) {
        const MarkdownBlock *block = &blocks.items[i];
        const bool opens_section = block->kind == MARKDOWN_HEADING && block->level == 2;
        if (opens_section && start) break;
        if (opens_section && is_titled(block, title)) start = block->start;
        end = block->end;
    }
    free(blocks.items);
    arena_free(&strings);
    return start ? copy_substring(start, (size_t)(end - start)) : NULL;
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

/** A terminal gets the words that describe it. */
static void show_figure(TerminalPage *page, const char *line) {
    const char *start = line + strlen("![");
    char *words = format_string("Figure: %.*s", (int)(strstr(start, "](") - start), start);
    begin_block(page);
    page->indent = 0;
    fill(page, words);
    free(words);
}

static void show_prose(TerminalPage *page, const char *line) {
    const size_t marker = marker_length(line);
    if (*line == '|') {
        begin_block(page);
        say(page->screen, PLAIN, "%s\n", line);
    } else if (starts_with(line, "![") && strstr(line, "](")) {
        show_figure(page, line);
    } else if (marker) {
        begin_block(page);
        say(page->screen, PLAIN, "%.*s", (int)marker - 1, line);
        page->column = marker - 1;
        page->indent = marker;
        fill(page, line + marker);
    } else {
        if (!page->column) {
            begin_block(page);
            page->indent = strspn(line, " ");
        }
        fill(page, line);
    }
}

static void show_code(TerminalPage *page, const char *line) {
    begin_block(page);
    say(page->screen, PLAIN, "%s%s\n", *line ? "    " : "", line);
}

static void show_lines(TerminalPage *page, const char *text,
                       void (*show_line)(TerminalPage *page, const char *line)) {
    while (*text) {
        const size_t length = strcspn(text, "\n");
        char *line = copy_substring(text, length);
        show_line(page, line);
        free(line);
        text += length + (text[length] != '\0');
    }
    end_line(page);
}

static void show_block(TerminalPage *page, const MarkdownBlock *block) {
    switch (block->kind) {
    case MARKDOWN_PROSE: show_lines(page, block->text, show_prose); break;
    case MARKDOWN_FENCED: show_lines(page, block->text, show_code); break;
    case MARKDOWN_HEADING:
    case MARKDOWN_FOLD:
        begin_block(page);
        say(page->screen, BOLD, "%s\n", block->text);
        break;
    case MARKDOWN_MARKER:
    case MARKDOWN_FOLD_END: break;
    }
}

void show_markdown(const Screen *screen, const char *text) {
    struct winsize window = {0};
    TerminalPage page = {.screen = screen, .width = WIDEST_PAGE};
    if (ioctl(fileno(screen->stream), TIOCGWINSZ, &window) == 0 && window.ws_col > NARROWEST_PAGE)
        page.width = MIN(page.width, window.ws_col - 1U);
    Arena strings = {0};
    const MarkdownBlocks blocks = markdown_blocks(&strings, text);
    for (uint32_t i = 0; i < blocks.count; i++) {
        page.owes_gap |= i && blocks.items[i].start != blocks.items[i - 1].end;
        show_block(&page, &blocks.items[i]);
    }
    free(blocks.items);
    arena_free(&strings);
}
