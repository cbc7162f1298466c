/** @file
 * `litmus-card COUNT LAUNCHES` runs the classic shapes and COUNT generated tests on a real card.
 * Every state that it ends in must be one that the search finds, unless every execution that
 * gives it has a cycle in program order and reads-from. Those are counted.
 */
#include <stdlib.h>

#include "../unit/unit.h"
#include "axioms.h"
#include "generate.h"
#include "gpu.h"
#include "interleave.h"
#include "shapes.h"
#include "simulate.h"

typedef struct {
    uint64_t tests, states, weak, buffered, late_updates, unexplained;
} Totals;

/** Returns the tries that ended in `watched`, which may be NULL. */
static uint64_t compare(const Card *card, const Litmus *test, uint32_t launches,
                        const FinalState *watched, Totals *totals) {
    Allowed allowed = axioms_allow(test);
    const FinalStates interleaved = interleaved_states(test);
    const Specimen specimen = specimen_of(test);
    const Seen searched = see_by_search(&specimen);
    const Sightings sightings = card_run(card, test, launches);
    uint64_t watched_tries = 0;
    totals->tests++;
    for (uint32_t i = 0; i < sightings.count; i++) {
        const FinalState *state = &sightings.items[i].state;
        const bool is_allowed = states_have(&allowed.states, state);
        const bool is_buffered = is_allowed && !states_have(&allowed.unforeseen, state);
        const bool is_found = is_allowed && states_have(&searched.states, state);
        const bool is_excused = is_allowed && !states_have(&allowed.unbuffered, state);
        totals->states++;
        totals->late_updates += is_excused && !is_buffered && !is_found;
        totals->weak += !states_have(&interleaved, state);
        totals->buffered += is_buffered;
        if (watched && memcmp(state, watched, sizeof *state) == 0)
            watched_tries = sightings.items[i].tries;
        if (EXPECT(is_found || is_excused)) continue;
        totals->unexplained++;
        litmus_print(test);
        state_print(test, is_allowed ? "the search misses" : "the axioms forbid", state);
        fprintf(stderr, "    in %" PRIu64 " tries, of a test with %s race\n",
                sightings.items[i].tries, allowed.has_race ? "a" : "no");
    }
    allowed_free(&allowed);
    free(interleaved.items);
    free(searched.states.items);
    free(sightings.items);
    ptx_destroy(specimen.module);
    return watched_tries;
}

static void print_totals(const char *name, const Totals *totals) {
    printf("%" PRIu64 " %s: %" PRIu64 " states, %" PRIu64 " weak, %" PRIu64
           " by load buffering, %" PRIu64 " late updates that the search misses, %" PRIu64
           " unexplained\n",
           totals->tests, name, totals->states, totals->weak, totals->buffered,
           totals->late_updates, totals->unexplained);
}

int main(int argc, char **argv) {
    uint64_t tests, launches;
    if (argc != 3 || !parse_unsigned(argv[1], &tests) || !parse_unsigned(argv[2], &launches) ||
        launches > UINT32_MAX) {
        fputs("usage: litmus-card COUNT LAUNCHES\n", stderr);
        return 2;
    }
    Card card;
    Text problem = {0};
    if (!card_open(&card, &problem)) {
        const int status = unit_skip("litmus tests on a card", text_string(&problem));
        text_free(&problem);
        return status;
    }
    printf("%s, %" PRIu64
           " tries of each test\nWeak outcomes by loads and stores, and by updates:\n",
           card.name, launches * CROWD_TRIES);
    Totals classic = {0};
    for (const ShapeRow *row = shape_rows; row < shape_rows + shape_row_count; row++) {
        for (uint32_t by_updates = 0; by_updates < 2; by_updates++) {
            FinalState weak;
            const Litmus test = shape_litmus(row->shape, row->links, by_updates, &weak);
            printf("%9" PRIu64, compare(&card, &test, (uint32_t)launches, &weak, &classic));
        }
        printf("  %s, %s\n", row->shape->kernel, row->name);
    }
    print_totals("classic tests", &classic);
    Totals generated = {0};
    for (uint64_t seed = 1; seed <= tests; seed++) {
        const Litmus test = generate_litmus(seed);
        compare(&card, &test, (uint32_t)launches, NULL, &generated);
    }
    print_totals("generated tests", &generated);
    return unit_finish();
}
