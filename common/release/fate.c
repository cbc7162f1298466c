/** @file
 * Each file is held against the release, and against the manifests of what was handed out before.
 *
 *     here        in the release    a file for the student    any other file
 *     missing     any               add                       add
 *     unedited    changed or gone   replace or remove         replace or remove
 *     edited      unchanged         keep                      keep
 *     edited      changed           keep, and tell            replace, and tell
 *     edited      gone              keep                      remove, and tell
 *
 * Whatever is replaced or removed is backed up first, so no edit rests on a hash.
 *
 * With no manifest every file that differs counts as edited, but for an answer that equals its
 * starter. A lab that the release lacks is left whole, since a release may hold part of a course.
 */
#include "release/fate.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

static bool is_students_to_write(const char *path) {
    return path_matches(path, "labs/**.cu labs/**.cuh labs/**.cl") &&
           !path_matches(path, "labs/*/bench/**");
}

/** The build finds these by patterns, so one that is left over would be compiled. */
static bool would_be_built(const char *path) {
    return is_checker_path(path) ||
           (*path_name(path) != '.' &&
            path_matches(path, "common/**.[ch] tests/unit/*.c labs/*/bench/*.c"));
}

/** Whether the release has anything of that lab, that area of tests or that top folder. */
static bool covers(const Release *release, const char *path) {
    if (path_matches(path, "tests/labs/** tests/answers/**")) return false;
    const char *top_end = strchr(path, '/');
    if (!top_end) return false;
    const char *end = path_matches(path, "labs/*/** solutions/*/** tests/*/**")
                          ? strchr(top_end + 1, '/')
                          : top_end;
    for (uint32_t i = 0; i < release->count; i++)
        if (strncmp(release->items[i].path, path, (size_t)(end + 1 - path)) == 0) return true;
    return false;
}

static void add_if_obsolete(const Release *release, const char *path, PathList *paths) {
    if (!release_find(release, path) && covers(release, path) && !path_list_has(paths, path))
        path_list_add(paths, path);
}

static void add_matching(const Release *release, const char *patterns, PathList *paths) {
    for (uint32_t i = 0; i < release->count; i++) {
        const char *path = release->items[i].path;
        if (path_matches(path, patterns) && !equals(path, MANIFEST_NAME) &&
            !path_list_has(paths, path))
            path_list_add(paths, path);
    }
}

void fate_list_paths(const FateSetting *setting, PathList *paths) {
    static const char *const built_places[] = {"common", "labs", "tests/unit"};
    // The launcher finishes an update that is cut short. An answer is judged by its old starter.
    add_matching(setting->release, "lab", paths);
    add_matching(setting->release, "labs/*/*.cu", paths);
    for (uint32_t i = 0; i < setting->known->rows.count; i++)
        add_if_obsolete(setting->release, setting->known->rows.items[i].path, paths);
    PathList present = {0};
    for (size_t i = 0; i < COUNT_OF(built_places); i++)
        tree_list(setting->root, built_places[i], &present);
    for (uint32_t i = 0; i < present.paths.count; i++)
        if (would_be_built(present.paths.items[i]))
            add_if_obsolete(setting->release, present.paths.items[i], paths);
    path_list_free(&present);
    add_matching(setting->release, "**", paths);
}

/** Whether the file's folder can be written, or made. */
static bool can_change(const char *path, Text *problem) {
    char *folder = path_folder(path);
    struct stat status;
    bool can = true;
    if (lstat(folder, &status) != 0) {
        can = can_change(folder, problem);
    } else if (!is_folder(folder)) {
        text_printf(problem, "%s must be a folder. Move it away", folder);
        can = false;
    } else if (access(folder, W_OK | X_OK) != 0) {
        text_printf(problem, "cannot write in %s: %s", folder, strerror(errno));
        can = false;
    }
    free(folder);
    return can;
}

/** For a file that is here, and differs from `incoming`, which is NULL if the release has none. */
static FateKind weigh(const FateSetting *setting, const char *path, const ReleaseFile *incoming,
                      FileFate *fate) {
    char *starter = starter_beside(path);
    const ReleaseFile *new_starter = starter ? release_find(setting->release, starter) : NULL;
    const bool has_starter = starter && tree_read(setting->root, starter, &fate->old_starter);
    free(starter);
    fate->is_starter =
        incoming && new_starter && texts_equal(&incoming->contents, &new_starter->contents);
    // In a clone a known version may be an answer that was pushed. Only another answer replaces it.
    const bool is_known = manifest_has(setting->known, path, manifest_hash(&fate->contents)) &&
                          (!has_starter || (incoming && !fate->is_starter));
    fate->is_edited =
        !is_known && !(has_starter && texts_equal(&fate->contents, &fate->old_starter));
    if (!incoming)
        return fate->is_edited && is_students_to_write(path) ? FATE_KEEP_EDIT : FATE_REMOVE;
    if (!fate->is_edited) return FATE_REPLACE;
    const bool is_unchanged =
        has_starter && fate->is_starter
            ? texts_equal(&incoming->contents, &fate->old_starter)
            : manifest_has(setting->known, path, manifest_hash(&incoming->contents));
    if (is_students_to_write(path)) return is_unchanged ? FATE_NOTHING : FATE_KEEP_WORK;
    return is_unchanged ? FATE_KEEP_EDIT : FATE_REPLACE;
}

FileFate fate_of(const FateSetting *setting, const char *path, Text *problem) {
    const ReleaseFile *incoming = release_find(setting->release, path);
    char *whole = format_string("%s/%s", setting->root, path);
    FileFate fate = {FATE_NOTHING};
    struct stat status;
    if (lstat(whole, &status) != 0) {
        if (incoming) fate.kind = FATE_ADD;
    } else if (!is_file(whole)) {
        if (incoming) text_printf(problem, "%s must be a file. Move it away", whole);
        if (incoming) fate.kind = FATE_BLOCKED;
    } else if (!file_read(whole, MOST_HANDOUT_FILE_BYTES, &fate.contents)) {
        text_printf(problem, "cannot read %s: %s", whole, strerror(errno));
        fate.kind = FATE_BLOCKED;
    } else if (!incoming || !texts_equal(&fate.contents, &incoming->contents)) {
        fate.kind = weigh(setting, path, incoming, &fate);
    }
    const bool changes =
        fate.kind == FATE_ADD || fate.kind == FATE_REPLACE || fate.kind == FATE_REMOVE;
    if (changes && !can_change(whole, problem)) fate.kind = FATE_BLOCKED;
    free(whole);
    return fate;
}

void fate_free(FileFate *fate) {
    text_free(&fate->contents);
    text_free(&fate->old_starter);
}
