/** @file
 * The source's types, as `-G` describes them. They let a finding say `queues[0].length`.
 */
#ifndef PTX_TYPES_H
#define PTX_TYPES_H

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

typedef struct SourceType SourceType;

typedef struct {
    const char *name; ///< NULL for a base class, or a member that has none.
    uint64_t offset;
    const SourceType *type;
} SourceField;

/** An array has an `element`, and a structure has `fields`. Any other type has neither. */
struct SourceType {
    uint64_t size; ///< 0 when the source leaves it open, as for `extern __shared__`.
    const SourceType *element;
    const SourceField *fields;
    uint32_t field_count;
};

/** What is left of an array when all its dimensions are taken away. NULL stays NULL. */
const SourceType *type_without_arrays(const SourceType *type);
/** Appends the way to the part that an access of `size` bytes at `offset` reaches: `[2].length`. */
void type_append_path(Text *name, const SourceType *type, uint64_t offset, uint32_t size);
/** Whether the byte at `offset` lies between the fields of a structure. */
bool type_is_padding(const SourceType *type, uint64_t offset);

#endif
