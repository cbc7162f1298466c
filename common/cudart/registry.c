/** @file
 * The kernels and variables that nvcc's generated code announces before `main`.
 *
 * `lab` has read the PTX itself. It numbers the source files in the order in which they are linked,
 * which is the order in which they register.
 */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "standin.h"

/** More than fit in the 32 KiB that a kernel's parameters may take. */
enum { PARAMETER_LIMIT = 1 << 15 };

typedef struct Registration {
    struct Registration *next;
    const void *host; ///< The address by which the program refers to it.
    const char *name;
    uint32_t unit;
    bool is_known; ///< Whether `lab` has been asked for the rest.
    Kernel kernel;
    uint64_t address;
    uint64_t size;
} Registration;

static Registration *kernels;
static Registration *variables;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static Registration *add_entry(Registration **list, void **unit, const void *host,
                               const char *name) {
    Registration *entry = standin_allocate(sizeof *entry);
    *entry = (Registration){.next = *list, .host = host, .name = name, .unit = *(uint32_t *)unit};
    *list = entry;
    return entry;
}

static Registration *find_entry(Registration *list, const void *host) {
    while (list && list->host != host) list = list->next;
    return list;
}

static Reply ask(uint16_t call, Registration *entry, void *data, size_t capacity) {
    Request request = {.call = call, .number = entry->unit, .payload_size = strlen(entry->name)};
    entry->is_known = true;
    return standin_exchange("", &request, &(Parcel){entry->name, data, capacity});
}

const Kernel *standin_find_kernel(const void *function) {
    Registration *entry = find_entry(kernels, function);
    if (!entry) return NULL;
    pthread_mutex_lock(&lock);
    if (!entry->is_known) {
        static uint32_t sizes[PARAMETER_LIMIT];
        const Reply reply = ask(CALL_FIND_KERNEL, entry, sizes, sizeof sizes);
        entry->kernel =
            (Kernel){(uint32_t)reply.values[0], (uint32_t)(reply.data_size / sizeof(uint32_t)),
                     memcpy(standin_allocate(reply.data_size), sizes, reply.data_size)};
    }
    pthread_mutex_unlock(&lock);
    return &entry->kernel;
}

bool standin_find_variable(const void *symbol, uint64_t *address, uint64_t *size) {
    Registration *entry = find_entry(variables, symbol);
    if (!entry) return false;
    pthread_mutex_lock(&lock);
    if (!entry->is_known) {
        const Reply reply = ask(CALL_FIND_VARIABLE, entry, NULL, 0);
        entry->address = reply.values[0];
        entry->size = reply.values[2];
    }
    pthread_mutex_unlock(&lock);
    *address = entry->address;
    *size = entry->size;
    return true;
}

void **__cudaRegisterFatBinary(void *binary) {
    static uint32_t unit_count;
    uint32_t *unit = standin_allocate(sizeof(void *));
    *unit = unit_count++;
    return (void **)unit;
}

void __cudaRegisterFatBinaryEnd(void **unit) {
}

void __cudaUnregisterFatBinary(void **unit) {
}

char __cudaInitModule(void **unit) {
    return 1;
}

void __cudaRegisterFunction(void **unit, const char *host, const char *device, const char *name,
                            int thread_limit, void *thread, void *block, void *block_size,
                            void *grid_size, void *warp_size) {
    add_entry(&kernels, unit, host, name);
}

void __cudaRegisterVar(void **unit, const char *host, const char *device, const char *name,
                       int is_extern, size_t size, int is_constant, int is_global) {
    add_entry(&variables, unit, host, name);
}

/** The program reaches a managed variable through the pointer at `host`. */
void __cudaRegisterManagedVar(void **unit, void **host, const char *device, const char *name,
                              int is_extern, size_t size, int is_constant, int is_global) {
    Registration *entry = add_entry(&variables, unit, NULL, name);
    const Reply reply = ask(CALL_FIND_VARIABLE, entry, NULL, 0);
    entry->address = reply.values[0];
    entry->size = reply.values[2];
    standin_map(entry->address, reply.values[1], entry->size, ACCESS_ANY);
    entry->host = *host = as_pointer(entry->address);
}

CudaError __cudaGetKernel(const void **handle, const void *function) {
    *handle = function;
    return CUDA_OK;
}
