/** @file
 * The interpreter's share of the machine: memory, stacks and calling contexts. Private.
 */
#ifndef SIM_EXEC_STATE_H
#define SIM_EXEC_STATE_H

#include "ptx/module.h"
#include "sim/sim.h"

typedef struct Context Context;
typedef struct InstructionCost InstructionCost;
typedef struct Site Site;
typedef struct ShadowPage ShadowPage;
typedef struct Watch Watch;

/** Offsets from `begin` up to `end`. It is empty unless they are in that order. */
typedef struct {
    uint64_t begin, end;
} Reach;

/** See shortcuts/claims.c. */
typedef struct {
    Reach reach;
    uint32_t operation;
    bool writes;
} Claim;

/** A buffer, a variable, or one block's copy of a shared variable. */
typedef struct {
    uint64_t address;
    uint64_t card_address; ///< Its low bits are those that it would have on a card.
    uint64_t size;
    uint8_t *bytes;
    uint8_t *undefined; ///< For each byte, its taint (see taint.h). NULL if all have a value.
    ShadowPage *shadow;
    uint8_t *cached_by; ///< For each byte, who read it through the read-only cache; or NULL.
    const char *name;
    uint32_t element_size;
    uint32_t counter;    ///< Its index in `ThreadCounts.accesses`; 0 until a launch touches it.
    uint32_t watch_bit;  ///< 0 until it is needed.
    uint64_t footprint;  ///< What it adds to the simulator's, its shadow included.
    uint64_t bytes_used; ///< Of its own, that are counted in that.
    Tally *tally;
    const SourceType *type; ///< Of a variable, or of each of a buffer's elements; or NULL.
    HostLine origin;
    Reach reach[2]; ///< Of the latest launch's reads, and its writes.
    Reach unmarked; ///< See sim_defer_marks().
    VECTOR(Claim) claims;
    uint64_t generation; ///< Counts the operations that have written it.
    Watch *watch;        ///< While a launch runs by whole warps.
    const Site *writer;  ///< Of its latest write, if such a launch made that; else NULL.
    uint32_t writer_operation;
    bool is_shared;
    bool is_buffer;
    bool has_name; ///< The name is the user's own, not one that was made up for it.
    bool is_read_only;
    bool is_unwatched; ///< Its races are not looked for.
    bool is_system_shared;
    bool needs_order;     ///< Even atomics on it race unless they are ordered.
    bool is_borrowed;     ///< `bytes` belongs to the host.
    bool is_host_visible; ///< The host writes it unseen.
    bool is_lent;         ///< `bytes` and `undefined` are another simulator's, until a write.
    bool took_undefined;  ///< A kernel has stored an undefined value in it.
    bool has_weak_cells;
    bool is_freed;
} Region;

/** A function together with the calls that lead to it. Recursion goes back to the first entry. */
struct Context {
    const PtxFunction *function;
    Context *caller;
    const Instruction *call;
    Context *next_callee;
    Site *sites;
    InstructionCost *costs; ///< While a launch is profiled.
};

typedef struct {
    const Instruction *call;
    Context *context;
    uint32_t frame;
} Caller;

/** A thread's frames, one after another. A local address holds an offset into `bytes`. */
typedef struct Stack {
    uint8_t *bytes;
    uint8_t *taint; ///< Like `Region.undefined`; NULL until the thread holds an undefined value.
    uint32_t capacity;
    VECTOR(Caller) callers;
    struct Stack *next_spare;
} Stack;

typedef struct {
    uint8_t *first_frame; ///< A thread's first frame, with the arguments in place.
    uint32_t first_frame_size;
    uint16_t *shared_index; ///< From a shared variable's number to its place in `Block.shared` + 1.
    VECTOR(Region) shared_layout;
} RunLayout;

/** See footprint.h. */
typedef struct {
    uint64_t bytes;       ///< But for clocks and the log of blocks.
    uint64_t next_review; ///< When `bytes` passes this.
    uint64_t peak;
    uint64_t claimed;       ///< From the monitor.
    uint64_t clocks_before; ///< The bytes of other simulators' clocks, on this thread.
    bool is_exceeded;
} MemoryUse;

typedef struct {
    VECTOR(Region *) regions; ///< Global memory, by address. Freed ones stay, to be named.
    VECTOR(Region *) freed_by_kernel;
    uint64_t next_address;
    uint64_t bytes_allocated;
    bool variables_exceed_memory;
    MemoryUse footprint;

    VECTOR(Site *) sites;
    Context **roots;        ///< By function number.
    uint64_t **entry_slots; ///< Likewise; see fill_frame().
    Site *host_sites[2];    ///< A read and a write.
    Stack *spare_stacks;
    uint64_t clock_reads;
    Text output;
    uint64_t bytes_printed;
} Interpreter;

#endif
