#include "ptx/types.h"

#include <inttypes.h>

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
