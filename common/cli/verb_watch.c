/** @file
 * `./lab watch`: checks on every save, and moves on after a pass.
 *
 * It polls the files' contents, because neither change events nor dates can be trusted on WSL and
 * NFS. Each check runs in a child process, so that a newer save can cut it short.
 */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/leftovers.h"
#include "cli/activity.h"
#include "cli/checking.h"
#include "cli/keyboard.h"
#include "cli/standing.h"
#include "cli/verbs.h"
#include "cli/workbook.h"

enum { IDLE_MILLISECONDS = 300, BUSY_MILLISECONDS = 100 };

typedef enum { TASK_CHECK, TASK_HINT, TASK_LIST } Task;

typedef struct {
    uint64_t handled;
    uint64_t latest; ///< A save counts once two looks agree, since editors write in stages.
} Fingerprints;

typedef struct {
    CheckRequest request; ///< Its lab is the one in hand.
    Screen screen;
    Fingerprints *files; ///< One for each lab.
    pid_t child;         ///< 0 while idle.
    Task task;
    char *scratch; ///< The child's TMPDIR, so that one cut short leaves nothing behind.
    bool is_over;
} Watcher;

static volatile sig_atomic_t signal_received;

static void note_signal(int number) {
    signal_received = number;
}

static void forget_child(Watcher *watch) {
    if (watch->scratch) folder_remove(watch->scratch);
    free(watch->scratch);
    watch->scratch = NULL;
    watch->child = 0;
}

static void cut_short(Watcher *watch) {
    if (!watch->child) return;
    kill(watch->child, SIGKILL);
    while (waitpid(watch->child, NULL, 0) < 0 && errno == EINTR) continue;
    forget_child(watch);
    if (terminal_is_ours()) fputs("\r\033[0m\033[K", stdout);
}

static Status do_task(const Watcher *watch) {
    const Options options = {.lab = watch->request.entry};
    if (watch->task == TASK_HINT) return verb_hint(&options);
    if (watch->task == TASK_LIST) return verb_list(&options);
    return check_and_report(&watch->request);
}

static void start(Watcher *watch, Task task) {
    cut_short(watch);
    watch->task = task;
    watch->scratch = folder_make_temporary();
    fflush(stdout);
    watch->child = fork();
    if (watch->child < 0) {
        keyboard_release();
        usage_error("cannot start a check: %s", strerror(errno));
    }
    if (watch->child) return;
    handle_ending_signals(SIG_DFL);
    if (watch->scratch) setenv("TMPDIR", watch->scratch, true);
    const Status status = do_task(watch);
    fflush(stdout);
    _Exit((int)status);
}

static void take_as_handled(Watcher *watch, const CatalogEntry *entry) {
    const uint64_t fingerprint = lab_fingerprint(entry);
    watch->files[entry - all_labs()] = (Fingerprints){fingerprint, fingerprint};
}

static void start_check(Watcher *watch, const CatalogEntry *entry) {
    cut_short(watch);
    watch->request.entry = entry;
    take_as_handled(watch, entry);
    const Progress progress = progress_load();
    show_progress(&watch->screen, &progress);
    free(progress.items);
    show_pointer(&watch->screen, "You are on", entry);
    say(&watch->screen, PLAIN, "\n");
    start(watch, TASK_CHECK);
}

static void start_afresh(Watcher *watch, const CatalogEntry *entry) {
    cut_short(watch);
    fputs(terminal_is_ours() ? "\033[H\033[2J" : "\n", stdout);
    start_check(watch, entry);
}

static void show_prompt(const Watcher *watch) {
    char *path = lab_source_path(watch->request.entry, "labs");
    say(&watch->screen, PLAIN, "\nWatching %s\n", path);
    if (keyboard_is_there())
        say(&watch->screen, DIM, "Enter: check now   h: hint   l: list   n: next lab   q: quit\n");
    free(path);
}

static void move_on(Watcher *watch) {
    const CatalogEntry *next = show_way_on(&watch->screen, watch->request.entry);
    watch->is_over = !next;
    if (!next) return;
    watch->request.entry = next;
    // A starter's findings would push the pass off the screen, so they wait for a save or a key.
    if (lab_is_untouched(next)) return;
    say(&watch->screen, PLAIN, "\n");
    take_as_handled(watch, next);
    start(watch, TASK_CHECK);
}

static void collect_child(Watcher *watch) {
    int status = 0;
    if (!watch->child || waitpid(watch->child, &status, WNOHANG) != watch->child) return;
    forget_child(watch);
    if (signal_received) return;
    if (WIFSIGNALED(status)) warning("the check was stopped: %s", strsignal(WTERMSIG(status)));
    const CatalogEntry *entry = watch->request.entry;
    const bool is_current = lab_fingerprint(entry) == watch->files[entry - all_labs()].handled;
    if (watch->task == TASK_CHECK && WIFEXITED(status) && WEXITSTATUS(status) == STATUS_PASS &&
        is_current && counts_as_progress(&watch->request))
        move_on(watch);
    if (!watch->child && !watch->is_over) show_prompt(watch);
}

/** Follows the student to whichever lab they save. If several change, the one in hand stays. */
static void look_for_saves(Watcher *watch) {
    const CatalogEntry *saved = NULL;
    for (uint32_t i = 0; all_labs()[i].folder; i++) {
        Fingerprints *file = &watch->files[i];
        const uint64_t now = lab_fingerprint(&all_labs()[i]);
        if (now == file->latest && now != file->handled) {
            file->handled = now;
            if (!saved || &all_labs()[i] == watch->request.entry) saved = &all_labs()[i];
        }
        file->latest = now;
    }
    if (saved) start_afresh(watch, saved);
}

static bool is_busy(const Watcher *watch) {
    for (uint32_t i = 0; all_labs()[i].folder; i++)
        if (watch->files[i].latest != watch->files[i].handled) return true;
    return watch->child != 0;
}

static void obey(Watcher *watch, char key) {
    const CatalogEntry *entry = watch->request.entry;
    if (key == 'q' || key == '\004') watch->is_over = true;
    if (key == '\n') start_afresh(watch, entry);
    if (key == 'n') start_afresh(watch, entry[1].folder ? entry + 1 : all_labs());
    if ((key == 'h' || key == 'l') && !watch->child) {
        say(&watch->screen, PLAIN, "\n");
        start(watch, key == 'h' ? TASK_HINT : TASK_LIST);
    }
}

Status verb_watch(const Options *options) {
    Watcher watch = {.request = check_request_from(options), .screen = screen_for(stdout)};
    CheckRequest *request = &watch.request;
    if (!request->entry) {
        const Progress progress = progress_load();
        request->entry = next_lab(&progress, NULL);
        free(progress.items);
    }
    if (!request->entry) return verb_none();
    char *path = lab_source_path(request->entry, "labs");
    guard_report_paths(&request->paths, path);
    free(path);

    size_t lab_count = 0;
    while (all_labs()[lab_count].folder) lab_count++;
    watch.files = allocate(lab_count, sizeof *watch.files);
    for (size_t i = 0; i < lab_count; i++) take_as_handled(&watch, &all_labs()[i]);
    signal(SIGCHLD, SIG_DFL);
    handle_ending_signals(note_signal);
    start_check(&watch, request->entry);
    while (!watch.is_over && !signal_received) {
        fflush(stdout);
        obey(&watch, keyboard_wait(is_busy(&watch) ? BUSY_MILLISECONDS : IDLE_MILLISECONDS));
        collect_child(&watch);
        if (!watch.is_over && !signal_received) look_for_saves(&watch);
    }
    cut_short(&watch);
    keyboard_release();
    free(watch.files);
    fflush(stdout);
    handle_ending_signals(SIG_DFL);
    if (signal_received) raise(signal_received);
    return STATUS_PASS;
}
