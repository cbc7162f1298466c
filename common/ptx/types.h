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

typedef enum {
    ENCODING_NONE,
    ENCODING_SIGNED,
    ENCODING_UNSIGNED,
    ENCODING_FLOAT,
    ENCODING_BOOL
} Encoding;

/** An array has an `element`, and a structure has `fields`. Any other type has neither. */
struct SourceType {
    uint64_t size; ///< 0 when the source leaves it open, as for `extern __shared__`.
    const SourceType *element;
    const SourceField *fields;
    uint32_t field_count;
    Encoding encoding; ///< ENCODING_NONE for a pointer too.
};

/** What is left of an array when all its dimensions are taken away. NULL stays NULL. */
const SourceType *type_without_arrays(const SourceType *type);
/** Appends the way to the part that an access of `size` bytes at `offset` reaches: `[2].length`. */
void type_append_path(Text *name, const SourceType *type, uint64_t offset, uint32_t size);
/** Whether the byte at `offset` lies between the fields of a structure. */
bool type_is_padding(const SourceType *type, uint64_t offset);
/** The `size` bytes at `offset`, which hold `bits`, as the source would print them: "-1", "2.5".
 * To free(). NULL if `type` is, or has no number of that size there. An offset past the end counts
 * on through a row of the type. */
char *type_describe_value(const SourceType *type, uint64_t offset, uint32_t size, uint64_t bits);

#endif
