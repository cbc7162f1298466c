/** @file
 * Runs the executions of one stage, the simplest first.
 *
 * Each execution starts afresh, follows a route, and then takes the usual choice at every crossing.
 * Each choice that it passes by becomes a Branch: the same route with one more turn. Branches wait
 * in a queue, ordered by weight: mostly their switches and stale reads. So the first route to a
 * fault is the simplest, and if the budget runs out, all routes up to some cost have been run.
 *
 * Two things keep that small.
 *
 * - The key (see weak/key.c) is the same after steps that commute. An execution stops at a state
 *   that another has reached as cheaply, and no branch is made that leads straight to one.
 * - A thread that comes back to its own earlier state, having changed nothing, has only waited. The
 *   execution is then idle: the same without that lap is another branch. It goes on only to see if
 *   all threads are stuck, or if the extras end the wait.
 */
#include <stdlib.h>

#include "sim/search/explorer.h"

/** A stale read weighs most, so that a fault which needs none is told without one. A detour takes
 * another thread than the usual one where none is interrupted. It is no switch, but if it were
 * free, a kernel with many waits would use up the budget on detours alone. */
enum { DETOUR_WEIGHT = 2, SWITCH_WEIGHT = 3, STALE_WEIGHT = 4, WEIGHT_COUNT = 128 };
enum { ANY_MEMBER = (1 << MOST_CAST) - 1 };
/** A loop that counts its polls never repeats. This many in vain are taken for a wait. */
enum { MOST_VAIN_POLLS = 3, WORK_PER_CROSSING = 60 };

typedef struct {
    uint64_t key; ///< Just after its last turn.
    uint32_t parent;
    uint32_t number; ///< Of the crossing at which it turns.
    uint8_t taken;
    uint8_t switches;
    uint8_t stale_reads;
    uint16_t weight;
    uint8_t turn_weight; ///< What it costs that this member goes, and not the usual one.
} Branch;

/** A state of a member since it last changed memory. */
typedef struct {
    uint64_t hash;
    uint32_t number;
    uint32_t member;
    uint32_t play_state;
    uint64_t progress;
} Lap;

/** What one execution has come to. */
typedef struct {
    uint32_t branch;
    uint32_t first_child; ///< Branches from here on are its own, and not in the queue yet.
    bool has_stepped;
    uint32_t taken; ///< The latest choice, and the key just after it.
    uint64_t step_key;
    uint64_t progress, extra_turns, interludes; ///< Just before that step.
    uint32_t vain_polls[MOST_CAST];
    bool is_idle;
    uint32_t idle_since; ///< The crossing at which the lap began.
    bool was_cut;        ///< It is idle by MOST_VAIN_POLLS, which proves nothing.
    bool is_dropped;
    uint32_t play_state; ///< The latest that it has passed, or come back to.
    uint64_t final_key;
} Walk;

typedef struct {
    Director director;
    Search *search;
    const Bounds *bounds;
    VECTOR(Branch) branches;
    VECTOR(uint32_t) queues[WEIGHT_COUNT];
    uint32_t served[WEIGHT_COUNT];
    Map states; ///< Claims, by key.
    Map steps;  ///< Claims, by the key just after a step.
    Map finals;
    VECTOR(Lap) laps;
    Walk now;
    Coverage coverage;
    bool is_partial;
} Explorer;

static uint32_t weight_of(const Branch *branch) {
    return MIN(branch->weight, WEIGHT_COUNT - 1);
}

/** How cheaply a state has been reached, and which members could go on from it with no switch. One
 * for routes with no stale read and one for the others are packed into a map's value. */
typedef union {
    struct {
        uint8_t weight;
        uint8_t members;
    } by_staleness[2];
    uint32_t packed;
} Claims;

static bool is_outdone(Claims claims, const Branch *way, uint32_t members, bool by_equals) {
    const uint32_t weight = weight_of(way);
    for (uint32_t stale = 0; stale <= (way->stale_reads > 0); stale++) {
        const uint32_t best = claims.by_staleness[stale].weight;
        const uint32_t known = claims.by_staleness[stale].members;
        if (known &&
            (best + SWITCH_WEIGHT <= weight || (best < weight + by_equals && !(members & ~known))))
            return true;
    }
    return false;
}

/** False if another route has done as well. */
static bool claim(Map *map, uint64_t key, const Branch *way, uint32_t members) {
    uint32_t *place = map_place(map, key);
    Claims claims = {.packed = *place};
    if (is_outdone(claims, way, members, true)) return false;
    const uint8_t weight = (uint8_t)weight_of(way);
    const bool is_stale = way->stale_reads > 0;
    if (!claims.by_staleness[is_stale].members || weight < claims.by_staleness[is_stale].weight) {
        claims.by_staleness[is_stale].weight = weight;
        claims.by_staleness[is_stale].members = 0;
    }
    if (weight == claims.by_staleness[is_stale].weight)
        claims.by_staleness[is_stale].members |= (uint8_t)members;
    *place = claims.packed;
    return true;
}

static void branch_out(Explorer *explorer, Sim *sim, const Crossing *crossing) {
    const Branch own = explorer->branches.items[explorer->now.branch];
    claim(&explorer->steps, explorer->now.step_key, &own, 1U << crossing->usual);
    for (uint32_t member = 0; member < MOST_CAST; member++) {
        const bool is_switch = crossing->interrupts && member != crossing->usual;
        const uint8_t turn_weight = is_switch                   ? SWITCH_WEIGHT
                                    : member != crossing->usual ? DETOUR_WEIGHT
                                                                : 0;
        FOR_EACH_LANE (lag, crossing->lags[member]) {
            if (member == crossing->usual && !lag) continue;
            PUSH(explorer->branches,
                 (Branch){key_after(sim, &crossing->intents[member], lag), explorer->now.branch,
                          (uint32_t)crossing->number, (uint8_t)(member * MOST_VERSIONS + lag),
                          (uint8_t)MIN(own.switches + is_switch, UINT8_MAX),
                          (uint8_t)MIN(own.stale_reads + (lag > 0), UINT8_MAX),
                          (uint16_t)(own.weight + turn_weight + (lag ? STALE_WEIGHT : 0)),
                          turn_weight});
        }
    }
}

/** To leave a thread that would only wait is no switch, and to go on with the `next` member, as the
 * usual order would in the end, is not even a detour. That is MOST_CAST until it is known. */
static void forgive_turns(Explorer *explorer, uint32_t number, uint32_t next) {
    for (uint32_t i = explorer->now.first_child; i < explorer->branches.count; i++) {
        Branch *branch = &explorer->branches.items[i];
        if (branch->number != number || !branch->turn_weight) continue;
        const uint8_t due = branch->taken / MOST_VERSIONS == next ? 0 : DETOUR_WEIGHT;
        branch->switches = (uint8_t)(branch->switches - (branch->turn_weight == SWITCH_WEIGHT));
        branch->weight = (uint16_t)(branch->weight - branch->turn_weight + due);
        branch->turn_weight = due;
    }
}

static void fall_idle(Explorer *explorer, const Lap *lap) {
    Walk *now = &explorer->now;
    now->is_idle = true;
    now->play_state = lap->play_state;
    const bool has_waited = now->taken % MOST_VERSIONS == 0 && lap->progress == now->progress;
    now->idle_since = has_waited ? lap->number : UINT32_MAX;
    forgive_turns(explorer, now->idle_since, MOST_CAST);
    Play *play = explorer->bounds->play;
    if (!play) return;
    *map_place(&play->arrivals, now->step_key) = lap->play_state + 1;
    *map_place(&play->spins, now->step_key) = 1;
}

static void look_for_lap(Explorer *explorer, const Sim *sim, const Crossing *crossing) {
    Walk *now = &explorer->now;
    const uint32_t member = now->taken / MOST_VERSIONS;
    const Thread *thread = crossing->intents[member].thread;
    if (!thread) return;
    const uint64_t hash = live_state_hash(&explorer->search->liveness, sim->module, thread);
    const bool is_alone = sim->run.sched.guidance.extra_turns == now->extra_turns;
    for (uint32_t i = explorer->laps.count; is_alone && i--;) {
        const Lap *lap = &explorer->laps.items[i];
        if (lap->member != member || lap->hash != hash) continue;
        fall_idle(explorer, lap);
        return;
    }
    now->vain_polls[member] += (warp_of(thread)->parked & lane_bit(thread)) != 0;
    if (now->vain_polls[member] < MOST_VAIN_POLLS) return;
    explorer->coverage.cuts_waits = now->was_cut = true;
    fall_idle(explorer, &LAST(explorer->laps));
}

/** Looks back at the latest step. False if the execution has nothing more to show. */
static bool review_step(Explorer *explorer, const Sim *sim, const Crossing *crossing) {
    Walk *now = &explorer->now;
    const Residency *sched = &sim->run.sched;
    if (sched->progress == now->progress) {
        if (!now->is_idle) look_for_lap(explorer, sim, crossing);
        return !now->is_idle || now->taken % MOST_VERSIONS == 0;
    }
    const bool had_interlude = sched->guidance.interludes != now->interludes;
    // In a game a lap must lead back to a state that is on the page.
    const bool keeps_others = !had_interlude && !explorer->bounds->play;
    uint32_t kept = 0;
    for (uint32_t i = 0; keeps_others && i < explorer->laps.count; i++)
        if (explorer->laps.items[i].member != now->taken / MOST_VERSIONS)
            explorer->laps.items[kept++] = explorer->laps.items[i];
    explorer->laps.count = kept;
    memset(now->vain_polls, 0, sizeof now->vain_polls);
    if (had_interlude) now->is_idle = now->was_cut = false;
    if (now->is_idle) forgive_turns(explorer, now->idle_since, now->taken / MOST_VERSIONS);
    return !now->is_idle || now->was_cut;
}

static void arrive_in_play(Explorer *explorer, Sim *sim, const Crossing *crossing) {
    Play *play = explorer->bounds->play;
    Walk *now = &explorer->now;
    now->play_state = play_state(play, sim, crossing);
    if (!now->has_stepped) return;
    *map_place(&play->arrivals, now->step_key) = now->play_state + 1;
    *map_place(&play->spins, now->step_key) = 0;
}

static bool cross(Director *director, Sim *sim, const Crossing *crossing) {
    Explorer *explorer = (Explorer *)director;
    Walk *now = &explorer->now;
    const Branch own = explorer->branches.items[now->branch];
    const Residency *sched = &sim->run.sched;
    explorer->search->survey.work += WORK_PER_CROSSING;
    const bool is_new = !now->branch || crossing->number > own.number;
    now->is_dropped = now->has_stepped && !review_step(explorer, sim, crossing) && is_new;
    if (now->is_dropped) return false;
    const uint32_t member = crossing->taken / MOST_VERSIONS;
    if (explorer->bounds->play) play_notice_cells(explorer->bounds->play, crossing);
    if (!now->is_idle) {
        if (explorer->bounds->play) arrive_in_play(explorer, sim, crossing);
        const Intent *intent = &crossing->intents[member];
        now->step_key = key_after(sim, intent, crossing->taken % MOST_VERSIONS);
        now->is_dropped = is_new && !claim(&explorer->states, sim->run.weak.key, &own,
                                           crossing->interrupts ? 1U << member : ANY_MEMBER);
        if (now->is_dropped) return false;
        if (is_new) branch_out(explorer, sim, crossing);
        PUSH(explorer->laps,
             (Lap){live_state_hash(&explorer->search->liveness, sim->module, intent->thread),
                   (uint32_t)crossing->number, member, now->play_state, sched->progress});
    }
    now->has_stepped = true;
    now->taken = crossing->taken;
    now->progress = sched->progress;
    now->extra_turns = sched->guidance.extra_turns;
    now->interludes = sched->guidance.interludes;
    return true;
}

static void see(Director *director, const Intent *intent, const Access *access) {
    contest_see(&((Explorer *)director)->search->contest, intent, access);
}

static void see_race(Director *director, const Access *access, Record earlier) {
    contest_see_race(&((Explorer *)director)->search->contest, access, earlier);
}

static void finish(Director *director, Sim *sim) {
    Explorer *explorer = (Explorer *)director;
    Walk *now = &explorer->now;
    now->final_key = sim->run.weak.key;
    explorer->is_partial |= sim->run.sched.guidance.is_partial;
    if (sim->run.sched.progress != now->progress && !now->was_cut) now->is_idle = false;
    if (explorer->bounds->play && !now->is_dropped && !now->is_idle)
        arrive_in_play(explorer, sim, NULL);
}

static void write_route(const Explorer *explorer, uint32_t index, Path *turns) {
    if (!index) return;
    const Branch *branch = &explorer->branches.items[index];
    write_route(explorer, branch->parent, turns);
    PUSH(*turns, (Choice){branch->number, CUE_COUNT, branch->taken});
}

static void queue_children(Explorer *explorer) {
    uint32_t kept = explorer->now.first_child;
    for (uint32_t i = kept; i < explorer->branches.count; i++) {
        const Branch branch = explorer->branches.items[i];
        if ((uint32_t)branch.switches + branch.stale_reads > explorer->bounds->most_cost) {
            explorer->is_partial = true;
        } else if (claim(&explorer->steps, branch.key, &branch,
                         1U << branch.taken / MOST_VERSIONS)) {
            PUSH(explorer->queues[weight_of(&branch)], kept);
            explorer->branches.items[kept++] = branch;
        }
    }
    explorer->branches.count = kept;
}

static void note_end(Explorer *explorer, Sim *sim, LaunchEnd end, const Ending *way) {
    const Walk *now = &explorer->now;
    const uint64_t digest = search_note_ending(explorer->search, sim, end, way);
    explorer->coverage.executions +=
        !now->is_idle && !(*map_place(&explorer->finals, now->final_key))++;
    Play *play = explorer->bounds->play;
    if (!play || (now->is_idle && end != LAUNCH_HUNG)) return;
    GameState *state = &play->game->states.items[now->play_state];
    state->fate = FATE_UNJUDGED;
    state->digest = digest;
}

/** Gives the variables that it has found to be contested. */
static uint32_t run_branch(Explorer *explorer, const Stage *stage, uint32_t index) {
    Search *search = explorer->search;
    const Branch *branch = &explorer->branches.items[index];
    Ending way = {{*stage, {0}}, branch->switches, branch->stale_reads, .digest = 0};
    write_route(explorer, index, &way.route.turns);
    explorer->now = (Walk){.branch = index, .first_child = explorer->branches.count};
    explorer->laps.count = 0;
    if (explorer->bounds->play) explorer->bounds->play->cells.count = 0;
    LaunchEnd end = LAUNCH_FINISHED;
    Sim *sim = search_execute(search, &way.route, &explorer->director, &end);
    if (!explorer->now.is_dropped) note_end(explorer, sim, end, &way);
    sim_destroy(sim);
    free(way.route.turns.items);
    queue_children(explorer);
    const uint32_t contested = contest_variables(&search->contest);
    explorer->is_partial |= search->contest.has_extra;
    return contested;
}

/** The simplest branch that no other route has outdone since it was queued; 0 if there is none. */
static uint32_t next_branch(Explorer *explorer) {
    for (uint32_t weight = 0; weight < WEIGHT_COUNT; weight++) {
        while (explorer->served[weight] < explorer->queues[weight].count) {
            const uint32_t index = explorer->queues[weight].items[explorer->served[weight]++];
            const Branch *branch = &explorer->branches.items[index];
            if (branch->stale_reads && explorer->search->has_stale_fault) continue;
            if (!is_outdone((Claims){.packed = map_get(&explorer->steps, branch->key)}, branch,
                            1U << branch->taken / MOST_VERSIONS, false))
                return index;
        }
    }
    return 0;
}

static Coverage conclude(Explorer *explorer, bool is_stopped) {
    Coverage coverage = explorer->coverage;
    uint32_t unreached = is_stopped ? 0 : explorer->bounds->most_cost + 1;
    coverage.is_complete = !explorer->is_partial && !is_stopped;
    for (uint32_t index = next_branch(explorer); index; index = next_branch(explorer)) {
        const Branch *branch = &explorer->branches.items[index];
        unreached = MIN(unreached, (uint32_t)branch->switches + branch->stale_reads);
        coverage.is_complete = false;
    }
    coverage.bound = unreached ? unreached - 1 : 0;
    for (uint32_t i = 0; i < WEIGHT_COUNT; i++) free(explorer->queues[i].items);
    free(explorer->branches.items);
    free(explorer->laps.items);
    map_clear(&explorer->states);
    map_clear(&explorer->steps);
    map_clear(&explorer->finals);
    return coverage;
}

static bool must_stop(const Search *search, const Bounds *bounds) {
    return search->is_over || search->survey.work >= bounds->work_limit ||
           (bounds->play && play_is_full(bounds->play));
}

Coverage explore(Search *search, Stage *stage, const Bounds *bounds) {
    Explorer explorer = {{cross, see, see_race, finish}, search, bounds, .is_partial = false};
    PUSH(explorer.branches, (Branch){0});
    uint32_t index = 0, unwatched = 0;
    do {
        const uint32_t contested = run_branch(&explorer, stage, index);
        if (!bounds->play) unwatched = contested & ~stage->watched;
    } while (!unwatched && !must_stop(search, bounds) && (index = next_branch(&explorer)));
    const Coverage coverage = conclude(&explorer, unwatched || search->is_over);
    // Another variable has turned out to matter, so there are more crossings than were counted.
    stage->watched |= unwatched;
    return unwatched && !must_stop(search, bounds) ? explore(search, stage, bounds) : coverage;
}
