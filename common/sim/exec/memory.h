/** @file
 * Regions of simulated memory, and the faults of missing them. Private.
 */
#ifndef SIM_EXEC_MEMORY_H
#define SIM_EXEC_MEMORY_H

#include "sim/machine.h"

// sim.c
/** One that has not even the module's variables. */
Sim *sim_create_empty(const PtxModule *module, const SimOptions *options);

// memory.c
void load_variables(Sim *sim);
Region *add_region(Sim *sim, Region region);
/** The global region, live or freed, that is nearest to `address`; NULL if there is none. */
Region *nearest_region(const Sim *sim, uint64_t address);
/** A copy that lives as long as the simulator. */
HostLine keep_host_line(Sim *sim, HostLine line);
/** Gives its bytes back. Its name and extent stay. */
void region_release(Sim *sim, Region *region);

/** Gives a lent region bytes of its own. */
void region_own(Sim *sim, Region *region);
/** Takes the names and types of the buffers that the running launch's arguments point to. */
void learn_from_arguments(Sim *sim);

/** Zeroed bytes for a region. The word around its last byte is there too: see narrow.h. */
static inline uint8_t *allocate_padded(uint64_t size) {
    return allocate(round_up(size, sizeof(uint32_t)), 1);
}

/** For messages. `access_size` serves when nothing better is known. */
static inline uint64_t element_size_of(const Region *region, uint32_t access_size) {
    const SourceType *element = type_without_arrays(region->type);
    if (element && element->size) return element->size;
    return region->element_size ? region->element_size : MAX(access_size, 1);
}

static inline bool is_padding(const Region *region, uint64_t offset) {
    const SourceType *element = type_without_arrays(region->type);
    return element && element->size && type_is_padding(element, offset % element->size);
}

static inline bool region_holds(const Region *region, uint64_t address, uint64_t size) {
    const uint64_t offset = address - region->address;
    return offset < region->size && size <= region->size - offset;
}

/** `region` may be NULL. */
HOT bool is_live_at(const Region *region, uint64_t address, uint64_t size) {
    return region && !region->is_freed && region_holds(region, address, size);
}

// fault.c: each reports on the access that the thread is at, and ends the launch.
Stop fault_outside(Sim *sim, const Thread *thread, uint64_t address);
Stop fault_misaligned(Sim *sim, const Thread *thread, const Region *region, uint64_t address);
Stop fault_read_only(Sim *sim, const Thread *thread, const Region *region);
Stop fault_atomic_on_local(Sim *sim, const Thread *thread);
Stop fault_vector_atomic_on_shared(Sim *sim, const Thread *thread);
Stop fault_trap(Sim *sim, const Thread *thread);

// access.c
/** This block's copy of the shared variable at or near a generic address, or NULL. */
Region *shared_region_near(const Sim *sim, const Thread *thread, uint64_t address);
/** The bytes of the thread's stack at a generic address; NULL if no pointer may reach them all. */
uint8_t *local_bytes(const Thread *thread, uint64_t address, uint32_t size);
/** These do the access that the thread is at. They take one from `*turn` for shared or global
 * memory; if that is 0 they do nothing, and give STOP_TURN_UP. */
Stop run_load(Sim *sim, Thread *thread, uint32_t *turn);
Stop run_store(Sim *sim, Thread *thread, uint32_t *turn);
Stop run_atomic(Sim *sim, Thread *thread, uint32_t *turn);

#endif
