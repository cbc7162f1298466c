/** @file
 * A trial is one run of the user's code on the simulator, and evidence is what that run shows.
 */
#ifndef JUDGE_TRIAL_H
#define JUDGE_TRIAL_H

#include "ptx/module.h"
#include "sim/search.h"

/** One way to compile device code. */
typedef struct {
    uint32_t architecture; ///< 75 for sm_75.
    /** `-G` keeps every access and every line. The optimised build is the one that a card runs. */
    bool is_optimized;
} Target;

/** A linked program. The two builds for one architecture share it. See program/link.h. */
typedef struct HostCode HostCode;

typedef struct {
    Target target;
    PtxModule *module;
    HostCode *host;               ///< NULL for kernels alone.
    uint32_t oldest_architecture; ///< Of all the builds of this code.
    uint32_t next_architecture;   ///< The first newer one that has other code; 0 if there is none.
} Build;

/** See guide.h. */
typedef struct Guide Guide;

/** See vigil.h. */
typedef struct Vigil Vigil;

/** What the searches of a trial's launches have covered. */
typedef struct {
    Coverage coverage;
    uint32_t launches;
    uint64_t unsearched; ///< Launches that were too long, or repeats, or past the budget.
} SearchTotals;

void search_totals_add(SearchTotals *totals, const SearchTotals *more);
/** Makes the simulator ask the guide about each launch. */
void guide_simulator(Guide *guide, SimOptions *options);

/** All that is needed to run it again. */
typedef struct {
    const Build *build;
    uint64_t input_seed;
    Schedule schedule;
    uint64_t schedule_seed;
    Guide *guide;       ///< Under `search` only.
    Vigil *vigil;       ///< May be NULL.
    uint8_t unset_byte; ///< What local variables hold before they are set.
    uint32_t jobs;      ///< If it runs alone, the cores that it may use.
    bool is_plain;      ///< It takes no shortcuts.
    bool device_lags;   ///< The device is as slow to finish as the CUDA runtime allows.
    bool is_first;      ///< Of them all. It is the one whose output and effects count.
    bool is_main;       ///< The one of its build for checks that need be made only once.
    const bool
        *lost_items;  ///< For each rubric item, whether earlier builds have failed it; or NULL.
    Heat *heat;       ///< Where its launches' heat maps go; NULL for nowhere.
    Profile *profile; ///< Likewise for their profiles.
} Trial;

/** The trial that `--seed` and `--schedule` name, on this build. */
Trial trial_for(const Build *build, uint64_t seed, Schedule schedule);
SimOptions trial_sim_options(const Trial *trial, const Limits *limits);

/** A rubric item that a trial fails. */
typedef struct {
    uint32_t item;
    char *reason; ///< NULL if it only follows from the failure of another.
} ItemFailure;

/** Zero is the empty one. It owns its strings. */
typedef struct {
    Findings findings;
    VECTOR(ItemFailure) failures;
    Refusal refusal;
    Text problem;      ///< A fault of the set-up, not of the code.
    bool is_cut_short; ///< Some kernel was not seen to end, so a worse fault may lie beyond.
    Text output;
    char *output_case; ///< What was running when that was printed; may be NULL.
    Work costliest;    ///< Of the longest launch whose cost was counted.

    // The rest is for host code.
    Finding own_failure; ///< Its exit status or crash, if that is a failure; else no `message`.
    Finding tale;        ///< The best that its launches have left.
    Finding writers;     ///< Only its places: the kernel lines that wrote what the host read.
    Finding effect;      ///< What it was about to do outside itself when it was stopped, if it was.
    uint64_t launches;
    uint64_t input_digest;  ///< Of the data that it gave the device before its first launch.
    uint64_t result_digest; ///< Of all that the device gave it back.
    bool has_virtual_times;
    bool is_order_free; ///< No launch could have given anything else under another schedule.
    bool may_feel_lag;  ///< It has asked whether the device had finished.
    bool has_doubt;     ///< A shortcut could not rule out a race between operations.
    bool is_skipped;    ///< It was not run, since the first trial of its build stands for it.
} Evidence;

static inline void keep_costlier(Work *kept, const Work *work) {
    if (work->instructions > kept->instructions) *kept = *work;
}

void evidence_free(Evidence *evidence);

#endif
