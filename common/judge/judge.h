/** @file
 * The one judge of labs and programs. It decides which builds are made and which trials are run,
 * merges what they show, and says whether the code may go to a card. A Subject only runs one trial.
 */
#ifndef JUDGE_JUDGE_H
#define JUDGE_JUDGE_H

#include "compile/recipe.h"
#include "device/device.h"
#include "judge/result.h"
#include "judge/settings.h"

/** The code as built for the card that is there. */
typedef struct {
    GpuInfo gpu;
    const Build *simulated; ///< Has the kernels' symbols.
    Text cubin;
    char *executable; ///< Linked with NVIDIA's own runtime; NULL for kernels alone.
} CardBuild;

/** What is judged. Put it first in a larger structure to keep more with it. */
typedef struct Subject Subject;
struct Subject {
    const Recipe *recipe;
    const char *advice_if_empty; ///< For a user whose only file is; may be NULL.
    bool has_small_case;         ///< It runs one under `search`, which is worth that for any code.
    /** For host code, and otherwise NULL: links the `objects` in the workspace. */
    Status (*link)(const Recipe *recipe, Workspace *workspace, const Words *objects,
                   HostCode **host, Findings *findings, Text *problem);
    void (*unlink)(HostCode *host);
    /** False, with a `compile-error`, if the build lacks what the subject needs. May be NULL. */
    bool (*accept)(const Subject *subject, const Build *build, Findings *findings);
    /** Several run at once. It must leave no trace outside this process: host code that is about to
     * is stopped there, with an `effect` in its evidence. */
    void (*run)(Subject *subject, const Trial *trial, Evidence *evidence);
    /** If the first trial was stopped at an effect, and this is not NULL: runs that trial again
     * with its effects, and checks under each other stopped trial the launches that it has not
     * seen. */
    void (*run_for_real)(Subject *subject, const Trial *trials, Evidence *evidence, uint32_t count);
    /** Called only for code that has passed screening. May be NULL without `Settings.on_gpu`. */
    void (*run_on_card)(Subject *subject, const CardBuild *card, Evidence *evidence);
};

/** Adds the judgement to `result`, whose `file` and `items` the caller has set. False, with the
 * reason in `problem`, for a fault in the set-up: then nothing is known about the code. */
bool judge(Subject *subject, const Settings *settings, Result *result, Text *problem);
/** The part of judge() that lies between compiling and the card. */
void judge_builds(Subject *subject, const Build *builds, uint32_t count, const Settings *settings,
                  Result *result, Text *problem);

#endif
