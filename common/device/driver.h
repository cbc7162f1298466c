/** @file
 * The few calls of the CUDA driver API that the GPU back end makes. The library is loaded when it
 * is first needed, so that the workbook builds and runs where there is none.
 */
#ifndef DEVICE_DRIVER_H
#define DEVICE_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#include "base/text.h"

typedef int32_t DriverResult;

enum {
    DRIVER_SUCCESS = 0,
    DRIVER_OUT_OF_MEMORY = 2,
    DRIVER_NOT_READY = 600,
    DRIVER_ILLEGAL_ADDRESS = 700,
    DRIVER_OUT_OF_RESOURCES = 701,
    DRIVER_LAUNCH_TIMEOUT = 702,
    DRIVER_ASSERT = 710,
    DRIVER_STACK_ERROR = 714,
    DRIVER_MISALIGNED = 716,
    DRIVER_INVALID_ADDRESS_SPACE = 717,
    DRIVER_LAUNCH_FAILED = 719,
    ATTRIBUTE_MULTIPROCESSORS = 16,
    ATTRIBUTE_L2_BYTES = 38,
    ATTRIBUTE_MAJOR = 75,
    ATTRIBUTE_MINOR = 76,
};

typedef struct {
    DriverResult (*init)(uint32_t flags);
    DriverResult (*version)(int32_t *version);
    DriverResult (*error_string)(DriverResult result, const char **string);
    DriverResult (*device)(int32_t *device, int32_t ordinal);
    DriverResult (*device_name)(char *name, int32_t size, int32_t device);
    DriverResult (*device_attribute)(int32_t *value, int32_t attribute, int32_t device);
    DriverResult (*retain_context)(void **context, int32_t device);
    DriverResult (*release_context)(int32_t device);
    DriverResult (*set_context)(void *context);
    DriverResult (*synchronize)(void);
    DriverResult (*query_stream)(void *stream);
    DriverResult (*load_module)(void **module, const void *image);
    DriverResult (*function)(void **function, void *module, const char *symbol);
    DriverResult (*variable)(uint64_t *address, size_t *size, void *module, const char *symbol);
    DriverResult (*allocate)(uint64_t *address, size_t size);
    DriverResult (*release)(uint64_t address);
    DriverResult (*fill)(uint64_t address, uint8_t byte, size_t size);
    DriverResult (*write)(uint64_t address, const void *bytes, size_t size);
    DriverResult (*read)(void *bytes, uint64_t address, size_t size);
    DriverResult (*launch)(void *function, uint32_t grid_x, uint32_t grid_y, uint32_t grid_z,
                           uint32_t block_x, uint32_t block_y, uint32_t block_z,
                           uint32_t shared_bytes, void *stream, const void *const *arguments,
                           void **extra);
    DriverResult (*launch_cooperative)(void *function, uint32_t grid_x, uint32_t grid_y,
                                       uint32_t grid_z, uint32_t block_x, uint32_t block_y,
                                       uint32_t block_z, uint32_t shared_bytes, void *stream,
                                       const void *const *arguments);
    // Benchmarks alone use the rest.
    DriverResult (*occupancy)(int32_t *blocks, void *function, int32_t threads,
                              size_t shared_bytes);
    DriverResult (*queue_fill)(uint64_t address, uint8_t byte, size_t size, void *stream);
    DriverResult (*queue_copy)(uint64_t to, uint64_t from, size_t size, void *stream);
    DriverResult (*create_event)(void **event, uint32_t flags);
    DriverResult (*record_event)(void *event, void *stream);
    DriverResult (*query_event)(void *event);
    DriverResult (*elapsed_time)(float *milliseconds, void *start, void *end);
} Driver;

/** Loads and starts the driver. False, with the reason in `problem`, if that fails. */
bool driver_load(Driver *driver, Text *problem);
const char *driver_error(const Driver *driver, DriverResult result);

#endif
