/** @file
 * Allocations. Pinned and managed ones are pages of a file that both processes map.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "program/model.h"

/** Between the module's variables and the buffers that the simulator places. */
#define SHARED_BEGIN UINT64_C(0x1C0000000000)
/** No card has this much, so asking for it is an error of the program's and no limit of ours. */
#define IMPOSSIBLE_SIZE (UINT64_C(1) << 38)

/** Each is a mapping in every run, and Linux allows a process 65,530. */
enum { MOST_SHARED = 8192 };

static bool holds(uint64_t start, uint64_t size, uint64_t address) {
    return address - start < size;
}

Allocation *allocation_at(const Runtime *runtime, uint64_t address) {
    for (uint32_t i = runtime->allocations.count; i--;) {
        Allocation *allocation = &runtime->allocations.items[i];
        if (holds(allocation->address, allocation->size, address)) return allocation;
    }
    return NULL;
}

MemoryKind memory_kind(const Runtime *runtime, uint64_t address) {
    if (is_pageable(address) && !runtime->registered_count) return MEMORY_PAGEABLE;
    const Allocation *allocation = allocation_at(runtime, address);
    return allocation ? allocation->kind : is_pageable(address) ? MEMORY_PAGEABLE : MEMORY_DEVICE;
}

char *describe_extent(const SimExtent *extent) {
    return extent->name && !strchr(extent->name, ' ') ? format_string("`%s`", extent->name)
                                                      : copy_string("the allocation");
}

static uint64_t mapped_size(const Runtime *runtime, const Allocation *allocation) {
    return round_up(allocation->address % runtime->page_size + allocation->size,
                    runtime->page_size);
}

/** Gives it pages at the end of the file, and returns our address of its first byte, or NULL. */
static void *map_allocation(Runtime *runtime, Allocation *allocation) {
    const uint64_t size = mapped_size(runtime, allocation);
    struct stat file;
    if (runtime->shared_count == MOST_SHARED || fstat(runtime->memory_file, &file) != 0)
        return NULL;
    const off_t end = (off_t)(runtime->file_size + size);
    if (file.st_size < end && ftruncate(runtime->memory_file, end) != 0) return NULL;
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, runtime->memory_file,
                         (off_t)runtime->file_size);
    if (mapping == MAP_FAILED) return NULL;
    allocation->mapping = mapping;
    allocation->file_offset = runtime->file_size;
    runtime->file_size += size;
    runtime->shared_count++;
    return (char *)mapping + allocation->address % runtime->page_size;
}

void unmap_allocation(const Runtime *runtime, const Allocation *allocation) {
    free(allocation->mirror);
    free(allocation->before_launch);
    if (!allocation->mapping) return;
    const uint64_t size = mapped_size(runtime, allocation);
    munmap(allocation->mapping, size);
    fallocate(runtime->memory_file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              (off_t)allocation->file_offset, (off_t)size);
}

static CudaError refuse_mapping(Runtime *runtime) {
    return refuse_call(runtime, REFUSAL_FEATURE,
                       "the simulator cannot map another pinned or managed allocation; "
                       "it holds at most %d at a time",
                       MOST_SHARED);
}

CudaError refuse_size(Runtime *runtime) {
    char *message = limit_message(&runtime->options.limits, LIMIT_MEMORY);
    const CudaError error = refuse_call(runtime, REFUSAL_LIMIT, "%s", message);
    free(message);
    return error;
}

/** Several allocations may share a line; they are taken to run from left to right. */
char *name_allocation(Runtime *runtime) {
    const CallSite *site = &runtime->site;
    if (!site->text) return NULL;
    uint32_t ordinal = 0;
    for (uint32_t i = 0; i < runtime->allocation_sites.count; i++) {
        const CallSite *known = &runtime->allocation_sites.items[i];
        if (known->address == site->address) return allocated_variable(site->text, ordinal);
        ordinal += known->line.line == site->line.line && equals(known->line.file, site->line.file);
    }
    PUSH(runtime->allocation_sites, *site);
    return allocated_variable(site->text, ordinal);
}

CudaError serve_allocate(Runtime *runtime) {
    const MemoryRequest *wanted = &runtime->request->memory;
    char *name = name_allocation(runtime);
    CudaError error = wanted->in_stream ? serve_stream_mark(runtime) : CUDA_OK;
    if (wanted->size >= IMPOSSIBLE_SIZE)
        error =
            fail_call(runtime, CUDA_OUT_OF_MEMORY, "no card has %" PRIu64 " bytes", wanted->size);
    else if (wanted->size > runtime->options.limits.of[LIMIT_MEMORY] - runtime->allocated_bytes)
        error = refuse_size(runtime);

    Allocation made = {.size = wanted->size, .kind = wanted->kind, .origin = runtime->site.line};
    made.is_in_stream = wanted->in_stream && !error;
    if (made.is_in_stream) made.ready = (Moment){runtime->traced.stream, runtime->timeline.ticks};
    SimAllocation buffer = {.name = name, .size = made.size, .origin = made.origin};
    if (!error && made.size && made.kind != MEMORY_DEVICE) {
        buffer.address = made.address = SHARED_BEGIN + runtime->next_shared_address;
        runtime->next_shared_address += round_up(made.size, GUARD_BYTES) + GUARD_BYTES;
        if (SHARED_BEGIN + runtime->next_shared_address < SIM_HEAP_BEGIN)
            buffer.bytes = map_allocation(runtime, &made);
        if (!buffer.bytes) error = refuse_mapping(runtime);
    }
    if (!error && made.size) {
        runtime->reply.values[0] = made.address = sim_allocate(runtime->sim, &buffer);
        runtime->reply.values[1] = made.file_offset;
        runtime->allocated_bytes += made.size;
        PUSH(runtime->allocations, made);
        runtime->in_stream_count += made.is_in_stream;
        if (!made.address) error = refuse_size(runtime);
        if (!error && made.mapping) begin_watch(runtime, &made, true);
    }
    free(name);
    return error;
}

void check_allocated(Runtime *runtime, const Allocation *allocation) {
    if (!allocation || timeline_has_ended(&runtime->timeline, allocation->ready, runtime->current))
        return;
    SimExtent extent = {0};
    sim_locate(runtime->sim, allocation->address, &extent);
    char *name = describe_extent(&extent);
    Finding finding = {
        .kind = FINDING_GLOBAL_RACE,
        .variable = copy_string(extent.name),
        .message = format_string("%s may be used before it is allocated", name),
        .cause =
            copy_string("cudaMallocAsync gives the pointer at once, but the memory is there only "
                        "when its stream has come that far. Another stream must first wait for "
                        "an event that is recorded after it.")};
    finding_add_place(&finding, allocation->origin.file, allocation->origin.line, "cudaMallocAsync",
                      "allocates it");
    add_host_place(runtime, &finding, runtime->request->name, "uses it in another stream");
    findings_add(&runtime->evidence->findings, finding);
    free(name);
}

void release_allocation(Runtime *runtime, const Allocation *allocation) {
    if (is_host_visible(allocation)) {
        hand_over_results(runtime);
        drop_uses(runtime, range_of(allocation));
    }
    const Allocation gone = *allocation;
    runtime->allocations.items[allocation - runtime->allocations.items] =
        LAST(runtime->allocations);
    runtime->allocations.count--;
    sim_free(runtime->sim, gone.address);
    end_watch(runtime, &gone);
    unmap_allocation(runtime, &gone);
    runtime->shared_count -= gone.mapping != NULL;
    runtime->registered_count -= gone.mirror != NULL;
    runtime->in_stream_count -= gone.is_in_stream;
    runtime->allocated_bytes -= gone.size;
}

/** Whatever is still using the memory races with its release, which is the current operation. */
static void check_release(Runtime *runtime, const Allocation *allocation, const char *advice) {
    sim_advise(runtime->sim, NULL, advice);
    sim_touch(runtime->sim, allocation->address, allocation->size, true);
    collect_findings(runtime);
}

CudaError serve_free(Runtime *runtime) {
    const MemoryRequest *wanted = &runtime->request->memory;
    if (!wanted->address) return CUDA_OK;
    const Allocation *allocation = allocation_at(runtime, wanted->address);
    if (!allocation || allocation->address != wanted->address || allocation->is_variable ||
        allocation->mirror)
        return fail_call(runtime, CUDA_INVALID_VALUE,
                         "the pointer is not the start of a live allocation");
    if ((allocation->kind == MEMORY_PINNED) != (wanted->kind == MEMORY_PINNED))
        return fail_call(runtime, CUDA_INVALID_VALUE,
                         "pinned memory goes to cudaFreeHost, and any other to cudaFree");
    if (wanted->in_stream) {
        uint32_t stream = 0;
        const CudaError error = find_stream(runtime, &stream);
        if (error) return error;
        begin_work(runtime, stream, runtime->request->name);
        check_allocated(runtime, allocation);
        check_release(runtime, allocation,
                      "cudaFreeAsync waits only for its own stream. Make that stream wait for an "
                      "event that is recorded after the other's last use.");
    } else if (allocation->is_in_stream) {
        begin_host_work(runtime);
        check_release(runtime, allocation,
                      "cudaFree waits for nothing when the memory is from cudaMallocAsync. Use "
                      "cudaFreeAsync in the stream, or synchronise first.");
    } else {
        serve_device_wait(runtime);
        if (runtime->fault) return runtime->fault;
    }
    runtime->reply.values[0] = allocation->mapping ? allocation->size : 0;
    release_allocation(runtime, allocation);
    return CUDA_OK;
}

CudaError serve_locate(Runtime *runtime) {
    const uint64_t address = runtime->request->memory.address;
    SimExtent extent;
    if (sim_locate(runtime->sim, address, &extent) && !extent.freed)
        runtime->reply.values[0] = memory_kind(runtime, address);
    return CUDA_OK;
}

CudaError serve_find_variable(Runtime *runtime) {
    const PtxModule *module = runtime->module;
    if (runtime->request->number >= module->unit_count) return refuse_garbage(runtime);
    const PtxVariable *variable = ptx_find_variable(module, (uint32_t)runtime->request->number,
                                                    text_string(runtime->payload));
    if (!variable || !variable->is_defined || variable->space == SPACE_SHARED)
        return refuse_call(runtime, REFUSAL_FEATURE,
                           "the program names a variable that its PTX does not define");
    if (variable->is_managed && variable->size && !allocation_at(runtime, variable->address)) {
        Allocation made = {variable->address, variable->size, MEMORY_MANAGED, .is_variable = true};
        void *bytes = map_allocation(runtime, &made);
        if (!bytes) return refuse_mapping(runtime);
        PUSH(runtime->allocations, made);
        if (!sim_share(runtime->sim, variable->address, bytes)) return refuse_size(runtime);
    }
    const Allocation *shared = allocation_at(runtime, variable->address);
    runtime->reply.values[0] = variable->address;
    runtime->reply.values[1] = shared ? shared->file_offset : 0;
    runtime->reply.values[2] = variable->size;
    return CUDA_OK;
}

CudaError serve_memory_info(Runtime *runtime) {
    runtime->reply.values[1] = runtime->options.limits.of[LIMIT_MEMORY];
    runtime->reply.values[0] = runtime->reply.values[1] - runtime->allocated_bytes;
    return CUDA_OK;
}

CudaError serve_device_reset(Runtime *runtime) {
    serve_device_wait(runtime);
    for (uint32_t i = runtime->allocations.count; i--;)
        if (!runtime->allocations.items[i].is_variable)
            release_allocation(runtime, &runtime->allocations.items[i]);
    for (uint32_t i = 0; i < runtime->streams.count; i++)
        runtime->streams.items[i].is_destroyed = runtime->streams.items[i].number != 0;
    for (uint32_t i = 0; i < runtime->events.count; i++)
        runtime->events.items[i].is_destroyed = true;
    runtime->fault = CUDA_OK;

    const PtxModule *module = runtime->module;
    memset(runtime->shared_bounds, 0, module->functions.count * sizeof(uint32_t));
    begin_host_work(runtime);
    for (uint32_t i = 0; i < module->variables.count; i++) {
        const PtxVariable *variable = &module->variables.items[i];
        if (variable->space == SPACE_SHARED || !variable->is_defined) continue;
        sim_fill(runtime->sim, variable->address, 0, variable->size);
        sim_write(runtime->sim, variable->address, variable->initial, variable->initial_size);
    }
    return CUDA_OK;
}
