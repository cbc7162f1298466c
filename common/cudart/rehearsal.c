/** @file
 * A rehearsal is a run that may leave no trace. `lab` has filtered its system calls, and one that
 * would reach outside the process raises SIGSYS in place of being made. Here it is put into words.
 *
 * Opening a file to read it is harmless, unless it is a pipe or a terminal, whose bytes can be read
 * only once. A filter cannot see which it is. So a second filter stops every open, and the handler
 * looks, and makes the harmless ones itself with a password that the filter lets through.
 */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <ucontext.h>
#include <unistd.h>

#include "standin.h"

enum { PASSWORD = 0x6C61626F, MEMORY_DEVICES = 1 }; // /dev/null, /dev/zero and /dev/urandom.

#ifdef __x86_64__
enum { PLAIN_OPEN = SYS_open };

static long argument(const ucontext_t *context, uint32_t index) {
    static const int registers[] = {REG_RDI, REG_RSI, REG_RDX};
    return context->uc_mcontext.gregs[registers[index]];
}

static void set_result(ucontext_t *context, long result) {
    context->uc_mcontext.gregs[REG_RAX] = result;
}
#else
enum { PLAIN_OPEN = -1 };

static long argument(const ucontext_t *context, uint32_t index) {
    return (long)context->uc_mcontext.regs[index];
}

static void set_result(ucontext_t *context, long result) {
    context->uc_mcontext.regs[0] = (unsigned long)result;
}
#endif

static bool can_be_read_again(int folder, const char *path) {
    struct stat status;
    return fstatat(folder, path, &status, 0) != 0 || S_ISREG(status.st_mode) ||
           S_ISDIR(status.st_mode) ||
           (S_ISCHR(status.st_mode) && major(status.st_rdev) == MEMORY_DEVICES);
}

/** Completes "the program ...". */
static const char *describe_call(int number) {
    switch (number) {
#ifdef __x86_64__
    case SYS_mkdir:
#endif
    case SYS_mkdirat: return "makes a folder";
#ifdef __x86_64__
    case SYS_unlink:
    case SYS_rmdir:
    case SYS_rename:
#endif
    case SYS_renameat2:
    case SYS_unlinkat: return "moves or removes a file";
#ifdef __x86_64__
    case SYS_fork:
    case SYS_vfork:
#endif
    case SYS_clone: return "starts another process";
    case SYS_socket: return "opens a socket";
    default: return EFFECT_IN_GENERAL;
    }
}

static void on_stopped_call(int number, siginfo_t *information, void *context) {
    const int saved_errno = errno;
    const int call = information->si_syscall;
    char words[300];
    if (call == SYS_openat || call == PLAIN_OPEN) {
        const uint32_t first = call == SYS_openat;
        const int folder = first ? (int)argument(context, 0) : AT_FDCWD;
        const char *path = as_pointer((uint64_t)argument(context, first));
        const long flags = argument(context, first + 1);
        const bool only_reads = !(flags & (O_ACCMODE | O_CREAT | O_TRUNC));
        if (only_reads && can_be_read_again(folder, path)) {
            const long opened = syscall(SYS_openat, folder, path, flags, 0, 0, PASSWORD);
            set_result(context, opened < 0 ? -errno : opened);
            errno = saved_errno;
            return;
        }
        snprintf(words, sizeof words, only_reads ? "reads the stream `%.200s`" : "writes `%.200s`",
                 path);
    } else {
        snprintf(words, sizeof words, "%s", describe_call(call));
    }
    Request request = {.call = CALL_EFFECT, .payload_size = strlen(words)};
    if (standin_can_call()) standin_exchange("", &request, &(Parcel){.payload = words});
    standin_die_of(number);
}

void standin_begin_rehearsal(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)PLAIN_OPEN, 0, 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[5])),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PASSWORD, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
    };
    const struct sigaction action = {.sa_sigaction = on_stopped_call,
                                     .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    const struct sock_fprog program = {sizeof rules / sizeof rules[0], rules};
    if (sigaction(SIGSYS, &action, NULL) != 0 ||
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
        standin_die_of(SIGSYS);
}
