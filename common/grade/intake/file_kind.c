#include "grade/intake/file_kind.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/encoding.h"
#include "compile/source.h"

static bool has_extension(const char *name, const char *extensions) {
    const char *dot = strrchr(path_name(name), '.');
    for (const char *rest = extensions; dot && *rest;) {
        const size_t length = strcspn(rest, " ");
        if (strlen(dot) == length && strncasecmp(dot, rest, length) == 0) return true;
        rest += length + (rest[length] == ' ');
    }
    return false;
}

static const char *next_component(const char *path) {
    const char *slash = strchr(path, '/');
    return slash ? slash + 1 : NULL;
}

/** Whether the pattern matches the path from one of its components on. */
static bool matches_within(const char *pattern, const char *path) {
    for (const char *rest = path; rest; rest = next_component(rest))
        if (fnmatch(pattern, rest, FNM_PATHNAME | FNM_LEADING_DIR | FNM_CASEFOLD) == 0) return true;
    return false;
}

bool is_litter(const char *path) {
    static const char *const patterns[] = {"__MACOSX",    "._*",
                                           ".DS_Store",   "Thumbs.db",
                                           "desktop.ini", ".git*",
                                           ".tools",      ".lab",
                                           ".cache",      ".vscode",
                                           ".idea",       ".starter",
                                           "CMakeFiles",  ".clang*",
                                           ".ci",         ".devcontainer",
                                           ".*.sw?",      ".#*",
                                           "*/build/*",   "*/build-*/*",
                                           "*~",          ".ipynb_checkpoints",
                                           ".handout",    ".shellcheckrc"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        // A student may well keep an answer in a folder called build.
        if (strstr(patterns[i], "build") && has_extension(path, ".cu")) continue;
        if (matches_within(patterns[i], path)) return true;
    }
    return false;
}

static bool exists_in(const Workbook *workbook, const char *path) {
    char *full = place_of(workbook->root, path);
    const bool exists = access(full, F_OK) == 0;
    free(full);
    return exists;
}

bool is_workbook_file(const Workbook *workbook, const char *path) {
    if (matches_within("tests/answers/[0-9][0-9]", path)) return true;
    const bool is_cuda = has_extension(path, ".cu");
    for (const char *rest = path; rest; rest = next_component(rest)) {
        const bool answers_a_lab = is_cuda && (fnmatch("labs/*/*", rest, FNM_PATHNAME) == 0 ||
                                               fnmatch("solutions/*/*", rest, FNM_PATHNAME) == 0);
        const bool in_own_folder = starts_with(rest, "common/") || starts_with(rest, "docs/") ||
                                   starts_with(rest, "labs/") || starts_with(rest, "tests/") ||
                                   starts_with(rest, "solutions/");
        if (in_own_folder && !answers_a_lab && exists_in(workbook, rest)) return true;
    }
    return false;
}

size_t length_without_archive_extension(const char *name) {
    if (!has_extension(name, ".zip .tar .tgz .tbz2 .txz .gz .bz2 .xz .zst .7z .rar .ipynb"))
        return strlen(name);
    const size_t length = (size_t)(strrchr(name, '.') - name);
    return length > 4 && strncasecmp(name + length - 4, ".tar", 4) == 0 ? length - 4 : length;
}

bool is_header_name(const char *name) {
    return has_extension(name, ".h .cuh .hpp .hh .inc");
}

const char *checkout_holding(const char *path) {
    for (const char *rest = path; rest; rest = next_component(rest))
        if (fnmatch("labs/[0-9][0-9]-*/*.cu", rest, FNM_PATHNAME) == 0)
            return keep("%.*s", (int)(rest - path), path);
    return NULL;
}

EntryKind kind_of_file(const char *path) {
    if (equals(path_name(path), "submission_metadata.yml")) return ENTRY_METADATA;
    if (has_extension(path, ".ipynb")) return ENTRY_NOTEBOOK;
    if (length_without_archive_extension(path) < strlen(path)) return ENTRY_ARCHIVE;
    // Editors and upload forms add or change extensions.
    const bool may_be_source = has_extension(path, ".cu .cuda .c .cc .cpp .cxx .txt") ||
                               is_header_name(path) || !strchr(path_name(path), '.');
    return may_be_source ? ENTRY_SOURCE : ENTRY_OTHER;
}

bool is_plain_text_name(const char *name) {
    return has_extension(name, ".txt") ? !strcasestr(path_name(name), ".cu.")
                                       : !strchr(path_name(name), '.');
}

const char *why_not_source(const Text *contents) {
    static const char *const signatures[][2] = {
        {"{\\rtf", "it is rich text"},
        {"%PDF", "it is a PDF file"},
        {"PK\3\4", "it is an archive or an office document"},
        {"\xD0\xCF\x11\xE0", "it is an office document"},
        {"\x1F\x8B", "it is an archive"},
        {"\177ELF", "it is a compiled program"},
        {"\x89PNG", "it is a picture"},
        {"\xFF\xD8\xFF", "it is a picture"},
        {"<", "it is a web page or other markup"},
        {"{", "it is a notebook or other JSON"},
        {"http://", "it is a link"},
        {"https://", "it is a link"},
        {"```", "it is Markdown"},
        {"%%", "it is a notebook's cell, with its first line"},
        {"version https://git-lfs", "it is a Git LFS pointer"}};
    Text text = {0};
    const bool is_decoded = text_append_saved(&text, text_string(contents), contents->length);
    const char *start = text_string(&text) + strspn(text_string(&text), " \t\n");
    const char *reason = NULL;
    for (size_t i = 0; i < COUNT_OF(signatures) && !reason; i++)
        if (starts_with(start, signatures[i][0])) reason = signatures[i][1];
    if (!*start) reason = "it is empty";
    if (!is_decoded || (!reason && source_is_unmarked_utf16(start)))
        reason = "it is in an encoding that no compiler reads";
    text_free(&text);
    return reason;
}
