/** @file
 * Every event gets a full vector clock, and every pair of accesses is compared, byte by byte. It
 * shares no code with the simulator's detector. The rules are those of docs/simulator.md.
 */
#include "oracle.h"

#include <stdlib.h>

#include "base/memory.h"

typedef struct {
    uint32_t of[MOST_THREADS];
} Vector;

/** Events that release, by their place in the trace. */
typedef VECTOR(uint32_t) Releases;

typedef struct {
    Vector clock;
    Releases fences; ///< Those that its strong writes pass on.
    Releases heard;  ///< Those that its strong reads have been passed.
} Mind;

typedef struct {
    const Deed *deeds;
    uint32_t count;
    Vector *clocks;   ///< Of each event.
    Releases *passed; ///< By each write.
    bool *has_heard;  ///< For each read: whether it is proof of any `fence.sc`.
    Mind minds[MOST_THREADS];
} Oracle;

#define NONE UINT32_MAX

static void join(Vector *into, const Vector *other) {
    for (uint32_t i = 0; i < MOST_THREADS; i++) into->of[i] = MAX(into->of[i], other->of[i]);
}

static void add(Releases *releases, uint32_t release) {
    for (uint32_t i = 0; i < releases->count; i++)
        if (releases->items[i] == release) return;
    PUSH(*releases, release);
}

static void add_all(Releases *into, const Releases *from) {
    for (uint32_t i = 0; i < from->count; i++) add(into, from->items[i]);
}

static bool happens_before(const Oracle *oracle, uint32_t first, uint32_t second) {
    const uint32_t thread = oracle->deeds[first].thread;
    return oracle->clocks[first].of[thread] <= oracle->clocks[second].of[thread];
}

static bool within_scopes(const Deed *a, const Deed *b) {
    return a->block == b->block || (a->scope != SCOPE_BLOCK && b->scope != SCOPE_BLOCK);
}

static bool is_around(const Deed *loop, const Deed *narrow) {
    return loop->is_word_loop && narrow->size < loop->size;
}

static bool is_beside(const Deed *loop, const Deed *narrow) {
    if (!is_around(loop, narrow)) return false;
    const uint64_t bits = (UINT64_C(1) << 8 * narrow->size) - 1;
    return !(loop->changed >> 8 * (narrow->offset - loop->offset) & bits);
}

static bool can_synchronise(const Deed *a, const Deed *b) {
    return a->strength != STRENGTH_PLAIN && b->strength != STRENGTH_PLAIN &&
           (a->size == b->size ||
            (a->strength == b->strength && (is_around(a, b) || is_around(b, a)))) &&
           within_scopes(a, b);
}

static bool touches(const Deed *deed, const Deed *like, uint32_t byte) {
    return deed->kind == DEED_ACCESS && deed->variable == like->variable &&
           deed->copy == like->copy && byte - deed->offset < deed->size;
}

/** The write before event `index` at that byte, if the two can synchronise. */
static uint32_t strong_predecessor(const Oracle *oracle, uint32_t index, uint32_t byte) {
    const Deed *deed = &oracle->deeds[index];
    for (uint32_t i = index; i--;)
        if (touches(&oracle->deeds[i], deed, byte) && oracle->deeds[i].writes)
            return can_synchronise(&oracle->deeds[i], deed) ? i : NONE;
    return NONE;
}

/** One step back in observation order. */
static uint32_t observed_by(const Oracle *oracle, uint32_t index, uint32_t byte) {
    return oracle->deeds[index].reads ? strong_predecessor(oracle, index, byte) : NONE;
}

static void acquire(Oracle *oracle, const Deed *deed, const Releases *releases) {
    for (uint32_t i = 0; deed->order & ORDER_ACQUIRE && i < releases->count; i++)
        if (within_scopes(&oracle->deeds[releases->items[i]], deed))
            join(&oracle->minds[deed->thread].clock, &oracle->clocks[releases->items[i]]);
}

/** Adds the releases that a read is passed: those of the write that it sees, and of the atomics
 * that led to that. */
static void add_seen(const Oracle *oracle, uint32_t read, Releases *seen) {
    const Deed *deed = &oracle->deeds[read];
    if (deed->is_reduction) return;
    for (uint32_t byte = deed->offset; byte < deed->offset + deed->size; byte++)
        for (uint32_t write = observed_by(oracle, read, byte); write != NONE;
             write = observed_by(oracle, write, byte))
            add_all(seen, &oracle->passed[write]);
}

static bool is_own_at_same_place(const Deed *earlier, const Deed *deed) {
    return earlier->kind == DEED_ACCESS && earlier->thread == deed->thread &&
           earlier->variable == deed->variable && earlier->offset == deed->offset;
}

static void do_access(Oracle *oracle, uint32_t index) {
    const Deed *deed = &oracle->deeds[index];
    Mind *mind = &oracle->minds[deed->thread];
    Releases seen = {0};
    add_seen(oracle, index, &seen);
    add_all(&mind->heard, &seen);
    // An access that acquires or releases also serves its thread's others of that address.
    for (uint32_t i = 0; deed->reads && i < index; i++)
        if (is_own_at_same_place(&oracle->deeds[i], deed)) add_seen(oracle, i, &seen);
    acquire(oracle, deed, &seen);
    free(seen.items);
    if (!deed->writes) return;
    add_all(&oracle->passed[index], &mind->fences);
    for (uint32_t i = 0; i <= index; i++)
        if (is_own_at_same_place(&oracle->deeds[i], deed) && oracle->deeds[i].writes &&
            oracle->deeds[i].order & ORDER_RELEASE)
            add(&oracle->passed[index], i);
}

static bool follows_hearing(const Oracle *oracle, uint32_t event) {
    for (uint32_t i = 0; i < event; i++)
        if (oracle->has_heard[i] && happens_before(oracle, i, event)) return true;
    return false;
}

/** Adds each `fence.sc` that comes before a write which the read saw, or saw a successor of. */
static void add_proven_fences(const Oracle *oracle, uint32_t read, Releases *fences) {
    const Deed *deeds = oracle->deeds;
    if (deeds[read].kind != DEED_ACCESS || deeds[read].is_reduction) return;
    for (uint32_t byte = deeds[read].offset, end = byte + deeds[read].size; byte < end; byte++) {
        for (uint32_t write = observed_by(oracle, read, byte); write != NONE;
             write = strong_predecessor(oracle, write, byte)) {
            for (uint32_t i = 0; i < write; i++)
                if (deeds[i].kind == DEED_FENCE && deeds[i].order & ORDER_SEQUENTIAL &&
                    happens_before(oracle, i, write))
                    add(fences, i);
            if (!deeds[write].reads && !follows_hearing(oracle, write)) break;
        }
    }
}

static void note_hearing(const Oracle *oracle, uint32_t read) {
    Releases fences = {0};
    add_proven_fences(oracle, read, &fences);
    oracle->has_heard[read] = fences.count > 0;
    free(fences.items);
}

/** A `fence.sc` follows those that the reads before it are proof of. */
static void follow_fences(Oracle *oracle, uint32_t fence) {
    const Deed *deed = &oracle->deeds[fence];
    Releases earlier = {0};
    oracle->clocks[fence] = oracle->minds[deed->thread].clock;
    for (uint32_t read = 0; read < fence; read++)
        if (oracle->has_heard[read] && happens_before(oracle, read, fence))
            add_proven_fences(oracle, read, &earlier);
    acquire(oracle, deed, &earlier);
    free(earlier.items);
}

static bool meets(const Deed *deed, const Deed *other) {
    return other->kind == DEED_MEETING && other->meeting == deed->meeting;
}

/** Takes effect when the last thread arrives. */
static void do_meeting(Oracle *oracle, uint32_t index) {
    const Deed *deeds = oracle->deeds;
    for (uint32_t i = index + 1; i < oracle->count; i++)
        if (meets(&deeds[index], &deeds[i])) return;
    Mind all = {0};
    for (uint32_t i = 0; i <= index; i++) {
        if (!meets(&deeds[index], &deeds[i])) continue;
        const Mind *mind = &oracle->minds[deeds[i].thread];
        join(&all.clock, &mind->clock);
        add_all(&all.heard, &mind->heard);
        for (uint32_t k = 0; k < mind->fences.count; k++)
            if (deeds[mind->fences.items[k]].order & ORDER_SEQUENTIAL)
                add(&all.fences, mind->fences.items[k]);
    }
    for (uint32_t i = 0; i <= index; i++) {
        if (!meets(&deeds[index], &deeds[i])) continue;
        Mind *mind = &oracle->minds[deeds[i].thread];
        join(&mind->clock, &all.clock);
        add_all(&mind->heard, &all.heard);
        add_all(&mind->fences, &all.fences);
    }
    free(all.heard.items);
    free(all.fences.items);
}

/** Marks the writes that come before `later` at that byte by way of an access that saw them. */
static void mark_observed(const Oracle *oracle, uint32_t later, uint32_t byte, bool *is_observed) {
    for (uint32_t i = later; i--;) {
        if (!touches(&oracle->deeds[i], &oracle->deeds[later], byte)) continue;
        if (!is_observed[i] && !happens_before(oracle, i, later)) continue;
        // A store hides the write before it, if that is ordered before it.
        const uint32_t write = strong_predecessor(oracle, i, byte);
        if (write != NONE && (oracle->deeds[i].reads || happens_before(oracle, write, i)))
            is_observed[write] = true;
    }
}

/** Whether a word loop meant nothing by a byte, which a store of its own has since taken over. */
static bool is_taken_over(const Oracle *oracle, uint32_t loop, uint32_t end, uint32_t byte) {
    const Deed *first = &oracle->deeds[loop];
    for (const Deed *deed = first; deed < oracle->deeds + end; deed++)
        if (touches(deed, first, byte) && deed->writes && is_beside(first, deed)) return true;
    return false;
}

/** Compares an access with all before it. Its clock is that of just before it acquires anything. */
static void compare(const Oracle *oracle, uint32_t later, Judgement *judgement) {
    const Deed *second = &oracle->deeds[later];
    for (uint32_t byte = second->offset; byte < second->offset + second->size; byte++) {
        bool *is_observed = allocate(later, sizeof(bool));
        mark_observed(oracle, later, byte, is_observed);
        for (uint32_t i = 0; i < later; i++) {
            const Deed *first = &oracle->deeds[i];
            if (!touches(first, second, byte) || first->thread == second->thread ||
                !(first->writes || second->writes) || is_beside(first, second) ||
                is_beside(second, first) || is_taken_over(oracle, i, later, byte))
                continue;
            if (first->strength == STRENGTH_ATOMIC && second->strength == STRENGTH_ATOMIC &&
                can_synchronise(first, second))
                continue;
            const bool is_ordered = is_observed[i] || happens_before(oracle, i, later);
            *(is_ordered ? &judgement->ordered : &judgement->racing) |= 1U << second->variable;
        }
        free(is_observed);
    }
}

Judgement judge_trace(const Deed *deeds, uint32_t count) {
    Oracle *oracle = allocate(1, sizeof *oracle);
    oracle->deeds = deeds;
    oracle->count = count;
    oracle->clocks = allocate(count, sizeof(Vector));
    oracle->passed = allocate(count, sizeof(Releases));
    oracle->has_heard = allocate(count, sizeof(bool));
    Judgement judgement = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Deed *deed = &deeds[i];
        Mind *mind = &oracle->minds[deed->thread];
        mind->clock.of[deed->thread]++;
        oracle->clocks[i] = mind->clock;
        if (deed->kind == DEED_ACCESS) {
            compare(oracle, i, &judgement);
            do_access(oracle, i);
            note_hearing(oracle, i);
        } else if (deed->kind == DEED_FENCE) {
            acquire(oracle, deed, &mind->heard);
            if (deed->order & ORDER_SEQUENTIAL) follow_fences(oracle, i);
            if (deed->order & ORDER_RELEASE) add(&mind->fences, i);
        } else {
            do_meeting(oracle, i);
        }
        if (deed->kind != DEED_MEETING) oracle->clocks[i] = mind->clock;
    }
    for (uint32_t i = 0; i < count; i++) free(oracle->passed[i].items);
    for (uint32_t i = 0; i < MOST_THREADS; i++) {
        free(oracle->minds[i].fences.items);
        free(oracle->minds[i].heard.items);
    }
    free(oracle->passed);
    free(oracle->has_heard);
    free(oracle->clocks);
    free(oracle);
    judgement.ordered &= ~judgement.racing;
    return judgement;
}
