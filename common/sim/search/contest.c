/** @file
 * Finds the variables at which the order of threads can matter. Only those are worth a switch.
 *
 * They are the variables of races, and those in which two threads make strong accesses to one cell
 * and something changes, unless all are of one commuting kind. Plain accesses that do not race are
 * ordered by the strong ones.
 */
#include <stdlib.h>

#include "sim/search/explorer.h"

enum { MOST_TOUCHES = 1 << 20, MOST_RACES = 256 };

void contest_restart(Contest *contest) {
    contest->cells.count = contest->touches.count = contest->races.count = contest->raced = 0;
    contest->has_extra = false;
}

static uint8_t commuting_operation(const Run *run, const Instruction *instruction) {
    return commutes_in(run, instruction) ? instruction->mode : ATOMIC_OPERATION_COUNT;
}

void contest_see(Contest *contest, const Intent *intent, const Access *access) {
    const uint64_t thread = number_in_grid(access->sim, intent->thread);
    if (contest->keeps_touches)
        contest->roles[thread] |= UINT64_C(1) << (hash_combine(0, access->site->id) >> 58);
    if (access->site->strength == STRENGTH_PLAIN || intent->region->is_read_only) return;
    contest->has_extra |= !intent->cell;
    if (!intent->cell) return;

    const uint32_t number = intent->cell->number;
    while (contest->cells.count <= number) PUSH(contest->cells, (CellUse){0});
    CellUse *use = &contest->cells.items[number];
    const uint8_t operation = commuting_operation(&access->sim->run, access->site->instruction);
    if (!use->watch_bit)
        *use = (CellUse){thread, watch_bit(intent->region), operation, false, false, false};
    if (operation != use->operation) use->operation = ATOMIC_OPERATION_COUNT;
    use->has_other_thread |= thread != use->first_thread;
    // A write of the same value still decides which release a reader acquires.
    use->has_change |= access->changes || (access->writes && access->sim->run.uses & USES_FENCE);
    use->has_extra |= !intent->thread->sched.is_member;
    if (contest->keeps_touches && contest->touches.count < MOST_TOUCHES)
        PUSH(contest->touches, (Touch){thread, number, access->changes});
}

static bool is_member(const Sim *sim, uint64_t thread) {
    const Stage *stage = &sim->run.launch.route->stage;
    for (uint32_t i = 0; i < stage->cast_count; i++)
        if (stage->cast[i] == thread) return true;
    return false;
}

void contest_see_race(Contest *contest, const Access *access, Record earlier) {
    const Sim *sim = access->sim;
    const Clash clash = {
        {record_number(sim, earlier.block, earlier.thread), number_in_grid(sim, access->thread)}};
    contest->raced |= watch_bit(access->region);
    contest->has_extra |= !is_member(sim, clash.threads[0]) || !is_member(sim, clash.threads[1]);
    if (contest->keeps_touches && contest->races.count < MOST_RACES) PUSH(contest->races, clash);
}

bool is_contested(const Contest *contest, uint32_t cell) {
    const CellUse *use = &contest->cells.items[cell];
    return use->has_other_thread && use->has_change &&
           (contest->counts_commuting || use->operation == ATOMIC_OPERATION_COUNT);
}

uint32_t contest_variables(Contest *contest) {
    uint32_t bits = contest->raced;
    for (uint32_t i = 0; i < contest->cells.count; i++) {
        if (!is_contested(contest, i)) continue;
        bits |= contest->cells.items[i].watch_bit;
        contest->has_extra |= contest->cells.items[i].has_extra;
    }
    return bits;
}

void contest_free(Contest *contest) {
    free(contest->cells.items);
    free(contest->touches.items);
    free(contest->races.items);
    free(contest->roles);
}
