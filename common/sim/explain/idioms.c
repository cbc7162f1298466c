/** @file
 * The races that programmers accept, each only as far as it is harmless.
 */
#include <stdlib.h>

#include "sim/explain/toolkit.h"

/** A volatile store may land in the middle of another thread's sum, and undo it. So the other side
 * must only look at the flag, or take it whole as a lock does. */
static bool only_looks_or_takes(const Site *site, bool writes) {
    const Instruction *instruction = site->instruction;
    if (instruction->opcode == OP_LOAD)
        return site->strength == STRENGTH_ATOMIC || instruction->flags & FLAG_STEERS;
    if (instruction->opcode == OP_STORE) return false;
    return !writes || !site->detect.modifies || instruction->mode == ATOMIC_CAS ||
           instruction->mode == ATOMIC_EXCH;
}

static bool is_fenced_flag(const RacingPair *pair, const Site *writer, Record write,
                           const Site *reader, bool reader_writes) {
    const Scope needed = pair->same_block ? SCOPE_BLOCK : SCOPE_DEVICE;
    return only_looks_or_takes(reader, reader_writes) && write.fence_scope >= needed &&
           MIN(writer->scope, reader->scope) >= needed &&
           (writer->strength == STRENGTH_VOLATILE || !reader_writes);
}

/** The load can only steer its thread, and PTX counts the two accesses as relaxed atomics. */
static bool is_bare_flag(const RacingPair *pair) {
    const Site *later = pair->access->site;
    const Site *reader = pair->earlier_wrote ? later : pair->earlier;
    return reader->instruction->opcode == OP_LOAD && !(reader->instruction->flags & FLAG_DATA) &&
           pair->earlier->grain == later->grain && !pair->access->region->needs_order &&
           (pair->same_block || MIN(pair->earlier->scope, later->scope) > SCOPE_BLOCK);
}

Excuse excuse_for(const RacingPair *pair, Earlier earlier) {
    const Access *access = pair->access;
    const Site *first = pair->earlier, *second = access->site;
    if (!first->instruction || !second->instruction) return EXCUSE_NONE;
    if (earlier == EARLIER_SAME_VALUE) return EXCUSE_SAME_VALUE;
    if (is_work_in_place(pair)) return EXCUSE_IN_PLACE;
    if (MIN(first->strength, second->strength) != STRENGTH_VOLATILE ||
        pair->record.block < access->sim->detect.first_block)
        return EXCUSE_NONE;
    // `volatile` makes a read fetch the value afresh. It does nothing to hold a write back.
    if (first->strength == second->strength && !access->writes && lacks_only_acquire(pair))
        return EXCUSE_VOLATILE_DATA;
    if ((pair->earlier_wrote &&
         is_fenced_flag(pair, first, pair->record, second, access->writes)) ||
        (access->writes &&
         is_fenced_flag(pair, second, access->record, first, pair->earlier_wrote)))
        return EXCUSE_FENCED_FLAG;
    return is_bare_flag(pair) ? EXCUSE_BARE_FLAG : EXCUSE_NONE;
}

void excuse_finding(Finding *finding, Excuse excuse) {
    static const struct {
        Idiom idiom;
        const char *cause;
    } excuses[] = {
        [EXCUSE_SAME_VALUE] = {IDIOM_SAME_VALUE,
                               "The threads all store the same value, so their order does not "
                               "matter."},
        [EXCUSE_VOLATILE_DATA] = {IDIOM_VOLATILE_DATA,
                                  "The writer fenced, but the reader relies on `volatile` in place "
                                  "of a fence after it reads the flag. That works on today's GPUs; "
                                  "only the fence guarantees it."},
        [EXCUSE_FENCED_FLAG] = {IDIOM_VOLATILE_FLAG,
                                "A volatile flag, written after a fence, works on today's GPUs. An "
                                "atomic says the same in a way that the language guarantees."},
        [EXCUSE_BARE_FLAG] = {IDIOM_VOLATILE_FLAG,
                              "A volatile flag that guards no other data works on today's GPUs: a "
                              "thread may only see it late. An atomic says the same in a way that "
                              "the language guarantees."},
        [EXCUSE_IN_PLACE] =
            {IDIOM_NONE,
             "Both accesses are NVIDIA's own, in an algorithm that writes over its input. That "
             "works on its cards, provided that the algorithm's reference allows it in place."},
        [EXCUSE_CAS_GUESS] = {IDIOM_CAS_GUESS,
                              "This read only gives a compare-and-swap its guess. A stale value "
                              "just makes the CAS fail, so the read itself does no harm."},
    };
    finding->severity = SEVERITY_NOTE;
    finding->idiom = excuses[excuse].idiom;
    free(finding->cause);
    finding->cause = copy_string(excuses[excuse].cause);
}
