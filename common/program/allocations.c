/** @file
 * Allocations. Pinned and managed ones are pages of a file that both processes map.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/filled.h"
#include "program/model.h"

/** Between the module's variables and the buffers that the simulator places. */
#define SHARED_BEGIN UINT64_C(0x1C0000000000)
/** Managed memory may exceed the card's, but not by this much. */
#define IMPOSSIBLE_SIZE (UINT64_C(1) << 38)

/** Each costs the program two mappings, and Linux allows a process 65,530. */
enum { MOST_SHARED = 30000 };
/** We have as few for all trials together, so small allocations share a window on the file. */
enum { WINDOW_BYTES = 64 << 20, MOST_IN_WINDOW = 4 << 20 };

/** Those that overlap count as equal. */
static int compare_places(const void *first, const void *second) {
    const Allocation *a = first, *b = second;
    return overlap(range_of(a), range_of(b)) ? 0 : a->address < b->address ? -1 : 1;
}

Allocation *allocation_in(const Runtime *runtime, Range range) {
    const Allocation key = {.address = range.address, .size = range.size};
    Allocation *const *found = tfind(&key, &runtime->by_address, compare_places);
    return found ? *found : NULL;
}

Allocation *allocation_at(const Runtime *runtime, uint64_t address) {
    return allocation_in(runtime, (Range){address, 1});
}

Allocation *add_allocation(Runtime *runtime, Allocation made) {
    Allocation *allocation = allocate(1, sizeof made);
    *allocation = made;
    allocation->index = runtime->allocations.count;
    PUSH(runtime->allocations, allocation);
    if (made.mirror) PUSH(runtime->registered, allocation);
    if (!tsearch(allocation, &runtime->by_address, compare_places)) refuse_size(runtime);
    runtime->bytes_of_kind[made.kind] += made.size;
    runtime->in_stream_count += made.is_in_stream;
    return allocation;
}

static uint64_t *charges_for(Runtime *runtime, MemoryKind kind) {
    return kind == MEMORY_PINNED ? &runtime->charged_host_bytes : &runtime->charged_bytes;
}

static CudaError refuse_at(Runtime *runtime, Limit limit) {
    char *message = limit_message(&runtime->options.limits, limit);
    const CudaError error = refuse_call(runtime, REFUSAL_LIMIT, "%s", message);
    free(message);
    return error;
}

bool has_room_for(Runtime *runtime, MemoryKind kind, uint64_t bytes) {
    const Limits *limits = &runtime->options.limits;
    // The simulator keeps as much again, to know which pinned bytes have been written.
    const uint64_t most =
        kind == MEMORY_PINNED ? limit_for_one_simulator(limits) / 2 : limits->of[LIMIT_MEMORY];
    if (bytes <= most - MIN(most, *charges_for(runtime, kind))) return true;
    refuse_at(runtime, kind == MEMORY_PINNED ? LIMIT_TOTAL_MEMORY : LIMIT_MEMORY);
    return false;
}

bool charge_allocation(Runtime *runtime, Allocation *allocation, uint64_t bytes) {
    bytes = MIN(bytes, allocation->size - allocation->charged);
    if (!has_room_for(runtime, allocation->kind, bytes)) return false;
    allocation->charged += bytes;
    *charges_for(runtime, allocation->kind) += bytes;
    return true;
}

Limits limits_for_simulator(const Runtime *runtime) {
    Limits limits = runtime->options.limits;
    limits.of[LIMIT_MEMORY] = MAX(limits.of[LIMIT_MEMORY], 4 * IMPOSSIBLE_SIZE);
    return limits;
}

MemoryKind memory_kind(const Runtime *runtime, uint64_t address) {
    if (is_pageable(address) && !runtime->registered.count) return MEMORY_PAGEABLE;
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

static char *map_end_of_file(const Runtime *runtime, uint64_t size) {
    void *mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, runtime->memory_file,
                         (off_t)runtime->file_size);
    return mapping == MAP_FAILED ? NULL : mapping;
}

static char *find_in_window(Runtime *runtime, uint64_t size) {
    if (!runtime->windows.count ||
        runtime->file_size + size > runtime->window_offset + WINDOW_BYTES) {
        char *window = map_end_of_file(runtime, WINDOW_BYTES);
        if (!window) return NULL;
        PUSH(runtime->windows, window);
        runtime->window_offset = runtime->file_size;
    }
    return LAST(runtime->windows) + (runtime->file_size - runtime->window_offset);
}

/** Gives it pages at the end of the file, and returns our address of its first byte, or NULL. */
static void *map_allocation(Runtime *runtime, Allocation *allocation) {
    const uint64_t size = mapped_size(runtime, allocation);
    struct stat file;
    if (runtime->shared_count == MOST_SHARED || fstat(runtime->memory_file, &file) != 0)
        return NULL;
    const off_t end = (off_t)(runtime->file_size + size);
    if (file.st_size < end && ftruncate(runtime->memory_file, end) != 0) return NULL;
    char *mapping =
        size > MOST_IN_WINDOW ? map_end_of_file(runtime, size) : find_in_window(runtime, size);
    if (!mapping) return NULL;
    allocation->mapping = mapping;
    allocation->file_offset = runtime->file_size;
    runtime->file_size += size;
    runtime->shared_count++;
    return mapping + allocation->address % runtime->page_size;
}

static void discard_allocation(Runtime *runtime, Allocation *allocation) {
    tdelete(allocation, &runtime->by_address, compare_places);
    LAST(runtime->allocations)->index = allocation->index;
    runtime->allocations.items[allocation->index] = LAST(runtime->allocations);
    runtime->allocations.count--;
    drop_holds(runtime, allocation);
    if (allocation->mapping) {
        const uint64_t size = mapped_size(runtime, allocation);
        if (size > MOST_IN_WINDOW) munmap(allocation->mapping, size);
        fallocate(runtime->memory_file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                  (off_t)allocation->file_offset, (off_t)size);
    }
    free(allocation->holds.items);
    free(allocation->mirror);
    free(allocation->before_launch);
    free(allocation);
}

void discard_allocations(Runtime *runtime) {
    while (runtime->allocations.count) discard_allocation(runtime, LAST(runtime->allocations));
    for (uint32_t i = 0; i < runtime->windows.count; i++)
        munmap(runtime->windows.items[i], WINDOW_BYTES);
    free(runtime->windows.items);
    free(runtime->allocations.items);
    free(runtime->registered.items);
}

static CudaError refuse_mapping(Runtime *runtime) {
    return refuse_call(runtime, REFUSAL_FEATURE,
                       "the simulator cannot map another pinned or managed allocation; "
                       "it holds at most %d at a time",
                       MOST_SHARED);
}

CudaError refuse_size(Runtime *runtime) {
    return refuse_at(runtime, LIMIT_MEMORY);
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

static CudaError check_room(Runtime *runtime, MemoryKind kind, uint64_t size) {
    const SimCard card = sim_card(runtime->module);
    const uint64_t total = kind == MEMORY_DEVICE   ? card.memory_bytes
                           : kind == MEMORY_PINNED ? IMPOSSIBLE_SIZE / 2
                                                   : IMPOSSIBLE_SIZE;
    const uint64_t left = total - MIN(total, runtime->bytes_of_kind[kind]);
    if (size <= left) return CUDA_OK;
    if (kind != MEMORY_DEVICE)
        return fail_call(runtime, CUDA_OUT_OF_MEMORY, "the host has no room for %" PRIu64 " bytes",
                         size);
    return fail_call(runtime, CUDA_OUT_OF_MEMORY,
                     "it asks for %" PRIu64 " bytes, and the simulated sm_%u card has %" PRIu64
                     " free; -arch chooses the card",
                     size, card.architecture, left);
}

/** Gives it its address and its bytes. */
static CudaError place_allocation(Runtime *runtime, Allocation *made, const char *name) {
    SimAllocation buffer = {.name = name, .size = made->size, .origin = made->origin};
    if (made->kind != MEMORY_DEVICE) {
        buffer.address = made->address = SHARED_BEGIN + runtime->next_shared_address;
        runtime->next_shared_address += round_up(made->size, GUARD_BYTES) + GUARD_BYTES;
        if (SHARED_BEGIN + runtime->next_shared_address < SIM_HEAP_BEGIN)
            buffer.bytes = map_allocation(runtime, made);
        if (!buffer.bytes) return refuse_mapping(runtime);
    }
    const uint64_t address = sim_allocate(runtime->sim, &buffer);
    if (address) made->address = address;
    if (made->address) {
        Allocation *allocation = add_allocation(runtime, *made);
        // A large one costs only what is touched.
        charge_allocation(runtime, allocation, made->size < LAZY_BYTES ? made->size : 0);
        if (address && made->mapping) begin_untouched(runtime, allocation);
        // The program maps it closed, so the reply need not tell of the watch.
        if (made->mapping) allocation->watch = range_of(allocation);
    }
    return address ? CUDA_OK
                   : refuse_call(runtime, REFUSAL_RESOURCE,
                                 "this machine cannot set aside %" PRIu64 " bytes", made->size);
}

CudaError serve_allocate(Runtime *runtime) {
    const MemoryRequest *wanted = &runtime->request->memory;
    char *name = name_allocation(runtime);
    CudaError error = wanted->in_stream ? serve_stream_mark(runtime) : CUDA_OK;
    if (!error) error = check_room(runtime, wanted->kind, wanted->size);
    Allocation made = {.size = wanted->size, .kind = wanted->kind, .origin = runtime->site.line};
    made.is_in_stream = wanted->in_stream && !error;
    if (made.is_in_stream) made.ready = (Moment){runtime->traced.stream, runtime->timeline.ticks};
    if (!error && made.size) error = place_allocation(runtime, &made, name);
    runtime->reply.values[0] = made.address;
    runtime->reply.values[1] = made.file_offset;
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

void release_allocation(Runtime *runtime, Allocation *allocation) {
    if (is_host_visible(allocation)) hand_over_results(runtime);
    sim_free(runtime->sim, allocation->address);
    Allocations *registered = &runtime->registered;
    for (uint32_t i = 0; allocation->mirror && i < registered->count; i++)
        if (registered->items[i] == allocation)
            registered->items[i] = registered->items[--registered->count];
    runtime->shared_count -= allocation->mapping != NULL;
    runtime->untouched_count -= allocation->untouched.size != 0;
    runtime->in_stream_count -= allocation->is_in_stream;
    runtime->bytes_of_kind[allocation->kind] -= allocation->size;
    *charges_for(runtime, allocation->kind) -= allocation->charged;
    discard_allocation(runtime, allocation);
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
    Allocation *allocation = allocation_at(runtime, wanted->address);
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
        add_allocation(runtime, made);
        if (!sim_share(runtime->sim, variable->address, bytes)) return refuse_size(runtime);
    }
    const Allocation *shared = allocation_at(runtime, variable->address);
    runtime->reply.values[0] = variable->address;
    runtime->reply.values[1] = shared ? shared->file_offset : 0;
    runtime->reply.values[2] = variable->size;
    return CUDA_OK;
}

CudaError serve_memory_info(Runtime *runtime) {
    runtime->reply.values[1] = sim_card(runtime->module).memory_bytes;
    runtime->reply.values[0] = runtime->reply.values[1] - runtime->bytes_of_kind[MEMORY_DEVICE];
    return CUDA_OK;
}

CudaError serve_device_reset(Runtime *runtime) {
    serve_device_wait(runtime);
    for (uint32_t i = runtime->allocations.count; i--;)
        if (!runtime->allocations.items[i]->is_variable)
            release_allocation(runtime, runtime->allocations.items[i]);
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
