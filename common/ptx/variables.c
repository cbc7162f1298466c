#include "ptx/variables.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN_BYTES = 32, MOST_SHOWN_ELEMENTS = 4 };

typedef struct {
    uint8_t unset_byte;
    void (*take)(void *context, const char *name, const char *value);
    void *context;
} Listener;

static bool is_unset(const Listener *listener, const uint8_t *bytes, uint64_t size) {
    for (uint64_t i = 0; i < size; i++)
        if (bytes[i] != listener->unset_byte) return false;
    return true;
}

static void list_number(const Listener *listener, const char *name, const SourceType *type,
                        const uint8_t *bytes) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, MIN(type->size, sizeof bits));
    char *value = type_describe_value(type, 0, (uint32_t)type->size, bits);
    if (value) listener->take(listener->context, name, value);
    free(value);
}

static void list_parts(const Listener *listener, const char *name, const SourceType *type,
                       const uint8_t *bytes) {
    if (type->encoding != ENCODING_NONE && !is_unset(listener, bytes, type->size))
        list_number(listener, name, type, bytes);
    const uint64_t elements = type->element ? type->size / type->element->size : 0;
    for (uint64_t i = 0; i < elements && elements <= MOST_SHOWN_ELEMENTS; i++) {
        char *part = format_string("%s[%u]", name, (uint32_t)i);
        list_parts(listener, part, type->element, bytes + i * type->element->size);
        free(part);
    }
    for (uint32_t i = 0; i < type->field_count; i++) {
        const SourceField *field = &type->fields[i];
        // Libraries start the names of their own members with an underscore.
        if ((field->name && *field->name == '_') || field->offset > type->size ||
            field->type->size > type->size - field->offset)
            continue;
        char *part = field->name ? format_string("%s.%s", name, field->name) : copy_string(name);
        list_parts(listener, part, field->type, bytes + field->offset);
        free(part);
    }
}

static bool is_in_scope(const KeptVariable *variable, uint32_t position) {
    return position >= variable->scope.begin && position < variable->scope.end;
}

/** Inner variables come later in the list. */
static bool is_hidden(const PtxFunction *function, uint32_t index, uint32_t position) {
    const KeptVariable *kept = function->kept.items;
    for (uint32_t i = index + 1; i < function->kept.count; i++)
        if (is_in_scope(&kept[i], position) &&
            equals(kept[i].declared.name, kept[index].declared.name))
            return true;
    return false;
}

void ptx_list_variables(const PtxFunction *function, const Instruction *at, const uint8_t *slots,
                        uint8_t unset_byte,
                        void (*take)(void *context, const char *name, const char *value),
                        void *context) {
    const Listener listener = {unset_byte, take, context};
    const uint32_t position = (uint32_t)(at - function->code.items);
    for (uint32_t i = 0; i < function->kept.count; i++) {
        if (!is_in_scope(&function->kept.items[i], position) || is_hidden(function, i, position))
            continue;
        const PtxDeclared *variable = &function->kept.items[i].declared;
        const uint8_t *bytes = slots + variable->offset;
        if (variable->offset < 0 && variable->type->size <= MOST_SHOWN_BYTES)
            list_parts(&listener, variable->name, variable->type, bytes);
        else if (variable->offset > 0 && !is_unset(&listener, bytes, sizeof(uint64_t)))
            list_number(&listener, variable->name, variable->type, bytes);
    }
}
