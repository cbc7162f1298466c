#include "cli/diff.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

typedef VECTOR(char *) DiffLines;

static DiffLines split(Arena *arena, const char *text) {
    DiffLines lines = {0};
    while (*text) {
        const size_t length = strcspn(text, "\n");
        PUSH(lines, arena_string(arena, text, length));
        text += length + (text[length] != '\0');
    }
    return lines;
}

void show_diff(const Screen *screen, const char *old, const char *new) {
    Arena arena = {0};
    const DiffLines before = split(&arena, old);
    const DiffLines after = split(&arena, new);
    // common[i * width + k]: how many lines `before` from i on and `after` from k on can share.
    const size_t width = (size_t)after.count + 1;
    uint32_t *common = allocate((size_t)before.count + 1, width * sizeof *common);
    for (size_t i = before.count; i--;)
        for (size_t k = after.count; k--;)
            common[i * width + k] =
                equals(before.items[i], after.items[k])
                    ? common[(i + 1) * width + k + 1] + 1
                    : MAX(common[(i + 1) * width + k], common[i * width + k + 1]);

    for (size_t i = 0, k = 0; i < before.count || k < after.count;) {
        if (i < before.count && k < after.count && equals(before.items[i], after.items[k])) {
            say(screen, PLAIN, " %s", before.items[i++]);
            k++;
        } else if (i < before.count &&
                   (k >= after.count || common[(i + 1) * width + k] >= common[i * width + k + 1])) {
            say(screen, RED, "-%s", before.items[i++]);
        } else {
            say(screen, GREEN, "+%s", after.items[k++]);
        }
        say(screen, PLAIN, "\n");
    }
    free(common);
    free(before.items);
    free(after.items);
    arena_free(&arena);
}
