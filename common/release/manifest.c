#include "release/manifest.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"

enum { HASH_DIGITS = 16, MOST_MANIFEST_BYTES = 1 << 24 };

static const char FIRST_ROW[] = "version\t1";

uint64_t manifest_hash(const Text *contents) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < contents->length; i++)
        hash = (hash ^ (uint8_t)contents->data[i]) * UINT64_C(0x100000001B3);
    return hash;
}

void manifest_add(Manifest *manifest, const char *path, uint64_t hash) {
    PUSH(manifest->rows, (ManifestRow){arena_string(&manifest->strings, path, strlen(path)), hash});
}

bool manifest_has(const Manifest *manifest, const char *path, uint64_t hash) {
    for (uint32_t i = 0; i < manifest->rows.count; i++)
        if (manifest->rows.items[i].hash == hash && equals(manifest->rows.items[i].path, path))
            return true;
    return false;
}

bool is_handout_path(const char *path) {
    char *parts = copy_string(path);
    bool is_allowed = !strpbrk(path, "\r\n");
    for (char *rest = parts; rest && is_allowed;) {
        const char *part = strsep(&rest, "/");
        is_allowed = *part && !has_word(". .. .git", part) &&
                     !(part == parts && has_word(".lab .tools build", part));
    }
    free(parts);
    return is_allowed;
}

static bool add_row(Manifest *manifest, const char *row) {
    if (strspn(row, "0123456789abcdefABCDEF") != HASH_DIGITS || row[HASH_DIGITS] != '\t' ||
        !is_handout_path(row + HASH_DIGITS + 1))
        return false;
    manifest_add(manifest, row + HASH_DIGITS + 1, strtoull(row, NULL, 16));
    return true;
}

static bool add_rows(Manifest *manifest, char *rest, const char *path, Text *problem) {
    const char *first = strsep(&rest, "\n");
    if (!equals(first, FIRST_ROW)) {
        text_printf(problem,
                    starts_with(first, "version\t") ? "%s is of a newer kind than this lab reads"
                                                    : "%s is damaged in row 1",
                    path);
        return false;
    }
    for (uint32_t number = 2; rest; number++) {
        const char *row = strsep(&rest, "\n");
        if (!*row || add_row(manifest, row)) continue;
        text_printf(problem, "%s is damaged in row %u", path, number);
        return false;
    }
    return true;
}

bool manifest_read(Manifest *manifest, const char *path, Text *problem) {
    const uint32_t count_before = manifest->rows.count;
    Text text = {0};
    bool is_read = file_read_text(path, MOST_MANIFEST_BYTES, &text);
    if (!is_read) text_printf(problem, "cannot read %s: %s", path, strerror(errno));
    char *rows = text_take(&text);
    is_read = is_read && add_rows(manifest, rows, path, problem);
    if (!is_read) manifest->rows.count = count_before;
    free(rows);
    return is_read;
}

void manifest_print(const Manifest *manifest, Text *text) {
    text_printf(text, "%s\n", FIRST_ROW);
    for (uint32_t i = 0; i < manifest->rows.count; i++)
        text_printf(text, "%016" PRIx64 "\t%s\n", manifest->rows.items[i].hash,
                    manifest->rows.items[i].path);
}

void manifest_free(Manifest *manifest) {
    free(manifest->rows.items);
    arena_free(&manifest->strings);
    *manifest = (Manifest){0};
}
