/** @file
 * Preloaded, it kills a program just before the rename that $CUT_AT counts, as a power cut would.
 */
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved names.
int rename(const char *from, const char *to) {
    static uint64_t count;
    const char *fatal = getenv("CUT_AT");
    if (fatal && ++count == strtoull(fatal, NULL, 10)) raise(SIGKILL);
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}
