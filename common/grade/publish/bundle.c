#include "grade/publish/bundle.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "grade/support/zip_writer.h"

static void write_zip(const Bundle *bundle, const char *path) {
    if (access(path, F_OK) == 0) stop("%s exists; remove it, or choose another name", path);
    ZipWriter zip = zip_writer_open(path);
    for (const BundledFile *file = bundle->items; file < bundle->items + bundle->count; file++)
        zip_writer_add(&zip, file->name, &file->contents, file->executable);
    zip_writer_finish(&zip);
}

static void write_folder(const Bundle *bundle, const char *folder) {
    Strings present = {0};
    if (access(folder, F_OK) == 0 && (!folder_names(folder, &present) || present.count))
        stop("%s exists and is not an empty folder; remove it, or choose another name", folder);
    for (const BundledFile *file = bundle->items; file < bundle->items + bundle->count; file++) {
        const char *path = keep("%s/%s", folder, file->name);
        write_or_stop(path, file->contents.data, file->contents.length);
        if (chmod(path, file->executable ? 0755 : 0644) != 0)
            stop("cannot write %s: %s", path, strerror(errno));
    }
}

static int compare_files(const void *a, const void *b) {
    return strcmp(((const BundledFile *)a)->name, ((const BundledFile *)b)->name);
}

void bundle_sort(Bundle *bundle) {
    if (bundle->count) qsort(bundle->items, bundle->count, sizeof(BundledFile), compare_files);
}

void bundle_move(Bundle *bundle, const char *folder) {
    for (uint32_t i = 0; i < bundle->count; i++)
        bundle->items[i].name = keep("%s/%s", folder, bundle->items[i].name);
}

void bundle_write(const Bundle *bundle, const char *path) {
    if (ends_with(path, ".zip"))
        write_zip(bundle, path);
    else
        write_folder(bundle, path);
}

void bundle_free(Bundle *bundle) {
    for (uint32_t i = 0; i < bundle->count; i++) text_free(&bundle->items[i].contents);
    free(bundle->items);
}
