/** @file
 * Counts the memory orders and scopes that a launch uses. Private.
 */
#ifndef SIM_COUNT_ORDERS_H
#define SIM_COUNT_ORDERS_H

#include "sim/explain/describe.h"

static inline void count_occurrences(const Sim *sim, const Context *context,
                                     const Instruction *instruction, Occurrences *seen,
                                     uint32_t count) {
    if (RARELY(!seen->count)) seen->line = source_line_of(sim, context, instruction).line;
    seen->count += count;
}

/** For that many threads at a fence, or at an atomic load, store or update. */
static inline void count_order(Sim *sim, const Context *context, const Instruction *instruction,
                               uint32_t count) {
    Orders *orders = &sim->count.work.orders;
    count_occurrences(sim, context, instruction, &orders->by_scope[instruction->scope], count);
    if (!instruction->order) return;
    if (instruction->opcode == OP_FENCE) {
        count_occurrences(sim, context, instruction, &orders->fences, count);
        if (instruction->order & ORDER_SEQUENTIAL)
            count_occurrences(sim, context, instruction, &orders->sequential_fences, count);
        return;
    }
    if (instruction->order & ORDER_ACQUIRE)
        count_occurrences(sim, context, instruction, &orders->acquires, count);
    if (instruction->order & ORDER_RELEASE)
        count_occurrences(sim, context, instruction, &orders->releases, count);
}

static inline void add_occurrences(Occurrences *all, Occurrences more) {
    if (!all->count) all->line = more.line;
    all->count += more.count;
}

static inline void add_orders(Orders *all, const Orders *more) {
    for (uint32_t scope = 0; scope < SCOPE_COUNT; scope++)
        add_occurrences(&all->by_scope[scope], more->by_scope[scope]);
    add_occurrences(&all->acquires, more->acquires);
    add_occurrences(&all->releases, more->releases);
    add_occurrences(&all->fences, more->fences);
    add_occurrences(&all->sequential_fences, more->sequential_fences);
}

#endif
