/** @file
 * A litmus test: a few threads, each a short list of memory operations, and the states it can end
 * in.
 */
#ifndef TESTS_LITMUS_LITMUS_H
#define TESTS_LITMUS_LITMUS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/text.h"
#include "ptx/kinds.h"

enum {
    LITMUS_THREADS = 4,
    LITMUS_CELLS = 4,
    LITMUS_ACTS = 24,
    LITMUS_SLOTS = LITMUS_CELLS + LITMUS_ACTS
};

typedef enum {
    ACT_LOAD,
    ACT_STORE,
    ACT_EXCH,
    ACT_ADD,
    ACT_CAS,
    ACT_RED, ///< An add that gives no result.
    ACT_FENCE,
    ACT_BARRIER, ///< Of the block. Every thread of a test has as many, and none has a guard.
} ActKind;

typedef enum { GUARD_NONE, GUARD_EQUAL, GUARD_DIFFERENT } GuardKind;

/** Lets an act happen only if an earlier act of its thread gave, or did not give, this result. */
typedef struct {
    GuardKind kind;
    uint32_t act;
    uint32_t value;
} Guard;

/** One operation. If its guard skips it, its result is 0. */
typedef struct {
    ActKind kind;
    uint32_t thread;
    uint32_t cell;
    Scope scope;    ///< SCOPE_NONE makes a load or store plain.
    uint32_t order; ///< A set of `Order`.
    uint32_t operand;
    uint32_t expected; ///< By a CAS.
    bool is_kept;      ///< Its result is part of the final state.
    bool has_addend;   ///< The result of the earlier act `addend` is added to the operand.
    uint32_t addend;
    Guard guard;
} Act;

typedef struct {
    uint32_t thread_count;
    uint32_t block_of[LITMUS_THREADS];
    uint32_t cell_count;
    uint32_t initial[LITMUS_CELLS];
    bool is_shared[LITMUS_CELLS]; ///< Only if there is one block.
    uint32_t act_count;
    Act acts[LITMUS_ACTS]; ///< Each thread's are in program order.
} Litmus;

bool act_reads(const Act *act);
bool act_writes(const Act *act);
bool act_has_result(const Act *act);
/** `results` is indexed by act. */
bool act_is_enabled(const Act *act, const uint32_t *results);
/** What a write leaves in its cell, if it finds `old` there. */
uint32_t act_new_value(const Act *act, uint32_t old, const uint32_t *results);

/** Returns the new act's index. */
uint32_t litmus_add(Litmus *test, Act act);
/** How many barriers the act's thread has passed before it. */
uint32_t litmus_phase(const Litmus *test, uint32_t act);

/** The cells' last values, then the results that are kept, then zeros. */
typedef struct {
    uint32_t slots[LITMUS_SLOTS];
} FinalState;

/** The slot of an act's result. Given `act_count`, it is the number of slots in use. */
uint32_t litmus_slot(const Litmus *test, uint32_t act);
FinalState final_state(const Litmus *test, const uint32_t *cells, const uint32_t *results);

/** Zero is the empty set; free `items` when done. */
typedef VECTOR(FinalState) FinalStates;

bool states_have(const FinalStates *states, const FinalState *state);
void states_add(FinalStates *states, const FinalState *state);

/** These write to standard error. */
void litmus_print(const Litmus *test);
void state_print(const Litmus *test, const char *label, const FinalState *state);

#endif
