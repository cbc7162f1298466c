/** @file
 * Findings for accesses that miss.
 */
#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "sim/exec/memory.h"
#include "sim/explain/describe.h"
#include "sim/explain/tale.h"

/** How far a 32-bit index can take a pointer. */
#define INDEX_REACH (UINT64_C(1) << 35)

/** Further than this from a local variable, a wild index may have changed the pointer's number. */
enum { LOCAL_REACH = 1 << 16 };

static const char *action_of(const Thread *thread) {
    if (thread->pc->opcode == OP_ASYNC) return "copies asynchronously";
    if (thread->pc->opcode == OP_MBARRIER) return "uses an mbarrier";
    return describe_action(current_site(thread), thread->pc->opcode != OP_LOAD);
}

static Stop fault(Sim *sim, const Thread *thread, Finding finding, const char *cell) {
    char *action = format_string("%s%s%s", action_of(thread), *cell ? ": " : "", cell);
    add_thread_place(sim, &finding, thread, action);
    if (*cell) tell_last_steps(sim, &finding, thread, cell);
    free(action);
    report_finding(sim, finding);
    return end_launch(sim,
                      finding.kind == FINDING_MISALIGNED ? LAUNCH_MISALIGNED : LAUNCH_BAD_ADDRESS);
}

static Stop fault_bounds(Sim *sim, const Thread *thread, const Region *region, uint64_t address) {
    const int64_t offset = (int64_t)(address - region->address);
    const uint64_t element = element_size_of(region, thread->pc->size);
    char *cell = describe_cell(region, offset, thread->pc->size);
    const char *space = region->is_shared                  ? "shared"
                        : space_of(address) == SPACE_LOCAL ? "local"
                                                           : "global";
    const bool is_empty_dynamic = region->is_shared && region->size == 0;
    const Stop stop = fault(
        sim, thread,
        (Finding){
            .kind = FINDING_OUT_OF_BOUNDS,
            .variable = copy_string(region->name),
            .message = format_string("access %s of %s `%s`",
                                     offset < 0 ? "before the start" : "past the end", space,
                                     region->name),
            .cause = format_string(
                "`%s` holds %" PRIu64 " bytes (%" PRIu64 " x %" PRIu64
                "), and this access of %u bytes is at "
                "offset %" PRId64 ".%s",
                region->name, region->size, region->size / element, element, thread->pc->size,
                offset, is_empty_dynamic ? " The launch gives it no dynamic shared memory." : ""),
        },
        cell);
    free(cell);
    return stop;
}

static Stop fault_address(Sim *sim, const Thread *thread, FindingKind kind, const char *message,
                          char *cause) {
    return fault(sim, thread,
                 (Finding){.kind = kind, .message = copy_string(message), .cause = cause}, "");
}

static bool is_within(uint64_t address, uint64_t base, uint64_t reach) {
    return address - base + reach < 2 * reach;
}

/** Makes `nearest` the variable that the pointer was made from, if this frame's is nearer. */
static void consider_frame(const PtxFunction *function, uint32_t frame, uint64_t address,
                           Region *nearest) {
    for (uint32_t i = 0; i < function->addressable.count; i++) {
        const Addressable part = function->addressable.items[i];
        const uint64_t start = ptx_local_address(part.local, frame + (uint64_t)part.range.offset);
        if (part.local != ptx_local_number(address) ||
            imaxabs((int64_t)(address - start)) >= imaxabs((int64_t)(address - nearest->address)))
            continue;
        nearest->address = start;
        nearest->size = part.range.size;
    }
}

static Stop fault_outside_local(Sim *sim, const Thread *thread, uint64_t address) {
    Region variable = {0};
    consider_frame(thread->context->function, thread->frame, address, &variable);
    for (uint32_t i = 0; i < thread->stack->callers.count; i++) {
        const Caller *caller = &thread->stack->callers.items[i];
        consider_frame(caller->context->function, caller->frame, address, &variable);
    }
    if (variable.size && is_within(address, variable.address, variable.size + LOCAL_REACH)) {
        const PtxLocal *local = &sim->module->locals.items[ptx_local_number(address)];
        variable.name = local->name;
        variable.type = local->type;
    }
    if (variable.name) return fault_bounds(sim, thread, &variable, address);
    return fault_address(sim, thread, FINDING_OUT_OF_BOUNDS, "access outside a local variable",
                         copy_string("The address is in the thread's own stack, but outside "
                                     "its arrays, or in a function that has returned."));
}

Stop fault_outside(Sim *sim, const Thread *thread, uint64_t address) {
    const uint64_t local_span = (uint64_t)sim->module->locals.count << LOCAL_NUMBER_SHIFT;
    if (is_within(address, WINDOW_LOCAL, local_span + INDEX_REACH))
        return fault_outside_local(sim, thread, address);
    if (address - WINDOW_SHARED - RESERVED_SHARED_OFFSET < RESERVED_SHARED_BYTES)
        return refuse_launch(sim, thread,
                             copy_string("the simulator does not support the driver's reserved "
                                         "shared memory, which tiles of over 32 threads use"));
    if (is_within(address, WINDOW_SHARED, INDEX_REACH)) {
        const Region *shared = shared_region_near(sim, thread, address);
        if (shared) return fault_bounds(sim, thread, shared, address);
        return fault_address(sim, thread, FINDING_OUT_OF_BOUNDS, "access outside shared memory",
                             copy_string("The address is far from every shared variable: look at "
                                         "how the index is computed."));
    }
    const Region *region = nearest_region(sim, address);
    if (region && region->is_freed && region_holds(region, address, 1))
        return fault_address(sim, thread, FINDING_BAD_ADDRESS, "access to freed memory",
                             format_string("`%s` has been freed.", region->name));
    if (region && !region->is_freed &&
        is_within(address, region->address,
                  region->size + (region->address < SIM_HEAP_END ? INDEX_REACH : 4096)))
        return fault_bounds(sim, thread, region, address);
    if (address < GUARD_BYTES)
        return fault_address(sim, thread, FINDING_BAD_ADDRESS, "access through a null pointer",
                             format_string("The address is 0x%" PRIx64
                                           ": a null pointer, or a small number used as "
                                           "a pointer.",
                                           address));
    // A host address differs from run to run, and a report must not.
    const bool may_be_host = address >= SIM_HEAP_END && address >> 48 == 0;
    return fault_address(
        sim, thread, FINDING_BAD_ADDRESS, "access through a pointer that is not to device memory",
        may_be_host ? copy_string("This looks like a host address. A kernel can use only memory "
                                  "from cudaMalloc, cudaMallocManaged or cudaMallocHost.")
                    : format_string("No buffer or variable lies at or near 0x%" PRIx64
                                    ". The pointer is uninitialised, or computed wrongly.",
                                    address));
}

Stop fault_misaligned(Sim *sim, const Thread *thread, const Region *region, uint64_t address) {
    const uint32_t size = MAX(thread->pc->size, instruction_span(thread->pc));
    assert(size);
    const char *name = region ? region->name : "a local variable";
    return fault(sim, thread,
                 (Finding){
                     .kind = FINDING_MISALIGNED,
                     .variable = region ? copy_string(name) : NULL,
                     .message = format_string(
                         region ? "misaligned access to `%s`" : "misaligned access to %s", name),
                     .cause = format_string("An access of %u bytes needs an address that is a "
                                            "multiple of %u; this one is %u past such a multiple.",
                                            size, size, (uint32_t)(address % size)),
                 },
                 "");
}

Stop fault_read_only(Sim *sim, const Thread *thread, const Region *region) {
    return fault(sim, thread,
                 (Finding){.kind = FINDING_BAD_ADDRESS,
                           .variable = copy_string(region->name),
                           .message = format_string("write to read-only `%s`", region->name),
                           .cause = format_string("A kernel may only read `%s`.", region->name)},
                 "");
}

Stop fault_atomic_on_local(Sim *sim, const Thread *thread) {
    return fault_address(sim, thread, FINDING_BAD_ADDRESS, "atomic on a local variable",
                         copy_string("Atomics work on shared and global memory only. This address "
                                     "is in the thread's own stack: perhaps a copy of what the "
                                     "threads were meant to share."));
}

Stop fault_vector_atomic_on_shared(Sim *sim, const Thread *thread) {
    return fault_address(sim, thread, FINDING_BAD_ADDRESS, "vector atomic on shared memory",
                         copy_string("An atomic add on a float2 or a float4 works in global memory "
                                     "only. In shared memory, add one float at a time."));
}

/** nvcc puts a trap before an atomic that it can see is on local memory. */
static bool guards_atomic(const Thread *thread) {
    const Instruction *next = thread->pc + 1;
    while (opcode_is_pure(next->opcode)) next++;
    return next->opcode == OP_ATOMIC;
}

Stop fault_trap(Sim *sim, const Thread *thread) {
    const bool is_local_atomic = guards_atomic(thread);
    Finding finding = {
        .kind = is_local_atomic ? FINDING_BAD_ADDRESS : FINDING_WRONG_ANSWER,
        .message = copy_string(is_local_atomic ? "atomic on a local variable" : "the kernel traps"),
        .cause = copy_string("A trap stops the whole launch. It comes from __trap(), from a failed "
                             "check in a library, or from the compiler, before an atomic on a "
                             "thread's own variable or a vector atomic on shared memory."),
    };
    add_thread_place(sim, &finding, thread, "traps");
    report_finding(sim, finding);
    return end_launch(sim, LAUNCH_TRAPPED);
}
