/** @file
 * Running one thread. Private.
 */
#ifndef SIM_EXEC_THREAD_H
#define SIM_EXEC_THREAD_H

#include "sim/machine.h"

/** How far a thread may run: it stops just before an access or a backward jump beyond these. */
typedef struct {
    uint32_t accesses;
    uint32_t laps;
} Turn;

/** Recursion can go on for ever with no backward jump, so a turn this long also ends at a call. */
enum { LONG_TURN_INSTRUCTIONS = 1 << 20 };

// execute.c
Stop run_thread(Sim *sim, Thread *thread, Turn turn);
uint64_t special_value(Sim *sim, const uint32_t block_index[3], uint64_t block, uint32_t thread,
                       Special special);

// access.c
/** Of the access at `thread->pc`. */
HOT uint64_t access_address(const Thread *thread) {
    const Instruction *instruction = thread->pc;
    const uint64_t address = frame_slots(thread)[instruction->a] + (uint64_t)instruction->offset;
    return instruction->space == SPACE_SHARED ? WINDOW_SHARED + (uint32_t)address : address;
}

/** Whether the CAS at `thread->pc` would find what it expects. */
bool swap_would_succeed(const Sim *sim, const Thread *thread);

// calls.c
Site *add_site(Sim *sim, Site site);
/** NULL if there are too many sites. */
Context *root_context(Sim *sim, const PtxFunction *kernel);
/** Likewise. */
Context *callee_context(Sim *sim, Context *caller, const Instruction *call,
                        const PtxFunction *callee);
/** Writes a function's frame as it is on entry, around its slot 0. */
void fill_frame(Sim *sim, uint8_t *slots, const PtxFunction *function);
void thread_begin(Sim *sim, Thread *thread);
/** Equal for a thread that has come round to the same place with the same values. */
uint64_t thread_state_hash(const Thread *thread);
/** Gives back what the thread holds. */
void thread_release(Sim *sim, Thread *thread);
void free_spare_stacks(Sim *sim);
/** These act at `thread->pc`, and leave it at the next instruction to run. */
Stop call_function(Sim *sim, Thread *thread);
Stop return_from_function(Sim *sim, Thread *thread);

// builtins.c
Stop call_builtin(Sim *sim, Thread *thread, const PtxCall *call, Builtin builtin);

// barrier.c: a waiting thread stays at its instruction until the last one to arrive moves it on.
Stop arrive_at_barrier(Sim *sim, Thread *thread);
Stop end_thread(Sim *sim, Thread *thread);
uint64_t barrier_result(BarrierMode mode, uint32_t votes, uint32_t voters);

// warp.c
/** The lane that a shuffle with the operands `b` and `c` reads. */
uint32_t shuffle_source(WarpMode mode, uint32_t lane, uint64_t b, uint64_t c, bool *in_range);
/** A lane's result of any other warp operation. `ballot` has the values' lowest bits. */
uint64_t pool_lanes(const Instruction *instruction, const uint64_t *values, uint32_t lanes,
                    uint32_t ballot, uint32_t lane);
Stop arrive_at_warp_operation(Sim *sim, Thread *thread);
/** Completes the warp's operations that were waiting only for lanes that have ended. */
void retry_warp_operations(Sim *sim, Block *block, uint32_t warp);

static inline void thread_resume(Thread *thread) {
    thread->pc++;
    thread->sched.is_before_event = false;
    warp_of(thread)->runnable |= lane_bit(thread);
}

#endif
