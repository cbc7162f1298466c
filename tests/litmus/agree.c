/** @file
 * `litmus-agree COUNT [FIRST]` holds the simulator to the axioms on the generated tests with these
 * seeds.
 *
 * - No run may end in a state that the axioms forbid.
 * - The search must be complete. If the test has no race, it must find every allowed state that
 *   needs no load buffering.
 * - A test with no race must get no finding under any schedule.
 * - A test with a race must get an error, unless the race needs a cycle or is harmless.
 */
#include <stdlib.h>

#include "../unit/unit.h"
#include "axioms.h"
#include "generate.h"
#include "interleave.h"
#include "simulate.h"

enum { STALE_SEEDS = 8, MOST_SHOWN = 10 };

typedef struct {
    uint64_t allowed;
    uint64_t found;
} Share;

/** What becomes of a test's race. */
typedef enum {
    TOLD_AS_ERROR,
    TOLD_BY_FIXED_ORDER,
    TOLD_AS_NOTE,
    UNTOLD,
    TELLING_COUNT
} RaceTelling;

typedef struct {
    uint64_t tests;
    uint64_t told[TELLING_COUNT];
    Share interleaved, weak, late_updates, buffered;
    uint64_t weak_by_schedule;
    uint64_t forbidden;
    uint64_t executions;
} Totals;

static void count(Share *share, bool is_found) {
    share->allowed++;
    share->found += is_found;
}

static const FinalState *first_outside(const FinalStates *states, const FinalStates *others) {
    for (uint32_t i = 0; i < states->count; i++)
        if (!states_have(others, &states->items[i])) return &states->items[i];
    return NULL;
}

static void add_up(Totals *totals, const Allowed *allowed, const FinalStates *interleaved,
                   const Seen *searched, const Seen *scheduled) {
    totals->tests++;
    totals->executions += searched->coverage.executions;
    for (uint32_t i = 0; i < allowed->states.count; i++) {
        const FinalState *state = &allowed->states.items[i];
        const bool is_weak = !states_have(interleaved, state);
        count(!is_weak                                   ? &totals->interleaved
              : states_have(&allowed->unbuffered, state) ? &totals->weak
              : states_have(&allowed->unforeseen, state) ? &totals->late_updates
                                                         : &totals->buffered,
              states_have(&searched->states, state));
        totals->weak_by_schedule += is_weak && states_have(&scheduled->states, state);
    }
    totals->forbidden += first_outside(&searched->states, &allowed->states) ||
                         first_outside(&scheduled->states, &allowed->states);
}

/** The search and `stale` put fence.sc in the order in which it runs. The other schedules order two
 * only where a read proves it. */
static RaceTelling tell_race(const Specimen *specimen, const Seen *searched,
                             const Seen *scheduled) {
    if (searched->has_race || scheduled->has_race) return TOLD_AS_ERROR;
    Seen fixed = {0};
    for (Schedule schedule = 0; schedule <= SCHEDULE_RANDOM; schedule++)
        see_by_schedule(specimen, schedule, 1, &fixed);
    free(fixed.states.items);
    if (fixed.has_race) return TOLD_BY_FIXED_ORDER;
    return searched->has_race_note || scheduled->has_race_note || fixed.has_race_note ? TOLD_AS_NOTE
                                                                                      : UNTOLD;
}

typedef struct {
    const char *what;
    bool is_so;
    const FinalState *state;
} Complaint;

static void complain(uint64_t seed, const Litmus *test, const Complaint *complaint) {
    const bool holds = !complaint->is_so && !complaint->state;
    *(holds ? &unit_passed : &unit_failed) += 1;
    if (holds) return;
    fprintf(stderr, "test %" PRIu64 ": %s\n", seed, complaint->what);
    if (unit_failed > MOST_SHOWN) return;
    litmus_print(test);
    if (complaint->state) state_print(test, "state", complaint->state);
}

static void compare(uint64_t seed, Totals totals[2]) {
    const Litmus test = generate_litmus(seed);
    Allowed allowed = axioms_allow(&test);
    const FinalStates interleaved = interleaved_states(&test);
    const Specimen specimen = specimen_of(&test);
    const Seen searched = see_by_search(&specimen);
    Seen scheduled = {0};
    for (uint64_t run = 1; run <= STALE_SEEDS; run++)
        see_by_schedule(&specimen, SCHEDULE_STALE, seed * STALE_SEEDS + run, &scheduled);
    const RaceTelling telling = tell_race(&specimen, &searched, &scheduled);
    totals[allowed.has_race].told[telling]++;

    const Complaint complaints[] = {
        {"the axioms forbid an interleaving",
         .state = first_outside(&interleaved, &allowed.unbuffered)},
        {"the search ends in a forbidden state",
         .state = first_outside(&searched.states, &allowed.states)},
        {"the stale schedule ends in a forbidden state",
         .state = first_outside(&scheduled.states, &allowed.states)},
        {"the search misses a state",
         .state = first_outside(allowed.has_race ? &interleaved : &allowed.unbuffered,
                                &searched.states)},
        {"the search is not complete", .is_so = !searched.coverage.is_complete},
        {"a false race", .is_so = !allowed.has_race && telling != UNTOLD},
        {"a missed race", .is_so = allowed.has_plain_race && telling >= TOLD_AS_NOTE},
        {"an error that is no race",
         .is_so = searched.has_other_fault || scheduled.has_other_fault},
    };
    for (size_t i = 0; i < COUNT_OF(complaints); i++) complain(seed, &test, &complaints[i]);
    add_up(&totals[allowed.has_race], &allowed, &interleaved, &searched, &scheduled);

    allowed_free(&allowed);
    free(interleaved.items);
    free(searched.states.items);
    free(scheduled.states.items);
    ptx_destroy(specimen.module);
}

static void print_share(const char *name, Share share) {
    printf("  %s states found: %" PRIu64 " of %" PRIu64 "\n", name, share.found, share.allowed);
}

static void print_totals(const char *name, const Totals *totals) {
    printf("%" PRIu64 " tests %s, in %" PRIu64 " executions\n", totals->tests, name,
           totals->executions);
    print_share("interleaved", totals->interleaved);
    print_share("weak", totals->weak);
    print_share("late-update", totals->late_updates);
    print_share("load-buffering", totals->buffered);
    printf("  weak states under the stale schedule: %" PRIu64 "\n"
           "  tests with a forbidden state: %" PRIu64 "\n",
           totals->weak_by_schedule, totals->forbidden);
    static const char *const tellings[TELLING_COUNT] = {
        "a race error", "one under the other schedules only", "only a note", "no finding"};
    for (RaceTelling i = 0; i < TELLING_COUNT; i++)
        printf("  tests with %s: %" PRIu64 "\n", tellings[i], totals->told[i]);
}

int main(int argc, char **argv) {
    uint64_t tests = 0;
    uint64_t first = 1;
    if (argc < 2 || argc > 3 || !parse_unsigned(argv[1], &tests) ||
        (argc == 3 && !parse_unsigned(argv[2], &first))) {
        fputs("usage: litmus-agree COUNT [FIRST]\n", stderr);
        return 2;
    }
    Totals totals[2] = {{0}};
    for (uint64_t i = 0; i < tests; i++) compare(first + i, totals);
    print_totals("with no race", &totals[false]);
    print_totals("with a race", &totals[true]);
    // A generator or a schedule that lost its weak states would agree with anything.
    if (tests >= 100) EXPECT(totals[false].weak.found > 0 && totals[false].weak_by_schedule > 0);
    return unit_finish();
}
