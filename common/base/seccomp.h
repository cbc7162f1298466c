/** @file
 * Filters on this process's system calls. They need no privilege, last through exec, and cannot be
 * lifted. Each function returns false, with the cause in errno, if the machine has no such filters.
 */
#ifndef BASE_SECCOMP_H
#define BASE_SECCOMP_H

#include <stdbool.h>
#include <stdint.h>

/** From here on, opening a socket fails. */
bool forbid_sockets(void);
/** From here on, the process may compute, read files, start threads, and use its descriptors but
 * for the `count` that it is `kept_from`. Any other call is not made, and raises SIGSYS. */
bool allow_only_computing(const int32_t *kept_from, uint32_t count);

#endif
