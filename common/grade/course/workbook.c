#include "grade/course/workbook.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/process.h"

const char *workbook_file(const Workbook *workbook, const char *inside) {
    return keep_owned(place_of(workbook->root, inside));
}

/** The one .cu in a folder; NULL if there are none or several. */
static const char *only_source(const char *folder) {
    Strings names = {0};
    const char *found = NULL;
    uint32_t count = 0;
    folder_names(folder, &names);
    for (uint32_t i = 0; i < names.count; i++)
        if (names.items[i][0] != '.' && ends_with(names.items[i], ".cu") && count++ == 0)
            found = keep("%s", names.items[i]);
    names_free(&names);
    return count == 1 ? found : NULL;
}

static void add_lab(Workbook *workbook, const char *name) {
    const char *folder = workbook_file(workbook, keep("labs/%s", name));
    WorkbookLab lab = {.name = keep("%s", name),
                       .number = keep("%.2s", name),
                       .file = only_source(folder),
                       .starter = keep("%s/.starter", folder),
                       .folder = folder,
                       .is_program = is_file(keep("%s/lab.txt", folder))};
    // Whoever works a lab may keep other attempts beside it. The solution has the same name.
    if (!lab.file) lab.file = only_source(workbook_file(workbook, keep("solutions/%s", name)));
    if (!lab.file) stop("%s must hold exactly one .cu file", folder);
    if (!is_file(lab.starter))
        stop("%s is missing: copy the unedited %s to it", lab.starter, lab.file);
    PUSH(workbook->labs, lab);
}

void workbook_open(Workbook *workbook) {
    workbook->programs = keep_owned(path_folder(resolved("/proc/self/exe")));
    const char *root = getenv("LAB_ROOT");
    workbook->root = resolved(root && *root ? root : keep("%s/../..", workbook->programs));
    PathList names = {0};
    Text problem = {0};
    if (!list_labs(workbook->root, &names, &problem)) stop("%s", text_string(&problem));
    for (uint32_t i = 0; i < names.paths.count; i++) add_lab(workbook, names.paths.items[i]);
    path_list_free(&names);
    if (workbook->labs.count == 0)
        stop("found no labs in %s; run this through ./lab", workbook->root);
}

const char *workbook_ask_rubric(const Workbook *workbook, const WorkbookLab *lab,
                                const char *flag) {
    const char *arguments[] = {keep("%s/lab", workbook->programs), "rubric", lab->number, flag,
                               NULL};
    const char *environment[] = {keep("LAB_ROOT=%s", workbook->root), NULL};
    Text output = {0};
    const Command command = {.arguments = arguments, .environment = environment};
    if (!process_succeeded(process_run(&command, &output)))
        stop("`%s rubric %s` failed:\n%s", arguments[0], lab->number, text_string(&output));
    return keep_owned(text_take(&output));
}

const char *workbook_lab_tests(const Workbook *workbook, const WorkbookLab *lab) {
    const char *path = keep("%s/tests/labs/%s.bats", workbook->root, lab->number);
    if (!is_file(path)) return workbook_ask_rubric(workbook, lab, "--bats");
    Text tests = {0};
    read_or_stop(path, MIB, &tests);
    return keep_owned(text_take(&tests));
}

/** A student may still have the starter of an earlier handout. */
static void add_earlier_starters(WorkbookLab *lab) {
    for (uint32_t k = 1; is_file(keep("%s-%u", lab->starter, k)); k++) {
        Code earlier = code_read_file(keep("%s-%u", lab->starter, k));
        strings_add(&lab->starter_fingerprints, keep("%s", earlier.fingerprint.hex));
        code_free(&earlier);
    }
}

static void describe_lab(const Workbook *workbook, WorkbookLab *lab) {
    const Strings rows = strings_split(workbook_ask_rubric(workbook, lab, NULL), "\n");
    for (uint32_t i = 0; i < rows.count; i++) {
        const Strings fields = strings_split(rows.items[i], "\t");
        uint64_t weight = 0;
        if (fields.count < 3 || !parse_unsigned(fields.items[1], &weight))
            stop("cannot read this row of lab %s's rubric: %s", lab->number, rows.items[i]);
        PUSH(lab->rubric, (RubricRow){fields.items[0], (uint32_t)weight, fields.items[2]});
        lab->total_weight += (uint32_t)weight;
        free(fields.items);
    }
    free(rows.items);
    if (lab->total_weight == 0) stop("the rubric of lab %s has no points", lab->number);

    lab->entry_points = strings_split(workbook_ask_rubric(workbook, lab, "--kernels"), "\n");
    const Code starter = lab->starter_code = code_read_file(lab->starter);
    strings_add(&lab->starter_fingerprints, keep("%s", starter.fingerprint.hex));
    add_earlier_starters(lab);
    const char *solution = workbook_file(workbook, keep("solutions/%s/%s", lab->name, lab->file));
    Code solved = is_file(solution) ? code_read_file(solution) : (Code){0};
    lab->solution_fingerprint = solved.fingerprint;
    code_free(&solved);
    const bool names_no_kernel = lab->entry_points.count == 0;
    for (uint32_t i = 0; i < starter.entry_points.count; i++)
        if (names_no_kernel || equals(starter.entry_points.items[i], "main"))
            strings_add(&lab->entry_points, starter.entry_points.items[i]);
}

void workbook_describe_labs(Workbook *workbook) {
    for (uint32_t i = 0; i < workbook->labs.count; i++)
        describe_lab(workbook, &workbook->labs.items[i]);
}

const WorkbookLab *workbook_find_lab(const Workbook *workbook, const char *name) {
    uint64_t wanted = 0;
    const bool by_number = parse_unsigned(name, &wanted);
    for (uint32_t i = 0; i < workbook->labs.count; i++) {
        const WorkbookLab *lab = &workbook->labs.items[i];
        if (by_number ? strtoull(lab->number, NULL, 10) == wanted
                      : strcasecmp(name, lab->name) == 0 || strcasecmp(name, lab->name + 3) == 0)
            return lab;
    }
    return NULL;
}

const char *workbook_lab_names(const Workbook *workbook) {
    Text text = {0};
    for (uint32_t i = 0; i < workbook->labs.count; i++)
        text_printf(&text, "%s%s", i ? ", " : "", workbook->labs.items[i].name);
    return keep_owned(text_take(&text));
}

static const WorkbookLab *lab_or_stop(const Workbook *workbook, const char *name) {
    const WorkbookLab *lab = workbook_find_lab(workbook, name);
    if (!lab) stop("there is no lab '%s'. The labs are %s", name, workbook_lab_names(workbook));
    return lab;
}

Strings workbook_lab_list(const Workbook *workbook, const char *list) {
    Strings names = {0};
    const Strings parts = strings_split(list, ", ");
    for (uint32_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        const size_t digits = strspn(part, "0123456789");
        const bool is_range = digits && part[digits] == '-' &&
                              isdigit((unsigned char)part[digits + 1]) &&
                              !workbook_find_lab(workbook, part);
        const WorkbookLab *first =
            lab_or_stop(workbook, is_range ? keep("%.*s", (int)digits, part) : part);
        const WorkbookLab *last = is_range ? lab_or_stop(workbook, part + digits + 1) : first;
        if (last < first) stop("the range of labs %s runs backwards", part);
        for (const WorkbookLab *lab = first; lab <= last; lab++) strings_add(&names, lab->name);
    }
    free(parts.items);
    if (names.count == 0) stop("--labs needs a list of labs, such as 00,01");
    return names;
}
