/** @file
 * Three kinds of evidence are tried, at longer and longer intervals:
 *
 * - A proof that the running thread cannot leave a loop in time: see loops.c.
 * - The same proof for a sample of the grid's threads, each with its share of the limit.
 * - What a sample of the blocks has cost: see sample.c.
 *
 * Blocks that listen to each other are never sampled, since the early ones may do all the work.
 */
#include "sim/foresee/forecast.h"

#include <inttypes.h>
#include <stdlib.h>

#include "sim/explain/describe.h"
#include "sim/foresee/loops.h"
#include "sim/sched/launch.h"

enum {
    FIRST_FORECAST = 4000000,
    LEAST_PROOF_STEPS = 1000000,
    INSTRUCTIONS_PER_PROOF_STEP = 16,
};

static uint64_t limit_of(const Sim *sim) {
    return sim->options.limits.of[LIMIT_INSTRUCTIONS];
}

/** Frees `reason`. */
static void refuse_ahead(Sim *sim, SourceLine line, char *reason) {
    char *limit = limit_message(&sim->options.limits, LIMIT_INSTRUCTIONS);
    refusal_free(&sim->explain.refusal);
    refusal_set(&sim->explain.refusal, REFUSAL_LIMIT, line.file, line.line, "%s%s", reason, limit);
    free(limit);
    free(reason);
    end_launch(sim, LAUNCH_REFUSED);
}

static void forecast_thread(Scheduler *scheduler, const Thread *thread, int64_t budget) {
    Sim *sim = scheduler->sim;
    const LoopOutlook outlook =
        foresee_loops(sim, thread, false, limit_of(sim) - sim->run.instructions, budget);
    if (outlook.fate == LOOP_MAY_END || pause_for_host(scheduler, true)) return;
    const SourceLine line = line_of_loop(sim, outlook.context, outlook.back);
    char *name = describe_thread(sim, thread->block->serial, thread->index, true);
    if (outlook.fate == LOOP_TOO_LONG) {
        refuse_ahead(sim, line, format_string("%s cannot leave this loop in time, so ", name));
    } else {
        Finding finding = {
            .kind = FINDING_HANG,
            .message = format_string("kernel `%s` never ends", sim->run.launch.kernel->name),
            .cause = copy_string(
                "From the values that the thread holds, no lap can lead out of the loop. Look for "
                "a counter that wraps, stands still or steps over its bound, or for a value in "
                "memory that no thread will change.")};
        add_place(&finding, line, name, "goes round this loop");
        report_finding(sim, finding);
        end_launch(sim, LAUNCH_HUNG);
    }
    free(name);
}

static void forecast_grid(Sim *sim, const Thread *model, int64_t budget) {
    const LoopOutlook outlook = foresee_grid(sim, model, limit_of(sim), budget);
    if (outlook.fate == LOOP_MAY_END) return;
    refuse_ahead(sim, line_of_loop(sim, outlook.context, outlook.back),
                 copy_string("the threads cannot all leave this loop in time, so "));
}

static bool blocks_listen(const Sim *sim) {
    for (uint32_t i = 0; sim->run.uses & USES_SIGNALS && i < sim->exec.sites.count; i++) {
        const Site *site = sim->exec.sites.items[i];
        if (!site->instruction || !site->region || site->strength == STRENGTH_PLAIN ||
            site->instruction->opcode == OP_STORE || instruction_is_blind(site->instruction))
            continue;
        const Context *root = site->context;
        while (root->caller) root = root->caller;
        if (root == sim->run.root) return true;
    }
    return false;
}

static void forecast_blocks(const Scheduler *scheduler) {
    Sim *sim = scheduler->sim;
    Run *run = scheduler->run;
    BlockSample *sample = &run->sched.sample;
    if (!sample->count) {
        if (sample_is_due(run->instructions, run->sched.blocks_ended, run->block_count,
                          limit_of(sim)))
            sample_begin(sample, scheduler->started, run->block_count);
        return;
    }
    const double least = (double)run->instructions + sample_least_rest(sample, scheduler->started);
    if (least <= (double)limit_of(sim)) return;
    refuse_ahead(sim, source_line_of(sim, NULL, NULL),
                 format_string("by a sample of %u of its %" PRIu64
                               " blocks, `%s` needs at least %.0f instructions, so ",
                               sample->costs.count, run->block_count, run->launch.kernel->name,
                               least));
}

void forecast_launch(Scheduler *scheduler, const Thread *thread) {
    Sim *sim = scheduler->sim;
    const Run *run = scheduler->run;
    // A lab's launch has a budget of its own, and so has a search.
    if (run->launch.instruction_budget || run->sched.director || run->instructions < FIRST_FORECAST)
        return;
    if (run->instructions >= scheduler->next_sample && !run->launch.route && !blocks_listen(sim)) {
        scheduler->next_sample = run->instructions + run->instructions / 8;
        forecast_blocks(scheduler);
    }
    if (run->is_over || run->instructions < scheduler->next_proof) return;
    // Under some schedules a thread has mostly ended by the end of its turn.
    const Thread *model = thread->stack ? thread : NULL;
    if (!model &&
        !sample_is_due(run->instructions, run->sched.blocks_ended, run->block_count, limit_of(sim)))
        return;
    scheduler->next_proof = run->instructions + run->instructions / 2;
    const int64_t budget =
        (int64_t)(LEAST_PROOF_STEPS + run->instructions / INSTRUCTIONS_PER_PROOF_STEP);
    if (model) forecast_thread(scheduler, model, budget);
    if (!run->is_over) forecast_grid(sim, model, budget);
}

void refuse_long_launch(Scheduler *scheduler, const Thread *thread) {
    Sim *sim = scheduler->sim;
    const bool is_looping = thread->stack && scheduler->long_turns;
    refuse_ahead(sim,
                 is_looping ? line_of_thread_loop(sim, thread) : source_line_of(sim, NULL, NULL),
                 copy_string(""));
}
