/** @file
 * The simulator as a device.
 */
#include <stdlib.h>

#include "device/device.h"

static uint64_t allocate_buffer(Device *device, const SimAllocation *allocation,
                                const void *values) {
    const uint64_t address = sim_allocate(device->sim, allocation);
    if (address && values) sim_write(device->sim, address, values, allocation->size);
    return address;
}

static void release_buffer(Device *device, uint64_t address) {
    sim_free(device->sim, address);
}

static void read_buffer(Device *device, uint64_t address, void *bytes, uint64_t size) {
    sim_read(device->sim, address, bytes, size);
}

static void write_variable(Device *device, const PtxVariable *variable, const void *bytes,
                           uint64_t size) {
    sim_write(device->sim, variable->address, bytes, size);
}

static LaunchEnd launch_kernel(Device *device, const SimLaunch *launch, Findings *findings) {
    const LaunchEnd end = sim_launch(device->sim, launch);
    sim_take_findings(device->sim, findings);
    return end;
}

static void destroy(Device *device) {
    sim_destroy(device->sim);
    text_free(&device->problem);
    free(device);
}

Device *simulator_device(const PtxModule *module, const SimOptions *options) {
    Device *device = allocate(1, sizeof *device);
    *device = (Device){allocate_buffer,
                       release_buffer,
                       read_buffer,
                       write_variable,
                       launch_kernel,
                       destroy,
                       sim_create(module, options),
                       {0}};
    return device;
}
