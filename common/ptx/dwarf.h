/** @file
 * Reads the debugging sections that `-G` adds into a list of entries. Private to this folder.
 */
#ifndef PTX_DWARF_H
#define PTX_DWARF_H

#include "ptx/section.h"

/** The numbers are the DWARF standard's. */
typedef enum {
    TAG_ARRAY = 0x01,
    TAG_CLASS = 0x02,
    TAG_ENUMERATION = 0x04,
    TAG_PARAMETER = 0x05,
    TAG_MEMBER = 0x0D,
    TAG_POINTER = 0x0F,
    TAG_REFERENCE = 0x10,
    TAG_STRUCTURE = 0x13,
    TAG_TYPEDEF = 0x16,
    TAG_BASE_CLASS = 0x1C,
    TAG_SUBRANGE = 0x21,
    TAG_CONST = 0x26,
    TAG_FUNCTION = 0x2E,
    TAG_VARIABLE = 0x34,
    TAG_VOLATILE = 0x35,
    TAG_RESTRICT = 0x37,
} DwarfTag;

enum { POINTER_BYTES = 8 };

/** A function, a variable, a type, or a part of one. Its children follow it, one level deeper. */
typedef struct {
    uint64_t position; ///< Other entries refer to it by this.
    uint64_t tag;
    uint32_t depth;
    uint64_t type;
    uint64_t origin;   ///< For a variable of an inlined call: the entry with its name and type.
    uint64_t size;     ///< In bytes; for a subrange, in elements.
    uint64_t start;    ///< Of a function or a block: the symbol of its first label.
    uint64_t end;      ///< Likewise, of the label after it.
    uint64_t encoding; ///< Of a number.
    uint64_t file;
    uint64_t line;
    const char *name;
    Cursor location;        ///< A little program that says where a variable or a member lies.
    uint64_t location_list; ///< For a variable that moves: 1 plus an offset into `locations`.
} DwarfEntry;

typedef struct {
    Section info;
    Section locations;
    VECTOR(DwarfEntry) entries;
} Dwarf;

/** Has no entries if the text has no such sections, or if any part of them is not understood. */
Dwarf dwarf_read(Lexer text);
void dwarf_free(Dwarf *dwarf);

/** NULL if there is none. */
const DwarfEntry *dwarf_entry_at(const Dwarf *dwarf, uint64_t position);
/** The entry after `entry`, if that lies at any depth within `parent`; else NULL. */
const DwarfEntry *dwarf_next_within(const Dwarf *dwarf, const DwarfEntry *parent,
                                    const DwarfEntry *entry);
/** The name of one of `info`'s symbols; empty if there is none. */
Span dwarf_symbol(const Dwarf *dwarf, uint64_t number);

#endif
