#include "release/release.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"

/** Where a handout has files. One that has no manifest may have been worked in, or built. */
static const char *const student_places[] = {".clang-format",
                                             ".clangd",
                                             ".devcontainer",
                                             ".gitattributes",
                                             ".github/workflows/grade.yml",
                                             ".gitignore",
                                             "CHANGELOG.md",
                                             "CMakeLists.txt",
                                             "Doxyfile",
                                             "LICENSE",
                                             "README.md",
                                             "common",
                                             "docs",
                                             "handout.txt",
                                             "lab",
                                             "labs",
                                             "solutions",
                                             "tests/CMakeLists.txt",
                                             "tests/labs",
                                             "tests/run-bats",
                                             "tests/unit"};

char *starter_beside(const char *path) {
    if (!path_matches(path, "labs/[0-9][0-9]-*/*.cu")) return NULL;
    return format_string("%.*s.starter", (int)(path_name(path) - path), path);
}

bool release_add_file(Release *release, const char *root, const char *source, const char *path,
                      Text *problem) {
    char *whole = format_string("%s/%s", root, source);
    ReleaseFile file = {0};
    struct stat status;
    const bool exists = lstat(whole, &status) == 0;
    const bool is_plain = exists && S_ISREG(status.st_mode);
    const bool is_read = is_plain && file_read(whole, MOST_HANDOUT_FILE_BYTES, &file.contents);
    if (is_read) {
        file.path = copy_string(path);
        // A zip file may have lost its modes.
        file.is_executable = status.st_mode & S_IXUSR || equals(path, "lab");
        PUSH(*release, file);
    } else {
        text_printf(problem, "cannot read its %s: %s", source,
                    exists && !is_plain ? "it is not a plain file" : strerror(errno));
        text_free(&file.contents);
    }
    free(whole);
    return is_read;
}

/** Where to read `path` from, to free(). A lab's only `.cu` file may hold somebody's answer. */
static char *source_for(const PathList *list, const char *path) {
    char *starter = starter_beside(path);
    uint32_t answers = 0;
    for (uint32_t i = 0; starter && i < list->paths.count; i++) {
        char *other = starter_beside(list->paths.items[i]);
        answers += other && equals(other, starter);
        free(other);
    }
    if (answers == 1 && path_list_has(list, starter)) return starter;
    free(starter);
    return copy_string(path);
}

static bool add_files(Release *release, const char *root, const PathList *list, bool is_verbatim,
                      Text *problem) {
    bool is_read = true;
    for (uint32_t i = 0; is_read && i < list->paths.count; i++) {
        const char *path = list->paths.items[i];
        char *source = is_verbatim ? copy_string(path) : source_for(list, path);
        is_read = release_add_file(release, root, source, path, problem);
        free(source);
    }
    return is_read;
}

static bool read_listed(Release *release, const char *root, Text *problem) {
    char *path = format_string("%s/" MANIFEST_NAME, root);
    Manifest manifest = {0};
    PathList list = {0};
    bool is_read = manifest_read(&manifest, path, problem);
    for (uint32_t i = 0; i < manifest.rows.count; i++)
        if (!equals(manifest.rows.items[i].path, MANIFEST_NAME))
            path_list_add(&list, manifest.rows.items[i].path);
    is_read = is_read && add_files(release, root, &list, false, problem);
    for (uint32_t i = 0; is_read && i < release->count; i++) {
        const ReleaseFile *file = &release->items[i];
        is_read = manifest_has(&manifest, file->path, manifest_hash(&file->contents));
        if (!is_read)
            text_printf(problem,
                        "its %s is damaged, or was changed after the handout was made. Get a fresh "
                        "copy or, if the change was meant, delete its " MANIFEST_NAME,
                        file->path);
    }
    is_read = is_read && release_add_file(release, root, MANIFEST_NAME, MANIFEST_NAME, problem);
    path_list_free(&list);
    manifest_free(&manifest);
    free(path);
    return is_read;
}

bool release_read(Release *release, const char *root, ReleaseSelection selection, Text *problem) {
    if (selection == SELECT_LISTED) return read_listed(release, root, problem);
    PathList list = {0};
    if (selection != SELECT_STUDENTS) tree_list(root, "", &list);
    for (size_t i = 0; selection == SELECT_STUDENTS && i < COUNT_OF(student_places); i++)
        tree_list(root, student_places[i], &list);
    const bool is_read = add_files(release, root, &list, selection == SELECT_VERBATIM, problem);
    // A Mac puts these beside each file, and the build would compile them.
    release_drop(release, "**/._*");
    path_list_free(&list);
    return is_read;
}

static void file_free(ReleaseFile *file) {
    free(file->path);
    text_free(&file->contents);
}

void release_drop(Release *release, const char *patterns) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < release->count; i++) {
        if (path_matches(release->items[i].path, patterns))
            file_free(&release->items[i]);
        else
            release->items[kept++] = release->items[i];
    }
    release->count = kept;
}

const ReleaseFile *release_find(const Release *release, const char *path) {
    for (uint32_t i = 0; i < release->count; i++)
        if (equals(release->items[i].path, path)) return &release->items[i];
    return NULL;
}

void release_describe(const Release *release, Manifest *manifest) {
    for (const ReleaseFile *file = release->items; file < release->items + release->count; file++)
        if (!equals(file->path, MANIFEST_NAME))
            manifest_add(manifest, file->path, manifest_hash(&file->contents));
}

bool release_write(const Release *release, const char *root, Text *problem) {
    for (const ReleaseFile *file = release->items; file < release->items + release->count; file++)
        if (!tree_write(root, file->path, &file->contents, file->is_executable, problem))
            return false;
    return true;
}

void release_free(Release *release) {
    for (uint32_t i = 0; i < release->count; i++) file_free(&release->items[i]);
    free(release->items);
    *release = (Release){0};
}
