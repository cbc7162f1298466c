/** @file
 * What a line of host code says of its access.
 */
#include <stdlib.h>

#include "base/file.h"
#include "program/manner.h"
#include "unit.h"

static const struct {
    const char *before;
    const char *line;
    HostManner manner;
} cases[] = {
    {"int *flag;", "*flag = 1;", MANNER_PLAIN},
    {"volatile int *seen = flag;", "*seen = 1;", MANNER_VOLATILE},
    {"volatile int *seen = (volatile int *)flag;", "*flag = 1;", MANNER_PLAIN},
    {"volatile int *a = f(x, y), *b;", "*b = 1;", MANNER_VOLATILE},
    {"volatile int *a = f(x, y), *b;", "*y = 1;", MANNER_PLAIN},
    {"while (!*(volatile int *)flag) {}", "*flag = 0;", MANNER_PLAIN},
    {"void set(volatile int *flag, int *data) {", "*flag = 1;", MANNER_VOLATILE},
    {"void set(volatile int *flag, int *data) {", "*data = 1;", MANNER_PLAIN},
    {"struct Box { volatile int ready[2]; int data; };", "box->ready[0] = 1;", MANNER_VOLATILE},
    {"struct Box { volatile int ready[2]; int data; };", "box->data = 1;", MANNER_PLAIN},
    {"cuda::atomic_ref<int, cuda::thread_scope_system> ref(*flag);", "ref = 1;", MANNER_ORDERED},
    {"cuda::atomic_ref<int, cuda::thread_scope_system> ref(*flag);", "*flag = 1;", MANNER_PLAIN},
    {"std::atomic_int *count;", "++*count;", MANNER_ORDERED},
    {"int *atomic_sum;", "total = *atomic_sum;", MANNER_PLAIN},
    {"int *flag;", "__atomic_store_n(flag, 1, __ATOMIC_RELAXED);", MANNER_RELAXED},
    {"auto *seen = (volatile int *)flag;", "*seen = 1;", MANNER_UNKNOWN},
};

int main(void) {
    char *folder = folder_make_temporary();
    char *path = format_string("%s/host.cu", folder);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *source = format_string("%s\n%s\n", cases[i].before, cases[i].line);
        EXPECT(file_write(path, source, strlen(source)));
        const CallSite site = {.line = {path, 2}, .text = cases[i].line};
        if (!EXPECT_EQUAL(manner_of(&site), cases[i].manner)) fputs(source, stderr);
        free(source);
    }
    folder_remove(folder);
    free(path);
    free(folder);
    return unit_finish();
}
