/** @file
 * Runs a lab's benchmark on the simulator. Private.
 */
#ifndef PROFILE_SAMPLE_H
#define PROFILE_SAMPLE_H

#include "bench/bench.h"
#include "profile/run.h"

typedef struct {
    void (*benchmark)(Bench *bench);
    BenchmarkRows rows;
    const Limits *limits;
    ProfiledRun *run;
} Sampling;

/** The `run` of a LabStandIn, whose context is a Sampling. */
void sample_benchmark(void *sampling, const Trial *trial, Evidence *evidence);

#endif
