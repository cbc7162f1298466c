#include "grade/run/kit.h"

#include <stdlib.h>
#include <string.h>

#include "base/process.h"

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
    add_files(from, "", to, contents_list);
    Strings names = {0};
    folder_names(from, &names);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *folder = keep("%s/%s", from, names.items[i]);
        if (is_folder(folder)) add_tree(folder, keep("%s/%s", to, names.items[i]), contents_list);
    }
    names_free(&names);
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

void kit_assemble(Kit *kit, const Workbook *workbook, const Course *course, const char *folder) {
    const char *root = workbook->root;
    kit->folder = folder;
    find_tools(kit);
    Text shared = {0};
    text_printf(&shared, "method %d\n", GRADING_METHOD);
    describe_environment(kit, &shared);
    add_file(keep("%s/lab", workbook->programs), keep("%s/bin/lab", folder), &shared);
    add_file(keep("%s/lab-confine", workbook->programs), keep("%s/bin/lab-confine", folder),
             &shared);
    // What `lab` links into a whole program.
    add_tree(keep("%s/../lib/workbook", workbook->programs), keep("%s/lib/workbook", folder),
             &shared);
    add_files(keep("%s/tests/labs", root), ".bash", keep("%s/tests/labs", folder), &shared);
    add_files(keep("%s/labs", root), ".cuh", keep("%s/labs", folder), &shared);

    kit->lab_digests = allocate(course->labs.count, sizeof(Digest));
    for (uint32_t i = 0; i < course->labs.count; i++) {
        const WorkbookLab *lab = course->labs.items[i].lab;
        const char *lab_folder = keep("%s/labs/%s", folder, lab->name);
        Text own = {0};
        text_printf(&own, "%s%s\n", shared.data, lab->name);
        add_file(keep("%s/tests/labs/%s.bats", root, lab->number),
                 keep("%s/tests/labs/%s.bats", folder, lab->number), &own);
        add_files(keep("%s/labs/%s", root, lab->name), ".cuh", lab_folder, &own);
        // The rubric learns the name of a lab's file by looking for it.
        copy_or_stop(lab->starter, keep("%s/%s", lab_folder, lab->file));
        kit->lab_digests[i] = digest_string(own.data);
        text_free(&own);
    }
    text_free(&shared);
}
