/** @file
 * Orders that look for ABA. A thread sleeps just before a compare-and-swap that it would win. If
 * the word changes and then comes back to the value that the thread expects, it wakes at that
 * moment.
 *
 * In a launch with naps, any thread may sleep like that for a few of the others' swaps, and several
 * may at once. One that then retries from an old reading can wind a tag back, for another to meet.
 */
#include "sim/sched/launch.h"
#include "sim/sched/scheduler.h"

enum { SWAPS_FOR_A_NAP = 4, LONGEST_NAP = 12 };
enum { STEPS_IN_A_PASS = 4096, MOST_WATCHED_INSTRUCTIONS = 100000000 };

/** To be asked after every step of another thread. */
static bool has_word_returned(const Sim *sim, Thread *sleeper) {
    const bool would_win = is_about_to_win(sim, sleeper);
    sleeper->sched.nap.has_word_left |= !would_win;
    return would_win && sleeper->sched.nap.has_word_left;
}

/** One that reads a value twice looks like a waiter, so it is woken for as long as memory changes.
 */
static bool brings_word_back(Scheduler *scheduler, Thread *other, Thread *sleeper, uint64_t end) {
    const Run *run = scheduler->run;
    uint64_t progress = 0;
    do {
        progress = run->sched.progress;
        while (!run->is_over && run->instructions < end && is_ready(other)) {
            take_turn(scheduler, other, ONE_ACCESS);
            if (has_word_returned(scheduler->sim, sleeper)) return true;
        }
    } while (progress != run->sched.progress && wake_all(run));
    return false;
}

bool run_until_word_returns(Scheduler *scheduler, Thread *sleeper) {
    const Run *run = scheduler->run;
    const uint64_t end = run->instructions + MOST_WATCHED_INSTRUCTIONS;
    if (!is_about_to_win(scheduler->sim, sleeper)) return false;
    fill_window(scheduler);
    for (uint32_t i = 0; i < run->sched.resident.count; i++)
        for (uint32_t k = 0; k < run->block_threads; k++)
            if (brings_word_back(scheduler, &run->sched.resident.items[i]->threads[k], sleeper,
                                 end))
                return true;
    return false;
}

/** Lists the threads that can step and are awake, or that sleep. */
static uint32_t list_threads(Scheduler *scheduler, bool asleep) {
    const Run *run = scheduler->run;
    scheduler->ready.count = 0;
    for (uint32_t i = 0; i < run->sched.resident.count; i++) {
        for (uint32_t k = 0; k < run->block_threads; k++) {
            Thread *thread = &run->sched.resident.items[i]->threads[k];
            if (is_ready(thread) && (thread->sched.nap.swaps_left > 0) == asleep)
                PUSH(scheduler->ready, thread);
        }
    }
    return scheduler->ready.count;
}

/** After a swap. Gives a sleeper whose word is back, or NULL. */
static Thread *disturb_sleepers(Scheduler *scheduler) {
    Thread *woken = NULL;
    for (uint32_t i = list_threads(scheduler, true); i--;) {
        Thread *sleeper = scheduler->ready.items[i];
        sleeper->sched.nap.swaps_left--;
        if (has_word_returned(scheduler->sim, sleeper)) woken = sleeper;
    }
    return woken;
}

void napping_pass(Scheduler *scheduler) {
    Sim *sim = scheduler->sim;
    scheduler->window = scheduler->most_window;
    fill_window(scheduler);
    Thread *next = NULL;
    for (uint32_t step = 0; step < STEPS_IN_A_PASS && !scheduler->run->is_over; step++) {
        const bool is_woken = next || !list_threads(scheduler, false);
        if (!next && is_woken && !list_threads(scheduler, true)) return;
        Thread *thread =
            next ? next : scheduler->ready.items[choose_any(sim, scheduler->ready.count)];
        next = NULL;
        thread->sched.nap = (Nap){0};
        bring_to_next_access(scheduler, thread);
        const bool wins = is_about_to_win(sim, thread);
        if (wins && !is_woken && choose_any(sim, SWAPS_FOR_A_NAP) == 0) {
            thread->sched.nap.swaps_left = (uint8_t)(1 + choose_any(sim, LONGEST_NAP));
        } else if (!scheduler->run->is_over && is_ready(thread)) {
            take_turn(scheduler, thread, ONE_ACCESS);
            if (wins) next = disturb_sleepers(scheduler);
        }
    }
}
