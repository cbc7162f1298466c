/** @file
 * What the scheduler's loop and its passes share. Private.
 */
#ifndef SIM_SCHED_SCHEDULER_H
#define SIM_SCHED_SCHEDULER_H

#include "sim/exec/thread.h"
#include "sim/sched/choice.h"

/** A turn with this many laps is long enough to look like running until blocked. */
enum { LONG_TURN_LAPS = 1 << 14 };

static const Turn ONE_ACCESS = {1, LONG_TURN_LAPS};

typedef struct {
    Sim *sim;
    Run *run;
    uint64_t passes;
    uint64_t turns;
    VECTOR(Thread *) ready; ///< Scratch for the random pass.

    uint64_t started;     ///< Blocks so far.
    uint64_t window;      ///< How many may be resident now. It widens when threads wait.
    uint64_t most_window; ///< How many the card holds.
    uint64_t order_stride;
    uint64_t order_offset;
    uint64_t order_place;
    uint64_t next_sample, next_proof; ///< The instruction counts for those two forecasts.

    uint64_t next_review; ///< The instruction count at which to look up from the pass.
    uint64_t reviews_since_exit;
    uint64_t long_turns; ///< Turns that used all their laps.
    bool must_shake;     ///< Make the next pass a random one, to break a livelock.
    struct {
        uint64_t exits, polls, long_turns, instructions, progress;
    } reviewed;
    struct {
        uint64_t progress;     ///< The count when it last moved,
        uint64_t instructions; ///< and the instruction count then.
        uint64_t stalls;       ///< Times since then that every thread was waiting.
        uint64_t next_proof;   ///< Idle instructions after which to try to prove a hang.
    } idle;
    struct {
        uint64_t exits, polls;
    } last_exit;

    Thread *held;    ///< Before a CAS that it would win; or NULL.
    uint64_t losses; ///< Of that thread.
    struct {
        uint64_t count, instructions;
    } last_event;   ///< The latest lost swap or ended thread.
    uint32_t steps; ///< Of the thread that is to pause.
    bool is_past_hardship;
} Scheduler;

/** Whether the thread can run. It wakes a parked thread whose memory has changed. */
HOT bool is_ready(Thread *thread) {
    Warp *warp = warp_of(thread);
    const uint32_t bit = lane_bit(thread);
    if (!(warp->runnable & bit)) return false;
    if (!(warp->parked & bit)) return true;
    const Polling *polling = &thread->sched.polling;
    if (load_bytes(polling->bytes, polling->size) == polling->value) return false;
    warp->parked &= ~bit;
    return true;
}

// schedule.c
uint64_t common_divisor(uint64_t a, uint64_t b);
void fill_window(Scheduler *scheduler);
/** Starts a block of the cast out of its order. False if the card has no room for it. */
bool start_block_early(Scheduler *scheduler, uint64_t number);
/** Whether any thread was parked. */
bool wake_all(const Run *run);
/** Runs the thread, parks it if it polls, and now and then checks that the launch is alive. */
Stop take_turn(Scheduler *scheduler, Thread *thread, Turn turn);

// passes.c
/** Gives turns to the resident threads, in the schedule's manner. */
void run_pass(Scheduler *scheduler);
void serial_pass(Scheduler *scheduler);

// pause.c
/** False if the host has not run, or has changed nothing. */
bool pause_for_host(Scheduler *scheduler, bool is_stuck);
/** For the end of a turn that has written a flag of the host's. */
void show_signal_to_host(Scheduler *scheduler);

// guided.c
/** Takes the place of run_pass() while the launch follows a route; otherwise false. */
bool run_guided_pass(Scheduler *scheduler);

// hardship.c
/** Takes the place of run_pass() while the launch's hardship lasts; otherwise false. */
bool run_hard_pass(Scheduler *scheduler);
void bring_to_next_access(Scheduler *scheduler, Thread *thread);
/** Whether the thread stands before a compare-and-swap that would succeed. */
bool is_about_to_win(const Sim *sim, const Thread *thread);

// naps.c
void napping_pass(Scheduler *scheduler);
/** Runs the others while the sleeper stands at a CAS. True if its word has left and come back. */
bool run_until_word_returns(Scheduler *scheduler, Thread *sleeper);

#endif
