/** @file
 * Profiles one file: a whole program, or a lab's kernels on the lab's benchmark or on its cases.
 */
#ifndef PROFILE_RUN_H
#define PROFILE_RUN_H

#include "check/catalog.h"
#include "program/program.h"

/** One version of a lab's kernels on one input; or a whole program. */
typedef struct {
    const char *input; ///< NULL for a program.
    const char *label; ///< The row's name in the benchmark; or NULL.
    uint32_t first_launch, launch_count;
    double nanoseconds; ///< The estimate for it all, at its full size.
    bool is_wrong;      ///< Its output is, or it has strayed outside its buffers.
} ProfiledWork;

/** Zero is the empty one. */
typedef struct {
    Result result; ///< Its only findings are those that stopped the run.
    Profile profile;
    VECTOR(ProfiledWork) works;
    Words inputs;   ///< All that the benchmark has.
    uint32_t scale; ///< The benchmark's input is this many times what was run; or 0.
} ProfiledRun;

/** Which of a benchmark's rows are wanted. */
typedef struct {
    const char *version; ///< The one that the file stands for.
    const char *input;   ///< NULL for the usual one.
    bool takes_every_input;
} BenchmarkRows;

/** Each gives false, with the reason in `problem`, for a fault in the set-up. Free `run` either
 * way. A recipe that names no architecture is built for PROFILED_ARCHITECTURE. */
bool profile_program(const ProgramRequest *request, const Settings *settings, ProfiledRun *run,
                     Text *problem);
bool profile_lab(const CatalogEntry *entry, const Recipe *recipe, const Settings *settings,
                 BenchmarkRows rows, ProfiledRun *run, Text *problem);
void profiled_run_free(ProfiledRun *run);

static inline const LaunchProfile *launches_of(const ProfiledRun *run, const ProfiledWork *work) {
    return run->profile.launches.items + work->first_launch;
}

/** Whether two launches are of one kernel, shape and arguments, and have the same counters. */
bool launches_are_alike(const LaunchProfile *a, const LaunchProfile *b);

#endif
