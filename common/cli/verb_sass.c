/** @file
 * `./lab sass`: shows what a lab's memory operations compile to, beside their source lines.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "cli/verbs.h"
#include "cli/workbook.h"
#include "compile/listing.h"
#include "compile/source.h"
#include "device/device.h"
#include "ptx/names.h"
#include "report/screen.h"

enum { DEFAULT_ARCHITECTURE = 75, DISASSEMBLER_SECONDS = 60 };

typedef struct {
    Workspace *workspace;
    const StagedSource *source;
    char *target;
    Listing ptx;
    Listing sass;
    Findings findings;
    Text problem;
} Disassembly;

/** Beside nvcc, or on PATH. To free(); NULL if there is none. */
static char *find_disassembler(void) {
    char *nvcc = nvcc_find();
    char *real = nvcc ? realpath(nvcc, NULL) : NULL;
    char *folder = path_folder(real ? real : ".");
    char *beside = format_string("%s/nvdisasm", folder);
    char *found = process_find(beside);
    free(beside);
    free(folder);
    free(real);
    free(nvcc);
    return found ? found : process_find("nvdisasm");
}

static Status compile(Disassembly *disassembly, const char *kind, const char *output) {
    const char *const arguments[] = {kind,
                                     disassembly->target,
                                     "-lineinfo",
                                     disassembly->source->include_flag,
                                     disassembly->source->copy,
                                     "-o",
                                     output,
                                     NULL};
    return workspace_nvcc(disassembly->workspace, arguments, &disassembly->findings,
                          &disassembly->problem);
}

static Status list_ptx(Disassembly *disassembly) {
    Status status = compile(disassembly, "-ptx", "listed.ptx");
    char *path = format_string("%s/listed.ptx", workspace_folder(disassembly->workspace));
    Text text = {0};
    if (status == STATUS_PASS && !file_read(path, MOST_LAB_BYTES, &text)) {
        text_printf(&disassembly->problem, "cannot read what nvcc wrote: %s", strerror(errno));
        status = STATUS_SETUP;
    }
    listing_read_ptx(&disassembly->ptx, text_string(&text), disassembly->workspace,
                     disassembly->source->path);
    text_free(&text);
    free(path);
    return status;
}

static Status list_sass(Disassembly *disassembly, const char *disassembler) {
    Status status = compile(disassembly, "-cubin", "listed.cubin");
    if (status != STATUS_PASS) return status;
    const char *const arguments[] = {disassembler, "--print-code", "--print-line-info-inline",
                                     "listed.cubin", NULL};
    Text text = {0};
    const Command command = {arguments, workspace_folder(disassembly->workspace),
                             .timeout_seconds = DISASSEMBLER_SECONDS};
    if (process_succeeded(process_run(&command, &text))) {
        listing_read_sass(&disassembly->sass, text_string(&text), disassembly->workspace,
                          disassembly->source->path);
    } else {
        text_printf(&disassembly->problem, "%s failed: %.500s", disassembler, text_string(&text));
        status = STATUS_SETUP;
    }
    text_free(&text);
    return status;
}

static void show_line(const Disassembly *disassembly, const Screen *screen, const char *function,
                      uint32_t line) {
    bool is_headed = false;
    const Listing *const listings[] = {&disassembly->ptx, &disassembly->sass};
    for (size_t i = 0; i < COUNT_OF(listings); i++) {
        for (uint32_t k = 0; k < listings[i]->count; k++) {
            const ListedInstruction *listed = &listings[i]->items[k];
            if (listed->line != line || !equals(listed->function, function)) continue;
            if (!is_headed) {
                char *text = line ? source_line(disassembly->source->text, line) : NULL;
                say(screen, PLAIN, "%5u | %s\n", line,
                    text ? text + strspn(text, " \t") : "(no line of this file)");
                free(text);
            }
            is_headed = true;
            say(screen, i ? GREEN : BLUE, "      |     %-5s %s\n", i ? "SASS" : "PTX",
                listed->text);
        }
    }
}

static void show(const Disassembly *disassembly, bool has_disassembler) {
    const Screen screen = screen_for(stdout);
    say(&screen, DIM, "Memory operations of %s, from nvcc %s\n", disassembly->source->path,
        disassembly->target);
    uint32_t line_count = 1;
    for (const char *at = disassembly->source->text; *at; at++) line_count += *at == '\n';
    for (uint32_t i = 0; i < disassembly->ptx.count; i++) {
        const ListedInstruction *listed = &disassembly->ptx.items[i];
        if (i && equals(listed->function, listed[-1].function)) continue;
        const Span name = function_name(listed->function, NULL);
        say(&screen, BOLD, "\n%.*s\n", (int)name.length, name.start);
        for (uint32_t line = 0; line <= line_count; line++)
            show_line(disassembly, &screen, listed->function, line);
    }
    if (!has_disassembler)
        say(&screen, PLAIN,
            "\nThe SASS is not shown: there is no nvdisasm beside nvcc or on PATH. It comes with "
            "the full\nCUDA Toolkit, and as the conda package cuda-nvdisasm.\n");
}

static Status list(Disassembly *disassembly, const char *path) {
    disassembly->workspace = workspace_create(&disassembly->problem);
    if (disassembly->workspace)
        disassembly->source = workspace_add_source(disassembly->workspace, path, MOST_LAB_BYTES,
                                                   &disassembly->problem);
    if (!disassembly->source) return STATUS_SETUP;
    char *disassembler = find_disassembler();
    Status status = list_ptx(disassembly);
    if (status == STATUS_PASS && disassembler) status = list_sass(disassembly, disassembler);
    if (status == STATUS_PASS) show(disassembly, disassembler != NULL);
    free(disassembler);
    return status;
}

static char *choose_target(const char *given) {
    uint64_t number = DEFAULT_ARCHITECTURE;
    if (given &&
        !(starts_with(given, "sm_") && parse_unsigned(given + 3, &number) && number < 1000))
        usage_error("-arch takes an architecture such as sm_90, not `%s`", given);
    GpuInfo gpu;
    Text no_card = {0};
    if (!given && gpu_find(&gpu, &no_card)) number = gpu.architecture;
    text_free(&no_card);
    return format_string("-arch=sm_%u", (uint32_t)number);
}

Status verb_sass(const Options *options) {
    const CatalogEntry *entry = options->lab;
    const char *file = options->file;
    const bool wants_solution = options->wants_solution;
    if (!entry && !file) usage_error("sass needs a lab, as in `./lab sass 05`");
    if (wants_solution && !lab_has_solution(entry))
        usage_error("this copy of the workbook has no solutions");

    char *path =
        file ? copy_string(file) : lab_source_path(entry, wants_solution ? "solutions" : "labs");
    Disassembly disassembly = {.target = choose_target(options->architecture)};
    const Status status = list(&disassembly, path);
    if (disassembly.problem.length) warning("%s", text_string(&disassembly.problem));
    for (uint32_t i = 0; i < disassembly.findings.count; i++) {
        const Finding *finding = &disassembly.findings.items[i];
        const Place *place = finding->places.count ? finding->places.items : &(Place){.file = path};
        warning("%s:%u: %s: %s", place->file, place->line,
                finding->severity == SEVERITY_ERROR ? "error" : "note", finding->message);
    }
    listing_free(&disassembly.ptx);
    listing_free(&disassembly.sass);
    findings_free(&disassembly.findings);
    text_free(&disassembly.problem);
    workspace_destroy(disassembly.workspace);
    free(disassembly.target);
    free(path);
    return status;
}
