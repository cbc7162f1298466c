/** @file
 * Proves and describes hangs and deadlocks.
 *
 * A launch that changes no memory for a while may hang, or may only be busy. To tell which, every
 * resident thread is run one lap at a time, and its state is hashed at each backward jump. If each
 * thread that can run comes back to a state that it was in before, and no byte has changed
 * meanwhile, then the future is a repeat of the past: that is a proof. A wait that keeps a count
 * never repeats, and is called a hang only after POLLING_INSTRUCTIONS.
 */
#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>

#include "sim/async/async.h"
#include "sim/exec/thread.h"
#include "sim/explain/describe.h"
#include "sim/explain/tale.h"
#include "sim/sched/launch.h"

enum { MOST_ROUNDS = 128, FIRST_VERDICT_ROUND = 8 };

/** Brent's cycle finding, on one thread's states at its backward jumps. */
typedef struct {
    uint64_t checkpoint;
    uint32_t laps;
    uint32_t last_round;
    bool repeats;
} LapWatch;

/** False if the lap is too long to watch. */
static bool watch_one_lap(Sim *sim, Thread *thread, LapWatch *watch, uint32_t round) {
    const uint64_t end = sim->run.instructions + LONG_TURN_INSTRUCTIONS;
    Stop stop = run_thread(sim, thread, (Turn){UINT32_MAX, 1});
    while (stop == STOP_POLLING && sim->run.instructions < end)
        stop = run_thread(sim, thread, (Turn){UINT32_MAX, 0});
    watch->last_round = round;
    if (sim->run.instructions >= end) return false;
    if (stop == STOP_ENDED) return true;
    const uint64_t hash = thread_state_hash(thread);
    watch->repeats |= watch->laps && hash == watch->checkpoint;
    watch->laps++;
    if ((watch->laps & (watch->laps - 1)) == 0) watch->checkpoint = hash;
    return true;
}

static Thread *thread_at(const Run *run, size_t index) {
    return &run->sched.resident.items[index / run->block_threads]
                ->threads[index % run->block_threads];
}

static bool is_runnable(const Thread *thread) {
    return warp_of(thread)->runnable & lane_bit(thread);
}

static bool all_repeat(const Run *run, const LapWatch *watches, size_t count, uint32_t round) {
    bool any_runs = false;
    for (size_t i = 0; i < count; i++) {
        if (watches[i].last_round <= round / 2 && !is_runnable(thread_at(run, i))) continue;
        if (!watches[i].repeats) return false;
        any_runs = true;
    }
    return any_runs;
}

bool prove_hang(Sim *sim) {
    Run *run = &sim->run;
    const uint64_t progress = run->sched.progress;
    const uint64_t clock_reads = sim->exec.clock_reads;
    const uint32_t lockstep_lanes = run->sched.lockstep_lanes;
    const size_t count = (size_t)run->sched.resident.count * run->block_threads;
    LapWatch *watches = allocate(count, sizeof *watches);
    bool may_prove = true;
    bool is_proven = false;
    run->sched.lockstep_lanes = 0;
    run->weak.shows_newest = true;
    for (uint32_t round = 1; round <= MOST_ROUNDS && !is_proven; round++) {
        for (size_t i = 0; i < count && may_prove; i++) {
            Thread *thread = thread_at(run, i);
            if (!is_runnable(thread)) continue;
            may_prove = watch_one_lap(sim, thread, &watches[i], round) &&
                        run->sched.progress == progress && !run->is_over &&
                        run->instructions <= sim->options.limits.of[LIMIT_INSTRUCTIONS];
        }
        // A thread that waits for the clock may repeat its state and still get away.
        if (!may_prove || sim->exec.clock_reads != clock_reads) break;
        is_proven = round >= FIRST_VERDICT_ROUND && all_repeat(run, watches, count, round);
    }
    run->sched.lockstep_lanes = lockstep_lanes;
    run->weak.shows_newest = false;
    free(watches);
    return is_proven;
}

static Thread *first_thread(const Run *run, bool (*wanted)(const Thread *thread)) {
    for (size_t i = 0; i < (size_t)run->sched.resident.count * run->block_threads; i++)
        if (thread_at(run, i)->stack && wanted(thread_at(run, i))) return thread_at(run, i);
    return NULL;
}

static bool is_any(const Thread *thread) {
    return thread != NULL;
}

static bool is_at_warp_operation(const Thread *thread) {
    return warp_of(thread)->waiting & lane_bit(thread);
}

/** The tightest loop around the instruction, as its backward jump; NULL if there is none. */
static const Instruction *enclosing_loop(const Context *context, const Instruction *instruction) {
    const Instruction *code = context->function->code.items;
    const Instruction *end = code + context->function->code.count;
    for (const Instruction *jump = instruction; jump < end; jump++)
        if (opcode_is_jump(jump->opcode) && code + jump->target <= instruction) return jump;
    return NULL;
}

/** The jump that decides whether the loop goes on: that is where its condition is written. */
static const Instruction *loop_condition(const Context *context, const Instruction *back) {
    const Instruction *code = context->function->code.items;
    if (back->opcode != OP_JUMP) return back;
    for (const Instruction *jump = code + back->target; jump < back; jump++)
        if (opcode_is_jump(jump->opcode) && code + jump->target > back) return jump;
    return back;
}

SourceLine line_of_loop(const Sim *sim, const Context *context, const Instruction *back) {
    return source_line_of(sim, context, loop_condition(context, back));
}

/** Moves out from caller to caller until there is a loop around the position; NULL if none has. */
static const Instruction *nearest_loop(const Context **context, const Instruction **position) {
    const Instruction *loop = enclosing_loop(*context, *position);
    for (; !loop && (*context)->caller; loop = enclosing_loop(*context, *position)) {
        *position = (*context)->call;
        *context = (*context)->caller;
    }
    return loop;
}

SourceLine line_of_thread_loop(const Sim *sim, const Thread *thread) {
    const Context *context = thread->context;
    const Instruction *position = thread->pc;
    const Instruction *loop = nearest_loop(&context, &position);
    return loop ? line_of_loop(sim, context, loop) : source_line_of(sim, context, position);
}

/** Adds the loop that the thread is in, and what it polls there; gives that variable's name. */
static const char *add_loop(const Sim *sim, Finding *finding, const Thread *thread) {
    const Context *context = thread->context;
    const Instruction *position = thread->pc;
    const Instruction *loop = nearest_loop(&context, &position);
    char *name = describe_thread(sim, thread->block->serial, thread->index, true);
    const SourceLine line = line_of_thread_loop(sim, thread);
    add_place(finding, line, name, "goes round this loop");

    const Site *poll = thread->sched.polling.site;
    const bool is_stale = poll && loop && poll->context == context &&
                          (poll->instruction > loop ||
                           poll->instruction < context->function->code.items + loop->target);
    if (poll && !is_stale && site_line(sim, poll) != line.line)
        add_place(finding, source_line_of(sim, poll->context, poll->instruction), name,
                  "finds the same value again");
    free(name);
    return poll && !is_stale ? thread->sched.polling.region->name : NULL;
}

void report_hang(Sim *sim, HangEvidence evidence, uint64_t blocks_not_started) {
    const Run *run = &sim->run;
    const Thread *thread = first_thread(run, is_runnable);
    if (!thread) thread = first_thread(run, is_any);
    Finding finding = {.kind = FINDING_HANG};
    const char *polled = thread ? add_loop(sim, &finding, thread) : NULL;
    finding.message = format_string("kernel `%s` %s", run->launch.kernel->name,
                                    evidence == HANG_OVER_BUDGET ? "does not end" : "never ends");
    Text cause = {0};
    bool is_told = false;
    if (evidence == HANG_OVER_BUDGET)
        text_printf(&cause,
                    "It was still running after %" PRIu64 " instructions, far more than the task "
                    "needs. A loop has no way out, or does far too much work.",
                    run->launch.instruction_budget);
    else if (tell_mbarrier_wait(sim, &finding, &cause) || tell_waits(sim, &finding, &cause))
        is_told = true;
    else if (evidence == HANG_PROVEN)
        text_append(&cause, "Every running thread keeps coming back to the same state, and memory "
                            "no longer changes, so the loop's condition never will.");
    else
        text_printf(&cause,
                    "The threads have polled for %d million instructions with no change to "
                    "memory.",
                    POLLING_INSTRUCTIONS / 1000000);
    if (polled && !is_told && evidence != HANG_OVER_BUDGET)
        text_printf(&cause, " No running thread changes `%s`.", polled);
    if (polled && !finding.priority && blocks_not_started && evidence != HANG_OVER_BUDGET)
        text_printf(&cause,
                    " %u block%s resident, and %" PRIu64 " more cannot start until %s "
                    "ends: a block must not wait for one that may not have started.",
                    run->sched.resident.count, run->sched.resident.count == 1 ? " is" : "s are",
                    blocks_not_started, run->sched.resident.count == 1 ? "it" : "one of those");
    finding.cause = text_take(&cause);
    report_finding(sim, finding);
}

void report_deadlock(Sim *sim) {
    // A barrier opens once all live threads are at one, so some thread is at a warp operation.
    const Thread *waiting = first_thread(&sim->run, is_at_warp_operation);
    assert(waiting);
    const Thread *lanes = waiting - waiting->index % SIM_WARP_SIZE;
    Finding finding = {
        .kind = FINDING_WARP_MASK,
        .message = copy_string("a warp operation waits for a lane that never comes"),
    };
    add_thread_place(sim, &finding, waiting, "waits here");
    FOR_EACH_LANE (lane, waiting->warp_mask & warp_of(waiting)->live) {
        const Thread *other = &lanes[lane];
        const bool is_with_it = is_at_warp_operation(other) &&
                                other->warp_mask == waiting->warp_mask &&
                                other->pc->mode == waiting->pc->mode;
        if (is_with_it || finding.cause) continue;
        add_thread_place(sim, &finding, other,
                         other->pc == waiting->pc ? "gives another mask" : "waits here instead");
        finding.cause = format_string("The mask 0x%08x names lane %u. Every lane in a mask must "
                                      "make the same call with the same mask, or have returned.",
                                      waiting->warp_mask, lane);
    }
    report_finding(sim, finding);
}
