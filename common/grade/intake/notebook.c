#include "grade/intake/notebook.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

/** The source is one string, or a list of lines. */
static void append_source(Text *text, const json_t *source) {
    if (json_is_string(source)) text_append(text, json_string_value(source));
    for (size_t i = 0; i < json_array_size(source); i++)
        if (json_is_string(json_array_get(source, i)))
            text_append(text, json_string_value(json_array_get(source, i)));
}

static void read_cell(NotebookFiles *files, const char *source, size_t number) {
    source += strspn(source, " \t\r\n");
    const size_t length = strcspn(source, "\n");
    const bool writes = starts_with(source, "%%writefile ") || starts_with(source, "%%file ");
    if (!writes) {
        if (strstr(source, "__global__"))
            PUSH(*files, (NotebookFile){keep("cell %zu", number),
                                        .unread = "it has a kernel, but no %%writefile line"});
        return;
    }
    const Strings words = strings_split(keep("%.*s", (int)length, source), " \t\r\"'");
    NotebookFile file = {keep("%s", path_name(LAST(words))), .unread = NULL};
    if (strings_have(&words, "-a") || strings_have(&words, "--append"))
        file.unread = "it is written in several cells";
    text_append(&file.contents, source + length + (source[length] == '\n'));
    PUSH(*files, file);
    free(words.items);
}

bool notebook_read(const Text *bytes, NotebookFiles *files) {
    json_t *notebook = json_loadb(text_string(bytes), bytes->length, 0, NULL);
    const json_t *cells = json_object_get(notebook, "cells");
    const bool is_notebook = json_is_array(cells);
    Text source = {0};
    for (size_t i = 0; i < json_array_size(cells); i++) {
        text_clear(&source);
        append_source(&source, json_object_get(json_array_get(cells, i), "source"));
        read_cell(files, text_string(&source), i + 1);
    }
    text_free(&source);
    json_decref(notebook);
    // A part of a file would not compile, and so would score nothing.
    for (uint32_t i = 0; i < files->count; i++)
        for (uint32_t j = 0; files->items[i].unread && j < files->count; j++)
            if (equals(files->items[i].name, files->items[j].name))
                files->items[j].unread = files->items[i].unread;
    return is_notebook;
}
