/** @file
 * What a line of host code says of its access, given the rest of its file.
 */
#include "program/manner.h"

#include <stdlib.h>

#include "base/file.h"
#include "unit.h"

static const struct {
    const char *declarations;
    const char *line;
    HostManner manner;
} cases[] = {
    {"int *flag;", "*flag = 1;", MANNER_PLAIN},
    {"int *flag; // volatile int *flag;", "*flag = 1; // No __atomic_store_n.", MANNER_PLAIN},
    {"__global__ void k(volatile int *flag) {} int *flag;", "*flag = 1;", MANNER_PLAIN},
    {"volatile int *flag; int *flags;", "flags[0] = 1;", MANNER_PLAIN},
    {"volatile int *ready, *flag;", "while (!*flag) {}", MANNER_VOLATILE},
    {"int *flag;", "*(volatile int *)flag = 1;", MANNER_VOLATILE},
    {"int *flag;", "__atomic_store_n(flag, 1, __ATOMIC_RELEASE);", MANNER_ORDERED},
    {"cuda::atomic<int, cuda::thread_scope_system> *flag;", "*flag = 1;", MANNER_ORDERED},
    {"struct Box { std::atomic<int> flag; };", "box->flag++;", MANNER_ORDERED},
    {"Flag *flag;", "flag->store(1, std::memory_order_relaxed);", MANNER_RELAXED},
    {"atomic_thread_fence(order);", "flag->store(1, std::memory_order_relaxed);", MANNER_ORDERED},
    {"#define SET(x) \\\n __atomic_store_n(x, 1, 5)\n", "SET(flag);", MANNER_UNKNOWN},
    {"using Flag = std::atomic<int>; Flag *flag;", "*flag = 1;", MANNER_UNKNOWN},
    {"#include \"flag.h\"", "*flag = 1;", MANNER_UNKNOWN},
};

int main(void) {
    char *folder = folder_make_temporary();
    char *path = format_string("%s/program.cu", folder);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *source = format_string("%s\n%s\n", cases[i].declarations, cases[i].line);
        EXPECT(file_write(path, source, strlen(source)));
        const CallSite site = {.line = {path, 2}, .text = cases[i].line};
        if (!EXPECT(manner_of(&site) == cases[i].manner)) fprintf(stderr, "%s", source);
        free(source);
    }
    EXPECT(manner_of(&(CallSite){0}) == MANNER_UNKNOWN);
    folder_remove(folder);
    free(folder);
    free(path);
    return unit_finish();
}
