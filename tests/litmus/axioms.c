/** @file
 * Tries every candidate execution against chapter 8 of the PTX ISA, whose sections are cited.
 *
 * 1. Choose the write that each read reads from, and which guarded acts happen.
 * 2. Work out the values. A candidate in which one depends on itself comes out of thin air.
 * 3. Choose the Fence-SC order. That fixes causality order.
 * 4. For each cell, choose the coherence order, and test the other axioms. A write that no other
 *    follows may be the cell's last value.
 *
 * A larger relation only forbids more. So the orders relate no more than they must, and a candidate
 * that breaks an axiom when half chosen is dropped then.
 *
 * An `atom` or `red` is one operation that reads and writes, even if it changes nothing. A cell's
 * initial value precedes every write to it. Nothing here is shared with the simulator.
 */
#include "axioms.h"

#include <stdlib.h>

#include "relation.h"

/** Sources of a read, besides an act. */
enum { INITIAL = LITMUS_ACTS, NO_SOURCE };

#define FOR_EACH_PAIR(candidate, a, b)                                                             \
    for (uint32_t a = 0; (a) < (candidate)->test->act_count; (a)++)                                \
        for (uint32_t b = 0; (b) < (candidate)->test->act_count; (b)++)

typedef struct {
    const Litmus *test;
    Allowed *allowed;
    bool happens[LITMUS_ACTS];

    // These follow from which acts happen.
    Relation program, barriers, same_cell, morally_strong, dependency;
    Relation releases;    ///< From the first operation of a release pattern to its write.
    Relation acquires;    ///< From the read of an acquire pattern to its last operation.
    Relation fence_pairs; ///< Those that Fence-SC order must relate.
    Relation write_pairs[LITMUS_CELLS];
    uint32_t writes[LITMUS_CELLS]; ///< Sets of acts.

    uint32_t source[LITMUS_ACTS];
    uint32_t results[LITMUS_ACTS];
    uint32_t written[LITMUS_ACTS];
    Relation reads_from, observation, base_causality, causality;

    uint32_t cell;                      ///< The one whose coherence order is being chosen.
    uint32_t last_writes[LITMUS_CELLS]; ///< Sets of acts, and of INITIAL.
} Candidate;

static Relation empty(const Candidate *candidate) {
    return (Relation){.size = candidate->test->act_count};
}

static bool is_access(const Act *act) {
    return act_reads(act) || act_writes(act);
}

static bool scope_includes(const Litmus *test, const Act *act, const Act *other) {
    if (act->scope != SCOPE_BLOCK) return act->scope != SCOPE_NONE;
    return test->block_of[act->thread] == test->block_of[other->thread];
}

/** 8.7 */
static bool are_morally_strong(const Litmus *test, const Act *a, const Act *b) {
    if (is_access(a) && is_access(b) && a->cell != b->cell) return false;
    return a->thread == b->thread || (scope_includes(test, a, b) && scope_includes(test, b, a));
}

/** 8.8: whether `end` has this order, and can make a pattern with the strong access. */
static bool makes_pattern(const Act *end, Order order, const Act *access) {
    return end->thread == access->thread && access->scope != SCOPE_NONE &&
           end->order & (order | ORDER_SEQUENTIAL) &&
           (end->kind == ACT_FENCE || end->cell == access->cell);
}

static void relate_acts(Candidate *candidate, uint32_t i, uint32_t k) {
    const Litmus *test = candidate->test;
    const Act *a = &test->acts[i];
    const Act *b = &test->acts[k];
    const bool is_strong = i != k && are_morally_strong(test, a, b);
    const bool overlaps = is_access(a) && is_access(b) && a->cell == b->cell;
    relate_if(&candidate->program, i, k, a->thread == b->thread && i < k);
    relate_if(&candidate->barriers, i, k,
              test->block_of[a->thread] == test->block_of[b->thread] &&
                  litmus_phase(test, i) < litmus_phase(test, k));
    relate_if(&candidate->same_cell, i, k, overlaps);
    relate_if(&candidate->morally_strong, i, k, is_strong);
    relate_if(&candidate->releases, i, k,
              i <= k && act_writes(b) && makes_pattern(a, ORDER_RELEASE, b));
    relate_if(&candidate->acquires, i, k,
              i <= k && act_has_result(a) && makes_pattern(b, ORDER_ACQUIRE, a));
    relate_if(&candidate->fence_pairs, i, k, is_strong && a->order & b->order & ORDER_SEQUENTIAL);
    relate_if(&candidate->write_pairs[a->cell], i, k, overlaps && act_writes(a) && act_writes(b));
    if (act_writes(a)) candidate->writes[a->cell] |= 1U << i;
}

typedef struct {
    Relation pairs; ///< Those that the order must relate.
    bool (*admits)(const Candidate *candidate, const Relation *order);
    bool (*visit)(Candidate *candidate, const Relation *order); ///< True ends the choosing.
} OrderChoice;

/** Visits each least extension of the transitive `order` that is admitted, until told to stop. */
static bool choose_order(Candidate *candidate, const Relation *order, const OrderChoice *choice) {
    if (!is_irreflexive(*order) || (choice->admits && !choice->admits(candidate, order)))
        return false;
    FOR_EACH_PAIR(candidate, a, b) {
        if (!related(&choice->pairs, a, b) || related(order, a, b) || related(order, b, a))
            continue;
        for (uint32_t way = 0; way < 2; way++) {
            Relation more = *order;
            relate_if(&more, way ? b : a, way ? a : b, true);
            more = closure(more);
            if (choose_order(candidate, &more, choice)) return true;
        }
        return false;
    }
    return !choice->visit || choice->visit(candidate, order);
}

/** 8.9.7: from a read to the other writes that follow its source in coherence order. */
static Relation from_reads(const Candidate *candidate, const Relation *coherence) {
    Relation result = empty(candidate);
    for (uint32_t read = 0; read < result.size; read++) {
        const uint32_t source = candidate->source[read];
        if (source == NO_SOURCE || candidate->test->acts[read].cell != candidate->cell) continue;
        result.rows[read] =
            source == INITIAL ? candidate->writes[candidate->cell] : coherence->rows[source];
        result.rows[read] &= ~(1U << read);
    }
    return result;
}

static bool admits_coherence_order(const Candidate *candidate, const Relation *coherence) {
    const Relation strong = candidate->morally_strong;
    const Relation overwritten = from_reads(candidate, coherence);
    const Relation communication = either(either(candidate->reads_from, *coherence), overwritten);
    // 8.10.3, Atomicity.
    if (!is_irreflexive(chain(both(overwritten, strong), *coherence))) return false;
    // 8.10.5, Sequential Consistency Per Location.
    if (!is_acyclic(
            either(both(candidate->program, candidate->same_cell), both(communication, strong))))
        return false;
    // 8.10.6, Causality. As in the formal models, observing an update orders its write alone.
    return is_irreflexive(chain(candidate->reads_from, candidate->base_causality)) &&
           is_irreflexive(chain(overwritten, candidate->causality));
}

static bool note_last_writes(Candidate *candidate, const Relation *coherence) {
    uint32_t last = candidate->writes[candidate->cell];
    for (uint32_t i = 0; i < coherence->size; i++)
        if (coherence->rows[i]) last &= ~(1U << i);
    candidate->last_writes[candidate->cell] |= last ? last : 1U << INITIAL;
    return false;
}

/** 8.9.6, and 8.10.1, Coherence. With no `visit`, it says whether the cell has any such order. */
static bool choose_coherence_order(Candidate *candidate, uint32_t cell,
                                   bool (*visit)(Candidate *, const Relation *)) {
    const Relation caused = closure(both(candidate->causality, candidate->write_pairs[cell]));
    const Relation pairs = both(candidate->morally_strong, candidate->write_pairs[cell]);
    candidate->cell = cell;
    return choose_order(candidate, &caused, &(OrderChoice){pairs, admits_coherence_order, visit});
}

/** Whether `write` is a CAS that fails, or both are plain stores of one value. */
static bool is_harmless(const Candidate *candidate, uint32_t write, uint32_t other) {
    const Act *acts = candidate->test->acts;
    if (acts[write].kind == ACT_CAS) return candidate->results[write] != acts[write].expected;
    return acts[write].kind == ACT_STORE && acts[other].kind == ACT_STORE && !acts[write].scope &&
           !acts[other].scope && candidate->written[write] == candidate->written[other];
}

/** 8.7.1 */
static bool has_race(const Candidate *candidate, bool counts_harmless) {
    const Act *acts = candidate->test->acts;
    FOR_EACH_PAIR(candidate, a, b) {
        if (a != b && related(&candidate->same_cell, a, b) && act_writes(&acts[a]) &&
            (counts_harmless || !is_harmless(candidate, a, b)) &&
            !related(&candidate->morally_strong, a, b) && !related(&candidate->causality, a, b) &&
            !related(&candidate->causality, b, a))
            return true;
    }
    return false;
}

/** From each write to the kept results that it helps to make, through any updates. */
static Relation value_flow(const Candidate *candidate) {
    const Act *acts = candidate->test->acts;
    Relation flow = empty(candidate);
    for (uint32_t read = 0; read < flow.size; read++) {
        if (!acts[read].is_kept) continue;
        for (uint32_t write = candidate->source[read]; write < INITIAL;
             write = candidate->source[write]) {
            const bool replaces = acts[write].kind == ACT_STORE || acts[write].kind == ACT_EXCH;
            relate_if(&flow, write, read,
                      replaces || candidate->written[write] != candidate->results[write]);
            if (replaces) break;
        }
    }
    return flow;
}

static void add_states(const Candidate *candidate, uint32_t *cells, uint32_t cell) {
    const Litmus *test = candidate->test;
    if (cell == test->cell_count) {
        const FinalState state = final_state(test, cells, candidate->results);
        const Relation in_turn = either(candidate->program, candidate->barriers);
        states_add(&candidate->allowed->states, &state);
        if (is_acyclic(either(in_turn, value_flow(candidate))))
            states_add(&candidate->allowed->unforeseen, &state);
        if (is_acyclic(either(in_turn, candidate->reads_from)))
            states_add(&candidate->allowed->unbuffered, &state);
        return;
    }
    for (uint32_t last = 0; last <= INITIAL; last++) {
        if (!(candidate->last_writes[cell] >> last & 1)) continue;
        cells[cell] = last == INITIAL ? test->initial[cell] : candidate->written[last];
        add_states(candidate, cells, cell + 1);
    }
}

static bool judge_base_causality(Candidate *candidate, const Relation *base) {
    // 8.9.5
    candidate->base_causality = *base;
    candidate->causality = either(*base, chain(candidate->observation, *base));
    for (uint32_t cell = 0; cell < candidate->test->cell_count; cell++) {
        candidate->last_writes[cell] = 0;
        choose_coherence_order(candidate, cell, note_last_writes);
        if (!candidate->last_writes[cell]) return false;
    }
    candidate->allowed->has_race |= has_race(candidate, true);
    candidate->allowed->has_plain_race |=
        has_race(candidate, false) &&
        is_acyclic(either(either(candidate->program, candidate->barriers), candidate->reads_from));
    add_states(candidate, (uint32_t[LITMUS_CELLS]){0}, 0);
    return false;
}

/** False if the values contradict the choice of which acts happen. */
static bool work_out_values(Candidate *candidate) {
    const Litmus *test = candidate->test;
    // No value depends on itself, so each pass settles at least one more.
    for (uint32_t pass = 0; pass < test->act_count; pass++)
        for (uint32_t i = 0; i < test->act_count; i++) {
            const Act *act = &test->acts[i];
            const uint32_t source = candidate->source[i];
            candidate->results[i] = source == NO_SOURCE ? 0
                                    : source == INITIAL ? test->initial[act->cell]
                                                        : candidate->written[source];
            candidate->written[i] = act_new_value(act, candidate->results[i], candidate->results);
        }
    for (uint32_t i = 0; i < test->act_count; i++)
        if (act_is_enabled(&test->acts[i], candidate->results) != candidate->happens[i])
            return false;
    return true;
}

static void judge_sources(Candidate *candidate) {
    if (!work_out_values(candidate)) return;
    // 8.9.2. Only an atomic operation both reads and writes, so only those lie within a chain.
    candidate->observation = closure(both(candidate->reads_from, candidate->morally_strong));
    // 8.9.4
    const Relation synchronizes =
        both(chain(chain(candidate->releases, candidate->observation), candidate->acquires),
             candidate->morally_strong);
    const Relation base =
        closure(either(either(candidate->program, candidate->barriers), synchronizes));
    // 8.10.2, Fence-SC: that order extends base causality order, and becomes part of it.
    choose_order(candidate, &base,
                 &(OrderChoice){candidate->fence_pairs, NULL, judge_base_causality});
}

/** 8.10.4, No Thin Air. What an exchange writes does not depend on what it reads. */
static bool comes_from_thin_air(const Candidate *candidate) {
    Relation passed_on = candidate->reads_from;
    for (uint32_t i = 0; i < passed_on.size; i++)
        if (candidate->test->acts[i].kind == ACT_EXCH) passed_on.rows[i] = 0;
    const Relation caused = chain(candidate->dependency, candidate->reads_from);
    return !is_acyclic(either(either(candidate->dependency, caused), passed_on));
}

/** Whether the sources so far hold up even with no synchronization. */
static bool admits_sources(Candidate *candidate, uint32_t cell) {
    candidate->reads_from = empty(candidate);
    for (uint32_t i = 0; i < candidate->test->act_count; i++)
        if (candidate->source[i] < INITIAL)
            relate_if(&candidate->reads_from, candidate->source[i], i, true);
    candidate->base_causality = candidate->causality = candidate->program;
    return !comes_from_thin_air(candidate) && choose_coherence_order(candidate, cell, NULL);
}

static void choose_sources(Candidate *candidate, uint32_t read) {
    const Litmus *test = candidate->test;
    while (read < test->act_count && !(candidate->happens[read] && act_reads(&test->acts[read])))
        read++;
    if (read == test->act_count) {
        judge_sources(candidate);
        return;
    }
    const uint32_t cell = test->acts[read].cell;
    for (uint32_t source = 0; source <= INITIAL; source++) {
        if (source == read || (source != INITIAL && !(candidate->writes[cell] >> source & 1)))
            continue;
        candidate->source[read] = source;
        if (admits_sources(candidate, cell)) choose_sources(candidate, read + 1);
    }
    candidate->source[read] = NO_SOURCE;
}

static void relate_all(Candidate *candidate) {
    candidate->program = candidate->barriers = candidate->same_cell = candidate->morally_strong =
        candidate->dependency = candidate->releases = candidate->acquires = candidate->fence_pairs =
            candidate->reads_from = empty(candidate);
    for (uint32_t cell = 0; cell < LITMUS_CELLS; cell++) {
        candidate->write_pairs[cell] = empty(candidate);
        candidate->writes[cell] = 0;
    }
    FOR_EACH_PAIR(candidate, a, b) {
        const Act *later = &candidate->test->acts[b];
        relate_if(&candidate->dependency, a, b,
                  (later->guard.kind != GUARD_NONE && later->guard.act == a) ||
                      (later->has_addend && later->addend == a));
        if (candidate->happens[a] && candidate->happens[b]) relate_acts(candidate, a, b);
    }
}

static void choose_acts(Candidate *candidate, uint32_t act) {
    if (act == candidate->test->act_count) {
        relate_all(candidate);
        choose_sources(candidate, 0);
        return;
    }
    candidate->source[act] = NO_SOURCE;
    candidate->happens[act] = true;
    choose_acts(candidate, act + 1);
    if (candidate->test->acts[act].guard.kind == GUARD_NONE) return;
    candidate->happens[act] = false;
    choose_acts(candidate, act + 1);
}

Allowed axioms_allow(const Litmus *test) {
    Allowed allowed = {0};
    choose_acts(&(Candidate){.test = test, .allowed = &allowed}, 0);
    return allowed;
}

void allowed_free(Allowed *allowed) {
    free(allowed->states.items);
    free(allowed->unforeseen.items);
    free(allowed->unbuffered.items);
}
