/** @file
 * `./lab new`: writes a small lab that works, for an instructor to turn into their own.
 */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/encoding.h"
#include "base/file.h"
#include "cli/verbs.h"
#include "cli/workbook.h"
#include "release/homework.h"
#include "release/release.h"
#include "report/screen.h"

enum { LONGEST_NAME = 40 };

typedef enum { KERNEL_LAB = 1, PROGRAM_LAB = 2, ANY_LAB = KERNEL_LAB | PROGRAM_LAB } ScaffoldKind;

/** A file comes from a `model` in scaffold/, or is just its `text`. */
static const struct {
    ScaffoldKind kind;
    const char *path;
    const char *model;
    const char *text;
} files[] = {
    {ANY_LAB, "labs/@folder@/README.md", .model = "notes.md"},
    {ANY_LAB, "labs/@folder@/hints.md", .model = "hints.md"},
    {KERNEL_LAB, "labs/@folder@/@stem@.cu", .model = "kernels"},
    {KERNEL_LAB, "labs/@folder@/check.c", .model = "check.c"},
    {KERNEL_LAB, "labs/@folder@/hidden/check.c", .model = "hidden_check.c"},
    {KERNEL_LAB, "solutions/@folder@/@stem@.cu", .model = "kernels"},
    {PROGRAM_LAB, "labs/@folder@/@stem@.cu", .model = "program"},
    {PROGRAM_LAB, "labs/@folder@/lab.txt", .model = "lab.txt"},
    {PROGRAM_LAB, "labs/@folder@/cases/right/1.in", .text = "5\n3 -1 4 -1 -5\n"},
    {PROGRAM_LAB, "labs/@folder@/cases/right/1.out", .text = "3\n"},
    {PROGRAM_LAB, "labs/@folder@/hidden/right/1.in", .text = "4\n-2 7 0 -8\n"},
    {PROGRAM_LAB, "labs/@folder@/hidden/right/1.out", .text = "2\n"},
    {PROGRAM_LAB, "solutions/@folder@/@stem@.cu", .model = "program"},
    {ANY_LAB, "solutions/@folder@/README.md", .text = "# Solution of lab @number@: @title@\n"},
};

static void append_field(Text *text, const char *field, const char *folder, bool is_solved) {
    const char *name = folder + strlen("NN-");
    if (equals(field, "folder")) text_append(text, folder);
    if (equals(field, "update"))
        text_append(text, is_solved ? "atomicAdd(count, 1);" : "*count += 1; // TODO: too low.");
    if (equals(field, "number")) text_printf(text, "%.2s", folder);
    for (const char *at = name; equals(field, "stem") && *at; at++)
        text_append_char(text, (char)(*at == '-' ? '_' : *at));
    for (const char *at = name; equals(field, "title") && *at; at++)
        text_append_char(text, (char)(*at == '-' ? ' ' : at == name ? toupper(*at) : *at));
}

/** With each `@field@` filled in. */
static Text filled(const char *model, const char *folder, bool is_solved) {
    Text text = {0};
    char *copy = copy_string(model);
    for (char *rest = copy; rest;) {
        text_append(&text, strsep(&rest, "@"));
        if (rest) append_field(&text, strsep(&rest, "@"), folder, is_solved);
    }
    free(copy);
    return text;
}

static Release scaffold(const char *folder, ScaffoldKind kind) {
    Release release = {0};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        if (!(files[i].kind & kind)) continue;
        Text model = {0};
        if (files[i].model) {
            char *path =
                format_string("%s/common/cli/scaffold/%s.in", workbook_root(), files[i].model);
            if (!file_read_text(path, MOST_LAB_BYTES, &model))
                usage_error("cannot read %s: %s", path, strerror(errno));
            free(path);
        }
        if (files[i].text) text_append(&model, files[i].text);
        const bool is_solved = starts_with(files[i].path, "solutions/");
        Text path = filled(files[i].path, folder, is_solved);
        PUSH(release, (ReleaseFile){text_take(&path),
                                    .contents = filled(text_string(&model), folder, is_solved)});
        text_free(&model);
    }
    return release;
}

static void require_good_name(const char *folder) {
    const char *name = is_lab_folder_name(folder) ? folder + strlen("NN-") : "";
    if (!islower((uint8_t)*name) || strlen(name) > LONGEST_NAME ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-")])
        usage_error("a lab's name is two digits, a dash, and up to %d of a-z, 0-9 and dashes that "
                    "start with a letter, as in `./lab new 20-tiled-multiply`",
                    LONGEST_NAME);
}

/** The grader tells answers apart by the file's name, so that must be new too. */
static void require_unused(const char *folder, const char *top) {
    for (const CatalogEntry *entry = all_labs(); entry->folder; entry++) {
        char *source = lab_source_path(entry, "labs");
        Text ours = filled("@stem@.cu", folder, false);
        if (strncmp(entry->folder, folder, strlen("NN-")) == 0 ||
            equals(entry->folder + strlen("NN-"), folder + strlen("NN-")) ||
            equals(path_name(source), ours.data))
            usage_error("lab %s has that number, name or file; choose another", entry->folder);
        text_free(&ours);
        free(source);
    }
    static const char *const parts[] = {"labs", "solutions"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        char *path = format_string("%s/%s/%s", top, parts[i], folder);
        if (access(path, F_OK) == 0) usage_error("%s exists; nothing was written", path);
        free(path);
    }
}

Status verb_new(const Options *options) {
    const char *folder = options->operands.count ? options->operands.items[0] : "";
    require_good_name(folder);
    const char *top = homework_folder() ? homework_folder() : workbook_root();
    Release release = scaffold(folder, options->wants_program ? PROGRAM_LAB : KERNEL_LAB);
    char *labs = format_string("%s/labs", top);
    if (!folder_make(labs)) usage_error("cannot make %s: %s", labs, strerror(errno));
    free(labs);
    require_unused(folder, top);
    Text problem = {0};
    if (!release_write(&release, top, &problem)) usage_error("%s", text_string(&problem));

    const Screen screen = screen_for(stdout);
    say(&screen, PLAIN, "Wrote, in %s:\n", top);
    for (uint32_t i = 0; i < release.count; i++)
        say(&screen, PLAIN, "  %s\n", release.items[i].path);
    say(&screen, PLAIN,
        "Try `./lab check %.2s`, and then with --solution. When the starter is ready, copy it to\n"
        "labs/%s/.starter. docs/adding-a-lab.md has the rest.\n",
        folder, folder);
    release_free(&release);
    return STATUS_PASS;
}
