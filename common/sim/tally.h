/** @file
 * What the simulator counts during a launch. Checkers judge cost by these, never by a clock.
 */
#ifndef SIM_TALLY_H
#define SIM_TALLY_H

#include <stdint.h>

#include "ptx/kinds.h"

typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC, ACCESS_KIND_COUNT } AccessKind;

/** Accesses as a card's counters see them: a warp at a time, in the machine code that ptxas makes.
 * `./lab profile` shows the same counts. */
typedef struct {
    uint64_t requests; ///< One for each warp that runs the instruction.
    uint64_t lanes;    ///< Those that took part in them.
    uint64_t pieces;   ///< Sectors of global memory, or wavefronts of shared memory.
    uint64_t fewest;   ///< The fewest pieces that such requests could need.
    uint64_t bytes_used;
} Traffic;

/** The accesses of one launch to one buffer, or to all of global or shared memory. */
typedef struct {
    uint64_t loads;  ///< Load instructions, of any width; atomic and volatile loads too.
    uint64_t stores; ///< Store instructions, likewise.
    uint64_t bytes_loaded;
    uint64_t bytes_stored;
    uint64_t atomics; ///< Read-modify-write instructions; a failed CAS counts too, a vector once.
    uint64_t atomics_by_operation[ATOMIC_OPERATION_COUNT];
    uint64_t atomics_by_scope[SCOPE_COUNT];
    uint64_t float_atomics;   ///< Atomics that do floating-point arithmetic.
    uint64_t failed_cas;      ///< CAS instructions that found another value than they expected.
    uint64_t hottest_address; ///< The most atomics that went to one address.
    Traffic traffic[ACCESS_KIND_COUNT]; ///< Under the `warp` schedule only.
    /** Atomics that met another lane of their warp in the same bank, at another address. Shared
     * memory under the `warp` schedule only. */
    uint64_t bank_conflicts;
    /** Atomics that met another lane of their warp at the same address. `warp` schedule only. */
    uint64_t lane_collisions;
    uint64_t threads;        ///< How many threads made any access.
    uint64_t busiest_thread; ///< The most accesses that one thread made.
    uint64_t blocks;         ///< How many blocks made any access.
    uint64_t busiest_block;  ///< The most accesses that one block made.
    /** Source lines for messages, 0 if there was no such access: the first of each kind. */
    uint32_t load_line;
    uint32_t store_line;
    uint32_t line_by_operation[ATOMIC_OPERATION_COUNT];
    uint32_t line_by_scope[SCOPE_COUNT];
} Tally;

/** What makes a launch hard. See check_under(). */
typedef enum {
    HARDSHIP_NONE,
    HARDSHIP_SIZE,       ///< Only its size.
    HARDSHIP_CROWD,      ///< Its size, with threads that take turns at every access.
    HARDSHIP_LOST_SWAPS, ///< One thread loses its compare-and-swap to every other that can win.
    HARDSHIP_PAUSES, ///< One thread stops until the others have ended, or have waited very long.
    HARDSHIP_NAPS,   ///< A few threads sleep before their swaps, and wake if the word comes back.
} Hardship;

/** What a hardship has come to. */
typedef struct {
    uint64_t lost_swaps;
    uint64_t lost_in_a_row; ///< By one thread.
    bool was_paused;        ///< False if the thread ended before its pause.
    bool was_blocked;       ///< Others were still waiting for it when it went on.
    uint64_t polls;         ///< How often each of them looked.
    bool has_word_returned; ///< The pause ended for that: see `wakes_on_return`.
    uint32_t pause_line;
    uint32_t wait_line; ///< 0 if unknown.
} Hardships;

/** How often something ran, and the source line where it first did; 0 if it never did. */
typedef struct {
    uint64_t count;
    uint32_t line;
} Occurrences;

/** The memory orders and scopes of one launch, as the PTX has them. There a `seq_cst` access is a
 * sequential fence and then a weaker access. */
typedef struct {
    Occurrences by_scope[SCOPE_COUNT]; ///< Fences, and atomic loads, stores and updates.
    Occurrences acquires; ///< Accesses that acquire. An `acq_rel` one is in the next as well.
    Occurrences releases;
    Occurrences fences;
    Occurrences
        sequential_fences; ///< Those of the fences that are `seq_cst`, as `__threadfence()` is.
} Orders;

/** The work of one launch. */
typedef struct {
    Tally global; ///< All buffers and `__device__` variables together.
    Tally shared; ///< All `__shared__` variables together.
    uint64_t instructions;
    uint64_t barriers;        ///< Block barriers passed, once for each block.
    uint64_t fences;          ///< Fence instructions.
    uint64_t warp_operations; ///< Shuffles, votes, matches and `__syncwarp`, once for each lane.
    Orders orders;
    Hardships hardships;
} Work;

#endif
