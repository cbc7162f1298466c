/** @file
 * Stacks, calls and calling contexts.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/detect/order.h"
#include "sim/exec/footprint.h"
#include "sim/exec/thread.h"
#include "sim/explain/describe.h"
#include "sim/explain/toolkit.h"

enum { MOST_STACK_BYTES = 1 << 24 };

Site *add_site(Sim *sim, Site site) {
    site.id = sim->exec.sites.count;
    PUSH(sim->exec.sites, arena_copy(&sim->arena, &site, 1, sizeof site));
    return LAST(sim->exec.sites);
}

static Context *new_context(Sim *sim, const PtxFunction *function, Context *caller,
                            const Instruction *call) {
    if ((sim->exec.sites.count + function->site_count) >> SITE_BITS) return NULL;
    Context *context = arena_allocate(&sim->arena, 1, sizeof *context);
    context->function = function;
    context->caller = caller;
    context->call = call;
    context->sites = arena_allocate(&sim->arena, function->site_count, sizeof(Site));
    for (uint32_t i = 0; i < function->code.count; i++) {
        const Instruction *instruction = &function->code.items[i];
        if (!opcode_is_site(instruction->opcode)) continue;
        Site *site = &context->sites[instruction->site];
        *site = (Site){.id = sim->exec.sites.count, .instruction = instruction, .context = context};
        PUSH(sim->exec.sites, site);
        if (!opcode_is_access(instruction->opcode)) continue;
        site->strength = instruction->opcode == OP_ATOMIC ? STRENGTH_ATOMIC : instruction->mode;
        site->scope = instruction->scope;
        site->size = instruction->size;
        const bool is_packed = instruction->type == TYPE_F16X2 || instruction->type == TYPE_BF16X2;
        site->grain = (uint8_t)(is_packed ? 2 : type_size(instruction->type));
        site->is_cached = instruction->opcode == OP_LOAD && instruction->flags & FLAG_READ_ONLY;
        allow_for_toolkit(sim, site);
    }
    return context;
}

Context *root_context(Sim *sim, const PtxFunction *kernel) {
    if (!sim->exec.roots[kernel->number])
        sim->exec.roots[kernel->number] = new_context(sim, kernel, NULL, NULL);
    return sim->exec.roots[kernel->number];
}

Context *callee_context(Sim *sim, Context *caller, const Instruction *call,
                        const PtxFunction *callee) {
    Site *site = &caller->sites[call->site];
    for (Context *known = site->callees; known; known = known->next_callee)
        if (known->function == callee) return known;
    for (Context *outer = caller; outer; outer = outer->caller)
        if (outer->function == callee) return outer;
    Context *context = new_context(sim, callee, caller, call);
    if (!context) return NULL;
    context->next_callee = site->callees;
    return site->callees = context;
}

static const uint64_t *entry_slots(Sim *sim, const PtxFunction *function) {
    uint64_t **slots = &sim->exec.entry_slots[function->number];
    if (*slots) return *slots;
    *slots = arena_allocate(&sim->arena, frame_size_above(function), 1);
    for (uint32_t i = 0; i < function->slots.count; i++) {
        (*slots)[i] = function->slots.items[i];
        if ((*slots)[i] == SLOT_POISON)
            memset(&(*slots)[i], sim->options.unset_byte, sizeof(uint64_t));
    }
    return *slots;
}

void fill_frame(Sim *sim, uint8_t *slots, const PtxFunction *function) {
    memset(slots - function->bytes_below, sim->options.unset_byte, function->bytes_below);
    memcpy(slots, entry_slots(sim, function), frame_size_above(function));
}

static void reserve(Sim *sim, Stack *stack, uint32_t size) {
    if (size <= stack->capacity) return;
    const uint32_t capacity = MAX(size, 2 * stack->capacity);
    footprint_add(sim, stack_footprint(capacity - stack->capacity));
    stack->bytes = reallocate(stack->bytes, capacity, 1);
    if (stack->taint) stack->taint = reallocate(stack->taint, capacity, 1);
    stack->capacity = capacity;
}

void thread_begin(Sim *sim, Thread *thread) {
    Stack *stack = sim->exec.spare_stacks ? sim->exec.spare_stacks : allocate(1, sizeof *stack);
    sim->exec.spare_stacks = stack->next_spare;
    reserve(sim, stack, sim->run.exec.first_frame_size);
    memcpy(stack->bytes, sim->run.exec.first_frame, sim->run.exec.first_frame_size);
    thread->stack = stack;
}

static uint64_t hash_place(uint64_t hash, const Context *context, const Instruction *instruction) {
    return hash_combine(hash_combine(hash, context->function->number),
                        (uint64_t)(instruction - context->function->code.items));
}

uint64_t thread_state_hash(const Thread *thread) {
    uint64_t hash = hash_place(0, thread->context, thread->pc);
    for (uint32_t i = 0; i < thread->stack->callers.count; i++) {
        const Caller *caller = &thread->stack->callers.items[i];
        hash = hash_place(hash, caller->context, caller->call);
    }
    return hash_bytes(hash, thread->stack->bytes,
                      thread->frame + frame_size_above(thread->context->function));
}

void thread_release(Sim *sim, Thread *thread) {
    if (sim->run.uses & (USES_FENCE | USES_SYNCWARP)) ordering_clear(&thread->detect.ordering);
    Stack *stack = thread->stack;
    if (!stack) return;
    free(stack->taint);
    stack->taint = NULL;
    stack->callers.count = 0;
    stack->next_spare = sim->exec.spare_stacks;
    sim->exec.spare_stacks = stack;
    thread->stack = NULL;
}

void free_spare_stacks(Sim *sim) {
    while (sim->exec.spare_stacks) {
        Stack *stack = sim->exec.spare_stacks;
        sim->exec.spare_stacks = stack->next_spare;
        free(stack->bytes);
        free(stack->callers.items);
        free(stack);
    }
}

static void pass_value(Stack *stack, uint32_t to_frame, FrameRange to, uint32_t from_frame,
                       FrameRange from) {
    const int64_t to_offset = (int64_t)to_frame + to.offset;
    const int64_t from_offset = (int64_t)from_frame + from.offset;
    const uint32_t size = MIN(to.size, from.size);
    memcpy(stack->bytes + to_offset, stack->bytes + from_offset, size);
    if (!stack->taint || !size) return;
    if (to.offset >= 0) memset(stack->taint + to_offset, 0, 8);
    memcpy(stack->taint + to_offset, stack->taint + from_offset, size);
}

static Stop fault_call(Sim *sim, const Thread *thread) {
    Finding finding = {
        .kind = FINDING_BAD_ADDRESS,
        .message = copy_string("call through a pointer that is not to a device function"),
        .cause = copy_string("A kernel can call only through a pointer that was taken on the "
                             "device, and only the virtual functions of objects made there."),
    };
    add_thread_place(sim, &finding, thread, "calls");
    report_finding(sim, finding);
    return end_launch(sim, LAUNCH_BAD_ADDRESS);
}

static Stop enter(Sim *sim, Thread *thread, const PtxCall *call, const PtxFunction *callee) {
    Stack *stack = thread->stack;
    const uint32_t base = thread->frame + frame_size_above(thread->context->function);
    const uint32_t frame = base + callee->bytes_below;
    const uint32_t top = frame + frame_size_above(callee);
    if (stack->callers.count >= sim->options.limits.of[LIMIT_CALL_DEPTH])
        return refuse_at_limit(sim, thread, LIMIT_CALL_DEPTH);
    Context *context = callee_context(sim, thread->context, thread->pc, callee);
    if (!context || top > MOST_STACK_BYTES)
        return refuse_launch(sim, thread,
                             copy_string(context ? "a thread's stack grows past 16 MiB"
                                                 : "the code has over a million call paths"));
    reserve(sim, stack, top);
    if (sim->run.is_over) return STOP_ENDED;
    fill_frame(sim, stack->bytes + frame, callee);
    if (stack->taint) memset(stack->taint + base, 0, top - base);
    for (uint32_t i = 0; i < MIN(call->argument_count, callee->parameters.count); i++)
        pass_value(stack, frame, callee->parameters.items[i], thread->frame, call->arguments[i]);
    PUSH(stack->callers, (Caller){thread->pc, thread->context, thread->frame});
    thread->context = context;
    thread->frame = frame;
    thread->pc = callee->code.items;
    return STOP_NONE;
}

Stop call_function(Sim *sim, Thread *thread) {
    const PtxCall *call = &thread->context->function->calls.items[thread->pc->target];
    const PtxFunction *callee = call->callee;
    if (!callee) {
        callee = ptx_function_at(sim->module, frame_slots(thread)[thread->pc->a]);
        if (!callee) return fault_call(sim, thread);
    }
    if (callee->builtin) return call_builtin(sim, thread, call, callee->builtin);
    if (!callee->is_defined)
        return refuse_launch(
            sim, thread,
            format_string("the simulator does not support the device function `%s`", callee->name));
    return enter(sim, thread, call, callee);
}

Stop return_from_function(Sim *sim, Thread *thread) {
    Stack *stack = thread->stack;
    if (!stack->callers.count) return end_thread(sim, thread);
    const Caller caller = stack->callers.items[--stack->callers.count];
    const PtxCall *call = &caller.context->function->calls.items[caller.call->target];
    pass_value(stack, caller.frame, call->result, thread->frame, thread->context->function->result);
    thread->context = caller.context;
    thread->frame = caller.frame;
    thread->pc = caller.call + 1;
    return STOP_NONE;
}
