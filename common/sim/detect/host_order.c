/** @file
 * Order between a kernel and a host that has not waited for it.
 *
 * The host has a clock, like any thread. When it reads a flag that a kernel wrote at system scope,
 * it takes what that write published. What it touches while a launch is paused goes in a log, by
 * address, against which the launch's later accesses are checked; one that reads a flag from there
 * is handed the host's clock as it was at the write.
 */
#include "sim/detect/host_order.h"

#include <stdlib.h>

#include "base/map.h"
#include "sim/detect/race.h"
#include "sim/exec/memory.h"
#include "sim/explain/describe.h"
#include "sim/sched/launch.h"
#include "sim/shortcuts/shortcuts.h"

/** The host's latest read and write of one byte. Tick 0 is none. */
typedef struct {
    HostTouch touches[2];
    uint32_t ticks[2];
    Clock *known;          ///< At the write.
    const Thread *seen_by; ///< The latest to read that write at system scope,
    uint32_t seen_in;      ///< and its block.
} HostTrace;

struct HostOrder {
    uint32_t serial; ///< Stands for the host in the clocks of the launch that was paused last.
    uint32_t tick;
    Map places; ///< From an address to its place in `traces` + 1.
    VECTOR(HostTrace) traces;
    Map seen; ///< From a flag's address to a hash of the write that the host has read there.
    uint32_t heard_operation;    ///< The latest whose signal the host has read, + 1.
    uint32_t acquired_operation; ///< Likewise, if the latest access has acquired from it.
    bool is_heard;               ///< The paused launch has read a signal of the host's.
};

static HostOrder *host_order(Sim *sim) {
    if (!sim->detect.host) sim->detect.host = allocate(1, sizeof(HostOrder));
    return sim->detect.host;
}

static void forget_traces(HostOrder *host) {
    for (uint32_t i = 0; i < host->traces.count; i++)
        clock_assign(&host->traces.items[i].known, NULL);
    host->traces.count = 0;
    host->is_heard = false;
    map_clear(&host->places);
}

void host_order_free(Sim *sim) {
    HostOrder *host = sim->detect.host;
    if (!host) return;
    forget_traces(host);
    free(host->traces.items);
    map_clear(&host->seen);
    free(host);
    ordering_clear(&sim->host_thread.detect.ordering);
}

static bool is_running(const Sim *sim) {
    return sim->run.root != NULL;
}

static bool precedes_host(const Sim *sim, Record record) {
    if (record.block < sim->detect.retired_below) return true;
    if (clock_knows(sim, sim->host_thread.detect.ordering.known, record)) return true;
    return record.block < sim->detect.first_block &&
           sim->options.precedes(sim->options.context, log_of(sim, record.block)->operation,
                                 sim->operations.count - 1);
}

static uint32_t name_of(Record record) {
    return (uint32_t)(hash_bytes(0, &record, sizeof record) >> 32) | 1;
}

/** The worst verdict so far on one access of the host's. */
typedef struct {
    Sim *sim;
    HostClash clash;
    TouchVerdict verdict;
} HostHearing;

static void consider(HostHearing *hearing, Record record, bool wrote) {
    Sim *sim = hearing->sim;
    if (hearing->verdict != TOUCH_ALLOWED || precedes_host(sim, record)) return;
    HostClash *clash = &hearing->clash;
    const Site *site = sim->exec.sites.items[record.site];
    clash->record = record;
    clash->kernel_writes = wrote;
    clash->follows_signal =
        sim->detect.host->heard_operation == log_of(sim, record.block)->operation + 1;
    const bool is_attempt = site->strength != STRENGTH_PLAIN &&
                            (site->scope == SCOPE_SYSTEM || clash->touch.manner > MANNER_PLAIN);
    hearing->verdict = is_running(sim) || clash->follows_signal || is_attempt
                           ? judge_clash(sim, clash)
                           : TOUCH_UNAWAITED;
}

static void consider_all(HostHearing *hearing, const StampedList *entries, bool wrote) {
    for (uint32_t i = entries->count; i--;) consider(hearing, entries->items[i].record, wrote);
}

static void consider_cell(HostHearing *hearing, const Cell *cell, bool has_seen_writes) {
    static const History no_history;
    const History *history = cell->history ? cell->history : &no_history;
    if (!has_seen_writes) {
        consider_all(hearing, &history->writes, true);
        consider_all(hearing, &history->twins, true);
        consider(hearing, cell->store, true);
    }
    if (!hearing->clash.touch.writes) return;
    consider(hearing, cell->loads[0], false);
    consider(hearing, cell->loads[1], false);
    consider_all(hearing, &history->loads, false);
    consider_all(hearing, &history->reads, false);
}

static bool carries_order(HostManner manner) {
    return manner != MANNER_RELAXED;
}

/** A write may be an exchange, so it listens too. */
static void listen_to_kernel(Sim *sim, const HostTouch *touch, const Cell *cell, Record write) {
    if (touch->manner <= MANNER_PLAIN || precedes_host(sim, write) ||
        !is_system_signal(sim->exec.sites.items[write.site]))
        return;
    const uint32_t operation = log_of(sim, write.block)->operation;
    sim->detect.host->heard_operation = operation + 1;
    *map_place(&sim->detect.host->seen, touch->address) = name_of(write);
    Clock *released = cell->history->published.to_host;
    if (!carries_order(touch->manner) || !released) return;
    clock_merge(&sim->host_thread.detect.ordering.known, released);
    sim->detect.host->acquired_operation = operation + 1;
}

static void log_touch(Sim *sim, const HostTouch *touch) {
    HostOrder *host = sim->detect.host;
    Run *run = &sim->run;
    if (!run->has_met_host) {
        forget_traces(host);
        host->serial = log_block(sim, 0);
        run->has_met_host = true;
    }
    uint32_t *place = map_place(&host->places, touch->address);
    if (!*place) {
        PUSH(host->traces, (HostTrace){0});
        *place = host->traces.count;
    }
    HostTrace *trace = &host->traces.items[*place - 1];
    trace->touches[touch->writes] = *touch;
    trace->ticks[touch->writes] = ++host->tick;
    if (!touch->writes) return;
    trace->seen_by = NULL;
    clock_assign(&trace->known, sim->host_thread.detect.ordering.known);
    // Weak memory has no version for this write, so from here on every read sees the newest.
    run->weak.values = VALUES_NEWEST;
    run->sched.guidance.is_over = true;
}

TouchVerdict sim_host_touch(Sim *sim, const HostTouch *touch) {
    host_order(sim)->acquired_operation = 0;
    const Region *region = nearest_region(sim, touch->address);
    if (!is_live_at(region, touch->address, 1)) return TOUCH_ALLOWED;
    const uint64_t offset = touch->address - region->address;
    // Earlier work may have left only a claim. The caller then runs the program again without them.
    meets_claim(sim, region, (Reach){offset, offset + 1}, touch->writes);
    const Record write = latest_writer(region, offset);
    const Cell cell = shadow_cell(shadow_page(region, offset), offset);
    const bool has_seen_writes = map_get(&sim->detect.host->seen, touch->address) == name_of(write);
    HostHearing hearing = {sim, {.region = region, .touch = *touch}, TOUCH_ALLOWED};
    // This comes first, since what the flag publishes may cover the kernel's own setting up of it.
    listen_to_kernel(sim, touch, &cell, write);
    consider_cell(&hearing, &cell, has_seen_writes);
    if (is_running(sim)) log_touch(sim, touch);
    return hearing.verdict;
}

uint32_t sim_host_acquired(const Sim *sim) {
    return sim->detect.host->acquired_operation;
}

static void listen_to_host(const Access *access, const HostTrace *trace) {
    Sim *sim = access->sim;
    const Instruction *read = access->site->instruction;
    if (!access->reads || !trace->ticks[true] || access->site->strength == STRENGTH_PLAIN ||
        (read->opcode == OP_ATOMIC && read->flags & FLAG_REDUCTION))
        return;
    sim->detect.host->is_heard = true;
    if (!is_system_signal(access->site) || !carries_order(trace->touches[true].manner)) return;
    Clock *known = NULL;
    clock_raise(&known, clock_row(sim->detect.host->serial, 0), 1, trace->ticks[true] + 1);
    clock_merge(&known, trace->known);
    order_subscribe_to_host(sim, access->thread, known, access->region->address + access->offset);
    clock_assign(&known, NULL);
}

static void check_trace(const Access *access, const HostTrace *trace, bool host_wrote) {
    Sim *sim = access->sim;
    const Record record = {.block = sim->detect.host->serial, .tick = trace->ticks[host_wrote]};
    if (!record.tick || clock_knows(sim, access->thread->detect.ordering.known, record)) return;
    const HostClash clash = {access->region, trace->touches[host_wrote],
                             access->record, access->writes,
                             true,           sim->detect.host->is_heard};
    if (judge_clash(sim, &clash) == TOUCH_UNCLEAR)
        refuse_launch(sim, access->thread, copy_string(UNCLEAR_SIGNAL));
}

void follow_host_touches(Access access) {
    const HostOrder *host = access.sim->detect.host;
    for (uint32_t i = 0; i < access.size; i++) {
        const uint64_t address = access.region->address + access.offset + i;
        const uint32_t place = map_get(&host->places, address);
        if (!place) continue;
        HostTrace *trace = &host->traces.items[place - 1];
        // Whoever has seen the host's atomic write may go on to treat the word as its own.
        if (trace->seen_by != access.thread || trace->seen_in != access.record.block)
            check_trace(&access, trace, true);
        if (access.writes) check_trace(&access, trace, false);
        listen_to_host(&access, trace);
        if (!access.reads || !is_system_signal(access.site)) continue;
        trace->seen_by = access.thread;
        trace->seen_in = access.record.block;
    }
}

bool sim_has_polled_host(const Sim *sim) {
    return sim->detect.host_poller == sim->detect.first_block;
}
