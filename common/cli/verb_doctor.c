/** @file
 * `./lab doctor`: tries the compiler, the simulator, the driver and the card, and says what to do.
 */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "check/lab.h"
#include "cli/verbs.h"
#include "cli/workbook.h"
#include "compile/workspace.h"
#include "device/device.h"
#include "report/screen.h"

enum { OLDEST_CUDA = 12, OLDEST_ARCHITECTURE = 75, ANSWER_SECONDS = 30, ADVICE_INDENT = 18 };

typedef enum {
    HEALTH_OK,
    HEALTH_NOTE,  ///< Labs can be checked all the same.
    HEALTH_FAULT, ///< They cannot.
} Health;

typedef struct {
    Screen screen;
    bool has_fault;
    uint32_t cuda_major; ///< Of nvcc; 0 if it does not run.
} Doctor;

PRINTF_LIKE(4, 5)
static void report(Doctor *doctor, Health health, const char *subject, const char *format, ...) {
    static const char *const words[] = {"ok", "note", "FAIL"};
    static const Style styles[] = {GREEN, YELLOW, RED};
    Text text = {0};
    TEXT_PRINTF_REST(&text, format);
    // The first line is what was found, and the rest is advice.
    const char *found = text_string(&text);
    const char *advice = strchrnul(found, '\n');
    say(&doctor->screen, styles[health], "  %-4s", words[health]);
    say(&doctor->screen, PLAIN, "  %-9s %.*s\n", subject, (int)(advice - found), found);
    if (*advice) say_wrapped(&doctor->screen, ADVICE_INDENT, advice + 1);
    fflush(stdout);
    doctor->has_fault |= health == HEALTH_FAULT;
    text_free(&text);
}

static bool ask_version(const char *program, Text *answer) {
    const char *const arguments[] = {program, "--version", NULL};
    return process_succeeded(
        process_run(&(Command){arguments, .timeout_seconds = ANSWER_SECONDS}, answer));
}

static const char *setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/** Where the first number such as `13.0` starts; NULL if there is none. */
static const char *version_in(const char *banner) {
    while (*banner) {
        const size_t digits = strspn(banner, "0123456789");
        if (digits && banner[digits] == '.' && isdigit((uint8_t)banner[digits + 1])) return banner;
        banner += MAX(digits, 1);
    }
    return NULL;
}

static void examine_nvcc(Doctor *doctor) {
    char *nvcc = nvcc_find();
    Text answer = {0};
    const char *release =
        nvcc && ask_version(nvcc, &answer) ? version_in(text_string(&answer)) : NULL;
    const char *number = release ? release : "0";
    const int length = (int)strspn(number, "0123456789.");
    doctor->cuda_major = (uint32_t)strtoul(number, NULL, 10);
    if (!nvcc && setting("LAB_NVCC"))
        report(doctor, HEALTH_FAULT, "nvcc",
               "there is no program %s\nLAB_NVCC or CUDACXX names it. Correct that, or unset it "
               "and ./lab will look for one.",
               setting("LAB_NVCC"));
    else if (!nvcc)
        report(doctor, HEALTH_FAULT, "nvcc",
               "not found\nRun ./lab, which installs it inside the checkout with no need for root. "
               "Or put the bin folder of CUDA 12 or 13 on PATH; on a cluster, try `module load "
               "cuda`.");
    else if (!release)
        report(doctor, HEALTH_FAULT, "nvcc",
               "%s does not answer `--version` as nvcc does\nSet LAB_NVCC to another.\n%.400s",
               nvcc, text_string(&answer));
    else if (doctor->cuda_major < OLDEST_CUDA)
        report(doctor, HEALTH_FAULT, "nvcc",
               "CUDA %.*s, at %s, is too old\nThe labs need CUDA 12 or 13. With LAB_NVCC and "
               "CUDACXX unset, ./lab installs it inside the checkout.",
               length, number, nvcc);
    else
        report(doctor, HEALTH_OK, "nvcc", "CUDA %.*s, at %s", length, number, nvcc);
    text_free(&answer);
    free(nvcc);
}

/** Only a note: an nvcc may bring a compiler of its own, and the trial compile has the last word.
 */
static void examine_host_compiler(Doctor *doctor) {
    const char *named = setting("NVCC_CCBIN");
    char *compiler = named && is_folder(named) ? format_string("%s/g++", named)
                                               : copy_string(named ? named : "g++");
    Text answer = {0};
    if (ask_version(compiler, &answer))
        report(doctor, HEALTH_OK, "compiler", "%.*s", (int)strcspn(text_string(&answer), "\n"),
               text_string(&answer));
    else
        report(doctor, HEALTH_NOTE, "compiler", "%s does not run, and nvcc needs it\n%s", compiler,
               named ? "NVCC_CCBIN names it. Correct that, or unset it."
                     : "Install gcc and g++, or run ./lab with a conda client on PATH.");
    text_free(&answer);
    free(compiler);
}

/** The first lab's starter has a race, so checking it tries nvcc and the simulator together. */
static void examine_checking(Doctor *doctor) {
    char *starter = lab_path(all_labs(), "labs", ".starter");
    const Settings settings = settings_default();
    Result result;
    Text problem = {0};
    const bool is_checked = check_file(all_labs(), starter, &settings, &result, &problem);
    const Finding *first = result.findings.count ? result.findings.items : NULL;
    if (!is_checked)
        report(doctor, HEALTH_FAULT, "checking",
               "a known file cannot be checked\n%s\nIf nvcc refuses this gcc, set NVCC_CCBIN to an "
               "older g++, or put a conda client on PATH.",
               text_string(&problem));
    else if (first && finding_is_race(first->kind))
        report(doctor, HEALTH_OK, "checking",
               "nvcc compiles a kernel, and the simulator finds its race");
    // A handout may start at any lab, an instructor's own too.
    else if (!starts_with(all_labs()->folder, "00-") && result.targets.count)
        report(doctor, HEALTH_OK, "checking", "nvcc compiles a starter, and the simulator runs it");
    else
        report(doctor, HEALTH_FAULT, "checking", "the race in %s is not found\n%s", starter,
               result.refusal.message ? result.refusal.message
               : first                ? first->message
                                      : "That file is not the one that the workbook came with.");
    result_free(&result);
    text_free(&problem);
    free(starter);
}

static void examine_checkout(Doctor *doctor) {
    char *folder = workbook_path(".lab");
    const bool exists = access(folder, F_OK) == 0;
    if (exists && !is_folder(folder))
        report(doctor, HEALTH_NOTE, "progress", "%s is not a folder\nMove it away.", folder);
    else if (access(exists ? folder : workbook_root(), W_OK) != 0)
        report(doctor, HEALTH_NOTE, "progress",
               "cannot write %s: %s\nChecks work, but no pass is remembered. Work in a copy of "
               "your own.",
               folder, strerror(errno));
    else
        report(doctor, HEALTH_OK, "progress", "kept in %s", folder);
    free(folder);
    for (const CatalogEntry *entry = all_labs(); entry->folder; entry++) {
        char *path = lab_source_path(entry, "labs");
        if (!is_file(path))
            report(doctor, HEALTH_NOTE, "labs",
                   "%s is missing\n`./lab reset %.2s` brings the starter back.", path,
                   entry->folder);
        free(path);
    }
}

static bool can_target(uint32_t architecture) {
    Text problem = {0};
    Findings findings = {0};
    char *target = format_string("-arch=sm_%u", architecture);
    const char *const arguments[] = {"-cubin",    target, "-x",    "cu",
                                     "/dev/null", "-o",   "cubin", NULL};
    Workspace *workspace = workspace_create(&problem);
    const bool can =
        workspace && workspace_nvcc(workspace, arguments, &findings, &problem) == STATUS_PASS;
    workspace_destroy(workspace);
    findings_free(&findings);
    text_free(&problem);
    free(target);
    return can;
}

/** Whether `--gpu` and `bench` should work. */
static bool examine_gpu(Doctor *doctor) {
    GpuInfo gpu;
    Text problem = {0};
    if (!gpu_find(&gpu, &problem)) {
        const char *visible = getenv("CUDA_VISIBLE_DEVICES");
        report(doctor, HEALTH_NOTE, "GPU", "%s\nOnly --gpu and ./lab bench need one.%s%s%s",
               text_string(&problem), visible ? " CUDA_VISIBLE_DEVICES is `" : "",
               visible ? visible : "", visible ? "`, which may hide it." : "");
        text_free(&problem);
        return false;
    }
    const uint32_t major = gpu.driver_version / 1000;
    const uint32_t minor = gpu.driver_version % 1000 / 10;
    const bool suits_nvcc = major >= doctor->cuda_major;
    if (suits_nvcc)
        report(doctor, HEALTH_OK, "driver", "runs CUDA %u.%u", major, minor);
    else
        report(doctor, HEALTH_NOTE, "driver",
               "runs CUDA %u.%u, and so not what CUDA %u's nvcc makes\nUpdate the driver%s.", major,
               minor, doctor->cuda_major,
               major >= OLDEST_CUDA ? ", or set LAB_NVCC to an nvcc as old as it is" : "");
    const char *trouble = gpu.architecture < OLDEST_ARCHITECTURE
                              ? "\nThe labs are written for 7.5 and later."
                          : !doctor->has_fault && !can_target(gpu.architecture)
                              ? "\nThis nvcc cannot compile for it. Set LAB_NVCC to a newer one."
                              : "";
    report(doctor, *trouble ? HEALTH_NOTE : HEALTH_OK, "GPU", "%s, compute capability %u.%u%s",
           gpu.name, gpu.architecture / 10, gpu.architecture % 10, trouble);
    return suits_nvcc && !*trouble;
}

Status verb_doctor(const Options *options) {
    (void)options;
    Doctor doctor = {screen_for(stdout), false, 0};
    const bool is_outside = !workbook_find() && installed_workbook();
    if (is_outside) workbook_use(installed_workbook());
    say(&doctor.screen, BOLD, "CUDA Atomics Workbook %s, in %s\n\n", workbook_version(),
        workbook_root());
    examine_nvcc(&doctor);
    examine_host_compiler(&doctor);
    if (!doctor.has_fault) examine_checking(&doctor);
    if (is_outside)
        report(&doctor, HEALTH_NOTE, "labs",
               "this folder is not in a workbook\n`lab init DIR` makes one.");
    else
        examine_checkout(&doctor);
    const bool has_gpu = examine_gpu(&doctor);
    if (doctor.has_fault)
        say(&doctor.screen, RED, "\nLabs cannot be checked until what failed is mended.\n");
    else
        say(&doctor.screen, GREEN, "\nReady: every lab can be done on the simulator%s.\n",
            has_gpu ? ", and tried on the card with --gpu" : "");
    return doctor.has_fault ? STATUS_SETUP : STATUS_PASS;
}
