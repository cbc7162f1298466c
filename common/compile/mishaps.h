/** @file
 * Faults that come from how a file was saved or pasted, which a compiler tells badly or not at all.
 * Each function reads the source, and the headers beside it that it includes in quotes. Private.
 */
#ifndef COMPILE_MISHAPS_H
#define COMPILE_MISHAPS_H

#include "compile/workspace.h"

/** For a source that did not compile: adds an error if it is UTF-16 with no byte-order mark, or its
 * code has a Markdown fence, bytes that are not UTF-8, or a character that only looks like C. */
void explain_source_text(const StagedSource *source, Findings *findings);
/** For any source: adds a note for each comment whose last backslash swallows a line of code. That
 * is legal, and may be meant, so it fails nothing. Calling it again adds nothing. */
void note_swallowed_lines(const StagedSource *source, Findings *findings);

#endif
