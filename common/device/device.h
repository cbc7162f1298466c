/** @file
 * What a checker needs of a device. The simulator is one, and a real GPU is the other.
 */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include "ptx/module.h"
#include "sim/sim.h"

typedef struct Device Device;

struct Device {
    /** A buffer that holds `values`; if that is NULL, an uninitialised one. 0 on failure. */
    uint64_t (*allocate)(Device *device, const SimAllocation *allocation, const void *values);
    void (*release)(Device *device, uint64_t address);
    void (*read)(Device *device, uint64_t address, void *bytes, uint64_t size);
    /** Sets the first `size` bytes of a variable of the module, which has that many. */
    void (*write_variable)(Device *device, const PtxVariable *variable, const void *bytes,
                           uint64_t size);
    /** Runs a kernel to its end, and adds what went wrong to `findings`. */
    LaunchEnd (*launch)(Device *device, const SimLaunch *launch, Findings *findings);
    void (*destroy)(Device *device);
    Sim *sim;     ///< NULL on a GPU.
    Text problem; ///< A fault of the machine, not of the code. Once set, nothing more works.
};

Device *simulator_device(const PtxModule *module, const SimOptions *options);

typedef struct {
    char name[128];
    uint32_t architecture;   ///< 90 for sm_90.
    uint32_t driver_version; ///< 13000 for a driver that runs CUDA 13.0.
} GpuInfo;

/** Finds the first GPU. False, with the reason in `problem`, if there is no driver or no card. */
bool gpu_find(GpuInfo *info, Text *problem);
/** The first GPU, with a cubin loaded. Check its `problem`. */
Device *gpu_device(const void *cubin);

#endif
