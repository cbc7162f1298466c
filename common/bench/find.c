#include "bench/find.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

void find_paths(const char *folder, const char *pattern, FoundPaths *found) {
    Text escaped = {0};
    for (const char *at = folder; *at; at++) {
        if (strchr("*?[\\", *at)) text_append_char(&escaped, '\\');
        text_append_char(&escaped, *at);
    }
    text_printf(&escaped, "/%s", pattern);
    glob_t matches = {0};
    if (glob(text_string(&escaped), 0, NULL, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc; i++)
            PUSH(*found, copy_string(matches.gl_pathv[i] + strlen(folder) + 1));
    globfree(&matches);
    text_free(&escaped);
}

void paths_free(FoundPaths *paths) {
    for (uint32_t i = 0; i < paths->count; i++) free(paths->items[i]);
    free((void *)paths->items);
    *paths = (FoundPaths){0};
}
