/** @file
 * All that checking one file or program has shown.
 */
#ifndef JUDGE_RESULT_H
#define JUDGE_RESULT_H

#include <stdbool.h>
#include <stdint.h>

#include "base/status.h"
#include "base/text.h"
#include "finding/finding.h"
#include "judge/trial.h"
#include "sim/game.h"

typedef enum { VERDICT_PASS, VERDICT_FAIL, VERDICT_UNSUPPORTED } Verdict;

typedef enum {
    MARK_PASS,
    MARK_FAIL,
    MARK_REVIEW, ///< It could not be judged.
} Mark;

/** One rubric item's outcome. */
typedef struct {
    const char *name; ///< Static, like `summary`.
    const char *summary;
    uint32_t points; ///< What it is worth.
    Mark mark;
    char *message; ///< Why it did not pass; NULL if it did.
} ItemResult;

/** Whether the code may be launched on a real card, from worst to best. */
typedef enum {
    SCREENING_NOT_BUILT,
    SCREENING_MAY_HANG,
    SCREENING_CUT_SHORT,
    SCREENING_UNJUDGED,  ///< Also when `Settings.screens_for_card` did not ask.
    SCREENING_MAY_CRASH, ///< It ends, so a checker may launch it. A benchmark may not.
    SCREENING_SAFE,
} Screening;

/** Completes "not launched: ...". */
const char *screening_reason(Screening screening);

typedef enum { GPU_NOT_ASKED, GPU_NOT_LAUNCHED, GPU_RIGHT, GPU_WRONG } GpuOutcome;

/** What a run that ended early has left out. */
typedef struct {
    char *message;       ///< Says all of this in sentences; NULL if the run did not end early.
    bool is_interrupted; ///< Otherwise it ended because it had an error.
    uint32_t trials_completed;
    uint32_t trials_planned;
} Unchecked;

/** Zero is the empty result. It owns its strings, any of which may be NULL. */
typedef struct {
    char *lab;  ///< "01-shared-counter"; NULL for a whole program.
    char *file; ///< As the user named it.
    uint64_t seed;
    uint32_t schedules;     ///< Those that ran: bit `1 << schedule` each.
    VECTOR(Target) targets; ///< The builds that ran.
    SearchTotals search; ///< Its counts are those of the first build, and its bounds hold for all.
    bool is_order_free;  ///< Each of a program's launches has one result under every schedule.
    VECTOR(ItemResult) items;
    Findings findings;
    Refusal refusal;
    Unchecked unchecked;
    Work costliest;      ///< The longest launch of an optimised build under `warp`.
    Text output;         ///< What the code printed, under one schedule.
    char *output_source; ///< Which run that was: "schedule serial, with 2 blocks of 64 threads".
    /** A finding's replay command is `replay`, then `--schedule` with a name or a token, then
     * `replay_tail`. */
    char *replay;
    char *replay_tail;
    Heat heat; ///< Empty unless `Settings.is_for_page` asks for it.
    Game game; ///< Likewise.
    Screening screening;
    GpuOutcome gpu;
    char *gpu_name;
    char *gpu_message;
} Result;

/** A fault that was found stands even if other code could not be judged. */
Verdict result_verdict(const Result *result);
Status result_status(const Result *result);
bool result_has_race(const Result *result);
/** A fail outranks a review, and the first reason stands. */
void lower_mark(ItemResult *item, Mark mark, const char *reason);
/** Appends ", in the optimised build for sm_80", or as much of that as applies: an `architecture`
 * of 0 goes unsaid. */
void append_build_words(Text *text, bool is_optimized, uint32_t architecture);
/** The command that shows `finding` again, to free(). */
char *result_replay(const Result *result, const Finding *finding);
void result_free(Result *result);

#endif
