/** @file
 * The device functions that the driver provides: printf, assert, malloc and free.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/detect/taint.h"
#include "sim/exec/arithmetic.h"
#include "sim/exec/memory.h"
#include "sim/exec/thread.h"
#include "sim/explain/describe.h"

enum { MOST_STRING_BYTES = 1 << 16, MOST_FIELD_WIDTH = 4096 };

static const uint8_t *bytes_at(const Sim *sim, const Thread *thread, uint64_t address,
                               uint32_t size) {
    const Space space = space_of(address);
    if (space == SPACE_LOCAL) return local_bytes(thread, address, size);
    const Region *region = space == SPACE_SHARED ? shared_region_near(sim, thread, address)
                                                 : nearest_region(sim, address);
    if (!is_live_at(region, address, size)) return NULL;
    return region->bytes + (address - region->address);
}

/** To free(). It ends early where memory does. */
static char *read_string(const Sim *sim, const Thread *thread, uint64_t address) {
    Text text = {0};
    const uint8_t *byte = bytes_at(sim, thread, address, 1);
    if (!byte) return copy_string("(null)");
    for (; byte && *byte && text.length < MOST_STRING_BYTES;
         byte = bytes_at(sim, thread, ++address, 1))
        text_append_char(&text, (char)*byte);
    return text_take(&text);
}

/** printf's arguments, which lie in a buffer, each aligned to its size. */
typedef struct {
    Sim *sim;
    Thread *thread;
    uint64_t next;
    uint32_t count;
} Values;

static uint64_t next_value(Values *values, uint32_t size) {
    const Thread *thread = values->thread;
    const uint64_t address = round_up(values->next, size);
    const uint8_t *bytes = bytes_at(values->sim, thread, address, size);
    values->next = address + size;
    values->count++;
    if (bytes && thread->stack->taint && space_of(address) == SPACE_LOCAL)
        taint_use(values->sim, thread,
                  taint_among(thread->stack->taint + ptx_stack_offset(address), size), "prints it");
    return bytes ? load_bytes(bytes, size) : 0;
}

/** Copies a width or precision, given in digits or by a star, to `specification`. */
static const char *take_width(const char *format, Values *values, Text *specification) {
    char *end = NULL;
    int64_t width = 0;
    if (*format == '*') {
        width = (int32_t)next_value(values, 4);
        format++;
    } else if (*format >= '0' && *format <= '9') {
        width = strtol(format, &end, 10);
        format = end;
    } else {
        return format;
    }
    text_printf(specification, "%d", (int)MAX(MIN(width, MOST_FIELD_WIDTH), -MOST_FIELD_WIDTH));
    return format;
}

/** Prints the conversion that follows a `%`, and gives what comes after it. The format handed to
 * the C library is built here from known parts only. */
static const char *print_conversion(Text *output, const char *format, Values *values) {
    Text specification = {0};
    const char *start = format;
    const size_t flags = strspn(format, "-+ #0");
    text_printf(&specification, "%%%.*s", (int)flags, format);
    format = take_width(format + flags, values, &specification);
    if (*format == '.') {
        text_append_char(&specification, '.');
        format = take_width(format + 1, values, &specification);
    }
    const size_t modifiers = strspn(format, "hlzjt");
    const bool is_long = modifiers && *format != 'h';
    const char conversion = format[modifiers];
    const bool is_integer = conversion && strchr("diuxXo", conversion);
    if (is_integer && modifiers)
        text_append(&specification, is_long ? "ll" : modifiers == 1 ? "h" : "hh");
    text_append_char(&specification, conversion);

    const char *built = text_string(&specification);
    if (is_integer && is_long) {
        text_printf(output, built, (long long)next_value(values, 8));
    } else if (is_integer || conversion == 'c') {
        text_printf(output, built, (int)next_value(values, 4));
    } else if (conversion && strchr("fFeEgGaA", conversion)) {
        text_printf(output, built, float_value(TYPE_F64, next_value(values, 8), false));
    } else if (conversion == 's') {
        char *string = read_string(values->sim, values->thread, next_value(values, 8));
        text_printf(output, built, string);
        free(string);
    } else if (conversion == 'p') {
        text_printf(output, "0x%llx", (unsigned long long)next_value(values, 8));
    } else {
        const size_t length = (size_t)(format - start) + modifiers + (conversion != '\0');
        text_printf(output, "%%%.*s", conversion == '%' ? 0 : (int)length, start);
    }
    text_free(&specification);
    return format + modifiers + (conversion != '\0');
}

static uint64_t print(Sim *sim, Thread *thread, uint64_t format_address, uint64_t buffer) {
    char *format = read_string(sim, thread, format_address);
    Values values = {sim, thread, buffer, 0};
    const size_t length_before = sim->exec.output.length;
    for (const char *rest = format; *rest;) {
        const size_t plain = strcspn(rest, "%");
        text_append_bytes(&sim->exec.output, rest, plain);
        rest += plain;
        if (*rest) rest = print_conversion(&sim->exec.output, rest + 1, &values);
    }
    free(format);
    sim->exec.bytes_printed += sim->exec.output.length - length_before;
    if (sim->exec.bytes_printed > sim->options.limits.of[LIMIT_OUTPUT])
        refuse_at_limit(sim, thread, LIMIT_OUTPUT);
    return values.count;
}

static void fail_assertion(Sim *sim, const Thread *thread, uint64_t condition_address) {
    char *condition = read_string(sim, thread, condition_address);
    Finding finding = {.kind = FINDING_WRONG_ANSWER,
                       .message = format_string("assertion `%s` failed", condition)};
    add_thread_place(sim, &finding, thread, "fails the assertion");
    report_finding(sim, finding);
    free(condition);
    end_launch(sim, LAUNCH_ASSERTED);
}

static uint64_t allocate_on_device(Sim *sim, const Thread *thread, uint64_t size) {
    const SourceLine line = source_line_of(sim, thread->context, thread->pc);
    return sim_allocate(sim, &(SimAllocation){.size = size, .origin = {line.file, line.line}});
}

static void free_on_device(Sim *sim, const Thread *thread, uint64_t address) {
    if (!address || sim_free(sim, address)) return;
    Finding finding = {.kind = FINDING_BAD_ADDRESS,
                       .message = copy_string("free() of memory that is not allocated")};
    add_thread_place(sim, &finding, thread, "frees");
    report_finding(sim, finding);
    end_launch(sim, LAUNCH_BAD_ADDRESS);
}

Stop call_builtin(Sim *sim, Thread *thread, const PtxCall *call, Builtin builtin) {
    uint8_t *frame = (uint8_t *)frame_slots(thread);
    uint64_t arguments[2] = {0};
    for (uint32_t i = 0; i < MIN(call->argument_count, 2); i++)
        arguments[i] = load_bytes(frame + call->arguments[i].offset, 8);
    uint64_t result = 0;
    switch (builtin) {
    case BUILTIN_PRINTF: result = print(sim, thread, arguments[0], arguments[1]); break;
    case BUILTIN_ASSERT: fail_assertion(sim, thread, arguments[0]); break;
    case BUILTIN_MALLOC: result = allocate_on_device(sim, thread, arguments[0]); break;
    default: free_on_device(sim, thread, arguments[0]); break;
    }
    if (sim->run.is_over) return STOP_ENDED;
    if (call->result.size) store_bytes(frame + call->result.offset, result, 8);
    if (call->result.offset > 0) set_slot_taint(thread, (uint32_t)call->result.offset / 8, 0);
    thread->pc++;
    return STOP_NONE;
}
