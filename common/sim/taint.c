#include "sim/taint.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "sim/describe.h"

uint8_t *taint_at(Thread *thread, int64_t offset) {
    Stack *stack = thread->stack;
    if (!stack->taint) stack->taint = allocate(stack->capacity, 1);
    assert(stack->taint && thread->frame + offset >= 0);
    return stack->taint + thread->frame + offset;
}

uint8_t taint_among(const uint8_t *taint, uint64_t size) {
    for (uint64_t i = 0; i < size; i++)
        if (taint[i]) return taint[i];
    return 0;
}

uint8_t slot_taint(const Thread *thread, uint32_t slot) {
    const uint8_t *taint = thread->stack->taint;
    if (!taint) return 0;
    taint += thread->frame + (size_t)slot * 8;
    return load_bytes(taint, 8) ? taint_among(taint, 8) : 0;
}

void set_slot_taint(Thread *thread, uint32_t slot, uint8_t taint) {
    if (taint || thread->stack->taint) memset(taint_at(thread, (int64_t)slot * 8), taint, 8);
}

static uint8_t find_origin(const Sim *sim, const Origin *wanted) {
    for (uint32_t i = 0; i < sim->origins.count; i++) {
        const Origin *origin = &sim->origins.items[i];
        if (origin->site == wanted->site && origin->variable == wanted->variable &&
            origin->may_be_padding == wanted->may_be_padding)
            return (uint8_t)(i + 1);
    }
    // With every number taken, the use is still reported, though under an earlier read.
    return sim->origins.count == NEVER_WRITTEN - 1 ? NEVER_WRITTEN - 1 : 0;
}

static uint8_t add_origin(Sim *sim, Origin origin) {
    PUSH(sim->origins, origin);
    return (uint8_t)sim->origins.count;
}

static const char *name_thread(Sim *sim, const Thread *thread) {
    return arena_take(&sim->arena,
                      describe_thread(sim, thread->block->serial, thread->index, true));
}

uint8_t taint_for_read(Sim *sim, const Thread *thread, const Region *region, uint64_t offset) {
    const uint64_t word = offset / 8 * 8;
    Origin origin = {
        .site = current_site(thread),
        .variable = region->name,
        .allocated_at = region->origin,
        .is_shared = region->is_shared,
        .may_be_padding = region->undefined[word] == 0 && region->size % 2 == 0,
    };
    const uint8_t known = find_origin(sim, &origin);
    if (known) return known;
    origin.what =
        arena_take(&sim->arena, describe_cell(region, (int64_t)offset, origin.site->size));
    origin.thread = name_thread(sim, thread);
    return add_origin(sim, origin);
}

uint8_t taint_for_shuffle(Sim *sim, const Thread *thread, uint32_t source_lane) {
    Origin origin = {.site = current_site(thread)};
    const uint8_t known = find_origin(sim, &origin);
    if (known) return known;
    origin.what = arena_take(&sim->arena, format_string("lane %u", source_lane));
    origin.thread = name_thread(sim, thread);
    return add_origin(sim, origin);
}

/** Nothing computes with padding, so a value that goes into arithmetic was none. */
static uint8_t computed_from(Sim *sim, uint8_t taint) {
    if (!taint || !sim->origins.items[taint - 1].may_be_padding) return taint;
    Origin origin = sim->origins.items[taint - 1];
    origin.may_be_padding = false;
    const uint8_t known = find_origin(sim, &origin);
    return known ? known : add_origin(sim, origin);
}

static void describe_origin(const Origin *origin, Finding *finding, Text *action) {
    if (!origin->variable) {
        finding->kind = FINDING_WARP_MASK;
        finding->message = copy_string("a shuffle reads from a lane that takes no part");
        finding->cause = format_string(
            "The value from %s is undefined: that lane is not in the mask, has returned, or does "
            "not exist. Keep every lane in the shuffle, with a neutral value if it has no work, or "
            "ignore what comes from absent lanes.",
            origin->what);
        text_printf(action, "reads from %s", origin->what);
        return;
    }
    finding->kind = FINDING_UNINITIALIZED;
    finding->variable = copy_string(origin->variable);
    finding->message = format_string("%s `%s` is used before anything is written to it",
                                     origin->is_shared ? "shared" : "global", origin->variable);
    finding->cause = copy_string(
        origin->is_shared
            ? "Shared memory does not start as zero: it holds what an earlier block left there."
            : "Fresh device memory is not zero: it holds what was there before.");
    text_printf(action, "reads %s", origin->what);
}

void taint_use(Sim *sim, const Thread *thread, uint8_t taint, const char *use) {
    if (!taint) return;
    Origin *origin = &sim->origins.items[taint - 1];
    if (origin->is_reported) return;
    origin->is_reported = true;

    Finding finding = {0};
    Text action = {0};
    describe_origin(origin, &finding, &action);
    const SourceLine read = source_line_of(sim, origin->site->context, origin->site->instruction);
    const bool is_same_line = read.line == source_line_of(sim, thread->context, thread->pc).line;
    if (is_same_line) text_printf(&action, " and %s", use);
    add_place(&finding, read, origin->thread, text_string(&action));
    if (!is_same_line) add_thread_place(sim, &finding, thread, use);
    if (origin->allocated_at.line)
        finding_add_place(&finding, origin->allocated_at.file, origin->allocated_at.line, NULL,
                          "allocated here");
    text_free(&action);
    report_finding(sim, finding);
}

static void copy_taint(Thread *thread, uint32_t to_slot, const uint8_t *from, uint32_t size) {
    uint8_t bytes[8] = {0};
    memcpy(bytes, from, size);
    memcpy(taint_at(thread, (int64_t)to_slot * 8), bytes, 8);
}

static uint8_t operand_taint(const Thread *thread, const Instruction *instruction) {
    const uint32_t slots[] = {instruction->a, instruction->b, instruction->c,
                              instruction_reads_e(instruction) ? instruction->e : SLOT_ZERO};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        const uint8_t taint = slot_taint(thread, slots[i]);
        if (taint) return taint;
    }
    return 0;
}

/** Zero bits, or a zero factor, make the other operand irrelevant. */
static bool is_masked_out(const Thread *thread, const Instruction *instruction) {
    const uint64_t *slots = frame_slots(thread);
    return (instruction->opcode == OP_AND || instruction->opcode == OP_MULTIPLY) &&
           ((!slot_taint(thread, instruction->a) && slots[instruction->a] == 0) ||
            (!slot_taint(thread, instruction->b) && slots[instruction->b] == 0));
}

void taint_step(Sim *sim, Thread *thread) {
    const Instruction *instruction = thread->pc;
    const uint32_t d = instruction->d;
    const uint8_t *a = taint_at(thread, (int64_t)instruction->a * 8);
    switch (instruction->opcode) {
    case OP_MOVE: copy_taint(thread, d, a, 8); return;
    case OP_SIGN_EXTEND:
    case OP_ZERO_EXTEND: copy_taint(thread, d, a, 8U - instruction->spare_bits / 8U); return;
    case OP_SHIFT_RIGHT: {
        // Taking the upper bytes of a word is a copy too.
        const uint32_t amount = (uint32_t)frame_slots(thread)[instruction->b];
        const uint32_t size = type_size(instruction->type);
        if (amount % 8 || amount / 8 >= size || slot_taint(thread, instruction->b)) break;
        copy_taint(thread, d, a + amount / 8, size - amount / 8);
        return;
    }
    case OP_GET:
        copy_taint(thread, d, taint_at(thread, instruction->offset), type_size(instruction->type));
        return;
    case OP_PUT:
        memcpy(taint_at(thread, instruction->offset), taint_at(thread, (int64_t)instruction->b * 8),
               type_size(instruction->type));
        return;
    case OP_SELECT:
        if (slot_taint(thread, instruction->c)) break;
        if (!(frame_slots(thread)[instruction->c] & 1))
            a = taint_at(thread, (int64_t)instruction->b * 8);
        copy_taint(thread, d, a, 8);
        return;
    case OP_JUMP_IF:
    case OP_JUMP_UNLESS:
    case OP_BARRIER:
        taint_use(sim, thread, slot_taint(thread, instruction->a), "decides by it");
        return;
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC:
    case OP_CALL:
        taint_use(sim, thread, slot_taint(thread, instruction->a), "makes an address from it");
        return;
    case OP_ACTIVE_MASK: set_slot_taint(thread, d, 0); return;
    default: break;
    }
    if (!opcode_is_pure(instruction->opcode)) return;
    const uint8_t taint = operand_taint(thread, instruction);
    set_slot_taint(thread, d,
                   taint && !is_masked_out(thread, instruction) ? computed_from(sim, taint) : 0);
}
