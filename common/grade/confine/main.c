/** @file
 * Reads the options of `lab-confine`, gives up what they say, and starts the command.
 */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/seccomp.h"
#include "base/text.h"
#include "grade/confine/confine.h"

enum { LARGEST_FILE = 256 << 20, MOST_DESCRIPTORS = 1024, MOST_PROCESSES = 256 };

typedef struct {
    uint64_t seconds;
    uint64_t memory_mib; ///< 0 for no limit.
    uint64_t user;       ///< 0 to stay who we are.
    const char *folder;
    bool landlock;
    bool isolate; ///< No sockets and no capabilities. bubblewrap needs both, and sees to it itself.
    char **command;
} JobTerms;

_Noreturn void confine_fail(const char *what) {
    fprintf(stderr, "lab-confine: %s: %s\n", what, strerror(errno));
    _exit(CONFINE_FAILED);
}

static _Noreturn void usage(void) {
    errno = EINVAL;
    confine_fail("only ./lab grade runs this program");
}

static uint64_t number(const char *text) {
    uint64_t value = 0;
    if (!parse_unsigned(text, &value)) usage();
    return value;
}

/** Every option has one value. --read and --write are taken up later, by restrict_files(). */
static JobTerms read_options(char **options) {
    JobTerms job = {0};
    clearenv();
    for (; options[0] && options[1] && !equals(options[0], "--"); options += 2) {
        if (equals(options[0], "--seconds")) job.seconds = number(options[1]);
        if (equals(options[0], "--memory")) job.memory_mib = number(options[1]);
        if (equals(options[0], "--user")) job.user = number(options[1]);
        if (equals(options[0], "--isolate")) job.isolate = number(options[1]);
        if (equals(options[0], "--folder")) job.folder = options[1];
        if (equals(options[0], "--set")) putenv(options[1]);
        if (equals(options[0], "--read")) job.landlock = true;
    }
    if (!options[0] || !options[1] || !job.seconds || !job.folder) usage();
    job.command = options + 1;
    return job;
}

static void limit(int resource, uint64_t most) {
    struct rlimit current;
    if (getrlimit((unsigned)resource, &current) != 0) confine_fail("cannot read a limit");
    const rlim_t value = most < current.rlim_max ? most : current.rlim_max;
    if (setrlimit((unsigned)resource, &(struct rlimit){value, value}) != 0)
        confine_fail("cannot set a limit");
}

/** Whoever started the grader may have left files open, and Landlock does not govern those. */
static void close_inherited_descriptors(void) {
    DIR *open_files = opendir("/proc/self/fd");
    if (!open_files) confine_fail("/proc/self/fd");
    for (const struct dirent *entry = readdir(open_files); entry; entry = readdir(open_files)) {
        uint64_t descriptor = 0;
        if (parse_unsigned(entry->d_name, &descriptor) && descriptor > STDERR_FILENO)
            fcntl((int)descriptor, F_SETFD, FD_CLOEXEC);
    }
    closedir(open_files);
}

static void restrict_files(char **options) {
    const int rules = landlock_begin();
    for (; !equals(options[0], "--"); options += 2)
        if (equals(options[0], "--read") || equals(options[0], "--write"))
            landlock_allow(rules, options[1], equals(options[0], "--write"));
    landlock_enforce(rules);
}

static void become_user(uint32_t user) {
    // The limit counts all of a user's processes, so it suits only a user who has no others.
    limit(RLIMIT_NPROC, MOST_PROCESSES);
    if (setgroups(0, NULL) != 0 || setgid(user) != 0 || setuid(user) != 0)
        confine_fail("cannot become an unprivileged user");
}

static void drop_capabilities(void) {
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capset, &header, none) != 0) confine_fail("cannot drop capabilities");
}

static char **enter_job(char **options) {
    const JobTerms job = read_options(options);
    close_inherited_descriptors();
    supervise((uint32_t)job.seconds);
    umask(077);
    if (chdir(job.folder) != 0) confine_fail(job.folder);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_FSIZE, LARGEST_FILE);
    limit(RLIMIT_NOFILE, MOST_DESCRIPTORS);
    // Beyond the clock's limit, so that it matters only if the supervisor is gone.
    limit(RLIMIT_CPU, 2 * job.seconds + 10);
    if (job.memory_mib) limit(RLIMIT_AS, job.memory_mib << 20);
    if (job.isolate && !forbid_sockets()) confine_fail("cannot install a seccomp filter");
    if (job.landlock) restrict_files(options);
    if (job.user) become_user((uint32_t)job.user);
    if (job.isolate) drop_capabilities();
    return job.command;
}

int main(int count, char **arguments) {
    if (count < 2) usage();
    char **command = arguments + 1;
    if (equals(arguments[1], "--job"))
        command = enter_job(arguments + 2);
    else if (!allow_only_computing(NULL, 0))
        confine_fail("cannot install a seccomp filter");
    execv(command[0], command);
    confine_fail(command[0]);
}
