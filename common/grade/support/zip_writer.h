/** @file
 * Writes a zip a file at a time, with libarchive. It takes its name only once it is whole.
 */
#ifndef GRADE_SUPPORT_ZIP_WRITER_H
#define GRADE_SUPPORT_ZIP_WRITER_H

#include "grade/support/support.h"

typedef struct {
    struct archive *archive;
    Draft draft;
} ZipWriter;

ZipWriter zip_writer_open(const char *path);
void zip_writer_add(ZipWriter *zip, const char *name, const Text *contents, bool executable);
void zip_writer_finish(ZipWriter *zip);

#endif
