#include "grade/publish/student_copy.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "grade/course/code.h"
#include "grade/publish/redact.h"

enum { LARGEST_FILE = 16 * MIB };

/** Only these go in, so nothing else that an instructor keeps in the checkout can leak. */
static const char *const included[] = {".clang-format",
                                       ".clangd",
                                       ".devcontainer",
                                       ".gitattributes",
                                       ".github/workflows/grade.yml",
                                       ".gitignore",
                                       "CMakeLists.txt",
                                       "CMakePresets.json",
                                       "Doxyfile",
                                       "LICENSE",
                                       "README.md",
                                       "common",
                                       "docs",
                                       "lab",
                                       "labs",
                                       "tests/CMakeLists.txt",
                                       "tests/labs",
                                       "tests/run-bats",
                                       "tests/unit"};

/** What editors, merges and builds leave inside those. */
static const char *const leftovers[] = {
    "*~",     "#*",      "*.bak",  "*.orig", "*.rej", "*.old",   "*.save",
    "*.part", "*.patch", "*.diff", "*.cu.*", "*.ptx", "*.cubin", "*.o",
    "*.out",  "*.zip",   "*.gz",   "*.tar",  "build", "build-*", "course*.yml"};

typedef struct {
    Bundle *bundle;
    const Workbook *workbook;
    const char *prefix;
    Strings solutions; ///< The code of each, without comments or white space.
} StudentCopy;

static bool is_leftover(const char *name) {
    if (name[0] == '.') return !has_word(".starter .gitignore .clang-format .clangd", name);
    for (size_t i = 0; i < COUNT_OF(leftovers); i++)
        if (fnmatch(leftovers[i], name, 0) == 0) return true;
    return false;
}

static bool is_text(const Text *contents) {
    return strlen(text_string(contents)) == contents->length;
}

/** Whether a whole solution stands in the file, under whatever name and with whatever comments. */
static bool holds_a_solution(const StudentCopy *copy, const Text *contents) {
    char *code = code_bare(text_string(contents));
    bool found = false;
    for (uint32_t i = 0; i < copy->solutions.count; i++)
        found = found || strstr(code, copy->solutions.items[i]);
    free(code);
    return found;
}

/** The lab whose own folder holds this .cu; NULL for any other file. */
static const WorkbookLab *lab_of_source(const Workbook *workbook, const char *path) {
    for (uint32_t i = 0; i < workbook->labs.count; i++)
        if (fnmatch(keep("labs/%s/*.cu", workbook->labs.items[i].name), path, FNM_PATHNAME) == 0)
            return &workbook->labs.items[i];
    return NULL;
}

static void add_file(const StudentCopy *copy, const char *path, const char *source,
                     bool executable) {
    const WorkbookLab *lab = lab_of_source(copy->workbook, path);
    if (lab && !equals(path_name(path), lab->file)) {
        printf("Left out %s: it is not the lab's starter\n", path);
        return;
    }
    BundledFile file = {keep("%s%s", copy->prefix, path), .executable = executable};
    // The instructor may have worked the lab in place.
    read_or_stop(lab ? lab->starter : source, LARGEST_FILE, &file.contents);
    if (is_text(&file.contents)) redact(&file.contents, path);
    if (!holds_a_solution(copy, &file.contents)) {
        PUSH(*copy->bundle, file);
        return;
    }
    if (lab) stop("%s holds a whole solution; restore the unedited starter", lab->starter);
    printf("Left out %s: it holds a solution\n", path);
    text_free(&file.contents);
}

static void add_path(const StudentCopy *copy, const char *path) {
    const char *source = keep("%s/%s", copy->workbook->root, path);
    struct stat status;
    if (lstat(source, &status) != 0 || is_withheld(path)) return;
    if (S_ISREG(status.st_mode)) {
        add_file(copy, path, source, status.st_mode & S_IXUSR);
    } else if (S_ISDIR(status.st_mode)) {
        Strings names = {0};
        if (!folder_names(source, &names)) stop("cannot read %s", source);
        for (uint32_t i = 0; i < names.count; i++)
            if (!is_leftover(names.items[i])) add_path(copy, keep("%s/%s", path, names.items[i]));
        names_free(&names);
    } else {
        printf("Left out %s: it is a link or a special file\n", path);
    }
}

void student_copy_add(Bundle *bundle, const Workbook *workbook, const char *prefix) {
    StudentCopy copy = {bundle, workbook, prefix, {0}};
    for (uint32_t i = 0; i < workbook->labs.count; i++) {
        const WorkbookLab *lab = &workbook->labs.items[i];
        Text solution = {0};
        const char *path = keep("%s/solutions/%s/%s", workbook->root, lab->name, lab->file);
        if (file_read(path, LARGEST_FILE, &solution) && solution.length)
            PUSH(copy.solutions, code_bare(solution.data));
        text_free(&solution);
    }
    for (size_t i = 0; i < COUNT_OF(included); i++) add_path(&copy, included[i]);
    names_free(&copy.solutions);
}
