/** @file
 * Reading and writing files with memory that `lab` is watching.
 *
 * The kernel raises no signal for a protected page: the call just fails. So these take the place of
 * the C library's functions, and pass such memory through a buffer of their own. The copy is then
 * an ordinary access, which is checked for races like any other.
 */
#undef _FORTIFY_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "standin.h"

#undef fread_unlocked
#undef fwrite_unlocked

/** A program's own function of the same name comes first. */
#define REPLACEMENT __attribute__((weak))
/** Declares `original`, the C library's function `name`. */
#define FIND_ORIGINAL(name)                                                                        \
    static __typeof__(name) *original;                                                             \
    if (!original) *(void **)&original = dlsym(RTLD_NEXT, #name)

enum { PAGE_ALIGNMENT = 4096 }; // For files opened with O_DIRECT.

/** Where a call may safely put `size` bytes that are meant for `memory`. */
static void *borrow(const void *memory, size_t size) {
    if (!standin_is_protected(memory, size)) return (void *)memory;
    void *buffer = aligned_alloc(PAGE_ALIGNMENT, (size / PAGE_ALIGNMENT + 1) * PAGE_ALIGNMENT);
    if (!buffer) standin_refuse("a program that has used up the host's memory");
    return buffer;
}

static void *borrow_filled(const void *memory, size_t size) {
    void *buffer = borrow(memory, size);
    return buffer == memory ? buffer : memcpy(buffer, memory, size);
}

/** Moves the `filled` bytes to where they belong, and returns `result`. */
static ssize_t give_back(void *buffer, const void *memory, ssize_t filled, ssize_t result) {
    if (buffer == memory) return result;
    const int saved_errno = errno;
    if (filled > 0) memcpy((void *)memory, buffer, (size_t)filled);
    free(buffer);
    errno = saved_errno;
    return result;
}

static ssize_t after_read(void *buffer, void *memory, size_t size, ssize_t result) {
    return give_back(buffer, memory, result > 0 && (size_t)result > size ? (ssize_t)size : result,
                     result);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the library's are reserved.
REPLACEMENT ssize_t read(int file, void *memory, size_t size) {
    FIND_ORIGINAL(read);
    void *buffer = borrow(memory, size);
    return after_read(buffer, memory, size, original(file, buffer, size));
}

REPLACEMENT ssize_t pread(int file, void *memory, size_t size, off_t offset) {
    FIND_ORIGINAL(pread);
    void *buffer = borrow(memory, size);
    return after_read(buffer, memory, size, original(file, buffer, size, offset));
}

REPLACEMENT ssize_t pread64(int file, void *memory, size_t size, off64_t offset) {
    return pread(file, memory, size, offset);
}

REPLACEMENT ssize_t recv(int socket, void *memory, size_t size, int flags) {
    FIND_ORIGINAL(recv);
    void *buffer = borrow(memory, size);
    return after_read(buffer, memory, size, original(socket, buffer, size, flags));
}

REPLACEMENT ssize_t getrandom(void *memory, size_t size, unsigned flags) {
    FIND_ORIGINAL(getrandom);
    void *buffer = borrow(memory, size);
    return after_read(buffer, memory, size, original(buffer, size, flags));
}

REPLACEMENT size_t fread(void *memory, size_t size, size_t count, FILE *file) {
    FIND_ORIGINAL(fread);
    if (!standin_is_protected(memory, size * count)) return original(memory, size, count, file);
    // By bytes, so that a last, partial item arrives as it would have.
    void *buffer = borrow(memory, size * count);
    const ssize_t bytes = (ssize_t)original(buffer, 1, size * count, file);
    return (size_t)give_back(buffer, memory, bytes, bytes) / size;
}

REPLACEMENT size_t fread_unlocked(void *memory, size_t size, size_t count, FILE *file) {
    return fread(memory, size, count, file);
}

REPLACEMENT ssize_t write(int file, const void *memory, size_t size) {
    FIND_ORIGINAL(write);
    void *buffer = borrow_filled(memory, size);
    return give_back(buffer, memory, 0, original(file, buffer, size));
}

REPLACEMENT ssize_t pwrite(int file, const void *memory, size_t size, off_t offset) {
    FIND_ORIGINAL(pwrite);
    void *buffer = borrow_filled(memory, size);
    return give_back(buffer, memory, 0, original(file, buffer, size, offset));
}

REPLACEMENT ssize_t pwrite64(int file, const void *memory, size_t size, off64_t offset) {
    return pwrite(file, memory, size, offset);
}

REPLACEMENT ssize_t send(int socket, const void *memory, size_t size, int flags) {
    FIND_ORIGINAL(send);
    void *buffer = borrow_filled(memory, size);
    return give_back(buffer, memory, 0, original(socket, buffer, size, flags));
}

REPLACEMENT size_t fwrite(const void *memory, size_t size, size_t count, FILE *file) {
    FIND_ORIGINAL(fwrite);
    void *buffer = borrow_filled(memory, size * count);
    return (size_t)give_back(buffer, memory, 0, (ssize_t)original(buffer, size, count, file));
}

REPLACEMENT size_t fwrite_unlocked(const void *memory, size_t size, size_t count, FILE *file) {
    return fwrite(memory, size, count, file);
}

REPLACEMENT int fputs(const char *string, FILE *file) {
    return fwrite(string, 1, strlen(string), file) == strlen(string) ? 1 : EOF;
}

/** The parts of a scattered read or write, each with a buffer that is safe to use. To free(). */
static struct iovec *borrow_parts(const struct iovec *parts, int count, bool is_write) {
    struct iovec *safe = standin_allocate((count > 0 ? (size_t)count : 0) * sizeof *safe);
    for (int i = 0; i < count; i++)
        safe[i] =
            (struct iovec){(is_write ? borrow_filled : borrow)(parts[i].iov_base, parts[i].iov_len),
                           parts[i].iov_len};
    return safe;
}

static ssize_t give_back_parts(struct iovec *safe, const struct iovec *parts, int count,
                               bool is_write, ssize_t result) {
    ssize_t left = is_write ? 0 : result;
    for (int i = 0; i < count; left -= (ssize_t)parts[i++].iov_len)
        after_read(safe[i].iov_base, parts[i].iov_base, parts[i].iov_len, left);
    return give_back(safe, NULL, 0, result);
}

REPLACEMENT ssize_t readv(int file, const struct iovec *parts, int count) {
    FIND_ORIGINAL(readv);
    struct iovec *safe = borrow_parts(parts, count, false);
    return give_back_parts(safe, parts, count, false, original(file, safe, count));
}

REPLACEMENT ssize_t preadv(int file, const struct iovec *parts, int count, off_t offset) {
    FIND_ORIGINAL(preadv);
    struct iovec *safe = borrow_parts(parts, count, false);
    return give_back_parts(safe, parts, count, false, original(file, safe, count, offset));
}

REPLACEMENT ssize_t writev(int file, const struct iovec *parts, int count) {
    FIND_ORIGINAL(writev);
    struct iovec *safe = borrow_parts(parts, count, true);
    return give_back_parts(safe, parts, count, true, original(file, safe, count));
}

REPLACEMENT ssize_t pwritev(int file, const struct iovec *parts, int count, off_t offset) {
    FIND_ORIGINAL(pwritev);
    struct iovec *safe = borrow_parts(parts, count, true);
    return give_back_parts(safe, parts, count, true, original(file, safe, count, offset));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
