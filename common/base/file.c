#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/leftovers.h"
#include "base/memory.h"

bool file_read(const char *path, size_t limit, Text *contents) {
    FILE *file = fopen(path, "rb");
    if (!file) return false;
    char chunk[16384];
    size_t total = 0;
    while (total <= limit && !feof(file) && !ferror(file)) {
        const size_t length = fread(chunk, 1, sizeof chunk, file);
        text_append_bytes(contents, chunk, length);
        total += length;
    }
    const int cause = ferror(file) ? errno : total > limit ? EFBIG : 0;
    fclose(file);
    errno = cause;
    return cause == 0;
}

static bool write_in_place(const char *path, const void *bytes, size_t length) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    const bool written = length == 0 || fwrite(bytes, 1, length, file) == length;
    return fclose(file) == 0 && written;
}

bool file_write(const char *path, const void *bytes, size_t length) {
    struct stat status;
    const bool exists = lstat(path, &status) == 0;
    // Renaming over /dev/stdout, a pipe or a link would replace it instead of writing to it.
    if (exists && !S_ISREG(status.st_mode)) return write_in_place(path, bytes, length);

    char *draft = format_string("%s.%ld.part", path, (long)getpid());
    const bool done = write_in_place(draft, bytes, length) &&
                      (!exists || chmod(draft, status.st_mode & 0777) == 0) &&
                      rename(draft, path) == 0;
    const int cause = errno;
    if (!done) unlink(draft);
    free(draft);
    errno = cause;
    return done;
}

int file_in_memory(const char *text) {
    const int file = memfd_create("text", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    const size_t length = strlen(text);
    if (file < 0 || (pwrite(file, text, length, 0) == (ssize_t)length &&
                     fcntl(file, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) == 0))
        return file;
    close(file);
    return -1;
}

bool is_file(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_make(const char *path) {
    if (is_folder(path)) return true;
    char *parent = path_folder(path);
    const bool parent_exists = !equals(parent, path) && folder_make(parent);
    free(parent);
    return parent_exists && (mkdir(path, 0777) == 0 || (errno == EEXIST && is_folder(path)));
}

char *folder_make_temporary(void) {
    const char *parent = getenv("TMPDIR");
    char *path = format_string("%s/lab-XXXXXX", parent && *parent ? parent : "/tmp");
    char *absolute = mkdtemp(path) ? realpath(path, NULL) : NULL;
    free(path);
    if (absolute) remember_folder(absolute);
    return absolute;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    forget_folder(path);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_folder(const char *path) {
    const char *slash = strrchr(path, '/');
    if (!slash) return copy_string(".");
    return copy_substring(path, slash == path ? 1 : (size_t)(slash - path));
}
