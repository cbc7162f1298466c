/** @file
 * What the stand-in for the CUDA runtime, inside the user's program, says to `lab`.
 *
 * Each runtime call is a Request and its payload down one pipe, then a Reply and its parts back up
 * another. Both ends come from one build, so the structures travel as they are.
 */
#ifndef CUDART_PROTOCOL_H
#define CUDART_PROTOCOL_H

#include <stdbool.h>
#include <stdint.h>

/** The descriptors that the program inherits. The last is the memory that both processes map. */
enum { REQUEST_DESCRIPTOR = 3, REPLY_DESCRIPTOR = 4, MEMORY_DESCRIPTOR = 5 };
enum { FIRST_FREE_DESCRIPTOR = 7 };

/** Every address that `lab` hands out lies here, where Linux puts nothing of the program's. */
#define DEVICE_BEGIN UINT64_C(0x110000000000)
#define DEVICE_END UINT64_C(0x400000000000)

static inline bool is_pageable(uint64_t address) {
    return address < DEVICE_BEGIN || address >= DEVICE_END;
}

/** The values of `cudaError_t` that the simulated runtime returns. */
typedef enum {
    CUDA_OK = 0,
    CUDA_INVALID_VALUE = 1,
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_INVALID_CONFIGURATION = 9,
    CUDA_INVALID_PITCH = 12,
    CUDA_INVALID_SYMBOL = 13,
    CUDA_INVALID_DIRECTION = 21,
    CUDA_MISSING_CONFIGURATION = 52,
    CUDA_INVALID_FUNCTION = 98,
    CUDA_INVALID_DEVICE = 101,
    CUDA_UNSUPPORTED_LIMIT = 215,
    CUDA_INVALID_HANDLE = 400,
    CUDA_NOT_READY = 600,
    CUDA_ILLEGAL_ADDRESS = 700,
    CUDA_ASSERTED = 710,
    CUDA_ALREADY_REGISTERED = 712,
    CUDA_NOT_REGISTERED = 713,
    CUDA_MISALIGNED = 716,
    CUDA_LAUNCH_FAILED = 719,
    CUDA_COOPERATIVE_TOO_LARGE = 720,
    CUDA_NOT_PERMITTED = 800,
} CudaError;

/** What a request asks for, with the member of Request that it fills in and the reply's values. */
typedef enum {
    CALL_START,           ///< Before `main`. Gives whether it is a rehearsal, and the device lags.
    CALL_EFFECT,          ///< The payload says what a rehearsal was about to do. No reply comes.
    CALL_STATUS,          ///< Only whether the device has faulted.
    CALL_FAIL,            ///< `number` is an error that the stand-in found; the payload says why.
    CALL_REFUSE,          ///< The payload names what cannot be simulated. No reply comes.
    CALL_FAULT,           ///< `fault`. Gives a FaultAnswer and the page's access.
    CALL_ATTRIBUTE,       ///< `number` is a `cudaDeviceAttr`. Gives its value.
    CALL_MEMORY_INFO,     ///< Gives free and total bytes.
    CALL_DEVICE_WAIT,     ///< Waits for every stream.
    CALL_DEVICE_RESET,    ///< Frees everything.
    CALL_ALLOCATE,        ///< `memory`. Gives the address, and its offset in the shared file.
    CALL_FREE,            ///< `memory`. Gives the size to unmap.
    CALL_LOCATE,          ///< `memory`. Gives the MemoryKind.
    CALL_REGISTER_HOST,   ///< `memory`.
    CALL_UNREGISTER_HOST, ///< `memory`.
    CALL_CHECK_COPY,      ///< `copy`: whether it is legal. Gives a CopyPlan.
    CALL_COPY,            ///< `copy`. Rows in pageable memory travel packed, as payload or data.
    CALL_FILL,            ///< `copy`, of which `from.address` is the byte.
    CALL_FIND_VARIABLE,   ///< Unit `number`, name in the payload. Gives address, offset and size.
    CALL_FIND_KERNEL,     ///< Likewise. Gives its number; the data are its parameters' sizes.
    CALL_DESCRIBE_KERNEL, ///< `launch`. Gives static and dynamic shared bytes, and most threads.
    CALL_ALLOW_SHARED,    ///< `launch`: raises the kernel's bound on dynamic shared memory.
    CALL_OCCUPANCY,       ///< `launch`. Gives the blocks that a multiprocessor holds.
    CALL_LAUNCH,          ///< `launch`; the payload is the arguments, packed.
    CALL_STREAM_CREATE,   ///< `number` is its flags. Gives the handle.
    CALL_STREAM_DESTROY,
    CALL_STREAM_FLAGS, ///< Gives them.
    CALL_STREAM_WAIT,
    CALL_STREAM_QUERY,
    CALL_STREAM_MARK,       ///< Work that only takes its place in the stream, such as a prefetch.
    CALL_STREAM_WAIT_EVENT, ///< `events[0]`, like those below.
    CALL_EVENT_CREATE,      ///< `number` is its flags. Gives the handle.
    CALL_EVENT_DESTROY,
    CALL_EVENT_RECORD,
    CALL_EVENT_WAIT,
    CALL_EVENT_QUERY,
    CALL_EVENT_ELAPSED,  ///< `events`. Gives virtual nanoseconds, signed.
    CALL_FUNCTION_ADD,   ///< A host function is queued. Only checks the stream.
    CALL_FUNCTION_BEGIN, ///< It takes its place in the stream, and is about to be called.
    CALL_FUNCTION_END,
    CALL_COUNT
} Call;

typedef enum {
    MEMORY_PAGEABLE,
    MEMORY_PINNED,
    MEMORY_DEVICE,
    MEMORY_MANAGED,
    MEMORY_KIND_COUNT
} MemoryKind; // The values of `cudaMemoryType`.

typedef enum {
    COPY_HOST_TO_HOST,
    COPY_HOST_TO_DEVICE,
    COPY_DEVICE_TO_HOST,
    COPY_DEVICE_TO_DEVICE,
    COPY_INFERRED,
} CopyDirection; // The values of `cudaMemcpyKind`.

/** The values are bits of a set. */
typedef enum {
    PLAN_SENDS = 1,    ///< The source is pageable memory.
    PLAN_RECEIVES = 2, ///< The destination is.
    PLAN_BLOCKS = 4,   ///< The host waits for the copy, even if it asked not to.
} CopyPlan;

/** On whose behalf a request is made. */
typedef enum {
    ROLE_HOST,
    ROLE_QUEUE,    ///< The host asked for it earlier, behind a host function.
    ROLE_FUNCTION, ///< A host function, as part of its stream.
    ROLE_COUNT
} Role;

#define EFFECT_IN_GENERAL "makes a system call that may reach outside it"

enum { STREAM_DEFAULT = 0, STREAM_LEGACY = 1, STREAM_PER_THREAD = 2 };
enum { STREAM_NON_BLOCKING = 1, EVENT_WITHOUT_TIMING = 2 };

typedef struct {
    uint64_t address;
    uint64_t size;
    uint32_t kind; ///< A MemoryKind.
    uint32_t in_stream;
} MemoryRequest;

typedef struct {
    uint64_t address;
    uint64_t row_pitch;
    uint64_t slice_pitch;
} CopySide;

typedef struct {
    CopySide to;
    CopySide from;
    uint64_t width; ///< In bytes.
    uint64_t height;
    uint64_t depth;
    uint32_t direction; ///< A CopyDirection.
    uint32_t is_async;
    uint64_t done; ///< The bytes that earlier pieces have moved.
} CopyRequest;

/** The most of a copy that one request moves to or from pageable memory. With its header, it fills
 * a pipe of 256 KiB. */
enum { PIECE_BYTES = 248 << 10 };

/** The values are bits of a set. */
typedef enum {
    LAUNCH_IS_COOPERATIVE = 1,
    LAUNCH_MAY_START_EARLY = 2, ///< Before the kernel ahead of it in the stream has ended.
} LaunchTrait;

typedef struct {
    uint32_t kernel;
    uint32_t traits; ///< A set of LaunchTrait.
    uint32_t grid[3];
    uint32_t block[3];
    uint64_t shared_bytes;
} LaunchRequest;

typedef struct {
    uint64_t address;
    uint32_t signal;
    uint16_t is_write;
    uint16_t is_direct; ///< The program's own code made the access, not a library's copy.
} FaultRequest;

typedef enum {
    FAULT_IS_FATAL,
    FAULT_OPEN_PAGE, ///< Nothing on the page is in use: give it the access in the reply.
    FAULT_ALLOW_ONE, ///< Let one instruction through, then give the page that access again.
    FAULT_AT_EDGE,   ///< Likewise, with every edge open meanwhile.
} FaultAnswer;

enum { CALL_NAME_SIZE = 64, FRAME_LIMIT = 40 };

typedef struct {
    uint16_t call;   ///< A Call.
    uint16_t role;   ///< A Role.
    uint32_t thread; ///< Numbers the host's threads.
    uint64_t stream;
    uint64_t payload_size;
    union {
        uint64_t number;
        uint64_t events[2];
        MemoryRequest memory;
        CopyRequest copy;
        LaunchRequest launch;
        FaultRequest fault;
    };
    char name[CALL_NAME_SIZE];    ///< The runtime function: "cudaMemcpyAsync".
    uint32_t frames[FRAME_LIMIT]; ///< Code addresses in the program, innermost first; 0 ends them.
} Request;

typedef enum { ACCESS_NONE, ACCESS_READ, ACCESS_ANY } HostAccess;

/** Whole pages that pending work uses, and what the host may still do there unwatched. */
typedef struct {
    uint64_t address;
    uint64_t size;
    uint32_t access;  ///< A HostAccess.
    uint32_t is_edge; ///< Other things of the program's lie on them too.
} Protection;

enum { PROTECTION_LIMIT = 4096 };

/** Followed by the protections, the changes, the data and the output, in that order. The first two
 * are Protections: all of those on registered memory, and the new ones on memory that is shared. */
typedef struct {
    uint32_t error; ///< A CudaError.
    uint16_t replaces_protections;
    uint16_t protection_count;
    uint64_t change_count;
    uint64_t values[3];
    uint64_t data_size;
    uint64_t output_size; ///< What kernels have printed.
} Reply;

#endif
