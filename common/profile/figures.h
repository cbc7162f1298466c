/** @file
 * The few figures that sum up a profile, and the file in which a lab keeps its starter's and its
 * solution's, so that a handout can show them.
 */
#ifndef PROFILE_FIGURES_H
#define PROFILE_FIGURES_H

#include "profile/run.h"

#define FIGURES_FILE "figures.csv"

typedef enum {
    FIGURE_GLOBAL_LOAD_REQUESTS,
    FIGURE_GLOBAL_LOAD_SECTORS,
    FIGURE_GLOBAL_STORE_REQUESTS,
    FIGURE_GLOBAL_STORE_SECTORS,
    FIGURE_GLOBAL_ATOMIC_REQUESTS,
    FIGURE_GLOBAL_ATOMIC_SECTORS,
    FIGURE_SHARED_LOAD_WAVEFRONTS,
    FIGURE_SHARED_STORE_WAVEFRONTS,
    FIGURE_SHARED_ATOMIC_WAVEFRONTS,
    COUNTER_COUNT, ///< Those are Nsight Compute's counters.
    FIGURE_BUSIEST_ADDRESS = COUNTER_COUNT,
    FIGURE_FAILED_CAS,
    FIGURE_COUNT
} Figure;

/** As in the JSON report: "global_load_requests". */
const char *figure_name(Figure figure);
/** As in a table: "global load requests". */
const char *figure_words(Figure figure);
uint64_t counter_of(const Traffic traffic[MEMORY_SPACE_COUNT][ACCESS_KIND_COUNT], Figure counter);
/** As in the JSON report: "latency". */
const char *resource_name(Resource resource);

typedef enum {
    RUN_IS_UNKNOWN,
    RUN_HAS_ENDED,
    RUN_IS_WRONG,
    RUN_HAS_STALLED,
    RUN_WAS_STOPPED,
    RUN_OUTCOME_COUNT
} RunOutcome;

const char *outcome_name(RunOutcome outcome);

typedef struct {
    RunOutcome outcome;
    uint64_t nanoseconds;
    Resource bottleneck; ///< Of the longest launch.
    uint64_t counts[FIGURE_COUNT];
} Figures;

/** Those of the run on that input. NULL stands for its first. */
Figures figures_of(const ProfiledRun *run, const char *input);
const LaunchProfile *longest_launch(const ProfiledRun *run, const ProfiledWork *work);

void figures_append_header(Text *csv);
void figures_append_row(Text *csv, const char *version, const char *input, const Figures *figures);
/** RUN_IS_UNKNOWN if the file has no such row that can be read. */
Figures figures_find(const char *csv, const char *version, const char *input);

#endif
