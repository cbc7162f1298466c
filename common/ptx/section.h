/** @file
 * Turns a PTX data section into the bytes that it stands for, and reads them. Private.
 */
#ifndef PTX_SECTION_H
#define PTX_SECTION_H

#include "base/memory.h"
#include "ptx/lexer.h"

typedef struct {
    VECTOR(uint8_t) bytes;
    VECTOR(Span) symbols; ///< The bytes of a symbol hold its place here, counted from 1.
} Section;

/** Empty if the text has no section of that name. */
Section section_assemble(Lexer text, const char *name);
void section_free(Section *section);
/** Empty if there is none with that number. */
Span section_symbol(const Section *section, uint64_t number);

/** A read past the end gives zeros, and sets `has_failed`. */
typedef struct {
    const uint8_t *next;
    const uint8_t *end;
    bool has_failed;
} Cursor;

Cursor cursor_over(const Section *section);
/** Moves past `size` bytes, and gives a cursor over them. */
Cursor read_block(Cursor *cursor, uint64_t size);
/** A little-endian number of up to 8 bytes. */
uint64_t read_fixed(Cursor *cursor, uint32_t size);
/** A number in LEB128: seven bits a byte, with the top bit set in all but the last. */
uint64_t read_varying(Cursor *cursor);
/** Points into the section. */
const char *read_terminated(Cursor *cursor);

#endif
