#include "sim/explain/describe.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "sim/exec/memory.h"

SourceLine source_line_in(const Sim *sim, const Operation *operation, const Context *context,
                          const Instruction *instruction) {
    const PtxModule *module = sim->module;
    SourceLine user = {0};
    SourceLine library = {0};
    for (; context; instruction = context->call, context = context->caller) {
        const PtxFunction *function = context->function;
        uint32_t index = function->locations.items[instruction - function->code.items];
        for (; index; index = module->locations.items[index].inlined_at) {
            const PtxLocation *location = &module->locations.items[index];
            const PtxFile *file = &module->files.items[location->file];
            if (file->is_library)
                library = (SourceLine){file->path, location->line, 0, true};
            else if (!user.file)
                user = (SourceLine){file->path, location->line, 0, false};
            else if (location->line != user.line && equals(file->path, user.file))
                user.caller = location->line;
        }
    }
    if (user.file) return user;
    const HostLine origin = operation->origin;
    return origin.line ? (SourceLine){origin.file, origin.line, 0, library.file != NULL} : library;
}

static void append_index(Text *text, uint32_t number, Dim3 size) {
    assert(size.x > 0 && size.y > 0);
    if (size.y == 1 && size.z == 1)
        text_printf(text, "%u", number);
    else if (size.z == 1)
        text_printf(text, "(%u,%u)", number % size.x, number / size.x);
    else
        text_printf(text, "(%u,%u,%u)", number % size.x, number / size.x % size.y,
                    number / size.x / size.y);
}

char *describe_thread(const Sim *sim, uint32_t block, uint32_t thread, bool with_block) {
    const BlockLog *log = log_of(sim, block);
    const Operation *operation = &sim->operations.items[log->operation];
    if (!operation->kernel) return copy_string(operation->actor ? operation->actor : "the host");
    return describe_numbered_thread(operation, log->number, thread, with_block);
}

char *describe_numbered_thread(const Operation *operation, uint32_t block, uint32_t thread,
                               bool with_block) {
    Text text = {0};
    text_append(&text, "thread ");
    append_index(&text, thread, operation->block);
    const Dim3 grid = operation->grid;
    if (with_block && (grid.x > 1 || grid.y > 1 || grid.z > 1)) {
        text_append(&text, " of block ");
        append_index(&text, block, grid);
    }
    return text_take(&text);
}

/** A buffer, like a shared array of open size, is a row of its type. */
static char *describe_typed_cell(const Region *region, const SourceType *type, uint64_t offset,
                                 uint32_t size) {
    Text path = {0};
    if (type->size != region->size) text_printf(&path, "[%" PRIu64 "]", offset / type->size);
    type_append_path(&path, type, offset % type->size, size);
    const bool is_pointed_to = region->is_buffer && starts_with(text_string(&path), ".");
    char *cell = format_string("%s%s%s", region->name, is_pointed_to ? "->" : "",
                               text_string(&path) + is_pointed_to);
    text_free(&path);
    const SourceType *number = type_without_arrays(type);
    if (number->field_count || size >= number->size) return cell;
    const uint64_t first = offset % number->size;
    char *part = size == 1 ? format_string("%s (byte %" PRIu64 ")", cell, first)
                           : format_string("%s (bytes %" PRIu64 "-%" PRIu64 ")", cell, first,
                                           first + size - 1);
    free(cell);
    return part;
}

char *describe_cell(const Region *region, int64_t offset, uint32_t size) {
    const SourceType *type = region->type;
    if (type && !type->size) type = type->element;
    if (type && offset >= 0 && (uint64_t)offset < region->size)
        return describe_typed_cell(region, type, (uint64_t)offset, size);
    const int64_t element = (int64_t)element_size_of(region, size);
    const int64_t index = offset >= 0 ? offset / element : -((element - 1 - offset) / element);
    if (index == 0 && region->size == (uint64_t)element) return copy_string(region->name);
    return format_string("%s[%" PRId64 "]", region->name, index);
}

const char *describe_action(const Site *site, bool wrote) {
    static const char *const atomic_actions[ATOMIC_OPERATION_COUNT] = {
        "adds atomically",        "takes an atomic minimum", "takes an atomic maximum",
        "increments atomically",  "decrements atomically",   "does an atomic AND",
        "does an atomic OR",      "does an atomic XOR",      "exchanges atomically",
        "does a compare-and-swap"};
    static const char *const actions[][2] = {
        [STRENGTH_PLAIN] = {"reads", "writes"},
        [STRENGTH_VOLATILE] = {"reads (volatile)", "writes (volatile)"},
        [STRENGTH_ATOMIC] = {"reads atomically", "writes atomically"},
    };
    if (site->instruction && site->instruction->opcode == OP_ATOMIC)
        return atomic_actions[site->instruction->mode];
    if (site->instruction && site->instruction->opcode == OP_ASYNC)
        return wrote ? "copies to it asynchronously" : "copies from it asynchronously";
    if (site->instruction && site->instruction->opcode == OP_MBARRIER)
        return wrote ? "initialises the mbarrier" : "uses the mbarrier";
    return actions[site->strength][wrote];
}

void add_place(Finding *finding, SourceLine line, const char *thread, const char *action) {
    finding_add_place(finding, line.file, line.line, thread, action);
    LAST(finding->places).caller = line.caller;
}

void add_thread_place(const Sim *sim, Finding *finding, const Thread *thread, const char *action) {
    const SourceLine line = source_line_of(sim, thread->context, thread->pc);
    char *name = describe_thread(sim, thread->block->serial, thread->index, true);
    char *in_kernel = format_string("%s of `%s`", name, sim->run.launch.kernel->name);
    add_place(finding, line, line.is_in_library ? in_kernel : name, action);
    free(in_kernel);
    free(name);
}

void add_allocation_place(Finding *finding, HostLine line) {
    if (line.line) finding_add_place(finding, line.file, line.line, NULL, "allocated here");
}

void report_finding(Sim *sim, Finding finding) {
    finding.schedule = schedule_name(sim->options.schedule);
    findings_add(&sim->explain.findings, finding);
}

Stop end_launch(Sim *sim, LaunchEnd end) {
    if (!sim->run.is_over) sim->run.end = end;
    sim->run.is_over = true;
    return STOP_ENDED;
}

static Stop refuse(Sim *sim, const Thread *thread, RefusalKind kind, char *message) {
    const SourceLine line =
        source_line_of(sim, thread ? thread->context : NULL, thread ? thread->pc : NULL);
    refusal_free(&sim->explain.refusal);
    refusal_set(&sim->explain.refusal, kind, line.file, line.line, "%s", message);
    free(message);
    return end_launch(sim, LAUNCH_REFUSED);
}

Stop refuse_launch(Sim *sim, const Thread *thread, char *message) {
    return refuse(sim, thread, REFUSAL_FEATURE, message);
}

Stop refuse_at_limit(Sim *sim, const Thread *thread, Limit limit) {
    return refuse(sim, thread, REFUSAL_LIMIT, limit_message(&sim->options.limits, limit));
}
