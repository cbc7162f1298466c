#include "ptx/module.h"

#include <stdlib.h>

PtxModule *ptx_create(void) {
    PtxModule *module = allocate(1, sizeof *module);
    PUSH(module->files, (PtxFile){.path = "", .is_library = true});
    PUSH(module->locations, (PtxLocation){0});
    PUSH(module->locals, (PtxLocal){0});
    module->shared_count = DYNAMIC_SHARED_NUMBER + 1;
    return module;
}

PtxModule *ptx_create_twin(const PtxModule *twin) {
    PtxModule *module = ptx_create();
    module->twin = twin;
    module->variable_bytes = twin->variable_bytes;
    while (module->by_address.count < twin->by_address.count) PUSH(module->by_address, NULL);
    return module;
}

void ptx_destroy(PtxModule *module) {
    if (!module) return;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const PtxFunction *function = module->functions.items[i];
        free(function->parameters.items);
        free(function->arguments.items);
        free(function->declared.items);
        free(function->kept.items);
        free(function->stays.items);
        free(function->addressable.items);
        free(function->code.items);
        free(function->locations.items);
        free(function->calls.items);
        free(function->slots.items);
        free(function->shared_variables.items);
    }
    free(module->functions.items);
    free(module->variables.items);
    free(module->by_address.items);
    free(module->locals.items);
    free(module->unset.items);
    free(module->files.items);
    free(module->locations.items);
    free(module->refusals.items);
    arena_free(&module->arena);
    free(module);
}

bool ptx_is_toolkits(const PtxModule *module, const PtxFunction *function) {
    return function->location &&
           module->files.items[module->locations.items[function->location].file].is_library;
}

PtxFunction *ptx_find_function(const PtxModule *module, uint32_t unit, const char *symbol) {
    PtxFunction *found = NULL;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        PtxFunction *function = module->functions.items[i];
        if (!function->is_defined || !equals(function->symbol, symbol)) continue;
        if (function->unit == unit) return function;
        if (function->is_public) found = function;
    }
    return found;
}

const PtxVariable *ptx_find_variable(const PtxModule *module, uint32_t unit, const char *symbol) {
    const PtxVariable *found = NULL;
    for (uint32_t i = 0; i < module->variables.count; i++) {
        const PtxVariable *variable = &module->variables.items[i];
        if (!variable->is_defined || !equals(variable->symbol, symbol)) continue;
        if (variable->unit == unit) return variable;
        if (variable->is_public) found = variable;
    }
    return found;
}

void ptx_add_addressable(PtxFunction *function, Addressable part) {
    for (uint32_t i = 0; i < function->addressable.count; i++) {
        const Addressable known = function->addressable.items[i];
        if (known.local == part.local && known.range.offset == part.range.offset &&
            known.range.size >= part.range.size)
            return;
    }
    PUSH(function->addressable, part);
}

bool ptx_is_addressable(const PtxFunction *function, uint32_t local, int64_t offset,
                        uint32_t size) {
    for (uint32_t i = 0; i < function->addressable.count; i++) {
        const Addressable part = function->addressable.items[i];
        if (part.local == local && offset >= part.range.offset &&
            offset + size <= (int64_t)part.range.offset + part.range.size)
            return true;
    }
    return false;
}
