#include "cli/location.h"

#include <stdlib.h>

#include "base/file.h"
#include "cli/complaint.h"
#include "release/update.h"

static const char *chosen_root;

static const char *root_from_launcher(void) {
    const char *root = getenv("LAB_ROOT");
    return root && *root ? root : NULL;
}

/** To free(). */
static char *beside_program(const char *relative) {
    char *program = realpath("/proc/self/exe", NULL);
    char *folder = path_folder(program ? program : "/");
    char *path = format_string("%s/%s", folder, relative);
    free(folder);
    free(program);
    return path;
}

const char *installed_workbook(void) {
    static char *installed;
    if (installed) return installed;
    char *path = beside_program("../share/cuda-atomics-workbook");
    if (is_workbook(path)) installed = realpath(path, NULL);
    free(path);
    return installed;
}

/** The workbook in whose build folder this program lies; NULL if there is none. */
static const char *built_in_workbook(void) {
    static char *home;
    if (home || installed_workbook()) return home;
    char *folder = beside_program(".");
    home = workbook_around(folder);
    free(folder);
    return home;
}

static const char *surrounding_workbook(void) {
    static char *around;
    if (!around) around = workbook_around(".");
    return around;
}

const char *workbook_find(void) {
    if (!chosen_root) chosen_root = root_from_launcher();
    if (!chosen_root) chosen_root = surrounding_workbook();
    if (!chosen_root) chosen_root = built_in_workbook();
    return chosen_root;
}

const char *workbook_root(void) {
    const char *root = workbook_find();
    if (!root)
        usage_error(
            "this folder is not in a workbook. Go into one, or make one with `lab init DIR`.");
    return root;
}

void workbook_use(const char *root) {
    chosen_root = root;
}

void require_usable_workbook(void) {
    const char *root = workbook_find();
    if (!root) return;
    if (update_is_unfinished(root))
        usage_error("an update of %s was cut short. `lab update --finish` completes it.", root);
    // The launcher builds the program from its own workbook. Running one that merely lies above the
    // current folder is left to the user, as it may be somebody else's.
    const char *home = installed_workbook() ? installed_workbook() : built_in_workbook();
    if (!root_from_launcher() && home && !equals(home, root) && !has_checkers_of(root, home))
        usage_error(
            "this workbook has other labs or checkers than this program. Use its own: %s/lab",
            root);
}
