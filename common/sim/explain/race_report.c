/** @file
 * Turns races into findings. All instances between two sites on one variable are one Race. Whether
 * it is an idiom may depend on what threads do later, so it is finished when the launch is over.
 */
#include <stdlib.h>

#include "sim/async/async.h"
#include "sim/detect/narrow.h"
#include "sim/explain/describe.h"
#include "sim/explain/pair.h"
#include "sim/explain/story.h"
#include "sim/sched/director.h"

/** Lines make pairs by the square. Past this many, a pair is kept only if it names a new one. */
enum { FLOOD_OF_RACES = 1024 };

typedef enum { RACE_UNORDERED, RACE_WITH_SYSTEM, RACE_WITH_CACHE } RaceKind;

struct Race {
    Race *next;
    Site *later;
    RaceKind kind;
    const Site *earlier;
    const char *variable;
    Excuse excuse;
    const Site *read;    ///< The side that only reads, if one does.
    bool may_be_guess;   ///< A CAS that followed the read would make up for its race.
    bool follows_signal; ///< The second thread had been told that the first was done.
    bool is_shown;       ///< To the monitor.
    bool is_in_doubt;
    Finding finding;
};

static Race *find_race(const Access *access, RaceKind kind, const Site *earlier, Excuse excuse) {
    Race *race = access->site->explain.races;
    while (race && (race->kind != kind || race->earlier != earlier || race->excuse != excuse ||
                    race->variable != access->region->name))
        race = race->next;
    return race;
}

/** Counts an instance. The race is new if that is its first. */
static Race *count_race(const Access *access, RaceKind kind, const Site *earlier, Excuse excuse) {
    Race *race = find_race(access, kind, earlier, excuse);
    if (!race) {
        race = allocate(1, sizeof *race);
        *race = (Race){access->site->explain.races, access->site,    kind, earlier,
                       access->region->name,        .excuse = excuse};
        race->finding.variable = copy_string(race->variable);
        access->site->explain.races = race;
        PUSH(access->sim->explain.races, race);
    }
    race->finding.instances++;
    return race;
}

static void add_racer(const RacingPair *pair, Finding *finding, Record record, bool wrote) {
    const Sim *sim = pair->access->sim;
    const Site *site = sim->exec.sites.items[record.site];
    const Operation *operation = &sim->operations.items[log_of(sim, record.block)->operation];
    const SourceLine line = source_line_in(sim, operation, site->context, site->instruction);
    Text who = {0};
    char *thread = describe_thread(sim, record.block, record.thread, !pair->same_block);
    text_append(&who, thread);
    if (operation->kernel && (pair->record.block < sim->detect.first_block || line.is_in_library)) {
        text_printf(&who, " of `%s`", operation->kernel->name);
        if (operation->actor) text_printf(&who, " in %s", operation->actor);
    }
    add_place(finding, line, text_string(&who), describe_action(site, wrote));
    text_free(&who);
    free(thread);
}

static void describe_race(const RacingPair *pair, Race *race) {
    const Access *access = pair->access;
    const Region *region = access->region;
    Finding *finding = &race->finding;
    finding->kind = region->is_shared ? FINDING_SHARED_RACE : FINDING_GLOBAL_RACE;
    if (race->excuse == EXCUSE_NONE || race->excuse == EXCUSE_BARE_FLAG) name_cause(pair, finding);
    finding->message =
        format_string("%srace on %s `%s`", finding->kind == FINDING_SCOPE_RACE ? "scope " : "",
                      region->is_shared ? "shared" : "global", region->name);
    add_racer(pair, finding, pair->record, pair->earlier_wrote);
    add_racer(pair, finding, access->record, access->writes);
    if (!pair->earlier->instruction || !access->site->instruction) return;
    // A copy has no one moment at which a story could show it.
    if (is_async_site(pair->earlier) || is_async_site(access->site)) return;
    story_open(access, pair->record, finding);

    if (pair->earlier_wrote && access->writes) return;
    race->read = pair->earlier_wrote ? access->site : pair->earlier;
    const Site *write = pair->earlier_wrote ? pair->earlier : access->site;
    race->may_be_guess = write->strength == STRENGTH_ATOMIC ||
                         (race->read->size == LOOP_BYTES && write->size < LOOP_BYTES);
}

/** A site that may be excused its race with one sort of access has yet to answer for the others. */
static uint32_t sort_of(const Site *other, bool other_wrote, Excuse excuse) {
    _Static_assert(STRENGTH_ATOMIC < 3 && EXCUSE_BARE_FLAG < 5, "each sort has a bit");
    return 1U << (6 * excuse + 2U * other->strength + other_wrote);
}

/** Whether a new pair of sites would only tell again what is known of each. */
static bool is_lost_in_flood(const RacingPair *pair, Excuse excuse) {
    const Access *access = pair->access;
    const Sim *sim = access->sim;
    uint32_t *first = &sim->exec.sites.items[pair->record.site]->explain.told;
    uint32_t *second = &access->site->explain.told;
    // Whether a flag or a guess is at fault depends on the very pair.
    if (excuse >= EXCUSE_BARE_FLAG ||
        (sim->run.uses & USES_CAS && MIN(pair->earlier->size, access->site->size) < LOOP_BYTES))
        return false;
    const uint32_t for_first = sort_of(access->site, access->writes, excuse);
    const uint32_t for_second = sort_of(pair->earlier, pair->earlier_wrote, excuse);
    const bool is_known = *first & for_first && *second & for_second;
    *first |= for_first;
    *second |= for_second;
    return is_known && sim->explain.races.count >= FLOOD_OF_RACES &&
           !find_race(access, RACE_UNORDERED, pair->earlier, excuse);
}

void report_race(const Access *access, Record record, Earlier earlier) {
    Director *director = access->sim->run.sched.director;
    if (director) director->see_race(director, access, record);
    const RacingPair pair = {access, record, access->sim->exec.sites.items[record.site],
                             earlier != EARLIER_READ, record.block == access->record.block};
    const Excuse excuse = excuse_for(&pair, earlier);
    Race *race = is_lost_in_flood(&pair, excuse)
                     ? NULL
                     : count_race(access, RACE_UNORDERED, pair.earlier, excuse);
    if (race && race->finding.instances == 1) describe_race(&pair, race);
    access->site->detect.lacks_acquire |= excuse == EXCUSE_VOLATILE_DATA;
    if (race && excuse == EXCUSE_BARE_FLAG && !race->follows_signal)
        race->follows_signal = signal_between(&pair) || lacks_only_acquire(&pair);
}

void report_system_race(Access access) {
    Finding *finding = &count_race(&access, RACE_WITH_SYSTEM, NULL, EXCUSE_NONE)->finding;
    if (finding->instances > 1) return;
    const bool is_atomic = access.site->strength == STRENGTH_ATOMIC;
    finding->kind = is_atomic ? FINDING_SCOPE_RACE : FINDING_GLOBAL_RACE;
    finding->message = format_string("%srace on `%s`, which is updated from outside this GPU",
                                     is_atomic ? "scope " : "", finding->variable);
    finding->cause = format_string(
        "%sOnly an atomic of system scope is safe against the host's and other GPUs' atomics.",
        is_atomic ? "The scope is too narrow. " : "");
    add_thread_place(access.sim, finding, access.thread,
                     describe_action(access.site, access.writes));
}

void report_cached_race(const Access *access, const Site *write, const Site *load) {
    const Site *other = access->site == load ? write : load;
    Finding *finding = &count_race(access, RACE_WITH_CACHE, other, EXCUSE_NONE)->finding;
    if (finding->instances > 1) return;
    finding->kind = FINDING_GLOBAL_RACE;
    finding->blame = BLAME_CACHE;
    finding->message = format_string(
        "`%s` is read through the read-only cache by a launch that writes it", finding->variable);
    finding->cause = copy_string(
        "__ldg loads through a cache that no barrier, fence or write refreshes, so it may give an "
        "old value. The optimiser uses that cache too, for a `const __restrict__` pointer. Read "
        "this memory with an ordinary load, through a pointer that is not `__restrict__`.");
    const Sim *sim = access->sim;
    add_place(finding, source_line_of(sim, write->context, write->instruction), NULL,
              describe_action(write, true));
    add_place(finding, source_line_of(sim, load->context, load->instruction), NULL,
              "reads through the read-only cache");
}

/** A flag guards data if some data race is for want of a fence. It is itself the data if it is read
 * just once, after another signal. */
static Excuse final_excuse(const Race *race, bool lacks_fence) {
    if (race->may_be_guess && is_cas_guess(race->read)) return EXCUSE_CAS_GUESS;
    if (race->excuse != EXCUSE_BARE_FLAG) return race->excuse;
    const bool is_data = race->follows_signal && !race->read->detect.is_polled;
    return lacks_fence || is_data ? EXCUSE_NONE : EXCUSE_BARE_FLAG;
}

static bool is_certain(const Sim *sim, const Race *race) {
    return race->excuse == EXCUSE_NONE &&
           !(race->may_be_guess && sim->run.uses & USES_CAS && may_be_cas_guess(race->read));
}

void show_certain_races(Sim *sim, SimMonitor *monitor) {
    for (uint32_t i = 0; i < sim->explain.races.count; i++) {
        Race *race = sim->explain.races.items[i];
        if (race->is_shown || !is_certain(sim, race)) continue;
        race->is_shown = true;
        monitor->see_error(monitor, &race->finding);
    }
}

void doubt_unsettled_races(Sim *sim) {
    for (uint32_t i = 0; i < sim->explain.races.count; i++)
        sim->explain.races.items[i]->is_in_doubt = !is_certain(sim, sim->explain.races.items[i]);
}

void finish_races(Sim *sim) {
    stories_tell(sim);
    Race **races = sim->explain.races.items;
    Findings finished = {0};
    bool lacks_fence = false;
    for (uint32_t i = 0; i < sim->explain.races.count; i++)
        lacks_fence |= races[i]->finding.blame == BLAME_FENCE && !final_excuse(races[i], false);
    for (uint32_t i = 0; i < sim->explain.races.count; i++) {
        Race *race = races[i];
        const Excuse excuse = final_excuse(race, lacks_fence);
        if (excuse) {
            excuse_finding(&race->finding, excuse);
        } else if (race->may_be_guess && race->read->detect.is_spun_on) {
            race->finding.blame = BLAME_SPIN;
            free(race->finding.cause);
            race->finding.cause = copy_string(
                "The thread waits for a plain read to change. The compiler may read once and keep "
                "the value, and then the loop never ends. Make the read an atomic one.");
        }
        race->later->explain.races = NULL;
        race->later->explain.told = 0;
        if (race->earlier) sim->exec.sites.items[race->earlier->id]->explain.told = 0;
        race->finding.schedule = schedule_name(sim->options.schedule);
        if (race->is_in_doubt && !excuse)
            finding_free(&race->finding);
        else
            PUSH(finished, race->finding);
        free(race);
    }
    sim->explain.races.count = 0;
    findings_merge(&sim->explain.findings, &finished);
}
