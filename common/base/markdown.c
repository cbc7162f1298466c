#include "base/markdown.h"

#include <string.h>

#include "base/text.h"

enum { SHORTEST_FENCE = 3 };

static const char MARKER_OPENS[] = "<!-- ";
static const char MARKER_CLOSES[] = " -->";
static const char FOLD_OPENS[] = "<details>";
static const char FOLD_CLOSES[] = "</details>";
static const char SUMMARY_OPENS[] = "<summary>";
static const char SUMMARY_CLOSES[] = "</summary>";

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static const char *unindented(const char *line) {
    return line + strspn(line, " \t");
}

/** Where the line's last word ends. */
static const char *words_end(const char *line) {
    const char *end = strchrnul(line, '\n');
    while (end > line && strchr(" \t\r", end[-1])) end--;
    return end;
}

static bool is_blank(const char *line) {
    return words_end(line) == line;
}

/** How many backticks or tildes the line starts with. */
static size_t fence_length(const char *line) {
    line = unindented(line);
    return strspn(line, *line == '~' ? "~" : "`");
}

/** Where the summary starts, if the line opens a fold that has one. It may be on the next line. */
static const char *summary_of(const char *line) {
    if (!starts_with(line, FOLD_OPENS)) return NULL;
    line += strlen(FOLD_OPENS);
    line = unindented(is_blank(line) ? next_line(line) : line);
    const bool is_summary = starts_with(line, SUMMARY_OPENS) &&
                            starts_with(words_end(line) - strlen(SUMMARY_CLOSES), SUMMARY_CLOSES);
    return is_summary ? line + strlen(SUMMARY_OPENS) : NULL;
}

static MarkdownKind kind_of_line(const char *line) {
    const char *start = unindented(line);
    const char *end = words_end(start);
    if (*line == '#' && line[strspn(line, "#")] == ' ') return MARKDOWN_HEADING;
    if (fence_length(line) >= SHORTEST_FENCE) return MARKDOWN_FENCED;
    if (summary_of(line)) return MARKDOWN_FOLD;
    if (starts_with(line, FOLD_CLOSES) && is_blank(line + strlen(FOLD_CLOSES)))
        return MARKDOWN_FOLD_END;
    if (starts_with(start, MARKER_OPENS) &&
        (size_t)(end - start) >= strlen(MARKER_OPENS) + strlen(MARKER_CLOSES) &&
        starts_with(end - strlen(MARKER_CLOSES), MARKER_CLOSES))
        return MARKDOWN_MARKER;
    return MARKDOWN_PROSE;
}

static const char *string_between(Arena *arena, const char *start, const char *end) {
    return arena_string(arena, start, (size_t)(end - start));
}

static bool closes(const char *line, const char *fence) {
    const size_t length = fence_length(line);
    return *unindented(line) == *fence && length >= fence_length(fence) &&
           is_blank(unindented(line) + length);
}

static void read_fenced(Arena *arena, MarkdownBlock *block) {
    const char *fence = unindented(block->start);
    const char *language = unindented(fence + fence_length(fence));
    block->level = (uint32_t)(fence - block->start);
    block->label = arena_string(arena, language, strcspn(language, " \r\n"));
    Text body = {0};
    const char *line = next_line(fence);
    for (; *line && !closes(line, fence); line = next_line(line)) {
        const char *start = MIN(line + block->level, unindented(line));
        text_append_bytes(&body, start, (size_t)(next_line(line) - start));
    }
    block->text = arena_take(arena, text_take(&body));
    block->end = next_line(line);
}

static void read_marker(Arena *arena, MarkdownBlock *block) {
    const char *label = unindented(block->start) + strlen(MARKER_OPENS);
    const char *end = words_end(block->start) - strlen(MARKER_CLOSES);
    const size_t length = strcspn(label, ": ");
    const char *text = MIN(label + length + strspn(label + length, ": "), end);
    block->label = arena_string(arena, label, length);
    block->text = string_between(arena, text, end);
}

static void read_heading(Arena *arena, MarkdownBlock *block) {
    block->level = (uint32_t)strspn(block->start, "#");
    const char *title = unindented(block->start + block->level);
    block->text = string_between(arena, title, words_end(title));
}

static void read_fold(Arena *arena, MarkdownBlock *block) {
    const char *summary = summary_of(block->start);
    block->text = string_between(arena, summary, words_end(summary) - strlen(SUMMARY_CLOSES));
    block->end = next_line(summary);
}

static void read_prose(Arena *arena, MarkdownBlock *block) {
    while (!is_blank(block->end) && kind_of_line(block->end) == MARKDOWN_PROSE)
        block->end = next_line(block->end);
    block->text = string_between(arena, block->start, block->end);
}

static MarkdownBlock read_block(Arena *arena, const char *line, uint32_t number) {
    MarkdownBlock block = {kind_of_line(line), "", "", 0, number, line, next_line(line)};
    switch (block.kind) {
    case MARKDOWN_FENCED: read_fenced(arena, &block); break;
    case MARKDOWN_MARKER: read_marker(arena, &block); break;
    case MARKDOWN_HEADING: read_heading(arena, &block); break;
    case MARKDOWN_FOLD: read_fold(arena, &block); break;
    case MARKDOWN_FOLD_END: break;
    case MARKDOWN_PROSE: read_prose(arena, &block); break;
    }
    return block;
}

MarkdownBlocks markdown_blocks(Arena *arena, const char *markdown) {
    MarkdownBlocks blocks = {0};
    uint32_t number = 1;
    for (const char *line = markdown; *line;) {
        const char *end = next_line(line);
        if (!is_blank(line)) {
            PUSH(blocks, read_block(arena, line, number));
            end = LAST(blocks).end;
        }
        for (; line < end; line++) number += *line == '\n';
    }
    return blocks;
}
