/** @file
 * `litmus-bench` times the search of two locks, in processor time. Run it in the checkout's root.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../sim/harness.h"
#include "simulate.h"

/** A search is repeated for this long, and the mean is taken. */
static const double least_seconds = 0.5;

static double processor_seconds(void) {
    return (double)clock() / CLOCKS_PER_SEC;
}

/** False if the search finds the lock to be wrong. */
static bool time_search(PtxModule *module, const char *mode, const char *kernel, uint32_t threads) {
    const Specimen specimen = {module, kernel, .layout = {threads, 1}};
    const double start = processor_seconds();
    uint32_t searches = 0;
    Coverage coverage;
    bool is_right = true;
    do {
        const Seen seen = see_by_search(&specimen);
        coverage = seen.coverage;
        is_right &= !seen.has_race && !seen.has_other_fault && seen.states.count == 1 &&
                    seen.states.items[0].slots[0] == threads;
        free(seen.states.items);
        searches++;
    } while (processor_seconds() - start < least_seconds);
    const double seconds = (processor_seconds() - start) / searches;
    printf("%-12s %-10s %7u %10" PRIu64 " %9.2f %9.0f%s%s\n", kernel, mode, threads,
           coverage.executions, 1000 * seconds, (double)coverage.executions / seconds,
           coverage.is_complete ? "" : "  incomplete", is_right ? "" : "  wrong");
    return is_right;
}

int main(void) {
    static const char *const modes[] = {"-G", "-lineinfo"};
    static const char *const kernels[] = {"cas_lock", "ticket_lock"};
    bool is_right = true;
    printf("%-12s %-10s %7s %10s %9s %9s\n", "lock", "build", "threads", "executions", "ms",
           "a second");
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        PtxModule *module = compile_kernels("tests/litmus/locks.cu", modes[mode]);
        for (size_t kernel = 0; kernel < COUNT_OF(kernels); kernel++)
            for (uint32_t threads = 2; threads <= LITMUS_THREADS; threads++)
                is_right &= time_search(module, modes[mode], kernels[kernel], threads);
        ptx_destroy(module);
    }
    return is_right ? 0 : 1;
}
