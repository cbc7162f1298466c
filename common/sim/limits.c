/** @file
 * The schedules' names, and the bounds of the simulated card and of the simulator itself.
 */
#include <inttypes.h>

#include "sim/sim.h"

const char *schedule_name(Schedule schedule) {
    static const char *const names[SCHEDULE_COUNT] = {"serial",     "warp",     "reverse",
                                                      "interleave", "overtake", "random",
                                                      "split",      "stale",    "search"};
    return names[schedule];
}

bool schedule_from_name(const char *name, Schedule *schedule) {
    for (*schedule = 0; *schedule < SCHEDULE_COUNT; ++*schedule)
        if (equals(name, schedule_name(*schedule))) return true;
    return false;
}

uint32_t sim_blocks_per_multiprocessor(uint32_t block_threads, uint64_t shared_bytes) {
    const uint64_t threads = round_up(MAX(block_threads, 1), SIM_WARP_SIZE);
    const uint64_t by_threads = SIM_THREADS_PER_MULTIPROCESSOR / threads;
    const uint64_t by_memory = SIM_SHARED_BYTES_PER_MULTIPROCESSOR / MAX(shared_bytes, 1);
    return (uint32_t)MIN(MIN(by_threads, by_memory), SIM_BLOCKS_PER_MULTIPROCESSOR);
}

static const struct {
    const char *flag;
    const char *what;
    uint64_t standard;
} limit_table[LIMIT_COUNT] = {
    [LIMIT_SOURCE] = {"--max-source", "bytes in a source file", UINT64_C(4) << 20},
    [LIMIT_THREADS] = {"--max-threads", "threads in a launch", UINT64_C(1) << 26},
    [LIMIT_MEMORY] = {"--max-memory", "bytes of device memory", UINT64_C(1) << 30},
    [LIMIT_CALL_DEPTH] = {"--max-call-depth", "nested device calls", 1000},
    [LIMIT_OUTPUT] = {"--max-output", "bytes of output", UINT64_C(16) << 20},
    [LIMIT_INSTRUCTIONS] = {"--max-instructions", "instructions in a launch", UINT64_C(5000000000)},
    [LIMIT_TOTAL_MEMORY] = {"--max-total-memory", "bytes of memory for the whole run",
                            UINT64_C(8) << 30},
};

Limits limits_default(void) {
    Limits limits;
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        limits.of[limit] = limit_table[limit].standard;
    return limits;
}

uint64_t limit_for_one_simulator(const Limits *limits) {
    return limits->of[LIMIT_TOTAL_MEMORY] / 4 * 3;
}

const char *limit_flag(Limit limit) {
    return limit_table[limit].flag;
}

char *limit_message(const Limits *limits, Limit limit) {
    return format_string("this goes past the limit of %" PRIu64 " %s; %s N raises it",
                         limits->of[limit], limit_table[limit].what, limit_table[limit].flag);
}
