/** @file
 * The program's end of the pipes.
 */
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>
#include <unwind.h>

#include "standin.h"

/** In shared memory, so that a forked child can take its turn to say that it is one. */
static pthread_mutex_t *pipe_lock;
static bool is_forked;
static uintptr_t load_bias;
static uintptr_t program_end;
static atomic_uint thread_count;
static bool device_lags;

static _Thread_local uint32_t thread_number;
static _Thread_local Role thread_role;
static _Thread_local bool in_exchange;
static _Thread_local CudaError last_error;

static _Noreturn void lose_connection(void) {
    fputs("This program has lost its connection to `lab run`.\n", stderr);
    _exit(125);
}

static int find_program(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    load_bias = object->dlpi_addr;
    for (uint32_t i = 0; i < object->dlpi_phnum; i++) {
        const uintptr_t end =
            load_bias + object->dlpi_phdr[i].p_vaddr + object->dlpi_phdr[i].p_memsz;
        if (object->dlpi_phdr[i].p_type == PT_LOAD && end > program_end) program_end = end;
    }
    return 1; // The program itself comes first.
}

static void note_fork(void) {
    is_forked = true;
}

/** Runs before the program's own constructors, which may already call the runtime. */
__attribute__((constructor(101))) static void start(void) {
    pipe_lock = mmap(NULL, sizeof(pthread_mutex_t), PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pipe_lock == MAP_FAILED) lose_connection();
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutex_init(pipe_lock, &attributes);
    pthread_atfork(NULL, NULL, note_fork);
    dl_iterate_phdr(find_program, NULL);
    // As at a terminal, so that a crash does not take the last lines with it.
    setvbuf(stdout, NULL, _IOLBF, 0);
    standin_catch_faults();
    const Reply reply = standin_exchange("", &(Request){.call = CALL_START}, NULL);
    device_lags = reply.values[1];
    if (reply.values[0]) standin_begin_rehearsal();
}

/** In one call, so that `lab` wakes once. Not through writev(), which may be the program's own. */
static void send_request(const Request *request, const void *payload) {
    struct iovec parts[] = {{(void *)request, sizeof *request},
                            {(void *)payload, request->payload_size}};
    while (parts[0].iov_len || parts[1].iov_len) {
        const ssize_t sent = syscall(SYS_writev, REQUEST_DESCRIPTOR, parts, 2);
        if (sent < 0 && errno != EINTR) lose_connection();
        for (size_t i = 0, left = sent > 0 ? (size_t)sent : 0; left; i++) {
            const size_t taken = left < parts[i].iov_len ? left : parts[i].iov_len;
            parts[i] = (struct iovec){(char *)parts[i].iov_base + taken, parts[i].iov_len - taken};
            left -= taken;
        }
    }
}

static void receive_bytes(void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t received =
            syscall(SYS_read, REPLY_DESCRIPTOR, (char *)bytes + done, size - done);
        if (received == 0 || (received < 0 && errno != EINTR)) lose_connection();
        if (received > 0) done += (size_t)received;
    }
}

bool standin_is_program_code(uintptr_t address) {
    return address > load_bias && address < program_end;
}

typedef struct {
    uint32_t *frames;
    uint32_t count;
    uint32_t depth;
} FrameList;

static _Unwind_Reason_Code note_frame(struct _Unwind_Context *context, void *argument) {
    FrameList *list = argument;
    int is_exact = 0;
    const uintptr_t address = _Unwind_GetIPInfo(context, &is_exact);
    // A return address may already belong to the next line.
    if (standin_is_program_code(address))
        list->frames[list->count++] = (uint32_t)(address - load_bias - !is_exact);
    return list->count < FRAME_LIMIT && ++list->depth < 4 * FRAME_LIMIT ? _URC_NO_REASON
                                                                        : _URC_END_OF_STACK;
}

void standin_note_frames(uint32_t frames[FRAME_LIMIT]) {
    memset(frames, 0, FRAME_LIMIT * sizeof(uint32_t));
    _Unwind_Backtrace(note_frame, &(FrameList){.frames = frames});
}

bool standin_can_call(void) {
    return !is_forked && !in_exchange;
}

void standin_set_role(Role role) {
    thread_role = role;
}

bool standin_device_lags(void) {
    return device_lags;
}

void standin_sign(const char *name, Request *request) {
    if (!thread_number) thread_number = ++thread_count;
    request->thread = thread_number;
    memcpy(request->name, name, strnlen(name, CALL_NAME_SIZE - 1));
    if (!request->frames[0]) standin_note_frames(request->frames);
}

Reply standin_send(Request *request, const Parcel *parcel) {
    if (!parcel) parcel = &(const Parcel){0};
    request->role = (uint16_t)thread_role;
    standin_begin_call(request->call, thread_role);
    standin_pause_edges();
    in_exchange = true;
    pthread_mutex_lock(pipe_lock);
    send_request(request, parcel->payload);
    Reply reply;
    receive_bytes(&reply, sizeof reply);
    if (reply.protection_count > PROTECTION_LIMIT || reply.data_size > parcel->data_capacity)
        lose_connection();
    if (reply.replaces_protections)
        standin_replace_protections(reply.protection_count, receive_bytes);
    standin_change_protections(reply.change_count, receive_bytes);
    receive_bytes(parcel->data, reply.data_size);
    char *output = reply.output_size ? malloc(reply.output_size) : NULL;
    receive_bytes(output, reply.output_size);
    pthread_mutex_unlock(pipe_lock);
    in_exchange = false;
    standin_end_call();

    if (output) {
        fwrite(output, 1, reply.output_size, stdout);
        free(output);
    }
    standin_resume_edges();
    return reply;
}

Reply standin_exchange(const char *name, Request *request, const Parcel *parcel) {
    if (is_forked && request->call != CALL_REFUSE)
        standin_refuse("a CUDA call in a forked process");
    const int saved_errno = errno;
    standin_sign(name, request);
    CudaError error = CUDA_OK;
    const bool is_answered = thread_role == ROLE_HOST &&
                             standin_meet_queue(request, parcel ? parcel->payload : NULL, &error);
    const Reply reply = is_answered ? (Reply){.error = error} : standin_send(request, parcel);
    if (reply.error && reply.error != CUDA_NOT_READY) last_error = (CudaError)reply.error;
    errno = saved_errno;
    return reply;
}

CudaError standin_call(const char *name, Request request, uint64_t *value) {
    const Reply reply = standin_exchange(name, &request, NULL);
    if (value) *value = reply.values[0];
    return (CudaError)reply.error;
}

CudaError standin_status(const char *name) {
    return standin_call(name, (Request){.call = CALL_STATUS}, NULL);
}

CudaError standin_fail(const char *name, CudaError error, const char *reason) {
    Request request = {.call = CALL_FAIL, .number = error, .payload_size = strlen(reason)};
    return (CudaError)standin_exchange(name, &request, &(Parcel){.payload = reason}).error;
}

void standin_refuse(const char *what) {
    if (!is_forked) fflush(stdout);
    Request request = {.call = CALL_REFUSE, .payload_size = strlen(what)};
    standin_exchange("", &request, &(Parcel){.payload = what});
    lose_connection();
}

CudaError standin_last_error(bool clear) {
    const CudaError error = last_error;
    if (clear) last_error = CUDA_OK;
    return error;
}

void *standin_allocate(size_t size) {
    void *memory = calloc(size ? size : 1, 1);
    if (!memory) standin_refuse("a program that has used up the host's memory");
    return memory;
}
