/** @file
 * A thread's variables, as they are listed at each of its accesses in variables.cu.
 */
#include "ptx/variables.h"

#include <stdlib.h>

#include "../unit/unit.h"
#include "harness.h"
#include "sim/machine.h"

enum { CELLS = 8, UNSET_BYTE = 0xA5 };

typedef struct {
    Sim *sim;
    Text seen; ///< Each access gives "| name=value name=value ".
} Lookout;

static void take_variable(void *seen, const char *name, const char *value) {
    text_printf(seen, "%s=%s ", name, value);
}

/** The race detector asks this in the middle of an access to a cell that the host has written. */
static bool list_and_allow(void *context, uint32_t earlier, uint32_t later) {
    Lookout *watch = context;
    const Thread *thread = watch->sim->run.sched.resident.items[0]->threads;
    text_append(&watch->seen, "| ");
    for (uint32_t i = 0; i < thread->stack->callers.count; i++) {
        const Caller *caller = &thread->stack->callers.items[i];
        ptx_list_variables(caller->context->function, caller->call,
                           thread->stack->bytes + caller->frame, UNSET_BYTE, take_variable,
                           &watch->seen);
    }
    ptx_list_variables(thread->context->function, thread->pc, (const uint8_t *)frame_slots(thread),
                       UNSET_BYTE, take_variable, &watch->seen);
    return earlier < later;
}

static void expect_listed(const PtxModule *module, const char *kernel, const char *expected) {
    Lookout watch = {0};
    watch.sim = sim_create(module, &(SimOptions){.unset_byte = UNSET_BYTE,
                                                 .limits = limits_default(),
                                                 .precedes = list_and_allow,
                                                 .context = &watch});
    const uint64_t at =
        sim_allocate(watch.sim, &(SimAllocation){.name = "at", .size = CELLS * sizeof(int32_t)});
    for (uint32_t i = 0; i < CELLS; i++) {
        sim_begin_operation(watch.sim, NULL, (HostLine){0});
        sim_write(watch.sim, at + i * sizeof(int32_t), &(int32_t){-3}, sizeof(int32_t));
    }
    sim_begin_operation(watch.sim, NULL, (HostLine){0});
    EXPECT_EQUAL(sim_launch(watch.sim, &(SimLaunch){.kernel = ptx_find_function(module, 0, kernel),
                                                    .grid = {1, 1, 1},
                                                    .block = {1, 1, 1},
                                                    .arguments = (const void *[]){&at}}),
                 LAUNCH_FINISHED);
    EXPECT_STRING(text_string(&watch.seen), expected);
    text_free(&watch.seen);
    sim_destroy(watch.sim);
}

/** The detectors go by these marks, so keeping variables must leave them as they are. */
static char *describe_sites(const PtxModule *module, const char *name) {
    const PtxFunction *kernel = ptx_find_function(module, 0, name);
    Text text = {0};
    for (uint32_t i = 0; i < kernel->code.count; i++) {
        const Instruction *site = &kernel->code.items[i];
        if (opcode_is_site(site->opcode))
            text_printf(&text, "%u/%u/%d ", site->opcode, site->flags, instruction_is_blind(site));
    }
    return text_take(&text);
}

static uint32_t count_blind(const PtxModule *module, const char *name) {
    const PtxFunction *kernel = ptx_find_function(module, 0, name);
    uint32_t count = 0;
    for (uint32_t i = 0; i < kernel->code.count; i++)
        count += instruction_is_blind(&kernel->code.items[i]);
    return count;
}

static void test_same_sites(const PtxModule *keeping, const PtxModule *plain) {
    static const char *const kernels[] = {"kinds", "scopes", "calls", "unused"};
    for (uint32_t i = 0; i < COUNT_OF(kernels); i++) {
        char *with = describe_sites(keeping, kernels[i]);
        char *without = describe_sites(plain, kernels[i]);
        EXPECT_STRING(with, without);
        if (equals(kernels[i], "unused")) EXPECT_EQUAL(count_blind(keeping, kernels[i]), 2);
        free(with);
        free(without);
    }
}

static void expect_value(const SourceType *type, uint64_t offset, uint32_t size, uint64_t bits,
                         const char *expected) {
    char *value = type_describe_value(type, offset, size, bits);
    EXPECT_STRING(value ? value : "none", expected);
    free(value);
}

static void test_cells(const PtxModule *module) {
    const SourceType *pairs = ptx_find_variable(module, 0, "pairs")->type;
    expect_value(pairs, 8, 4, UINT64_MAX, "-1");
    expect_value(pairs, 12, 4, 0x40200000, "2.5");
    expect_value(pairs, 8, 8, 0, "none");
    expect_value(pairs, 9, 1, 0, "none");
    expect_value(ptx_find_variable(module, 0, "counter")->type, 0, 4, UINT32_MAX, "0xffffffff");
    expect_value(NULL, 0, 4, 0, "none");
}

int main(void) {
    PtxModule *module = ptx_create();
    module->keeps_variables = true;
    compile_into(module, "tests/sim/variables.cu", "-G");
    expect_listed(module, "kinds",
                  "| | negative=-3 big=0xfffffffd third=0.33333334 wide=-1.5 far=-30000000000 "
                  "pair.count=2 pair.mean=1.5 row[0]=-3 row[1]=4 ");
    expect_listed(module, "scopes",
                  "| | total=-3 is_first=true i=1 | total=-6 is_first=false i=1 seen=-3 "
                  "| total=-6 is_first=false i=2 | total=4 is_first=false i=2 seen=-3 | total=4 "
                  "is_first=false | is_first=false total=-3 | total=4 is_first=false ");
    expect_listed(
        module, "calls",
        "| by=4 | by=5 seen=-3 | first=-3 by=-3 | first=-3 by=-2 seen=-3 | first=-3 value=-6 ");
    expect_listed(module, "unused", "| | old=-3 | old=-3 | old=-3 ");
    expect_listed(module, "choices",
                  "| | best=-3 | best=-3 other=-4 | best=-4 other=-4 | best=7 other=-4 ");
    test_cells(module);

    PtxModule *plain = compile_kernels("tests/sim/variables.cu", "-G");
    expect_listed(plain, "unused", "| | | | ");
    test_same_sites(module, plain);
    ptx_destroy(plain);
    ptx_destroy(module);
    return unit_finish();
}
