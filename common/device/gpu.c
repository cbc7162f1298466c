/** @file
 * A real GPU as a device.
 */
#include <stdlib.h>
#include <unistd.h>

#include "base/process.h"
#include "device/device.h"
#include "device/driver.h"

/** Long enough for a kernel under compute-sanitizer. */
enum { WATCHDOG_SECONDS = 120 };

typedef struct {
    Device device; ///< First, so that a pointer to it is a pointer to the whole.
    Driver driver;
    int32_t card;
    void *context;
    void *module;
    bool has_crashed; ///< After a kernel's fault, the driver refuses all further work.
} Gpu;

bool gpu_find(GpuInfo *info, Text *problem) {
    Driver driver;
    if (!driver_load(&driver, problem)) return false;
    int32_t card = 0;
    int32_t major = 0;
    int32_t minor = 0;
    int32_t version = 0;
    DriverResult result = driver.device(&card, 0);
    if (!result) result = driver.device_name(info->name, sizeof info->name, card);
    if (!result) result = driver.device_attribute(&major, ATTRIBUTE_MAJOR, card);
    if (!result) result = driver.device_attribute(&minor, ATTRIBUTE_MINOR, card);
    if (!result) result = driver.version(&version);
    if (result) text_printf(problem, "cannot open the GPU: %s", driver_error(&driver, result));
    info->architecture = (uint32_t)(major * 10 + minor);
    info->driver_version = (uint32_t)version;
    return result == DRIVER_SUCCESS;
}

static bool is_usable(const Gpu *gpu) {
    return !gpu->has_crashed && gpu->device.problem.length == 0;
}

static bool succeeded(Gpu *gpu, DriverResult result, const char *task) {
    if (result != DRIVER_SUCCESS && is_usable(gpu))
        text_printf(&gpu->device.problem, "the GPU could not %s: %s", task,
                    driver_error(&gpu->driver, result));
    return result == DRIVER_SUCCESS;
}

static uint64_t allocate_buffer(Device *device, const SimAllocation *allocation,
                                const void *values) {
    Gpu *gpu = (Gpu *)device;
    const size_t size = allocation->size;
    uint64_t address = 0;
    if (!is_usable(gpu) ||
        !succeeded(gpu, gpu->driver.allocate(&address, MAX(size, 1)), "allocate memory"))
        return 0;
    if (size)
        succeeded(gpu,
                  values ? gpu->driver.write(address, values, size)
                         : gpu->driver.fill(address, SLOT_POISON & 0xFF, size),
                  "fill a buffer");
    return address;
}

static void release_buffer(Device *device, uint64_t address) {
    const Gpu *gpu = (Gpu *)device;
    if (is_usable(gpu)) gpu->driver.release(address);
}

static void read_buffer(Device *device, uint64_t address, void *bytes, uint64_t size) {
    Gpu *gpu = (Gpu *)device;
    if (size && is_usable(gpu))
        succeeded(gpu, gpu->driver.read(bytes, address, size), "copy a buffer back");
}

static void write_variable(Device *device, const PtxVariable *variable, const void *bytes,
                           uint64_t size) {
    Gpu *gpu = (Gpu *)device;
    uint64_t address = 0;
    if (size && is_usable(gpu) &&
        succeeded(gpu, gpu->driver.variable(&address, NULL, gpu->module, variable->symbol),
                  "find a variable"))
        succeeded(gpu, gpu->driver.write(address, bytes, size), "set a variable");
}

static DriverResult wait_for_kernel(const Gpu *gpu) {
    const double deadline = monotonic_seconds() + WATCHDOG_SECONDS;
    while (gpu->driver.query_stream(NULL) == DRIVER_NOT_READY) {
        if (monotonic_seconds() > deadline) return DRIVER_LAUNCH_TIMEOUT;
        usleep(100);
    }
    return gpu->driver.synchronize();
}

/** Whether the kernel, rather than the machine, is at fault; if so, how. */
static bool blames_kernel(DriverResult result, FindingKind *kind, LaunchEnd *end) {
    *kind = FINDING_WRONG_ANSWER;
    *end = LAUNCH_TRAPPED;
    if (result == DRIVER_LAUNCH_TIMEOUT) {
        *kind = FINDING_HANG;
        *end = LAUNCH_HUNG;
    } else if (result == DRIVER_MISALIGNED) {
        *kind = FINDING_MISALIGNED;
        *end = LAUNCH_MISALIGNED;
    } else if (result == DRIVER_ILLEGAL_ADDRESS || result == DRIVER_INVALID_ADDRESS_SPACE) {
        *kind = FINDING_BAD_ADDRESS;
        *end = LAUNCH_BAD_ADDRESS;
    }
    return (result >= DRIVER_ILLEGAL_ADDRESS && result <= DRIVER_LAUNCH_TIMEOUT) ||
           result == DRIVER_ASSERT ||
           (result >= DRIVER_STACK_ERROR && result <= DRIVER_LAUNCH_FAILED);
}

static DriverResult start_kernel(const Driver *driver, void *function, const SimLaunch *launch) {
    const Dim3 grid = launch->grid, block = launch->block;
    if (launch->is_cooperative)
        return driver->launch_cooperative(function, grid.x, grid.y, grid.z, block.x, block.y,
                                          block.z, launch->dynamic_shared_bytes, NULL,
                                          launch->arguments);
    return driver->launch(function, grid.x, grid.y, grid.z, block.x, block.y, block.z,
                          launch->dynamic_shared_bytes, NULL, launch->arguments, NULL);
}

static LaunchEnd launch_kernel(Device *device, const SimLaunch *launch, Findings *findings) {
    Gpu *gpu = (Gpu *)device;
    void *function = NULL;
    if (!is_usable(gpu) ||
        !succeeded(gpu, gpu->driver.function(&function, gpu->module, launch->kernel->symbol),
                   "find the kernel"))
        return LAUNCH_REFUSED;
    DriverResult result = start_kernel(&gpu->driver, function, launch);
    if (result == DRIVER_SUCCESS) result = wait_for_kernel(gpu);
    if (result == DRIVER_SUCCESS) return LAUNCH_FINISHED;

    Finding finding = {0};
    LaunchEnd end = LAUNCH_REFUSED;
    if (!blames_kernel(result, &finding.kind, &end)) {
        succeeded(gpu, result, "run the kernel");
        return LAUNCH_REFUSED;
    }
    gpu->has_crashed = true;
    finding.message = format_string("on the GPU, kernel `%s` stops: %s", launch->kernel->name,
                                    driver_error(&gpu->driver, result));
    findings_add(findings, finding);
    return end;
}

static void destroy(Device *device) {
    Gpu *gpu = (Gpu *)device;
    // Releasing the context would wait for a kernel that hangs; ending the process stops it.
    if (gpu->context && !gpu->has_crashed) gpu->driver.release_context(gpu->card);
    text_free(&device->problem);
    free(gpu);
}

Device *gpu_device(const void *cubin) {
    Gpu *gpu = allocate(1, sizeof *gpu);
    gpu->device = (Device){allocate_buffer, release_buffer, read_buffer, write_variable,
                           launch_kernel,   destroy,        NULL,        {0}};
    const Driver *driver = &gpu->driver;
    if (driver_load(&gpu->driver, &gpu->device.problem) &&
        succeeded(gpu, driver->device(&gpu->card, 0), "be opened") &&
        succeeded(gpu, driver->retain_context(&gpu->context, gpu->card), "be opened") &&
        succeeded(gpu, driver->set_context(gpu->context), "be opened"))
        succeeded(gpu, driver->load_module(&gpu->module, cubin),
                  "load the compiled kernels (is the driver older than nvcc's major version?)");
    return &gpu->device;
}
