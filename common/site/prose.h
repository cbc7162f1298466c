/** @file
 * Rewrites running text so that Doxygen shows what a git host would. Left alone, Doxygen would take
 * `@`, `\`, `#`, `%` and `--` for its own, and not look for Markdown between quotation marks.
 */
#ifndef SITE_PROSE_H
#define SITE_PROSE_H

#include "site/book.h"

/** Where some Markdown comes from: links are relative to it, and faults name it. */
typedef struct {
    const char *path;
    uint32_t line;
} ProseOrigin;

/** Appends Markdown that holds no heading and no fenced block. A broken link is a fault. */
void prose_append(Book *book, Text *out, const char *prose, ProseOrigin origin);
/** The words alone, on one line: no markup, and no targets of links. */
const char *prose_words(Book *book, const char *prose);

#endif
