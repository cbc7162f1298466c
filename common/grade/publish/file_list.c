#include "grade/publish/file_list.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "compile/source.h"

const char *path_from(const char *origin, const char *name) {
    if (*name == '/') return NULL;
    Strings parts =
        strings_split(keep("%.*s%s", (int)(path_name(origin) - origin), origin, name), "/");
    uint32_t depth = 0;
    bool is_inside = true;
    for (uint32_t i = 0; i < parts.count && is_inside; i++) {
        if (equals(parts.items[i], ".."))
            is_inside = depth-- > 0;
        else if (!equals(parts.items[i], "."))
            parts.items[depth++] = parts.items[i];
    }
    parts.count = is_inside ? depth : 0;
    const char *path = strings_join(&parts, "/");
    free(parts.items);
    return is_inside ? path : NULL;
}

static void add_matches(Strings *paths, const char *root, const char *pattern) {
    Text whole = {0};
    for (const char *rest = root; *rest; rest++)
        text_printf(&whole, "%s%c", strchr("\\*?[]{},", *rest) ? "\\" : "", *rest);
    text_printf(&whole, "/%s", pattern);
    glob_t matches = {0};
    if (glob(whole.data, GLOB_BRACE, NULL, &matches) == GLOB_NOSPACE) stop("out of memory");
    for (size_t i = 0; i < matches.gl_pathc; i++) {
        const char *path = path_from("", matches.gl_pathv[i] + strlen(root) + 1);
        if (!path) stop(FILE_LIST ": %s is outside the checkout", pattern);
        strings_add(paths, path);
    }
    globfree(&matches);
    text_free(&whole);
}

FileList file_list_read(const char *root) {
    static const char *const headings[] = {"[handout and autograder]", "[handout]", "[withheld]"};
    const char *path = keep("%s/" FILE_LIST, root);
    Text text = {0};
    if (!source_read(path, MIB, &text))
        stop("cannot read %s, which lists what to copy: %s", path, strerror(errno));
    const Strings lines = strings_split(text_string(&text), "\n");
    text_free(&text);
    FileList list = {0};
    ListPart part = LIST_PART_COUNT;
    for (uint32_t i = 0; i < lines.count; i++) {
        const char *line = trimmed(lines.items[i]);
        if (!*line || *line == '#') continue;
        if (*line == '[' && ends_with(line, "]")) {
            for (part = 0; part < LIST_PART_COUNT && !equals(line, headings[part]);) part++;
        } else if (part < LIST_PART_COUNT) {
            add_matches(&list.paths[part], root, line);
        }
        if (part == LIST_PART_COUNT)
            stop("%s: '%s' is not under one of the headings %s, %s and %s", path, line, headings[0],
                 headings[1], headings[2]);
    }
    free(lines.items);
    return list;
}

void file_list_free(FileList *list) {
    for (ListPart part = 0; part < LIST_PART_COUNT; part++) free(list->paths[part].items);
}
