/** @file
 * Two orders that no fair schedule comes near, and that a busy card may still produce.
 *
 * Lost swaps: a thread that is about to win a compare-and-swap is held back. The others run, one
 * access at a time, and whenever one changes the word, the held thread gets to fail and try again.
 * It wins only when nobody else can run, so it loses once for each of them.
 *
 * A pause: the first thread makes some accesses and then stops, as it does when its warp is not
 * scheduled. The others run until they have all ended, or have waited for it for a very long time.
 */
#include "base/leftovers.h"
#include "sim/explain/describe.h"
#include "sim/sched/launch.h"
#include "sim/sched/scheduler.h"

enum {
    MOST_LOST_SWAPS = 250000,
    RIVAL_STEPS = 4096,
    MOST_HELD_INSTRUCTIONS = 1 << 20, ///< With no loss, and no thread ending.
    LONG_WAIT = 1100000,              ///< Polls by each waiting thread,
    FEW_WAITERS = 4,
    WAIT_OF_MANY = 110000, ///< or this many where more than those few wait.
    SHORT_WAIT = 64,
    MOST_LONG_WAITS = 4,
    MOST_REPEATED_WAITS = 2,
    MOST_WAITING_INSTRUCTIONS = 400000000,
};

void bring_to_next_access(Scheduler *scheduler, Thread *thread) {
    if (!thread->sched.is_before_event && is_ready(thread))
        take_turn(scheduler, thread, (Turn){0, LONG_TURN_LAPS});
}

static bool is_at_swap(const Thread *thread) {
    return thread->stack && thread->pc->opcode == OP_ATOMIC && thread->pc->mode == ATOMIC_CAS;
}

bool is_about_to_win(const Sim *sim, const Thread *thread) {
    return is_at_swap(thread) && swap_would_succeed(sim, thread);
}

/** Runs the held thread until it would win, and lets it go if it does anything but try again. */
static void let_it_lose(Scheduler *scheduler) {
    Hardships *suffered = &scheduler->sim->count.work.hardships;
    Thread *held = scheduler->held;
    while (!scheduler->run->is_over && is_ready(held) && suffered->lost_swaps < MOST_LOST_SWAPS) {
        if (is_about_to_win(scheduler->sim, held)) return;
        scheduler->losses += is_at_swap(held);
        suffered->lost_swaps += is_at_swap(held);
        suffered->lost_in_a_row = MAX(suffered->lost_in_a_row, scheduler->losses);
        if (take_turn(scheduler, held, ONE_ACCESS) != STOP_TURN_UP) break;
    }
    scheduler->held = NULL;
}

static bool holds_shared_word(const Scheduler *scheduler) {
    return scheduler->held && space_of(access_address(scheduler->held)) == SPACE_SHARED;
}

static void run_rival(Scheduler *scheduler, Thread *thread) {
    const Hardships *suffered = &scheduler->sim->count.work.hardships;
    // No other block can change a shared word, and they must be left for a global one.
    if (holds_shared_word(scheduler) && scheduler->held->block != thread->block) return;
    bring_to_next_access(scheduler, thread);
    for (uint32_t step = 0; step < RIVAL_STEPS && thread != scheduler->held &&
                            !scheduler->run->is_over && is_ready(thread);
         step++) {
        if (!scheduler->held && suffered->lost_swaps < MOST_LOST_SWAPS &&
            is_about_to_win(scheduler->sim, thread)) {
            scheduler->held = thread;
            scheduler->losses = 0;
            return;
        }
        const Stop stop = take_turn(scheduler, thread, ONE_ACCESS);
        if (scheduler->held) let_it_lose(scheduler);
        if (stop != STOP_TURN_UP) return;
    }
}

static void starving_pass(Scheduler *scheduler) {
    const Run *run = scheduler->run;
    const uint64_t turns = scheduler->turns;
    scheduler->window = MIN(MAX(scheduler->window, 2), scheduler->most_window);
    const bool awaits_block =
        run->sched.resident.count < scheduler->window && scheduler->started < run->block_count;
    for (uint32_t i = 0; i < run->sched.resident.count; i++)
        for (uint32_t k = 0; k < run->block_threads; k++)
            run_rival(scheduler, &run->sched.resident.items[i]->threads[k]);
    if (scheduler->held) let_it_lose(scheduler);
    // A rival may be waiting for the held thread in a way that does not look like polling.
    const uint64_t events = run->sched.exits + scheduler->sim->count.work.hardships.lost_swaps;
    if (events != scheduler->last_event.count) {
        scheduler->last_event.count = events;
        scheduler->last_event.instructions = run->instructions;
    }
    const bool is_stuck =
        (scheduler->turns == turns && !awaits_block) ||
        run->instructions - scheduler->last_event.instructions > MOST_HELD_INSTRUCTIONS;
    if (!is_stuck || !scheduler->held || run->is_over) return;
    Thread *winner = scheduler->held;
    scheduler->held = NULL;
    take_turn(scheduler, winner, ONE_ACCESS);
}

/** What a wait has that no long one before it had. */
typedef enum { NOVELTY_NONE, NOVELTY_VALUE, NOVELTY_LOOP } Novelty;

/** Counts the parked threads, and notes where they wait and what they see there. */
static Novelty note_waiters(Scheduler *scheduler, bool outwaits, uint32_t *count) {
    Sim *sim = scheduler->sim;
    const Run *run = scheduler->run;
    Novelty novelty = NOVELTY_NONE;
    for (uint32_t i = 0; i < run->sched.resident.count; i++) {
        for (uint32_t k = 0; k < run->block_threads; k++) {
            const Thread *thread = &run->sched.resident.items[i]->threads[k];
            if (!(warp_of(thread)->parked & lane_bit(thread))) continue;
            Site *site = sim->exec.sites.items[thread->sched.polling.site->id];
            const uint32_t value = UINT32_C(1) << thread->sched.polling.value % 31;
            if (!(site->outwaited_values & value))
                novelty = MAX(novelty, site->outwaited_values ? NOVELTY_VALUE : NOVELTY_LOOP);
            if (outwaits) site->outwaited_values |= value;
            sim->count.work.hardships.wait_line = site_line(sim, site);
            ++*count;
        }
    }
    return novelty;
}

/** A loop that has been seen not to give up need not be tried for so long again, unless it now sees
 * another value: it may count only the polls that find a zero, say. */
static uint64_t patience(Scheduler *scheduler, Novelty novelty) {
    Sim *sim = scheduler->sim;
    uint32_t waiters = 0;
    note_waiters(scheduler, false, &waiters);
    if (novelty == NOVELTY_NONE ||
        (novelty == NOVELTY_LOOP ? sim->sched.long_waits++ >= MOST_LONG_WAITS
                                 : sim->sched.repeated_waits++ >= MOST_REPEATED_WAITS))
        return SHORT_WAIT;
    return waiters <= FEW_WAITERS ? LONG_WAIT : WAIT_OF_MANY;
}

/** Of all that decides what the resident threads do next. */
static uint64_t state_of_all(const Sim *sim) {
    const Run *run = &sim->run;
    uint64_t hash = hash_combine(run->sched.progress, sim->exec.clock_reads);
    for (uint32_t i = 0; i < run->sched.resident.count; i++) {
        const Thread *threads = run->sched.resident.items[i]->threads;
        for (const Thread *thread = threads; thread < threads + run->block_threads; thread++)
            if (thread->stack) hash = hash_combine(hash, thread_state_hash(thread));
    }
    return hash;
}

/** Waiters that come back to an earlier state count nothing, so they would never give up. The
 * first polls are left out, since a back-off may still be growing. */
static bool waits_for_ever(const Sim *sim, uint64_t polls, uint64_t *earlier) {
    if (polls < SHORT_WAIT / 2 || polls >= SHORT_WAIT) return false;
    const uint64_t state = state_of_all(sim);
    if (*earlier) return state == *earlier;
    *earlier = state;
    return false;
}

static void run_others(Scheduler *scheduler) {
    Run *run = scheduler->run;
    Hardships *suffered = &scheduler->sim->count.work.hardships;
    const uint64_t end = run->instructions + MOST_WAITING_INSTRUCTIONS;
    uint64_t earlier_state = 0;
    Novelty novelty = NOVELTY_NONE;
    for (uint64_t most = 0; !run->is_over && !suffered->was_blocked && !is_interrupted();) {
        fill_window(scheduler);
        const uint64_t turns = scheduler->turns, long_turns = scheduler->long_turns;
        serial_pass(scheduler);
        blocks_retire(scheduler->sim, false);
        const bool is_stalled = scheduler->turns == turns;
        suffered->was_blocked = run->instructions > end;
        if (!is_stalled && scheduler->long_turns == long_turns) continue;
        // A loop may poll several words, and stops at each in turn. It has been outwaited only if
        // it is still there at the end of a long wait.
        const uint64_t goal = most ? most : SHORT_WAIT;
        if (is_stalled && suffered->polls + SHORT_WAIT / 2 >= goal) {
            const Novelty now = note_waiters(scheduler, most > SHORT_WAIT, &(uint32_t){0});
            novelty = MAX(novelty, now);
        }
        // Two reads of one word look like a poll, so patience is measured out only after a few.
        if (!most && suffered->polls >= SHORT_WAIT)
            most = patience(scheduler, is_stalled ? novelty : NOVELTY_LOOP);
        if (is_stalled && waits_for_ever(scheduler->sim, suffered->polls, &earlier_state)) {
            note_waiters(scheduler, false, &(uint32_t){0});
            suffered->was_blocked = true;
        }
        if (!wake_all(run) && is_stalled) return;
        suffered->polls += is_stalled ? 1 : LONG_TURN_LAPS;
        suffered->was_blocked |= most && suffered->polls >= most;
    }
}

static void pause_thread(Scheduler *scheduler, Thread *thread) {
    Sim *sim = scheduler->sim;
    Run *run = scheduler->run;
    Hardships *suffered = &sim->count.work.hardships;
    suffered->was_paused = true;
    suffered->pause_line = source_line_of(sim, thread->context, thread->pc).line;
    // This wait is of our making, so it is no hang, and no part of the kernel's budget.
    const uint64_t before = run->instructions;
    scheduler->next_review = UINT64_MAX;
    scheduler->window = scheduler->most_window;
    warp_of(thread)->runnable &= ~lane_bit(thread);
    warp_of(thread)->parked &= ~lane_bit(thread);
    suffered->has_word_returned =
        run->launch.wakes_on_return && run_until_word_returns(scheduler, thread);
    if (!suffered->has_word_returned) run_others(scheduler);
    warp_of(thread)->runnable |= lane_bit(thread);
    if (run->launch.instruction_budget)
        run->launch.instruction_budget += run->instructions - before;
    run->sched.progress++;
    scheduler->next_review = run->instructions;
    scheduler->turns++;
}

/** Only the first block runs until the pause, and its first thread goes step by step. */
static void pausing_pass(Scheduler *scheduler) {
    Run *run = scheduler->run;
    Block *block = run->sched.resident.items[0];
    Thread *first = block->threads;
    bring_to_next_access(scheduler, first);
    for (Stop stop = STOP_TURN_UP; stop == STOP_TURN_UP && !run->is_over && is_ready(first);) {
        if (scheduler->steps++ == run->launch.pause_step) {
            pause_thread(scheduler, first);
            break;
        }
        stop = take_turn(scheduler, first, ONE_ACCESS);
    }
    scheduler->is_past_hardship =
        scheduler->steps > run->launch.pause_step || !(block->warps->live & 1);
    for (uint32_t k = 1; k < run->block_threads && !run->is_over; k++)
        if (is_ready(&block->threads[k]))
            take_turn(scheduler, &block->threads[k], (Turn){UINT32_MAX, LONG_TURN_LAPS});
}

bool run_hard_pass(Scheduler *scheduler) {
    const Hardship hardship = scheduler->run->launch.hardship;
    if (hardship == HARDSHIP_LOST_SWAPS && scheduler->run->uses & USES_CAS)
        starving_pass(scheduler);
    else if (hardship == HARDSHIP_NAPS && scheduler->run->uses & USES_CAS)
        napping_pass(scheduler);
    else if (hardship == HARDSHIP_PAUSES && !scheduler->is_past_hardship)
        pausing_pass(scheduler);
    else
        return false;
    return true;
}
