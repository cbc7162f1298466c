/** @file
 * The classic shapes in real CUDA C. In each spelling and build, the search must end in just the
 * states that the axioms allow without load buffering.
 */
#include <stdlib.h>

#include "../sim/harness.h"
#include "../unit/unit.h"
#include "axioms.h"
#include "shapes.h"
#include "simulate.h"

static const char *const spelling_names[] = {"cuda::atomic_ref", "inline PTX", "updates"};

typedef struct {
    PtxModule *module;
    const char *mode;
    Spelling spelling;
    bool spins;
} Writing;

static Seen search_shape(const Writing *writing, const char *kernel, const Litmus *test,
                         const Link *links) {
    uint32_t packed = 0;
    for (uint32_t thread = 0; thread < test->thread_count; thread++)
        packed |= (uint32_t)links[thread] << LINK_BITS * thread;
    const Seen seen =
        see_by_search(&(Specimen){writing->module, kernel, litmus_layout(test),
                                  .numbers = {writing->spelling, writing->spins, packed}});
    EXPECT(seen.coverage.is_complete);
    EXPECT(!seen.has_other_fault);
    return seen;
}

static void say_which(const Writing *writing, const char *kernel, const char *name) {
    fprintf(stderr, "    in %s with %s, by %s%s, built with %s\n", kernel, name,
            spelling_names[writing->spelling], writing->spins ? " in a loop" : "", writing->mode);
}

/** Whether each thread that begins with a read has seen a write by it. */
static bool ends_every_spin(const Litmus *test, const FinalState *state) {
    for (uint32_t i = 0; i < test->act_count; i++) {
        const bool is_first = i == 0 || test->acts[i - 1].thread != test->acts[i].thread;
        if (is_first && test->acts[i].is_kept && !state->slots[litmus_slot(test, i)]) return false;
    }
    return true;
}

/** Whether a thread waits for another, and the first thread does not. */
static bool can_spin(const Litmus *test) {
    return !test->acts[0].is_kept && !ends_every_spin(test, &(FinalState){{0}});
}

static void test_row(const Writing *writing, const ShapeRow *row) {
    const uint64_t failed_before = unit_failed;
    const bool by_updates = writing->spelling == SPELLING_UPDATES;
    FinalState weak;
    const Litmus test = shape_litmus(row->shape, row->links, by_updates, &weak);
    if (writing->spins && !can_spin(&test)) return;
    Allowed allowed = axioms_allow(&test);
    const WeakVerdict verdict = by_updates ? row->by_updates : row->by_loads;
    EXPECT_EQUAL(states_have(&allowed.states, &weak), verdict != WEAK_FORBIDDEN);
    EXPECT_EQUAL(states_have(&allowed.unforeseen, &weak), verdict == WEAK_ALLOWED);

    const Seen seen = search_shape(writing, row->shape->kernel, &test, row->links);
    EXPECT(!seen.has_race);
    for (uint32_t i = 0; i < seen.states.count; i++)
        if (!EXPECT(states_have(&allowed.states, &seen.states.items[i])))
            state_print(&test, "forbidden", &seen.states.items[i]);
    for (uint32_t i = 0; i < allowed.unforeseen.count; i++) {
        const FinalState *state = &allowed.unforeseen.items[i];
        if (writing->spins && !ends_every_spin(&test, state)) continue;
        if (!EXPECT(states_have(&seen.states, state))) state_print(&test, "missed", state);
    }
    if (unit_failed > failed_before) say_which(writing, row->shape->kernel, row->name);
    allowed_free(&allowed);
    free(seen.states.items);
}

/** Whether the axioms let both threads in at their first look. */
static bool may_both_enter(const Litmus *entry) {
    Allowed allowed = axioms_allow(entry);
    bool may = false;
    for (uint32_t i = 0; i < allowed.states.count; i++) {
        const uint32_t *seen = &allowed.states.items[i].slots[entry->cell_count];
        may |= (!seen[0] || seen[1] != 1) && (!seen[2] || seen[3] != 2);
    }
    allowed_free(&allowed);
    return may;
}

static void test_peterson(const Writing *writing, const char *name, Link link, bool is_broken) {
    static const Shape shape = {"peterson", "Wx1 Wz1 Ry0 Rz0|Wy1 Wz2 Rx0 Rz0", {0}};
    const uint64_t failed_before = unit_failed;
    const Link links[LITMUS_THREADS] = {link, link};
    FinalState unused;
    const Litmus entry =
        shape_litmus(&shape, links, writing->spelling == SPELLING_UPDATES, &unused);
    EXPECT_EQUAL(may_both_enter(&entry), is_broken);

    const Seen seen = search_shape(writing, shape.kernel, &entry, links);
    uint32_t counts = 0;
    for (uint32_t i = 0; i < seen.states.count; i++) counts |= 1U << seen.states.items[i].slots[0];
    EXPECT_EQUAL(counts, is_broken ? 1U << 1 | 1U << 2 : 1U << 2);
    EXPECT_EQUAL(seen.has_race, is_broken);
    if (unit_failed > failed_before) say_which(writing, shape.kernel, name);
    free(seen.states.items);
}

int main(void) {
    static const char *const modes[] = {"-G", "-lineinfo"};
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        PtxModule *module = compile_kernels("tests/litmus/shapes.cu", modes[mode]);
        for (Spelling spelling = 0; spelling < SPELLING_COUNT; spelling++) {
            const Writing once = {module, modes[mode], spelling, false};
            const Writing looped = {module, modes[mode], spelling, true};
            for (uint32_t row = 0; row < shape_row_count; row++) {
                test_row(&once, &shape_rows[row]);
                test_row(&looped, &shape_rows[row]);
            }
            test_peterson(&looped, "no order", LINK_NONE, true);
            test_peterson(&looped, "acq_rel fences", LINK_ACQ_REL, spelling != SPELLING_UPDATES);
            test_peterson(&looped, "sc fences too narrow", LINK_BLOCK_SC, true);
            test_peterson(&looped, "sc fences", LINK_SC, false);
        }
        ptx_destroy(module);
    }
    return unit_finish();
}
