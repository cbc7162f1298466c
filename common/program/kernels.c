/** @file
 * Launches, with the checks that the real runtime makes first.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "program/model.h"

enum { LAUNCH_NANOSECONDS = 4000, ACCESSES_PER_NANOSECOND = 8, WORKSPACE_BYTES = 8 };

CudaError serve_find_kernel(Runtime *runtime) {
    const PtxModule *module = runtime->module;
    if (runtime->request->number >= module->unit_count) return refuse_garbage(runtime);
    const PtxFunction *kernel = ptx_find_function(module, (uint32_t)runtime->request->number,
                                                  text_string(runtime->payload));
    if (!kernel || !kernel->is_kernel || !kernel->is_defined)
        return refuse_call(runtime, REFUSAL_FEATURE,
                           "the program names a kernel that its PTX does not define");
    runtime->reply.values[0] = kernel->number;
    for (uint32_t i = 0; i < kernel->parameters.count; i++)
        text_append_bytes(&runtime->data, &kernel->parameters.items[i].size, sizeof(uint32_t));
    return CUDA_OK;
}

static const PtxFunction *requested_kernel(const Runtime *runtime) {
    const PtxModule *module = runtime->module;
    const uint32_t number = runtime->request->launch.kernel;
    const PtxFunction *kernel =
        number < module->functions.count ? module->functions.items[number] : NULL;
    return kernel && kernel->is_kernel && kernel->is_defined ? kernel : NULL;
}

static uint32_t most_threads(const PtxFunction *kernel) {
    return kernel->most_threads ? kernel->most_threads : SIM_THREADS_PER_BLOCK;
}

static uint32_t most_dynamic_shared(const Runtime *runtime, const PtxFunction *kernel) {
    const uint32_t bound = runtime->shared_bounds[kernel->number];
    return bound ? bound - 1
                 : SHARED_BYTES_PER_BLOCK - MIN(kernel->shared_bytes, SHARED_BYTES_PER_BLOCK);
}

CudaError serve_describe_kernel(Runtime *runtime) {
    const PtxFunction *kernel = requested_kernel(runtime);
    if (!kernel) return refuse_garbage(runtime);
    runtime->reply.values[0] = kernel->shared_bytes;
    runtime->reply.values[1] = most_dynamic_shared(runtime, kernel);
    runtime->reply.values[2] = most_threads(kernel);
    return CUDA_OK;
}

CudaError serve_allow_shared(Runtime *runtime) {
    const PtxFunction *kernel = requested_kernel(runtime);
    if (!kernel) return refuse_garbage(runtime);
    const uint64_t bytes = runtime->request->launch.shared_bytes;
    const SimCard card = sim_card(runtime->module);
    if (bytes > INT32_MAX || bytes + kernel->shared_bytes > card.shared_per_block)
        return fail_call(runtime, CUDA_INVALID_VALUE,
                         "a block has at most %u bytes of shared memory on sm_%u; -arch chooses "
                         "the card",
                         card.shared_per_block, card.architecture);
    runtime->shared_bounds[kernel->number] = (uint32_t)bytes + 1;
    return CUDA_OK;
}

CudaError serve_occupancy(Runtime *runtime) {
    const PtxFunction *kernel = requested_kernel(runtime);
    const LaunchRequest *launch = &runtime->request->launch;
    if (!kernel || !launch->block[0]) return refuse_garbage(runtime);
    if (launch->block[0] <= most_threads(kernel) &&
        launch->shared_bytes <= most_dynamic_shared(runtime, kernel))
        runtime->reply.values[0] = sim_blocks_per_multiprocessor(
            runtime->module, launch->block[0], kernel->shared_bytes + launch->shared_bytes);
    return CUDA_OK;
}

static CudaError check_sizes(Runtime *runtime, const PtxFunction *kernel) {
    const LaunchRequest *launch = &runtime->request->launch;
    const uint32_t *grid = launch->grid, *block = launch->block;
    const CudaError bad_size = runtime->module->isa_major >= FIRST_ISA_OF_CUDA_13
                                   ? CUDA_INVALID_VALUE
                                   : CUDA_INVALID_CONFIGURATION;
    if (!grid[0] || !grid[1] || !grid[2] || grid[0] > INT32_MAX || grid[1] > MOST_GRID_HEIGHT ||
        grid[2] > MOST_GRID_HEIGHT)
        return fail_call(runtime, bad_size, "`%s` cannot run on a grid of %u x %u x %u blocks",
                         kernel->name, grid[0], grid[1], grid[2]);
    const uint64_t plane = (uint64_t)block[0] * block[1];
    const uint64_t threads = plane * block[2];
    if (!threads || plane > SIM_THREADS_PER_BLOCK || block[2] > MOST_BLOCK_DEPTH ||
        threads > SIM_THREADS_PER_BLOCK)
        return fail_call(runtime, bad_size,
                         "`%s` cannot run in blocks of %u x %u x %u threads: a block has from 1 to "
                         "%d, and is at most %d deep",
                         kernel->name, block[0], block[1], block[2], SIM_THREADS_PER_BLOCK,
                         MOST_BLOCK_DEPTH);
    if (threads > most_threads(kernel))
        return fail_call(runtime, CUDA_INVALID_VALUE, "the launch bounds of `%s` allow %u threads",
                         kernel->name, most_threads(kernel));
    if (launch->shared_bytes > most_dynamic_shared(runtime, kernel))
        return fail_call(runtime, CUDA_INVALID_VALUE,
                         "`%s` asks for %" PRIu64
                         " bytes of dynamic shared memory, and may have %u",
                         kernel->name, launch->shared_bytes, most_dynamic_shared(runtime, kernel));
    const uint32_t resident =
        sim_multiprocessors(runtime->sim) *
        sim_blocks_per_multiprocessor(runtime->module, (uint32_t)threads,
                                      kernel->shared_bytes + launch->shared_bytes);
    if (launch->traits & LAUNCH_IS_COOPERATIVE && (uint64_t)grid[0] * grid[1] * grid[2] > resident)
        return fail_call(runtime, CUDA_COOPERATIVE_TOO_LARGE,
                         "the simulated card holds only %u such blocks at once", resident);
    return CUDA_OK;
}

/** Follows up the memory that the launch has touched. True if it read any that is pinned. */
static bool use_memory(Runtime *runtime, const PtxFunction *kernel, Moment moment) {
    bool reads_pinned = false;
    SimTouch touch;
    for (uint32_t i = 0; sim_touched(runtime->sim, i, &touch); i++) {
        Allocation *allocation = allocation_at(runtime, touch.extent.address);
        if (!allocation) continue;
        check_allocated(runtime, allocation);
        charge_allocation(runtime, allocation, touch.tally->stores * sizeof(uint32_t));
        if (!is_host_visible(allocation)) continue;
        end_untouched(runtime, allocation);
        const Tally *tally = touch.tally;
        const bool writes = tally->stores || tally->atomics;
        reads_pinned |= allocation->kind == MEMORY_PINNED && (tally->loads || tally->atomics);
        if (writes) note_device_write(runtime, allocation, range_of(allocation));
        if (writes && allocation->mirror) push_changes(runtime, allocation);
        add_use(runtime, (Use){range_of(allocation), moment, writes,
                               tally->atomics_by_scope[SCOPE_SYSTEM] || kernel->uses & USES_FENCE});
    }
    return reads_pinned;
}

/** What the first launch can see of the host's data, so that runs with other data are not compared.
 */
static void digest_shared_input(Runtime *runtime) {
    uint64_t *digest = &runtime->evidence->input_digest;
    for (uint32_t i = 0; i < runtime->allocations.count; i++) {
        const Allocation *allocation = runtime->allocations.items[i];
        if (is_host_visible(allocation))
            *digest =
                hash_combine(*digest, digest_touched(runtime, allocation, range_of(allocation)));
    }
}

/** Threads print in any order, so the lines are summed. */
static void take_printed(Runtime *runtime) {
    const size_t first = runtime->printed.length;
    sim_take_output(runtime->sim, &runtime->printed);
    uint64_t sum = 0;
    for (size_t at = first, length = 0; at < runtime->printed.length; at += length + 1) {
        length = strcspn(runtime->printed.data + at, "\n");
        sum += hash_bytes(0, runtime->printed.data + at, length);
    }
    add_to_results(runtime, sum);
}

/** Ends the run as unsupported, and withdraws the finding of `kind` that the launch ended with. */
static void withdraw(Runtime *runtime, FindingKind kind, const char *what) {
    Findings found = {0};
    sim_take_findings(runtime->sim, &found);
    for (uint32_t i = 0; i < found.count; i++)
        if (found.items[i].kind == kind)
            finding_free(&found.items[i]);
        else
            findings_add(&runtime->evidence->findings, found.items[i]);
    free(found.items);
    refuse_call(runtime, REFUSAL_FEATURE, "the simulator does not support %s", what);
}

static void note_end(Runtime *runtime, LaunchEnd end, bool reads_pinned) {
    runtime->evidence->is_cut_short |= end != LAUNCH_FINISHED;
    switch (end) {
    case LAUNCH_FINISHED: break;
    case LAUNCH_BAD_ADDRESS: runtime->fault = CUDA_ILLEGAL_ADDRESS; break;
    case LAUNCH_MISALIGNED: runtime->fault = CUDA_MISALIGNED; break;
    case LAUNCH_ASSERTED: runtime->fault = CUDA_ASSERTED; break;
    case LAUNCH_TRAPPED: runtime->fault = CUDA_LAUNCH_FAILED; break;
    case LAUNCH_HUNG:
        runtime->is_over = true;
        if (may_await_host(runtime, reads_pinned))
            withdraw(
                runtime, FINDING_HANG,
                "a kernel that may be waiting for the host while the host does other work with "
                "the device, has other threads or registered memory, waits in its turn, or exits");
        break;
    case LAUNCH_STOPPED: runtime->is_over = true; break;
    case LAUNCH_REFUSED:
        runtime->is_over = true;
        refusal_adopt(&runtime->evidence->refusal, sim_refusal(runtime->sim));
        break;
    }
}

static void run_kernel(Runtime *runtime, SimLaunch *launch, uint32_t stream) {
    Sim *sim = runtime->sim;
    if (runtime->request->launch.traits & LAUNCH_IS_COOPERATIVE) {
        launch->grid_workspace =
            sim_allocate(sim, &(SimAllocation){.name = "grid barrier", .size = WORKSPACE_BYTES});
        begin_host_work(runtime);
        sim_fill(sim, launch->grid_workspace, 0, WORKSPACE_BYTES);
    }
    pull_all_registered(runtime);
    if (!runtime->evidence->launches) digest_shared_input(runtime);
    prepare_for_launch(runtime);
    if (runtime->is_over) return;
    if (launch->kernel->uses & USES_SYSTEM_RELEASE) note_signaller(runtime, stream);
    const Moment moment = runtime->fault_moment = begin_work(runtime, stream, NULL);
    FollowedLaunch *followed = followers_launch(runtime, launch);
    const LaunchEnd end = sim_launch(sim, launch);
    runtime->evidence->launches++;
    sim_take_tale(sim, &runtime->evidence->tale);
    take_printed(runtime);
    note_end(runtime, end, use_memory(runtime, launch->kernel, moment));

    keep_costlier(&runtime->evidence->costliest, sim_work(sim));
    const Tally *global = &sim_work(sim)->global;
    TracedCall *traced = &runtime->traced;
    traced->nanoseconds = LAUNCH_NANOSECONDS + (global->loads + global->stores + global->atomics) /
                                                   ACCESSES_PER_NANOSECOND;
    const Observer *observer = &runtime->options.observer;
    if (end == LAUNCH_FINISHED && observer->observe) {
        traced->launch = launch;
        observer->observe(observer->context, traced);
    }
    // Only now, since the observer may take findings that are the lab's own.
    collect_findings(runtime);
    followers_report(runtime, followed, launch->kernel);
    spend_time(runtime, stream, traced->nanoseconds);
    if (launch->grid_workspace) sim_free(sim, launch->grid_workspace);
}

/** Kernels overlap so only from sm_90. The toolkit's own wait for the one ahead before they touch
 * memory, so for them the usual order is right. */
static bool may_overlap_unchecked(const Runtime *runtime, const PtxFunction *kernel) {
    const PtxModule *module = runtime->module;
    return runtime->request->launch.traits & LAUNCH_MAY_START_EARLY && module->target >= 90 &&
           !ptx_is_toolkits(module, kernel);
}

CudaError serve_launch(Runtime *runtime) {
    const PtxFunction *kernel = requested_kernel(runtime);
    if (!kernel) return refuse_garbage(runtime);
    if (may_overlap_unchecked(runtime, kernel))
        return refuse_call(runtime, REFUSAL_FEATURE,
                           "the simulator does not support programmatic dependent launch");
    uint32_t stream = 0;
    CudaError error = check_sizes(runtime, kernel);
    if (!error) error = find_stream(runtime, &stream);
    // After a fault that the host has yet to hear of, work is accepted and never runs.
    if (error || runtime->fault || runtime->options.skips_kernels) return error;

    const void **arguments = allocate(kernel->parameters.count + 1, sizeof *arguments);
    uint64_t offset = 0;
    for (uint32_t i = 0; i < kernel->parameters.count; i++) {
        if (offset <= runtime->payload->length)
            arguments[i] = text_string(runtime->payload) + offset;
        offset += kernel->parameters.items[i].size;
    }
    const LaunchRequest *wanted = &runtime->request->launch;
    SimLaunch launch = {.kernel = kernel,
                        .grid = {wanted->grid[0], wanted->grid[1], wanted->grid[2]},
                        .block = {wanted->block[0], wanted->block[1], wanted->block[2]},
                        .dynamic_shared_bytes = (uint32_t)wanted->shared_bytes,
                        .arguments = arguments};
    if (offset == runtime->payload->length)
        run_kernel(runtime, &launch, stream);
    else
        error = refuse_garbage(runtime);
    free(arguments);
    return error;
}
