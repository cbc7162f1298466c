/** @file
 * Puts one event into words.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "sim/explain/describe.h"
#include "sim/explain/story.h"

static char *describe_bits(const Site *site, uint64_t bits) {
    const union {
        uint64_t bits;
        float single;
        double wide;
    } value = {bits};
    const Type type = site->instruction->type;
    if (type == TYPE_F32) return format_string("%g", (double)value.single);
    if (type == TYPE_F64) return format_string("%g", value.wide);
    // PTX loads an int and an unsigned alike; small negative numbers are the likelier reading.
    const uint32_t size = type_size(type);
    const int64_t number = (int64_t)type_extend(size == 4 ? TYPE_S32 : type, bits);
    if (!type_is_float(type) && number > -100000000 && number < 100000000)
        return format_string("%" PRId64, number);
    return format_string("0x%" PRIx64, bits & UINT64_MAX >> (64 - 8 * size));
}

static char *describe_step(const Site *site, const Event *event) {
    static const char *const names[ATOMIC_OPERATION_COUNT] = {
        "add", "min", "max", "inc", "dec", "and", "or", "xor", "exchange", "CAS"};
    const Instruction *instruction = site->instruction;
    switch (instruction->opcode) {
    case OP_LOAD: return copy_string("load");
    case OP_STORE: return copy_string("store");
    case OP_BARRIER: return copy_string("reach a barrier");
    case OP_WARP: return copy_string("reach __syncwarp");
    case OP_FENCE: return copy_string(instruction->scope == SCOPE_BLOCK ? "block fence" : "fence");
    default: break;
    }
    if (!event->wrote) return copy_string("failed CAS");
    if (instruction->mode != ATOMIC_ADD || type_is_float(instruction->type))
        return format_string("atomic %s", names[instruction->mode]);
    char *addend = describe_bits(site, event->after - event->before);
    char *action = format_string("atomic add %s", addend);
    free(addend);
    return action;
}

char *describe_value(const Region *region, uint64_t offset, const Site *site, uint64_t bits) {
    char *typed = type_is_float(site->instruction->type)
                      ? NULL
                      : type_describe_value(region->type, offset, site->size, bits);
    return typed ? typed : describe_bits(site, bits);
}

Step describe_event(const Sim *sim, const Event *event, const Region *region) {
    const Site *site = event_site(sim, event);
    Step step = {.line = site_line(sim, site), .action = describe_step(site, event)};
    if (!region) return step;
    const uint64_t offset = event->address - region->address;
    const bool stays_undefined = event->found_undefined && site->instruction->opcode != OP_STORE &&
                                 site->instruction->mode != ATOMIC_EXCH;
    step.cell = describe_cell(region, (int64_t)offset, site->size);
    step.before = event->found_undefined ? copy_string("?")
                                         : describe_value(region, offset, site, event->before);
    if (event->wrote)
        step.after =
            stays_undefined ? copy_string("?") : describe_value(region, offset, site, event->after);
    return step;
}
