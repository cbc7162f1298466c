/** @file
 * CUB relies on two things that NVIDIA's cards do and PTX does not promise. They are no fault of the
 * user's, so its accesses are read as what they stand for.
 *
 * - The radix sort's blocks pass counts to each other through volatile words, as relaxed atomics.
 * - Algorithms that may work in place load their input through the read-only cache.
 */
#include "ptx/passes.h"

static bool is_in_header(const PtxModule *module, uint32_t location, const char *name) {
    const PtxFile *file = &module->files.items[module->locations.items[location].file];
    return file->is_library && ends_with(file->path, name);
}

/** Whether that header's code leads there, through the toolkit's alone. */
static bool is_called_from(const PtxModule *module, uint32_t location, const char *name) {
    for (; location && is_in_header(module, location, "");
         location = module->locations.items[location].inlined_at)
        if (is_in_header(module, location, name)) return true;
    return false;
}

void adapt_toolkit_code(const PtxModule *module, PtxFunction *function) {
    for (uint32_t i = 0; i < function->code.count; i++) {
        Instruction *access = &function->code.items[i];
        const uint32_t location = function->locations.items[i];
        if (access->opcode != OP_LOAD && access->opcode != OP_STORE) continue;
        if (access->opcode == OP_LOAD && is_in_header(module, location, "/thread_load.cuh"))
            access->flags &= (uint8_t)~FLAG_READ_ONLY;
        if (access->mode == STRENGTH_VOLATILE &&
            is_called_from(module, location, "/agent_radix_sort_onesweep.cuh"))
            access->mode = STRENGTH_ATOMIC;
    }
}
