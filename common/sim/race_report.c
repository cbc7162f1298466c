/** @file
 * Turns a race into a finding: tells idioms from faults, and names the cause.
 */
#include <stdlib.h>

#include "sim/describe.h"
#include "sim/race.h"
#include "sim/story.h"

/** All the races between two sites on one variable. */
struct Race {
    Race *next;
    Site *later;
    const Site *earlier;
    const char *variable;
    Idiom idiom;
    const Site *plain_read; ///< Where it is such a read against an atomic: perhaps a CAS's guess.
    Finding finding;
};

/** One instance. */
typedef struct {
    const Access *access;
    Record record;
    const Site *earlier;
    bool earlier_wrote;
    bool same_block;
} Pair;

/** Whether only an acquire fence is missing. */
static bool is_pending(const Pair *pair) {
    const Ordering *ordering = &pair->access->thread->ordering;
    return clock_knows(pair->access->sim, ordering->pending[FOR_DEVICE], pair->record) ||
           clock_knows(pair->access->sim, ordering->pending[FOR_BLOCK], pair->record);
}

/** A flag is written after a fence, and read to decide something or by an atomic. */
static bool is_flag_handover(const Pair *pair, const Site *writer, Record write, const Site *reader,
                             bool reader_writes) {
    const Scope needed = pair->same_block ? SCOPE_BLOCK : SCOPE_DEVICE;
    const bool decides = reader->strength == STRENGTH_ATOMIC ||
                         (!reader_writes && reader->instruction->flags & FLAG_STEERS);
    return decides && write.fence_scope >= needed && MIN(writer->scope, reader->scope) >= needed &&
           (writer->strength == STRENGTH_VOLATILE || !reader_writes);
}

static Idiom volatile_idiom(const Pair *pair) {
    const Access *access = pair->access;
    const Strength earlier = pair->earlier->strength;
    const Strength later = access->site->strength;
    if (MIN(earlier, later) != STRENGTH_VOLATILE) return IDIOM_NONE;
    if (earlier == later && is_pending(pair)) return IDIOM_VOLATILE_DATA;
    if ((pair->earlier_wrote &&
         is_flag_handover(pair, pair->earlier, pair->record, access->site, access->writes)) ||
        (access->writes &&
         is_flag_handover(pair, access->site, access->record, pair->earlier, pair->earlier_wrote)))
        return IDIOM_VOLATILE_FLAG;
    return IDIOM_NONE;
}

static const char *idiom_cause(Idiom idiom) {
    switch (idiom) {
    case IDIOM_CAS_GUESS:
        return "This read only gives a compare-and-swap its guess. A stale value just makes the "
               "CAS fail, so the read itself does no harm.";
    case IDIOM_SAME_VALUE:
        return "The threads all store the same value, so their order does not matter.";
    case IDIOM_VOLATILE_FLAG:
        return "A volatile flag, written after a fence, works on today's GPUs. An atomic says the "
               "same in a way that the language guarantees.";
    default:
        return "The writer fenced, but the reader relies on `volatile` in place of a fence after "
               "it "
               "reads the flag. That works on today's GPUs; only the fence guarantees it.";
    }
}

/** For a pair that some flag was, or may have been, meant to order. NULL if there is no sign. */
static char *handover_cause(const Pair *pair, FindingKind *kind) {
    const Sim *sim = pair->access->sim;
    const Thread *thread = pair->access->thread;
    const BlockLog *log = log_of(sim, pair->record.block);
    const bool is_narrow_release = !pair->same_block && log->block_fence_tick > pair->record.tick &&
                                   log->device_fence_tick <= pair->record.tick;
    const uint32_t heard_at = thread->ordering.heard_at ? thread->ordering.heard_at
                              : pair->same_block        ? 0
                                                        : thread->block->heard_at;
    if (!heard_at) return NULL;
    const uint32_t heard_line = site_line(sim, sim->sites.items[heard_at]);
    if (is_pending(pair) && !thread->ordering.acquired_too_narrowly)
        return format_string("An acquire fence is missing. The first thread fenced before it "
                             "signalled, but the second has no __threadfence() between reading the "
                             "signal on line %u and this access, so it may see older memory.",
                             heard_line);
    if (is_pending(pair) || is_narrow_release) {
        *kind = FINDING_SCOPE_RACE;
        return format_string(
            "The scope of the %s fence is too narrow. A block fence orders memory "
            "only for threads of its own block, and these are in different blocks.",
            is_narrow_release ? "release" : "acquire");
    }
    // Within a block, volatile accesses are far more often data than signals.
    const Signal sent = pair->same_block
                            ? thread->block->threads[pair->record.thread].ordering.signal
                            : log->signal;
    const Site *signal = sim->sites.items[sent.site];
    if (pair->same_block &&
        MIN(signal->strength, sim->sites.items[heard_at]->strength) != STRENGTH_ATOMIC)
        return NULL;
    if (sent.tick <= pair->record.tick || sent.site == pair->record.site ||
        heard_at == pair->access->site->id)
        return NULL;
    // A line that is part of the race, such as `flag = atomicAdd(...)`, is no signal for it.
    const uint32_t signal_line = site_line(sim, signal);
    if (signal_line == site_line(sim, pair->access->site)) return NULL;
    return format_string(
        "Nothing orders these two. If line %u is meant to signal that the first is "
        "done, a release fence is missing: an atomic orders no other memory, so a "
        "__threadfence() must come between the access and the signal.",
        signal_line);
}

static bool is_lost_update(const Pair *pair) {
    const Sim *sim = pair->access->sim;
    return MAX(pair->earlier->strength, pair->access->site->strength) != STRENGTH_ATOMIC &&
           pair->earlier_wrote != pair->access->writes &&
           site_line(sim, pair->earlier) == site_line(sim, pair->access->site);
}

static const char *missing_order(const Pair *pair) {
    const Access *access = pair->access;
    const Warp *warp = &access->thread->block->warps[pair->record.thread / SIM_WARP_SIZE];
    if (!pair->same_block)
        return "The threads are in different blocks, which run in any order and which "
               "__syncthreads() does not join.";
    if (pair->record.tick < access->thread->block->barrier_tick)
        return "The first thread returned before the barrier, so the barrier does not order it.";
    if (warp == warp_of(access->thread))
        return "No barrier lies between them, and lanes of one warp need not run in lockstep.";
    return "No barrier lies between them.";
}

static char *race_cause(const Pair *pair, FindingKind *kind) {
    const Access *access = pair->access;
    const Strength weaker = MIN(pair->earlier->strength, access->site->strength);
    const Strength stronger = MAX(pair->earlier->strength, access->site->strength);
    const bool both_atomic = weaker == STRENGTH_ATOMIC && !access->region->needs_order;
    if (both_atomic && pair->earlier->size != access->site->size)
        return copy_string("Both are atomic, but of different sizes. Atomics exclude each other "
                           "only when they cover exactly the same bytes.");
    if (both_atomic) {
        *kind = FINDING_SCOPE_RACE;
        return copy_string("The scope is too narrow. An atomic of block scope is atomic only among "
                           "the threads of its own block, and these are in different blocks.");
    }
    if (pair->record.block < access->sim->first_block || !access->site->instruction)
        return copy_string("Nothing makes the first finish before the second starts: no common "
                           "stream, no event, and no synchronising call lies between them.");
    char *handover = handover_cause(pair, kind);
    if (handover) return handover;

    Text cause = {0};
    text_printf(&cause, "Nothing orders these two. %s", missing_order(pair));
    if (is_lost_update(pair))
        text_append(&cause, " The line's read and its write are separate steps, and another "
                            "thread's write can fall between them.");
    if (weaker == STRENGTH_ATOMIC)
        text_append(&cause,
                    " Here one must come before the other, and being atomic is not enough.");
    else if (stronger == STRENGTH_ATOMIC)
        text_append(&cause, " An atomic is safe only against other atomics.");
    if (pair->earlier->strength == STRENGTH_VOLATILE || access->site->strength == STRENGTH_VOLATILE)
        text_append(&cause, " `volatile` makes nothing atomic and orders nothing.");
    return text_take(&cause);
}

static void add_racer(const Pair *pair, Finding *finding, Record record, bool wrote) {
    const Sim *sim = pair->access->sim;
    const Site *site = sim->sites.items[record.site];
    const Operation *operation = &sim->operations.items[log_of(sim, record.block)->operation];
    Text who = {0};
    char *thread = describe_thread(sim, record.block, record.thread, !pair->same_block);
    text_append(&who, thread);
    if (operation->kernel && pair->record.block < sim->first_block) {
        text_printf(&who, " of `%s`", operation->kernel->name);
        if (operation->actor) text_printf(&who, " in %s", operation->actor);
    }
    const SourceLine line = site->instruction
                                ? source_line_of(sim, site->context, site->instruction)
                                : (SourceLine){operation->origin.file, operation->origin.line, 0};
    add_place(finding, line, text_string(&who), describe_action(site, wrote));
    text_free(&who);
    free(thread);
}

static void describe_race(const Pair *pair, Race *race) {
    const Access *access = pair->access;
    const Region *region = access->region;
    Finding *finding = &race->finding;
    finding->kind = region->is_shared ? FINDING_SHARED_RACE : FINDING_GLOBAL_RACE;
    finding->variable = copy_string(region->name);
    if (!race->idiom) finding->cause = race_cause(pair, &finding->kind);
    finding->message =
        format_string("%srace on %s `%s`", finding->kind == FINDING_SCOPE_RACE ? "scope " : "",
                      region->is_shared ? "shared" : "global", region->name);
    add_racer(pair, finding, pair->record, pair->earlier_wrote);
    add_racer(pair, finding, access->record, access->writes);
    if (pair->earlier->instruction && access->site->instruction)
        story_open(access, pair->record, finding);

    if (!pair->earlier_wrote && access->site->strength == STRENGTH_ATOMIC)
        race->plain_read = pair->earlier;
    if (!access->writes && pair->earlier->strength == STRENGTH_ATOMIC)
        race->plain_read = access->site;
}

/** Counts an instance; gives the race only if it is new. */
static Race *count_race(const Access *access, const Site *earlier, Idiom idiom) {
    Race *race = access->site->races;
    for (; race; race = race->next) {
        if (race->earlier != earlier || race->idiom != idiom ||
            race->variable != access->region->name)
            continue;
        race->finding.instances++;
        return NULL;
    }
    race = allocate(1, sizeof *race);
    *race = (Race){access->site->races, access->site, earlier, access->region->name, idiom, NULL,
                   {.instances = 1}};
    access->site->races = race;
    PUSH(access->sim->races, race);
    return race;
}

void report_race(const Access *access, Record record, Earlier earlier) {
    const Pair pair = {access, record, access->sim->sites.items[record.site],
                       earlier != EARLIER_READ, record.block == access->record.block};
    const bool by_kernels = pair.earlier->instruction && access->site->instruction;
    const Idiom idiom = !by_kernels                     ? IDIOM_NONE
                        : earlier == EARLIER_SAME_VALUE ? IDIOM_SAME_VALUE
                                                        : volatile_idiom(&pair);
    Race *race = count_race(access, pair.earlier, idiom);
    if (race) describe_race(&pair, race);
}

void report_system_race(Access access) {
    Race *race = count_race(&access, NULL, IDIOM_NONE);
    if (!race) return;
    const bool is_atomic = access.site->strength == STRENGTH_ATOMIC;
    Finding *finding = &race->finding;
    finding->kind = is_atomic ? FINDING_SCOPE_RACE : FINDING_GLOBAL_RACE;
    finding->variable = copy_string(access.region->name);
    finding->message = format_string("%srace on `%s`, which is updated from outside this GPU",
                                     is_atomic ? "scope " : "", finding->variable);
    finding->cause = format_string(
        "%sOnly an atomic of system scope is safe against the host's and other GPUs' atomics.",
        is_atomic ? "The scope is too narrow. " : "");
    add_thread_place(access.sim, finding, access.thread,
                     describe_action(access.site, access.writes));
}

void finish_races(Sim *sim) {
    stories_tell(sim);
    for (uint32_t i = 0; i < sim->races.count; i++) {
        Race *race = sim->races.items[i];
        Finding *finding = &race->finding;
        const Site *read = race->plain_read;
        const bool is_guess = read && is_cas_guess(read);
        finding->idiom = is_guess ? IDIOM_CAS_GUESS : race->idiom;
        if (finding->idiom) {
            finding->severity = SEVERITY_NOTE;
            free(finding->cause);
            finding->cause = copy_string(idiom_cause(finding->idiom));
        }
        race->later->races = NULL;
        report_finding(sim, *finding);
        free(race);
    }
    sim->races.count = 0;
}
