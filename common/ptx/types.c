#include "ptx/types.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

const SourceType *type_without_arrays(const SourceType *type) {
    while (type && type->element) type = type->element;
    return type;
}

static const SourceField *field_at(const SourceType *type, uint64_t offset) {
    const SourceField *found = NULL;
    for (const SourceField *field = type->fields; field < type->fields + type->field_count; field++)
        // An empty base class shares its place with the first member.
        if (offset - field->offset < field->type->size) found = field;
    return found;
}

void type_append_path(Text *name, const SourceType *type, uint64_t offset, uint32_t size) {
    if (type->element) {
        text_printf(name, "[%" PRIu64 "]", offset / type->element->size);
        type_append_path(name, type->element, offset % type->element->size, size);
        return;
    }
    const SourceField *field = field_at(type, offset);
    // Names with two underscores are a library's own, as inside `__half` and `cuda::atomic`.
    if (!field || (size >= type->size && size > field->type->size) ||
        (field->name && starts_with(field->name, "__")))
        return;
    if (field->name) text_printf(name, ".%s", field->name);
    type_append_path(name, field->type, offset - field->offset, size);
}

bool type_is_padding(const SourceType *type, uint64_t offset) {
    if (type->element) return type_is_padding(type->element, offset % type->element->size);
    if (!type->field_count) return false;
    const SourceField *field = field_at(type, offset);
    return !field || type_is_padding(field->type, offset - field->offset);
}

/** With the fewest digits, from six up, that tell it from its neighbours. */
static char *describe_float(uint64_t bits, uint32_t size) {
    float narrow = 0;
    double wide = 0;
    memcpy(&narrow, &bits, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    const bool is_narrow = size == sizeof narrow;
    for (int digits = 6;; digits++) {
        char *text = format_string("%.*g", digits, is_narrow ? (double)narrow : wide);
        if (digits == 17 || (is_narrow ? strtof(text, NULL) == narrow : strtod(text, NULL) == wide))
            return text;
        free(text);
    }
}

static char *describe_number(Encoding kind, uint32_t size, uint64_t bits) {
    const uint32_t spare = 64 - 8 * size;
    bits = bits << spare >> spare;
    switch (kind) {
    case ENCODING_SIGNED: return format_string("%" PRId64, (int64_t)(bits << spare) >> spare);
    // So large a number is most likely a mask, or fields that are packed.
    case ENCODING_UNSIGNED:
        return format_string(bits < 100000000 ? "%" PRIu64 : "0x%" PRIx64, bits);
    case ENCODING_FLOAT: return size >= sizeof(float) ? describe_float(bits, size) : NULL;
    case ENCODING_BOOL: return copy_string(bits ? "true" : "false");
    default: return NULL;
    }
}

char *type_describe_value(const SourceType *type, uint64_t offset, uint32_t size, uint64_t bits) {
    type = type_without_arrays(type);
    if (!type || !type->size || !size || size > sizeof bits) return NULL;
    offset %= type->size;
    if (!type->field_count)
        return offset == 0 && size == type->size ? describe_number(type->encoding, size, bits)
                                                 : NULL;
    const SourceField *field = field_at(type, offset);
    // `__half` and its kin keep their bits in an integer of this name.
    if (!field || (field->name && equals(field->name, "__x"))) return NULL;
    return type_describe_value(field->type, offset - field->offset, size, bits);
}
