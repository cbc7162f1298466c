#include "grade/publish/student_copy.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/encoding.h"
#include "grade/course/code.h"
#include "grade/publish/redact.h"
#include "grade/support/escape.h"
#include "release/file_list.h"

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

/** Such as the `tests/labs/40.bats` of an exam. */
static bool has_number_of_no_lab(const StudentCopy *copy, const char *path) {
    const char *number = lab_number_in(path);
    return number && !workbook_find_lab(copy->workbook, number);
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

static void add_included(StudentCopy *copy, const char *path) {
    PathList headers = {0};
    add_included_files(copy->workbook->root, path, &headers);
    for (uint32_t i = 0; i < headers.paths.count; i++)
        add_file(copy, keep("%s", headers.paths.items[i]));
    path_list_free(&headers);
}

static void fill_in_rubric(const StudentCopy *copy, BundledFile *file) {
    const char *number = lab_number_in(file->name);
    const WorkbookLab *lab = number ? workbook_find_lab(copy->workbook, number) : NULL;
    if (!lab || !equals(file->name, keep("labs/%s/README.md", lab->name))) return;
    Text notes = {0};
    text_append_saved(&notes, text_string(&file->contents), file->contents.length);
    const bool has_marker = strstr(text_string(&notes), "<!-- rubric") != NULL;
    text_free(&notes);
    if (!has_marker) return;
    text_clear(&file->contents);
    text_append(&file->contents, workbook_ask_rubric(copy->workbook, lab, "--notes"));
}

static void add_file(StudentCopy *copy, const char *path) {
    if (strings_have(&copy->tried, path) || is_of_unreleased_lab(copy, path)) return;
    PUSH(copy->tried, path);
    const char *source = workbook_file(copy->workbook, path);
    const char *refusal = has_number_of_no_lab(copy, path)
                              ? "it is not of one of the labs"
                              : reason_to_refuse(copy->workbook->root, path, false);
    struct stat status;
    BundledFile file = {path, .executable = stat(source, &status) == 0 && status.st_mode & S_IXUSR};
    if (!refusal) read_or_stop(source, LARGEST_FILE, &file.contents);
    if (!refusal) fill_in_rubric(copy, &file);
    if (!refusal && holds_a_solution(copy, &file.contents)) refusal = "it holds a solution";
    if (refusal) {
        report_left_out(path, refusal);
        text_free(&file.contents);
        return;
    }
    PUSH(copy->bundle, file);
    add_included(copy, path);
}

/** For a lab that has no bats file of its own. */
static void add_tests(StudentCopy *copy, const WorkbookLab *lab) {
    BundledFile file = {.name = keep("tests/labs/%s.bats", lab->number)};
    if (is_file(workbook_file(copy->workbook, file.name))) return;
    text_append(&file.contents, workbook_lab_tests(copy->workbook, lab));
    PUSH(copy->bundle, file);
}

/** Both copies come from `.starter`: the instructor may have worked the lab in place. */
static void add_starter(StudentCopy *copy, const WorkbookLab *lab, const char *name) {
    BundledFile file = {keep("labs/%s/%s", lab->name, name), .executable = false};
    read_or_stop(lab->starter, LARGEST_FILE, &file.contents);
    if (holds_a_solution(copy, &file.contents))
        stop("%s holds a whole solution; restore the unedited starter", lab->starter);
    PUSH(copy->tried, file.name);
    PUSH(copy->bundle, file);
    add_included(copy, keep("labs/%s/.starter", lab->name));
}

static bool any_within(const char *const *paths, uint32_t count, const char *folder) {
    for (uint32_t i = 0; i < count; i++)
        if (path_within(paths[i], folder)) return true;
    return false;
}

/** Goes through a folder of `top` for what is not in the copy. A folder is named, not its files. */
static void survey(StudentCopy *copy, const char *top, const char *folder) {
    const PathList *for_handout = &copy->list.parts[LISTED_FOR_HANDOUT];
    Strings names = {0};
    folder_names(keep("%s/%s", top, folder), &names);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *path = keep("%s%s", folder, names.items[i]);
        if (strings_have(&copy->tried, path) || is_of_unreleased_lab(copy, path) ||
            path_list_has(for_handout, path))
            continue;
        if (any_within(copy->tried.items, copy->tried.count, path) ||
            any_within(for_handout->paths.items, for_handout->paths.count, path))
            survey(copy, top, keep("%s/", path));
        else if (path_list_has(&copy->list.parts[LISTED_AS_WITHHELD], path))
            PUSH(copy->withheld, path);
        else
            report_left_out(path, FILE_LIST " does not list it");
    }
    names_free(&names);
}

static void report_the_rest(StudentCopy *copy, CopyPurpose purpose) {
    survey(copy, copy->workbook->root, "");
    if (homework_folder()) survey(copy, homework_folder(), "labs/");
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
    StudentCopy copy = {workbook, released, .bundle = {0}};
    Text problem = {0};
    if (!file_list_read(&copy.list, workbook->root, &problem)) stop("%s", text_string(&problem));
    const WorkbookLab *end = workbook->labs.items + workbook->labs.count;
    for (const WorkbookLab *lab = workbook->labs.items; lab < end; lab++) {
        Text solution = {0};
        const char *path = workbook_file(workbook, keep("solutions/%s/%s", lab->name, lab->file));
        if (file_read(path, LARGEST_FILE, &solution) && solution.length)
            PUSH(copy.solutions, code_bare(solution.data));
        text_free(&solution);
    }
    for (const WorkbookLab *lab = workbook->labs.items; lab < end; lab++) {
        if (!is_released(&copy, lab)) continue;
        add_starter(&copy, lab, lab->file);
        add_starter(&copy, lab, ".starter");
    }
    for (const WorkbookLab *lab = workbook->labs.items; lab < end; lab++)
        if (is_released(&copy, lab)) add_tests(&copy, lab);
    const ListPart last = purpose == COPY_FOR_STUDENTS ? LISTED_FOR_HANDOUT : LISTED_FOR_BOTH;
    for (ListPart part = LISTED_FOR_BOTH; part <= last; part++)
        for (uint32_t i = 0; i < copy.list.parts[part].paths.count; i++)
            add_file(&copy, keep("%s", copy.list.parts[part].paths.items[i]));
    redact(&copy.bundle, workbook);
    report_the_rest(&copy, purpose);
    file_list_free(&copy.list);
    names_free(&copy.solutions);
    free(copy.tried.items);
    free(copy.withheld.items);
    return copy.bundle;
}
