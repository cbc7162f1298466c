#include "grade/publish/redact.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/markdown.h"
#include "release/file_list.h"

typedef struct {
    const Bundle *bundle;
    const Workbook *workbook;
    const char *page;
} Redaction;

static bool is_left_out(const Redaction *redaction, const char *path) {
    if (!path || !*path) return false;
    for (uint32_t i = 0; i < redaction->bundle->count; i++)
        if (path_within(redaction->bundle->items[i].name, path)) return false;
    return access(workbook_file(redaction->workbook, path), F_OK) == 0;
}

/** A quote of any other file is harmless, even if the copy lacks that file. */
static bool is_secret(const Redaction *redaction, const char *path) {
    return path && (is_secret_path(path, false) ||
                    (!path_within(path, "tests") && is_left_out(redaction, path)));
}

/** Appends a line, with each `[text](left out)` reduced to its text. */
static void append_unlinked(const Redaction *redaction, Text *text, const char *line) {
    for (const char *middle = strstr(line, "]("); middle; middle = strstr(line, "](")) {
        const char *open = memrchr(line, '[', (size_t)(middle - line));
        const char *close = strchr(middle, ')');
        if (!close) break;
        const char *target = keep("%.*s", (int)strcspn(middle + 2, "#) "), middle + 2);
        if (open && *target &&
            is_left_out(redaction, keep_owned(path_from(redaction->page, target))))
            text_printf(text, "%.*s%.*s", (int)(open - line) - (open > line && open[-1] == '!'),
                        line, (int)(middle - open - 1), open + 1);
        else
            text_append_bytes(text, line, (size_t)(close + 1 - line));
        line = close + 1;
    }
    text_append(text, line);
}

/** The word after `prefix`, if the line starts with that; otherwise NULL. */
static const char *word_after(const char *line, const char *prefix) {
    if (!starts_with(line, prefix)) return NULL;
    line += strlen(prefix);
    line += strspn(line, " \t");
    return keep("%.*s", (int)strcspn(line, " \t\r\n"), line);
}

static bool includes_a_secret(const Redaction *redaction, const char *line) {
    static const char *const commands[] = {"include ", "snippet ", "dontinclude ", "verbinclude "};
    for (size_t i = 0; (*line == '\\' || *line == '@') && i < COUNT_OF(commands); i++)
        if (is_secret(redaction, word_after(line + 1, commands[i]))) return true;
    return false;
}

static bool is_of_a_missing_lab(const Redaction *redaction, const char *number) {
    const WorkbookLab *lab = workbook_find_lab(redaction->workbook, number);
    return lab && is_left_out(redaction, keep("labs/%s", lab->name));
}

static const char omission[] = "*(This copy of the workbook leaves that file out.)*\n";

static void append_prose(const Redaction *redaction, const MarkdownBlock *block, Text *text) {
    for (const char *rest = block->start; rest < block->end;) {
        const size_t length = strcspn(rest, "\n") + (rest[strcspn(rest, "\n")] == '\n');
        char *line = copy_substring(rest, length);
        if (includes_a_secret(redaction, line + strspn(line, " \t")))
            text_append(text, omission);
        else
            append_unlinked(redaction, text, line);
        free(line);
        rest += length;
    }
}

static bool is_marker(const MarkdownBlock *block, const char *label) {
    return block->kind == MARKDOWN_MARKER && equals(block->label, label);
}

static void redact_markdown(const Redaction *redaction, const char *rest, Text *text) {
    Arena arena = {0};
    const MarkdownBlocks blocks = markdown_blocks(&arena, rest);
    bool drops_a_quote = false;
    for (const MarkdownBlock *block = blocks.items; block < blocks.items + blocks.count; block++) {
        text_append_bytes(text, rest, (size_t)(block->start - rest));
        rest = block->end;
        const bool is_dropped =
            (drops_a_quote && block->kind == MARKDOWN_FENCED) ||
            (is_marker(block, "race") && is_of_a_missing_lab(redaction, block->text));
        drops_a_quote = is_marker(block, "from") && is_secret(redaction, block->text);
        if (drops_a_quote)
            text_append(text, omission);
        else if (block->kind == MARKDOWN_PROSE || block->kind == MARKDOWN_HEADING)
            append_prose(redaction, block, text);
        else if (!is_dropped)
            text_append_bytes(text, block->start, (size_t)(block->end - block->start));
    }
    text_append(text, rest);
    free(blocks.items);
    arena_free(&arena);
}

void redact(Bundle *bundle, const Workbook *workbook) {
    for (BundledFile *file = bundle->items; file < bundle->items + bundle->count; file++) {
        if (!ends_with(file->name, ".md") && !ends_with(file->name, ".dox")) continue;
        Text redacted = {0};
        redact_markdown(&(Redaction){bundle, workbook, file->name}, text_string(&file->contents),
                        &redacted);
        text_free(&file->contents);
        file->contents = redacted;
    }
}
