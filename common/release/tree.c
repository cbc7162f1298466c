#include "release/tree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "release/manifest.h"

bool is_workbook(const char *folder) {
    char *labs = format_string("%s/labs", folder);
    char *setup = format_string("%s/common/setup", folder);
    const bool has_both = is_folder(labs) && is_folder(setup);
    free(labs);
    free(setup);
    return has_both;
}

char *workbook_around(const char *folder) {
    char *place = realpath(folder, NULL);
    while (place && !is_workbook(place)) {
        char *parent = equals(place, "/") ? NULL : path_folder(place);
        free(place);
        place = parent;
    }
    return place;
}

void path_list_add(PathList *list, const char *path) {
    PUSH(list->paths, arena_string(&list->strings, path, strlen(path)));
}

bool path_list_has(const PathList *list, const char *path) {
    for (uint32_t i = 0; i < list->paths.count; i++)
        if (equals(list->paths.items[i], path)) return true;
    return false;
}

void path_list_free(PathList *list) {
    free(list->paths.items);
    arena_free(&list->strings);
    *list = (PathList){0};
}

void tree_list(const char *root, const char *inside, PathList *list) {
    char *path = format_string("%s/%s", root, inside);
    struct stat status;
    if (lstat(path, &status) == 0 && S_ISREG(status.st_mode)) path_list_add(list, inside);
    struct dirent **entries = NULL;
    const bool is_real_folder = lstat(path, &status) == 0 && S_ISDIR(status.st_mode);
    const int count = is_real_folder ? scandir(path, &entries, NULL, alphasort) : 0;
    for (int i = 0; i < count; i++) {
        char *below = format_string("%s%s%s", inside, *inside ? "/" : "", entries[i]->d_name);
        if (is_handout_path(below)) tree_list(root, below, list);
        free(below);
        free(entries[i]);
    }
    free(entries);
    free(path);
}

bool path_matches(const char *path, const char *patterns) {
    char *copy = copy_string(patterns);
    bool is_match = false;
    for (char *rest = copy; rest && !is_match;) {
        const char *pattern = strsep(&rest, " ");
        is_match =
            fnmatch(pattern, path, strstr(pattern, "**") ? 0 : FNM_PATHNAME | FNM_PERIOD) == 0;
    }
    free(copy);
    return is_match;
}

bool is_checker_path(const char *path) {
    return path_matches(path, "labs/[0-9][0-9]-*/check.c labs/[0-9][0-9]-*/check_*.c");
}

bool is_program_lab_path(const char *path) {
    return path_matches(path, "labs/[0-9][0-9]-*/lab.txt labs/[0-9][0-9]-*/cases/*/*");
}

static bool is_same_in(const char *root, const char *other_root, const char *path) {
    Text ours = {0};
    Text theirs = {0};
    const bool is_same = tree_read(root, path, &ours) && tree_read(other_root, path, &theirs) &&
                         texts_equal(&ours, &theirs);
    text_free(&ours);
    text_free(&theirs);
    return is_same;
}

bool has_checkers_of(const char *root, const char *home) {
    PathList list = {0};
    tree_list(home, "labs", &list);
    const uint32_t home_count = list.paths.count;
    tree_list(root, "labs", &list);
    bool are_same = true;
    for (uint32_t i = 0; are_same && i < list.paths.count; i++) {
        const char *path = list.paths.items[i];
        // A header that only the student has is no part of a checker.
        if (is_checker_path(path) || (i < home_count && ends_with(path, ".h")))
            are_same = is_same_in(root, home, path);
    }
    path_list_free(&list);
    return are_same;
}

bool tree_read(const char *root, const char *inside, Text *contents) {
    char *path = format_string("%s/%s", root, inside);
    const bool is_read = file_read(path, MOST_HANDOUT_FILE_BYTES, contents);
    const int cause = errno;
    free(path);
    errno = cause;
    return is_read;
}

static bool write_to_disk(const char *path, const Text *contents, mode_t mode) {
    unlink(path);
    const int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file) return false;
    const bool is_written =
        fwrite(text_string(contents), 1, contents->length, file) == contents->length &&
        fflush(file) == 0 && fsync(descriptor) == 0;
    return fclose(file) == 0 && is_written;
}

bool tree_write(const char *root, const char *inside, const Text *contents, bool is_executable,
                Text *problem) {
    char *path = format_string("%s/%s", root, inside);
    char *folder = path_folder(path);
    // The next attempt reuses the name, so that one cut short leaves nothing behind for long.
    char *draft = format_string("%s/.%s.part", folder, path_name(path));
    const bool is_written = folder_make(folder) &&
                            write_to_disk(draft, contents, is_executable ? 0777 : 0666) &&
                            rename(draft, path) == 0;
    if (!is_written) {
        text_printf(problem, "cannot write %s: %s", path, strerror(errno));
        unlink(draft);
    }
    free(draft);
    free(folder);
    free(path);
    return is_written;
}
