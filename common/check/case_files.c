#include "check/case_files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/encoding.h"
#include "base/file.h"
#include "check/printed.h"

enum { LARGEST_CASE_FILE = 16 << 20 };

typedef struct {
    const ProgramLab *program;
    Arena *strings;
    Text *problem;
} CaseReader;

typedef VECTOR(const char *) CaseWords;

static bool PRINTF_LIKE(2, 3) reject(const CaseReader *reader, const char *format, ...) {
    TEXT_PRINTF_REST(reader->problem, format);
    return false;
}

static char *PRINTF_LIKE(2, 3) string_of(const CaseReader *reader, const char *format, ...) {
    Text text = {0};
    TEXT_PRINTF_REST(&text, format);
    return arena_take(reader->strings, text_take(&text));
}

static int is_no_litter(const struct dirent *entry) {
    return entry->d_name[0] != '.' && !ends_with(entry->d_name, "~");
}

/** A handout leaves links out, so a case behind one would be missing there. */
static bool is_no_link(const CaseReader *reader, const char *path) {
    struct stat status;
    return lstat(path, &status) != 0 || !S_ISLNK(status.st_mode) ||
           reject(reader, "%s is a link; put a copy in its place", path);
}

/** Adds the names in a folder, with 2 before 10. One that does not exist has none. */
static bool list_folder(const CaseReader *reader, const char *path, CaseWords *names) {
    if (!is_no_link(reader, path)) return false;
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_no_litter, versionsort);
    if (count < 0)
        return errno == ENOENT || reject(reader, "cannot read %s: %s", path, strerror(errno));
    for (int i = 0; i < count; i++) {
        PUSH(*names, string_of(reader, "%s", entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}

/** With no blanks at the ends of lines, and one line feed at the end. */
static char *tidied(const char *rest) {
    Text text = {0};
    size_t length = 0;
    for (; *rest; rest += *rest == '\n') {
        size_t kept = strcspn(rest, "\n");
        const char *end = rest + kept;
        while (kept && strchr(" \t", rest[kept - 1])) kept--;
        text_append_bytes(&text, rest, kept);
        text_append_char(&text, '\n');
        if (kept) length = text.length;
        rest = end;
    }
    char *tidy = text_take(&text);
    tidy[length] = '\0';
    return tidy;
}

/** A file that does not exist gives "". */
static bool read_text(const CaseReader *reader, const char *path, const char **contents) {
    if (!is_no_link(reader, path)) return false;
    Text text = {0};
    const char *fault = NULL;
    if (!file_read_text(path, LARGEST_CASE_FILE, &text))
        fault = errno == ENOENT ? NULL : strerror(errno);
    else if (!text.length)
        fault =
            "it is empty, as after a command that failed. If that is meant, put in a blank line";
    else if (strchr(text.data, TEXT_FOR_NUL))
        fault = "it is not text; save it as UTF-8";
    else if (strstr(text.data, NO_BREAK_SPACE))
        fault = "it has a no-break space, as after copying from a web page; use a plain one";
    *contents = arena_take(reader->strings, tidied(text_string(&text)));
    text_free(&text);
    return !fault || reject(reader, "cannot use %s: %s", path, fault);
}

/** Blanks part the words, but not between quotes. Nothing is expanded. */
static bool split_arguments(const CaseReader *reader, const char *path, const char *rest,
                            const char *const **arguments) {
    CaseWords words = {0};
    char quote = '\0';
    while (*(rest += strspn(rest, " \t\n"))) {
        Text word = {0};
        for (; *rest && (quote || !strchr(" \t\n", *rest)); rest++) {
            if (quote ? *rest == quote : strchr("\"'", *rest) != NULL)
                quote = (char)(quote ? '\0' : *rest);
            else
                text_append_char(&word, *rest);
        }
        PUSH(words, arena_take(reader->strings, text_take(&word)));
    }
    PUSH(words, NULL);
    *arguments = arena_copy(reader->strings, words.items, words.count, sizeof *words.items);
    free(words.items);
    return !quote || reject(reader, "%s: a %c is never closed", path, quote);
}

static bool read_case(const CaseReader *reader, const char *stem, ProgramCase *one) {
    const char *arguments_path = string_of(reader, "%s.args", stem);
    const char *arguments = NULL;
    if (!read_text(reader, string_of(reader, "%s.in", stem), &one->input) ||
        !read_text(reader, string_of(reader, "%s.out", stem), &one->expected) ||
        !read_text(reader, arguments_path, &arguments) ||
        !split_arguments(reader, arguments_path, arguments, &one->arguments))
        return false;
    // Right programs add floats in different orders, and would be failed on the last digit.
    return reader->program->rules.items[one->item].has_tolerance || !has_fraction(one->expected) ||
           reject(reader,
                  "%s.out has fractions, so lab.txt needs a `tolerance`. Write `tolerance: 0` if "
                  "they must be exact",
                  stem);
}

static bool read_item(const CaseReader *reader, const char *folder, const char *label,
                      uint32_t item, ProgramCases *cases) {
    const char *item_name = reader->program->rubric.items[item].name;
    const char *path = string_of(reader, "%s/%s", folder, item_name);
    CaseWords names = {0};
    bool is_read = list_folder(reader, path, &names);
    for (uint32_t i = 0; is_read && i < names.count; i++) {
        const char *name = names.items[i];
        const char *ending = strrchr(name, '.');
        const char *stem =
            string_of(reader, "%s/%.*s", path, ending ? (int)(ending - name) : 0, name);
        ProgramCase one = {
            item, .name = string_of(reader, "%s/%s/%s", label, item_name, path_name(stem))};
        if (!ending || !has_word(".args .in .out", ending))
            is_read = reject(reader, "%s/%s is of no case: their files end in .args, .in and .out",
                             path, name);
        else if (!is_file(string_of(reader, "%s.out", stem)))
            is_read = reject(reader, "%s/%s has no %s.out beside it", path, name, path_name(stem));
        else if (equals(ending, ".out") && (is_read = read_case(reader, stem, &one)))
            PUSH(*cases, one);
    }
    free(names.items);
    return is_read;
}

static bool takes_cases(const ProgramLab *program, const char *name) {
    for (uint32_t i = 0; i < program->rules.count; i++)
        if (equals(program->rubric.items[i].name, name))
            return program->rules.items[i].demand == ASKS_FOR_OUTPUT;
    return false;
}

static bool read_folder(const CaseReader *reader, const char *folder, const char *label,
                        ProgramCases *cases) {
    CaseWords names = {0};
    bool is_read = list_folder(reader, folder, &names);
    for (uint32_t i = 0; is_read && i < names.count; i++)
        if (!takes_cases(reader->program, names.items[i]))
            is_read = reject(reader, "%s/%s is not the folder of an item that takes cases", folder,
                             names.items[i]);
    free(names.items);
    for (uint32_t i = 0; is_read && i < reader->program->rules.count; i++)
        is_read = read_item(reader, folder, label, i, cases);
    return is_read;
}

/** A student's check would pass an item that it never tried. */
static bool covers_items(const CaseReader *reader, const char *folder, const ProgramCases *cases) {
    for (uint32_t item = 0; item < reader->program->rules.count; item++) {
        bool is_covered = reader->program->rules.items[item].demand != ASKS_FOR_OUTPUT;
        for (uint32_t i = 0; i < cases->count; i++) is_covered |= cases->items[i].item == item;
        const char *name = reader->program->rubric.items[item].name;
        if (!is_covered) return reject(reader, "[%s] needs a case in %s/%s", name, folder, name);
    }
    return true;
}

/** The student's program may read any file that we can, and the memory of a dumpable process. */
static bool put_out_of_reach(const CaseReader *reader, const char *folder) {
    if (!is_file(string_of(reader, "%s/" HANDED_OVER_MARK, folder)))
        return reject(reader, "the grader has left no hidden cases in %s", folder);
    folder_remove(folder);
    return (access(folder, F_OK) != 0 && prctl(PR_SET_DUMPABLE, 0) == 0) ||
           reject(reader, "cannot put the hidden cases in %s out of the program's reach", folder);
}

bool lab_cases_read(LabCases *cases, const CatalogEntry *entry, Text *problem) {
    if (!entry->program) return true;
    const CaseReader reader = {entry->program, &cases->strings, problem};
    const char *shown = string_of(&reader, "%s/cases", entry->path);
    const char *hidden =
        entry->handed_over ? entry->handed_over : string_of(&reader, "%s/hidden", entry->path);
    return read_folder(&reader, shown, "cases", &cases->shown) &&
           covers_items(&reader, shown, &cases->shown) &&
           read_folder(&reader, hidden, "hidden", &cases->hidden) &&
           (!entry->handed_over || put_out_of_reach(&reader, hidden));
}

void lab_cases_free(LabCases *cases) {
    free(cases->shown.items);
    free(cases->hidden.items);
    arena_free(&cases->strings);
}
