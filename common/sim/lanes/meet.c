/** @file
 * Where lanes or warps meet: warp operations and barriers.
 */
#include "sim/exec/arithmetic.h"
#include "sim/exec/thread.h"
#include "sim/lanes/lanes.h"

/** One for each lane, and one for "several lanes". */
enum { TAGS_PER_WARP = 64 };

bool next_tags(Lanes *engine) {
    engine->tag += TAGS_PER_WARP;
    return engine->tag < UINT32_MAX - 2 * TAGS_PER_WARP;
}

static uint32_t shuffle_rows(const Team *team, const Instruction *i, uint32_t lanes, Row *result) {
    const Row *rows = team->frame->rows;
    const uint32_t known = lanes & ~team->frame->unset[i->a];
    uint32_t unset = 0;
    FOR_EACH_LANE (lane, lanes) {
        bool in_range = false;
        const uint32_t source =
            shuffle_source(i->mode, lane, rows[i->b].of[lane], rows[i->c].of[lane], &in_range);
        result->of[lane] = (uint32_t)rows[i->a].of[source] | (uint64_t)in_range
                                                                 << WARP_PREDICATE_BIT;
        unset |= (~known >> source & 1) << lane;
    }
    return unset;
}

/** For the lanes of one mask. Gives those whose result has no value. */
static uint32_t gather(const Team *team, const Instruction *i, uint32_t lanes, Row *result) {
    if (i->mode >= WARP_SHUFFLE_UP && i->mode <= WARP_SHUFFLE_INDEX)
        return shuffle_rows(team, i, lanes, result);
    uint64_t values[SIM_WARP_SIZE];
    uint32_t ballot = 0;
    FOR_EACH_LANE (lane, lanes) {
        values[lane] = type_extend(i->type, team->frame->rows[i->a].of[lane]);
        ballot |= (uint32_t)(values[lane] & 1) << lane;
    }
    const uint32_t first = (uint32_t)__builtin_ctz(lanes);
    const uint64_t common = pool_lanes(i, values, lanes, ballot, first);
    FOR_EACH_LANE (lane, lanes)
        result->of[lane] =
            i->mode == WARP_MATCH_ANY ? pool_lanes(i, values, lanes, ballot, lane) : common;
    return team->frame->unset[i->a] & lanes ? lanes : 0;
}

bool lanes_meet(const Team *team, const Instruction *i, LaneStop *stop) {
    const LaneFrame *frame = team->frame;
    const uint64_t *masks = frame->rows[i->e].of;
    const uint32_t live = team->warp->live;
    if ((frame->unset[i->b] | frame->unset[i->c] | frame->unset[i->e]) & team->lanes)
        *stop = LANES_GIVE_UP;
    Row result = {{0}};
    uint32_t unset = 0;
    for (uint32_t left = team->lanes; left && !*stop;) {
        const uint32_t lanes = (uint32_t)masks[__builtin_ctz(left)] & live;
        if (lanes & ~team->lanes) return false;
        FOR_EACH_LANE (lane, lanes | (left & -left))
            if (((uint32_t)masks[lane] & live) != lanes || !(lanes >> lane & 1))
                *stop = LANES_GIVE_UP;
        if (!*stop) unset |= gather(team, i, lanes, &result);
        // Only a __syncwarp() of the whole warp is counted on for order.
        if (i->mode == WARP_SYNC && lanes == team->warp->lanes && !team->engine->crowd_warps &&
            !next_tags(team->engine))
            *stop = LANES_GIVE_UP;
        left &= ~lanes;
    }
    if (*stop) return false;
    team->engine->sim->count.work.warp_operations += (uint64_t)__builtin_popcount(team->lanes);
    put_row(team, i->d, &result, unset);
    return true;
}

static const Instruction *barrier_of(const LaneWarp *warp) {
    return &warp->frame->context->function->code.items[warp->frame->groups->pc];
}

LaneStop lanes_open_barrier(Lanes *engine, LaneWarp *const *warps, uint32_t count) {
    const Instruction *barrier = barrier_of(warps[0]);
    const uint64_t number = warps[0]->frame->rows[barrier->b].of[__builtin_ctz(warps[0]->live)];
    uint32_t votes = 0, voters = 0;
    for (uint32_t i = 0; i < count; i++) {
        const LaneFrame *frame = warps[i]->frame;
        if (barrier_of(warps[i]) != barrier || frame->context != warps[0]->frame->context ||
            (frame->unset[barrier->a] | frame->unset[barrier->b]) & warps[i]->live)
            return LANES_GIVE_UP;
        if (barrier->mode == BARRIER_SYNC && barrier->b == SLOT_ZERO) continue;
        FOR_EACH_LANE (lane, warps[i]->live) {
            if (frame->rows[barrier->b].of[lane] != number) return LANES_GIVE_UP;
            votes += (uint32_t)(frame->rows[barrier->a].of[lane] & 1);
            voters++;
        }
    }
    const uint64_t result = barrier_result(barrier->mode, votes, voters);
    for (uint32_t i = 0; i < count; i++) {
        LaneFrame *frame = warps[i]->frame;
        frame->groups[0] = (LaneGroup){frame->groups->pc + 1, warps[i]->live, false, 0};
        if (barrier->mode == BARRIER_SYNC) continue;
        EVERY_LANE frame->rows[barrier->d].of[lane] = result;
        frame->unset[barrier->d] = 0;
    }
    engine->sim->count.work.barriers++;
    return LANES_GO_ON;
}
