/** @file
 * The schedules' names, and the bounds of the simulated card and of the simulator itself.
 */
#include <inttypes.h>

#include "ptx/module.h"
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

/** From "Technical Specifications per Compute Capability" in the programming guide. The memory is
 * that of a common card of the kind. A row holds until the next. */
static const struct {
    uint32_t architecture, threads, blocks, shared_kib, block_shared_kib, memory_gib;
} cards[] = {
    {50, 2048, 32, 64, 48, 4},      {52, 2048, 32, 96, 48, 12},     {53, 2048, 32, 64, 48, 4},
    {60, 2048, 32, 64, 48, 16},     {61, 2048, 32, 96, 48, 11},     {62, 2048, 32, 64, 48, 8},
    {70, 2048, 32, 96, 96, 16},     {75, 1024, 16, 64, 64, 15},     {80, 2048, 32, 164, 163, 40},
    {86, 1536, 16, 100, 99, 24},    {87, 1536, 16, 164, 163, 32},   {88, 1536, 16, 100, 99, 12},
    {89, 1536, 24, 100, 99, 24},    {90, 2048, 32, 228, 227, 80},   {100, 2048, 32, 228, 227, 180},
    {101, 1536, 24, 228, 227, 128}, {103, 2048, 32, 228, 227, 180}, {110, 1536, 24, 228, 227, 128},
    {120, 1536, 24, 100, 99, 32},
};

SimCard sim_card(const PtxModule *module) {
    const uint32_t architecture = module->target ? module->target : 75;
    size_t row = 0;
    while (row + 1 < COUNT_OF(cards) && cards[row + 1].architecture <= architecture) row++;
    return (SimCard){.architecture = architecture,
                     .threads_per_multiprocessor = cards[row].threads,
                     .blocks_per_multiprocessor = cards[row].blocks,
                     .shared_per_multiprocessor = cards[row].shared_kib << 10,
                     .shared_per_block = cards[row].block_shared_kib << 10,
                     .shared_reserved = architecture >= 80 ? 1024 : 0,
                     .memory_bytes = (uint64_t)cards[row].memory_gib << 30};
}

uint32_t sim_blocks_per_multiprocessor(const PtxModule *module, uint32_t block_threads,
                                       uint64_t shared_bytes) {
    const SimCard card = sim_card(module);
    const uint64_t threads = round_up(MAX(block_threads, 1), SIM_WARP_SIZE);
    const uint64_t by_threads = card.threads_per_multiprocessor / threads;
    const uint64_t by_memory =
        card.shared_per_multiprocessor / MAX(shared_bytes + card.shared_reserved, 1);
    return (uint32_t)MIN(MIN(by_threads, by_memory), card.blocks_per_multiprocessor);
}

static const struct {
    const char *flag;
    const char *what;
    uint64_t standard;
} limit_table[LIMIT_COUNT] = {
    [LIMIT_SOURCE] = {"--max-source", "bytes in a source file", UINT64_C(4) << 20},
    [LIMIT_THREADS] = {"--max-threads", "threads in a launch", UINT64_C(1) << 26},
    [LIMIT_MEMORY] = {"--max-memory", "bytes of device memory", UINT64_C(4) << 30},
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
