#include "base/seccomp.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <stddef.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"

// nvcc runs on these two only.
#ifdef __x86_64__
#define ARCHITECTURE AUDIT_ARCH_X86_64
#else
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#endif

#define ALLOW SECCOMP_RET_ALLOW
#define KILL 0x80000000U // SECCOMP_RET_KILL_PROCESS, which older headers lack.
#define STOP SECCOMP_RET_TRAP
#define REFUSE(cause) (SECCOMP_RET_ERRNO | (cause))

// Calls that are newer than some headers have one number on every architecture.
enum {
    NUMBER_IO_URING_SETUP = 425,
    NUMBER_CLONE3 = 435,
    NUMBER_FACCESSAT2 = 439,
    X32_CALL_BIT = 0x40000000
};

typedef VECTOR(struct sock_filter) Filter;

static void emit(Filter *filter, uint16_t code, uint32_t operand, uint8_t skip_if_not) {
    PUSH(*filter, (struct sock_filter){code, 0, skip_if_not, operand});
}

static void load(Filter *filter, size_t offset) {
    emit(filter, BPF_LD | BPF_W | BPF_ABS, (uint32_t)offset, 0);
}

static void decide(Filter *filter, uint32_t action) {
    emit(filter, BPF_RET | BPF_K, action, 0);
}

/** Refuses calls in another convention, whose numbers mean something else. */
static Filter begin(void) {
    Filter filter = {0};
    load(&filter, offsetof(struct seccomp_data, arch));
    PUSH(filter, (struct sock_filter){BPF_JMP | BPF_JEQ | BPF_K, 1, 0, ARCHITECTURE});
    decide(&filter, KILL);
    load(&filter, offsetof(struct seccomp_data, nr));
    emit(&filter, BPF_JMP | BPF_JGE | BPF_K, X32_CALL_BIT, 1);
    decide(&filter, KILL);
    return filter;
}

static void on_call(Filter *filter, uint32_t call, uint32_t action) {
    emit(filter, BPF_JMP | BPF_JEQ | BPF_K, call, 1);
    decide(filter, action);
}

/** Decides a call when the low word of one argument, under `mask`, equals `value`. */
static void on_argument(Filter *filter, uint32_t call, uint32_t argument, uint32_t mask,
                        uint32_t value, uint32_t action) {
    emit(filter, BPF_JMP | BPF_JEQ | BPF_K, call, 5);
    load(filter, offsetof(struct seccomp_data, args) + argument * sizeof(uint64_t));
    emit(filter, BPF_ALU | BPF_AND | BPF_K, mask, 0);
    emit(filter, BPF_JMP | BPF_JEQ | BPF_K, value, 1);
    decide(filter, action);
    load(filter, offsetof(struct seccomp_data, nr));
}

static bool install(Filter *filter, uint32_t otherwise) {
    decide(filter, otherwise);
    const struct sock_fprog program = {(uint16_t)filter->count, filter->items};
    const bool is_installed = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                              prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
    free(filter->items);
    return is_installed;
}

bool forbid_sockets(void) {
    Filter filter = begin();
    on_call(&filter, SYS_socket, REFUSE(EACCES));
    on_call(&filter, NUMBER_IO_URING_SETUP, REFUSE(ENOSYS)); // It can open sockets too.
    return install(&filter, ALLOW);
}

// clang-format off
static const uint32_t harmless_calls[] = {
    // Starting and ending. A program that is exec'd stays under the filter.
    SYS_execve, SYS_exit, SYS_exit_group, SYS_set_tid_address, SYS_set_robust_list, SYS_prctl,
    // Its own memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_futex, SYS_mlock, SYS_munlock, SYS_membarrier,
    // Descriptors that it has, besides descriptor_calls.
    SYS_close, SYS_pipe2, SYS_ppoll, SYS_pselect6, SYS_fadvise64,
    // Looking at files.
    SYS_fstat, SYS_newfstatat, SYS_faccessat, NUMBER_FACCESSAT2, SYS_readlinkat, SYS_getcwd,
    SYS_chdir, SYS_getdents64, SYS_statfs, SYS_fstatfs,
    // Clocks, and its own signals.
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_nanosleep,
    SYS_clock_nanosleep, SYS_sched_yield, SYS_restart_syscall, SYS_rt_sigaction, SYS_rt_sigprocmask,
    SYS_rt_sigreturn, SYS_sigaltstack, SYS_setitimer,
    // Facts about itself and the machine.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_uname,
    SYS_sysinfo, SYS_getrusage, SYS_getrlimit, SYS_getrandom, SYS_sched_getaffinity, SYS_getcpu,
#ifdef SYS_rseq
    SYS_rseq,
#endif
#ifdef SYS_statx
    SYS_statx,
#endif
#ifdef __x86_64__
    SYS_arch_prctl, SYS_access, SYS_stat, SYS_lstat, SYS_readlink, SYS_pipe, SYS_poll,
    SYS_select, SYS_time, SYS_alarm, SYS_pause,
#endif
};

static const uint32_t descriptor_calls[] = {
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_write, SYS_writev, SYS_lseek, SYS_dup, SYS_dup3,
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg,
#ifdef __x86_64__
    SYS_dup2,
#endif
};
// clang-format on

bool allow_only_computing(const int32_t *kept_from, uint32_t count) {
    static const uint32_t descriptor_commands[] = {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD,
                                                   F_SETFD, F_GETFL,         F_SETFL};
    const uint32_t writing = O_ACCMODE | O_CREAT | O_TRUNC;
    const uint32_t self = (uint32_t)getpid();
    Filter filter = begin();
    for (size_t i = 0; i < COUNT_OF(descriptor_calls); i++) {
        for (uint32_t k = 0; k < count; k++)
            on_argument(&filter, descriptor_calls[i], 0, UINT32_MAX, (uint32_t)kept_from[k], STOP);
        on_call(&filter, descriptor_calls[i], ALLOW);
    }
    for (size_t i = 0; i < COUNT_OF(harmless_calls); i++)
        on_call(&filter, harmless_calls[i], ALLOW);
    on_argument(&filter, SYS_openat, 2, writing, O_RDONLY, ALLOW);
#ifdef SYS_open
    on_argument(&filter, SYS_open, 1, writing, O_RDONLY, ALLOW);
#endif
    for (size_t i = 0; i < COUNT_OF(descriptor_commands); i++)
        on_argument(&filter, SYS_fcntl, 1, UINT32_MAX, descriptor_commands[i], ALLOW);
    on_argument(&filter, SYS_kill, 0, UINT32_MAX, self, ALLOW);
    on_argument(&filter, SYS_tgkill, 0, UINT32_MAX, self, ALLOW);
    on_argument(&filter, SYS_prlimit64, 0, UINT32_MAX, 0, ALLOW);
    // A filter cannot read clone3's flags. Without that call, the C library makes threads by clone.
    on_argument(&filter, SYS_clone, 0, CLONE_THREAD, CLONE_THREAD, ALLOW);
    on_call(&filter, NUMBER_CLONE3, REFUSE(ENOSYS));
    on_call(&filter, SYS_ioctl, REFUSE(ENOTTY)); // The C library asks whether it has a terminal.
    return install(&filter, STOP);
}
