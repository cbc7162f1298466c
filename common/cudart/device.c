/** @file
 * The one simulated device: choosing it, asking about it, waiting for it.
 */
#include "standin.h"

/** By `cudaLimit`: stack, printf buffer, heap, two for dynamic parallelism, two for the cache. They
 * are kept only to be read back; the simulator has limits of its own. */
static size_t limits[] = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
static unsigned device_flags;
static int cache_preference;

CudaError standin_check_device(const char *name, int device) {
    return device ? standin_fail(name, CUDA_INVALID_DEVICE, "the only device is number 0")
                  : CUDA_OK;
}

static CudaError give(const char *name, int *result, int value) {
    if (!result) return standin_fail(name, CUDA_INVALID_VALUE, "the result's address is NULL");
    *result = value;
    return CUDA_OK;
}

static CudaError check_limit(const char *name, unsigned limit) {
    return limit < sizeof limits / sizeof limits[0]
               ? standin_status(name)
               : standin_fail(name, CUDA_UNSUPPORTED_LIMIT, "there is no such limit");
}

CudaError cudaGetDeviceCount(int *count) {
    return give(__func__, count, 1);
}

CudaError cudaGetDevice(int *device) {
    return give(__func__, device, 0);
}

CudaError cudaChooseDevice(int *device, const void *properties) {
    return give(__func__, device, 0);
}

CudaError cudaSetDevice(int device) {
    return standin_check_device(__func__, device);
}

CudaError cudaInitDevice(int device, unsigned flags, unsigned which_flags) {
    return standin_check_device(__func__, device);
}

CudaError cudaDeviceCanAccessPeer(int *can, int device, int peer) {
    const CudaError error = standin_check_device(__func__, device | peer);
    return error ? error : give(__func__, can, 0);
}

CudaError cudaDeviceGetAttribute(int *value, unsigned attribute, int device) {
    uint64_t found = 0;
    CudaError error = standin_check_device(__func__, device);
    if (!error)
        error =
            standin_call(__func__, (Request){.call = CALL_ATTRIBUTE, .number = attribute}, &found);
    return error ? error : give(__func__, value, (int)found);
}

CudaError cudaSetDeviceFlags(unsigned flags) {
    device_flags = flags;
    return CUDA_OK;
}

CudaError cudaGetDeviceFlags(unsigned *flags) {
    return give(__func__, (int *)flags, (int)device_flags);
}

CudaError cudaDeviceSetCacheConfig(int preference) {
    cache_preference = preference;
    return standin_status(__func__);
}

CudaError cudaDeviceGetCacheConfig(int *preference) {
    return give(__func__, preference, cache_preference);
}

CudaError cudaDeviceSetSharedMemConfig(int bank_size) {
    return standin_status(__func__);
}

CudaError cudaCtxResetPersistingL2Cache(void) {
    return standin_status(__func__);
}

CudaError cudaDeviceSetLimit(unsigned limit, size_t value) {
    const CudaError error = check_limit(__func__, limit);
    if (!error) limits[limit] = value;
    return error;
}

CudaError cudaDeviceGetLimit(size_t *value, unsigned limit) {
    const CudaError error = check_limit(__func__, limit);
    if (!error) *value = limits[limit];
    return error;
}

CudaError cudaDeviceSynchronize(void) {
    return standin_call(__func__, (Request){.call = CALL_DEVICE_WAIT}, NULL);
}

CudaError cudaThreadSynchronize(void) {
    return standin_call(__func__, (Request){.call = CALL_DEVICE_WAIT}, NULL);
}

CudaError cudaDeviceReset(void) {
    return standin_call(__func__, (Request){.call = CALL_DEVICE_RESET}, NULL);
}

CudaError cudaThreadExit(void) {
    return standin_call(__func__, (Request){.call = CALL_DEVICE_RESET}, NULL);
}

CudaError cudaProfilerStart(void) {
    return CUDA_OK;
}

CudaError cudaProfilerStop(void) {
    return CUDA_OK;
}
