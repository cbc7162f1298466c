/** @file
 * As much of C++'s lexical rules as it takes to tell code from comments and literals.
 */
#ifndef COMPILE_LEXICAL_H
#define COMPILE_LEXICAL_H

#include "base/memory.h"

typedef enum {
    LEXEME_END,
    LEXEME_SPACE,
    LEXEME_LINE_COMMENT, ///< With every line that a backslash joins to it, but not the last LF.
    LEXEME_BLOCK_COMMENT,
    LEXEME_LITERAL, ///< A string or character literal that is closed.
    LEXEME_WORD,    ///< A name or a number, in ASCII.
    LEXEME_OTHER,   ///< One character, or one byte that is not UTF-8.
} LexemeKind;

typedef struct {
    LexemeKind kind;
    const char *start, *end;
} Lexeme;

/** The one that starts at `text`, which is as source_read() gives it. */
Lexeme lexeme_at(const char *text);
/** Likewise, but past white space and comments. */
Lexeme code_lexeme_at(const char *text);

typedef VECTOR(char *) IncludedNames;

/** The name in each `#include "name"` that is not in a comment, in order. */
IncludedNames included_names(const char *text);
void included_names_free(IncludedNames *names);
/** The file that `name` means beside the file `includer`, to free(). */
char *included_path(const char *includer, const char *name);

#endif
