/** @file
 * Sets the student's `__constant__` variables.
 */
#include <inttypes.h>

#include "check/session.h"

/** The one in constant memory if there is such a one, or else any of that name, or NULL. */
static const PtxVariable *variable_named(const PtxModule *module, const char *name) {
    const PtxVariable *found = NULL;
    for (uint32_t i = 0; i < module->variables.count; i++) {
        const PtxVariable *variable = &module->variables.items[i];
        if (!variable->is_defined || !equals(variable->name, name)) continue;
        if (variable->space == SPACE_CONSTANT) return variable;
        found = variable;
    }
    return found;
}

/** Why it will not do, to free(); NULL if it will. */
static char *describe_misfit(const PtxVariable *variable, const char *name, uint64_t size) {
    if (!variable) return format_string("there is no `__constant__` variable `%s`", name);
    if (variable->space != SPACE_CONSTANT) return format_string("`%s` is not `__constant__`", name);
    if (variable->size >= size) return NULL;
    return format_string("`%s` is too small, with %" PRIu64 " bytes", name, variable->size);
}

bool check_constant(Check *check, const char *name, const void *values, size_t count,
                    size_t element_size) {
    if (!check->description || !check->device)
        checker_fault("it sets `%s` outside a case of a lab of kernels", name);
    const uint64_t size = count * element_size;
    const PtxVariable *variable = variable_named(check->module, name);
    char *misfit = describe_misfit(variable, name, size);
    if (!misfit) {
        check->device->write_variable(check->device, variable, values, size);
        return true;
    }
    for (uint32_t i = 0; i < check->item_count; i++) session_fail(check, i, copy_string(misfit));
    check->has_unfinished_launch = true;
    findings_add(&check->evidence->findings,
                 (Finding){.kind = FINDING_COMPILE_ERROR,
                           .message = misfit,
                           .cause = format_string("The checker copies %zu values of %zu bytes "
                                                  "each into it. Declare it as the starter does.",
                                                  count, element_size),
                           .topic = copy_string(misfit)});
    return false;
}
