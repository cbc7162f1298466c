/** @file
 * Carries undefined values into and out of shared and global memory, and on to the host.
 *
 * Storing one is no fault: a warm-up launch does it, and the real launch overwrites it. The byte
 * keeps its taint until it is overwritten, used by a later thread, or handed to the host.
 *
 * The host writes pinned and managed memory without telling us. So that memory starts with a
 * pattern in it, and a byte that no longer shows the pattern has been written. One byte can match
 * by chance, so it is judged together with its neighbours.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/detect/narrow.h"
#include "sim/detect/taint.h"
#include "sim/exec/memory.h"
#include "sim/explain/describe.h"

enum { WORD = 4, NEIGHBOURHOOD = 8 };

/** Negative as an integer and huge as a float, so no count, index or measurement is likely to be
 * it.
 */
static uint8_t unwritten_byte(uint64_t offset) {
    static const uint8_t pattern[WORD] = {0xC7, 0xA5, 0x9D, 0xFB};
    return pattern[offset % WORD];
}

// Large buffers are gone through eight bytes at a time, where those are all alike.
#define EIGHT_NEVER_WRITTEN (UINT64_MAX / UINT8_MAX * NEVER_WRITTEN)

static uint64_t eight_unwritten_bytes(void) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < 8; i++) bytes |= (uint64_t)unwritten_byte(i) << 8 * i;
    return bytes;
}

/** Their taints, if eight bytes start here and lie before `end`; otherwise 1, which is a mixture.
 */
static uint64_t eight_taints(const Region *region, uint64_t at, uint64_t end) {
    return at % 8 == 0 && at + 8 <= end ? load_bytes(region->undefined + at, 8) : 1;
}

void mark_unwritten(const Region *region, uint64_t offset, uint64_t size) {
    const uint64_t pattern = eight_unwritten_bytes();
    for (uint64_t i = offset; i < offset + size; i++) {
        const uint64_t taints = eight_taints(region, i, offset + size);
        if (taints == EIGHT_NEVER_WRITTEN) store_bytes(region->bytes + i, pattern, 8);
        if (!taints || taints == EIGHT_NEVER_WRITTEN)
            i += 7;
        else if (region->undefined[i] == NEVER_WRITTEN)
            region->bytes[i] = unwritten_byte(i);
    }
}

void sim_defer_marks(Sim *sim, uint64_t address, uint64_t size) {
    Region *region = nearest_region(sim, address);
    region->unmarked = (Reach){address - region->address, address - region->address + size};
}

void sim_mark_deferred(Sim *sim, uint64_t address) {
    Region *region = nearest_region(sim, address);
    const Reach unmarked = region->unmarked;
    if (region->undefined) mark_unwritten(region, unmarked.begin, unmarked.end - unmarked.begin);
    region->unmarked = (Reach){0};
}

/** `by_word` trusts the byte's own word to tell, as it can if the word is one number. */
static bool host_has_written(const Region *region, uint64_t offset, bool by_word) {
    const uint64_t first = by_word ? offset / WORD * WORD : offset - MIN(offset, NEIGHBOURHOOD);
    const uint64_t end = MIN(by_word ? first + WORD : offset + NEIGHBOURHOOD, region->size);
    for (uint64_t i = first; i < end; i++)
        if (region->bytes[i] != unwritten_byte(i)) return true;
    return false;
}

static uint8_t taint_in(const Region *region, uint64_t offset, uint32_t size) {
    const uint8_t taint = region->undefined[offset];
    if (taint != NEVER_WRITTEN || !region->is_host_visible) return taint;
    if (region->unmarked.begin <= offset && offset < region->unmarked.end) return taint;
    if (region->bytes[offset] != unwritten_byte(offset)) return 0;
    const bool by_word = size >= WORD && !is_padding(region, offset | (WORD - 1));
    return host_has_written(region, offset, by_word) ? 0 : taint;
}

void notice_host_writes(const Region *region, uint64_t offset, uint64_t size) {
    if (!region->is_host_visible || !region->undefined) return;
    const uint64_t pattern = eight_unwritten_bytes();
    for (uint64_t i = offset; i < offset + size; i++) {
        const uint64_t taints = eight_taints(region, i, offset + size);
        const bool are_written =
            taints == EIGHT_NEVER_WRITTEN && load_bytes(region->bytes + i, 8) != pattern;
        if (are_written) store_bytes(region->undefined + i, 0, 8);
        if (!taints || are_written)
            i += 7;
        else if (region->undefined[i])
            region->undefined[i] = taint_in(region, i, 1);
    }
}

bool is_still_undefined(Access access) {
    const Region *region = access.region;
    bool is_undefined = false;
    for (uint64_t i = access.offset; i < MIN(access.offset + access.size, region->size); i++) {
        const uint8_t taint = taint_in(region, i, access.size);
        if (!region->is_lent) region->undefined[i] = taint;
        is_undefined |= taint != 0;
    }
    return is_undefined;
}

void load_taint(Thread *thread, const uint8_t *from) {
    const Instruction *instruction = thread->pc;
    uint8_t taint[16] = {0};
    if (from) memcpy(taint, from, instruction->size);
    memcpy(taint_at(thread, data_offset(instruction)), taint,
           instruction->flags & FLAG_VECTOR ? instruction->size : 8);
}

/** Fills `taint` for the bytes that the access finds. True if some of them have a value. */
static bool find_taint(const Access *access, uint8_t taint[16]) {
    const Region *region = access->region;
    bool has_value = false;
    for (uint32_t i = 0; i < access->size && access->offset + i < region->size; i++) {
        const uint64_t offset = access->offset + i;
        taint[i] = access->finds_undefined ? taint_in(region, offset, access->size) : 0;
        if (taint[i] == NEVER_WRITTEN)
            taint[i] = taint_for_read(access->sim, access->thread, region, offset);
        has_value |= !taint[i];
    }
    return has_value;
}

static void leave_taint(const Access *access, const uint8_t *taint) {
    Region *region = access->region;
    const bool is_tainted = taint_among(taint, access->size);
    if (is_tainted && !region->undefined) region->undefined = allocate_padded(region->size);
    if (region->undefined) memcpy(region->undefined + access->offset, taint, access->size);
    region->took_undefined |= is_tainted;
}

/** A loop on a word that holds a narrow value carries the other bytes along, and means nothing by
 * them. It uses only those that it changes. */
static void follow_word_loop(const Access *access, const uint8_t *found) {
    for (uint32_t i = 0; i < access->size; i++)
        if ((uint8_t)((access->before ^ access->after) >> 8 * i))
            taint_use(access->sim, access->thread, found[i], "updates it atomically");
    if (access->thread->stack->taint) load_taint(access->thread, NULL);
}

static void follow_atomic(const Access *access, const uint8_t *found) {
    Sim *sim = access->sim;
    Thread *thread = access->thread;
    const Instruction *instruction = thread->pc;
    const uint8_t in_memory = taint_among(found, access->size);
    const uint8_t in_operand = slot_taint(thread, instruction->b, access->size);
    uint8_t left = in_memory && instruction->mode != ATOMIC_EXCH ? in_memory : in_operand;
    if (instruction->mode == ATOMIC_CAS) {
        taint_use(sim, thread, in_memory, "updates it atomically");
        taint_use(sim, thread, in_operand, "gives it to an atomic");
        left = slot_taint(thread, instruction->c, access->size);
    }
    uint8_t after[8];
    memset(after, derived_taint(sim, left, left ? ALL_BITS : 0, true), sizeof after);
    if (access->writes) leave_taint(access, after);
}

void follow_through_memory(Access access) {
    static const uint8_t defined[16];
    Thread *thread = access.thread;
    const bool is_followed = thread->stack->taint != NULL;
    if (!access.reads) {
        leave_taint(&access, is_followed ? taint_at(thread, data_offset(thread->pc)) : defined);
        return;
    }
    uint8_t found[16] = {0};
    const bool has_value = find_taint(&access, found);
    if (access.finds_undefined && has_value && is_word_loop(access.sim, access.site)) {
        follow_word_loop(&access, found);
        return;
    }
    if (thread->pc->opcode == OP_ATOMIC) follow_atomic(&access, found);
    if (thread->pc->d != SLOT_DISCARD || thread->pc->flags & FLAG_VECTOR) load_taint(thread, found);
}

void follow_through_copy(const Access *read, const Access *write) {
    uint8_t found[16] = {0};
    if (read && read->finds_undefined) find_taint(read, found);
    leave_taint(write, found);
}

/** The first byte from `offset` that holds an undefined result of a kernel; `end` if none does. */
static uint64_t find_result(const Sim *sim, const Region *region, uint64_t offset, uint64_t end) {
    if (!region->took_undefined || !region->undefined) return end;
    for (; offset < end; offset++) {
        const uint8_t taint = region->undefined[offset];
        if (taint && taint != NEVER_WRITTEN && !origin_of(sim, taint)->may_be_padding) break;
    }
    return offset;
}

static Finding finding_for_result(const Sim *sim, const Region *region, uint64_t offset) {
    const Origin *origin = origin_of(sim, region->undefined[offset]);
    Finding finding = finding_for_origin(origin);
    HostLine store;
    if (sim_last_writer(sim, region->address + offset, &store) && store.line != origin->line.line) {
        char *cell = describe_cell(region, (int64_t)offset, WORD);
        char *action = format_string("stores the result in %s", cell);
        finding_add_place(&finding, store.file, store.line, NULL, action);
        free(action);
        free(cell);
    }
    add_allocation_place(&finding, origin->allocated_at);
    return finding;
}

static void add_host_place(const Sim *sim, Finding *finding, const Region *region,
                           uint64_t offset) {
    const HostLine line = sim->operations.count ? LAST(sim->operations).origin : (HostLine){0};
    if (!line.line) return;
    char *cell = describe_cell(region, (int64_t)offset, WORD);
    char *action = format_string("gets %s", cell);
    finding_add_place(finding, line.file, line.line, "the host", action);
    free(action);
    free(cell);
}

static void report_gap(Sim *sim, const Region *region, uint64_t offset, Delivery delivery) {
    const SourceType *element = type_without_arrays(region->type);
    const bool is_use = delivery == DELIVERY_READ && !(element && element->field_count);
    Finding finding = {
        .kind = FINDING_UNINITIALIZED,
        .severity = is_use ? SEVERITY_ERROR : SEVERITY_NOTE,
        .variable = copy_string(region->name),
        .message =
            format_string("the host gets part of `%s` that nothing has written", region->name),
        .cause = format_string("Fresh memory holds whatever was there before. %s",
                               is_use ? "Set it first, or have a kernel write all that is read."
                                      : "That is harmless only if the host ignores that part.")};
    add_host_place(sim, &finding, region, offset);
    add_allocation_place(&finding, region->origin);
    report_finding(sim, finding);
}

bool sim_deliver(Sim *sim, uint64_t address, uint64_t size, Delivery delivery) {
    const Region *region = nearest_region(sim, address);
    if (!is_live_at(region, address, size) || !region->undefined) return false;
    const uint64_t first = address - region->address, end = first + size;
    const uint64_t result = find_result(sim, region, first, end);
    if (result < end) {
        Finding finding = finding_for_result(sim, region, result);
        add_host_place(sim, &finding, region, result);
        report_finding(sim, finding);
        sim_forget_results(sim, address);
        return true;
    }
    const SourceType *element = type_without_arrays(region->type);
    const uint32_t grain = element && element->size >= WORD ? WORD : 1;
    for (uint64_t i = first; delivery != DELIVERY_WITH_GAPS && i < end; i++) {
        const uint8_t *next = memchr(region->undefined + i, NEVER_WRITTEN, end - i);
        if (!next) break;
        i = (uint64_t)(next - region->undefined);
        if (is_padding(region, i) || !taint_in(region, i, grain)) continue;
        report_gap(sim, region, i, delivery);
        return true;
    }
    return false;
}

void report_unread_results(Sim *sim, const Region *region) {
    const uint64_t offset = find_result(sim, region, 0, region->size);
    if (offset == region->size) return;
    Finding finding = finding_for_result(sim, region, offset);
    char *cause = format_string("%s Nothing has read the result, so no harm has come of it yet.",
                                finding.cause);
    free(finding.cause);
    finding.cause = cause;
    finding.severity = SEVERITY_NOTE;
    report_finding(sim, finding);
}

void sim_note_unread_results(Sim *sim) {
    for (uint32_t i = 0; i < sim->exec.regions.count; i++)
        report_unread_results(sim, sim->exec.regions.items[i]);
}

bool sim_find_undefined(Sim *sim, uint64_t *address, uint64_t *size) {
    const Region *region = nearest_region(sim, *address);
    if (!is_live_at(region, *address, *size) || !region->undefined) return false;
    uint64_t first = *address - region->address, end = first + *size;
    for (; first < end && !taint_in(region, first, WORD); first++)
        if (end - first > 8 && !load_bytes(region->undefined + first, 8))
            first += 7;
        else if (!taint_in(region, first, 1))
            region->undefined[first] = 0;
    while (end > first && !taint_in(region, end - 1, WORD)) end--;
    *address = region->address + first;
    *size = end - first;
    return first < end;
}

void sim_forget_results(Sim *sim, uint64_t address) {
    Region *region = nearest_region(sim, address);
    if (!is_live_at(region, address, 1) || !region->took_undefined || !region->undefined) return;
    for (uint64_t i = 0; i < region->size; i++)
        if (region->undefined[i] != NEVER_WRITTEN) region->undefined[i] = 0;
    region->took_undefined = false;
}
