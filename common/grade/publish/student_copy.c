#include "grade/publish/student_copy.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "grade/course/code.h"
#include "grade/publish/file_list.h"
#include "grade/publish/redact.h"
#include "grade/support/escape.h"

enum { LARGEST_FILE = 16 * MIB };

typedef struct {
    const Workbook *workbook;
    const Strings *released;
    FileList list;
    Strings solutions; ///< The code of each, without comments or white space.
    Strings tried;     ///< The paths that are in the bundle, or were refused with a reason.
    Strings withheld;
    Bundle bundle;
} StudentCopy;

static void report_left_out(const char *path, const char *reason) {
    Text line = {0};
    append_line(&line, path);
    printf("Left out %s: %s\n", text_string(&line), reason);
    text_free(&line);
}

static bool is_released(const StudentCopy *copy, const WorkbookLab *lab) {
    return copy->released->count == 0 || strings_have(copy->released, lab->name);
}

/** The "05" of `labs/05-timing/check.c`, `tests/labs/05.bats` or `docs/benchmarks/05.csv`. */
static const char *lab_number_in(const char *path) {
    static const char *const folders[] = {"labs/", "tests/labs/", "docs/benchmarks/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (!starts_with(path, folders[i])) continue;
        const char *name = path + strlen(folders[i]);
        if (strspn(name, "0123456789") == 2) return keep("%.2s", name);
    }
    return NULL;
}

static bool is_of_unreleased_lab(const StudentCopy *copy, const char *path) {
    const char *number = lab_number_in(path);
    const WorkbookLab *lab = number ? workbook_find_lab(copy->workbook, number) : NULL;
    return lab && !is_released(copy, lab);
}

/** The list's patterns fit any folder in labs/, such as a quiz's or an unfinished lab's. */
static bool is_of_no_lab(const StudentCopy *copy, const char *path) {
    if (!starts_with(path, "labs/") || !strchr(path + strlen("labs/"), '/')) {
        const char *number = lab_number_in(path);
        return number && !workbook_find_lab(copy->workbook, number);
    }
    for (uint32_t i = 0; i < copy->workbook->labs.count; i++)
        if (path_within(path + strlen("labs/"), copy->workbook->labs.items[i].name)) return false;
    return true;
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

static void add_file(StudentCopy *copy, const char *path);

static void add_included(StudentCopy *copy, const char *path, const char *source) {
    Code code = code_read_file(source);
    for (uint32_t i = 0; i < code.includes.count; i++) {
        const char *header = path_from(path, code.includes.items[i]);
        if (header && starts_with(header, "labs/") &&
            is_file(keep("%s/%s", copy->workbook->root, header)))
            add_file(copy, header);
    }
    code_free(&code);
}

/** Why even a file that is listed may not go; NULL if it may. */
static const char *reason_to_refuse(const char *path, const char *source, struct stat *status) {
    if (path_within(path, "solutions") || path_within(path, "tests/answers"))
        return "it is one of the answers";
    if (strpbrk(path, "\t\n")) return "its name has a tab or a line break";
    if (lstat(source, status) == 0 && S_ISDIR(status->st_mode))
        return "it is a folder; list its files";
    if (!is_file(source) || !equals(resolved(source), source))
        return "it is a link or a special file";
    return NULL;
}

static void add_file(StudentCopy *copy, const char *path) {
    if (strings_have(&copy->tried, path) || is_of_unreleased_lab(copy, path)) return;
    PUSH(copy->tried, path);
    const char *source = keep("%s/%s", copy->workbook->root, path);
    struct stat status = {0};
    const char *refusal = is_of_no_lab(copy, path) ? "it is not of one of the labs"
                                                   : reason_to_refuse(path, source, &status);
    BundledFile file = {path, .executable = status.st_mode & S_IXUSR};
    if (!refusal) read_or_stop(source, LARGEST_FILE, &file.contents);
    if (!refusal && holds_a_solution(copy, &file.contents)) refusal = "it holds a solution";
    if (refusal) {
        report_left_out(path, refusal);
        text_free(&file.contents);
        return;
    }
    PUSH(copy->bundle, file);
    if (starts_with(path, "labs/") && !ends_with(path, ".md")) add_included(copy, path, source);
}

/** Both copies come from `.starter`: the instructor may have worked the lab in place. */
static void add_starter(StudentCopy *copy, const WorkbookLab *lab, const char *name) {
    BundledFile file = {keep("labs/%s/%s", lab->name, name), .executable = false};
    read_or_stop(lab->starter, LARGEST_FILE, &file.contents);
    if (holds_a_solution(copy, &file.contents))
        stop("%s holds a whole solution; restore the unedited starter", lab->starter);
    PUSH(copy->tried, file.name);
    PUSH(copy->bundle, file);
    add_included(copy, file.name, lab->starter);
}

static bool any_within(const Strings *paths, const char *folder) {
    for (uint32_t i = 0; i < paths->count; i++)
        if (path_within(paths->items[i], folder)) return true;
    return false;
}

/** Goes through the checkout for what is not in the copy. A folder is named, not its files. */
static void survey(StudentCopy *copy, const char *folder) {
    Strings names = {0};
    folder_names(keep("%s/%s", copy->workbook->root, folder), &names);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *path = keep("%s%s", folder, names.items[i]);
        const Strings *lists = copy->list.paths;
        if (strings_have(&copy->tried, path) || is_of_unreleased_lab(copy, path) ||
            strings_have(&lists[LISTED_FOR_HANDOUT], path))
            continue;
        if (any_within(&copy->tried, path) || any_within(&lists[LISTED_FOR_HANDOUT], path))
            survey(copy, keep("%s/", path));
        else if (strings_have(&lists[LISTED_AS_WITHHELD], path))
            PUSH(copy->withheld, path);
        else
            report_left_out(path, FILE_LIST " does not list it");
    }
    names_free(&names);
}

static void report_the_rest(StudentCopy *copy, CopyPurpose purpose) {
    survey(copy, "");
    if (copy->withheld.count) report_left_out(strings_join(&copy->withheld, ", "), "withheld");
    Strings later = {0};
    for (uint32_t i = 0; i < copy->workbook->labs.count; i++)
        if (!is_released(copy, &copy->workbook->labs.items[i]))
            PUSH(later, copy->workbook->labs.items[i].name);
    if (later.count) report_left_out(strings_join(&later, ", "), "not among --labs");
    free(later.items);
    if (purpose == COPY_FOR_AUTOGRADER)
        report_left_out("the notes, hints and benchmarks", "grading does not need them");
}

Bundle student_copy_make(const Workbook *workbook, CopyPurpose purpose, const Strings *released) {
    StudentCopy copy = {workbook, released, .list = file_list_read(workbook->root)};
    const WorkbookLab *end = workbook->labs.items + workbook->labs.count;
    for (const WorkbookLab *lab = workbook->labs.items; lab < end; lab++) {
        Text solution = {0};
        const char *path = keep("%s/solutions/%s/%s", workbook->root, lab->name, lab->file);
        if (file_read(path, LARGEST_FILE, &solution) && solution.length)
            PUSH(copy.solutions, code_bare(solution.data));
        text_free(&solution);
    }
    for (const WorkbookLab *lab = workbook->labs.items; lab < end; lab++) {
        if (!is_released(&copy, lab)) continue;
        add_starter(&copy, lab, lab->file);
        add_starter(&copy, lab, ".starter");
    }
    const ListPart last = purpose == COPY_FOR_STUDENTS ? LISTED_FOR_HANDOUT : LISTED_FOR_BOTH;
    for (ListPart part = LISTED_FOR_BOTH; part <= last; part++)
        for (uint32_t i = 0; i < copy.list.paths[part].count; i++)
            add_file(&copy, copy.list.paths[part].items[i]);
    redact(&copy.bundle, workbook);
    report_the_rest(&copy, purpose);
    file_list_free(&copy.list);
    names_free(&copy.solutions);
    free(copy.tried.items);
    free(copy.withheld.items);
    return copy.bundle;
}
