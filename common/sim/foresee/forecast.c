/** @file
 * Three kinds of evidence are tried, at longer and longer intervals:
 *
 * - A proof that the running thread cannot leave a loop in time: see loops.c.
 * - The same proof for a sample of the grid's threads, each with its share of the limit.
 * - What a sample of the blocks has cost.
 *
 * The first blocks are no sample: they may be the heavy end of a triangle. So once they suggest
 * trouble, the rest start in a scattered order, which a card may choose too. Nor is the mean to be
 * trusted, since one block in a sample may be a thousand times the others. So the costliest are
 * counted as nothing: as many as a fair sample could have in excess, once in a million times.
 * Blocks that listen to each other are never sampled, since the early ones may do all the work.
 */
#include "sim/foresee/forecast.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "sim/explain/describe.h"
#include "sim/foresee/loops.h"
#include "sim/sched/launch.h"

enum {
    FIRST_FORECAST = 4000000,
    LEAST_PROOF_STEPS = 1000000,
    INSTRUCTIONS_PER_PROOF_STEP = 16,
    GRID_PROOF_FACTOR = 4,
    FRUITLESS_PROOFS = 16, ///< If the first so many threads of a sample fail, the rest are spared.
    SAMPLED_THREADS = 256,
    SUSPICION_FACTOR = 4, ///< The first blocks may be this much lighter than the rest.
    MOST_SAMPLED_BLOCKS = 1 << 16,
};

/** How many of a sample to discount, by the Dvoretzky-Kiefer-Wolfowitz inequality. */
static uint64_t margin_of(uint64_t sample) {
    const double half_log_of_odds = 6.91;
    return MIN((uint64_t)sqrt(half_log_of_odds * (double)sample) + 1, sample);
}

/** Its multiples, counted round, visit all of `count` places, and are evenly spread at any time. */
static uint64_t golden_stride(uint64_t count) {
    uint64_t stride = (uint64_t)((double)count * 0.6180339887498949);
    while (common_divisor(stride, count) != 1) stride++;
    return stride;
}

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

static void forecast_thread(Sim *sim, const Thread *thread, int64_t budget) {
    const LoopOutlook outlook =
        foresee_loops(sim, thread, limit_of(sim) - sim->run.instructions, budget);
    if (outlook.fate == LOOP_MAY_END) return;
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

/** Whether `wanted` of a sample of the threads each have so much to do that it adds up. */
static bool forecast_share(Sim *sim, const Thread *model, uint64_t wanted, uint64_t sample,
                           int64_t budget) {
    const uint64_t threads = sim->run.block_count * sim->run.block_threads;
    const uint64_t sure = wanted - (sample < threads ? margin_of(sample) : 0);
    const uint64_t each = limit_of(sim) / (sure * threads / sample) + 1;
    const uint64_t stride = golden_stride(threads);
    uint64_t proven = 0;
    for (uint64_t i = 0;
         i < sample && i - proven <= sample - wanted && (proven || i < FRUITLESS_PROOFS); i++) {
        const LoopOutlook outlook =
            foresee_from_start(sim, model, i * stride % threads, each, &budget);
        proven += outlook.fate != LOOP_MAY_END;
        if (proven < wanted) continue;
        refuse_ahead(sim, line_of_loop(sim, outlook.context, outlook.back),
                     format_string("the %" PRIu64
                                   " threads cannot all leave this loop in time, so ",
                                   threads));
        return true;
    }
    return false;
}

static void forecast_grid(Sim *sim, const Thread *model, int64_t budget) {
    const uint64_t sample = MIN(sim->run.block_count * sim->run.block_threads, SAMPLED_THREADS);
    if (sample > 1 && !forecast_share(sim, model, sample, sample, budget))
        forecast_share(sim, model, (sample + 2) / 3, sample, budget);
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

uint64_t scattered_place(const Scheduler *scheduler, uint64_t turn) {
    const uint64_t first = scheduler->scatter.first, count = scheduler->run->block_count - first;
    return scheduler->scatter.stride ? first + (turn - first) * scheduler->scatter.stride % count
                                     : turn;
}

static void begin_sample(Scheduler *scheduler) {
    Run *run = scheduler->run;
    const uint64_t left = run->block_count - scheduler->started;
    const double guess = (double)run->instructions / (double)MAX(run->sched.blocks_ended, 1) *
                         (double)run->block_count;
    if (left <= margin_of(left) || SUSPICION_FACTOR * guess <= (double)limit_of(scheduler->sim))
        return;
    scheduler->scatter.first = scheduler->order_place;
    scheduler->scatter.stride = golden_stride(left);
    run->sched.first_sampled = scheduler->sim->detect.blocks.count;
    run->sched.sample_size = MOST_SAMPLED_BLOCKS;
}

static int compare_costs(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void forecast_blocks(Scheduler *scheduler) {
    Sim *sim = scheduler->sim;
    Run *run = scheduler->run;
    // Those that are still running count as nothing too.
    const uint64_t sample =
        MIN(scheduler->started - scheduler->scatter.first, run->sched.sample_size);
    const uint32_t ended = run->sched.sampled_costs.count;
    if (ended <= margin_of(sample)) return;
    qsort(run->sched.sampled_costs.items, ended, sizeof(uint64_t), compare_costs);
    double sum = 0;
    for (uint32_t i = 0; i < ended - margin_of(sample); i++)
        sum += (double)run->sched.sampled_costs.items[i];
    const double least = (double)run->instructions +
                         sum / (double)sample * (double)(run->block_count - scheduler->started);
    if (least <= (double)limit_of(sim)) return;
    refuse_ahead(sim, source_line_of(sim, NULL, NULL),
                 format_string("by a sample of %u of its %" PRIu64
                               " blocks, `%s` needs at least %.0f"
                               " instructions, so ",
                               ended, run->block_count, run->launch.kernel->name, least));
}

void forecast_launch(Scheduler *scheduler, const Thread *thread) {
    Sim *sim = scheduler->sim;
    const Run *run = scheduler->run;
    // A lab's launch has a budget of its own, and so has a search.
    if (run->launch.instruction_budget || run->sched.director || run->instructions < FIRST_FORECAST)
        return;
    if (run->instructions >= scheduler->next_sample && !run->launch.route && !blocks_listen(sim)) {
        scheduler->next_sample = run->instructions + run->instructions / 8;
        (scheduler->scatter.stride ? forecast_blocks : begin_sample)(scheduler);
    }
    if (run->is_over || !thread->stack || run->instructions < scheduler->next_proof) return;
    scheduler->next_proof = run->instructions + run->instructions / 2;
    const int64_t budget =
        (int64_t)(LEAST_PROOF_STEPS + run->instructions / INSTRUCTIONS_PER_PROOF_STEP);
    forecast_thread(sim, thread, budget);
    if (!run->is_over) forecast_grid(sim, thread, GRID_PROOF_FACTOR * budget);
}

void refuse_long_launch(Scheduler *scheduler, const Thread *thread) {
    Sim *sim = scheduler->sim;
    const bool is_looping = thread->stack && scheduler->long_turns;
    refuse_ahead(sim,
                 is_looping ? line_of_thread_loop(sim, thread) : source_line_of(sim, NULL, NULL),
                 copy_string(""));
}
