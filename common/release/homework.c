#include "release/homework.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"

const char *homework_folder(void) {
    static char *folder;
    const char *named = getenv(HOMEWORK_VARIABLE);
    if (!folder && named && *named) folder = realpath(named, NULL);
    return folder ? folder : named && *named ? named : NULL;
}

static bool has_in_labs(const char *top, const char *name, size_t length) {
    char *path = format_string("%s/labs/%.*s", top, (int)length, name);
    const bool exists = length && access(path, F_OK) == 0;
    free(path);
    return exists;
}

const char *top_of(const char *root, const char *inside) {
    const char *homework = homework_folder();
    if (!homework || !(starts_with(inside, "labs/") || starts_with(inside, "solutions/")))
        return root;
    const char *name = strchr(inside, '/') + 1;
    return has_in_labs(homework, name, strcspn(name, "/")) ? homework : root;
}

char *place_of(const char *root, const char *inside) {
    return format_string("%s/%s", top_of(root, inside), inside);
}

bool is_lab_folder_name(const char *name) {
    return isdigit((uint8_t)name[0]) && isdigit((uint8_t)name[1]) && name[2] == '-';
}

static bool lab_holds(const char *root, const char *name, const char *file) {
    char *inside = format_string("labs/%s/%s", name, file);
    char *path = place_of(root, inside);
    const bool holds = is_file(path);
    free(path);
    free(inside);
    return holds;
}

bool is_lab(const char *root, const char *name) {
    return is_lab_folder_name(name) &&
           (lab_holds(root, name, "check.c") || lab_holds(root, name, "lab.txt"));
}

static void list_names(const char *top, PathList *names) {
    char *path = format_string("%s/labs", top);
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (entry->d_name[0] != '.') path_list_add(names, entry->d_name);
    if (folder) closedir(folder);
    free(path);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool add_lab(const char *root, const char *name, PathList *labs, Text *problem) {
    const char *before = labs->paths.count ? LAST(labs->paths) : "";
    if (strncmp(before, name, strlen("NN-")) == 0)
        text_printf(problem, "the labs %s and %s have one number; rename one", before, name);
    else if (lab_holds(root, name, "check.c") && lab_holds(root, name, "lab.txt"))
        text_printf(problem, "the lab %s has both a check.c and a lab.txt; keep one", name);
    else
        path_list_add(labs, name);
    return !problem->length;
}

bool list_labs(const char *root, PathList *names, Text *problem) {
    const char *homework = homework_folder();
    PathList all = {0};
    list_names(root, &all);
    if (homework) list_names(homework, &all);
    bool is_sound = !homework || has_in_labs(homework, ".", 1);
    if (!is_sound)
        text_printf(problem,
                    HOMEWORK_VARIABLE
                    " names %s, which has no labs/. `./lab new` makes a lab there",
                    homework);
    if (all.paths.count) qsort(all.paths.items, all.paths.count, sizeof(char *), compare_names);
    for (uint32_t i = 0; is_sound && i < all.paths.count; i++) {
        const char *name = all.paths.items[i];
        is_sound = i + 1 == all.paths.count || !equals(name, all.paths.items[i + 1]);
        if (!is_sound)
            text_printf(problem,
                        "both %s and %s have labs/%s. Rename one, or unset " HOMEWORK_VARIABLE,
                        root, homework, name);
        else if (is_lab(root, name))
            is_sound = add_lab(root, name, names, problem);
    }
    path_list_free(&all);
    return is_sound;
}

bool is_hidden_path(const char *path) {
    if (!starts_with(path, "labs/")) return false;
    const char *below = strchrnul(path + strlen("labs/"), '/');
    return equals(below, "/hidden") || starts_with(below, "/hidden/");
}
