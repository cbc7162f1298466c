#include "program/execute.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/leftovers.h"
#include "base/process.h"
#include "base/seccomp.h"
#include "judge/vigil.h"
#include "program/request.h"

enum { CHUNK_BYTES = 1 << 16, POLL_MILLISECONDS = 20, GRACE_SECONDS = 2, INPUT_LIMIT = 1 << 30 };
typedef enum { PIPE_OUTPUT, PIPE_REQUESTS, PIPE_REPLIES, PIPE_START, PIPE_COUNT } Pipe;

typedef struct {
    const Execution *execution;
    Evidence *evidence;
    Runtime *runtime;
    pid_t child;
    int ours[PIPE_COUNT]; ///< -1 once closed.
    RequestReader reader;
    Text reply;
    size_t reply_sent;
    Feed feed;
    double deadline;
    bool is_overdue;
    bool is_over; ///< We end the program, so its exit status says nothing.
} Attendance;

static bool has_seccomp;

static void try_confining(void) {
    const pid_t child = fork();
    if (child == 0) _exit(!allow_only_computing(NULL, 0));
    int status = 1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    has_seccomp = status == 0;
}

bool can_confine(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, try_confining);
    return has_seccomp;
}

static bool is_inherited(const Input *input, int descriptor) {
    for (uint32_t i = 0; i < input->inherited.count; i++)
        if (input->inherited.items[i] == descriptor) return true;
    return false;
}

/** Returns only if the program could not be started. */
static void become(const Attendance *run, const Words *command, int theirs[PIPE_COUNT]) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // Host addresses show in findings, which should be the same each time. A sandbox may refuse.
    personality(ADDR_NO_RANDOMIZE);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    enum { START_DESCRIPTOR = MEMORY_DESCRIPTOR + 1 };
    int wanted[] = {[STDIN_FILENO] = run->feed.theirs,
                    [STDOUT_FILENO] = theirs[PIPE_OUTPUT],
                    [STDERR_FILENO] = theirs[PIPE_OUTPUT],
                    [REQUEST_DESCRIPTOR] = theirs[PIPE_REQUESTS],
                    [REPLY_DESCRIPTOR] = theirs[PIPE_REPLIES],
                    [MEMORY_DESCRIPTOR] = runtime_memory_file(run->runtime),
                    [START_DESCRIPTOR] = theirs[PIPE_START]};
    if (run->execution->drops_errors)
        wanted[STDERR_FILENO] = open("/dev/null", O_WRONLY | O_CLOEXEC);
    const int count = COUNT_OF(wanted);
    for (int i = 0; i < count; i++) wanted[i] = fcntl(wanted[i], F_DUPFD_CLOEXEC, count);
    for (int i = 0; i < count; i++) dup3(wanted[i], i, i == START_DESCRIPTOR ? O_CLOEXEC : 0);
    theirs[PIPE_START] = START_DESCRIPTOR;
    const Input *input = run->execution->input;
    for (int i = count; i < 1024; i++)
        if (!is_inherited(input, i)) close(i);
    if (run->execution->kind == RUN_REAL ||
        allow_only_computing(input->inherited.items, input->inherited.count))
        execv(command->items[0], (char *const *)command->items);
}

static void close_pipe(Attendance *run, Pipe which) {
    if (run->ours[which] >= 0) close(run->ours[which]);
    run->ours[which] = -1;
}

/** On false, errno says why. */
static bool start(Attendance *run) {
    int theirs[PIPE_COUNT];
    bool is_ready = run->feed.theirs >= 0;
    for (Pipe which = 0; which < PIPE_COUNT; which++) {
        int ends[2] = {-1, -1};
        is_ready &= pipe2(ends, O_CLOEXEC) == 0;
        const bool we_write = which == PIPE_REPLIES;
        run->ours[which] = ends[we_write];
        theirs[which] = ends[!we_write];
        if (which != PIPE_START) fcntl(run->ours[which], F_SETFL, O_NONBLOCK);
    }
    // A whole piece of a copy then passes in one turn. If the system refuses, it takes several.
    fcntl(run->ours[PIPE_REQUESTS], F_SETPIPE_SZ, PIECE_BYTES);
    fcntl(run->ours[PIPE_REPLIES], F_SETPIPE_SZ, PIECE_BYTES);
    Words command = {0};
    PUSH(command, run->execution->runtime.trial->build->host->executable);
    words_append(&command, &run->execution->arguments);
    PUSH(command, NULL);
    run->child = is_ready ? fork() : -1;
    if (run->child == 0) {
        become(run, &command, theirs);
        const int cause = errno;
        _exit(write(theirs[PIPE_START], &cause, sizeof cause) < 0 ? 126 : 127);
    }
    int cause = errno;
    free(command.items);
    for (Pipe which = 0; which < PIPE_COUNT; which++) close(theirs[which]);
    const bool has_started =
        run->child > 0 && read(run->ours[PIPE_START], &cause, sizeof cause) <= 0;
    if (!has_started && run->child > 0) waitpid(run->child, NULL, 0);
    errno = cause;
    return has_started;
}

/** The number of bytes read, 0 if there are none now. */
static size_t read_pipe(Attendance *run, Pipe which, char *chunk) {
    const ssize_t size = run->ours[which] < 0 ? -1 : read(run->ours[which], chunk, CHUNK_BYTES);
    if (size == 0) close_pipe(run, which);
    return size > 0 ? (size_t)size : 0;
}

static size_t write_pipe(Attendance *run, Pipe which, const char *bytes, size_t size) {
    const ssize_t sent = run->ours[which] < 0 ? 0 : write(run->ours[which], bytes, size);
    if (sent < 0 && errno == EPIPE) close_pipe(run, which);
    return sent > 0 ? (size_t)sent : 0;
}

/** False if there was none to take. */
static bool take_output(Attendance *run) {
    char chunk[CHUNK_BYTES];
    const size_t size = read_pipe(run, PIPE_OUTPUT, chunk);
    const Limits *limits = &run->execution->runtime.limits;
    Text *output = &run->evidence->output;
    const size_t room = limits->of[LIMIT_OUTPUT] - output->length;
    text_append_bytes(output, chunk, MIN(size, room));
    if (size <= room) return size > 0;
    char *message = limit_message(limits, LIMIT_OUTPUT);
    refusal_set(&run->evidence->refusal, REFUSAL_LIMIT, NULL, 0, "%s", message);
    free(message);
    run->is_over = true;
    return false;
}

static void take_requests(Attendance *run) {
    char chunk[CHUNK_BYTES];
    size_t size = read_pipe(run, PIPE_REQUESTS, chunk);
    for (const char *bytes = chunk; size && !run->is_over;) {
        RequestReader *reader = &run->reader;
        const RequestState state = request_read(reader, &bytes, &size);
        if (state == REQUEST_PARTIAL) return;
        // The stand-in sends nothing more until it has had its reply.
        if (state == REQUEST_MALFORMED || size || run->reply_sent < run->reply.length) {
            refusal_set(&run->evidence->refusal, REFUSAL_FEATURE, NULL, 0,
                        "the program wrote to descriptor %d, the pipe that stands in for the "
                        "driver",
                        REQUEST_DESCRIPTOR);
            run->is_over = true;
            return;
        }
        text_clear(&run->reply);
        run->reply_sent = 0;
        const double before = monotonic_seconds();
        run->is_over =
            !runtime_serve(run->runtime, &reader->request, &reader->payload, &run->reply);
        if (!run->is_overdue) run->deadline += monotonic_seconds() - before;
    }
}

/** True while the program is reading. */
static bool feed_input(Attendance *run) {
    const bool is_reading = feed_more(&run->feed);
    if (run->feed.sent <= INPUT_LIMIT) return is_reading;
    refusal_set(&run->evidence->refusal, REFUSAL_LIMIT, NULL, 0,
                "the program reads more than 1 GiB from a pipe");
    run->is_over = true;
    return false;
}

static void watch_clock(Attendance *run) {
    if (is_interrupted()) refusal_set_interrupted(&run->evidence->refusal);
    run->is_over |= is_interrupted() || vigil_is_needless(run->execution->runtime.trial->vigil);
    if (run->is_over) return;
    if (monotonic_seconds() < run->deadline) return;
    run->is_over = run->is_overdue;
    run->is_overdue = true;
    refusal_set(&run->evidence->refusal, REFUSAL_RESOURCE, NULL, 0,
                "the host code is still running after %" PRIu64
                " s; raise the limit with --max-host-seconds",
                run->execution->host_seconds);
    kill(run->child, SIGXCPU);
    run->deadline = monotonic_seconds() + GRACE_SECONDS;
}

/** It stays a zombie, so that its number still names its process group. */
static bool has_exited(pid_t child) {
    siginfo_t information = {0};
    return waitid(P_PID, (id_t)child, &information, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           information.si_pid != 0;
}

static void serve(Attendance *run) {
    run->deadline = monotonic_seconds() + (double)run->execution->host_seconds;
    while (!run->is_over) {
        const Text *reply = &run->reply;
        if (run->reply_sent < reply->length)
            run->reply_sent += write_pipe(run, PIPE_REPLIES, reply->data + run->reply_sent,
                                          reply->length - run->reply_sent);
        const bool is_reading = feed_input(run);
        const int *ours = run->ours;
        struct pollfd waiting[] = {
            {ours[PIPE_REQUESTS], POLLIN, 0},
            {ours[PIPE_OUTPUT], POLLIN, 0},
            {run->reply_sent < reply->length ? ours[PIPE_REPLIES] : -1, POLLOUT, 0}};
        // With its pipes closed, it is usually a moment from its end.
        poll(waiting, COUNT_OF(waiting),
             is_reading || ours[PIPE_REQUESTS] < 0 ? 1 : POLL_MILLISECONDS);
        if (waiting[1].revents) take_output(run);
        if (waiting[0].revents)
            take_requests(run);
        else if (has_exited(run->child))
            return;
        watch_clock(run);
    }
}

static void judge_end(Attendance *run, int status) {
    if (run->is_over || run->is_overdue) return;
    const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (number == SIGSYS && run->execution->kind == RUN_REHEARSAL) {
        run->evidence->effect.message = copy_string(EFFECT_IN_GENERAL);
    } else if (number == SIGSYS) {
        refusal_set(&run->evidence->refusal, REFUSAL_FEATURE, NULL, 0,
                    "the program made a system call that is forbidden here");
    } else if (number == SIGKILL || number == SIGXFSZ) {
        refusal_set(&run->evidence->refusal, REFUSAL_RESOURCE, NULL, 0,
                    "the program was killed, most likely for passing a limit of this machine's");
    } else {
        char *how = number ? format_string("is ended by signal %d (%s)", number, strsignal(number))
                           : format_string("exits with status %d", WEXITSTATUS(status));
        runtime_finish(run->runtime, status ? how : NULL);
        free(how);
    }
}

/** Returns as execute() does. */
static uint64_t run_once(const Execution *execution, Evidence *evidence, bool *missed_edges) {
    // A write to a pipe that the program has closed must fail, not kill us.
    sigset_t broken_pipe, before;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, &before);

    vigil_begin_run(execution->runtime.trial->vigil);
    RuntimeOptions options = execution->runtime;
    options.is_rehearsal = execution->kind == RUN_REHEARSAL;
    Attendance run = {.execution = execution,
                      .evidence = evidence,
                      .runtime = runtime_create(&options, evidence),
                      .feed = feed_open(execution->input)};
    if (run.runtime && start(&run)) {
        runtime_attach(run.runtime, run.child);
        serve(&run);
        // What a real run has started in the background is one of its effects, and goes on.
        if (run.is_over || run.is_overdue) kill(-run.child, SIGKILL);
        kill(run.child, SIGKILL);
        int status = 0;
        while (waitpid(run.child, &status, 0) < 0 && errno == EINTR) continue;
        while (take_output(&run)) continue;
        judge_end(&run, status);
    } else {
        text_printf(&evidence->problem, "cannot start the program: %s", strerror(errno));
    }
    if (run.runtime) {
        for (Pipe which = 0; which < PIPE_COUNT; which++) close_pipe(&run, which);
        *missed_edges = runtime_missed_edges(run.runtime);
        runtime_destroy(run.runtime);
    }
    text_free(&run.reader.payload);
    text_free(&run.reply);
    while (sigtimedwait(&broken_pipe, NULL, &(struct timespec){0}) > 0) continue;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return feed_close(&run.feed);
}

/** Rehearses again with the edges of registered memory watched, and keeps only the races. */
static void probe_edges(const Execution *execution, Evidence *evidence) {
    Execution probe = *execution;
    Trial trial = *execution->runtime.trial;
    trial.heat = NULL;
    trial.profile = NULL;
    trial.guide = NULL;
    trial.vigil = NULL;
    trial.is_plain = true;
    probe.runtime.trial = &trial;
    probe.runtime.observer = (Observer){0};
    probe.runtime.watches_edges = true;
    Evidence probed = {0};
    run_once(&probe, &probed, &(bool){false});
    for (uint32_t i = 0; i < probed.findings.count; i++) {
        Finding *finding = &probed.findings.items[i];
        if (!finding_is_race(finding->kind) || finding->severity != SEVERITY_ERROR) continue;
        findings_add(&evidence->findings, *finding);
        *finding = (Finding){0};
    }
    evidence_free(&probed);
}

uint64_t execute(const Execution *execution, Evidence *evidence) {
    const bool is_rehearsal = execution->kind == RUN_REHEARSAL;
    if (is_rehearsal && !can_confine()) {
        evidence->effect.message =
            copy_string("cannot be kept from changing things on this machine");
        return (uint64_t)execution->input->start;
    }
    bool missed_edges = false;
    uint64_t used = run_once(execution, evidence, &missed_edges);
    if (evidence->has_doubt && is_rehearsal && !execution->runtime.trial->profile) {
        Execution plain = *execution;
        Trial trial = *execution->runtime.trial;
        trial.is_plain = true;
        plain.runtime.trial = &trial;
        evidence_free(evidence);
        if (trial.heat) heat_free(trial.heat);
        used = execute(&plain, evidence);
        evidence->has_doubt = true;
        return used;
    }
    if (missed_edges && is_rehearsal && !findings_have_error(&evidence->findings))
        probe_edges(execution, evidence);
    return used;
}
