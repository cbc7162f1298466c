/** @file
 * Follows every way that a thread can take through a function, on trends in place of values. It
 * runs nothing, and changes nothing in the simulator. Private.
 */
#ifndef SIM_FORESEE_FLOW_H
#define SIM_FORESEE_FLOW_H

#include "sim/foresee/trend.h"
#include "sim/machine.h"

enum { MOST_PREMISES = 16 };

/** Bytes that are taken to keep their value, until some write is found that could change them. */
typedef struct {
    Space space; ///< For SPACE_LOCAL, `address` is an offset into the suspect's stack.
    uint64_t address;
    uint32_t size;
    bool is_refuted;
} Premise;

/** What all the flows share that go into one proof. */
typedef struct {
    Sim *sim;
    const Thread *suspect; ///< The thread that the proof is about. Only its reads make premises.
    bool trusts_memory;    ///< Otherwise only its own frame and constant memory do.
    bool is_alone;
    Premise premises[MOST_PREMISES];
    uint32_t premise_count;
    uint32_t refutations;
    const Instruction *loop; ///< The backward jump of the latest loop that was shown to hold.
    int64_t budget;          ///< In steps. Once it is spent, every flow goes astray.
} LoopInquiry;

/** One frame of a thread, and the instruction that it goes on from. */
typedef struct {
    const Thread *thread;
    const PtxFunction *function;
    uint32_t frame;
    uint32_t position;
    bool is_anyone; ///< It stands for every thread that has not started.
} Standpoint;

#define NO_HEADER UINT32_MAX

typedef struct {
    Trend *slots;              ///< On coming to the header, to free(); NULL if no way leads there.
    uint64_t shortest;         ///< The fewest instructions on such a way.
    const Instruction *widest; ///< Of the backward jumps that are taken; or NULL.
    bool goes_astray; ///< Some way ends the thread, leaves the function, or is not understood.
    bool may_overrun; ///< An address that moves with the laps may leave its variable.
} Arrival;

/** The frame's slots as they are now, to free(). */
Trend *flow_start(const Standpoint *from);
/** Follows each way from `from->position` until it comes to `header`, as in laps 0 to `laps`. The
 * writes that it meets refute premises. */
Arrival flow_to(LoopInquiry *inquiry, const Standpoint *from, const Trend *slots, uint32_t header,
                uint64_t laps);

// effects.c
/** One instruction's share of a flow. */
typedef struct {
    LoopInquiry *inquiry;
    const Standpoint *from;
    uint64_t laps;
    Trend *slots;
    Arrival arrival;
} Flow;

/** Applies an instruction that is no jump to `flow->slots`. False if the way goes no further. */
bool flow_through(Flow *flow, const Instruction *instruction);
void refute_shared_premises(LoopInquiry *inquiry);

#endif
