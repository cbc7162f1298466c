/** @file
 * Keeps the tallies. Private.
 */
#ifndef SIM_COUNT_COUNT_H
#define SIM_COUNT_COUNT_H

#include "sim/count/orders.h"
#include "sim/count/traffic.h"
#include "sim/detect/shadow.h"
#include "sim/explain/describe.h"

void counts_begin(Sim *sim);
/** For a global region that the launch has not touched before. */
void begin_tally(Sim *sim, Region *region);
void count_thread(Sim *sim, const Thread *thread);
/** `accesses` has a count for each counter. */
void count_block_accesses(Sim *sim, const uint64_t *accesses);
/** Adds those of a simulator that has run later blocks of the launch, on copies of the regions. */
void counts_add(Sim *sim, const Sim *other);
void counts_end(Sim *sim);

/** An asynchronous copy counts as a load. */
static inline AccessKind access_kind(const Instruction *instruction) {
    return opcode_is_access(instruction->opcode) ? (AccessKind)(instruction->opcode - OP_LOAD)
                                                 : ACCESS_LOAD;
}

/** For one failed CAS, or several. */
void count_failed_cas(Sim *sim, Site *site, const Region *region, uint32_t count);

/** The access that some lanes of a warp make together. */
typedef struct {
    Site *site;
    const Region *region; ///< Of the first lane. It has a tally.
    uint32_t lanes;
    const uint64_t *addresses;
    uint64_t block; ///< Any number that tells the launch's blocks apart.
    uint32_t multiprocessor;
    double now;
} WarpAccess;

// requests.c: only if `SimOptions.counts_traffic` is set.
/** In a profile, it gives the time of the answer. */
double count_warp_access(Sim *sim, const WarpAccess *access);
/** For a thread that has been taken out of its warp's step. */
void count_lone_access(const Access *access);

/** Each has one for every AccessKind. */
void add_traffic(Traffic *sums, const Traffic *more);
void add_request(Traffic *sums, const WarpRequest *request);

// placement.c
void place_on_card(Sim *sim, Region *region);
void remove_from_card(Sim *sim, const Region *region);

// heat.c: only if `SimOptions.heat` is set.
void heat_count(Access access);
void heat_end_launch(Sim *sim);

HOT void count_at(const Sim *sim, const Site *site, uint64_t *count, uint32_t *first_line,
                  uint32_t more) {
    if (RARELY(*count == 0)) *first_line = site_line(sim, site);
    *count += more;
}

/** For that many accesses at the site. */
HOT void count_in_tally(const Sim *sim, Tally *tally, const Site *site, Opcode opcode,
                        uint32_t count) {
    if (opcode == OP_LOAD) {
        count_at(sim, site, &tally->loads, &tally->load_line, count);
        tally->bytes_loaded += (uint64_t)site->size * count;
    } else if (opcode == OP_STORE) {
        count_at(sim, site, &tally->stores, &tally->store_line, count);
        tally->bytes_stored += (uint64_t)site->size * count;
    } else {
        const uint32_t operation = site->instruction->mode, scope = site->scope;
        tally->atomics += count;
        count_at(sim, site, &tally->atomics_by_operation[operation],
                 &tally->line_by_operation[operation], count);
        count_at(sim, site, &tally->atomics_by_scope[scope], &tally->line_by_scope[scope], count);
        if (type_is_float(site->instruction->type)) tally->float_atomics += count;
    }
}

HOT void extend_reach(Region *region, Opcode opcode, uint64_t begin, uint64_t end) {
    Reach *reads = &region->reach[false], *writes = &region->reach[true];
    if (opcode != OP_STORE) *reads = (Reach){MIN(reads->begin, begin), MAX(reads->end, end)};
    if (opcode != OP_LOAD) *writes = (Reach){MIN(writes->begin, begin), MAX(writes->end, end)};
}

HOT void count_access(const Access *access, Opcode opcode) {
    Region *region = access->region;
    uint32_t *accesses = access->thread->count.accesses;
    if (RARELY(!region->is_shared && !region->counter)) begin_tally(access->sim, region);
    if (!region->is_shared)
        extend_reach(region, opcode, access->offset,
                     MIN(access->offset + access->size, region->size));
    if (opcode == OP_ATOMIC && RARELY(access->sim->options.heat)) heat_count(*access);
    if (opcode == OP_ATOMIC && RARELY(!instruction_span(access->site->instruction))) return;
    accesses[region->counter]++;
    if (region->counter > COUNTER_GLOBAL) accesses[COUNTER_GLOBAL]++;
    count_in_tally(access->sim, region->tally, access->site, opcode, 1);
    if (RARELY(access->sim->options.counts_traffic && !access->sim->run.sched.lockstep_lanes))
        count_lone_access(access);
    if (opcode == OP_ATOMIC || RARELY(access->site->strength == STRENGTH_ATOMIC))
        count_order(access->sim, access->site->context, access->site->instruction, 1);
    if (opcode != OP_ATOMIC) return;
    if (!access->writes) count_failed_cas(access->sim, access->site, region, 1);
}

#endif
