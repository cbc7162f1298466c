/** @file
 * Runs a launch for its profile: every block that the card holds at once is resident, and the warp
 * whose clock is furthest behind goes next. So warps meet at locks and lose compare-and-swaps to
 * each other about as often as on a card. Nothing is proved here, and no race is looked for.
 */
#include <math.h>
#include <stdlib.h>

#include "sim/count/count.h"
#include "sim/exec/thread.h"
#include "sim/lanes/lanes.h"
#include "sim/timing/card.h"

/** Looks in vain for each warp, after which a crowd that gives up counts as stalled. */
enum { STALLED_LOOKS = 64 };

/** A place for a block on a multiprocessor. */
struct Seat {
    uint64_t number;
    uint32_t multiprocessor;
    uint32_t running, waiting; ///< Warps that have not ended, and those of them at a barrier.
    double latest;             ///< The clock of the last to stop.
    Region *shared;
    Watch *watches;
    LaneWarp *warps[WARPS_PER_BLOCK];
};

typedef struct {
    double at;
    LaneWarp *warp;
} Appointment;

typedef struct {
    Lanes *engine;
    CardModel *card;
    VECTOR(Appointment) heap; ///< Each is no later than the two at twice its place.
    Seat *seats;
    uint32_t seat_count;
    uint64_t started, ended;
} Crowd;

static void appoint(Crowd *crowd, LaneWarp *warp) {
    const Appointment new = {warp->pace.now, warp};
    PUSH(crowd->heap, new);
    Appointment *heap = crowd->heap.items;
    uint32_t place = crowd->heap.count - 1;
    for (; place && heap[(place - 1) / 2].at > new.at; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = new;
}

static LaneWarp *take_earliest(Crowd *crowd) {
    Appointment *heap = crowd->heap.items;
    LaneWarp *earliest = heap->warp;
    const uint32_t count = --crowd->heap.count;
    uint32_t place = 0;
    for (uint32_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && heap[child + 1].at < heap[child].at;
        if (heap[child].at >= heap[count].at) break;
        heap[place] = heap[child];
    }
    heap[place] = heap[count];
    return earliest;
}

static void turn_to(Lanes *engine, const Seat *seat) {
    set_block(engine, seat->number);
    engine->shared = seat->shared;
    engine->shared_watches = seat->watches;
}

static bool start_block(Crowd *crowd, Seat *seat) {
    Lanes *engine = crowd->engine;
    const double started = queue_on_card(crowd->card, &crowd->card->block_starts, BLOCK_START_TIME);
    seat->number = lanes_next_block(engine, crowd->started++);
    seat->running = engine->sim->run.warp_count;
    turn_to(engine, seat);
    begin_block(engine, seat->number);
    note_lane_progress(engine);
    for (uint32_t i = 0; i < seat->running; i++) {
        LaneWarp *warp = seat->warps[i] = warp_begin(engine, i);
        if (!warp) return false;
        warp->seat = seat;
        warp->pace =
            (Pace){.now = MAX(seat->latest, started), .multiprocessor = seat->multiprocessor};
        appoint(crowd, warp);
    }
    return true;
}

static void clear_seat(Lanes *engine, Seat *seat) {
    memset(engine->block_accesses, 0, sizeof engine->block_accesses);
    for (uint32_t i = 0; i < WARPS_PER_BLOCK && seat->warps[i]; i++) {
        warp_end(engine, seat->warps[i]);
        seat->warps[i] = NULL;
    }
    count_block_accesses(engine->sim, engine->block_accesses);
}

static bool open_barrier(Crowd *crowd, Seat *seat) {
    LaneWarp *waiting[WARPS_PER_BLOCK];
    uint32_t count = 0;
    for (uint32_t i = 0; i < crowd->engine->sim->run.warp_count; i++)
        if (seat->warps[i]->live) waiting[count++] = seat->warps[i];
    if (lanes_open_barrier(crowd->engine, waiting, count) != LANES_GO_ON) return false;
    seat->waiting = 0;
    for (uint32_t i = 0; i < count; i++) {
        waiting[i]->pace.now = seat->latest + BARRIER_LATENCY;
        appoint(crowd, waiting[i]);
    }
    return true;
}

/** For a warp that has ended, or is at a barrier. */
static bool note_stop(Crowd *crowd, LaneWarp *warp, LaneStop stop) {
    Seat *seat = warp->seat;
    settle_work(crowd->engine, warp);
    seat->latest = MAX(seat->latest, warp->pace.now);
    crowd->card->end = MAX(crowd->card->end, MAX(warp->pace.now, warp->pace.all_answered));
    seat->waiting += stop == LANES_AT_BARRIER;
    seat->running -= stop == LANES_ENDED;
    if (seat->running) return seat->waiting < seat->running || open_barrier(crowd, seat);
    clear_seat(crowd->engine, seat);
    return lanes_may_go_on(crowd->engine, ++crowd->ended) &&
           (crowd->started == crowd->engine->sim->run.block_count || start_block(crowd, seat));
}

static bool run_seats(Crowd *crowd) {
    Lanes *engine = crowd->engine;
    for (uint32_t i = 0; i < crowd->seat_count; i++)
        if (!start_block(crowd, &crowd->seats[i]) || !lanes_may_finish(engine)) return false;
    while (crowd->heap.count) {
        LaneWarp *warp = take_earliest(crowd);
        engine->next_warp_at = crowd->heap.count ? crowd->heap.items->at : HUGE_VAL;
        crowd->card->clock = MAX(crowd->card->clock, warp->pace.now);
        turn_to(engine, warp->seat);
        const LaneStop stop = run_timed_warp(engine, warp);
        if (stop == LANES_PAUSED)
            appoint(crowd, warp);
        else if (stop > LANES_ENDED || !note_stop(crowd, warp, stop))
            return false;
        if (!lanes_review(engine)) return false;
    }
    return lanes_may_finish(engine);
}

LaneStop run_crowd(Lanes *engine) {
    Sim *sim = engine->sim;
    const Run *run = &sim->run;
    Crowd crowd = {engine, card_begin_launch(sim, false), .seats = NULL};
    const uint64_t room = (uint64_t)crowd.card->multiprocessor_count * resident_blocks_each(sim);
    const uint32_t bound = run->launch.resident_blocks;
    crowd.seat_count = (uint32_t)MIN(MIN(room, run->block_count), bound ? bound : room);
    crowd.seats = allocate(crowd.seat_count, sizeof(Seat));
    engine->crowd_warps = crowd.seat_count * run->warp_count;
    const Seat own = {.shared = engine->shared, .watches = engine->shared_watches};
    for (uint32_t i = 0; i < crowd.seat_count; i++) {
        make_shared_memory(engine);
        crowd.seats[i] = (Seat){.multiprocessor = i % crowd.card->multiprocessor_count,
                                .shared = engine->shared,
                                .watches = engine->shared_watches};
    }
    const bool has_ended = run_seats(&crowd);
    sim->run.has_stalled = !has_ended && engine->idle_looks / engine->crowd_warps > STALLED_LOOKS;
    for (uint32_t i = 0; i < crowd.seat_count; i++) {
        clear_seat(engine, &crowd.seats[i]);
        turn_to(engine, &crowd.seats[i]);
        free_shared_memory(engine);
    }
    turn_to(engine, &own);
    free(crowd.seats);
    free(crowd.heap.items);
    return has_ended ? LANES_ENDED : LANES_GIVE_UP;
}
