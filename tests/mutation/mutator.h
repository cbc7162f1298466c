/** @file
 * Makes small faults in CUDA C, one to a mutant. It knows nothing of any lab.
 */
#ifndef TESTS_MUTATION_MUTATOR_H
#define TESTS_MUTATION_MUTATOR_H

#include "base/memory.h"

typedef enum {
    OPERATOR_DROP_SYNC,    ///< A barrier or fence goes, or a memory order weakens by a step.
    OPERATOR_PLAIN_ATOMIC, ///< An atomic becomes plain accesses.
    OPERATOR_SPLIT_ATOMIC, ///< It becomes an atomic load and an atomic store, so nothing races.
    OPERATOR_NARROW_SCOPE, ///< System to device, device to block, or a block's barrier to a warp's.
    OPERATOR_REREAD,       ///< An atomic's returned value gives way to a load of its own.
    OPERATOR_SHIFT_BOUND,  ///< A comparison lets one more through, or one fewer.
    OPERATOR_SHRINK_MASK,  ///< A warp operation's mask loses lane 31.
    OPERATOR_NARROW_TYPE,  ///< A variable of 32 bits gets 16.
    OPERATOR_CAP_LOOP,     ///< A loop gives up after 1000 rounds.
    OPERATOR_FIX_ARRAY,    ///< An array holds only 2048 elements, or a shared one a quarter of its
                           ///< own.
    OPERATOR_CACHED_LOAD,  ///< Memory that may be written is read by `__ldg`.
    OPERATOR_ASK_AGAIN,    ///< `__activemask()` stands in for a mask.
    OPERATOR_COUNT
} Operator;

typedef struct {
    Operator made_by;
    uint32_t line;
    /** The operator's name, then the line as changed, without its indent or comment. The second
     * mutant with the same words ends in " #2", and so on. */
    const char *name;
    const char *source; ///< The whole file. It compiles after prelude.cuh.
} Mutant;

typedef VECTOR(Mutant) Mutants;

/** "drop-sync". */
const char *operator_name(Operator made_by);
/** All mutants of `source`. Their strings live in `arena`. As clang-format has it, a
 * comparison stands between spaces and a template's bracket does not. */
Mutants mutate(const char *source, Arena *arena);

#endif
