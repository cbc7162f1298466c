/** @file
 * Keeps a warp's clock, for the estimate of time.
 *
 * ptxas moves loads ahead of the arithmetic that waits for earlier ones. So arithmetic does not
 * hold the warp up here: each slot only notes when its value will be there. The warp waits when it
 * needs a value for a branch, an address or a store, and for all that it has used before it begins
 * another lap or passes a barrier.
 */
#include <math.h>

#include "sim/count/lines.h"
#include "sim/lanes/lanes.h"
#include "sim/timing/card.h"

/** A warp may run this far ahead of the others, which saves switching at every access. */
#define LEAD 20.0
/** It may send stores and atomics without waiting until their queue is this long. */
#define BACKLOG 2000.0

/** What an instruction becomes in machine code. */
typedef struct {
    uint8_t count;
    uint8_t in_pipe; ///< Of those.
    uint8_t pipe;
} Effort;

static Effort float_effort(const Instruction *i) {
    const bool is_double = i->type == TYPE_F64;
    if (i->mode < FLOAT_DIVIDE || i->mode > FLOAT_TANH)
        return (Effort){1, is_double, is_double ? PIPE_DOUBLE : PIPE_ISSUE};
    if (is_double) return (Effort){16, 8, PIPE_DOUBLE};
    return (Effort){i->flags & FLAG_APPROXIMATE ? 2 : 9, 1, PIPE_SPECIAL};
}

static Effort integer_effort(const Instruction *i) {
    if (i->mode == INTEGER_DIVIDE || i->mode == INTEGER_REMAINDER)
        return (Effort){type_size(i->type) == 8 ? 60 : 20, 3, PIPE_SPECIAL};
    const bool counts_bits = i->mode >= INTEGER_COUNT_ONES && i->mode <= INTEGER_REVERSE;
    return (Effort){1, 1, counts_bits ? PIPE_SPECIAL : PIPE_INTEGER};
}

static Effort effort_of(const Instruction *i) {
    switch (i->opcode) {
    case OP_NOTHING:
    case OP_MOVE:
    case OP_SIGN_EXTEND:
    case OP_ZERO_EXTEND:
    case OP_FRAME_ADDRESS:
    case OP_GET:
    case OP_PUT:
    case OP_UNSET: return (Effort){0};
    // Either is one instruction with an add that takes its result.
    case OP_MULTIPLY:
    case OP_SHIFT_LEFT:
        return (Effort){i[1].opcode != OP_ADD || (i[1].a != i->d && i[1].b != i->d), 0, 0};
    case OP_ADD:
    case OP_SUBTRACT: return (Effort){1, 0, 0};
    case OP_FLOAT: return float_effort(i);
    case OP_INTEGER: return integer_effort(i);
    case OP_CONVERT: return (Effort){1, 1, PIPE_SPECIAL};
    default: return (Effort){1, opcode_is_pure(i->opcode) && i->opcode != OP_SPECIAL, PIPE_INTEGER};
    }
}

HOT Effort spend(const Team *team, const Instruction *i) {
    static const double pipe_times[PIPE_COUNT] = {0, INTEGER_TIME, DOUBLE_TIME, SPECIAL_TIME};
    const Effort effort = effort_of(i);
    const double in_pipe = effort.in_pipe * pipe_times[effort.pipe];
    Pace *pace = &team->warp->pace;
    pace->work[PIPE_ISSUE] += effort.count * ISSUE_TIME;
    pace->work[effort.pipe] += in_pipe;
    pace->now += effort.count * CYCLE;
    Context *context = team->frame->context;
    InstructionCost *costs =
        context->costs ? context->costs : instruction_costs(team->engine->sim, context);
    InstructionCost *cost = &costs[i - context->function->code.items];
    cost->runs += effort.count;
    cost->lanes += (uint64_t)effort.count * (uint32_t)__builtin_popcount(team->lanes);
    cost->busy += MAX(effort.count * ISSUE_TIME, in_pipe);
    return effort;
}

void settle_work(Lanes *engine, LaneWarp *warp) {
    CardModel *card = engine->sim->count.card;
    Pace *pace = &warp->pace;
    for (ArithmeticPipe pipe = 0; pipe < PIPE_COUNT; pipe++) {
        if (pace->work[pipe] == 0) continue;
        const double done = queue_for(
            card, &card->multiprocessors[pace->multiprocessor].pipes[pipe], pace->work[pipe]);
        pace->now = MAX(pace->now, done);
        pace->work[pipe] = 0;
    }
}

/** False if another warp is too far behind for this one to go on. */
static bool is_its_turn(const Team *team) {
    Lanes *engine = team->engine;
    const Pace *pace = &team->warp->pace;
    settle_work(engine, team->warp);
    if (pace->now > engine->next_warp_at + LEAD) return false;
    CardModel *card = engine->sim->count.card;
    card->clock = MAX(card->clock, MIN(pace->now, engine->next_warp_at));
    return true;
}

static void wait_for(const Team *team, const Instruction *i, double time) {
    Pace *pace = &team->warp->pace;
    if (time <= pace->now) return;
    site_cost(team->engine->sim, &team->frame->context->sites[i->site])->busy[RESOURCE_LATENCY] +=
        time - pace->now;
    pace->now = time;
}

/** What a fence orders must have arrived first. */
static void pass_fence(const Team *team, const Instruction *i) {
    const Pace *pace = &team->warp->pace;
    if (i->scope > SCOPE_BLOCK)
        wait_for(team, i, MAX(MAX(pace->now, pace->owed) + FENCE_LATENCY, pace->all_answered));
}

static void pace_warp_operation(const Team *team, const Instruction *i, double needed) {
    Pace *pace = &team->warp->pace;
    double done = MAX(pace->now, needed) + ARITHMETIC_LATENCY;
    if (i->mode >= WARP_SHUFFLE_UP && i->mode <= WARP_SHUFFLE_INDEX) {
        Sim *sim = team->engine->sim;
        CardModel *card = sim->count.card;
        const double served = queue_for(
            card, &card->multiprocessors[pace->multiprocessor].wavefronts, WAVEFRONT_TIME);
        site_cost(sim, &team->frame->context->sites[i->site])->busy[RESOURCE_WAVEFRONTS] +=
            WAVEFRONT_TIME;
        done = MAX(done, served) + SHUFFLE_LATENCY;
    }
    pace->owed = MAX(pace->owed, needed);
    if (i->d >= SLOT_FIRST_FREE) team->frame->ready[i->d] = done;
}

/** A card wakes it at the next multiple of the next power of two. */
double end_of_sleep(const Team *team, const Instruction *sleep) {
    enum { LONGEST_SLEEP = 1000000 };
    const uint32_t asked = (uint32_t)team->frame->rows[sleep->a].of[__builtin_ctz(team->lanes)];
    const double tick = 2U << (31 - __builtin_clz(MIN(asked, LONGEST_SLEEP) | 1));
    const double now = team->warp->pace.now;
    return MAX((floor(now / tick) + 1) * tick, now + SHORTEST_SLEEP);
}

bool wake_groups(LaneWarp *warp) {
    LaneGroup *groups = warp->frame->groups, *end = groups + warp->frame->group_count;
    double first = HUGE_VAL;
    for (const LaneGroup *group = groups; group < end; group++)
        if (group->wakes_at > 0) first = MIN(first, group->wakes_at);
    if (first == HUGE_VAL) return false;
    warp->pace.now = MAX(warp->pace.now, first);
    for (LaneGroup *group = groups; group < end; group++)
        if (group->wakes_at > 0 && group->wakes_at <= warp->pace.now)
            *group = (LaneGroup){group->pc, group->lanes, false, 0};
    return true;
}

bool is_idle_lap(Pace *pace) {
    if (!pace->seen) return false;
    const bool is_idle = pace->seen == pace->seen_before;
    pace->seen_before = pace->seen;
    pace->seen = 0;
    return is_idle;
}

static bool pace_effect(const Team *team, const Instruction *i, double needed) {
    Pace *pace = &team->warp->pace;
    const Instruction *code = team->frame->context->function->code.items;
    const bool is_lap = opcode_is_jump(i->opcode) && code + i->target <= i;
    if (i->opcode == OP_STORE && i->flags & FLAG_VECTOR) needed = MAX(needed, pace->frame_ready);
    if (is_lap || i->opcode == OP_BARRIER || i->opcode == OP_CALL || i->opcode == OP_RETURN)
        needed = MAX(needed, pace->owed);
    pace->now = MAX(pace->now, needed);
    if ((is_lap || opcode_is_access(i->opcode)) && !is_its_turn(team)) return false;
    spend(team, i);
    if (i->opcode == OP_FENCE || (opcode_is_access(i->opcode) && i->order & ORDER_RELEASE))
        pass_fence(team, i);
    return true;
}

bool pace_instruction(const Team *team, const Instruction *i) {
    Pace *pace = &team->warp->pace;
    double *ready = team->frame->ready;
    double needed = MAX(ready[i->a], ready[i->b]);
    if (instruction_reads_c(i)) needed = MAX(needed, ready[i->c]);
    if (i->opcode > OP_PUT && i->opcode != OP_WARP) return pace_effect(team, i, needed);
    const Effort effort = spend(team, i);
    if (i->opcode == OP_WARP) {
        pace_warp_operation(team, i, needed);
    } else if (i->opcode == OP_PUT) {
        pace->frame_ready = i[-1].opcode == OP_PUT ? MAX(pace->frame_ready, needed) : needed;
    } else if (i->d >= SLOT_FIRST_FREE) {
        if (i->opcode == OP_GET) needed = pace->frame_ready;
        if (effort.count) pace->owed = MAX(pace->owed, needed);
        ready[i->d] = MAX(pace->now, needed) + effort.count * ARITHMETIC_LATENCY;
    }
    return true;
}

void pace_answer(const Team *team, const Instruction *i, double answered) {
    Pace *pace = &team->warp->pace;
    pace->all_answered = MAX(pace->all_answered, answered);
    if (i->opcode == OP_STORE || instruction_is_blind(i)) {
        pace->now = MAX(pace->now, answered - BACKLOG);
        return;
    }
    site_cost(team->engine->sim, &team->frame->context->sites[i->site])->busy[RESOURCE_LATENCY] +=
        MAX(answered - pace->now, 0);
    if (i->flags & FLAG_VECTOR)
        pace->frame_ready = answered;
    else if (i->d >= SLOT_FIRST_FREE)
        team->frame->ready[i->d] = answered;
    if (i->order & ORDER_ACQUIRE) pace->now = MAX(pace->now, answered);
}
