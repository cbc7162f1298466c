/** @file
 * The inside of the stand-in for the CUDA runtime.
 *
 * It is linked into the user's program in place of libcudart, and passes each call on to `lab`. It
 * uses nothing else of the workbook, and no CUDA header: handles are integers here, and the few
 * structures whose layout depends on the toolkit are left to toolkit/toolkit.c.
 */
#ifndef CUDART_STANDIN_H
#define CUDART_STANDIN_H

#include <stddef.h>

#include "protocol.h"

typedef uintptr_t Stream;
typedef uintptr_t EventHandle;

typedef struct {
    uint32_t x, y, z;
} Sizes;

typedef struct {
    size_t width, height, depth;
} Extent;

typedef struct {
    void *pointer;
    size_t pitch, width, height;
} PitchedPointer;

/** The bytes that go with a request, and the room for those that come back. */
typedef struct {
    const void *payload;
    void *data;
    size_t data_capacity;
} Parcel;

/** @name connection.c */
/**@{*/
/** Sends the request of the runtime function `name`, and makes a failure the thread's last error.
 * It notes the caller's frames unless the request has some. `parcel` may be NULL. */
Reply standin_exchange(const char *name, Request *request, const Parcel *parcel);
/** Fills in the request's name, thread and frames. standin_exchange() starts with this. */
void standin_sign(const char *name, Request *request);
/** Sends a signed request at once, past the queue of host functions. */
Reply standin_send(Request *request, const Parcel *parcel);
void standin_set_role(Role role);
bool standin_device_lags(void);
bool standin_is_program_code(uintptr_t address);
/** Like standin_exchange(), for a request with no parcel. `value`, unless NULL, gets the reply's
 * first. */
CudaError standin_call(const char *name, Request request, uint64_t *value);
/** CUDA_OK, unless a kernel has faulted. */
CudaError standin_status(const char *name);
/** Returns `error`, and tells `lab` the reason. */
CudaError standin_fail(const char *name, CudaError error, const char *reason);
/** Ends the run: `what` cannot be simulated. */
_Noreturn void standin_refuse(const char *what);
void standin_note_frames(uint32_t frames[FRAME_LIMIT]);
/** False in a forked child, and in the middle of an exchange. */
bool standin_can_call(void);
/** The calling thread's last error; `clear` resets it. */
CudaError standin_last_error(bool clear);
/** Zeroed memory that is never NULL. */
void *standin_allocate(size_t size);
/**@}*/

/** @name device.c */
/**@{*/
CudaError standin_check_device(const char *name, int device);
/**@}*/

/** @name faults.c */
/**@{*/
void standin_catch_faults(void);
_Noreturn void standin_die_of(int number);
/**@}*/

/** @name rehearsal.c */
/**@{*/
void standin_begin_rehearsal(void);
/**@}*/

/** @name courtesy.c
 * They stand round each call to the model. */
/**@{*/
void standin_begin_call(Call call, Role role);
void standin_end_call(void);
/**@}*/

/** @name host_functions.c */
/**@{*/
/** One of the two is set. */
typedef struct {
    void (*plain)(void *argument);
    void (*with_status)(Stream stream, CudaError status, void *argument);
    void *argument;
} HostFunction;

bool standin_has_host_functions(void);
void standin_add_host_function(const Request *request, HostFunction function);
/** Queues the request, or waits, if it must follow a host function that has not ended. True if the
 * call is answered thereby, with `error`; false if the request is still to be sent. */
bool standin_meet_queue(const Request *request, const void *payload, CudaError *error);
/**@}*/

/** @name protection.c */
/**@{*/
void standin_replace_protections(uint32_t count, void (*receive)(void *bytes, size_t size));
void standin_change_protections(uint64_t count, void (*receive)(void *bytes, size_t size));
bool standin_is_protected(const void *memory, size_t size);
/** Edges are open from the first pause to its resume. */
void standin_pause_edges(void);
void standin_resume_edges(void);
void standin_protect(uint64_t address, uint64_t size, HostAccess access);
/** Maps `size` bytes of the shared file, from the page at `offset`, so that they hold `address`. */
void standin_map(uint64_t address, uint64_t offset, uint64_t size, HostAccess access);
void standin_unmap(uint64_t address, uint64_t size);
/**@}*/

/** @name registry.c */
/**@{*/
typedef struct {
    uint32_t number;
    uint32_t parameter_count;
    uint32_t *parameter_sizes;
} Kernel;

/** NULL unless `function` is a kernel. */
const Kernel *standin_find_kernel(const void *function);
/** False unless `symbol` is a `__device__`, `__constant__` or `__managed__` variable. */
bool standin_find_variable(const void *symbol, uint64_t *address, uint64_t *size);
/**@}*/

/** @name launches.c */
/**@{*/
CudaError standin_launch(const char *name, const void *function, Sizes grid, Sizes block,
                         void **arguments, size_t shared_bytes, Stream stream, uint32_t traits);
/** Fills `values` as CALL_DESCRIBE_KERNEL does. */
CudaError standin_describe_kernel(const char *name, const void *function, uint64_t values[3]);
/**@}*/

static inline void *as_pointer(uint64_t address) {
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): `lab` chose it.
}

#endif
