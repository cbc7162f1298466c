/** @file
 * The checker API's launches, and what their findings mean for the rubric.
 */
#include <stdlib.h>
#include <string.h>

#include "check/host_code.h"
#include "check/session.h"
#include "check/signature.h"

enum { BUDGET_BASE = 20000000, BUDGET_PER_THREAD = 10000 };
enum { MOST_BLOCK_DEPTH = 64, MOST_GRID_HEIGHT = 65535 };

Argument arg_buffer(const Buffer *buffer) {
    return arg_u64(buffer->address);
}

Argument arg_element(const Buffer *buffer, size_t index) {
    return arg_u64(buffer->address + index * buffer->element_size);
}

Argument arg_i32(int32_t value) {
    return arg_u32((uint32_t)value);
}

Argument arg_u32(uint32_t value) {
    return (Argument){value, sizeof value};
}

Argument arg_u64(uint64_t value) {
    return (Argument){value, sizeof value};
}

Argument arg_f32(float value) {
    Argument argument = {0, sizeof value};
    memcpy(&argument.bits, &value, sizeof value);
    return argument;
}

Argument arg_f64(double value) {
    Argument argument = {0, sizeof value};
    memcpy(&argument.bits, &value, sizeof value);
    return argument;
}

static DeclaredKernel *kernel_named(const Check *check, const char *name) {
    for (uint32_t i = 0; check->lab->kernels[i]; i++)
        if (declares(check->lab->kernels[i], name)) return &check->kernels.items[i];
    checker_fault("it names `%s`, which is not among its kernels", name);
}

const PtxFunction *check_kernel(const Check *check, const char *name) {
    return kernel_named(check, name)->function;
}

/** The size that a launch gives as a `count` or as a `shape`, and which must fit within `most`. */
static Dim3 dimensions(const Launch *launch, const char *what, uint32_t count, Shape shape,
                       Dim3 most) {
    if (count && (shape.x || shape.y || shape.z))
        checker_fault("its launch of `%s` gives the %s's size twice", launch->kernel, what);
    const Dim3 size = {count ? count : shape.x, MAX(shape.y, 1), MAX(shape.z, 1)};
    if (!size.x || size.x > most.x || size.y > most.y || size.z > most.z)
        checker_fault("its launch of `%s` has a %s of %u x %u x %u, which no GPU allows",
                      launch->kernel, what, size.x, size.y, size.z);
    return size;
}

static Dim3 grid_of(const Launch *launch) {
    return dimensions(launch, "grid", launch->blocks, launch->grid,
                      (Dim3){INT32_MAX, MOST_GRID_HEIGHT, MOST_GRID_HEIGHT});
}

static Dim3 block_of(const Launch *launch) {
    return dimensions(launch, "block", launch->threads, launch->block,
                      (Dim3){SIM_THREADS_PER_BLOCK, SIM_THREADS_PER_BLOCK, MOST_BLOCK_DEPTH});
}

static uint64_t volume_of(Dim3 size) {
    return (uint64_t)size.x * size.y * size.z;
}

static bool accepts_launch(Check *check, const PtxFunction *kernel, const Launch *launch) {
    const uint32_t threads = (uint32_t)volume_of(block_of(launch));
    if (threads > SIM_THREADS_PER_BLOCK)
        checker_fault("its launch of `%s` has %u threads a block, and a GPU allows %d",
                      launch->kernel, threads, SIM_THREADS_PER_BLOCK);
    if (launch->argument_count != kernel->parameters.count)
        checker_fault("its launch of `%s` has %zu arguments for %u parameters", launch->kernel,
                      launch->argument_count, kernel->parameters.count);
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        if (!check_that(check, kernel->parameters.items[i].size == launch->arguments[i].size,
                        "parameter %u of `%s` takes %u bytes, but the checker passes %u", i + 1,
                        kernel->name, kernel->parameters.items[i].size, launch->arguments[i].size))
            return false;
    return check_that(check, !kernel->most_threads || threads <= kernel->most_threads,
                      "__launch_bounds__ allows `%s` %u threads a block, but it must work with %u",
                      kernel->name, kernel->most_threads, threads);
}

static void forbid_idiom(Finding *finding) {
    finding->severity = SEVERITY_ERROR;
    char *cause = format_string("%s Even so, this lab does not accept it.", finding->cause);
    free(finding->cause);
    finding->cause = cause;
}

static void charge_finding(Check *check, const Finding *finding) {
    const bool is_race = finding_is_race(finding->kind) || finding->idiom;
    check->has_raced |= is_race;
    for (uint32_t i = 0; i < check->item_count; i++) {
        const RubricItem *item = &check->lab->rubric[i];
        if (item->fails_on_any_finding || (i == check->item && !(is_race && item->tolerates_races)))
            session_fail(check, i, copy_string(finding->message));
    }
}

void session_take_findings(Check *check, Findings *findings) {
    for (uint32_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        finding->context = copy_string(check->description);
        if (finding->idiom & check->lab->forbidden_idioms) forbid_idiom(finding);
    }
    // A read of memory that a race left unwritten is not what the student should hear about first.
    for (uint32_t pass = 0; pass < 2; pass++)
        for (uint32_t i = 0; i < findings->count; i++)
            if (findings->items[i].severity == SEVERITY_ERROR &&
                finding_is_race(findings->items[i].kind) == (pass == 0))
                charge_finding(check, &findings->items[i]);
    findings_merge(&check->evidence->findings, findings);
}

/** Keeps what the first launch to print anything printed. */
static void take_output(Check *check) {
    Text printed = {0};
    sim_take_output(check->device->sim, &printed);
    Evidence *evidence = check->evidence;
    if (!printed.length || evidence->output_case) {
        text_free(&printed);
        return;
    }
    evidence->output = printed;
    evidence->output_case = copy_string(check->description);
}

static LaunchEnd run_on_device(Check *check, const PtxFunction *kernel, const Launch *launch) {
    const void **arguments = check_scratch(check, launch->argument_count, sizeof *arguments);
    for (size_t i = 0; i < launch->argument_count; i++) arguments[i] = &launch->arguments[i].bits;
    const uint64_t threads = volume_of(grid_of(launch)) * volume_of(block_of(launch));
    const bool needs_workspace = launch->is_cooperative && check->device->sim;
    const SimLaunch request = {
        .kernel = kernel,
        .grid = grid_of(launch),
        .block = block_of(launch),
        .dynamic_shared_bytes = launch->shared_bytes,
        .arguments = arguments,
        .resident_blocks = launch->resident_blocks,
        .instruction_budget = launch->instruction_budget
                                  ? launch->instruction_budget
                                  : BUDGET_BASE + BUDGET_PER_THREAD * threads,
        .grid_workspace =
            needs_workspace ? check_state(check, "grid barrier", NULL, 1, sizeof(uint64_t))->address
                            : 0,
        .is_cooperative = launch->is_cooperative,
        .may_stall = launch->may_stall,
        .tolerates_rounding = launch->tolerates_rounding,
        .hardship = check->hardship,
        .pause_step = check->pause_step,
        .wakes_on_return = launch->wakes_on_return,
        .label = check->description,
    };
    Findings findings = {0};
    const LaunchEnd end = check->device->launch(check->device, &request, &findings);
    if (check->device->sim) sim_take_tale(check->device->sim, &check->tale);
    if (check->hardship) session_describe_hardships(check);
    session_take_findings(check, &findings);
    return end;
}

bool check_launch(Check *check, const Launch *launch) {
    if (!check->description) checker_fault("it launches `%s` outside a case", launch->kernel);
    if (launch->may_stall && check_on_gpu(check)) checker_fault("it would stall a real GPU");
    if (!check->device) checker_fault("a lab with host code launches nothing itself");
    DeclaredKernel *declared = kernel_named(check, launch->kernel);
    const PtxFunction *kernel = declared->function;
    Refusal *refusal = &check->evidence->refusal;
    Sim *sim = check->device->sim;
    if (check->lacks_memory && sim) {
        char *message = limit_message(&check->limits, LIMIT_MEMORY);
        refusal_set(refusal, REFUSAL_LIMIT, NULL, 0, "%s", message);
        free(message);
    }
    if (check->lacks_memory || refusal->message || check->items[check->item].is_stuck) return false;

    const LaunchEnd end = accepts_launch(check, kernel, launch)
                              ? run_on_device(check, kernel, launch)
                              : LAUNCH_TRAPPED;
    declared->has_finished |= end == LAUNCH_FINISHED;
    if (sim) take_output(check);
    if (sim && end == LAUNCH_FINISHED) keep_costlier(&check->evidence->costliest, sim_work(sim));
    if (end == LAUNCH_REFUSED && sim) refusal_adopt(refusal, sim_refusal(sim));
    if (end == LAUNCH_FINISHED || end == LAUNCH_REFUSED) return end == LAUNCH_FINISHED;
    check->items[check->item].is_stuck = end == LAUNCH_HUNG;
    check->has_unfinished_launch = true;
    session_fail(check, check->item, copy_string("a kernel did not run to its end"));
    return false;
}
