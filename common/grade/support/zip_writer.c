#include "grade/support/zip_writer.h"

#include <archive.h>
#include <archive_entry.h>
#include <time.h>

static void require(const ZipWriter *zip, bool succeeded) {
    if (!succeeded)
        stop("cannot write %s: %s", zip->draft.path, archive_error_string(zip->archive));
}

ZipWriter zip_writer_open(const char *path) {
    const ZipWriter zip = {archive_write_new(), draft_open(path)};
    require(&zip, archive_write_set_format_zip(zip.archive) == ARCHIVE_OK &&
                      archive_write_set_bytes_in_last_block(zip.archive, 1) == ARCHIVE_OK &&
                      archive_write_open_FILE(zip.archive, zip.draft.file) == ARCHIVE_OK);
    return zip;
}

void zip_writer_add(ZipWriter *zip, const char *name, const Text *contents, bool executable) {
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | (executable ? 0755 : 0644));
    archive_entry_set_size(entry, (la_int64_t)contents->length);
    // A zip keeps local time. Unpacked further west, files dated now would be from the future.
    archive_entry_set_mtime(entry, time(NULL) - (time_t)2 * 24 * 60 * 60, 0);
    require(zip,
            archive_write_header(zip->archive, entry) == ARCHIVE_OK &&
                archive_write_data(zip->archive, text_string(contents), contents->length) >= 0);
    archive_entry_free(entry);
}

void zip_writer_finish(ZipWriter *zip) {
    require(zip, archive_write_close(zip->archive) == ARCHIVE_OK);
    archive_write_free(zip->archive);
    draft_finish(&zip->draft);
}
