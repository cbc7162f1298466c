/** @file
 * Device memory, modules and launches.
 */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "bench/driver/driver.h"

enum { IMAGE_LIMIT = 1 << 28 };

void *bench_allocate(Bench *bench, size_t bytes) {
    uint64_t address = 0;
    const DriverResult error = bench->cuda.allocate(&address, MAX(bytes, 1));
    if (error == DRIVER_OUT_OF_MEMORY)
        driver_fail(bench, "the card is out of memory; try a smaller input, such as --mib 256");
    driver_require(bench, error, "allocating device memory");
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): CUB takes pointers.
}

void bench_free(Bench *bench, void *device) {
    driver_require(bench, bench->cuda.release((uintptr_t)device), "freeing device memory");
}

void bench_upload(Bench *bench, void *device, const void *host, size_t bytes) {
    driver_require(bench, bench->cuda.write((uintptr_t)device, host, bytes), "copying in");
}

void bench_download(Bench *bench, void *host, const void *device, size_t bytes) {
    driver_require(bench, bench->cuda.read(host, (uintptr_t)device, bytes), "copying out");
}

void bench_fill(Bench *bench, void *device, uint8_t byte, size_t bytes) {
    driver_require(bench, bench->cuda.queue_fill((uintptr_t)device, byte, bytes, NULL), "filling");
}

Module *driver_module(Bench *bench, const char *version) {
    for (uint32_t i = 0; i < bench->modules.count; i++)
        if (equals(bench->modules.items[i]->name, version)) return bench->modules.items[i];
    char *path = format_string("%s.cubin", version);
    Text image = {0};
    const bool found = file_read(path, IMAGE_LIMIT, &image);
    free(path);
    if (!found) return NULL;
    Module *module = allocate(1, sizeof *module);
    *module = (Module){.name = copy_string(version), .image = image};
    PUSH(bench->modules, module);
    driver_require(bench, bench->cuda.load_module(&module->handle, image.data), "loading kernels");
    return module;
}

/** A kernel's symbol is its plain name if it is `extern "C"`. Otherwise it is mangled with the
 * parameters' types, so we try each symbol in the image that holds the name's length and the name.
 */
static void *look_up(Bench *bench, const Module *module, const char *kernel) {
    const Driver *cuda = &bench->cuda;
    void *function = NULL;
    if (cuda->function(&function, module->handle, kernel) == 0) return function;
    char *global = format_string("_Z%zu%s", strlen(kernel), kernel);
    char *internal = format_string("%zu%s", strlen(kernel), kernel);
    const char *const patterns[] = {global, internal};
    const char *end = module->image.data + module->image.length;
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        for (const char *at = module->image.data; !found && at < end; at += strlen(at) + 1)
            found = strstr(at, patterns[i]) && cuda->function(&function, module->handle, at) == 0;
    free(global);
    free(internal);
    if (!found) driver_fail(bench, "version `%s` has no kernel `%s`", module->name, kernel);
    return function;
}

static void *function_of(Bench *bench, const char *kernel) {
    Module *module = bench->running;
    if (!module) driver_fail(bench, "kernel `%s` was named outside bench_measure()", kernel);
    for (uint32_t i = 0; i < module->kernels.count; i++)
        if (equals(module->kernels.items[i].name, kernel)) return module->kernels.items[i].function;
    void *function = look_up(bench, module, kernel);
    PUSH(module->kernels, (LoadedKernel){copy_string(kernel), function});
    return function;
}

uint32_t bench_resident_blocks(Bench *bench, const char *kernel, uint32_t threads) {
    int32_t blocks = 0;
    const DriverResult error =
        bench->cuda.occupancy(&blocks, function_of(bench, kernel), (int32_t)threads, 0);
    driver_require(bench, error, kernel);
    if (!blocks)
        driver_fail(bench, "a block of %u threads of `%s` does not fit this card", threads, kernel);
    return (uint32_t)(blocks * bench->multiprocessors);
}

uint32_t bench_multiprocessors(const Bench *bench) {
    return (uint32_t)bench->multiprocessors;
}

static void note_shape(Bench *bench, uint32_t blocks, uint32_t threads) {
    if (*bench->next.launch || equals(bench->running->name, VERSION_MEMORY)) return;
    char *shape = format_string("%u x %u", blocks, threads);
    bench->next.launch = arena_string(&bench->results.strings, shape, strlen(shape));
    free(shape);
}

void bench_launch(Bench *bench, const char *kernel, uint32_t blocks, uint32_t threads,
                  void **arguments) {
    const DriverResult error =
        bench->cuda.launch(function_of(bench, kernel), blocks, 1, 1, threads, 1, 1, 0, NULL,
                           (const void *const *)arguments, NULL);
    driver_require(bench, error, kernel);
    note_shape(bench, blocks, threads);
}

void bench_launch_cooperative(Bench *bench, const char *kernel, uint32_t blocks, uint32_t threads,
                              void **arguments) {
    const DriverResult error =
        bench->cuda.launch_cooperative(function_of(bench, kernel), blocks, 1, 1, threads, 1, 1, 0,
                                       NULL, (const void *const *)arguments);
    driver_require(bench, error, kernel);
    note_shape(bench, blocks, threads);
}
