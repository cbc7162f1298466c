/** @file
 * Every CUDA function that the program names gets a weak stub. One that no real definition replaces
 * refuses the run by name, and only if it is called.
 */
#include "program/link.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "program/symbols.h"

static const char *const library_prefixes[] = {
    "cuda",     "__cuda", "cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn",
    "cutensor", "cupti",  "nccl",   "npp",   "nvrtc",  "nvml",     "nvjpeg",   "nvJitLink"};

/** Defined in toolkit.c. */
static const char toolkit_functions[] =
    "cudaRuntimeGetVersion cudaDriverGetVersion cudaGetDeviceProperties cudaGetDeviceProperties_v2 "
    "cudaFuncGetAttributes cudaPointerGetAttributes cudaLaunchKernelExC cudaMemPrefetchAsync "
    "cudaMemAdvise cudaStreamSetAttribute";

static const char unordered_streams[] = "cudaStreamCreateWithFlags cudaStreamCreateWithPriority";

typedef struct {
    Text glue;
    Words flags; ///< To free().
    bool needs_toolkit;
} LinkPlan;

static bool is_library_function(const char *name) {
    for (size_t i = 0; i < COUNT_OF(library_prefixes); i++)
        if (starts_with(name, library_prefixes[i])) return true;
    return starts_with(name, "cu") && isupper((uint8_t)name[2]); // The driver API.
}

static void plan_symbol(LinkPlan *plan, HostCode *host, char *name, const char *all_names) {
    host->may_skip_default |= has_word(unordered_streams, name);
    if (!is_library_function(name)) return;
    if (starts_with(name, "__cudaRegisterLinkedBinary")) {
        // With -rdc, each file registers through a function that the device linker would make.
        text_printf(&plan->glue,
                    "void %s(void (*next)(void **)) { next(__cudaRegisterFatBinary(0)); }\n", name);
        return;
    }
    if (ends_with(name, "_ptsz") || ends_with(name, "_ptds")) {
        const int length = (int)(strlen(name) - strlen("_ptsz"));
        PUSH(plan->flags, format_string("-Xlinker=--defsym=%s=%.*s", name, length, name));
        host->per_thread_default = host->may_skip_default = true;
        name[length] = '\0';
        if (has_word(all_names, name)) return;
    }
    plan->needs_toolkit |= has_word(toolkit_functions, name);
    if (equals(name, "__cudaRegisterFatBinary")) return;
    const int shown = (int)strlen(name) - (ends_with(name, "_v2") ? 3 : 0);
    text_printf(&plan->glue,
                "__attribute__((weak)) void %s(void) { standin_refuse(\"`%.*s`\"); }\n", name,
                shown, name);
}

static bool make_plan(LinkPlan *plan, HostCode *host, const Workspace *workspace,
                      const Words *objects) {
    Text names = {0};
    bool is_sound = true;
    for (uint32_t i = 0; i < objects->count; i++) {
        char *path = format_string("%s/%s", workspace_folder(workspace), objects->items[i]);
        is_sound &= elf_append_undefined(path, &names);
        free(path);
    }
    text_append(&plan->glue, "void standin_refuse(const char *what);\n"
                             "void **__cudaRegisterFatBinary(void *binary);\n");
    char *words = copy_string(text_string(&names)), *rest = NULL;
    for (char *name = strtok_r(words, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
        plan_symbol(plan, host, name, text_string(&names));
    free(words);
    text_free(&names);
    return is_sound;
}

/** Links `name` in the workspace to the folder of the stand-in. */
static bool reach_standin(const Workspace *workspace, const char *name, Text *problem) {
    char *self = realpath("/proc/self/exe", NULL);
    char *binaries = path_folder(self ? self : ".");
    char *folder = format_string("%s/../lib/workbook", binaries);
    char *archive = format_string("%s/libcudart_standin.a", folder);
    char *link = format_string("%s/%s", workspace_folder(workspace), name);
    const bool is_there = is_file(archive) && (symlink(folder, link) == 0 || errno == EEXIST);
    if (!is_there)
        text_printf(problem, "cannot find the stand-in for the CUDA runtime, %s", archive);
    free(link);
    free(archive);
    free(folder);
    free(binaries);
    free(self);
    return is_there;
}

Status host_code_link(const Recipe *recipe, Workspace *workspace, const Words *objects,
                      HostCode **host, Findings *findings, Text *problem) {
    const char *folder = workspace_folder(workspace);
    if (!reach_standin(workspace, "standin", problem)) return STATUS_SETUP;
    *host = allocate(1, sizeof **host);
    char *beside_objects = path_folder(objects->items[0]);
    char *name = format_string("%s/program", beside_objects);
    (*host)->executable = format_string("%s/%s", folder, name);
    char *glue_path = format_string("%s/glue.c", folder);
    LinkPlan plan = {0};
    Status status = STATUS_SETUP;
    if (make_plan(&plan, *host, workspace, objects) &&
        file_write(glue_path, plan.glue.data, plan.glue.length)) {
        const char *fixed[] = {
            "-cudart=none", "--no-device-link", "-Wno-deprecated-gpu-targets", "-o", name, "glue.c",
            "-lpthread", "-ldl",
            // No call may need to write a table that a watched page could hold.
            "-Xlinker=-z,now",
            // The stubs would keep the linker from looking in the archive.
            "-Xlinker=--whole-archive,standin/libcudart_standin.a,--no-whole-archive"};
        Words arguments = {0};
        words_append(&arguments, objects);
        words_append(&arguments, &(Words){fixed, COUNT_OF(fixed), 0});
        if (plan.needs_toolkit) PUSH(arguments, "standin/toolkit/toolkit.c");
        for (uint32_t i = 0; i < recipe->library_folders.count; i++) {
            const char *link = workspace_add_folder(workspace, recipe->library_folders.items[i]);
            if (link) PUSH(plan.flags, format_string("-L%s", link));
        }
        words_append(&arguments, &plan.flags);
        words_append(&arguments, &recipe->link_flags);
        PUSH(arguments, NULL);
        status = workspace_nvcc(workspace, arguments.items, findings, problem);
        free(arguments.items);
    } else {
        text_printf(problem, "cannot prepare the link in %s: %s", folder, strerror(errno));
    }
    for (uint32_t i = 0; i < plan.flags.count; i++) free((char *)plan.flags.items[i]);
    free(plan.flags.items);
    text_free(&plan.glue);
    free(glue_path);
    free(name);
    free(beside_objects);
    if (status == STATUS_PASS) (*host)->lines = lines_open((*host)->executable, workspace);
    return status;
}

void host_code_free(HostCode *host) {
    lines_close(host->lines);
    free(host->executable);
    free(host);
}
