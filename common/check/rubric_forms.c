#include "check/rubric_forms.h"

#include <stdlib.h>
#include <string.h>

#include "base/markdown.h"

/** bats expands a title, its releases differ in how, and TAP reads a `#` as a directive. */
static void append_title(Text *text, const char *words) {
    for (; *words; words++) {
        if (strchr("\"`", *words))
            text_append_char(text, '\'');
        else if (!strchr("$\\#", *words))
            text_append_char(text, (char)((uint8_t)*words < ' ' ? ' ' : *words));
    }
}

void rubric_as_bats(const CatalogEntry *entry, Text *text) {
    text_printf(text,
                "#!/usr/bin/env bats\n"
                "# The rubric of lab %.2s. See rubric.bash for how to grade another folder.\n\n"
                "load rubric\n\nsetup_file() {\n    check_lab %.2s\n}\n",
                entry->folder, entry->folder);
    for (const RubricItem *item = entry->lab->rubric; item->name; item++) {
        text_printf(text, "\n@test \"%.2s ", entry->folder);
        append_title(text, item->name);
        text_append(text, ": ");
        append_title(text, item->summary);
        text_append(text, "\" {\n    rubric_item ");
        text_append_shell_word(text, item->name);
        text_append(text, "\n}\n");
    }
}

static void append_table(const Lab *lab, Text *text) {
    text_append(text, "\n| Item | Points | What it asks for | Counts only with |\n"
                      "|---|---|---|---|\n");
    for (const RubricItem *item = lab->rubric; item->name; item++) {
        text_printf(text, "| `%s` | %u | ", item->name, item->points);
        for (const char *at = item->summary; *at; at++) {
            if (strchr("\\`*_[]<>&|", *at)) text_append_char(text, '\\');
            text_append_char(text, *at);
        }
        text_append(text, " |");
        const char *before = " ";
        for (const RubricItem *other = lab->rubric; item->needs && other < item; other++) {
            if (!has_word(item->needs, other->name)) continue;
            text_printf(text, "%s`%s`", before, other->name);
            before = ", ";
        }
        text_append(text, " |\n");
    }
}

void rubric_into_notes(const Lab *lab, const char *notes, Text *text) {
    Arena strings = {0};
    const MarkdownBlocks blocks = markdown_blocks(&strings, notes);
    for (uint32_t i = 0; i < blocks.count; i++) {
        const MarkdownBlock *block = &blocks.items[i];
        if (block->kind != MARKDOWN_MARKER || !equals(block->label, "rubric")) continue;
        text_append_bytes(text, notes, (size_t)(block->end - notes));
        if (block->end[-1] != '\n') text_append_char(text, '\n');
        append_table(lab, text);
        const bool has_table =
            i + 1 < blocks.count && starts_with(block[1].start, "| Item | Points |");
        notes = block[has_table].end;
        // Markdown would take a line that follows at once for a row.
        if (*notes && *notes != '\n') text_append_char(text, '\n');
    }
    text_append(text, notes);
    free(blocks.items);
    arena_free(&strings);
}
