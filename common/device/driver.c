#include "device/driver.h"

#include <dlfcn.h>
#include <string.h>

#include "base/memory.h"

const char *driver_error(const Driver *driver, DriverResult result) {
    const char *string = NULL;
    driver->error_string(result, &string);
    return string ? string : "unknown error";
}

bool driver_load(Driver *driver, Text *problem) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library) {
        text_append(problem, "no NVIDIA driver is installed (libcuda.so.1 cannot be loaded)");
        return false;
    }
    const struct {
        void *pointer;
        const char *symbol;
    } calls[] = {
        {&driver->init, "cuInit"},
        {&driver->version, "cuDriverGetVersion"},
        {&driver->error_string, "cuGetErrorString"},
        {&driver->device, "cuDeviceGet"},
        {&driver->device_name, "cuDeviceGetName"},
        {&driver->device_attribute, "cuDeviceGetAttribute"},
        {&driver->retain_context, "cuDevicePrimaryCtxRetain"},
        {&driver->release_context, "cuDevicePrimaryCtxRelease_v2"},
        {&driver->set_context, "cuCtxSetCurrent"},
        {&driver->synchronize, "cuCtxSynchronize"},
        {&driver->query_stream, "cuStreamQuery"},
        {&driver->load_module, "cuModuleLoadData"},
        {&driver->function, "cuModuleGetFunction"},
        {&driver->variable, "cuModuleGetGlobal_v2"},
        {&driver->allocate, "cuMemAlloc_v2"},
        {&driver->release, "cuMemFree_v2"},
        {&driver->fill, "cuMemsetD8_v2"},
        {&driver->write, "cuMemcpyHtoD_v2"},
        {&driver->read, "cuMemcpyDtoH_v2"},
        {&driver->launch, "cuLaunchKernel"},
        {&driver->launch_cooperative, "cuLaunchCooperativeKernel"},
        {&driver->occupancy, "cuOccupancyMaxActiveBlocksPerMultiprocessor"},
        {&driver->queue_fill, "cuMemsetD8Async"},
        {&driver->queue_copy, "cuMemcpyDtoDAsync_v2"},
        {&driver->create_event, "cuEventCreate"},
        {&driver->record_event, "cuEventRecord"},
        {&driver->query_event, "cuEventQuery"},
        {&driver->elapsed_time, "cuEventElapsedTime"},
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        void *function = dlsym(library, calls[i].symbol);
        if (!function) {
            text_printf(problem, "the NVIDIA driver is too old: it lacks %s", calls[i].symbol);
            return false;
        }
        memcpy(calls[i].pointer, &function, sizeof function);
    }
    const DriverResult result = driver->init(0);
    if (result != DRIVER_SUCCESS)
        text_printf(problem, "the NVIDIA driver finds no usable GPU: %s",
                    driver_error(driver, result));
    return result == DRIVER_SUCCESS;
}
