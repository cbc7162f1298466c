/** @file
 * A libFuzzer target: parses and links PTX, then runs its kernels briefly on the simulator.
 * `tests/fuzz/fuzz ptx FOLDER` builds it, seeds it and runs it.
 */
#include <assert.h>
#include <stdlib.h>

#include "ptx_module.h"

#include "ptx/module.h"
#include "sim/sim.h"

enum { MOST_KERNELS = 3, BUFFER_BYTES = 1024, SMALL_NUMBER = 40 };

/** A parameter of 8 bytes or more starts with a buffer's address; a smaller one is a small number.
 */
static void *make_argument(Sim *sim, uint32_t size, bool is_initialised) {
    uint64_t *value = allocate(size / 8 + 1, sizeof *value);
    *value = size < 8 ? SMALL_NUMBER : sim_allocate(sim, &(SimAllocation){.size = BUFFER_BYTES});
    if (size >= 8 && is_initialised) sim_fill(sim, *value, 0, BUFFER_BYTES);
    return value;
}

static void run_kernel(const PtxModule *module, const PtxFunction *kernel, Schedule schedule) {
    SimOptions options = {.schedule = schedule, .limits = limits_default()};
    options.limits.of[LIMIT_INSTRUCTIONS] = 20000;
    options.limits.of[LIMIT_MEMORY] = 1 << 20;
    options.limits.of[LIMIT_OUTPUT] = 1 << 12;
    options.limits.of[LIMIT_CALL_DEPTH] = 8;
    Sim *sim = sim_create(module, &options);
    sim_begin_operation(sim, "the host", (HostLine){0});
    const uint32_t count = kernel->parameters.count;
    void **arguments = allocate(count, sizeof *arguments);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = make_argument(sim, kernel->parameters.items[i].size, i != 1);

    sim_begin_operation(sim, NULL, (HostLine){0});
    const LaunchEnd end =
        sim_launch(sim, &(SimLaunch){.kernel = kernel,
                                     .grid = {2, 1, 1},
                                     .block = {34, 1, 1},
                                     .dynamic_shared_bytes = 64,
                                     .arguments = (const void *const *)arguments});
    Findings findings = {0};
    sim_take_findings(sim, &findings);
    findings_tidy(&findings);
    // A launch never stops short without saying why.
    assert(end == LAUNCH_FINISHED || sim_refusal(sim)->message || findings_have_error(&findings));
    findings_free(&findings);
    for (uint32_t i = 0; i < count; i++) free(arguments[i]);
    free(arguments);
    sim_destroy(sim);
}

bool try_ptx(const char *text, size_t length, Schedule schedule) {
    PtxModule *module = ptx_create();
    Text error = {0};
    const bool parsed = ptx_add_unit(module, text, length, &error);
    assert(parsed == (error.length == 0));
    if (parsed) ptx_link(module);
    for (uint32_t i = 0, kernels = 0; parsed && i < module->functions.count; i++) {
        const PtxFunction *function = module->functions.items[i];
        if (function->is_kernel && function->is_defined && kernels++ < MOST_KERNELS)
            run_kernel(module, function, schedule);
    }
    text_free(&error);
    ptx_destroy(module);
    return parsed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    try_ptx((const char *)data, size, (Schedule)(size % SCHEDULE_COUNT));
    return 0;
}
