/** @file
 * A recorded path of choices replays a run, and a short one steers it.
 */
#include <stdlib.h>
#include <string.h>

#include "ptx/module.h"
#include "sim/sim.h"
#include "unit.h"

enum { BLOCKS = 2, THREADS = 4, ROUNDS = 2, TICKETS = BLOCKS * THREADS * ROUNDS };

/** Each thread takes two tickets, and writes its number at each. */
static const char ptx[] =
    ".version 7.0\n.target sm_75\n.address_size 64\n.global .u32 next;\n"
    ".visible .entry k(.param .u64 p) {\n.reg .b64 %base, %at; .reg .b32 %me, %block, %ticket;\n"
    "ld.param.u64 %base, [p]; mov.u32 %me, %tid.x; mov.u32 %block, %ctaid.x;\n"
    "mad.lo.u32 %me, %block, 4, %me;\n"
    "atom.add.u32 %ticket, [next], 1; mad.wide.u32 %at, %ticket, 4, %base; st.u32 [%at], %me;\n"
    "atom.add.u32 %ticket, [next], 1; mad.wide.u32 %at, %ticket, 4, %base; st.u32 [%at], %me;\n"
    "ret;\n}\n";

typedef struct {
    uint32_t threads[TICKETS];
} Turns;

static Turns run(const PtxModule *module, SimOptions options) {
    options.limits = limits_default();
    Sim *sim = sim_create(module, &options);
    Turns turns = {{0}};
    const uint64_t address =
        sim_allocate(sim, &(SimAllocation){.name = "turns", .size = sizeof turns});
    EXPECT_EQUAL(sim_launch(sim, &(SimLaunch){.kernel = ptx_find_function(module, 0, "k"),
                                              .grid = {BLOCKS, 1, 1},
                                              .block = {THREADS, 1, 1},
                                              .arguments = (const void *[]){&address}}),
                 LAUNCH_FINISHED);
    sim_read(sim, address, &turns, sizeof turns);
    sim_destroy(sim);
    return turns;
}

static bool are_same(Turns a, Turns b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

static void test_replay(const PtxModule *module) {
    Path path = {0};
    const Turns recorded = run(module, (SimOptions){SCHEDULE_RANDOM, 1, .record = &path});
    EXPECT(are_same(recorded, run(module, (SimOptions){SCHEDULE_RANDOM, .seed = 1})));
    EXPECT(!are_same(recorded, run(module, (SimOptions){SCHEDULE_RANDOM, .seed = 2})));
    EXPECT(are_same(recorded, run(module, (SimOptions){SCHEDULE_RANDOM, 2, .follow = &path})));
    free(path.items);
}

static void test_steering(const PtxModule *module, Schedule schedule) {
    Path path = {0};
    const Turns usual = run(module, (SimOptions){schedule, 1, .record = &path});
    uint32_t changes = 0;
    for (uint32_t i = 0; i < path.count; i++) {
        Choice other = path.items[i];
        other.taken = (other.taken + 1) % other.count;
        const Turns steered =
            run(module, (SimOptions){schedule, 1, .follow = &(Path){&other, 1, 0}});
        uint32_t taken[BLOCKS * THREADS] = {0};
        for (uint32_t k = 0; k < TICKETS; k++) taken[steered.threads[k] % COUNT_OF(taken)]++;
        for (uint32_t k = 0; k < COUNT_OF(taken); k++) EXPECT_EQUAL(taken[k], ROUNDS);
        changes += !are_same(usual, steered);
    }
    EXPECT(changes > 0);
    free(path.items);
}

int main(void) {
    PtxModule *module = ptx_create();
    Text error = {0};
    if (!EXPECT(ptx_add_unit(module, ptx, strlen(ptx), &error))) return unit_finish();
    ptx_link(module);
    test_replay(module);
    for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++)
        test_steering(module, schedule);
    ptx_destroy(module);
    return unit_finish();
}
