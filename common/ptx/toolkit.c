/** @file
 * CUB relies on two things that NVIDIA's cards do and PTX does not promise. They are no fault of
 * the user's, so its accesses are read as what they stand for.
 *
 * - The radix sort's blocks pass counts to each other through volatile words, as relaxed atomics.
 * - Algorithms that may work in place load their input through the read-only cache.
 */
#include <string.h>

#include "ptx/passes.h"

static bool is_in_header(const PtxModule *module, uint32_t location, const char *name) {
    const PtxFile *file = &module->files.items[module->locations.items[location].file];
    return file->is_library && ends_with(file->path, name);
}

void adapt_toolkit_code(const PtxModule *module, PtxFunction *function) {
    const bool is_radix_sort =
        is_in_header(module, function->location, ".cuh") && strstr(function->symbol, "Onesweep");
    for (uint32_t i = 0; i < function->code.count; i++) {
        Instruction *access = &function->code.items[i];
        const uint32_t location = function->locations.items[i];
        if (access->opcode != OP_LOAD && access->opcode != OP_STORE) continue;
        if (access->opcode == OP_LOAD && is_in_header(module, location, "/thread_load.cuh"))
            access->flags &= (uint8_t)~FLAG_READ_ONLY;
        if (is_radix_sort && access->mode == STRENGTH_VOLATILE) access->mode = STRENGTH_ATOMIC;
    }
}
