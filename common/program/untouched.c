/** @file
 * Fills fresh pinned and managed memory with the pattern by which the simulator knows it unwritten.
 *
 * A large allocation is filled only as it is used. One range in it is still untouched: its pages do
 * not exist yet, and are closed to the host. A use within that range shrinks it from the nearer
 * end.
 */
#include <string.h>

#include "base/filled.h"
#include "base/random.h"
#include "program/model.h"

/** Filling this much at a time spares the host most of its faults. */
enum { STEP_BYTES = 1 << 20 };

static void fill_pattern(const Allocation *allocation, Range range) {
    uint32_t *words = (uint32_t *)allocation->mapping + (range.address - allocation->address) / 4;
    const uint32_t pattern = allocation->pattern;
    for (uint64_t i = 0; i < range.size / 4; i++) words[i] = pattern;
    memcpy(words + range.size / 4, &pattern, range.size % 4);
}

void begin_untouched(Runtime *runtime, Allocation *allocation) {
    if (allocation->size <= SIM_MARKED_BYTES) return;
    memcpy(&allocation->pattern, allocation->mapping, sizeof allocation->pattern);
    if (allocation->size < LAZY_BYTES) {
        fill_pattern(allocation, range_of(allocation));
    } else {
        allocation->untouched = range_of(allocation);
        runtime->untouched_count++;
        sim_defer_marks(runtime->sim, allocation->address, allocation->size);
    }
}

void prepare_to_touch(Runtime *runtime, Allocation *allocation, Range range) {
    if (!allocation || !overlap(range, allocation->untouched)) return;
    Range *untouched = &allocation->untouched;
    // As offsets into it, which begins on a step.
    const uint64_t first =
        (MAX(range.address, untouched->address) - untouched->address) / STEP_BYTES * STEP_BYTES;
    const uint64_t end =
        MIN(round_up(end_of(range) - untouched->address, STEP_BYTES), untouched->size);
    const bool is_front = end <= untouched->size - first;
    const Range filled = is_front ? (Range){untouched->address, end}
                                  : (Range){untouched->address + first, untouched->size - first};
    if (!charge_allocation(runtime, allocation, filled.size)) return;
    fill_pattern(allocation, filled);
    untouched->size -= filled.size;
    if (is_front) untouched->address += filled.size;
    runtime->untouched_count -= !untouched->size;
    sim_defer_marks(runtime->sim, untouched->size ? untouched->address : allocation->address,
                    untouched->size);
    protect_anew(runtime, allocation, filled);
}

void prepare_for_launch(Runtime *runtime) {
    const Text *arguments = runtime->payload;
    // They are packed, so a pointer may be at any offset.
    for (size_t at = 0; runtime->untouched_count && at + sizeof(uint64_t) <= arguments->length;
         at++) {
        uint64_t address = 0;
        memcpy(&address, arguments->data + at, sizeof address);
        Allocation *allocation = allocation_at(runtime, address);
        if (allocation) prepare_to_touch(runtime, allocation, range_of(allocation));
    }
}

/** A kernel that came by another way may have written there, so only the simulator can fill it. */
void end_untouched(Runtime *runtime, Allocation *allocation) {
    if (!allocation->untouched.size ||
        !charge_allocation(runtime, allocation, allocation->untouched.size))
        return;
    sim_mark_deferred(runtime->sim, allocation->address);
    runtime->untouched_count--;
    protect_anew(runtime, allocation, allocation->untouched);
    allocation->untouched = (Range){0};
}

uint64_t digest_touched(const Runtime *runtime, const Allocation *allocation, Range range) {
    const Range gap = allocation->untouched;
    if (!overlap(range, gap)) return sim_digest_range(runtime->sim, range.address, range.size);
    const uint64_t before = gap.address - MIN(range.address, gap.address);
    const uint64_t after = MAX(end_of(range), end_of(gap)) - end_of(gap);
    return hash_combine(sim_digest_range(runtime->sim, range.address, before),
                        sim_digest_range(runtime->sim, end_of(gap), after));
}
