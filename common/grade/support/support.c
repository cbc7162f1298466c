#include "grade/support/support.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/status.h"

static Arena kept;

_Noreturn void stop(const char *format, ...) {
    Text message = {0};
    TEXT_PRINTF_REST(&message, format);
    // A message may quote a student's file name, which must not steer the terminal.
    for (size_t i = 0; i < message.length; i++)
        if (iscntrl((unsigned char)message.data[i]) && message.data[i] != '\n')
            message.data[i] = ' ';
    fprintf(stderr, "lab: %s\n", text_string(&message));
    text_free(&message);
    exit(STATUS_SETUP);
}

const char *keep(const char *format, ...) {
    Text text = {0};
    TEXT_PRINTF_REST(&text, format);
    return arena_take(&kept, text_take(&text));
}

const char *keep_owned(char *string) {
    return string ? arena_take(&kept, string) : NULL;
}

bool strings_have(const Strings *strings, const char *string) {
    for (uint32_t i = 0; i < strings->count; i++)
        if (equals(strings->items[i], string)) return true;
    return false;
}

void strings_add(Strings *strings, const char *string) {
    if (!strings_have(strings, string)) PUSH(*strings, string);
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(Strings *strings) {
    if (strings->count) qsort(strings->items, strings->count, sizeof(char *), compare_strings);
}

const char *strings_join(const Strings *strings, const char *separator) {
    Text text = {0};
    for (uint32_t i = 0; i < strings->count; i++)
        text_printf(&text, "%s%s", i ? separator : "", strings->items[i]);
    return keep_owned(text_take(&text));
}

const char *strings_listing(const Strings *strings) {
    const Strings shown = {strings->items, MIN(strings->count, (uint32_t)MOST_LISTED), 0};
    const char *list = strings_join(&shown, ", ");
    return shown.count == strings->count
               ? list
               : keep("%s and %u more", list, strings->count - shown.count);
}

Strings strings_split(const char *string, const char *separators) {
    Strings parts = {0};
    while (*string) {
        const size_t length = strcspn(string, separators);
        if (length) PUSH(parts, arena_string(&kept, string, length));
        string += length + (string[length] != '\0');
    }
    return parts;
}

const char *trimmed(const char *string) {
    static const char no_break_space[] = "\xC2\xA0";
    while (isspace((unsigned char)*string) || starts_with(string, no_break_space))
        string += isspace((unsigned char)*string) ? 1 : 2;
    size_t length = strlen(string);
    for (;;) {
        if (length && isspace((unsigned char)string[length - 1]))
            length--;
        else if (length >= 2 && memcmp(string + length - 2, no_break_space, 2) == 0)
            length -= 2;
        else
            return string[length] ? arena_string(&kept, string, length) : string;
    }
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

bool folder_names(const char *path, Strings *names) {
    DIR *folder = opendir(path);
    if (!folder) return false;
    for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
        if (!equals(entry->d_name, ".") && !equals(entry->d_name, ".."))
            PUSH(*names, copy_string(entry->d_name));
    closedir(folder);
    strings_sort(names);
    return true;
}

void names_free(Strings *names) {
    for (uint32_t i = 0; i < names->count; i++) free((char *)names->items[i]);
    free(names->items);
    *names = (Strings){0};
}

static void add_files_below(const char *folder, const char *prefix, Strings *paths) {
    Strings names = {0};
    folder_names(keep("%s/%s", folder, prefix), &names);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *path = keep("%s%s", prefix, names.items[i]);
        if (names.items[i][0] == '.') continue;
        if (is_folder(keep("%s/%s", folder, path)))
            add_files_below(folder, keep("%s/", path), paths);
        else
            PUSH(*paths, path);
    }
    names_free(&names);
}

Strings files_below(const char *folder) {
    Strings paths = {0};
    add_files_below(folder, "", &paths);
    return paths;
}

const char *resolved(const char *path) {
    char *absolute = realpath(path, NULL);
    if (!absolute) stop("cannot use %s: %s", path, strerror(errno));
    return keep_owned(absolute);
}

bool path_within(const char *path, const char *folder) {
    const size_t length = equals(folder, "/") ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

void read_or_stop(const char *path, size_t limit, Text *contents) {
    if (!file_read(path, limit, contents)) stop("cannot read %s: %s", path, strerror(errno));
}

void make_folder_or_stop(const char *path) {
    if (!folder_make(path)) stop("cannot make the folder %s: %s", path, strerror(errno));
}

static void make_folder_for(const char *path) {
    char *folder = path_folder(path);
    make_folder_or_stop(folder);
    free(folder);
}

void write_or_stop(const char *path, const void *bytes, size_t length) {
    make_folder_for(path);
    if (!file_write(path, bytes, length)) stop("cannot write %s: %s", path, strerror(errno));
}

void copy_or_stop(const char *from, const char *to) {
    Text contents = {0};
    read_or_stop(from, (size_t)256 * MIB, &contents);
    write_or_stop(to, contents.data, contents.length);
    text_free(&contents);
    struct stat status;
    if (stat(from, &status) != 0 || chmod(to, status.st_mode & S_IXUSR ? 0755 : 0644) != 0)
        stop("cannot copy %s: %s", from, strerror(errno));
}

Draft draft_open(const char *path) {
    make_folder_for(path);
    Draft draft = {.path = path, .draft_path = keep("%s.part", path)};
    draft.file = fopen(draft.draft_path, "wb");
    if (!draft.file) stop("cannot write %s: %s", path, strerror(errno));
    return draft;
}

void draft_flush(Draft *draft, Text *text) {
    if (fwrite(text_string(text), 1, text->length, draft->file) != text->length)
        stop("cannot write %s: %s", draft->path, strerror(errno));
    text_clear(text);
}

void draft_finish(Draft *draft) {
    if (fclose(draft->file) != 0 || rename(draft->draft_path, draft->path) != 0)
        stop("cannot write %s: %s", draft->path, strerror(errno));
}
