/** @file
 * `.debug_info` is a list of entries: variables, types and so on. Each begins with the number of an
 * abbreviation in `.debug_abbrev`, which lists its attributes and the form of each.
 */
#include "ptx/dwarf.h"

#include <stdlib.h>

#include "ptx/section.h"

// The numbers are the DWARF standard's.
typedef enum {
    TAG_ARRAY = 0x01,
    TAG_POINTER = 0x0F,
    TAG_REFERENCE = 0x10,
    TAG_TYPEDEF = 0x16,
    TAG_SUBRANGE = 0x21,
    TAG_CONST = 0x26,
    TAG_VOLATILE = 0x35,
} Tag;

typedef enum {
    AT_LOCATION = 0x02,
    AT_NAME = 0x03,
    AT_BYTE_SIZE = 0x0B,
    AT_UPPER_BOUND = 0x2F,
    AT_ABSTRACT_ORIGIN = 0x31,
    AT_COUNT = 0x37,
    AT_TYPE = 0x49,
} Attribute;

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
    FORM_REFERENCE_4 = 0x13,
    FORM_FLAG_PRESENT = 0x19,
} Form;

enum { OPERATION_ADDRESS = 0x03, OPERATION_PLUS_CONSTANT = 0x23 };
enum { POINTER_BYTES = 8, MOST_TYPE_DEPTH = 64, MOST_LOCAL_BYTES = 1 << 24 };

typedef struct {
    uint64_t tag;
    Cursor attributes;
} Abbreviation;

typedef struct {
    uint64_t position; ///< Other entries refer to it by this.
    uint64_t tag;
    uint64_t type;
    uint64_t origin; ///< For a variable of an inlined call: the entry with its name and type.
    uint64_t size;   ///< In bytes; for a subrange, in elements.
    const char *name;
    Cursor location;
} Entry;

typedef struct {
    Section abbrev;
    Section info;
    VECTOR(Abbreviation) abbreviations;
    VECTOR(Entry) entries;
} Dwarf;

static bool read_abbreviations(Dwarf *dwarf) {
    Cursor cursor = cursor_over(&dwarf->abbrev);
    for (uint64_t code = read_varying(&cursor); code; code = read_varying(&cursor)) {
        if (code != dwarf->abbreviations.count + 1) return false;
        const uint64_t tag = read_varying(&cursor);
        read_fixed(&cursor, 1); // Whether it has children.
        PUSH(dwarf->abbreviations, (Abbreviation){tag, cursor});
        while (read_varying(&cursor)) read_varying(&cursor);
        read_varying(&cursor);
    }
    return !cursor.has_failed;
}

typedef struct {
    uint64_t number;
    const char *string;
    Cursor block;
} Value;

static Value read_value(Cursor *cursor, uint64_t form) {
    switch (form) {
    case FORM_FLAG_PRESENT: return (Value){.number = 1};
    case FORM_FLAG:
    case FORM_DATA_1: return (Value){.number = read_fixed(cursor, 1)};
    case FORM_DATA_2: return (Value){.number = read_fixed(cursor, 2)};
    case FORM_REFERENCE_4:
    case FORM_DATA_4: return (Value){.number = read_fixed(cursor, 4)};
    case FORM_ADDRESS:
    case FORM_DATA_8: return (Value){.number = read_fixed(cursor, 8)};
    case FORM_SIGNED:
    case FORM_UNSIGNED: return (Value){.number = read_varying(cursor)};
    case FORM_STRING: return (Value){.string = read_terminated(cursor)};
    case FORM_BLOCK_1: return (Value){.block = read_block(cursor, read_fixed(cursor, 1))};
    case FORM_BLOCK_2: return (Value){.block = read_block(cursor, read_fixed(cursor, 2))};
    case FORM_BLOCK_4: return (Value){.block = read_block(cursor, read_fixed(cursor, 4))};
    case FORM_BLOCK: return (Value){.block = read_block(cursor, read_varying(cursor))};
    default: cursor->has_failed = true; return (Value){0};
    }
}

static void read_attributes(Entry *entry, Cursor attributes, Cursor *cursor) {
    for (uint64_t name = read_varying(&attributes); name; name = read_varying(&attributes)) {
        const Value value = read_value(cursor, read_varying(&attributes));
        switch (name) {
        case AT_LOCATION: entry->location = value.block; break;
        case AT_NAME: entry->name = value.string; break;
        case AT_BYTE_SIZE:
        case AT_COUNT: entry->size = value.number; break;
        case AT_UPPER_BOUND: entry->size = value.number + 1; break;
        case AT_ABSTRACT_ORIGIN: entry->origin = value.number; break;
        case AT_TYPE: entry->type = value.number; break;
        default: break;
        }
    }
}

static bool read_entries(Dwarf *dwarf) {
    Cursor section = cursor_over(&dwarf->info);
    const uint8_t *start = section.next;
    Cursor cursor = read_block(&section, read_fixed(&section, 4));
    const uint64_t version = read_fixed(&cursor, 2);
    read_fixed(&cursor, 4); // Where its abbreviations are.
    if (version < 2 || version > 4 || read_fixed(&cursor, 1) != POINTER_BYTES) return false;
    while (cursor.next < cursor.end && !cursor.has_failed) {
        Entry entry = {.position = (uint64_t)(cursor.next - start)};
        // Code 0 ends a list of children.
        const uint64_t code = read_varying(&cursor);
        if (code > dwarf->abbreviations.count) return false;
        if (code) {
            const Abbreviation *abbreviation = &dwarf->abbreviations.items[code - 1];
            entry.tag = abbreviation->tag;
            read_attributes(&entry, abbreviation->attributes, &cursor);
        }
        PUSH(dwarf->entries, entry);
    }
    return !cursor.has_failed;
}

static int compare_position(const void *position, const void *entry) {
    const uint64_t a = *(const uint64_t *)position;
    const uint64_t b = ((const Entry *)entry)->position;
    return (a > b) - (a < b);
}

static const Entry *entry_at(const Dwarf *dwarf, uint64_t position) {
    return bsearch(&position, dwarf->entries.items, dwarf->entries.count, sizeof(Entry),
                   compare_position);
}

/** The product of an array type's dimensions, which are the entries that follow it. */
static uint64_t element_count(const Dwarf *dwarf, const Entry *array) {
    const Entry *end = dwarf->entries.items + dwarf->entries.count;
    uint64_t count = 0;
    for (const Entry *range = array + 1; range < end && range->tag == TAG_SUBRANGE; range++) {
        if (!range->size || range->size > MOST_LOCAL_BYTES || count > MOST_LOCAL_BYTES) return 0;
        count = MAX(count, 1) * range->size;
    }
    return count > MOST_LOCAL_BYTES ? 0 : count;
}

static bool stands_for_another_type(const Entry *type) {
    return type->tag == TAG_TYPEDEF || type->tag == TAG_CONST || type->tag == TAG_VOLATILE;
}

static void measure(const Dwarf *dwarf, const Entry *type, DebugLocal *local) {
    uint64_t count = 1;
    for (uint32_t depth = 0; type && (type->tag == TAG_ARRAY || stands_for_another_type(type));
         type = entry_at(dwarf, type->type)) {
        if (type->tag == TAG_ARRAY) count *= element_count(dwarf, type);
        if (count > MOST_LOCAL_BYTES || ++depth == MOST_TYPE_DEPTH) return;
    }
    if (!type) return;
    const uint64_t element =
        type->tag == TAG_POINTER || type->tag == TAG_REFERENCE ? POINTER_BYTES : type->size;
    if (element > MOST_LOCAL_BYTES || count * element > MOST_LOCAL_BYTES) return;
    local->element_size = (uint32_t)element;
    local->size = (uint32_t)(count * element);
}

/** Whether the location is a depot's address plus a constant, and nothing more. */
static bool read_location(const Dwarf *dwarf, Cursor location, DebugLocal *local) {
    if (!location.next || read_fixed(&location, 1) != OPERATION_ADDRESS) return false;
    const uint64_t symbol = read_fixed(&location, POINTER_BYTES);
    if (symbol - 1 >= dwarf->info.symbols.count ||
        read_fixed(&location, 1) != OPERATION_PLUS_CONSTANT)
        return false;
    const uint64_t offset = read_varying(&location);
    local->depot = dwarf->info.symbols.items[symbol - 1];
    local->offset = (uint32_t)offset;
    return offset < MOST_LOCAL_BYTES && location.next == location.end && !location.has_failed;
}

static DebugLocals gather_locals(const Dwarf *dwarf) {
    DebugLocals locals = {0};
    for (uint32_t i = 0; i < dwarf->entries.count; i++) {
        const Entry *entry = &dwarf->entries.items[i];
        DebugLocal local = {0};
        if (!read_location(dwarf, entry->location, &local)) continue;
        const Entry *described = entry->origin ? entry_at(dwarf, entry->origin) : entry;
        if (described) {
            local.name = copy_string(described->name);
            measure(dwarf, entry_at(dwarf, described->type), &local);
        }
        PUSH(locals, local);
    }
    return locals;
}

DebugLocals read_debug_locals(Lexer text) {
    static const char mention[] = ".b64 " DEPOT_PREFIX;
    DebugLocals locals = {0};
    if (!memmem(text.next, (size_t)(text.end - text.next), mention, strlen(mention))) return locals;
    Dwarf dwarf = {.abbrev = section_assemble(text, ".debug_abbrev"),
                   .info = section_assemble(text, ".debug_info")};
    if (read_abbreviations(&dwarf) && read_entries(&dwarf)) locals = gather_locals(&dwarf);
    free(dwarf.entries.items);
    free(dwarf.abbreviations.items);
    section_free(&dwarf.info);
    section_free(&dwarf.abbrev);
    return locals;
}

void debug_locals_free(DebugLocals *locals) {
    for (uint32_t i = 0; i < locals->count; i++) free(locals->items[i].name);
    free(locals->items);
    *locals = (DebugLocals){0};
}
