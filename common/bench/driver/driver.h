/** @file
 * What the parts of a benchmark program share. `./lab bench` runs it, in a folder that holds a
 * VERSION.cubin for each version, as
 *
 *     benchmark LAB INPUT_MIB clean|racy
 *
 * where the last word is the simulator's verdict on the student's file. It writes results.csv
 * there. It exits with STATUS_FAIL if the student's kernel crashed or ran too long.
 */
#ifndef BENCH_DRIVER_DRIVER_H
#define BENCH_DRIVER_DRIVER_H

#include "bench/bench.h"
#include "device/driver.h"

typedef struct {
    const char *name;
    void *function;
} LoadedKernel;

/** One compiled file, loaded on the card. */
typedef struct {
    const char *name;
    Text image;
    void *handle;
    VECTOR(LoadedKernel) kernels;
} Module;

/** What this card's memory can do; zero until bench_limit() first needs it. */
typedef struct {
    Timing read; ///< To read bench_input_bytes() once.
    Timing copy; ///< To read as many, and write them elsewhere.
} Bandwidth;

struct Bench {
    Driver cuda;
    int32_t multiprocessors;
    int32_t cache_bytes; ///< The size of the L2 cache.
    VECTOR(Module *) modules;
    Module *running;    ///< Where launches go; NULL outside a job.
    void *start, *stop; ///< Events.
    void *eviction;     ///< A buffer whose reading empties the L2 cache.
    size_t input_bytes;
    bool yours_is_racy;
    Random random;
    Bandwidth bandwidth;
    Measurement next; ///< The chart, input and launch of the row to come.
    Results results;
};

/** Ends the program with a message. The fault is the student's if their kernel was running. */
_Noreturn void driver_fail(const Bench *bench, const char *format, ...) PRINTF_LIKE(2, 3);
/** Fails unless a call of the driver returned 0. */
void driver_require(const Bench *bench, DriverResult error, const char *doing);
/** NULL if there is no such version. */
Module *driver_module(Bench *bench, const char *version);
void driver_add_row(Bench *bench, const char *version, TimingOutcome outcome, Timing timing);

#endif
