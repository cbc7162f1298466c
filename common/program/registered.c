/** @file
 * Memory from cudaHostRegister. It stays where the program has it, and the simulator works on a
 * mirror, which is read from the program's process before each use and written back after.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "program/model.h"

static bool open_process(Runtime *runtime) {
    char *path = format_string("/proc/%ld/mem", (long)runtime->process);
    if (runtime->process_memory < 0) runtime->process_memory = open(path, O_RDWR | O_CLOEXEC);
    free(path);
    return runtime->process_memory >= 0;
}

static uint8_t *mirror_of(const Allocation *allocation, uint64_t address) {
    return allocation->mirror + (address - allocation->address);
}

static bool read_process(const Runtime *runtime, void *bytes, Range range) {
    return pread(runtime->process_memory, bytes, range.size, (off_t)range.address) ==
           (ssize_t)range.size;
}

void pull_registered(Runtime *runtime, const Allocation *allocation, Range range) {
    if (!read_process(runtime, mirror_of(allocation, range.address), range))
        refuse_call(runtime, REFUSAL_FEATURE,
                    "the program has freed memory that is still registered");
}

void push_registered(Runtime *runtime, const Allocation *allocation, Range range) {
    if (pwrite(runtime->process_memory, mirror_of(allocation, range.address), range.size,
               (off_t)range.address) != (ssize_t)range.size)
        refuse_call(runtime, REFUSAL_FEATURE,
                    "the program has freed memory that is still registered");
}

void pull_all_registered(Runtime *runtime) {
    for (uint32_t i = 0; i < runtime->registered.count; i++) {
        Allocation *allocation = runtime->registered.items[i];
        // Memory that the program has freed and left registered does no harm while no kernel uses
        // it.
        read_process(runtime, allocation->mirror, range_of(allocation));
        if (!allocation->before_launch) allocation->before_launch = allocate(allocation->size, 1);
        memcpy(allocation->before_launch, allocation->mirror, allocation->size);
    }
}

void push_changes(Runtime *runtime, const Allocation *allocation) {
    // Only those: another thread of the host may be writing the rest.
    for (uint64_t first = 0, end = 0; first < allocation->size; first = end + 1) {
        for (end = first;
             end < allocation->size && allocation->mirror[end] != allocation->before_launch[end];)
            end++;
        if (end > first)
            push_registered(runtime, allocation, (Range){allocation->address + first, end - first});
    }
}

CudaError serve_register_host(Runtime *runtime) {
    const MemoryRequest *wanted = &runtime->request->memory;
    const Range range = {wanted->address, wanted->size};
    if (!range.address || !range.size || range.address + range.size < range.address ||
        overlap(range, (Range){DEVICE_BEGIN, DEVICE_END - DEVICE_BEGIN}))
        return fail_call(runtime, CUDA_INVALID_VALUE, "it takes ordinary host memory");
    if (allocation_in(runtime, range))
        return fail_call(runtime, CUDA_ALREADY_REGISTERED, "the memory is registered already");
    if (!has_room_for(runtime, MEMORY_PINNED, range.size)) return CUDA_OUT_OF_MEMORY;
    if (!open_process(runtime))
        return refuse_call(runtime, REFUSAL_RESOURCE,
                           "cudaHostRegister needs to read the program's memory through /proc: %s",
                           strerror(errno));

    // The word around its last byte may be read too.
    Allocation made = {range.address, range.size, MEMORY_PINNED, .origin = runtime->site.line,
                       .mirror = allocate(range.size + sizeof(uint32_t), 1)};
    if (!read_process(runtime, made.mirror, range)) {
        free(made.mirror);
        return fail_call(runtime, CUDA_INVALID_VALUE, "the memory is not all the program's own");
    }
    char *name = name_allocation(runtime);
    const uint64_t address = sim_allocate(runtime->sim, &(SimAllocation){.name = name,
                                                                         .size = range.size,
                                                                         .address = range.address,
                                                                         .bytes = made.mirror,
                                                                         .has_values = true,
                                                                         .origin = made.origin});
    free(name);
    charge_allocation(runtime, add_allocation(runtime, made), made.size);
    return address ? CUDA_OK : refuse_size(runtime);
}

CudaError serve_unregister_host(Runtime *runtime) {
    const uint64_t address = runtime->request->memory.address;
    Allocation *allocation = allocation_at(runtime, address);
    if (!allocation || !allocation->mirror)
        return fail_call(runtime, CUDA_NOT_REGISTERED, "the memory is not registered");
    if (allocation->address != address)
        return fail_call(runtime, CUDA_INVALID_VALUE,
                         "the pointer is not the one that was registered");
    serve_device_wait(runtime);
    release_allocation(runtime, allocation);
    return CUDA_OK;
}
