/** @file
 * Runs one warp.
 *
 * Lanes that are at one instruction form a group. The group that is earliest in the code runs,
 * until it reaches another, which it joins. So lanes that part at a branch come together again
 * after it. A value that is not set is followed as a mask of lanes, and to use one is to give up.
 */
#include "sim/count/orders.h"
#include "sim/exec/arithmetic.h"
#include "sim/exec/thread.h"
#include "sim/lanes/float_bits.h"
#include "sim/lanes/lanes.h"

#define CANONICAL_NAN UINT32_C(0x7FFFFFFF)

HOT void add_group(LaneFrame *frame, uint32_t pc, uint32_t lanes, bool is_parked) {
    for (uint32_t i = 0; i < frame->group_count; i++) {
        LaneGroup *group = &frame->groups[i];
        if (group->pc != pc) continue;
        *group = (LaneGroup){pc, group->lanes | lanes, false, 0};
        return;
    }
    frame->groups[frame->group_count++] = (LaneGroup){pc, lanes, is_parked, 0};
}

/** Lets the frame's other groups run until then. */
static void park_until(LaneFrame *frame, uint32_t pc, uint32_t lanes, double time) {
    add_group(frame, pc, lanes, true);
    for (LaneGroup *group = frame->groups; group < frame->groups + frame->group_count; group++)
        if (group->pc == pc) *group = (LaneGroup){pc, group->lanes, true, time};
}

/** Takes the earliest that can run out of the frame, and finds where the next one stands. It has no
 * lanes if all are parked. */
HOT LaneGroup take_group(LaneFrame *frame, uint32_t *next_pc) {
    LaneGroup *earliest = NULL;
    for (LaneGroup *group = frame->groups; group < frame->groups + frame->group_count; group++)
        if (!group->is_parked && (!earliest || group->pc < earliest->pc)) earliest = group;
    if (!earliest) return (LaneGroup){0};
    const LaneGroup taken = *earliest;
    *earliest = frame->groups[--frame->group_count];
    for (uint32_t i = 0; i < frame->group_count; i++)
        if (!frame->groups[i].is_parked) *next_pc = MIN(*next_pc, frame->groups[i].pc);
    return taken;
}

HOT uint64_t bits_of(float value) {
    const uint32_t word = (uint32_t)single_bits(value);
    return value == value ? word : CANONICAL_NAN;
}

WIDE_FUSED void fuse_floats(const Row *a, const Row *b, const Row *c, Row *result) {
    EVERY_LANE result->of[lane] = bits_of(
        __builtin_fmaf(single_of(a->of[lane]), single_of(b->of[lane]), single_of(c->of[lane])));
}

/** False unless it is one of the commonest. */
HOT bool compute_floats(const Instruction *i, const Row *rows, Row *d) {
    const Row *a = &rows[i->a], *b = &rows[i->b];
    if (i->type != TYPE_F32 || i->flags || i->rounding != ROUND_NEAREST) return false;
    switch (i->mode) {
    case FLOAT_ADD:
        EVERY_LANE d->of[lane] = bits_of(single_of(a->of[lane]) + single_of(b->of[lane]));
        break;
    case FLOAT_SUBTRACT:
        EVERY_LANE d->of[lane] = bits_of(single_of(a->of[lane]) - single_of(b->of[lane]));
        break;
    case FLOAT_MULTIPLY:
        EVERY_LANE d->of[lane] = bits_of(single_of(a->of[lane]) * single_of(b->of[lane]));
        break;
    case FLOAT_FUSED: fuse_floats(a, b, &rows[i->c], d); break;
    default: return false;
    }
    return true;
}

/** False for the clock, which reads differently under each schedule, unless time is kept. */
HOT bool find_special(const Team *team, Special special, Row *result) {
    const Lanes *engine = team->engine;
    if (special == SPECIAL_CLOCK) {
        EVERY_LANE result->of[lane] = (uint64_t)(team->warp->pace.now / CYCLE);
        return engine->crowd_warps;
    }
    if (special < SPECIAL_BLOCK_X) {
        *result = engine->thread_indices[team->warp->number][special];
        return true;
    }
    const bool is_of_lane = special == SPECIAL_LANE ||
                            (special >= SPECIAL_LANES_EQUAL && special <= SPECIAL_LANES_FROM);
    const uint32_t first = team->warp->number * SIM_WARP_SIZE;
    const uint64_t value =
        special_value(engine->sim, engine->block_index, engine->block_number, first, special);
    EVERY_LANE result->of[lane] = value;
    for (uint32_t lane = 1; is_of_lane && lane < SIM_WARP_SIZE; lane++)
        result->of[lane] = special_value(engine->sim, engine->block_index, engine->block_number,
                                         first + lane, special);
    return true;
}

HOT uint32_t lanes_where(const Row *predicate) {
    uint64_t lanes = 0;
    for (uint64_t lane = 0; lane < SIM_WARP_SIZE; lane++)
        lanes |= (predicate->of[lane] & 1) << lane;
    return (uint32_t)lanes;
}

HOT void shift_rows_right(const Instruction *i, const Row *a, const Row *b, Row *d) {
    if (i->type == TYPE_U32)
        EVERY_LANE d->of[lane] =
            (uint32_t)b->of[lane] < 32 ? (a->of[lane] & UINT32_MAX) >> (b->of[lane] & 31) : 0;
    else if (i->type == TYPE_S32)
        EVERY_LANE d->of[lane] =
            (uint64_t)(int64_t)((int32_t)a->of[lane] >> MIN((uint32_t)b->of[lane], 31));
    else
        for (uint32_t lane = 0; lane < SIM_WARP_SIZE; lane++)
            d->of[lane] = shift_right(i->type, a->of[lane], (uint32_t)b->of[lane]);
}

HOT void extend_row(const Row *a, uint32_t spare, Row *d) {
    const uint64_t sign = UINT64_C(1) << (63 - spare), all = UINT64_MAX >> spare;
    EVERY_LANE d->of[lane] = ((a->of[lane] & all) ^ sign) - sign;
}

/** An instruction that only computes. False if it cannot be done here. */
// NOLINTNEXTLINE(readability-function-cognitive-complexity): one flat switch is what is fast.
HOT bool compute(const Team *team, const Instruction *i) {
    const LaneFrame *frame = team->frame;
    const uint64_t *a = frame->rows[i->a].of, *b = frame->rows[i->b].of;
    const uint64_t spare = i->spare_bits;
    uint32_t unset = frame->unset[i->a] | frame->unset[i->b];
    Row scratch;
    Row *result = row_for(team, i->d, &scratch);
    uint64_t *d = result->of;
    switch (i->opcode) {
    case OP_NOTHING: return true;
    case OP_MOVE: EVERY_LANE d[lane] = a[lane]; break;
    case OP_ADD: EVERY_LANE d[lane] = a[lane] + b[lane]; break;
    case OP_SUBTRACT: EVERY_LANE d[lane] = a[lane] - b[lane]; break;
    case OP_MULTIPLY: EVERY_LANE d[lane] = a[lane] * b[lane]; break;
    case OP_AND: EVERY_LANE d[lane] = a[lane] & b[lane]; break;
    case OP_OR: EVERY_LANE d[lane] = a[lane] | b[lane]; break;
    case OP_XOR: EVERY_LANE d[lane] = a[lane] ^ b[lane]; break;
    case OP_SHIFT_LEFT:
        EVERY_LANE d[lane] = a[lane] << (b[lane] & 63) & -(uint64_t)((b[lane] & 0xFFFFFFC0) == 0);
        break;
    case OP_SHIFT_RIGHT: shift_rows_right(i, &frame->rows[i->a], &frame->rows[i->b], result); break;
    case OP_SIGN_EXTEND: extend_row(&frame->rows[i->a], i->spare_bits, result); break;
    case OP_ZERO_EXTEND: EVERY_LANE d[lane] = a[lane] & UINT64_MAX >> spare; break;
    case OP_SELECT: {
        const uint64_t *c = frame->rows[i->c].of;
        const uint32_t chosen = unset & team->lanes ? lanes_where(&frame->rows[i->c]) : 0;
        unset = (frame->unset[i->a] & chosen) | (frame->unset[i->b] & ~chosen) | frame->unset[i->c];
        EVERY_LANE d[lane] = b[lane] ^ ((a[lane] ^ b[lane]) & -(c[lane] & 1));
        break;
    }
    case OP_EQUAL: EVERY_LANE d[lane] = (a[lane] ^ b[lane]) << spare == 0; break;
    case OP_NOT_EQUAL: EVERY_LANE d[lane] = (a[lane] ^ b[lane]) << spare != 0; break;
    case OP_LESS_SIGNED:
        EVERY_LANE d[lane] = (int64_t)(a[lane] << spare) < (int64_t)(b[lane] << spare);
        break;
    case OP_AT_MOST_SIGNED:
        EVERY_LANE d[lane] = (int64_t)(a[lane] << spare) <= (int64_t)(b[lane] << spare);
        break;
    case OP_LESS_UNSIGNED: EVERY_LANE d[lane] = a[lane] << spare < b[lane] << spare; break;
    case OP_AT_MOST_UNSIGNED: EVERY_LANE d[lane] = a[lane] << spare <= b[lane] << spare; break;
    case OP_FLOAT:
    case OP_INTEGER:
    case OP_COMPARE_FLOAT:
    case OP_CONVERT:
        unset |= frame->unset[i->c] | (instruction_reads_e(i) ? frame->unset[i->e] : 0);
        if (i->opcode == OP_FLOAT && compute_floats(i, frame->rows, result)) break;
        compute_rarely(team, i, result = &scratch);
        break;
    case OP_SPECIAL:
        if (!find_special(team, i->mode, result)) return false;
        break;
    case OP_FRAME_ADDRESS:
        EVERY_LANE d[lane] = ptx_local_address(i->local, frame->base + (uint64_t)i->offset);
        break;
    case OP_GET:
        if (i->offset >= 0 || (uint32_t)i->offset % type_size(i->type)) return false;
        unset =
            get_local(team->warp, frame->base + (uint32_t)i->offset, type_size(i->type), result);
        if (type_is_signed(i->type)) extend_row(result, 64 - 8 * type_size(i->type), result);
        break;
    case OP_UNSET: frame->unset[i->d] |= team->lanes; return true;
    default: return false;
    }
    put_row(team, i->d, result, unset);
    return true;
}

static void unset_bytes(const Team *team, const Instruction *instruction) {
    const uint64_t size = team->engine->sim->module->unset.items[instruction->local].type->size;
    uint32_t *unset = team->warp->unset + (team->frame->base + (uint32_t)instruction->offset);
    for (uint64_t i = 0; i < size; i++) unset[i] |= team->lanes;
}

/** An instruction that involves more than the frame's slots. With LANES_ENDED the team has gone
 * elsewhere, or waits. */
static LaneStop run_lane_effect(const Team *team, const Instruction *i, uint32_t pc) {
    LaneFrame *frame = team->frame;
    LaneWarp *warp = team->warp;
    LaneStop stop = LANES_GO_ON;
    switch (i->opcode) {
    case OP_UNSET_BYTES: unset_bytes(team, i); return LANES_GO_ON;
    case OP_PUT:
        if (i->offset >= 0 || (uint32_t)i->offset % type_size(i->type)) return LANES_GIVE_UP;
        put_local(team, frame->base + (uint32_t)i->offset, type_size(i->type), &frame->rows[i->b],
                  frame->unset[i->b]);
        return LANES_GO_ON;
    case OP_SLEEP:
        if (!team->engine->crowd_warps) return LANES_GO_ON;
        park_until(frame, pc + 1, team->lanes, end_of_sleep(team, i));
        return LANES_ENDED;
    case OP_FENCE: // It could only add order, and none is counted on.
        team->engine->sim->count.work.fences += (uint64_t)__builtin_popcount(team->lanes);
        count_order(team->engine->sim, frame->context, i,
                    (uint32_t)__builtin_popcount(team->lanes));
        return LANES_GO_ON;
    case OP_CALL: return lanes_call(team, i) == LANES_GO_ON ? LANES_ENDED : LANES_GIVE_UP;
    case OP_RETURN:
    case OP_EXIT:
        if (i->opcode == OP_RETURN && frame->caller) return LANES_ENDED;
        warp->live &= ~team->lanes;
        for (uint32_t k = 0; k < frame->group_count; k++)
            frame->groups[k].is_parked = frame->groups[k].wakes_at > 0;
        return LANES_ENDED;
    case OP_BARRIER:
        add_group(frame, pc, team->lanes, true);
        return team->lanes == (team->engine->crowd_warps ? warp->live : warp->lanes)
                   ? LANES_AT_BARRIER
                   : LANES_ENDED;
    case OP_ACTIVE_MASK: {
        Row mask;
        EVERY_LANE mask.of[lane] = team->lanes;
        put_row(team, i->d, &mask, 0);
        return team->engine->crowd_warps ? LANES_GO_ON : LANES_GIVE_UP;
    }
    case OP_WARP:
        if (lanes_meet(team, i, &stop) || stop) return stop;
        add_group(frame, pc, team->lanes, true);
        return LANES_ENDED;
    default: return LANES_GIVE_UP;
    }
}

HOT bool may_jump(const Team *team, const Instruction *jump) {
    return !(team->frame->unset[jump->a] & team->lanes) &&
           (team->engine->steps <= team->engine->last_step || lanes_may_jump(team, jump));
}

HOT uint32_t jumping_lanes(const Team *team, const Instruction *jump) {
    if (jump->opcode == OP_JUMP) return team->lanes;
    const uint32_t holding = lanes_where(&team->frame->rows[jump->a]);
    return team->lanes & (jump->opcode == OP_JUMP_IF ? holding : ~holding);
}

HOT bool yields_lap(const Team *team, const Instruction *jump, uint32_t pc, uint32_t jumping) {
    if (jumping != team->lanes || jump->target >= pc || team->is_whole ||
        !is_idle_lap(&team->warp->pace))
        return false;
    park_until(team->frame, jump->target, jumping, team->warp->pace.now);
    return true;
}

/** True if the team stays together, and then `*pc` is where it goes on. */
HOT bool jumps_together(const Team *team, const Instruction *jump, uint32_t *pc, bool is_timed) {
    const uint32_t jumping = jumping_lanes(team, jump);
    if (is_timed && yields_lap(team, jump, *pc, jumping)) return false;
    if (jumping == team->lanes) *pc = jump->target;
    if (!jumping || jumping == team->lanes) return true;
    add_group(team->frame, jump->target, jumping, false);
    add_group(team->frame, *pc, team->lanes & ~jumping, false);
    return false;
}

/** Runs the team until it stops, parts, or comes to `next_pc`. LANES_ENDED is for all but the
 * first. */
HOT LaneStop run_team(const Team *team, uint32_t pc, uint32_t next_pc, bool is_timed) {
    LaneFrame *frame = team->frame;
    const Instruction *code = frame->context->function->code.items;
    while (pc < next_pc) {
        if (is_timed && !pace_instruction(team, &code[pc])) {
            add_group(frame, pc, team->lanes, false);
            return LANES_PAUSED;
        }
        const Instruction *i = &code[pc++];
        team->engine->steps++;
        if (opcode_is_pure(i->opcode)) {
            if (!compute(team, i)) return LANES_GIVE_UP;
        } else if (opcode_is_access(i->opcode)) {
            const LaneStop stop = lanes_access(team, i);
            if (stop) return stop;
        } else if (opcode_is_jump(i->opcode)) {
            if (!may_jump(team, i)) return LANES_GIVE_UP;
            if (!jumps_together(team, i, &pc, is_timed)) return LANES_ENDED;
        } else {
            const LaneStop stop = run_lane_effect(team, i, pc - 1);
            if (stop) return stop;
        }
    }
    add_group(frame, pc, team->lanes, false);
    return LANES_ENDED;
}

HOT LaneStop run_groups(Lanes *engine, LaneWarp *warp, bool is_timed) {
    Team team;
    team.engine = engine;
    team.warp = warp;
    for (;;) {
        team.frame = warp->frame;
        if (!team.frame->group_count && !team.frame->caller) return LANES_ENDED;
        if (!team.frame->group_count) {
            lanes_return(warp);
            continue;
        }
        uint32_t next_pc = UINT32_MAX;
        const LaneGroup group = take_group(team.frame, &next_pc);
        if (!group.lanes && is_timed && wake_groups(warp)) continue;
        if (!group.lanes) return LANES_GIVE_UP;
        team.lanes = group.lanes;
        team.is_whole = group.lanes == (team.frame->lanes & warp->live);
        if (!team.is_whole)
            for (uint64_t lane = 0; lane < SIM_WARP_SIZE; lane++)
                team.mask.of[lane] = -((uint64_t)group.lanes >> lane & 1);
        const uint64_t before = engine->steps;
        const LaneStop stop = run_team(&team, group.pc, next_pc, is_timed);
        engine->sim->run.instructions +=
            (engine->steps - before) * (uint64_t)__builtin_popcount(group.lanes);
        if (stop != LANES_ENDED) return stop;
    }
}

WIDE LaneStop run_warp(Lanes *engine, LaneWarp *warp) {
    return run_groups(engine, warp, false);
}

WIDE LaneStop run_timed_warp(Lanes *engine, LaneWarp *warp) {
    return run_groups(engine, warp, true);
}
