/** @file
 * Notes what could have been a signal to or from another thread, to name a race's cause. Private.
 */
#ifndef SIM_EXPLAIN_SIGNALS_H
#define SIM_EXPLAIN_SIGNALS_H

#include "sim/detect/shadow.h"

HOT void remember_signal(Signals *signals, Signal signal) {
    _Static_assert(REMEMBERED_SIGNALS == 2, "one move makes room");
    if (signals->latest[0].address != signal.address) signals->latest[1] = signals->latest[0];
    signals->latest[0] = signal;
}

/** For an atomic or volatile access. */
HOT void note_signal(const Access *access) {
    Thread *thread = access->thread;
    Block *block = thread->block;
    const Instruction *instruction = thread->pc;
    if (access->region->needs_order) return;
    Signal signal = {access->region->address + access->offset, access->site->id, block->tick,
                     thread->detect.ordering.release_tick};
    if (access->writes) {
        if (instruction->scope == SCOPE_SYSTEM && access->region->is_host_visible)
            access->sim->run.sched.has_signalled_host = true;
        signal.tick = ++block->tick;
        remember_signal(&thread->explain.sent, signal);
        remember_signal(&log_of(access->sim, block->serial)->sent, signal);
    }
    const bool is_data = instruction->opcode == OP_LOAD && !(instruction->flags & FLAG_STEERS);
    if (is_data) thread->explain.glimpsed = signal;
    if (!access->reads || instruction->d == SLOT_DISCARD || is_data) return;
    remember_signal(&thread->explain.heard, signal);
    if (!access->region->is_shared) remember_signal(&block->heard, signal);
}

#endif
