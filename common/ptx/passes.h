/** @file
 * Passes that make decoded code faster to run. Private to this folder.
 *
 * `-G` code is mostly moves, and calls of one-line helpers. The passes remove those and nothing
 * else: every access to shared or global memory stays, in its order, with its source line.
 */
#ifndef PTX_PASSES_H
#define PTX_PASSES_H

#include "ptx/module.h"

/** Starts the function with an OP_UNSET or OP_UNSET_BYTES for each local that needs one. */
void mark_unset_locals(PtxModule *module, PtxFunction *function);
/** Gives each of the user's `kept` variables one place, and forgets the others. `shift` is the
 * number of instructions that have been put before the code since it was parsed. */
void keep_variables(const PtxModule *module, PtxFunction *function, uint32_t shift);
/** For a pass that has moved each of `old_count` instructions: moves the first `kept_count` scopes.
 */
void move_scopes(PtxFunction *function, uint32_t kept_count, const uint32_t *moved_to,
                 uint32_t old_count);
/** Replaces calls of small functions, which themselves call nothing, by their code. */
void inline_calls(PtxModule *module, PtxFunction *function);
/** Shortens chains of jumps, and drops code that cannot be reached or does nothing. */
void tidy_jumps(PtxFunction *function);
/** Orders the code so that lanes which part at a branch come together again where a card's do. */
void lay_out_blocks(PtxFunction *function);
/** It comes after lay_out_blocks(). */
void unroll_loops(PtxFunction *function);
/** Sets `forms`. It comes after lay_out_blocks(), and before slots are shared. */
void foretell_forms(PtxModule *module, PtxFunction *function);
/** Sees through moves and constants, and drops results that nothing needs. */
void simplify(PtxFunction *function);
/** Renumbers slots without gaps. With `reuse`, short-lived values share slots: that makes frames
 * small, but hides facts from simplify(), so it comes last. */
void pack_slots(PtxFunction *function, bool reuse);
/** Sets FLAG_STEERS, FLAG_GUESSES and FLAG_DATA. */
void mark_loads(PtxFunction *function);

/** For each instruction, whether a jump leads to it. To free(). */
bool *find_jump_targets(const PtxFunction *function);
/** For each instruction, the number of jump targets up to it. To free(). */
uint32_t *number_stretches(const PtxFunction *function);

typedef struct {
    uint32_t definitions;
    uint32_t uses;
    uint32_t definition; ///< The last instruction that writes it.
    uint32_t first_use;
    uint32_t last_use;
    bool is_pinned; ///< A parameter, argument or result: calls and returns use it unseen.
    bool is_kept;   ///< The copy of a kept variable: only moves write it, and nothing reads it.
    bool starts_unset;
} SlotUse;

/** One for each slot, with room for `spare` more. To free(). */
SlotUse *find_slot_uses(PtxFunction *function, uint32_t spare);

static inline bool slot_is_constant(const SlotUse *use) {
    return !use->is_pinned && !use->starts_unset && use->definitions == 0;
}

static inline bool slot_is_set_once(const SlotUse *use) {
    return !use->is_pinned && use->definitions == 1;
}

#endif
