#include "grade/run/confinement.h"

#include <errno.h>
#include <pwd.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "grade/confine/confine.h"

// Distributions give no account a number in this range, and containers can still use it.
enum { FIRST_SPARE_USER = 61184, SPARE_USERS = 4096, TRIAL_SECONDS = 120 };

static const char *const system_paths[] = {"/usr",
                                           "/bin",
                                           "/sbin",
                                           "/lib",
                                           "/lib32",
                                           "/lib64",
                                           "/etc/ld.so.cache",
                                           "/etc/alternatives",
                                           "/etc/passwd",
                                           "/etc/group",
                                           "/etc/localtime",
                                           "/etc/nvcc.profile",
                                           "/nix/store",
                                           "/sys/devices/system/cpu"};

const char *confinement_name(ConfinementKind kind) {
    static const char *const names[] = {"bubblewrap", "user", "landlock", "user-only", "none"};
    return names[kind];
}

const char *confinement_description(ConfinementKind kind) {
    static const char *const descriptions[] = {
        "bubblewrap (its own view of files and processes, no network), with resource limits",
        "an unprivileged user under Landlock (only the tools readable, no network), with resource "
        "limits",
        "Landlock (only the tools readable, no network), with resource limits",
        "an unprivileged user (solutions and submissions closed to it, no network), with resource "
        "limits",
        "NONE but resource limits: submissions can read all that you can"};
    return descriptions[kind];
}

static bool changes_user(ConfinementKind kind) {
    return kind == CONFINEMENT_USER || kind == CONFINEMENT_USER_ONLY;
}

static bool is_link(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

/** Exposes a folder but for the secrets in it: a checkout may well be under /usr/src. */
static void expose(Confinement *confinement, const char *path) {
    if (equals(path, confinement->jobs_folder)) return;
    bool holds_secret = path_within(confinement->jobs_folder, path);
    for (uint32_t i = 0; i < confinement->secrets.count; i++) {
        if (equals(confinement->secrets.items[i], path)) return;
        holds_secret = holds_secret || path_within(confinement->secrets.items[i], path);
    }
    for (uint32_t i = 0; i < confinement->exposed.count; i++)
        if (path_within(path, confinement->exposed.items[i])) return;
    if (!holds_secret) {
        PUSH(confinement->exposed, path);
        return;
    }
    Strings names = {0};
    folder_names(path, &names);
    for (uint32_t i = 0; i < names.count; i++)
        expose(confinement, keep("%s/%s", path, names.items[i]));
    names_free(&names);
}

/** A tool in ~/bin must not open all of ~, nor one in /bin all of the machine. */
static void expose_tool(Confinement *confinement, const char *folder) {
    static const char *const parts[] = {"bin", "lib", "lib64", "libexec", "include"};
    const char *home = getenv("HOME");
    bool too_wide = equals(folder, "/") || ends_with(folder, "/.local") ||
                    (home && is_folder(home) && path_within(resolved(home), folder));
    for (uint32_t i = 0; i < confinement->secrets.count; i++)
        too_wide = too_wide || path_within(confinement->secrets.items[i], folder);
    if (!too_wide) expose(confinement, folder);
    for (size_t i = 0; too_wide && i < COUNT_OF(parts); i++) {
        const char *part = keep("%s/%s", equals(folder, "/") ? "" : folder, parts[i]);
        if (is_folder(part)) expose(confinement, part);
    }
}

static void list_exposed(Confinement *confinement) {
    const Kit *kit = confinement->kit;
    for (size_t i = 0; i < COUNT_OF(system_paths); i++) {
        if (access(system_paths[i], F_OK) != 0) continue;
        expose(confinement, system_paths[i]);
        if (is_link(system_paths[i])) expose(confinement, resolved(system_paths[i]));
    }
    for (uint32_t i = 0; i < kit->tool_folders.count; i++)
        expose_tool(confinement, kit->tool_folders.items[i]);
    for (uint32_t i = 0; i < confinement->readable.count; i++)
        expose(confinement, confinement->readable.items[i]);
    PUSH(confinement->exposed, kit->folder);
}

static void add_words(Strings *arguments, const char *const *words) {
    for (; *words; words++) PUSH(*arguments, *words);
}

#define ADD(arguments, ...) add_words(arguments, (const char *const[]){__VA_ARGS__, NULL})

static void add_bubblewrap(const Confinement *confinement, const char *folder, Strings *arguments) {
    ADD(arguments, confinement->bubblewrap, "--unshare-all", "--die-with-parent", "--cap-drop",
        "ALL", "--proc", "/proc", "--dev", "/dev");
    for (uint32_t i = 0; i < confinement->exposed.count; i++) {
        const char *path = confinement->exposed.items[i];
        char target[4096];
        const ssize_t length = readlink(path, target, sizeof target);
        if (length > 0)
            ADD(arguments, "--symlink", keep("%.*s", (int)length, target), path);
        else
            ADD(arguments, "--ro-bind", path, path);
    }
    ADD(arguments, "--bind", folder, folder, "--remount-ro", "/", "--chdir", folder, "--");
}

static void add_landlock(const Confinement *confinement, const char *folder, Strings *arguments) {
    for (uint32_t i = 0; i < confinement->exposed.count; i++)
        if (!is_link(confinement->exposed.items[i]))
            ADD(arguments, "--read", confinement->exposed.items[i]);
    ADD(arguments, "--read", "/proc", "--read", "/dev/urandom", "--write", "/dev/null", "--write",
        folder);
}

static uint32_t user_for(const Confinement *confinement, uint32_t slot) {
    const uint32_t user = FIRST_SPARE_USER + (confinement->first_user + slot) % SPARE_USERS;
    if (getpwuid(user)) stop("user %u has an account here, so it cannot run jobs; try again", user);
    return user;
}

ProcessResult confinement_run(const Confinement *confinement, const ConfinedRun *run,
                              Text *output) {
    const ConfinementKind kind = confinement->kind;
    const Kit *kit = confinement->kit;
    const char *scratch = keep("%s/scratch", run->folder);
    make_folder_or_stop(scratch);
    Strings arguments = {0};
    ADD(&arguments, keep("%s/bin/lab-confine", kit->folder), "--job", "--folder", run->folder,
        "--seconds", keep("%u", run->seconds), "--set", keep("HOME=%s", scratch), "--set",
        keep("TMPDIR=%s", scratch), "--set", "LAB_QUIET=1");
#ifndef __SANITIZE_ADDRESS__ // Its shadow memory takes terabytes of address space.
    ADD(&arguments, "--memory", keep("%u", confinement->memory_limit));
#endif
    for (uint32_t i = 0; i < kit->environment.count; i++)
        ADD(&arguments, "--set", kit->environment.items[i]);
    for (uint32_t i = 0; i < run->settings.count; i++)
        ADD(&arguments, "--set", run->settings.items[i]);
    if (kind != CONFINEMENT_BUBBLEWRAP && kind != CONFINEMENT_NONE)
        ADD(&arguments, "--isolate", "1");
    if (kind == CONFINEMENT_USER || kind == CONFINEMENT_LANDLOCK)
        add_landlock(confinement, run->folder, &arguments);
    const uint32_t user = changes_user(kind) ? user_for(confinement, run->slot) : 0;
    if (user) ADD(&arguments, "--user", keep("%u", user));
    ADD(&arguments, "--");
    if (kind == CONFINEMENT_BUBBLEWRAP) add_bubblewrap(confinement, run->folder, &arguments);
    for (uint32_t i = 0; i < run->command.count; i++) PUSH(arguments, run->command.items[i]);
    PUSH(arguments, NULL);

    ProcessResult result = {PROCESS_NOT_STARTED, 0};
    if (chmod(run->folder, 0700) != 0 ||
        (user && (chown(scratch, user, user) != 0 || chown(run->folder, user, user) != 0))) {
        result.code = errno;
    } else {
        result = process_run(&(Command){.arguments = arguments.items}, output);
        if (result.end == PROCESS_EXITED && result.code == CONFINE_TIMED_OUT)
            result.end = PROCESS_TIMED_OUT;
    }
    free(arguments.items);
    return result;
}

/** Runs the tools inside; the secrets are given as arguments where only their permissions hide
 * them. Returns what is wrong, or NULL. */
static const char *trial(const Confinement *confinement) {
    static const char script[] =
        "bats=$1 confine=$2; shift 2\n"
        "for secret; do\n"
        "    if [ -d \"$secret\" ] && [ -x \"$secret\" ] || [ -r \"$secret\" ]; then\n"
        "        open=\"$open '$secret'\"\n"
        "    fi\n"
        "done\n"
        "[ -z \"$open\" ] || { echo \"any user can read these; run: chmod o-rx$open\"; exit 1; }\n"
        "echo >\"$TMPDIR/empty.cpp\" && gcc -E \"$TMPDIR/empty.cpp\" >/dev/null &&\n"
        "    \"$LAB_NVCC\" --version >/dev/null && \"$bats\" --version >/dev/null &&\n"
        "    \"$confine\" /bin/true\n";
    ConfinedRun run = {keep("%s/trial", confinement->jobs_folder), .seconds = TRIAL_SECONDS};
    ADD(&run.command, "/bin/sh", "-c", script, "trial", confinement->kit->bats,
        keep("%s/bin/lab-confine", confinement->kit->folder));
    for (uint32_t i = 0;
         confinement->kind == CONFINEMENT_USER_ONLY && i < confinement->secrets.count; i++)
        PUSH(run.command, confinement->secrets.items[i]);
    Text output = {0};
    const ProcessResult result = confinement_run(confinement, &run, &output);
    free(run.command.items);
    folder_remove(run.folder);
    const char *said = trimmed(keep_owned(text_take(&output)));
    if (process_succeeded(result)) return NULL;
    if (result.end == PROCESS_NOT_STARTED)
        return keep("cannot run programs in %s (%s); set TMPDIR", confinement->kit->folder,
                    strerror(result.code));
    return *said ? said : "the tools do not run inside it";
}

static const char *obstacle(const Confinement *confinement) {
    if (confinement->kind == CONFINEMENT_BUBBLEWRAP && !confinement->bubblewrap)
        return "bwrap is not on PATH";
    if (changes_user(confinement->kind) && geteuid() != 0) return "only root can change user";
    return trial(confinement);
}

void confinement_choose(Confinement *confinement, ConfinementKind wanted) {
    list_exposed(confinement);
    const char *bubblewrap = keep_owned(process_find("bwrap"));
    confinement->bubblewrap = bubblewrap ? resolved(bubblewrap) : NULL;
    // Two graders on one machine should not share users either.
    confinement->first_user = (uint32_t)getpid() * 67;
    Text obstacles = {0};
    for (ConfinementKind kind = CONFINEMENT_BUBBLEWRAP; kind < CONFINEMENT_COUNT; kind++) {
        if (wanted == CONFINEMENT_COUNT ? kind == CONFINEMENT_NONE : kind != wanted) continue;
        confinement->kind = kind;
        const char *problem = obstacle(confinement);
        if (!problem) {
            text_free(&obstacles);
            return;
        }
        text_printf(&obstacles, "  %s: %s\n", confinement_name(kind), problem);
    }
    stop("cannot confine the submissions, so none was graded.\n%sInstall bubblewrap. If a tool "
         "needs "
         "files that are hidden from it, add --allow-read FOLDER.",
         keep_owned(text_take(&obstacles)));
}
