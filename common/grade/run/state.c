#include "grade/run/state.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SHARD_VERSION = 1 };

static const char *temporary_folder;
static pid_t owner;

static void remove_temporary_folder(void) {
    if (getpid() == owner) folder_remove(temporary_folder);
}

/** Never writes over a grades.csv or feedback that the instructor made by other means. */
static void claim_folder(const char *out) {
    static const char *const ours[] = {"grades.csv", "gradebook.csv", "index.html",
                                       "junit.xml",  "problems.txt",  "results.json",
                                       "feedback",   "feedback.zip",  "sources"};
    const char *state = keep("%s/state", out);
    for (size_t i = 0; i < COUNT_OF(ours) && !is_folder(state); i++)
        if (access(keep("%s/%s", out, ours[i]), F_OK) == 0)
            stop("%s already has a %s that `lab grade` did not write; choose another --out", out,
                 ours[i]);
    make_folder_or_stop(keep_owned(path_folder(out)));
    // Marks are private.
    if (mkdir(out, 0700) != 0 && errno != EEXIST) stop("cannot make %s: %s", out, strerror(errno));
    make_folder_or_stop(state);
}

/** The lock file names the temporary folder of the run that held it last. */
static void remove_abandoned_folder(int lock) {
    char path[4096] = {0};
    struct stat status;
    if (read(lock, path, sizeof path - 1) > 0 && starts_with(path_name(path), "lab-") &&
        lstat(keep("%s/lab-grade", path), &status) == 0 && status.st_uid == geteuid())
        folder_remove(path);
}

const char *state_open(const char *out, Shard shard) {
    claim_folder(out);
    const char *path = keep("%s/state/lock-%u-of-%u", out, shard.index, shard.count);
    const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0) stop("cannot write %s: %s", path, strerror(errno));
    // Some cluster file systems have no locks. Outcomes are safe without one; only work is
    // repeated.
    if (lockf(lock, F_TLOCK, 0) == 0)
        remove_abandoned_folder(lock);
    else if (errno == EAGAIN || errno == EACCES)
        stop("another `lab grade` is writing to %s", out);

    temporary_folder = keep_owned(folder_make_temporary());
    if (!temporary_folder) stop("cannot make a temporary folder: %s; set TMPDIR", strerror(errno));
    owner = getpid();
    atexit(remove_temporary_folder);
    write_or_stop(keep("%s/lab-grade", temporary_folder), "", 0);
    if (pwrite(lock, temporary_folder, strlen(temporary_folder) + 1, 0) < 0)
        stop("cannot write %s: %s", path, strerror(errno));
    return temporary_folder;
}

/** Changes with the submissions, the seed, the checkers and the compiler. */
static Digest plan_digest(const Grading *grading) {
    Digest digest = digest_string("");
    for (uint32_t i = 0; i < grading->jobs.count; i++) {
        const Digest pair[] = {digest, grading->jobs.items[i].key};
        digest = digest_bytes(pair, sizeof pair);
    }
    return digest;
}

static const char *shard_path(const Grading *grading, Shard shard) {
    return keep("%s/state/shards/%u-of-%u.json", grading->out, shard.index, shard.count);
}

void state_mark_shard_done(const Grading *grading, Shard shard) {
    const char *record = keep("{\"version\": %d, \"shards\": %u, \"plan\": \"%s\"}\n",
                              SHARD_VERSION, shard.count, plan_digest(grading).hex);
    write_or_stop(shard_path(grading, shard), record, strlen(record));
}

/** The number of shards in the array that wrote this file; 0 if it is no record of this plan. */
static uint32_t shard_count_in(const char *path, const Digest *plan) {
    json_t *record = json_load_file(path, 0, NULL);
    if (json_integer_value(json_object_get(record, "version")) > SHARD_VERSION)
        stop("%s was written by a newer workbook; update this one", path);
    const char *its_plan = json_string_value(json_object_get(record, "plan"));
    const json_int_t count = json_integer_value(json_object_get(record, "shards"));
    const bool current =
        its_plan && equals(its_plan, plan->hex) && count > 0 && count <= UINT16_MAX;
    json_decref(record);
    return current ? (uint32_t)count : 0;
}

static Strings missing_shards(const Grading *grading, const Digest *plan, uint32_t count) {
    Strings missing = {0};
    for (Shard shard = {1, count}; shard.index <= count; shard.index++)
        if (!shard_count_in(shard_path(grading, shard), plan))
            PUSH(missing, keep("%u/%u", shard.index, count));
    return missing;
}

void state_require_all_shards(const Grading *grading) {
    const Digest plan = plan_digest(grading);
    const char *folder = keep("%s/state/shards", grading->out);
    Strings names = {0};
    folder_names(folder, &names);
    const bool any_record = names.count > 0;
    // Arrays of several sizes may have been tried. One that is complete will do.
    Strings fewest = {0};
    uint32_t fewest_of = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        const uint32_t count = shard_count_in(keep("%s/%s", folder, names.items[i]), &plan);
        if (count == 0 || count == fewest_of) continue;
        const Strings missing = missing_shards(grading, &plan, count);
        const bool better = !fewest_of || missing.count < fewest.count;
        free(better ? fewest.items : missing.items);
        if (better) fewest = missing;
        if (better) fewest_of = count;
    }
    names_free(&names);
    if (!any_record) stop("nothing to merge: no shard has finished in %s", grading->out);
    if (!fewest_of)
        stop("the shards in %s were graded with other submissions, seed, labs, checkers or nvcc; "
             "run "
             "them again",
             grading->out);
    if (fewest.count)
        stop("missing shard%s %s. Run %s with --shard, then merge again; no marks were written",
             plural(fewest.count), strings_join(&fewest, ", "), fewest.count == 1 ? "it" : "each");
}
