#include "release/file_list.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "base/file.h"
#include "compile/lexical.h"
#include "release/homework.h"

enum { LARGEST_TEXT = 16 << 20 };

static const char *const headings[LIST_PART_COUNT] = {"[handout and autograder]", "[handout]",
                                                      "[solutions]", "[withheld]"};

char *path_from(const char *origin, const char *name) {
    char *joined = format_string("%.*s%s", (int)(path_name(origin) - origin), origin, name);
    VECTOR(const char *) parts = {0};
    bool is_inside = *name != '/';
    for (char *rest = joined; rest && is_inside;) {
        const char *part = strsep(&rest, "/");
        if (equals(part, ".."))
            is_inside = parts.count-- > 0;
        else if (*part && !equals(part, "."))
            PUSH(parts, part);
    }
    Text path = {0};
    for (uint32_t i = 0; is_inside && i < parts.count; i++)
        text_printf(&path, "%s%s", i ? "/" : "", parts.items[i]);
    free(parts.items);
    free(joined);
    return is_inside ? text_take(&path) : NULL;
}

static void add_once(PathList *paths, const char *path) {
    if (!path_list_has(paths, path)) path_list_add(paths, path);
}

/** Adds those that lie under `top`, which is the root or the homework. False if one is outside. */
static bool add_matches(PathList *paths, const char *root, const char *top, const char *pattern) {
    Text whole = {0};
    for (const char *rest = top; *rest; rest++)
        text_printf(&whole, "%s%c", strchr("\\*?[]{},", *rest) ? "\\" : "", *rest);
    text_printf(&whole, "/%s", pattern);
    glob_t matches = {0};
    bool is_inside = glob(whole.data, GLOB_BRACE, NULL, &matches) != GLOB_NOSPACE;
    for (size_t i = 0; is_inside && i < matches.gl_pathc; i++) {
        char *path = path_from("", matches.gl_pathv[i] + strlen(top) + 1);
        is_inside = path != NULL;
        if (path && top_of(root, path) == top) add_once(paths, path);
        free(path);
    }
    globfree(&matches);
    text_free(&whole);
    return is_inside;
}

static bool read_lines(FileList *list, const char *root, const char *path, char *rest,
                       Text *problem) {
    const char *homework = homework_folder();
    ListPart part = LIST_PART_COUNT;
    while (rest) {
        char *line = text_strip(strsep(&rest, "\n"));
        if (!*line || *line == '#') continue;
        if (*line == '[' && ends_with(line, "]")) {
            for (part = 0; part < LIST_PART_COUNT && !equals(line, headings[part]);) part++;
        } else if (part < LIST_PART_COUNT &&
                   !(add_matches(&list->parts[part], root, root, line) &&
                     (!homework || add_matches(&list->parts[part], root, homework, line)))) {
            text_printf(problem, "%s: %s is outside the checkout", path, line);
            return false;
        }
        if (part < LIST_PART_COUNT) continue;
        text_printf(problem, "%s: '%s' is not under one of the headings", path, line);
        for (size_t i = 0; i < LIST_PART_COUNT; i++) text_printf(problem, " %s", headings[i]);
        return false;
    }
    return true;
}

static bool read_list_in(FileList *list, const char *root, const char *top, Text *problem) {
    char *path = format_string("%s/" FILE_LIST, top);
    Text text = {0};
    bool is_read = file_read_text(path, LARGEST_TEXT, &text) || (top != root && errno == ENOENT);
    if (!is_read)
        text_printf(problem, "cannot read %s, which lists what to copy: %s", path, strerror(errno));
    is_read = is_read && read_lines(list, root, path, text.data, problem);
    text_free(&text);
    free(path);
    return is_read;
}

bool file_list_read(FileList *list, const char *root, Text *problem) {
    return read_list_in(list, root, root, problem) &&
           (!homework_folder() || read_list_in(list, root, homework_folder(), problem));
}

void file_list_free(FileList *list) {
    for (ListPart part = 0; part < LIST_PART_COUNT; part++) path_list_free(&list->parts[part]);
}

/** The list's patterns fit any folder in labs/, such as a quiz's or an unfinished lab's. */
static bool is_of_no_lab(const char *root, const char *path) {
    if (!path_matches(path, "labs/*/** solutions/*/**")) return false;
    const char *start = strchr(path, '/') + 1;
    char *name = copy_substring(start, strcspn(start, "/"));
    const bool is_of_one = is_lab(root, name);
    free(name);
    return !is_of_one;
}

static bool is_plain_file(const char *root, const char *path) {
    char *top = realpath(top_of(root, path), NULL);
    char *whole = format_string("%s/%s", top ? top : root, path);
    char *real = realpath(whole, NULL);
    const bool is_plain = real && equals(real, whole) && is_file(real);
    free(real);
    free(whole);
    free(top);
    return is_plain;
}

bool is_secret_path(const char *path, bool with_solutions) {
    return is_hidden_path(path) || path_matches(path, "tests/answers tests/answers/**") ||
           (!with_solutions && path_matches(path, "solutions solutions/**"));
}

const char *reason_to_refuse(const char *root, const char *path, bool with_solutions) {
    if (is_secret_path(path, with_solutions))
        return is_hidden_path(path) ? "it is of the hidden cases" : "it is one of the answers";
    if (is_of_no_lab(root, path)) return "it is not of one of the labs";
    if (strpbrk(path, "\t\n")) return "its name has a tab or a line break";
    if (is_plain_file(root, path)) return NULL;
    char *place = place_of(root, path);
    const bool holds_files = is_folder(place);
    free(place);
    return holds_files ? "it is a folder; list its files" : "it is a link or a special file";
}

void add_included_files(const char *root, const char *path, PathList *paths) {
    if (!starts_with(path, "labs/") || ends_with(path, ".md")) return;
    char *source = place_of(root, path);
    Text text = {0};
    file_read_text(source, LARGEST_TEXT, &text);
    IncludedNames names = included_names(text_string(&text));
    for (uint32_t i = 0; i < names.count; i++) {
        char *header = path_from(path, names.items[i]);
        char *place = header && starts_with(header, "labs/") ? place_of(root, header) : NULL;
        if (place && is_file(place) && !path_list_has(paths, header)) {
            path_list_add(paths, header);
            if (!reason_to_refuse(root, header, false)) add_included_files(root, header, paths);
        }
        free(place);
        free(header);
    }
    included_names_free(&names);
    text_free(&text);
    free(source);
}

bool list_published_files(const char *root, bool with_solutions, PathList *paths, Text *problem) {
    FileList list = {0};
    PathList labs = {0};
    PathList wanted = {0};
    const bool is_read = list_labs(root, &labs, problem) && file_list_read(&list, root, problem);
    for (uint32_t i = 0; i < labs.paths.count; i++) {
        char *starter = format_string("labs/%s/.starter", labs.paths.items[i]);
        add_once(&wanted, starter);
        free(starter);
    }
    const ListPart last = with_solutions ? LISTED_AS_SOLUTION : LISTED_FOR_HANDOUT;
    for (ListPart part = LISTED_FOR_BOTH; part <= last; part++)
        for (uint32_t i = 0; i < list.parts[part].paths.count; i++)
            add_once(&wanted, list.parts[part].paths.items[i]);
    // Headers join the list as this goes.
    for (uint32_t i = 0; i < wanted.paths.count; i++) {
        const char *path = wanted.paths.items[i];
        if (reason_to_refuse(root, path, with_solutions)) continue;
        path_list_add(paths, path);
        add_included_files(root, path, &wanted);
    }
    path_list_free(&wanted);
    path_list_free(&labs);
    file_list_free(&list);
    return is_read;
}
