/** @file
 * The runtime's names and words for its errors, which programs print and compare.
 */
#ifndef CUDART_ERROR_NAMES_H
#define CUDART_ERROR_NAMES_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t code;
    const char *name;
    const char *words;
} ErrorName;

static inline const ErrorName *error_name(uint32_t code) {
    static const ErrorName names[] = {
        {0, "cudaSuccess", "no error"},
        {1, "cudaErrorInvalidValue", "invalid argument"},
        {2, "cudaErrorMemoryAllocation", "out of memory"},
        {3, "cudaErrorInitializationError", "initialization error"},
        {9, "cudaErrorInvalidConfiguration", "invalid configuration argument"},
        {12, "cudaErrorInvalidPitchValue", "invalid pitch argument"},
        {13, "cudaErrorInvalidSymbol", "invalid device symbol"},
        {21, "cudaErrorInvalidMemcpyDirection", "invalid copy direction for memcpy"},
        {35, "cudaErrorInsufficientDriver",
         "CUDA driver version is insufficient for CUDA runtime version"},
        {52, "cudaErrorMissingConfiguration", "__global__ function call is not configured"},
        {98, "cudaErrorInvalidDeviceFunction", "invalid device function"},
        {100, "cudaErrorNoDevice", "no CUDA-capable device is detected"},
        {101, "cudaErrorInvalidDevice", "invalid device ordinal"},
        {209, "cudaErrorNoKernelImageForDevice",
         "no kernel image is available for execution on the device"},
        {215, "cudaErrorUnsupportedLimit", "limit is not supported on this architecture"},
        {400, "cudaErrorInvalidResourceHandle", "invalid resource handle"},
        {600, "cudaErrorNotReady", "device not ready"},
        {700, "cudaErrorIllegalAddress", "an illegal memory access was encountered"},
        {701, "cudaErrorLaunchOutOfResources", "too many resources requested for launch"},
        {702, "cudaErrorLaunchTimeout", "the launch timed out and was terminated"},
        {710, "cudaErrorAssert", "device-side assert triggered"},
        {712, "cudaErrorHostMemoryAlreadyRegistered",
         "part or all of the requested memory range is already mapped"},
        {713, "cudaErrorHostMemoryNotRegistered",
         "pointer does not correspond to a registered memory region"},
        {716, "cudaErrorMisalignedAddress", "misaligned address"},
        {719, "cudaErrorLaunchFailure", "unspecified launch failure"},
        {720, "cudaErrorCooperativeLaunchTooLarge", "too many blocks in cooperative launch"},
        {800, "cudaErrorNotPermitted", "operation not permitted"},
        {801, "cudaErrorNotSupported", "operation not supported"},
        {999, "cudaErrorUnknown", "unknown error"},
    };
    static const ErrorName unknown = {0, "unrecognized error code", "unrecognized error code"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        if (names[i].code == code) return &names[i];
    return &unknown;
}

#endif
