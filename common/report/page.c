#include "report/page.h"

#include <assert.h>
#include <string.h>

#include "base/file.h"
#include "compile/source.h"

enum { MOST_SOURCE_BYTES = 1 << 24 };

/** `#line` can make a finding name any file at all, and a page gets passed on to other people. */
static bool is_source_name(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot && has_word(".cu .cuh .c .cc .cpp .cxx .h .hh .hpp .inc .inl", dot);
}

void page_add_path(SourcePaths *paths, const char *path) {
    if (!path || !is_source_name(path)) return;
    for (uint32_t i = 0; i < paths->count; i++)
        if (equals(paths->items[i], path)) return;
    PUSH(*paths, path);
}

void page_put_sources(JsonWriter *json, const SourcePaths *paths) {
    json_begin_array(json, "sources");
    for (uint32_t i = 0; i < paths->count; i++) {
        Text text = {0};
        if (is_file(paths->items[i]) && source_read(paths->items[i], MOST_SOURCE_BYTES, &text)) {
            json_begin_object(json, NULL);
            json_put_string(json, "file", paths->items[i]);
            json_put_string(json, "text", text_string(&text));
            json_end_object(json);
        }
        text_free(&text);
    }
    json_end_array(json);
}

/** JSON needs no line end or indentation, and a heat map has thousands of lines. */
void page_append_json(Text *text, const char *json) {
    for (const char *line = json; *line; line += strspn(line, "\n ")) {
        const size_t length = strcspn(line, "\n");
        text_append_bytes(text, line, length);
        line += length;
    }
}

const char *page_copy_up_to(Text *text, const char *frame, const char *slot) {
    const char *found = strstr(frame, slot);
    assert(found);
    text_append_bytes(text, frame, (size_t)(found - frame));
    return found + strlen(slot);
}
