#include "grade/run/pool.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "grade/run/job.h"
#include "grade/run/outcome.h"

enum { SECONDS_BETWEEN_LINES = 10 };

typedef struct {
    pid_t process; ///< 0 while the slot is free.
    const GradingJob *job;
} PoolWorker;

typedef struct {
    const Grading *grading;
    const PoolSettings *settings;
    VECTOR(uint32_t) pending; ///< Indices into the grading's jobs.
    PoolWorker *workers;
    uint32_t started;
    uint32_t finished;
    double start_time;
    double last_line_time;
    sigset_t signals;
} Pool;

static bool is_settled(const Grading *grading, const GradingJob *job) {
    char *path = job_outcome_path(grading, job);
    RubricOutcome outcome;
    const bool loaded = outcome_load(&outcome, grading->course.labs.items[job->lab].lab, path);
    const bool settled = loaded && !outcome.provisional;
    outcome_free(&outcome);
    free(path);
    return settled;
}

/** One line that rewrites itself on a terminal; in a log, a line now and then. */
static void show_progress(Pool *pool) {
    const double now = monotonic_seconds();
    const bool live = isatty(STDERR_FILENO);
    const uint32_t left = pool->pending.count - pool->finished;
    if (!live && left && now - pool->last_line_time < SECONDS_BETWEEN_LINES) return;
    pool->last_line_time = now;
    fprintf(stderr, "%sGraded %u of %u", live ? "\r\033[K" : "", pool->finished,
            pool->pending.count);
    if (left && pool->finished >= pool->settings->workers) {
        const uint32_t seconds = (uint32_t)((now - pool->start_time) / pool->finished * left) + 1;
        fprintf(stderr, ", about %u:%02u to go", seconds / 60, seconds % 60);
    }
    if (!live || !left) fputc('\n', stderr);
}

static uint32_t seconds_for_next_job(const Pool *pool) {
    const uint32_t limit = pool->grading->course.time_limit;
    if (!pool->settings->time_budget) return limit;
    const double left = pool->settings->time_budget - (monotonic_seconds() - pool->start_time);
    return left < 1 ? 0 : MIN(limit, (uint32_t)left);
}

static void start_next(Pool *pool, uint32_t slot) {
    const GradingJob *job = &pool->grading->jobs.items[pool->pending.items[pool->started++]];
    const uint32_t seconds = seconds_for_next_job(pool);
    const pid_t grader = getpid();
    fflush(NULL);
    const pid_t process = fork();
    if (process < 0) stop("cannot start a job: %s; try fewer with --jobs", strerror(errno));
    pool->workers[slot] = (PoolWorker){process, job};
    if (process > 0) return;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != grader) _exit(EXIT_FAILURE);
    if (seconds)
        job_run(pool->grading, job, slot, seconds);
    else
        job_give_up(pool->grading, job, "the time for grading ran out before its turn");
    _exit(EXIT_SUCCESS);
}

static void collect_finished(Pool *pool) {
    for (uint32_t slot = 0; slot < pool->settings->workers; slot++) {
        PoolWorker *worker = &pool->workers[slot];
        int status = 0;
        if (!worker->process || waitpid(worker->process, &status, WNOHANG) <= 0) continue;
        if (status != 0) job_give_up(pool->grading, worker->job, "the grader failed on this file");
        worker->process = 0;
        pool->finished++;
        show_progress(pool);
    }
}

static _Noreturn void interrupt(const Pool *pool) {
    for (uint32_t slot = 0; slot < pool->settings->workers; slot++) {
        if (!pool->workers[slot].process) continue;
        kill(pool->workers[slot].process, SIGKILL);
        waitpid(pool->workers[slot].process, NULL, 0);
    }
    if (isatty(STDERR_FILENO)) fputc('\n', stderr);
    stop("interrupted after %u of %u files. The same command goes on from there.", pool->finished,
         pool->pending.count);
}

static void run_pending(Pool *pool) {
    sigset_t before;
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&pool->signals);
    sigaddset(&pool->signals, SIGCHLD);
    sigaddset(&pool->signals, SIGINT);
    sigaddset(&pool->signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &pool->signals, &before);
    pool->workers = allocate(pool->settings->workers, sizeof(PoolWorker));
    pool->start_time = pool->last_line_time = monotonic_seconds();
    show_progress(pool);
    while (pool->finished < pool->pending.count) {
        for (uint32_t slot = 0; slot < pool->settings->workers; slot++)
            if (!pool->workers[slot].process && pool->started < pool->pending.count)
                start_next(pool, slot);
        const int received = sigwaitinfo(&pool->signals, NULL);
        if (received == SIGINT || received == SIGTERM) interrupt(pool);
        collect_finished(pool);
    }
    free(pool->workers);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

void pool_run(Grading *grading, const PoolSettings *settings) {
    Pool pool = {.grading = grading, .settings = settings};
    uint32_t settled = 0;
    for (uint32_t i = settings->shard.index - 1; i < grading->jobs.count;
         i += settings->shard.count) {
        if (is_settled(grading, &grading->jobs.items[i]))
            settled++;
        else
            PUSH(pool.pending, i);
    }
    printf("Files: %u to grade, %u graded before\n", pool.pending.count, settled);
    if (pool.pending.count == 0) return;
    confinement_choose(&grading->confinement, settings->confinement);
    printf("Confinement: %s\n", confinement_description(grading->confinement.kind));
    run_pending(&pool);
    free(pool.pending.items);
}
