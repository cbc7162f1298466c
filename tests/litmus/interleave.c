#include "interleave.h"

#include <string.h>

typedef struct {
    uint32_t pending; ///< The set of accesses still to be made.
    uint32_t cells[LITMUS_CELLS];
    uint32_t results[LITMUS_ACTS];
} Moment;

static bool must_wait(const Litmus *test, uint32_t pending, uint32_t act) {
    const uint32_t thread = test->acts[act].thread;
    for (uint32_t i = 0; i < test->act_count; i++) {
        const uint32_t other = test->acts[i].thread;
        if (!(pending >> i & 1) || test->block_of[other] != test->block_of[thread]) continue;
        if (other == thread ? i < act : litmus_phase(test, i) < litmus_phase(test, act))
            return true;
    }
    return false;
}

static void go_on(const Litmus *test, const Moment *now, FinalStates *states) {
    if (!now->pending) {
        const FinalState state = final_state(test, now->cells, now->results);
        states_add(states, &state);
    }
    for (uint32_t i = 0; i < test->act_count; i++) {
        if (!(now->pending >> i & 1) || must_wait(test, now->pending, i)) continue;
        const Act *act = &test->acts[i];
        Moment next = *now;
        next.pending &= ~(1U << i);
        if (act_is_enabled(act, now->results)) {
            next.results[i] = now->cells[act->cell];
            if (act_writes(act))
                next.cells[act->cell] = act_new_value(act, next.results[i], now->results);
        }
        go_on(test, &next, states);
    }
}

FinalStates interleaved_states(const Litmus *test) {
    Moment start = {0};
    memcpy(start.cells, test->initial, sizeof start.cells);
    for (uint32_t i = 0; i < test->act_count; i++)
        if (act_reads(&test->acts[i]) || act_writes(&test->acts[i])) start.pending |= 1U << i;
    FinalStates states = {0};
    go_on(test, &start, &states);
    return states;
}
