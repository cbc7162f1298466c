/** @file
 * Builds a lab's benchmark program for one card, and runs it. See bench.h for what goes into it.
 */
#ifndef BENCH_PROGRAM_H
#define BENCH_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

#include "base/status.h"
#include "base/text.h"
#include "bench/results.h"

typedef struct {
    const char *root; ///< The workbook's folder, as an absolute path.
    const char *nvcc;
    int32_t architecture; ///< 90 for sm_90.
} Toolchain;

typedef struct {
    char lab[3];        ///< "06".
    const char *name;   ///< Of its folders in labs and solutions: "06-histogram".
    char *yours;        ///< The student's file; NULL to leave it out.
    bool yours_is_racy; ///< The simulator found a race in it.
    char *folder;       ///< Where it is built; set by programs_build().
    Text errors;        ///< Why it, or the student's part, could not be built or run.
    Status status;      ///< STATUS_FAIL if only the student's part failed.
} BenchProgram;

/** Builds all the programs, on every core. */
void programs_build(const Toolchain *toolchain, BenchProgram *programs, uint32_t count);
/** Runs a program that was built. If the student's kernel crashes, it runs again without it. */
bool program_run(BenchProgram *program, uint64_t input_mebibytes, Results *results);
/** Also removes what was built. */
void program_free(BenchProgram *program);

#endif
