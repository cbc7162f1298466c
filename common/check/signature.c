#include "check/signature.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "ptx/names.h"

enum { MOST_STATIC_SHARED_BYTES = 48 * 1024 };

static const struct {
    char code; ///< In a C++ symbol.
    uint32_t size;
    const char *name;
    const char *synonyms; ///< Separated by spaces, with `_` for a space within one.
} basic_types[] = {
    {'b', 1, "bool", ""},
    {'c', 1, "char", ""},
    {'a', 1, "signed char", "int8_t"},
    {'h', 1, "unsigned char", "uint8_t"},
    {'s', 2, "short", "int16_t"},
    {'t', 2, "unsigned short", "uint16_t"},
    {'i', 4, "int", "int32_t"},
    {'j', 4, "unsigned", "uint32_t unsigned_int"},
    {'x', 8, "long long", "int64_t long"},
    {'l', 8, "long long", ""},
    {'y', 8, "unsigned long long", "uint64_t size_t unsigned_long"},
    {'m', 8, "unsigned long long", ""},
    {'f', 4, "float", ""},
    {'d', 8, "double", ""},
    {'v', 0, "void", ""},
};

/** Types without qualifiers, in one spelling: "unsigned *". */
typedef VECTOR(const char *) Types;

static const char *joined(Arena *arena, const char *first, const char *second) {
    return arena_take(arena, format_string("%s%s", first, second));
}

static const char *pointer_to(Arena *arena, const char *type) {
    return joined(arena, type, ends_with(type, "*") ? "*" : " *");
}

/** Reads one type of a C++ symbol. `seen` holds those that `S_`, `S0_`, ... refer back to. */
static const char *demangle_type(Arena *arena, const char **cursor, Types *seen) {
    const char *type = NULL;
    const size_t qualifiers = strspn(*cursor, "rVK");
    if (qualifiers || **cursor == 'P') {
        *cursor += MAX(qualifiers, 1);
        type = demangle_type(arena, cursor, seen);
        if (type && !qualifiers) type = pointer_to(arena, type);
    } else if (**cursor == 'S') {
        char *end = NULL;
        const size_t index = (*cursor)[1] == '_' ? 0 : strtoul(*cursor + 1, &end, 36) + 1;
        *cursor = end ? end : *cursor + 1;
        return *(*cursor)++ == '_' && index < seen->count ? seen->items[index] : NULL;
    } else if (isdigit((unsigned char)**cursor)) {
        const Span name = take_counted_name(cursor);
        if (name.length) type = arena_string(arena, name.start, name.length);
    } else {
        for (size_t i = 0; i < COUNT_OF(basic_types) && !type; i++)
            if (basic_types[i].code == **cursor) type = basic_types[i].name;
        *cursor += type != NULL;
        return type;
    }
    PUSH(*seen, type);
    return type;
}

/** False if the symbol does not say, as for `extern "C"`, or says it in a way not read here. */
static bool kernel_types(Arena *arena, const PtxFunction *kernel, Types *types) {
    const char *cursor = NULL;
    function_name(kernel->symbol, &cursor);
    bool is_known = cursor && !starts_with(kernel->symbol, "_ZN");
    Types seen = {0};
    while (is_known && *cursor && !equals(cursor, "v")) {
        const char *type = demangle_type(arena, &cursor, &seen);
        is_known = type != NULL;
        PUSH(*types, type);
    }
    free(seen.items);
    return is_known;
}

/** The type of `const unsigned int *name`. */
static const char *declared_type(Arena *arena, const char *parameter, const char *end) {
    const char *type = "";
    const char *last_word = NULL;
    uint32_t stars = 0;
    for (const char *at = parameter; at < end;) {
        const size_t length = strcspn(at, " *,)");
        const char *word = arena_string(arena, at, length);
        stars += *at == '*';
        at += MAX(length, 1);
        if (!length || has_word("const volatile __restrict__ struct", word)) continue;
        if (last_word) type = joined(arena, *type ? joined(arena, type, "_") : "", last_word);
        last_word = word;
    }
    for (size_t i = 0; i < COUNT_OF(basic_types); i++) {
        char *name = arena_string(arena, basic_types[i].name, strlen(basic_types[i].name));
        for (char *space = strchr(name, ' '); space; space = strchr(space, ' ')) *space = '_';
        if (equals(name, type) || has_word(basic_types[i].synonyms, type))
            type = basic_types[i].name;
    }
    while (stars--) type = pointer_to(arena, type);
    return type;
}

static void declared_types(Arena *arena, const char *declaration, Types *types) {
    for (const char *at = strchr(declaration, '(') + 1; *at && *at != ')';) {
        const char *end = at + strcspn(at, ",)");
        PUSH(*types, declared_type(arena, at, end));
        at = end + (*end == ',');
    }
}

/** 0 for a structure, whose size only the checker's arguments tell. */
static uint32_t size_of_type(const char *type) {
    if (ends_with(type, "*")) return 8;
    for (size_t i = 0; i < COUNT_OF(basic_types); i++)
        if (equals(type, basic_types[i].name)) return basic_types[i].size;
    return 0;
}

/** How the kernel differs from the declaration, to free(); NULL if it does not. */
static char *difference(const PtxFunction *kernel, const char *declaration) {
    Arena arena = {0};
    Types wanted = {0};
    Types found = {0};
    declared_types(&arena, declaration, &wanted);
    const bool has_types = kernel_types(&arena, kernel, &found) && found.count == wanted.count;
    char *how = NULL;
    if (kernel->parameters.count != wanted.count)
        how = format_string("It has %u parameters instead of %u.", kernel->parameters.count,
                            wanted.count);
    for (uint32_t i = 0; i < wanted.count && !how; i++) {
        const uint32_t size = size_of_type(wanted.items[i]);
        if (has_types && !equals(found.items[i], wanted.items[i]))
            how = format_string("Parameter %u is `%s` instead of `%s`.", i + 1, found.items[i],
                                wanted.items[i]);
        else if (size && size != kernel->parameters.items[i].size)
            how = format_string("Parameter %u is not a `%s`.", i + 1, wanted.items[i]);
    }
    free(wanted.items);
    free(found.items);
    arena_free(&arena);
    return how;
}

bool declares(const char *declaration, const char *name) {
    return starts_with(declaration, name) && declaration[strlen(name)] == '(';
}

static void report(const PtxModule *module, const PtxFunction *function, char *message, char *cause,
                   Findings *findings) {
    Finding finding = {.kind = FINDING_COMPILE_ERROR, .topic = copy_string(message)};
    finding.message = message;
    finding.cause = cause;
    if (function) {
        const PtxLocation *location = &module->locations.items[function->location];
        if (location->line)
            finding_add_place(&finding, module->files.items[location->file].path, location->line,
                              NULL, NULL);
    }
    findings_add(findings, finding);
}

static void report_missing(const PtxModule *module, const char *declaration,
                           const char *const *all_declarations, Findings *findings) {
    const PtxFunction *stranger = NULL;
    for (uint32_t i = 0; i < module->functions.count && !stranger; i++) {
        const PtxFunction *function = module->functions.items[i];
        bool is_wanted = false;
        for (const char *const *other = all_declarations; *other; other++)
            is_wanted |= declares(*other, function->name);
        if (function->is_kernel && !is_wanted) stranger = function;
    }
    Text cause = {0};
    if (stranger) text_printf(&cause, "Was it renamed to `%s`? ", stranger->name);
    text_printf(&cause, "The checker launches `__global__ void %s`.", declaration);
    report(module, stranger,
           format_string("there is no kernel `%.*s`", (int)strcspn(declaration, "("), declaration),
           text_take(&cause), findings);
}

const PtxFunction *find_kernel(const PtxModule *module, const char *declaration,
                               const char *const *all_declarations, Findings *findings) {
    const PtxFunction *kernel = NULL;
    char *how = NULL;
    for (uint32_t i = 0; i < module->functions.count && (!kernel || how); i++) {
        const PtxFunction *function = module->functions.items[i];
        if (!function->is_kernel || !function->is_defined || !declares(declaration, function->name))
            continue;
        free(how);
        kernel = function;
        how = difference(kernel, declaration);
    }
    if (!kernel)
        report_missing(module, declaration, all_declarations, findings);
    else if (how)
        report(module, kernel, format_string("the signature of `%s` has changed", kernel->name),
               format_string("%s The checker launches `__global__ void %s`.", how, declaration),
               findings);
    else if (kernel->shared_bytes > MOST_STATIC_SHARED_BYTES)
        report(module, kernel, format_string("`%s` uses too much shared memory", kernel->name),
               format_string("Its __shared__ variables take %u bytes; a GPU allows %d.",
                             kernel->shared_bytes, MOST_STATIC_SHARED_BYTES),
               findings);
    else
        return kernel;
    free(how);
    return NULL;
}
