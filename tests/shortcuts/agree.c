/** @file
 * With the shortcuts on and off, a program must get the same findings, memory and counts. And what
 * they call free of order must come out the same under every schedule.
 *
 * Usage: `shortcuts-agree COUNT [FIRST_SEED]`. Each seed gives one kernel, and a program that
 * launches it a few times, among copies, in one stream or two.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "../unit/unit.h"
#include "kernels.h"
#include "ptx/module.h"
#include "sim/sim.h"

enum { MOST_OPERATIONS = 16 };

typedef struct {
    const PtxModule *module;
    const RandomKernel *kernel;
    uint64_t seed;
} Script;

typedef struct {
    Schedule schedule;
    Text traffic; ///< Only the `warp` schedule counts it.
    Text account; ///< All that a user or a checker could see.
    bool has_finding, has_doubt, is_order_free;
    uint32_t repeats, shared;
} Outcome;

/** Each operation's stream; 0 is ordered with all. */
static bool precedes(void *context, uint32_t earlier, uint32_t later) {
    const uint8_t *streams = context;
    for (uint32_t i = earlier; i <= later; i++)
        if (!streams[i]) return true;
    return streams[earlier] == streams[later];
}

static void note_tally(Outcome *outcome, Tally tally) {
    Text *account = &outcome->account, *traffic = &outcome->traffic;
    text_printf(account,
                " %" PRIu64 "/%" PRIu64 "/%" PRIu64 " accesses of %" PRIu64 " bytes, %" PRIu64
                " at one address, by %" PRIu64 " threads up to %" PRIu64 ", %" PRIu64
                " blocks up to %" PRIu64 "\n",
                tally.loads, tally.stores, tally.atomics, tally.bytes_loaded + tally.bytes_stored,
                tally.hottest_address, tally.threads, tally.busiest_thread, tally.blocks,
                tally.busiest_block);
    for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
        text_printf(traffic, " %" PRIu64 " requests for %" PRIu64 ",", tally.traffic[kind].requests,
                    tally.traffic[kind].pieces);
    text_printf(traffic, " %" PRIu64 " meetings\n", tally.bank_conflicts + tally.lane_collisions);
}

static bool launch(Sim *sim, const Script *script, const uint64_t *buffers, Outcome *outcome) {
    const SimLaunch call = {
        .kernel = ptx_find_function(script->module, 0, "k"),
        .grid = {script->kernel->blocks, 1, 1},
        .block = {script->kernel->threads, 1, 1},
        .arguments = (const void *const[]){buffers, buffers + 1, buffers + 2, buffers + 3}};
    outcome->repeats += sim_would_repeat(sim, &call);
    const LaunchEnd end = sim_launch(sim, &call);
    const Work *work = sim_work(sim);
    text_printf(&outcome->account,
                "end %u, %" PRIu64 " barriers, %" PRIu64 " fences, %" PRIu64 " warp operations\n",
                end, work->barriers, work->fences, work->warp_operations);
    note_tally(outcome, work->global);
    note_tally(outcome, work->shared);
    for (Buffer i = 0; i < BUFFER_COUNT; i++) note_tally(outcome, sim_tally(sim, buffers[i]));
    return end == LAUNCH_FINISHED;
}

static void copy(Sim *sim, Random *random, const uint64_t *buffers) {
    const uint64_t to = buffers[random_below(random, BUFFER_COUNT)];
    const uint64_t from = buffers[random_below(random, BUFFER_COUNT)];
    const uint32_t start = random_below(random, 2) ? 0 : random_below(random, BUFFER_BYTES);
    if (to == from || random_below(random, 2))
        sim_fill(sim, to + start, 0, BUFFER_BYTES - start);
    else
        sim_copy(sim, to + start, from + start, BUFFER_BYTES - start);
}

static void allocate_buffers(Sim *sim, Random *random, uint64_t *buffers) {
    static const char *const names[] = {"in", "out", "sums", "fresh"};
    uint8_t bytes[BUFFER_BYTES];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (uint8_t)random_next(random);
    sim_begin_operation(sim, "the host", (HostLine){0});
    for (Buffer i = 0; i < BUFFER_COUNT; i++) {
        buffers[i] = sim_allocate(sim, &(SimAllocation){.name = names[i], .size = sizeof bytes});
        if (i != BUFFER_FRESH) sim_write(sim, buffers[i], bytes, sizeof bytes);
    }
}

static void note_findings(Sim *sim, Outcome *outcome) {
    Findings findings = {0};
    sim_take_findings(sim, &findings);
    outcome->has_finding = findings.count > 0;
    for (uint32_t i = 0; i < findings.count; i++)
        text_printf(&outcome->account, "%s\n", findings.items[i].message);
    findings_free(&findings);
}

static Outcome play(const Script *script, Schedule schedule, uint32_t shortcuts) {
    Outcome outcome = {.schedule = schedule};
    uint8_t streams[MOST_OPERATIONS + 1] = {0};
    Sim *sim = sim_create(script->module, &(SimOptions){.schedule = schedule,
                                                        .seed = script->seed,
                                                        .limits = limits_default(),
                                                        .unset_byte = (uint8_t)(0xA0 + schedule),
                                                        .shortcuts = shortcuts,
                                                        .counts_traffic = schedule == SCHEDULE_WARP,
                                                        .jobs = (uint32_t)(script->seed / 4 % 4),
                                                        .has_doubt = &outcome.has_doubt,
                                                        .precedes = precedes,
                                                        .context = streams});
    Random random = {~script->seed};
    uint64_t buffers[BUFFER_COUNT];
    allocate_buffers(sim, &random, buffers);
    const uint32_t stream_count = random_below(&random, 4) ? 1 : 3;
    const uint32_t count = 1 + random_below(&random, 7);
    bool goes_on = true;
    for (uint32_t i = 1; i <= count && goes_on; i++) {
        streams[i] = (uint8_t)random_below(&random, stream_count);
        const bool launches = i == count || random_below(&random, 3);
        sim_begin_operation(sim, launches ? "a stream" : "a copy", (HostLine){0});
        if (launches)
            goes_on = launch(sim, script, buffers, &outcome);
        else
            copy(sim, &random, buffers);
    }
    for (Buffer i = 0; i < BUFFER_COUNT; i++)
        text_printf(&outcome.account, "%" PRIx64 "\n", sim_digest(sim, buffers[i]));
    note_findings(sim, &outcome);
    outcome.is_order_free = sim_is_order_free(sim);
    outcome.shared = sim_shared_launches(sim);
    sim_destroy(sim);
    return outcome;
}

static void expect_alike(const Script *script, const Outcome *quick, Schedule schedule) {
    Outcome plain = play(script, schedule, 0);
    if (!EXPECT(equals(text_string(&quick->account), text_string(&plain.account))))
        fprintf(stderr, "    seed %" PRIu64 ", %s\n%s\nwith shortcuts:\n%s\nwithout:\n%s\n",
                script->seed, schedule_name(schedule), text_string(&script->kernel->ptx),
                text_string(&quick->account), text_string(&plain.account));
    if (schedule == SCHEDULE_WARP && quick->schedule == SCHEDULE_WARP &&
        !EXPECT(texts_equal(&quick->traffic, &plain.traffic)))
        fprintf(stderr,
                "    seed %" PRIu64 ", warps' requests\n%s\nwith shortcuts:\n%s\nwithout:\n%s\n",
                script->seed, text_string(&script->kernel->ptx), text_string(&quick->traffic),
                text_string(&plain.traffic));
    text_free(&plain.account);
    text_free(&plain.traffic);
}

typedef struct {
    uint64_t order_free, faulty, doubted, repeats, shared;
} Census;

static void compare_on(const Script *script, Census *census) {
    // A repeated launch is not run under a random schedule as often as it would be.
    static const Schedule fixed[] = {SCHEDULE_SERIAL, SCHEDULE_WARP, SCHEDULE_REVERSE,
                                     SCHEDULE_INTERLEAVE};
    const Schedule own = fixed[script->seed % COUNT_OF(fixed)];
    Outcome quick = play(script, own, ALL_SHORTCUTS);
    census->doubted += quick.has_doubt;
    if (!quick.has_doubt) {
        census->order_free += quick.is_order_free;
        census->faulty += quick.has_finding;
        census->shared += quick.shared;
        census->repeats += quick.repeats;
        for (Schedule other = 0; other < SCHEDULE_SEARCH; other++)
            if (other == own || quick.is_order_free) expect_alike(script, &quick, other);
    }
    text_free(&quick.account);
    text_free(&quick.traffic);
}

int main(int count, char **words) {
    uint64_t programs = 0, first = 1;
    if (count < 2 || !parse_unsigned(words[1], &programs) ||
        (count > 2 && !parse_unsigned(words[2], &first))) {
        fputs("usage: shortcuts-agree COUNT [FIRST_SEED]\n", stderr);
        return 2;
    }
    Census census = {0};
    for (uint64_t seed = first; seed < first + programs; seed++) {
        RandomKernel kernel = random_kernel(&(Random){seed});
        PtxModule *module = ptx_create();
        Text error = {0};
        if (EXPECT(ptx_add_unit(module, kernel.ptx.data, kernel.ptx.length, &error))) {
            ptx_link(module);
            compare_on(&(Script){module, &kernel, seed}, &census);
        }
        ptx_destroy(module);
        text_free(&error);
        text_free(&kernel.ptx);
    }
    printf("%" PRIu64 " programs: %" PRIu64 " free of order, %" PRIu64 " with findings, %" PRIu64
           " to be run again; %" PRIu64 " launches repeated, %" PRIu64 " shared among cores\n",
           programs, census.order_free, census.faulty, census.doubted, census.repeats,
           census.shared);
    // Agreement means little unless each way is often taken.
    if (programs >= 1000)
        EXPECT(census.order_free > programs / 5 && census.faulty > programs / 10 &&
               census.doubted > programs / 50 && census.repeats > programs / 50 &&
               census.shared > programs / 50);
    return unit_finish();
}
