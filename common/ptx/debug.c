/** @file
 * Finds types and variables among the debugging entries.
 *
 * An entry says where its variable lies by a little program. nvcc writes three kinds: "the address
 * of this symbol", "that plus a constant" for a local in the depot, and "this register", whose
 * number is its name in ASCII.
 */
#include "ptx/debug.h"

#include <stdlib.h>

enum { OPERATION_ADDRESS = 0x03, OPERATION_PLUS_CONSTANT = 0x23, OPERATION_REGISTER = 0x90 };
enum { MOST_TYPE_DEPTH = 64, MOST_DEPOT_BYTES = 1 << 24 };
#define MOST_TYPE_BYTES (UINT64_C(1) << 36)

static bool take_operation(Cursor *location, uint8_t operation) {
    if (location->next == location->end || *location->next != operation) return false;
    location->next++;
    return true;
}

/** Empty unless the program starts with a symbol's address. */
static Span take_symbol(const DebugInfo *info, Cursor *location) {
    return dwarf_symbol(&info->dwarf, take_operation(location, OPERATION_ADDRESS)
                                          ? read_fixed(location, POINTER_BYTES)
                                          : 0);
}

DebugInfo debug_info_read(Lexer text, Arena *arena) {
    DebugInfo info = {.dwarf = dwarf_read(text), .arena = arena};
    info.types = allocate(info.dwarf.entries.count, sizeof(SourceType *));
    for (uint32_t i = 0; i < info.dwarf.entries.count; i++) {
        const DwarfEntry *entry = &info.dwarf.entries.items[i];
        Cursor location = entry->location;
        if (entry->tag == TAG_FUNCTION && entry->start) PUSH(info.functions, entry);
        if (entry->tag == TAG_VARIABLE && take_symbol(&info, &location).length &&
            location.next == location.end)
            PUSH(info.statics, entry);
    }
    return info;
}

void debug_info_free(DebugInfo *info) {
    dwarf_free(&info->dwarf);
    free(info->types);
    free(info->functions.items);
    free(info->statics.items);
}

static const char *keep_name(DebugInfo *info, const char *name) {
    return name ? arena_string(info->arena, name, strlen(name)) : NULL;
}

static const SourceType *keep_type(DebugInfo *info, SourceType type) {
    return arena_copy(info->arena, &type, 1, sizeof type);
}

/** The type at `position`, seen through typedefs and qualifiers; NULL if there is none. */
static const DwarfEntry *bare_type(const DebugInfo *info, uint64_t position) {
    for (uint32_t depth = 0; depth < MOST_TYPE_DEPTH; depth++) {
        const DwarfEntry *entry = dwarf_entry_at(&info->dwarf, position);
        if (!entry || (entry->tag != TAG_TYPEDEF && entry->tag != TAG_CONST &&
                       entry->tag != TAG_VOLATILE && entry->tag != TAG_RESTRICT))
            return entry;
        position = entry->type;
    }
    return NULL;
}

static const SourceType *type_at(DebugInfo *info, uint64_t position, uint32_t depth);

/** An array's dimensions are its children. This makes the type of those after `range`. */
static const SourceType *make_array(DebugInfo *info, const DwarfEntry *array,
                                    const DwarfEntry *range, uint32_t depth) {
    range = dwarf_next_within(&info->dwarf, array, range);
    if (!range || depth > MOST_TYPE_DEPTH) return type_at(info, array->type, depth + 1);
    const SourceType *element = make_array(info, array, range, depth + 1);
    if (!element || !element->size) return NULL;
    const uint64_t count = range->size > MOST_TYPE_BYTES / element->size ? 0 : range->size;
    return keep_type(info, (SourceType){.size = count * element->size, .element = element});
}

static const SourceType *make_structure(DebugInfo *info, const DwarfEntry *structure,
                                        uint32_t depth) {
    VECTOR(SourceField) fields = {0};
    for (const DwarfEntry *member = structure;
         (member = dwarf_next_within(&info->dwarf, structure, member));) {
        Cursor location = member->location;
        if ((member->tag != TAG_MEMBER && member->tag != TAG_BASE_CLASS) ||
            member->depth != structure->depth + 1 ||
            !take_operation(&location, OPERATION_PLUS_CONSTANT))
            continue;
        const SourceType *type = type_at(info, member->type, depth + 1);
        if (type)
            PUSH(fields,
                 (SourceField){keep_name(info, member->name), read_varying(&location), type});
    }
    const SourceType made = {
        .size = structure->size,
        .fields = arena_copy(info->arena, fields.items, fields.count, sizeof(SourceField)),
        .field_count = fields.count};
    free(fields.items);
    return keep_type(info, made);
}

static Encoding encoding_of(const DwarfEntry *type) {
    // By the DWARF standard's encodings. 6 and 8 are those of characters.
    static const Encoding kinds[] = {
        [2] = ENCODING_BOOL,   [4] = ENCODING_FLOAT,    [5] = ENCODING_SIGNED,
        [6] = ENCODING_SIGNED, [7] = ENCODING_UNSIGNED, [8] = ENCODING_UNSIGNED};
    if (type->tag == TAG_ENUMERATION) return ENCODING_SIGNED;
    return type->encoding < COUNT_OF(kinds) ? kinds[type->encoding] : ENCODING_NONE;
}

static const SourceType *type_at(DebugInfo *info, uint64_t position, uint32_t depth) {
    const DwarfEntry *entry = bare_type(info, position);
    if (!entry || entry->size > MOST_TYPE_BYTES || depth > MOST_TYPE_DEPTH) return NULL;
    const SourceType **known = &info->types[entry - info->dwarf.entries.items];
    if (*known) return *known;
    const bool is_pointer = entry->tag == TAG_POINTER || entry->tag == TAG_REFERENCE;
    // A type that holds itself finds this first draft, and so the making ends.
    *known = keep_type(info, (SourceType){.size = is_pointer ? POINTER_BYTES : entry->size,
                                          .encoding = encoding_of(entry)});
    const SourceType *whole = entry->tag == TAG_ARRAY ? make_array(info, entry, entry, depth)
                              : entry->tag == TAG_STRUCTURE || entry->tag == TAG_CLASS
                                  ? make_structure(info, entry, depth)
                                  : NULL;
    if (whole) *known = whole;
    return *known;
}

const SourceType *debug_type_of(DebugInfo *info, Span symbol) {
    for (uint32_t i = 0; i < info->statics.count; i++) {
        Cursor location = info->statics.items[i]->location;
        if (spans_equal(take_symbol(info, &location), symbol))
            return type_at(info, info->statics.items[i]->type, 0);
    }
    return NULL;
}

static void add_register(DebugVariables *variables, DebugVariable variable, Cursor location) {
    if (!take_operation(&location, OPERATION_REGISTER)) return;
    variable.home = HOME_REGISTER;
    for (uint64_t letters = read_varying(&location); letters; letters >>= 8) {
        memmove(variable.register_name + 1, variable.register_name, sizeof letters - 1);
        variable.register_name[0] = (char)letters;
    }
    PUSH(*variables, variable);
}

/** Each item of a list is two labels and a program. Two zeros end it. */
static void add_registers(const DebugInfo *info, uint64_t offset, DebugVariable variable,
                          DebugVariables *variables) {
    Cursor list = cursor_over(&info->dwarf.locations);
    read_block(&list, offset);
    for (uint64_t begin; (begin = read_fixed(&list, POINTER_BYTES));) {
        variable.stay.begin = section_symbol(&info->dwarf.locations, begin);
        variable.stay.end =
            section_symbol(&info->dwarf.locations, read_fixed(&list, POINTER_BYTES));
        add_register(variables, variable, read_block(&list, read_fixed(&list, 2)));
    }
}

/** That of the innermost block or function around the entry. */
static LabelRange scope_of(const DebugInfo *info, const DwarfEntry *entry) {
    for (uint32_t depth = entry->depth; entry > info->dwarf.entries.items;) {
        if ((--entry)->depth >= depth) continue;
        if (entry->start)
            return (LabelRange){dwarf_symbol(&info->dwarf, entry->start),
                                dwarf_symbol(&info->dwarf, entry->end)};
        depth = entry->depth;
    }
    return (LabelRange){0};
}

static void add_variable(DebugInfo *info, const DwarfEntry *entry, bool is_argument,
                         DebugVariables *variables) {
    const DwarfEntry *origin = entry->origin ? dwarf_entry_at(&info->dwarf, entry->origin) : NULL;
    const DwarfEntry *described = origin ? origin : entry;
    // nvcc calls the variables that it adds `__T0` and so on.
    const bool is_named = described->name && !starts_with(described->name, "__T");
    DebugVariable variable = {.entry = entry,
                              .scope = scope_of(info, entry),
                              .is_parameter = entry->tag == TAG_PARAMETER,
                              .name = is_named ? keep_name(info, described->name) : NULL,
                              .file = described->file,
                              .line = (uint32_t)described->line};
    if (is_argument) {
        const DwarfEntry *pointer = bare_type(info, described->type);
        DebugVariable argument = variable;
        argument.home = HOME_ARGUMENT;
        if (pointer && pointer->tag == TAG_POINTER) argument.type = type_at(info, pointer->type, 0);
        PUSH(*variables, argument);
    }
    variable.type = type_at(info, described->type, 0);
    Cursor location = entry->location;
    if (take_symbol(info, &location).length && take_operation(&location, OPERATION_PLUS_CONSTANT)) {
        const uint64_t offset = read_varying(&location);
        variable.offset = (uint32_t)offset;
        if (variable.type && variable.type->size - 1 >= MOST_DEPOT_BYTES) variable.type = NULL;
        if (offset < MOST_DEPOT_BYTES && location.next == location.end) PUSH(*variables, variable);
    } else if (entry->location_list) {
        add_registers(info, entry->location_list - 1, variable, variables);
    } else {
        add_register(variables, variable, entry->location);
    }
}

void debug_add_variables(DebugInfo *info, Span label, DebugVariables *variables) {
    for (uint32_t i = 0; i < info->functions.count; i++) {
        const DwarfEntry *function = info->functions.items[i];
        if (!spans_equal(dwarf_symbol(&info->dwarf, function->start), label)) continue;
        for (const DwarfEntry *entry = function;
             (entry = dwarf_next_within(&info->dwarf, function, entry));)
            if (entry->tag == TAG_VARIABLE || entry->tag == TAG_PARAMETER)
                add_variable(info, entry,
                             entry->tag == TAG_PARAMETER && entry->depth == function->depth + 1,
                             variables);
        return;
    }
}
