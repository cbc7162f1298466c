/** @file
 * A clock is a tree over row numbers, four bits a level, with levels of one child left out. A
 * pocket is a row far above the others, which has a clock for its first child and no ticks.
 */
#include "sim/detect/clock.h"

#include <stdbool.h>
#include <stdlib.h>

#include "base/memory.h"

enum { FAN_BITS = 4, FAN = 1 << FAN_BITS, LANES = 32 };

static const uint64_t FIRST_POCKET = UINT64_C(1) << 40;

struct Clock {
    uint32_t references;
    uint32_t span; ///< The rows below differ in this many low bits; 0 for a single row.
    uint64_t row;  ///< Any row below.
    union {
        Clock *children[FAN];
        uint32_t ticks[LANES];
    };
};

static _Thread_local uint64_t clocks_in_use;

uint64_t clock_bytes_in_use(void) {
    return clocks_in_use * sizeof(Clock);
}

static Clock *hold(Clock *clock) {
    if (clock) clock->references++;
    return clock;
}

static bool is_pocket(const Clock *clock) {
    return !clock->span && clock->row >= FIRST_POCKET;
}

static void let_go(Clock *clock) {
    if (!clock || --clock->references) return;
    if (is_pocket(clock)) let_go(clock->children[0]);
    for (uint32_t i = 0; clock->span && i < FAN; i++) let_go(clock->children[i]);
    free(clock);
    clocks_in_use--;
}

static Clock *keep(const Clock *draft) {
    Clock *clock = reallocate(NULL, 1, sizeof *clock);
    clocks_in_use++;
    *clock = *draft;
    clock->references = 1;
    return clock;
}

static uint32_t child_index(const Clock *branch, uint64_t row) {
    return (uint32_t)(row >> (branch->span - FAN_BITS)) % FAN;
}

static Clock *merged(Clock *a, Clock *b);

/** Of two equal clocks the choice is always the same, so that in time they become one. */
static Clock *either(Clock *a, bool a_suffices, Clock *b, bool b_suffices) {
    if (a_suffices && b_suffices) return (uintptr_t)a < (uintptr_t)b ? a : b;
    return a_suffices ? a : b_suffices ? b : NULL;
}

static Clock *merged_rows(Clock *a, Clock *b) {
    Clock draft = {.row = a->row};
    uint32_t beyond_a = 0;
    uint32_t beyond_b = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        draft.ticks[lane] = MAX(a->ticks[lane], b->ticks[lane]);
        beyond_a |= draft.ticks[lane] ^ a->ticks[lane];
        beyond_b |= draft.ticks[lane] ^ b->ticks[lane];
    }
    Clock *same = either(a, !beyond_a, b, !beyond_b);
    return same ? hold(same) : keep(&draft);
}

static Clock *merged_pockets(Clock *a, Clock *b) {
    Clock draft = {.row = a->row, .children = {hold(a->children[0])}};
    clock_merge(&draft.children[0], b->children[0]);
    Clock *same =
        either(a, draft.children[0] == a->children[0], b, draft.children[0] == b->children[0]);
    if (same) let_go(draft.children[0]);
    return same ? hold(same) : keep(&draft);
}

/** `b` spans the same rows as `a`, or lies within one of its children. */
static Clock *merged_branch(Clock *a, Clock *b) {
    const bool are_level = a->span == b->span;
    Clock draft = {.span = a->span, .row = a->row};
    uint32_t held = 0;
    bool a_suffices = true;
    bool b_suffices = are_level;
    for (uint32_t i = 0; i < FAN; i++) {
        Clock *mine = a->children[i];
        Clock *theirs = are_level ? b->children[i] : i == child_index(a, b->row) ? b : NULL;
        draft.children[i] = mine ? mine : theirs;
        if (mine && theirs && mine != theirs) {
            draft.children[i] = merged(mine, theirs);
            held |= 1U << i;
        }
        a_suffices &= draft.children[i] == mine;
        b_suffices &= draft.children[i] == theirs;
    }
    Clock *same = either(a, a_suffices, b, b_suffices);
    for (uint32_t i = 0; i < FAN; i++) {
        if (same && held >> i & 1) draft.children[i]->references--;
        if (!same && !(held >> i & 1)) hold(draft.children[i]);
    }
    return same ? hold(same) : keep(&draft);
}

/** A new reference to the merge of two clocks that are not NULL. */
static Clock *merged(Clock *a, Clock *b) {
    if (a->span < b->span) return merged(b, a);
    const uint64_t difference = a->row ^ b->row;
    if (difference >> a->span == 0)
        return a->span        ? merged_branch(a, b)
               : is_pocket(a) ? merged_pockets(a, b)
                              : merged_rows(a, b);
    const uint32_t bits = 64 - (uint32_t)__builtin_clzll(difference);
    Clock draft = {.span = (uint32_t)round_up(bits, FAN_BITS), .row = a->row};
    draft.children[child_index(&draft, a->row)] = hold(a);
    draft.children[child_index(&draft, b->row)] = hold(b);
    return keep(&draft);
}

static const Clock *find_row(const Clock *clock, uint64_t row) {
    while (clock && clock->span) clock = clock->children[child_index(clock, row)];
    return clock && clock->row == row ? clock : NULL;
}

uint32_t clock_tick(const Clock *clock, uint64_t row, uint32_t lane) {
    const Clock *found = find_row(clock, row);
    return found ? found->ticks[lane] : 0;
}

void clock_merge(Clock **clock, Clock *other) {
    if (!other || other == *clock) return;
    Clock *result = *clock ? merged(*clock, other) : hold(other);
    let_go(*clock);
    *clock = result;
}

static void merge_draft(Clock **clock, const Clock *draft) {
    Clock *single = keep(draft);
    clock_merge(clock, single);
    let_go(single);
}

void clock_raise(Clock **clock, uint64_t row, uint32_t lanes, uint32_t tick) {
    Clock draft = {.row = row};
    for (; lanes; lanes &= lanes - 1) draft.ticks[__builtin_ctz(lanes)] = tick;
    merge_draft(clock, &draft);
}

void clock_copy_row(Clock **clock, uint64_t from, uint64_t to) {
    const Clock *found = find_row(*clock, from);
    if (!found) return;
    Clock draft = *found;
    draft.row = to;
    merge_draft(clock, &draft);
}

Clock *clock_pocket(const Clock *clock, uint32_t pocket) {
    const Clock *found = find_row(clock, FIRST_POCKET + pocket);
    return found ? found->children[0] : NULL;
}

void clock_add_to_pocket(Clock **clock, uint32_t pocket, Clock *other) {
    if (other && other != clock_pocket(*clock, pocket))
        merge_draft(clock, &(Clock){.row = FIRST_POCKET + pocket, .children = {hold(other)}});
}

Clock *clock_without_pockets(Clock *clock) {
    if (clock && FIRST_POCKET >> clock->span == 0) return clock->children[0];
    return clock && clock->row < FIRST_POCKET ? clock : NULL;
}

void clock_assign(Clock **clock, Clock *other) {
    hold(other);
    let_go(*clock);
    *clock = other;
}
