/** @file
 * The benchmark API: all that a lab's `bench/bench.c` includes.
 *
 * `./lab bench` compiles a lab's `bench/` folder, for the card that is there, into a program of its
 * own. The folder holds:
 *
 * - `bench.c`, which defines bench_run(): it makes inputs, launches kernels and verifies outputs.
 * - `library.cu`, optional: host functions, `extern "C"`, that call CUB. It is linked with bench.c.
 * - `pytorch.py`, optional: the same job in PyTorch. See bench_measure_pytorch().
 * - Any other `.cu`: kernels, compiled like the student's file. Each is a *version*, named after
 *   its file. If `naive.cu` has the lab's kernels, bench_measure_kernels() can run it.
 *
 * The student's file is the version "yours" and the solution is "solution"; either may be absent.
 * Students get the folder, so nothing in it may give the solution away. Versions that would, such
 * as the steps towards it, go in a `bench/` folder beside the solution.
 *
 * A run is a series of charts, a chart a series of inputs, and each input is measured with several
 * versions. A function here that meets a fault of the card ends the program with a message.
 */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "bench/results.h"

typedef struct Bench Bench;

/** The lab defines this. */
void bench_run(Bench *bench);

/** @name Charts and inputs */
/**@{*/

/** Starts a chart: one table and one SVG file. Its strings must outlive the run. */
void bench_chart(Bench *bench, Chart chart);
/** Starts an input of a bar chart. `work` is how much of the chart's unit one run does: for "GB/s",
 * its gigabytes. */
void bench_input(Bench *bench, const char *name, double work);
/** Starts an input of a curve: the one where the swept parameter is `x`. Give them in rising order.
 */
void bench_point(Bench *bench, double x, double work);
/** How large to make an input that streams through memory: 1 GiB, unless `--mib` says less. */
size_t bench_input_bytes(const Bench *bench);
/** How many times smaller than usual that is: 1, but for the sample that `./lab profile` runs. */
uint32_t bench_scale(const Bench *bench);
/** The same numbers in every run. */
Random *bench_random(Bench *bench);
/**@}*/

/** @name Measuring */
/**@{*/

/** One way to compute the answer for the current input. */
typedef struct {
    /** Restores the state and poisons the outputs before each run. Not timed; may be NULL. */
    void (*reset)(Bench *bench, void *context);
    /** Queues the work that is timed. */
    void (*run)(Bench *bench, void *context);
    /** Whether the output of the run just ended is right. A version that fails is given no time. */
    bool (*verify)(Bench *bench, void *context);
    void *context;
} BenchJob;

/** Verifies, warms up, times and verifies again `job`, whose launches go to the kernels of
 * `version`. Does nothing if that version is absent. `label` names the row; NULL for `version`. */
void bench_measure(Bench *bench, const char *version, const char *label, const BenchJob *job);
/** bench_measure() for "naive", "yours" and "solution". */
void bench_measure_kernels(Bench *bench, const BenchJob *job);
/** Measures a job that calls `library.cu`, as the row "CUB". */
void bench_measure_library(Bench *bench, const BenchJob *job);
/** Device memory that `pytorch.py` gets a copy of, as a tensor of bytes. */
typedef struct {
    const char *name; ///< Letters only.
    void *device;
    size_t bytes;
    bool is_updated; ///< It is restored before each run, and copied back after the last.
} BenchArray;

/** Adds the row "PyTorch", if `python3` has a PyTorch that works on this card. The lab's
 * `pytorch.py` defines `prepare`, which takes the arrays by name and returns the function to time.
 * Of the job, only `reset` and `verify` are used. */
void bench_measure_pytorch(Bench *bench, const BenchJob *job, const BenchArray *arrays,
                           size_t array_count);
/** Adds the row "limit": the time that this card takes just to move so many bytes. */
void bench_limit(Bench *bench, uint64_t bytes_read, uint64_t bytes_written);
/**@}*/

/** @name The card
 * All work goes to the default stream. */
/**@{*/

/** Uninitialised device memory. */
void *bench_allocate(Bench *bench, size_t bytes);
void bench_free(Bench *bench, void *device);
void bench_upload(Bench *bench, void *device, const void *host, size_t bytes);
void bench_download(Bench *bench, void *host, const void *device, size_t bytes);
/** Queues a memset. */
void bench_fill(Bench *bench, void *device, uint8_t byte, size_t bytes);
/** Ends the program unless `cuda_error`, from a call in `library.cu`, is zero. */
void bench_require(Bench *bench, int32_t cuda_error);
#ifdef BENCH_IS_SIMULATED
// `./lab profile` has no `library.cu`, so there the call is not made.
#define bench_require(bench, call) ((void)(bench), (void)sizeof(call))
#endif

uint32_t bench_multiprocessors(const Bench *bench);
/** How many blocks of this kernel the card runs at once. Only inside a job. */
uint32_t bench_resident_blocks(Bench *bench, const char *kernel, uint32_t threads);
/** Queues a kernel of the version being measured. `arguments` holds a pointer to each value. */
void bench_launch(Bench *bench, const char *kernel, uint32_t blocks, uint32_t threads,
                  void **arguments);
/** Likewise, for blocks that wait for each other: they all run at once, or the launch fails. */
void bench_launch_cooperative(Bench *bench, const char *kernel, uint32_t blocks, uint32_t threads,
                              void **arguments);

/** `BENCH_LAUNCH(bench, "histogram", blocks, 256, &job->bytes, &job->n, &job->bins)`. */
#define BENCH_LAUNCH(bench, kernel, blocks, threads, ...)                                          \
    bench_launch(bench, kernel, blocks, threads, (void *[]){__VA_ARGS__})

enum { BENCH_POISON = 0xA5 };
/**@}*/

#endif
