/** @file
 * The steps of a search. A first execution, in the order of `serial`, shows which threads compete
 * for which variables. If they are few, one stage holds them all, and is explored to the end.
 * Otherwise each of many small casts is explored up to two switches and stale reads.
 */
#include <stdlib.h>

#include "sim/exec/memory.h"
#include "sim/host_signals.h"
#include "sim/search/explorer.h"

enum {
    WORK_PER_EXECUTION = 1500,
    WORK_PER_THREAD = 25,
    WORK_PER_ATOMIC = 30,
    WORK_PER_FENCE = 100,
    WORK_PER_REGION = 30,
    BYTES_PER_WORK = 8,
    MOST_THREADS = 1 << 22,
    PARTIAL_COST = 2, ///< For a cast that is only part of those who compete.
    ANY_COST = 200,
    RUNAWAY_FACTOR = 20, ///< An execution this much longer than the first is left to the caller.
    LEAST_RUNAWAY = 4000000,
    MOST_ENDINGS = 4096,
};

static uint64_t volume(Dim3 size) {
    return (uint64_t)size.x * size.y * size.z;
}

Sim *search_execute(Search *search, const Route *route, Director *director, LaunchEnd *end) {
    const Sim *lender = search->lender;
    SimOptions options = {.schedule = SCHEDULE_SEARCH,
                          .unset_byte = lender->options.unset_byte,
                          .limits = lender->options.limits};
    uint64_t *limit = &options.limits.of[LIMIT_INSTRUCTIONS];
    *limit = MIN(*limit, search->instruction_limit);
    Sim *sim = sim_borrow(lender, lender->module, &options);
    SimLaunch launch = search->launch;
    launch.route = route;
    contest_restart(&search->contest);
    *end = launch_directed(sim, &launch, director);

    const Work *work = sim_work(sim);
    uint64_t *spent = &search->survey.work;
    *spent += WORK_PER_EXECUTION + work->instructions +
              (uint64_t)WORK_PER_REGION * sim->exec.regions.count +
              WORK_PER_THREAD * volume(launch.block) * sim->detect.blocks.count;
    *spent += WORK_PER_ATOMIC * (work->global.atomics + work->shared.atomics) +
              WORK_PER_FENCE * work->fences;
    for (uint32_t i = 0; i < sim->count.tallied.count; i++)
        if (!sim->count.tallied.items[i]->is_lent)
            *spent += sim->count.tallied.items[i]->size / BYTES_PER_WORK;
    return sim;
}

/** Regions are touched, and lines printed, in any order, so their hashes are summed. */
static uint64_t digest_results(Sim *sim, uint64_t workspace) {
    uint64_t digest = 0;
    SimTouch touch;
    for (uint32_t i = 0; sim_touched(sim, i, &touch); i++)
        if ((touch.tally->stores || touch.tally->atomics) && touch.extent.address != workspace)
            digest += hash_combine(touch.extent.address, sim_digest(sim, touch.extent.address));
    const Text *output = &sim->exec.output;
    for (size_t at = 0, length = 0; at < output->length; at += length + 1) {
        length = strcspn(output->data + at, "\n");
        digest += hash_bytes(0, output->data + at, length);
    }
    return digest;
}

static int compare_endings(const void *left, const void *right) {
    const Ending *a = left, *b = right;
    const uint64_t ranks[][2] = {{a->stale_reads, b->stale_reads},
                                 {a->switches, b->switches},
                                 {a->route.turns.count, b->route.turns.count},
                                 {!a->route.stage.cast_count, !b->route.stage.cast_count}};
    for (size_t i = 0; i < COUNT_OF(ranks); i++)
        if (ranks[i][0] != ranks[i][1]) return ranks[i][0] < ranks[i][1] ? -1 : 1;
    return 0;
}

uint64_t search_note_ending(Search *search, Sim *sim, LaunchEnd end, const Ending *way) {
    Ending ending = *way;
    ending.digest =
        end == LAUNCH_FINISHED ? digest_results(sim, search->launch.grid_workspace) : end;
    Findings findings = {0};
    sim_take_findings(sim, &findings);
    for (uint32_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        if (finding->severity != SEVERITY_ERROR) continue;
        ending.digest += hash_string(finding->kind + 1U, finding->message);
        ending.has_fault = true;
    }
    findings_free(&findings);
    const bool ends_search = ending.has_fault && !search->options.goes_past_faults;
    search->has_stale_fault |= ends_search && ending.stale_reads;
    search->is_over |= end == LAUNCH_REFUSED || search->survey.endings.count == MOST_ENDINGS ||
                       (ends_search && !ending.stale_reads);

    uint32_t *place = map_place(&search->endings, ending.digest);
    if (!*place) {
        PUSH(search->survey.endings, (Ending){.stale_reads = UINT32_MAX});
        *place = search->survey.endings.count;
    }
    Ending *known = &search->survey.endings.items[*place - 1];
    if (compare_endings(&ending, known) >= 0) return ending.digest;
    free(known->route.turns.items);
    *known = ending;
    known->route = route_copy(&way->route);
    return ending.digest;
}

typedef struct {
    Director director;
    Contest *contest;
} Scout;

static void scout_sees(Director *director, const Intent *intent, const Access *access) {
    contest_see(((Scout *)director)->contest, intent, access);
}

static void scout_sees_race(Director *director, const Access *access, Record earlier) {
    contest_see_race(((Scout *)director)->contest, access, earlier);
}

/** The first execution. It has no stages if the launch is too long to search. */
static Casting scout(Search *search, uint64_t thread_count) {
    Contest *contest = &search->contest;
    contest->keeps_touches = true;
    contest->roles = allocate(thread_count, sizeof(uint64_t));
    Scout scout = {{.see = scout_sees, .see_race = scout_sees_race}, contest};
    LaunchEnd end = LAUNCH_FINISHED;
    Sim *sim = search_execute(search, &(Route){0}, &scout.director, &end);
    contest->keeps_touches = false;
    // What follows a wait for the host cannot be searched without the host.
    if (end == LAUNCH_HUNG && sim_has_polled_host(sim)) end = LAUNCH_REFUSED;
    search->instruction_limit = LEAST_RUNAWAY + RUNAWAY_FACTOR * sim_work(sim)->instructions;
    if (end != LAUNCH_REFUSED) search_note_ending(search, sim, end, &(Ending){0});
    sim_destroy(sim);
    if (end == LAUNCH_REFUSED) return (Casting){0};

    const bool has_lost_cells = contest->has_extra && !contest->races.count;
    const uint32_t watched = contest_variables(contest);
    Casting casting = cast_stages(contest, (uint32_t)volume(search->launch.block), thread_count,
                                  search->options.is_for_play ? MOST_PLAYERS : MOST_CAST);
    casting.is_whole &= !has_lost_cells;
    for (uint32_t i = 0; i < casting.stages.count; i++) casting.stages.items[i].watched = watched;
    return casting;
}

/** By how much to divide what is left of the budget. Many casts need less than their share. */
static uint32_t sharers_of(const Casting *casting, uint32_t index) {
    uint32_t end = index + 1;
    while (end < casting->novel_count &&
           casting->stages.items[end].cast_count == casting->stages.items[index].cast_count)
        end++;
    return casting->is_whole ? 1 : index < casting->novel_count ? (end - index) / 2 + 1 : 4;
}

/** Casts of a new kind share the budget. The others get what is left of its first half. */
static Coverage explore_casts(Search *search, Casting *casting) {
    const uint64_t budget = search->options.budget;
    Coverage all = {.executions = 1, .bound = ANY_COST};
    uint32_t next = 0;
    for (; next < casting->stages.count && !search->is_over; next++) {
        const uint64_t work = search->survey.work;
        const bool is_novel = next < casting->novel_count;
        if (work >= (is_novel ? budget : budget / 2)) break;
        const Coverage one = explore(search, &casting->stages.items[next],
                                     &(Bounds){work + (budget - work) / sharers_of(casting, next),
                                               casting->is_whole ? ANY_COST : PARTIAL_COST, NULL});
        all.executions += one.executions - (one.executions > 0);
        all.is_complete = casting->is_whole && one.is_complete;
        all.cuts_waits |= one.cuts_waits;
        if (!is_novel) continue;
        if (casting->is_whole || casting->stages.items[next].cast_count == 2)
            all.bound = MIN(all.bound, one.bound);
        PUSH(search->survey.stages, casting->stages.items[next]);
    }
    if (!casting->stages.count) all.is_complete = casting->is_whole;
    if (!next || (next < casting->novel_count && casting->stages.items[next].cast_count == 2))
        all.bound = 0;
    all.is_complete &= !search->has_stale_fault;
    // Lanes are never made to meet at an __activemask() here, nor is an mbarrier a step.
    all.is_complete &= !(search->launch.kernel->uses & (USES_ACTIVE_MASK | USES_ASYNC)) ||
                       volume(search->launch.block) == 1;
    if (!all.is_complete && all.bound == ANY_COST) all.bound = PARTIAL_COST;
    return all;
}

static Search search_begin(const Sim *sim, const SimLaunch *launch, const SearchOptions *options) {
    return (Search){.lender = sim,
                    .launch = *launch,
                    .options = *options,
                    .instruction_limit = options->budget / 3,
                    .contest.counts_commuting = options->is_for_play};
}

/** The order of equals must not depend on the C library. */
static int compare_endings_fully(const void *left, const void *right) {
    const Ending *a = left, *b = right;
    const int order = compare_endings(a, b);
    return order ? order : (a->found_as > b->found_as) - (a->found_as < b->found_as);
}

static Survey search_end(Search *search) {
    Survey *survey = &search->survey;
    for (uint32_t i = 0; i < survey->endings.count; i++) survey->endings.items[i].found_as = i;
    if (survey->endings.count)
        qsort(survey->endings.items, survey->endings.count, sizeof(Ending), compare_endings_fully);
    map_clear(&search->endings);
    contest_free(&search->contest);
    liveness_free(&search->liveness);
    return *survey;
}

Survey sim_search(const Sim *sim, const SimLaunch *launch, const SearchOptions *options) {
    const uint64_t blocks = volume(launch->grid), threads = volume(launch->block);
    if (blocks > MOST_THREADS / threads || blocks * threads * WORK_PER_THREAD > options->budget / 3)
        return (Survey){0};
    Search search = search_begin(sim, launch, options);
    Casting casting = scout(&search, blocks * threads);
    if (search.survey.endings.count) search.survey.coverage = explore_casts(&search, &casting);
    free(casting.stages.items);
    return search_end(&search);
}

Survey sim_play(const Sim *sim, const SimLaunch *launch, const SearchOptions *options,
                const Stage *stage, Game *game) {
    Search search = search_begin(sim, launch, options);
    Play play = {.game = game};
    Stage own = *stage;
    search.survey.coverage = explore(&search, &own, &(Bounds){options->budget, ANY_COST, &play});
    play_finish(&play);
    return search_end(&search);
}

Route route_copy(const Route *route) {
    Route copy = {route->stage, {0}};
    for (uint32_t i = 0; i < route->turns.count; i++) PUSH(copy.turns, route->turns.items[i]);
    return copy;
}

void survey_free(Survey *survey) {
    for (uint32_t i = 0; i < survey->endings.count; i++)
        free(survey->endings.items[i].route.turns.items);
    free(survey->endings.items);
    free(survey->stages.items);
    *survey = (Survey){0};
}
