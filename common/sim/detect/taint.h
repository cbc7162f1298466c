/** @file
 * Follows undefined values: those of unset locals, those read from memory that nothing has written,
 * and those shuffled from an absent lane. Right code may fetch one, copy it and drop it, so only
 * its use is a finding. Private.
 *
 * Each byte of a stack or a region has a taint: 0 if it has a value, NEVER_WRITTEN, or the number
 * of the Origin of its undefined value.
 */
#ifndef SIM_DETECT_TAINT_H
#define SIM_DETECT_TAINT_H

#include "sim/detect/shadow.h"

enum { NEVER_WRITTEN = 255, ALL_BITS = 0xFF };

// taint.c: through a thread's instructions.
/** The taint of the frame's byte `offset`. From here on the thread's values are followed. */
uint8_t *taint_at(Thread *thread, int64_t offset) __attribute__((returns_nonnull));
/** The first taint among `size` bytes. */
uint8_t taint_among(const uint8_t *taint, uint64_t size);
/** The first among the low `size` bytes of a slot. */
uint8_t slot_taint(const Thread *thread, uint32_t slot, uint32_t size);
void set_slot_taint(Thread *thread, uint32_t slot, uint8_t taint);
/** Runs the OP_UNSET or OP_UNSET_BYTES that the thread is at. */
void unset_local(Sim *sim, Thread *thread);
void carry_taint(Sim *sim, Thread *thread);

/** Carries taint through the instruction that the thread is about to run, accesses aside. */
HOT void taint_step(Sim *sim, Thread *thread, const Instruction *instruction) {
    uint8_t *taint = thread->stack->taint + thread->frame;
    // Most instructions work on two defined values, even in a thread that holds an undefined one.
    if (instruction->opcode < OP_INTEGER && instruction->opcode != OP_SELECT &&
        !(load_bytes(taint + 8 * (size_t)instruction->a, 8) |
          load_bytes(taint + 8 * (size_t)instruction->b, 8))) {
        store_bytes(taint + 8 * (size_t)instruction->d, 0, 8);
        return;
    }
    thread->pc = instruction;
    carry_taint(sim, thread);
}

// taint_memory.c: through loads, stores and atomics.
/** Gives the result of a load or atomic the taint of the bytes read; NULL stands for none. */
void load_taint(Thread *thread, const uint8_t *from);
/** Whether any of the bytes has no value, given that their taints say so. */
bool is_still_undefined(Access access);
/** For an access that finds undefined bytes, or whose thread holds an undefined value. */
void follow_through_memory(Access access);
/** For one piece of an asynchronous copy. `read` is NULL if it writes zeros. */
void follow_through_copy(const Access *read, const Access *write);
/** Fills host-visible bytes with the pattern whose loss shows that the host has written them. */
void mark_unwritten(const Region *region, uint64_t offset, uint64_t size);
/** Clears the taint of bytes in this range that the host has written. */
void notice_host_writes(const Region *region, uint64_t offset, uint64_t size);
/** Notes the undefined results that are in a region as it goes away. */
void report_unread_results(Sim *sim, const Region *region);

// origins.c: where each came from, and the findings.
static inline const Origin *origin_of(const Sim *sim, uint8_t taint) {
    return &sim->detect.origins.items[taint - 1];
}

/** The taint for the thread's read of never-written bytes. */
uint8_t taint_for_read(Sim *sim, const Thread *thread, const Region *region, uint64_t offset);
uint8_t taint_for_shuffle(Sim *sim, const Thread *thread, uint32_t source_lane);
/** For entry `index` of the module's `unset`; 0 if there are too many to follow. */
uint8_t taint_for_local(Sim *sim, uint32_t index);
/** The taint of a byte made from one with `taint`, of which these `bits` have no value. */
uint8_t derived_taint(Sim *sim, uint8_t taint, uint8_t bits, bool is_computed);
/** Reports that the thread, where it is now, does `use` with a value of this taint, unless 0. */
void taint_use(Sim *sim, const Thread *thread, uint8_t taint, const char *use);
/** A finding that tells where the value came from; the caller adds what became of it. */
Finding finding_for_origin(const Origin *origin);

#endif
