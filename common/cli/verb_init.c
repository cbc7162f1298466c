/** @file
 * `lab init`: makes a new workbook.
 */
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/leftovers.h"
#include "check/rubric_forms.h"
#include "cli/verbs.h"
#include "cli/workbook.h"
#include "release/fresh.h"
#include "release/homework.h"
#include "report/screen.h"

/** A clone of an empty repository counts as empty. */
static void require_empty(const char *path) {
    DIR *folder = opendir(path);
    if (!folder) usage_error("cannot make a workbook in %s: %s", path, strerror(errno));
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (!has_word(". .. .git", entry->d_name))
            usage_error("%s is not empty. Name a new folder; `lab update` renews a workbook.",
                        path);
    closedir(folder);
}

/** Leaves an empty folder there, and returns whether it had to make one. */
static bool claim(const char *path) {
    char *parent = path_folder(path);
    const bool is_made = folder_make(parent) && mkdir(path, 0777) == 0;
    if (!is_made && errno != EEXIST)
        usage_error("cannot make the folder %s: %s", path, strerror(errno));
    free(parent);
    require_empty(path);
    return is_made;
}

/** Adds what follows from the lab's starter and its rubric. */
static bool complete_lab(Release *release, const CatalogEntry *entry, Text *problem) {
    Arena strings = {0};
    const char *source = arena_take(&strings, lab_source_path(entry, "labs"));
    const char *answer =
        arena_take(&strings, format_string("labs/%s/%s", entry->folder, path_name(source)));
    const char *starter = arena_take(&strings, starter_beside(answer));
    const char *notes = arena_take(&strings, format_string("labs/%s/README.md", entry->folder));
    const char *tests = arena_take(&strings, format_string("tests/labs/%.2s.bats", entry->folder));
    for (ReleaseFile *file = release->items; file < release->items + release->count; file++) {
        if (!equals(file->path, notes)) continue;
        Text filled = {0};
        rubric_into_notes(entry->lab, text_string(&file->contents), &filled);
        text_free(&file->contents);
        file->contents = filled;
    }
    if (!release_find(release, tests)) {
        PUSH(*release, (ReleaseFile){.path = copy_string(tests)});
        rubric_as_bats(entry, &LAST(*release).contents);
    }
    release_drop(release, answer);
    const bool is_read =
        release_add_file(release, top_of(workbook_root(), starter), starter, answer, problem);
    arena_free(&strings);
    return is_read;
}

static Release gather(bool with_solutions) {
    Release release = {0};
    Text problem = {0};
    bool is_read = release_gather(&release, workbook_root(), with_solutions, &problem);
    for (const CatalogEntry *entry = all_labs(); is_read && entry->folder; entry++)
        is_read = complete_lab(&release, entry, &problem);
    if (!is_read) usage_error("cannot copy %s: %s", workbook_root(), text_string(&problem));
    release_add_manifest(&release);
    return release;
}

static bool has_solutions(void) {
    for (const CatalogEntry *entry = all_labs(); entry->folder; entry++)
        if (lab_has_solution(entry)) return true;
    return false;
}

Status verb_init(const Options *options) {
    if (!options->operands.count) usage_error("init needs a folder, as in `lab init workbook`");
    const char *folder = options->operands.items[0];
    if (installed_workbook()) workbook_use(installed_workbook());
    if (!workbook_find())
        usage_error("cannot find share/cuda-atomics-workbook beside this program's folder");
    if (options->solutions && !has_solutions())
        usage_error("%s has no solutions.%s", workbook_root(),
                    installed_workbook() ? " -DWORKBOOK_INSTALL_SOLUTIONS=ON installs them." : "");

    Release release = gather(options->solutions);
    Text problem = {0};
    const bool is_new = claim(folder);
    if (is_new) remember_folder(folder);
    if (!release_write(&release, folder, &problem)) {
        if (is_new) folder_remove(folder);
        usage_error("%s", text_string(&problem));
    }
    forget_folder(folder);
    const Screen screen = screen_for(stdout);
    say(&screen, PLAIN, "Made a workbook in %s, %s solutions. Go there, and run `%s`.\n", folder,
        options->solutions ? "with" : "without", installed_workbook() ? "lab" : "./lab");
    release_free(&release);
    return STATUS_PASS;
}
