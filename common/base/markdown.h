/** @file
 * Splits Markdown into its blocks.
 */
#ifndef BASE_MARKDOWN_H
#define BASE_MARKDOWN_H

#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"

typedef enum {
    MARKDOWN_PROSE,    ///< Lines up to a blank one: a paragraph, a list, a table.
    MARKDOWN_HEADING,  ///< `text` is without its `#` signs.
    MARKDOWN_FENCED,   ///< `text` is without its fences.
    MARKDOWN_MARKER,   ///< A line `<!-- label: text -->`, or `<!-- label -->`.
    MARKDOWN_FOLD,     ///< A line `<details>`, with the `<summary>` after it, which is `text`.
    MARKDOWN_FOLD_END, ///< A line `</details>`.
} MarkdownKind;

typedef struct {
    MarkdownKind kind;
    const char *text;
    const char *label; ///< A fenced block's language, or a marker's first word.
    uint32_t level;    ///< A heading's level, or a fenced block's indent.
    uint32_t line;
    /** Its whole lines in the source. Only blank lines lie between one block and the next. */
    const char *start, *end;
} MarkdownBlock;

typedef VECTOR(MarkdownBlock) MarkdownBlocks;

/** Lines may end in LF or CRLF. The strings are put in `arena`; free `items`. */
MarkdownBlocks markdown_blocks(Arena *arena, const char *markdown);

#endif
