/** @file
 * `.debug_info` is a list of entries: variables, types and so on. Each begins with the number of an
 * abbreviation in `.debug_abbrev`, which lists its attributes and the form of each.
 */
#include "ptx/dwarf.h"

#include <stdlib.h>

typedef enum {
    AT_LOCATION = 0x02,
    AT_NAME = 0x03,
    AT_BYTE_SIZE = 0x0B,
    AT_START = 0x11,
    AT_END = 0x12,
    AT_UPPER_BOUND = 0x2F,
    AT_ABSTRACT_ORIGIN = 0x31,
    AT_COUNT = 0x37,
    AT_MEMBER_LOCATION = 0x38,
    AT_FILE = 0x3A,
    AT_LINE = 0x3B,
    AT_ENCODING = 0x3E,
    AT_TYPE = 0x49,
} DwarfAttribute;

typedef enum {
    FORM_ADDRESS = 0x01,
    FORM_BLOCK_2 = 0x03,
    FORM_BLOCK_4 = 0x04,
    FORM_DATA_2 = 0x05,
    FORM_DATA_4 = 0x06,
    FORM_DATA_8 = 0x07,
    FORM_STRING = 0x08,
    FORM_BLOCK = 0x09,
    FORM_BLOCK_1 = 0x0A,
    FORM_DATA_1 = 0x0B,
    FORM_FLAG = 0x0C,
    FORM_SIGNED = 0x0D,
    FORM_UNSIGNED = 0x0F,
    FORM_REFERENCE = 0x10,
    FORM_REFERENCE_4 = 0x13,
    FORM_FLAG_PRESENT = 0x19,
} DwarfForm;

typedef struct {
    uint64_t tag;
    bool has_children;
    Cursor attributes;
} Abbreviation;

typedef VECTOR(Abbreviation) Abbreviations;

static bool read_abbreviations(const Section *section, Abbreviations *abbreviations) {
    Cursor cursor = cursor_over(section);
    for (uint64_t code = read_varying(&cursor); code; code = read_varying(&cursor)) {
        if (code != abbreviations->count + 1) return false;
        const uint64_t tag = read_varying(&cursor);
        const bool has_children = read_fixed(&cursor, 1);
        PUSH(*abbreviations, (Abbreviation){tag, has_children, cursor});
        while (read_varying(&cursor)) read_varying(&cursor);
        read_varying(&cursor);
    }
    return !cursor.has_failed;
}

typedef struct {
    uint64_t number;
    const char *string;
    Cursor block;
} DwarfValue;

static DwarfValue read_value(Cursor *cursor, uint64_t form) {
    switch (form) {
    case FORM_FLAG_PRESENT: return (DwarfValue){.number = 1};
    case FORM_FLAG:
    case FORM_DATA_1: return (DwarfValue){.number = read_fixed(cursor, 1)};
    case FORM_DATA_2: return (DwarfValue){.number = read_fixed(cursor, 2)};
    case FORM_REFERENCE:
    case FORM_REFERENCE_4:
    case FORM_DATA_4: return (DwarfValue){.number = read_fixed(cursor, 4)};
    case FORM_ADDRESS:
    case FORM_DATA_8: return (DwarfValue){.number = read_fixed(cursor, 8)};
    case FORM_SIGNED:
    case FORM_UNSIGNED: return (DwarfValue){.number = read_varying(cursor)};
    case FORM_STRING: return (DwarfValue){.string = read_terminated(cursor)};
    case FORM_BLOCK_1: return (DwarfValue){.block = read_block(cursor, read_fixed(cursor, 1))};
    case FORM_BLOCK_2: return (DwarfValue){.block = read_block(cursor, read_fixed(cursor, 2))};
    case FORM_BLOCK_4: return (DwarfValue){.block = read_block(cursor, read_fixed(cursor, 4))};
    case FORM_BLOCK: return (DwarfValue){.block = read_block(cursor, read_varying(cursor))};
    default: cursor->has_failed = true; return (DwarfValue){0};
    }
}

static void read_attributes(DwarfEntry *entry, Cursor attributes, Cursor *cursor) {
    for (uint64_t name = read_varying(&attributes); name; name = read_varying(&attributes)) {
        const DwarfValue value = read_value(cursor, read_varying(&attributes));
        switch (name) {
        case AT_MEMBER_LOCATION: entry->location = value.block; break;
        case AT_LOCATION:
            entry->location = value.block;
            if (!value.block.next) entry->location_list = value.number + 1;
            break;
        case AT_NAME: entry->name = value.string; break;
        case AT_BYTE_SIZE:
        case AT_COUNT: entry->size = value.number; break;
        case AT_UPPER_BOUND: entry->size = value.number + 1; break;
        case AT_START: entry->start = value.number; break;
        case AT_END: entry->end = value.number; break;
        case AT_ENCODING: entry->encoding = value.number; break;
        case AT_ABSTRACT_ORIGIN: entry->origin = value.number; break;
        case AT_FILE: entry->file = value.number; break;
        case AT_LINE: entry->line = value.number; break;
        case AT_TYPE: entry->type = value.number; break;
        default: break;
        }
    }
}

static bool read_entries(Dwarf *dwarf, const Abbreviations *abbreviations) {
    Cursor section = cursor_over(&dwarf->info);
    const uint8_t *start = section.next;
    Cursor cursor = read_block(&section, read_fixed(&section, 4));
    const uint64_t version = read_fixed(&cursor, 2);
    read_fixed(&cursor, 4); // Where its abbreviations are.
    if (version < 2 || version > 4 || read_fixed(&cursor, 1) != POINTER_BYTES) return false;
    for (uint32_t depth = 0; cursor.next < cursor.end && !cursor.has_failed;) {
        DwarfEntry entry = {.position = (uint64_t)(cursor.next - start), .depth = depth};
        const uint64_t code = read_varying(&cursor);
        if (code > abbreviations->count) return false;
        if (code == 0) { // It ends a list of children.
            depth -= depth != 0;
            continue;
        }
        const Abbreviation *abbreviation = &abbreviations->items[code - 1];
        entry.tag = abbreviation->tag;
        depth += abbreviation->has_children;
        read_attributes(&entry, abbreviation->attributes, &cursor);
        PUSH(dwarf->entries, entry);
    }
    return !cursor.has_failed;
}

Dwarf dwarf_read(Lexer text) {
    Dwarf dwarf = {.info = section_assemble(text, ".debug_info"),
                   .locations = section_assemble(text, ".debug_loc")};
    Section section = section_assemble(text, ".debug_abbrev");
    Abbreviations abbreviations = {0};
    if (!read_abbreviations(&section, &abbreviations) || !read_entries(&dwarf, &abbreviations))
        dwarf.entries.count = 0;
    free(abbreviations.items);
    section_free(&section);
    return dwarf;
}

void dwarf_free(Dwarf *dwarf) {
    free(dwarf->entries.items);
    section_free(&dwarf->info);
    section_free(&dwarf->locations);
}

static int compare_position(const void *position, const void *entry) {
    const uint64_t a = *(const uint64_t *)position;
    const uint64_t b = ((const DwarfEntry *)entry)->position;
    return (a > b) - (a < b);
}

const DwarfEntry *dwarf_entry_at(const Dwarf *dwarf, uint64_t position) {
    return bsearch(&position, dwarf->entries.items, dwarf->entries.count, sizeof(DwarfEntry),
                   compare_position);
}

const DwarfEntry *dwarf_next_within(const Dwarf *dwarf, const DwarfEntry *parent,
                                    const DwarfEntry *entry) {
    const DwarfEntry *next = entry + 1;
    return next < dwarf->entries.items + dwarf->entries.count && next->depth > parent->depth ? next
                                                                                             : NULL;
}

Span dwarf_symbol(const Dwarf *dwarf, uint64_t number) {
    return section_symbol(&dwarf->info, number);
}
