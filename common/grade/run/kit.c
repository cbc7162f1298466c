#include "grade/run/kit.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/process.h"
#include "release/file_list.h"

/** Raise this when a change here would mark the same file otherwise. */
enum { GRADING_METHOD = 1 };

static void add_file(const char *from, const char *to, Text *contents_list) {
    copy_or_stop(from, to);
    Text contents = {0};
    read_or_stop(to, (size_t)256 * MIB, &contents);
    text_printf(contents_list, "%s %s\n", digest_bytes(contents.data, contents.length).hex,
                path_name(to));
    text_free(&contents);
}

/** Adds the files directly in `from` whose names end in `suffix`. */
static void add_files(const char *from, const char *suffix, const char *to, Text *contents_list) {
    Strings names = {0};
    folder_names(from, &names);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *file = keep("%s/%s", from, names.items[i]);
        if (ends_with(file, suffix) && is_file(file))
            add_file(file, keep("%s/%s", to, names.items[i]), contents_list);
    }
    names_free(&names);
}

static void add_tree(const char *from, const char *to, Text *contents_list) {
    const Strings paths = files_below(from);
    for (uint32_t i = 0; i < paths.count; i++) {
        text_printf(contents_list, "%s\n", paths.items[i]);
        add_file(keep("%s/%s", from, paths.items[i]), keep("%s/%s", to, paths.items[i]),
                 contents_list);
    }
    free(paths.items);
}

/** Finds a program, and notes where it is installed. NULL if there is none. */
static const char *use_tool(Kit *kit, Strings *search_path, const char *name) {
    const char *found = keep_owned(process_find(name));
    if (!found) return NULL;
    const char *folder = resolved(keep_owned(path_folder(found)));
    const char *real = resolved(found);
    const char *real_folder = keep_owned(path_folder(real));
    strings_add(search_path, folder);
    if (!equals(folder, real_folder)) strings_add(&kit->tool_folders, folder);
    const bool in_prefix = equals(path_name(real_folder), "bin");
    strings_add(&kit->tool_folders, in_prefix ? keep_owned(path_folder(real_folder)) : real_folder);
    return real;
}

/** Inside a bats test, PATH leads to an inner script that cannot start by itself. */
static const char *bats_program(void) {
    static const char inner[] = "/libexec/bats-core/bats";
    const char *found = keep_owned(process_find("bats"));
    if (!found || !ends_with(found, inner)) return "bats";
    return keep("%.*s/bin/bats", (int)(strlen(found) - strlen(inner)), found);
}

static void find_tools(Kit *kit) {
    Strings search_path = {0};
    const char *nvcc = getenv("LAB_NVCC");
    if (!nvcc || !*nvcc) nvcc = getenv("CUDACXX");
    if (!nvcc || !*nvcc) nvcc = keep_owned(process_find("nvcc"));
    if (!nvcc) nvcc = WORKBOOK_NVCC;
    // The compiler first: a module system puts it ahead of the distribution's.
    use_tool(kit, &search_path, "gcc");
    use_tool(kit, &search_path, "g++");
    use_tool(kit, &search_path, "bash");
    kit->nvcc = use_tool(kit, &search_path, nvcc);
    kit->bats = use_tool(kit, &search_path, bats_program());
    if (!kit->nvcc) stop("cannot run %s; ./lab sets nvcc up", nvcc);
    if (!kit->bats) stop("grading needs bats on PATH; ./lab sets it up");
    const char *host_compiler = getenv("NVCC_CCBIN");
    if (host_compiler && *host_compiler)
        use_tool(kit, &search_path,
                 is_folder(host_compiler) ? keep("%s/gcc", host_compiler) : host_compiler);
    strings_add(&search_path, "/usr/bin");
    strings_add(&search_path, "/bin");
    PUSH(kit->environment, keep("PATH=%s", strings_join(&search_path, ":")));
    free(search_path.items);
}

static void describe_environment(Kit *kit, Text *contents_list) {
    static const char *const passed_on[] = {"NVCC_CCBIN", "NVCC_PREPEND_FLAGS",
                                            "NVCC_APPEND_FLAGS"};
    for (size_t i = 0; i < COUNT_OF(passed_on); i++) {
        const char *value = getenv(passed_on[i]);
        if (!value) continue;
        PUSH(kit->environment, keep("%s=%s", passed_on[i], value));
        text_printf(contents_list, "%s\n", LAST(kit->environment));
    }
    const char *libraries = getenv("LD_LIBRARY_PATH");
    if (libraries) PUSH(kit->environment, keep("LD_LIBRARY_PATH=%s", libraries));
    PUSH(kit->environment, "LC_ALL=C");
    PUSH(kit->environment, keep("LAB_NVCC=%s", kit->nvcc));
    PUSH(kit->environment, keep("LAB_ROOT=%s", kit->folder));
    PUSH(kit->environment, keep("LAB_PROGRAM=%s/bin/lab", kit->folder));

    const char *arguments[] = {kit->nvcc, "--version", NULL};
    if (!process_succeeded(process_run(&(Command){.arguments = arguments}, contents_list)))
        stop("`%s --version` failed", kit->nvcc);
}

/** Returns a digest of `shared` and of all that it adds. */
static Digest add_lab(const Kit *kit, const Workbook *workbook, const WorkbookLab *lab,
                      const Text *shared) {
    const char *folder = keep("%s/labs/%s", kit->folder, lab->name);
    const char *tests = workbook_lab_tests(workbook, lab);
    Text own = {0};
    text_printf(&own, "%s%s\n%s", text_string(shared), lab->name, tests);
    write_or_stop(keep("%s/tests/labs/%s.bats", kit->folder, lab->number), tests, strlen(tests));
    // The rubric learns the name of a lab's file by looking for it.
    copy_or_stop(lab->starter, keep("%s/%s", folder, lab->file));

    add_files(lab->folder, ".cuh", folder, &own);
    PathList headers = {0};
    add_included_files(workbook->root, keep("labs/%s/.starter", lab->name), &headers);
    for (uint32_t i = 0; i < headers.paths.count; i++) {
        const char *path = headers.paths.items[i];
        if (!is_hidden_path(path))
            add_file(workbook_file(workbook, path), keep("%s/%s", kit->folder, path), &own);
    }
    path_list_free(&headers);

    if (lab->is_program) {
        add_file(keep("%s/lab.txt", lab->folder), keep("%s/lab.txt", folder), &own);
        add_tree(keep("%s/cases", lab->folder), keep("%s/cases", folder), &own);
        text_append(&own, "hidden\n");
        add_tree(keep("%s/hidden", lab->folder), keep("%s/%s", kit->vault, lab->name), &own);
    }
    const Digest digest = digest_string(own.data);
    text_free(&own);
    return digest;
}

void kit_assemble(Kit *kit, const Workbook *workbook, const Course *course, const char *temporary) {
    const char *root = workbook->root;
    const char *folder = kit->folder = keep("%s/kit", temporary);
    kit->vault = keep("%s/vault", temporary);
    if (mkdir(kit->vault, 0700) != 0) stop("cannot make %s: %s", kit->vault, strerror(errno));
    find_tools(kit);
    Text shared = {0};
    text_printf(&shared, "method %d\n", GRADING_METHOD);
    describe_environment(kit, &shared);
    add_file(keep("%s/lab", workbook->programs), keep("%s/bin/lab", folder), &shared);
    // The hidden cases of checkers are built into it, so a job may run it but not read it.
    if (chmod(keep("%s/bin/lab", folder), 0111) != 0)
        stop("cannot close %s/bin/lab: %s", folder, strerror(errno));
    add_file(keep("%s/lab-confine", workbook->programs), keep("%s/bin/lab-confine", folder),
             &shared);
    // What `lab` links into a whole program.
    add_tree(keep("%s/../lib/workbook", workbook->programs), keep("%s/lib/workbook", folder),
             &shared);
    add_files(keep("%s/tests/labs", root), ".bash", keep("%s/tests/labs", folder), &shared);
    add_files(keep("%s/labs", root), ".cuh", keep("%s/labs", folder), &shared);

    kit->lab_digests = allocate(course->labs.count, sizeof(Digest));
    for (uint32_t i = 0; i < course->labs.count; i++)
        kit->lab_digests[i] = add_lab(kit, workbook, course->labs.items[i].lab, &shared);
    text_free(&shared);
}
