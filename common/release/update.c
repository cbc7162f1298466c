/** @file
 * An update cannot change all files at once, and a workbook that is half of each release may not
 * build. So it goes in three steps:
 *
 * 1. Look at every file, and stop if anything is in the way.
 * 2. Put the release, the old manifests and this very program in a folder, and rename that to
 *    `.lab/update`. While it is there, the launcher runs that program before anything else.
 * 3. Give each file its fate (fate.c), write the new manifests, and rename the folder away.
 *
 * Step 3 keeps no log. It decides each fate just before it acts, from the file as it is then, so it
 * can start again at any point, even after more edits. A backup is on the disk before its file
 * changes, and each attempt has its own folder of them.
 */
#include "release/update.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "release/fate.h"

#define PENDING ".lab/update"
#define DRAFT ".lab/update.part"
/** What the last update gave. The handout's own manifest lacks the labs of earlier handouts. */
#define RECORD ".lab/handout"

bool update_is_unfinished(const char *root) {
    char *path = format_string("%s/" PENDING, root);
    const bool is_there = is_folder(path);
    free(path);
    return is_there;
}

bool update_lock(const char *root, Text *problem) {
    char *folder = format_string("%s/.lab", root);
    char *path = format_string("%s/update.lock", folder);
    const int lock = folder_make(folder) ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666) : -1;
    // Some network file systems have no locks.
    if (lock >= 0)
        flock(lock, LOCK_EX);
    else
        text_printf(problem, "cannot write %s: %s", path, strerror(errno));
    free(path);
    free(folder);
    return lock >= 0;
}

void update_recall(const char *root, Manifest *known, Text *problem) {
    static const char *const names[] = {MANIFEST_NAME, RECORD};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *path = format_string("%s/%s", root, names[i]);
        Text cause = {0};
        if (is_file(path) && !manifest_read(known, path, &cause) && !problem->length)
            text_append(problem, text_string(&cause));
        text_free(&cause);
        free(path);
    }
}

/** Creating the folder, not looking for it, is what reserves it. */
static bool make_backup_folder(Update *update, Text *problem) {
    for (uint32_t number = 1; !update->backups; number++) {
        char *inside = format_string(".lab/backups/update-%u", number);
        char *path = format_string("%s/%s", update->root, inside);
        char *parent = path_folder(path);
        const bool has_parent = folder_make(parent);
        const bool is_made = has_parent && mkdir(path, 0777) == 0;
        const bool has_failed = !is_made && (!has_parent || errno != EEXIST);
        if (has_failed) text_printf(problem, "cannot make %s: %s", path, strerror(errno));
        if (is_made) update->backups = copy_string(inside);
        free(parent);
        free(path);
        free(inside);
        if (has_failed) return false;
    }
    return true;
}

static bool back_up(Update *update, const char *path, const char *ending, const Text *contents,
                    Text *problem) {
    if (!make_backup_folder(update, problem)) return false;
    char *copy = format_string("%s/%s%s", update->backups, path, ending);
    const bool is_written = tree_write(update->root, copy, contents, false, problem);
    free(copy);
    return is_written;
}

static void tell_of_copy(const Update *update, UpdateNews news, const char *path) {
    char *copy = format_string("%s/%s", update->backups, path);
    update->tell(news, path, copy);
    free(copy);
}

static bool keep_work(Update *update, const ReleaseFile *incoming, const FileFate *fate,
                      Text *problem) {
    const bool has_starter = fate->is_starter && fate->old_starter.length;
    if (!back_up(update, incoming->path, ".new", &incoming->contents, problem) ||
        (has_starter && !back_up(update, incoming->path, ".old", &fate->old_starter, problem)))
        return false;
    update->clashes += !fate->is_starter;
    tell_of_copy(update, has_starter ? NEWS_STARTER_CHANGED : NEWS_WORK_KEPT, incoming->path);
    return true;
}

static bool remove_file(const char *root, const char *path, Text *problem) {
    char *whole = format_string("%s/%s", root, path);
    const bool is_removed = unlink(whole) == 0;
    if (!is_removed) text_printf(problem, "cannot remove %s: %s", whole, strerror(errno));
    // Its folders go too, for as long as they are empty.
    do {
        *strrchr(whole, '/') = '\0';
    } while (strlen(whole) > strlen(root) && rmdir(whole) == 0);
    free(whole);
    return is_removed;
}

static bool change_file(Update *update, const FateSetting *setting, const char *path,
                        const FileFate *fate, Text *problem) {
    if (fate->kind != FATE_ADD && !back_up(update, path, "", &fate->contents, problem))
        return false;
    if (fate->is_edited && setting->known->rows.count)
        tell_of_copy(update, NEWS_EDIT_BACKED_UP, path);
    const bool is_added = fate->kind == FATE_ADD;
    if (is_program_lab_path(path) ||
        ((is_checker_path(path) || path_matches(path, "labs/*/*.h")) && !is_added))
        update->tell(NEWS_CHECKER_CHANGED, path, NULL);
    if (is_added && path_matches(path, "labs/[0-9][0-9]-*/check.c labs/[0-9][0-9]-*/lab.txt"))
        update->tell(NEWS_LAB_ADDED, path, NULL);
    update->added += fate->kind == FATE_ADD;
    update->replaced += fate->kind == FATE_REPLACE;
    update->removed += fate->kind == FATE_REMOVE;
    const ReleaseFile *incoming = release_find(setting->release, path);
    if (!incoming) return remove_file(update->root, path, problem);
    return tree_write(update->root, path, &incoming->contents, incoming->is_executable, problem);
}

static bool give_fate(Update *update, const FateSetting *setting, const char *path, Text *problem) {
    FileFate fate = fate_of(setting, path, problem);
    bool is_done = true;
    switch (fate.kind) {
    case FATE_NOTHING: break;
    case FATE_KEEP_EDIT: update->tell(NEWS_EDIT_KEPT, path, NULL); break;
    case FATE_KEEP_WORK:
        is_done = keep_work(update, release_find(setting->release, path), &fate, problem);
        break;
    case FATE_ADD:
    case FATE_REPLACE:
    case FATE_REMOVE: is_done = change_file(update, setting, path, &fate, problem); break;
    case FATE_BLOCKED: is_done = false; break;
    }
    fate_free(&fate);
    return is_done;
}

static bool write_manifest(const char *root, const char *inside, const Manifest *manifest,
                           Text *problem) {
    Text text = {0};
    manifest_print(manifest, &text);
    const bool is_written = tree_write(root, inside, &text, false, problem);
    text_free(&text);
    return is_written;
}

static bool write_manifests(const FateSetting *setting, const PathList *paths, Text *problem) {
    Manifest record = {0};
    release_describe(setting->release, &record);
    for (uint32_t i = 0; i < setting->known->rows.count; i++) {
        const ManifestRow *row = &setting->known->rows.items[i];
        if (!path_list_has(paths, row->path) && !manifest_has(&record, row->path, row->hash))
            manifest_add(&record, row->path, row->hash);
    }
    const ReleaseFile *own = release_find(setting->release, MANIFEST_NAME);
    const bool is_written =
        write_manifest(setting->root, RECORD, &record, problem) &&
        (!own || tree_write(setting->root, MANIFEST_NAME, &own->contents, false, problem));
    manifest_free(&record);
    return is_written;
}

static bool give_fates(Update *update, const FateSetting *setting, Text *problem) {
    PathList paths = {0};
    fate_list_paths(setting, &paths);
    bool is_done = true;
    for (uint32_t i = 0; is_done && i < paths.paths.count; i++)
        is_done = give_fate(update, setting, paths.paths.items[i], problem);
    is_done = is_done && write_manifests(setting, &paths, problem);
    path_list_free(&paths);
    return is_done;
}

static bool move_folder(const char *from, const char *to, Text *problem) {
    if (rename(from, to) == 0) return true;
    text_printf(problem, "cannot rename %s: %s", from, strerror(errno));
    return false;
}

bool update_finish(Update *update, Text *problem) {
    Arena strings = {0};
    const char *pending = arena_take(&strings, format_string("%s/" PENDING, update->root));
    const char *draft = arena_take(&strings, format_string("%s/" DRAFT, update->root));
    const char *files = arena_take(&strings, format_string("%s/files", pending));
    const char *list = arena_take(&strings, format_string("%s/known", pending));
    Release release = {0};
    Manifest known = {0};
    folder_remove(draft);
    const bool is_done =
        manifest_read(&known, list, problem) &&
        release_read(&release, files, SELECT_VERBATIM, problem) &&
        give_fates(update, &(FateSetting){update->root, &release, &known}, problem) &&
        move_folder(pending, draft, problem);
    folder_remove(draft);
    release_free(&release);
    manifest_free(&known);
    arena_free(&strings);
    return is_done;
}

static bool stage(const FateSetting *setting, Text *problem) {
    char *pending = format_string("%s/" PENDING, setting->root);
    char *draft = format_string("%s/" DRAFT, setting->root);
    char *files = format_string("%s/files", draft);
    Text program = {0};
    folder_remove(draft);
    const bool has_program = tree_read("/proc/self", "exe", &program);
    if (!has_program) text_printf(problem, "cannot read this program: %s", strerror(errno));
    const bool is_staged = has_program && release_write(setting->release, files, problem) &&
                           write_manifest(draft, "known", setting->known, problem) &&
                           tree_write(draft, "lab", &program, true, problem) &&
                           move_folder(draft, pending, problem);
    folder_remove(draft);
    text_free(&program);
    free(files);
    free(draft);
    free(pending);
    return is_staged;
}

static bool is_unobstructed(const FateSetting *setting, Text *problem) {
    PathList paths = {0};
    fate_list_paths(setting, &paths);
    bool is_clear = true;
    for (uint32_t i = 0; is_clear && i < paths.paths.count; i++) {
        FileFate fate = fate_of(setting, paths.paths.items[i], problem);
        is_clear = fate.kind != FATE_BLOCKED;
        fate_free(&fate);
    }
    path_list_free(&paths);
    return is_clear;
}

bool update_begin(Update *update, const Release *release, const Manifest *known, Text *problem) {
    const FateSetting setting = {update->root, release, known};
    return is_unobstructed(&setting, problem) && stage(&setting, problem) &&
           update_finish(update, problem);
}
