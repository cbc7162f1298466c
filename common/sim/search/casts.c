/** @file
 * Chooses which few threads of a launch to run step by step.
 *
 * If no more than four compete, they are the cast. Otherwise there is a cast for each pair that
 * meets at a cell, and for such pairs joined in threes. Most are alike, as most threads run the
 * same code. So a thread's role is the set of sites that it has run, a cast's kind is its roles and
 * how near its threads are, and one cast of each kind comes before all the rest.
 */
#include <stdlib.h>

#include "sim/search/explorer.h"

enum { MOST_STAGES = 4096, MOST_NOVEL_PAIRS = 64, MOST_NOVEL_TRIOS = 16, ROLES_AT_CELL = 6 };

typedef VECTOR(Stage) Stages;

typedef struct {
    const Contest *contest;
    uint32_t block_threads;
    Map kinds;
    Map casts;
    Stages novel;
    Stages others;
} Audition;

/** False if the cast is full. */
static bool join(Stage *stage, uint64_t thread, uint32_t most_members) {
    uint32_t place = 0;
    while (place < stage->cast_count && stage->cast[place] < thread) place++;
    if (place < stage->cast_count && stage->cast[place] == thread) return true;
    if (stage->cast_count == most_members) return false;
    for (uint32_t i = stage->cast_count++; i > place; i--) stage->cast[i] = stage->cast[i - 1];
    stage->cast[place] = thread;
    return true;
}

static bool cast_all_rivals(const Contest *contest, uint32_t most_members, Stage *stage) {
    bool fits = true;
    for (uint32_t i = 0; i < contest->touches.count && fits; i++)
        if (is_contested(contest, contest->touches.items[i].cell))
            fits = join(stage, contest->touches.items[i].thread, most_members);
    for (uint32_t i = 0; i < contest->races.count && fits; i++)
        fits = join(stage, contest->races.items[i].threads[0], most_members) &&
               join(stage, contest->races.items[i].threads[1], most_members);
    return fits;
}

static uint64_t kind_of(const Audition *audition, const Stage *stage) {
    uint64_t kind = stage->cast_count;
    for (uint32_t i = 0; i < stage->cast_count; i++) {
        const uint64_t thread = stage->cast[i], first = stage->cast[0];
        kind += hash_combine(1, audition->contest->roles[thread]);
        kind += (uint64_t)(thread / audition->block_threads != first / audition->block_threads)
                << 8;
    }
    return kind;
}

static void offer(Audition *audition, const Stage *stage, uint32_t most_novel) {
    const uint64_t kind = kind_of(audition, stage);
    const bool is_novel = audition->novel.count < most_novel && !map_get(&audition->kinds, kind);
    if (!is_novel && (stage->cast_count > 2 || audition->others.count == MOST_STAGES)) return;
    if ((*map_place(&audition->casts, hash_bytes(0, stage->cast, sizeof stage->cast)))++) return;
    *map_place(&audition->kinds, kind) = 1;
    if (is_novel)
        PUSH(audition->novel, *stage);
    else
        PUSH(audition->others, *stage);
}

static void offer_pair(Audition *audition, uint64_t a, uint64_t b) {
    if (a != b)
        offer(audition, &(Stage){.cast = {MIN(a, b), MAX(a, b)}, .cast_count = 2},
              MOST_NOVEL_PAIRS);
}

/** The latest reader and the latest changer of a cell in each role. */
typedef struct {
    Touch latest[ROLES_AT_CELL];
    uint32_t count;
} Visitors;

static void visit(Audition *audition, Visitors *visitors, Touch touch) {
    const uint64_t *roles = audition->contest->roles;
    uint32_t place = MIN(visitors->count, ROLES_AT_CELL - 1);
    for (uint32_t i = 0; i < visitors->count; i++) {
        const Touch *other = &visitors->latest[i];
        if (other->changes || touch.changes) offer_pair(audition, other->thread, touch.thread);
        if (other->changes == touch.changes && roles[other->thread] == roles[touch.thread])
            place = i;
    }
    visitors->latest[place] = touch;
    visitors->count = MAX(visitors->count, place + 1);
}

static void offer_pairs(Audition *audition) {
    const Contest *contest = audition->contest;
    Visitors *visitors = allocate(contest->cells.count, sizeof *visitors);
    for (uint32_t i = 0; i < contest->races.count; i++)
        offer_pair(audition, contest->races.items[i].threads[0],
                   contest->races.items[i].threads[1]);
    for (uint32_t i = 0; i < contest->touches.count; i++) {
        const Touch touch = contest->touches.items[i];
        if (is_contested(contest, touch.cell)) visit(audition, &visitors[touch.cell], touch);
    }
    free(visitors);
}

static void offer_trios(Audition *audition) {
    const uint32_t pairs = audition->novel.count;
    for (uint32_t i = 0; i < pairs; i++) {
        for (uint32_t k = i + 1; k < pairs + audition->others.count; k++) {
            const Stage other =
                k < pairs ? audition->novel.items[k] : audition->others.items[k - pairs];
            Stage trio = audition->novel.items[i];
            if (join(&trio, other.cast[0], 3) && join(&trio, other.cast[1], 3))
                offer(audition, &trio, pairs + MOST_NOVEL_TRIOS);
        }
    }
}

/** Takes them from both ends in turn: the first and the last threads are the likeliest to differ.
 */
static void append_others(Casting *casting, const Stages *others) {
    for (uint32_t i = 0; i < others->count; i++)
        PUSH(casting->stages, others->items[i % 2 ? i / 2 : others->count - 1 - i / 2]);
}

Casting cast_stages(const Contest *contest, uint32_t block_threads, uint64_t thread_count,
                    uint32_t most_members) {
    Casting casting = {0};
    Stage whole = {0};
    for (uint64_t i = 0; thread_count <= most_members && i < thread_count; i++)
        join(&whole, i, most_members);
    casting.is_whole = cast_all_rivals(contest, most_members, &whole);
    if (casting.is_whole) {
        if (whole.cast_count) PUSH(casting.stages, whole);
        casting.novel_count = casting.stages.count;
        return casting;
    }
    Audition audition = {.contest = contest, .block_threads = block_threads};
    offer_pairs(&audition);
    if (most_members > 2) offer_trios(&audition);
    for (uint32_t i = 0; i < audition.novel.count; i++)
        PUSH(casting.stages, audition.novel.items[i]);
    casting.novel_count = casting.stages.count;
    append_others(&casting, &audition.others);
    map_clear(&audition.kinds);
    map_clear(&audition.casts);
    free(audition.novel.items);
    free(audition.others.items);
    return casting;
}
