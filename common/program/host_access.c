/** @file
 * The host's own accesses: races with pending work, reads of undefined bytes, and crashes.
 */
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "program/model.h"

/** free() and its kin look just before the pointer that they are given. */
enum { HEADER_BYTES = 8 };

static bool may_be_signal(const Allocation *allocation, uint64_t address) {
    for (uint32_t i = 0; i < allocation->holds.count; i++)
        if (allocation->holds.items[i].may_signal &&
            overlap(allocation->holds.items[i].range, (Range){address, 1}))
            return true;
    return false;
}

/** False, with nothing done, if the access races with no pending work. */
static bool check_race(Runtime *runtime, Allocation *allocation) {
    const FaultRequest *fault = &runtime->request->fault;
    if (!sim_would_race(runtime->sim, fault->address, 1, fault->is_write)) return false;
    // The host's reads of a flag in registered memory are not all seen.
    if (runtime->registered.count && may_be_signal(allocation, fault->address)) {
        refuse_call(runtime, REFUSAL_FEATURE,
                    "the simulator does not support the host sharing memory with a running kernel "
                    "that has fences or system atomics, while memory is registered; if the host "
                    "should have waited for the kernel, synchronise first");
        return true;
    }
    const TouchVerdict verdict = judge_host_touch(runtime);
    if (verdict == TOUCH_ALLOWED) return false;
    if (verdict == TOUCH_UNAWAITED) sim_touch(runtime->sim, fault->address, 1, fault->is_write);
    // One finding tells the story, and the rest of the loop can run at full speed.
    drop_holds(runtime, allocation);
    end_watch(runtime, allocation);
    return true;
}

/** Whether the page must stay watched after this access. */
static bool check_definedness(Runtime *runtime, Allocation *allocation, Range page) {
    const FaultRequest *fault = &runtime->request->fault;
    if (!allocation->watch.size) return false;
    const Delivery delivery = fault->is_direct ? DELIVERY_READ : DELIVERY_COPY;
    const bool is_over = fault->is_write || sim_deliver(runtime->sim, fault->address, 1, delivery);
    if (!is_over && !sim_find_undefined(runtime->sim, &page.address, &page.size)) return false;
    if (!is_over && runtime->watch_steps_left) {
        runtime->watch_steps_left--;
        return true;
    }
    end_watch(runtime, allocation);
    return false;
}

static void check_access(Runtime *runtime, Allocation *allocation) {
    const FaultRequest *fault = &runtime->request->fault;
    Sim *sim = runtime->sim;
    prepare_to_touch(runtime, allocation, (Range){fault->address, 1});
    if (runtime->request->role == ROLE_FUNCTION)
        PUSH(runtime->function_pages, (Range){fault->address, 1});
    begin_host_work(runtime);
    uint64_t *values = runtime->reply.values;
    values[0] = FAULT_OPEN_PAGE;
    values[1] = ACCESS_ANY;
    if (check_race(runtime, allocation)) return;

    const uint64_t start = fault->address / runtime->page_size * runtime->page_size;
    const uint64_t first = MAX(start, allocation->address);
    const Range page = {
        first, MIN(start + runtime->page_size, allocation->address + allocation->size) - first};
    if (check_definedness(runtime, allocation, page) ||
        sim_would_race(sim, first, page.size, false))
        values[1] = ACCESS_NONE;
    else if (sim_would_race(sim, first, page.size, true) || allocation->watch.size)
        values[1] = ACCESS_READ;
    if (values[1] == ACCESS_NONE || (values[1] == ACCESS_READ && fault->is_write))
        values[0] = FAULT_ALLOW_ONE;
}

/** Whether the address is on a page that pending work shares with other things of the program's. */
static bool is_at_edge(const Runtime *runtime, uint64_t address) {
    const Range page = {address / runtime->page_size * runtime->page_size, runtime->page_size};
    for (uint32_t i = 0; runtime->options.watches_edges && i < runtime->registered.count; i++) {
        const Allocation *allocation = runtime->registered.items[i];
        if (overlap(range_of(allocation), page) &&
            !overlap(whole_pages_of(runtime, allocation), page))
            return runtime->edge_steps_left > 0;
    }
    return false;
}

static void check_edge(Runtime *runtime, Allocation *allocation) {
    runtime->reply.values[0] = FAULT_AT_EDGE;
    runtime->registered_are_stale |= --runtime->edge_steps_left == 0;
    if (!allocation) return;
    begin_host_work(runtime);
    check_race(runtime, allocation);
}

static Finding crash_at(const Runtime *runtime, FindingKind kind, char *message,
                        const char *action) {
    Finding finding = {.kind = kind};
    finding.message = message;
    add_host_place(runtime, &finding, "the host", action);
    return finding;
}

static void report_device_address(Runtime *runtime) {
    const FaultRequest *fault = &runtime->request->fault;
    const char *action = fault->is_write ? "writes" : "reads";
    SimExtent extent = {0};
    const bool is_inside = sim_locate(runtime->sim, fault->address, &extent);
    const bool is_known = is_inside ||
                          sim_locate(runtime->sim, fault->address + HEADER_BYTES, &extent) ||
                          sim_locate(runtime->sim, fault->address - runtime->page_size, &extent);
    char *name = describe_extent(&extent);
    const Allocation *allocation = is_known ? allocation_at(runtime, extent.address) : NULL;

    Finding finding;
    if (is_known && extent.freed) {
        finding =
            crash_at(runtime, FINDING_BAD_ADDRESS,
                     format_string("host code %s %s after it was freed", action, name), action);
    } else if (allocation && allocation->mapping) {
        finding = crash_at(runtime, FINDING_OUT_OF_BOUNDS,
                           format_string("host code %s outside %s", action, name), action);
    } else {
        finding = crash_at(runtime, FINDING_BAD_ADDRESS,
                           format_string("host code %s through a device pointer%s%s", action,
                                         *name == '`' ? ", " : "", *name == '`' ? name : ""),
                           action);
        finding.cause = copy_string(
            "Device memory is not mapped on the host, so the program crashes here. Move the data "
            "with cudaMemcpy, or allocate with cudaMallocManaged; release it with cudaFree.");
    }
    finding.variable = copy_string(*name == '`' ? extent.name : NULL);
    if (allocation && allocation->origin.line)
        finding_add_place(&finding, allocation->origin.file, allocation->origin.line, NULL,
                          "allocates it");
    findings_add(&runtime->evidence->findings, finding);
    free(name);
}

static void report_crash(Runtime *runtime) {
    const FaultRequest *fault = &runtime->request->fault;
    const bool is_access = fault->signal == SIGSEGV || fault->signal == SIGBUS;
    const char *how = fault->signal == SIGABRT  ? "aborts"
                      : fault->signal == SIGFPE ? "crashes in host code, on an integer division"
                      : !is_access              ? "crashes in host code"
                      : fault->address < runtime->page_size
                          ? "crashes in host code, at a null or wild pointer"
                          : "crashes in host code, at memory that is not its own";
    if (!runtime->evidence->own_failure.message)
        runtime->evidence->own_failure =
            crash_at(runtime, is_access ? FINDING_BAD_ADDRESS : FINDING_WRONG_ANSWER,
                     format_string("the program %s", how), NULL);
}

CudaError serve_fault(Runtime *runtime) {
    const FaultRequest *fault = &runtime->request->fault;
    Refusal *refusal = &runtime->evidence->refusal;
    if (fault->signal == SIGXCPU) {
        if (refusal->message && !refusal->line) {
            refusal->file = copy_string(runtime->site.line.file);
            refusal->line = runtime->site.line.line;
        }
        return refuse_call(runtime, REFUSAL_RESOURCE, "the program ran out of processor time");
    }
    Allocation *allocation = allocation_at(runtime, fault->address);
    if (fault->signal == SIGSEGV && is_at_edge(runtime, fault->address))
        check_edge(runtime, allocation);
    else if (fault->signal == SIGSEGV && is_host_visible(allocation))
        check_access(runtime, allocation);
    else if (!is_pageable(fault->address))
        report_device_address(runtime);
    else
        report_crash(runtime);
    return CUDA_OK;
}
