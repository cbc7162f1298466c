#include "sim/weak/sight.h"

#include "sim/exec/arithmetic.h"
#include "sim/exec/memory.h"
#include "sim/exec/thread.h"
#include "sim/explain/tale.h"
#include "sim/sched/choice.h"
#include "sim/sched/director.h"

static bool is_watched(const Run *run, Region *region) {
    return run->launch.route && !region->is_read_only &&
           run->launch.route->stage.watched & watch_bit(region);
}

static bool is_guided(const Run *run, const Thread *thread) {
    return thread->sched.is_member && !run->sched.guidance.is_over;
}

static bool take_from_turn(uint32_t *turn) {
    return *turn && (*turn)--;
}

Intent intent_of(Sim *sim, Thread *thread) {
    Intent intent = {.thread = thread, .site = current_site(thread)};
    if (!opcode_is_access(thread->pc->opcode)) return intent;
    const uint64_t address = access_address(thread);
    intent.region = space_of(address) == SPACE_SHARED ? shared_region_near(sim, thread, address)
                                                      : nearest_region(sim, address);
    intent.offset = address - intent.region->address;
    find_weak_cell(sim, &intent, true);
    return intent;
}

bool preview_access(const Intent *intent, uint64_t before, uint64_t *after) {
    const Instruction *instruction = intent->site->instruction;
    const uint64_t *slots = frame_slots(intent->thread);
    const uint64_t all = UINT64_MAX >> (64 - 8 * MIN(instruction->size, sizeof(uint64_t)));
    const bool is_swap = instruction->opcode == OP_ATOMIC && instruction->mode == ATOMIC_CAS;
    const bool writes =
        instruction->opcode != OP_LOAD && (!is_swap || before == (slots[instruction->b] & all));
    *after = !writes   ? before
             : is_swap ? slots[instruction->c] & all
             : instruction->opcode == OP_STORE
                 ? load_bytes((const uint8_t *)slots + data_offset(instruction), instruction->size)
                 : apply_atomic(instruction, intent->region->is_shared, before,
                                slots[instruction->b] & all);
    return writes;
}

/** Half of the time the newest value, so a thread that polls soon sees it. Else mostly the oldest.
 */
static uint32_t choose_lag(Sim *sim, const Intent *intent) {
    if (!has_versions(intent) || intent->site->strength == STRENGTH_PLAIN ||
        commutes_in(&sim->run, intent->site->instruction))
        return 0;
    const uint32_t lags = allowed_lags(sim, intent);
    if (lags == 1 || choose_any(sim, 2)) return 0;
    const uint32_t oldest = 31 - (uint32_t)__builtin_clz(lags);
    const uint32_t any = choose_any(sim, 2 * oldest);
    return any && lags >> any & 1 ? any : oldest;
}

bool sight_begin(Sim *sim, Sight *sight, uint32_t *turn) {
    WeakMemory *weak = &sim->run.weak;
    Intent *intent = &sight->intent;
    sight->is_watched = is_watched(&sim->run, intent->region);
    const bool is_step = sight->is_step = sight->is_watched && is_guided(&sim->run, intent->thread);
    // Once guidance is over, short turns must again be able to part threads that retry in step.
    const bool counts = is_step || weak->values == VALUES_RANDOM || sim->run.sched.guidance.is_over;
    if (counts && !take_from_turn(turn)) return false;
    if (intent->region->is_read_only) return true;
    find_weak_cell(sim, intent, sight->is_watched || intent->site->strength != STRENGTH_PLAIN);
    if (weak->values == VALUES_RANDOM && !weak->shows_newest) sight->lag = choose_lag(sim, intent);
    if (is_step) sight->lag = weak->lag;
    weak->lag = 0;
    if (sight->lag)
        store_bytes(sight->older, version_at(intent->cell, sight->lag)->value, sizeof(uint64_t));
    if (sight->lag && weak->values == VALUES_RANDOM) note_stale_read(sim, intent, sight->lag);
    return true;
}

void sight_end(const Sight *sight, Access access) {
    Sim *sim = access.sim;
    const Intent *intent = &sight->intent;
    Thread *thread = intent->thread;
    const uint64_t history =
        sight->is_watched ? key_access(sim, intent, sight->lag) : thread->weak.history;
    if (has_versions(intent)) place_access(intent, sight->lag, &access);
    thread->weak.history = history;
    if (thread->pc->order & ORDER_ACQUIRE) note_acquire(sim, thread, thread->pc->scope);
    Director *director = sim->run.sched.director;
    if (director)
        director->see(director, intent, &access);
    else if (sight->is_step)
        complete_scene(sim);
    else if (sight->is_watched && access.changes && access.site->strength != STRENGTH_PLAIN)
        note_extra_scene(sim);
}

bool pass_weak_fence(Sim *sim, Thread *thread, uint32_t *turn) {
    const bool is_step = thread->pc->order & ORDER_SEQUENTIAL && is_guided(&sim->run, thread);
    if (is_step && !take_from_turn(turn)) return false;
    weak_fence(sim, thread);
    return true;
}
