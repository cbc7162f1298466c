#include "cli/workbook.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/complaint.h"
#include "cli/suggest.h"
#include "release/homework.h"

const char *workbook_version(void) {
    return WORKBOOK_VERSION;
}

const CatalogEntry *lab_find(const char *name) {
    uint64_t number = 0;
    const bool is_number = parse_unsigned(name, &number);
    for (const CatalogEntry *entry = all_labs(); entry->folder; entry++)
        if (is_number ? number == strtoul(entry->folder, NULL, 10)
                      : equals(name, entry->folder) || equals(name, entry->folder + 3))
            return entry;
    return NULL;
}

const CatalogEntry *lab_named(const char *name) {
    const CatalogEntry *found = lab_find(name);
    if (found) return found;
    Suggestion suggestion = {.typed = name};
    for (const CatalogEntry *entry = all_labs(); entry->folder; entry++) {
        char *numbered = format_string("lab%.2s", entry->folder);
        suggestion_offer(&suggestion, entry->folder, entry->folder);
        suggestion_offer(&suggestion, entry->folder + 3, entry->folder);
        if (equals(name, numbered)) suggestion_offer(&suggestion, name, entry->folder);
        free(numbered);
    }
    usage_error("there is no lab `%s`.%s `./lab list` shows them.", name,
                suggestion_words(&suggestion));
}

char *workbook_path(const char *inside) {
    char *path = place_of(workbook_root(), inside);
    char *here = getcwd(NULL, 0);
    const size_t length = here ? strlen(here) : 0;
    if (here && starts_with(path, here) && path[length] == '/')
        memmove(path, path + length + 1, strlen(path + length + 1) + 1);
    free(here);
    return path;
}

char *lab_path(const CatalogEntry *entry, const char *top, const char *file) {
    char *inside = format_string("%s/%s/%s", top, entry->folder, file);
    char *path = workbook_path(inside);
    free(inside);
    return path;
}

/** The folder's only `.cu` file, to free(); NULL if it has none or several. */
static char *only_source(const CatalogEntry *entry, const char *top) {
    char *path = lab_path(entry, top, ".");
    DIR *folder = opendir(path);
    free(path);
    char *name = NULL;
    uint32_t count = 0;
    for (const struct dirent *file = folder ? readdir(folder) : NULL; file; file = readdir(folder))
        if (file->d_name[0] != '.' && ends_with(file->d_name, ".cu") && count++ == 0)
            name = copy_string(file->d_name);
    if (folder) closedir(folder);
    if (count == 1) return name;
    free(name);
    return NULL;
}

/** The first `labs/NN-name/FILE.cu` in the lab's notes: FILE.cu, to free(), or NULL. */
static char *source_in_notes(const CatalogEntry *entry) {
    char *path = lab_path(entry, "labs", "README.md");
    char *prefix = format_string("labs/%s/", entry->folder);
    Text notes = {0};
    char *name = NULL;
    const char *rest = file_read(path, MOST_LAB_BYTES, &notes) ? text_string(&notes) : "";
    for (rest = strstr(rest, prefix); rest && !name; rest = strstr(rest, prefix)) {
        rest += strlen(prefix);
        const size_t length = strspn(rest, "abcdefghijklmnopqrstuvwxyz0123456789_-");
        if (starts_with(rest + length, ".cu") && rest[length + 3] != 'h')
            name = copy_substring(rest, length + 3);
    }
    text_free(&notes);
    free(prefix);
    free(path);
    return name;
}

char *lab_source_path(const CatalogEntry *entry, const char *top) {
    // The name must be known when the student has deleted the file, or keeps a spare beside it. By
    // custom it is the lab's own; if not, the notes give it.
    char *name = format_string("%s.cu", entry->folder + 3);
    for (char *dash = strchr(name, '-'); dash; dash = strchr(dash, '-')) *dash = '_';
    char *path = lab_path(entry, top, name);
    free(name);
    if (is_file(path)) return path;
    name = source_in_notes(entry);
    if (!name) name = only_source(entry, top);
    if (name) {
        free(path);
        path = lab_path(entry, top, name);
    }
    free(name);
    return path;
}

bool lab_is_untouched(const CatalogEntry *entry) {
    char *source_path = lab_source_path(entry, "labs");
    char *starter_path = lab_path(entry, "labs", ".starter");
    Text source = {0};
    Text starter = {0};
    const bool is_same = is_file(source_path) && file_read(source_path, MOST_LAB_BYTES, &source) &&
                         file_read(starter_path, MOST_LAB_BYTES, &starter) &&
                         texts_equal(&source, &starter);
    text_free(&source);
    text_free(&starter);
    free(source_path);
    free(starter_path);
    return is_same;
}

bool lab_has_solution(const CatalogEntry *entry) {
    char *path = lab_source_path(entry, "solutions");
    const bool has_one = is_file(path);
    free(path);
    return has_one;
}
