/** @file
 * A stand-in for the NVIDIA driver, to test `./lab bench` without a card. It runs no kernel: a
 * launch moves a clock on by a fixed time, and add_to_cells adds 1 to its first argument's cell.
 *
 * A file that defines the variable `marked_as_yours` is the student's. Its launches are logged to
 * $PRETEND_LOG, and $PRETEND_FAULT can make them "crash", or "go-wrong" from the second on.
 */
#include <elf.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOT_FOUND = 500, BAD_ADDRESS = 700 };

typedef struct {
    float milliseconds;
    bool adds;
    bool yours;
} Function;

static Function read_words = {1, false, false};
static Function copy_words = {3, false, false};
static Function solution = {4, true, false};
static Function yours = {8, true, true};
static float now;
static int sticky_error;

static bool has_fault(const char *name) {
    const char *fault = getenv("PRETEND_FAULT");
    return fault && strcmp(fault, name) == 0;
}

int cuInit(unsigned flags) {
    return has_fault("no-card") ? 100 : 0;
}

int cuDriverGetVersion(int *version) {
    *version = 12060;
    return 0;
}

int cuGetErrorString(int error, const char **words) {
    *words = error == BAD_ADDRESS ? "an illegal memory access" : "no device";
    return 0;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return 0;
}

int cuDeviceGetName(char *name, int capacity, int device) {
    snprintf(name, (size_t)capacity, "Pretend card");
    return 0;
}

/** Compute capability 7.5, and five of everything else. */
int cuDeviceGetAttribute(int *value, int attribute, int device) {
    *value = attribute == 75 ? 7 : 5;
    return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    return 0;
}

int cuCtxSetCurrent(void *context) {
    return 0;
}

int cuDevicePrimaryCtxRelease_v2(int device) {
    return 0;
}

int cuCtxSynchronize(void) {
    return sticky_error;
}

int cuStreamQuery(void *stream) {
    return sticky_error;
}

int cuModuleLoadData(void **module, const void *image) {
    const char mark[] = "marked_as_yours";
    const bool marked = memmem(image, ((const Elf64_Ehdr *)image)->e_shoff, mark, strlen(mark));
    *module = marked ? &yours : &solution;
    return 0;
}

int cuModuleGetFunction(void **function, void *module, const char *name) {
    *function = NULL;
    if (strcmp(name, "read_words") == 0) *function = &read_words;
    if (strcmp(name, "copy_words") == 0) *function = &copy_words;
    if (strcmp(name, "_Z12add_to_cellsPiPKiii") == 0) *function = module;
    return *function ? 0 : NOT_FOUND;
}

int cuModuleGetGlobal_v2(uint64_t *address, size_t *size, void *module, const char *name) {
    return NOT_FOUND;
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, void *function, int threads,
                                                size_t shared_bytes) {
    *blocks = 2;
    return 0;
}

int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   void *stream, void **arguments, void **extra) {
    static unsigned launches_of_yours;
    const Function *kernel = function;
    now += kernel->milliseconds;
    if (kernel->yours) {
        const char *path = getenv("PRETEND_LOG");
        FILE *log = path ? fopen(path, "a") : NULL;
        if (log) {
            fputs("launched yours\n", log);
            fclose(log);
        }
        if (has_fault("crash")) sticky_error = BAD_ADDRESS;
        if (has_fault("go-wrong") && ++launches_of_yours > 1) return 0;
    }
    if (kernel->adds) ++**(int **)arguments[0];
    return 0;
}

int cuLaunchCooperativeKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                              unsigned block_x, unsigned block_y, unsigned block_z,
                              unsigned shared_bytes, void *stream, void **arguments) {
    return cuLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared_bytes,
                          stream, arguments, NULL);
}

int cuMemAlloc_v2(void **device, size_t bytes) {
    *device = malloc(bytes);
    return !*device;
}

int cuMemFree_v2(void *device) {
    free(device);
    return 0;
}

int cuMemcpyHtoD_v2(void *device, const void *host, size_t bytes) {
    memcpy(device, host, bytes);
    return 0;
}

int cuMemcpyDtoH_v2(void *host, const void *device, size_t bytes) {
    memcpy(host, device, bytes);
    return 0;
}

/** Faster than copy_words, so the limit must come from here. */
int cuMemcpyDtoDAsync_v2(void *to, const void *from, size_t bytes, void *stream) {
    now += 2;
    return 0;
}

int cuMemsetD8_v2(void *device, unsigned char byte, size_t bytes) {
    memset(device, byte, bytes);
    return 0;
}

int cuMemsetD8Async(void *device, unsigned char byte, size_t bytes, void *stream) {
    memset(device, byte, bytes);
    now += 100; // A reset that strays into the timing shows at once.
    return 0;
}

int cuEventCreate(void **event, unsigned flags) {
    *event = malloc(sizeof now);
    return !*event;
}

int cuEventRecord(void *event, void *stream) {
    *(float *)event = now;
    return 0;
}

int cuEventQuery(void *event) {
    return sticky_error;
}

int cuEventElapsedTime(float *milliseconds, void *start, void *end) {
    *milliseconds = *(const float *)end - *(const float *)start;
    return 0;
}
