#include "sim/exec/footprint.h"

#include <malloc.h>
#include <stdlib.h>

#include "sim/explain/describe.h"

/** Memory is claimed in this many steps up to the limit. */
enum { CLAIM_STEPS = 512, WORTH_RETURNING = 16 << 20 };

void footprint_begin(Sim *sim) {
    sim->exec.footprint.clocks_before = clock_bytes_in_use();
}

void footprint_end(Sim *sim) {
#ifdef __GLIBC__ // It would keep what is freed for this thread, while another needs the room.
    if (sim->options.monitor && sim->exec.footprint.peak > WORTH_RETURNING) malloc_trim(0);
#endif
    SimMonitor *monitor = sim->options.monitor;
    if (monitor && sim->exec.footprint.claimed) monitor->claim_memory(monitor, 0);
}

static void refuse_for_memory(Sim *sim) {
    sim->exec.footprint.is_exceeded = true;
    sim->exec.footprint.next_review = UINT64_MAX;
    if (sim->run.root) {
        refuse_at_limit(sim, NULL, LIMIT_TOTAL_MEMORY);
        return;
    }
    char *message = limit_message(&sim->options.limits, LIMIT_TOTAL_MEMORY);
    refusal_set(&sim->explain.refusal, REFUSAL_LIMIT, NULL, 0, "%s", message);
    free(message);
}

void footprint_review(Sim *sim) {
    MemoryUse *footprint = &sim->exec.footprint;
    const uint64_t most = limit_for_one_simulator(&sim->options.limits);
    const uint64_t others = clock_bytes_in_use() - footprint->clocks_before +
                            sim->shortcuts.kept_bytes +
                            sim->detect.blocks.capacity * sizeof(BlockLog);
    const uint64_t held = footprint->bytes + others;
    footprint->peak = MAX(footprint->peak, held);
    if (held > most || footprint->is_exceeded) {
        refuse_for_memory(sim);
        return;
    }
    if (held > footprint->claimed) {
        footprint->claimed = held + MIN(most / CLAIM_STEPS, most - held);
        SimMonitor *monitor = sim->options.monitor;
        if (monitor) monitor->claim_memory(monitor, footprint->claimed);
    }
    footprint->next_review = footprint->claimed - others;
}

bool sim_is_out_of_memory(const Sim *sim) {
    return sim->exec.footprint.is_exceeded;
}
