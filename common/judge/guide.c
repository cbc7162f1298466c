#include "judge/guide.h"

#include <stdlib.h>

#include "base/random.h"

/** In instructions, for each build. A lab has a small case, and must be quick. */
enum { PROGRAM_BUDGET = 40000000, KERNEL_BUDGET = 8000000 };
enum { WORK_PER_PROGRAM = 300000, WORK_PER_CHECK = 5000, FEWEST_ATTEMPTS = 4 };
/** A launch of a few threads can be searched to its end, which is worth waiting for. */
enum { SMALL_LAUNCH_FACTOR = 6 };
enum { MOST_REPEATS = 2, LEAST_SHARE = 50000, CLASS_COUNT = 16 };

static uint64_t budget_of(const Subject *subject) {
    return subject->link ? PROGRAM_BUDGET : KERNEL_BUDGET;
}

Guide guide_for(const Subject *subject, uint32_t build) {
    return (Guide){.options.budget = budget_of(subject), .itinerary.build = build};
}

void search_totals_add(SearchTotals *totals, const SearchTotals *more) {
    const Coverage *one = &more->coverage;
    Coverage *all = &totals->coverage;
    totals->unsearched += more->unsearched;
    if (!more->launches) return;
    if (!one->is_complete)
        all->bound =
            totals->launches && !all->is_complete ? MIN(all->bound, one->bound) : one->bound;
    all->is_complete = one->is_complete && (all->is_complete || !totals->launches);
    all->cuts_waits |= one->cuts_waits;
    all->executions += one->executions;
    totals->launches += more->launches;
}

static uint64_t count_threads(const SimLaunch *launch) {
    return (uint64_t)launch->grid.x * launch->grid.y * launch->grid.z * launch->block.x *
           launch->block.y * launch->block.z;
}

/** Sums of integers are the same in any order, and plain accesses that matter are races. */
static bool is_worth_searching(const Guide *guide, const SimLaunch *launch) {
    const uint64_t threads = count_threads(launch);
    return threads > 1 && (threads <= MOST_CAST || guide->options.is_for_play ||
                           launch->kernel->uses & USES_SIGNALS);
}

/** NULL if it was not searched. */
static const Survey *search_launch(Guide *guide, const Sim *sim, const SimLaunch *launch) {
    if (!is_worth_searching(guide, launch)) return NULL;
    const uint64_t shape =
        hash_bytes(hash_bytes(launch->kernel->number, &launch->grid, sizeof(Dim3)), &launch->block,
                   sizeof(Dim3));
    const bool is_repeat =
        (*map_place(&guide->repeats, hash_string(shape, launch->label ? launch->label : "")))++ >=
        MOST_REPEATS;
    SearchOptions share = guide->options;
    share.budget -= share.budget / 3;
    if (count_threads(launch) <= MOST_CAST) share.budget *= SMALL_LAUNCH_FACTOR;
    const Survey survey =
        is_repeat || share.budget < LEAST_SHARE ? (Survey){0} : sim_search(sim, launch, &share);
    const uint64_t due =
        survey.work / (count_threads(launch) <= MOST_CAST ? SMALL_LAUNCH_FACTOR : 1);
    guide->options.budget -= MIN(due, guide->options.budget);
    const bool is_searched = survey.endings.count;
    search_totals_add(&guide->totals, &(SearchTotals){survey.coverage, is_searched, !is_searched});
    if (!is_searched) return NULL;
    PUSH(guide->searched,
         (SearchedLaunch){guide->launch_count - 1, copy_string(launch->label), survey});
    return &LAST(guide->searched).survey;
}

static const Route *route_to_fault(Guide *guide, const Survey *survey) {
    for (uint32_t i = 0; survey && i < survey->endings.count; i++) {
        if (!survey->endings.items[i].has_fault) continue;
        guide->itinerary.launch = guide->launch_count - 1;
        guide->itinerary.route = survey->endings.items[i].route;
        guide->mode = GUIDE_STEERS;
        return &guide->itinerary.route;
    }
    return NULL;
}

static const Route *find_route(void *context, const Sim *sim, const SimLaunch *launch) {
    Guide *guide = context;
    const bool is_named = guide->launch_count++ == guide->itinerary.launch;
    if (guide->mode == GUIDE_STEERS) return is_named ? &guide->itinerary.route : NULL;
    if (guide->mode == GUIDE_WATCHES)
        return route_to_fault(guide, search_launch(guide, sim, launch));
    if (guide->mode == GUIDE_SCOUTS)
        search_launch(guide, sim, launch);
    else if (is_named)
        PUSH(guide->searched,
             (SearchedLaunch){guide->itinerary.launch, copy_string(launch->label),
                              sim_play(sim, launch, &guide->options, &guide->itinerary.route.stage,
                                       guide->game)});
    return NULL;
}

void guide_simulator(Guide *guide, SimOptions *options) {
    options->find_route = find_route;
    options->guide = guide;
    options->instructions = &guide->instructions;
}

void guide_run(Subject *subject, const Trial *trial, Evidence *evidence) {
    trial->guide->launch_count = trial->guide->instructions = 0;
    subject->run(subject, trial, evidence);
}

void guide_run_attempt(Subject *subject, const Trial *trial, Attempt attempt, Evidence *evidence) {
    Trial again = *trial;
    again.heat = NULL;
    again.is_first = false;
    trial->guide->mode = GUIDE_STEERS;
    trial->guide->itinerary.launch = attempt.searched->launch;
    trial->guide->itinerary.route = attempt.ending->route;
    guide_run(subject, &again, evidence);
}

typedef struct {
    Attempt attempt;
    uint32_t ranks[2]; ///< How soon it is chosen, and then how soon it is run.
    uint32_t number;
} RankedAttempt;

static int compare_by(const RankedAttempt *a, const RankedAttempt *b, uint32_t rank) {
    if (a->ranks[rank] != b->ranks[rank]) return a->ranks[rank] < b->ranks[rank] ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

static int compare_for_choosing(const void *a, const void *b) {
    return compare_by(a, b, 0);
}

static int compare_for_running(const void *a, const void *b) {
    return compare_by(a, b, 1);
}

uint32_t guide_list_attempts(const Guide *guide, const Subject *subject, Attempts *attempts) {
    VECTOR(RankedAttempt) all = {0};
    for (uint32_t i = 0; i < guide->searched.count; i++) {
        const SearchedLaunch *searched = &guide->searched.items[i];
        // Many endings of one cost must not crowd out those of another, nor one launch the next.
        uint32_t alike[CLASS_COUNT] = {0};
        for (uint32_t k = 0; k < searched->survey.endings.count; k++) {
            const Ending *ending = &searched->survey.endings.items[k];
            const uint32_t kind = 4 * MIN(ending->stale_reads, 3) + MIN(ending->switches, 3);
            PUSH(all, (RankedAttempt){{searched, ending},
                                      {ending->has_fault ? 0 : ++alike[kind],
                                       ending->stale_reads << 8 | ending->switches},
                                      all.count});
        }
    }
    const uint64_t each = guide->instructions + (subject->link ? WORK_PER_PROGRAM : WORK_PER_CHECK);
    const uint32_t count =
        (uint32_t)MIN(all.count, MAX(budget_of(subject) / each, FEWEST_ATTEMPTS));
    if (count) {
        qsort(all.items, all.count, sizeof(RankedAttempt), compare_for_choosing);
        qsort(all.items, count, sizeof(RankedAttempt), compare_for_running);
    }
    for (uint32_t i = 0; i < count; i++) PUSH(*attempts, all.items[i].attempt);
    uint32_t cheapest_left = UINT32_MAX;
    for (uint32_t i = count; i < all.count; i++) {
        const Ending *ending = all.items[i].attempt.ending;
        cheapest_left = MIN(cheapest_left, ending->switches + ending->stale_reads);
    }
    free(all.items);
    return cheapest_left;
}

void guide_watch_from(Guide *guide, uint64_t launch_count) {
    guide->mode = GUIDE_WATCHES;
    guide->launch_count = launch_count;
}

void guide_forget(Guide *guide) {
    for (uint32_t i = 0; i < guide->searched.count; i++) {
        survey_free(&guide->searched.items[i].survey);
        free(guide->searched.items[i].label);
    }
    free(guide->searched.items);
    guide->searched.items = NULL;
    guide->searched.count = guide->searched.capacity = 0;
    map_clear(&guide->repeats);
}
