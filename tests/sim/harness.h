/** @file
 * Compiles a file of kernels and runs them on the simulator, for tests and benchmarks.
 */
#ifndef TESTS_SIM_HARNESS_H
#define TESTS_SIM_HARNESS_H

#include "judge/trial.h"
#include "ptx/module.h"
#include "sim/sim.h"

/** `path` is relative to the checkout; `mode` is "-G" or "-lineinfo". Exits on any failure. */
PtxModule *compile_kernels(const char *path, const char *mode);
/** Likewise, into a new module of the caller's. */
void compile_into(PtxModule *module, const char *path, const char *mode);
PtxModule *compile_build(const char *path, Target target);

typedef struct {
    const char *kernel;
    uint32_t blocks;
    uint32_t threads;
    int32_t numbers[3]; ///< Passed after `data`, `flag` and `fresh`, if the kernel takes them.
} Probe;

typedef struct {
    Findings findings;
    char *refusal;
    uint32_t refused_line;
    Text output;
} Observed;

/** Runs the kernel under every schedule, with two buffers of zeros and an uninitialised one. */
Observed run_probe(const PtxModule *module, const Probe *probe);
void observed_free(Observed *observed);

#endif
