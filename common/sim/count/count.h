/** @file
 * Keeps the tallies. Private.
 */
#ifndef SIM_COUNT_COUNT_H
#define SIM_COUNT_COUNT_H

#include "sim/detect/shadow.h"
#include "sim/explain/describe.h"

void counts_begin(Sim *sim);
/** For a global region that the launch has not touched before. */
void begin_tally(Sim *sim, Region *region);
void count_thread(Sim *sim, const Thread *thread);
void count_block(Sim *sim, const Block *block);
void counts_end(Sim *sim);

// heat.c: only if `SimOptions.heat` is set.
void heat_count(Access access);
void heat_end_launch(Sim *sim);

HOT void count_one(uint64_t *count, uint32_t *first_line, const Access *access) {
    if (RARELY((*count)++ == 0)) *first_line = site_line(access->sim, access->site);
}

HOT void count_access(const Access *access, Opcode opcode) {
    Region *region = access->region;
    uint32_t *accesses = access->thread->count.accesses;
    if (RARELY(!region->is_shared && !region->counter)) begin_tally(access->sim, region);
    accesses[region->counter]++;
    if (region->counter > COUNTER_GLOBAL) accesses[COUNTER_GLOBAL]++;

    Tally *tally = region->tally;
    if (opcode == OP_LOAD) {
        count_one(&tally->loads, &tally->load_line, access);
        tally->bytes_loaded += access->size;
    } else if (opcode == OP_STORE) {
        count_one(&tally->stores, &tally->store_line, access);
        tally->bytes_stored += access->size;
    } else {
        const Instruction *instruction = access->site->instruction;
        const uint32_t operation = instruction->mode;
        const uint32_t scope = instruction->scope;
        tally->atomics++;
        if (RARELY(access->sim->options.heat)) heat_count(*access);
        count_one(&tally->atomics_by_operation[operation], &tally->line_by_operation[operation],
                  access);
        count_one(&tally->atomics_by_scope[scope], &tally->line_by_scope[scope], access);
        if (type_is_float(instruction->type)) tally->float_atomics++;
        if (!access->writes) tally->failed_cas++;
        access->sim->run.count.last_atomic = region->address + access->offset;
        access->sim->run.count.last_atomic_tally = tally;
    }
}

enum { BANK_COUNT = 32 };

/** The atomics that the lanes of one warp make in one step, numbered from 1 and listed by bank. */
typedef struct {
    uint8_t count;
    uint8_t latest_in_bank[BANK_COUNT];
    uint8_t earlier_in_bank[SIM_WARP_SIZE + 1];
    uint64_t addresses[SIM_WARP_SIZE + 1];
} WarpAtomics;

/** Adds the latest atomic, and counts its conflicts with the others. */
void count_lane_atomic(Sim *sim, WarpAtomics *step);

#endif
