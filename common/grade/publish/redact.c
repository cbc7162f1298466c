#include "grade/publish/redact.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "grade/publish/file_list.h"

typedef struct {
    const Bundle *bundle;
    const Workbook *workbook;
    const char *page;
} Redaction;

static bool is_left_out(const Redaction *redaction, const char *path) {
    if (!path || !*path) return false;
    for (uint32_t i = 0; i < redaction->bundle->count; i++)
        if (path_within(redaction->bundle->items[i].name, path)) return false;
    return access(keep("%s/%s", redaction->workbook->root, path), F_OK) == 0;
}

/** A quote of any other file is harmless, even if the copy lacks that file. */
static bool is_secret(const Redaction *redaction, const char *path) {
    return path && (path_within(path, "solutions") || path_within(path, "tests/answers") ||
                    (!path_within(path, "tests") && is_left_out(redaction, path)));
}

/** Appends a line, with each `[text](left out)` reduced to its text. */
static void append_unlinked(const Redaction *redaction, Text *text, const char *line) {
    for (const char *middle = strstr(line, "]("); middle; middle = strstr(line, "](")) {
        const char *open = memrchr(line, '[', (size_t)(middle - line));
        const char *close = strchr(middle, ')');
        if (!close) break;
        const char *target = keep("%.*s", (int)strcspn(middle + 2, "#) "), middle + 2);
        if (open && *target && is_left_out(redaction, path_from(redaction->page, target)))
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
    const WorkbookLab *lab = number ? workbook_find_lab(redaction->workbook, number) : NULL;
    return lab && is_left_out(redaction, keep("labs/%s", lab->name));
}

static void redact_markdown(const Redaction *redaction, const char *rest, Text *text) {
    // A quote is a fenced block that follows `<!-- from: PATH -->`.
    uint32_t fences_to_drop = 0;
    while (*rest) {
        const size_t length = strcspn(rest, "\n") + (rest[strcspn(rest, "\n")] == '\n');
        char *line = copy_substring(rest, length);
        const char *start = line + strspn(line, " \t");
        const bool quotes = is_secret(redaction, word_after(start, "<!-- from:"));
        if (fences_to_drop) {
            fences_to_drop -= starts_with(start, "```");
        } else if (quotes || includes_a_secret(redaction, start)) {
            text_append(text, "*(This copy of the workbook leaves that file out.)*\n");
            fences_to_drop = quotes ? 2 : 0;
        } else if (!is_of_a_missing_lab(redaction, word_after(start, "<!-- race:"))) {
            append_unlinked(redaction, text, line);
        }
        free(line);
        rest += length;
    }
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
