#include "litmus.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

bool act_reads(const Act *act) {
    return act_has_result(act) || act->kind == ACT_RED;
}

bool act_writes(const Act *act) {
    return act->kind != ACT_LOAD && act->kind != ACT_FENCE && act->kind != ACT_BARRIER;
}

bool act_has_result(const Act *act) {
    return act->kind == ACT_LOAD || act->kind == ACT_EXCH || act->kind == ACT_ADD ||
           act->kind == ACT_CAS;
}

bool act_is_enabled(const Act *act, const uint32_t *results) {
    if (act->guard.kind == GUARD_NONE) return true;
    return (results[act->guard.act] == act->guard.value) == (act->guard.kind == GUARD_EQUAL);
}

uint32_t act_new_value(const Act *act, uint32_t old, const uint32_t *results) {
    const uint32_t operand = act->operand + (act->has_addend ? results[act->addend] : 0);
    if (act->kind == ACT_ADD || act->kind == ACT_RED) return old + operand;
    return act->kind == ACT_CAS && old != act->expected ? old : operand;
}

uint32_t litmus_add(Litmus *test, Act act) {
    assert(test->act_count < LITMUS_ACTS);
    test->acts[test->act_count] = act;
    return test->act_count++;
}

uint32_t litmus_phase(const Litmus *test, uint32_t act) {
    uint32_t phase = 0;
    for (uint32_t i = 0; i < act; i++)
        phase +=
            test->acts[i].kind == ACT_BARRIER && test->acts[i].thread == test->acts[act].thread;
    return phase;
}

uint32_t litmus_slot(const Litmus *test, uint32_t act) {
    uint32_t slot = test->cell_count;
    for (uint32_t i = 0; i < act; i++) slot += test->acts[i].is_kept;
    return slot;
}

FinalState final_state(const Litmus *test, const uint32_t *cells, const uint32_t *results) {
    FinalState state = {{0}};
    uint32_t slot = 0;
    for (; slot < test->cell_count; slot++) state.slots[slot] = cells[slot];
    for (uint32_t i = 0; i < test->act_count; i++)
        if (test->acts[i].is_kept) state.slots[slot++] = results[i];
    return state;
}

bool states_have(const FinalStates *states, const FinalState *state) {
    for (uint32_t i = 0; i < states->count; i++)
        if (memcmp(&states->items[i], state, sizeof *state) == 0) return true;
    return false;
}

void states_add(FinalStates *states, const FinalState *state) {
    if (!states_have(states, state)) PUSH(*states, *state);
}

static char cell_name(uint32_t cell) {
    return "xyzw"[cell];
}

static void print_act(const Litmus *test, uint32_t index) {
    static const char *const kinds[] = {"ld",  "st",  "exch",  "add",
                                        "cas", "red", "fence", "barrier"};
    static const char *const orders[] = {"", ".acquire", ".release", ".acq_rel"};
    static const char *const scopes[] = {"", ".cta", ".gpu", ".sys"};
    const Act *act = &test->acts[index];
    if (act->guard.kind != GUARD_NONE)
        fprintf(stderr, " if (r%u %s %u)", act->guard.act,
                act->guard.kind == GUARD_EQUAL ? "==" : "!=", act->guard.value);
    if (act->is_kept) fprintf(stderr, " r%u =", index);
    fprintf(stderr, " %s%s%s", kinds[act->kind],
            act->order & ORDER_SEQUENTIAL ? ".sc" : orders[act->order], scopes[act->scope]);
    if (act_reads(act) || act_writes(act))
        fprintf(stderr, " %s%c", test->is_shared[act->cell] ? "shared " : "", cell_name(act->cell));
    if (act->kind == ACT_CAS) fprintf(stderr, ", %u", act->expected);
    if (act_writes(act)) fprintf(stderr, ", %u", act->operand);
    if (act->has_addend) fprintf(stderr, " + r%u", act->addend);
    fputc(';', stderr);
}

void litmus_print(const Litmus *test) {
    for (uint32_t thread = 0; thread < test->thread_count; thread++) {
        fprintf(stderr, "    in block %u:", test->block_of[thread]);
        for (uint32_t i = 0; i < test->act_count; i++)
            if (test->acts[i].thread == thread) print_act(test, i);
        fputc('\n', stderr);
    }
}

void state_print(const Litmus *test, const char *label, const FinalState *state) {
    fprintf(stderr, "    %s:", label);
    for (uint32_t cell = 0; cell < test->cell_count; cell++)
        fprintf(stderr, " %c=%u", cell_name(cell), state->slots[cell]);
    for (uint32_t i = 0; i < test->act_count; i++)
        if (test->acts[i].is_kept)
            fprintf(stderr, " r%u=%u", i, state->slots[litmus_slot(test, i)]);
    fputc('\n', stderr);
}
