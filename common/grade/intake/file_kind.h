/** @file
 * What a file in a download is, judged by its path and its first bytes.
 */
#ifndef GRADE_INTAKE_FILE_KIND_H
#define GRADE_INTAKE_FILE_KIND_H

#include "grade/intake/download.h"

/** Whether this is left by a system or a tool, like `__MACOSX` and `.git`, or is inside such. */
bool is_litter(const char *path);
/** Whether this is a part of the workbook that came along with a clone, and no lab's answer. */
bool is_workbook_file(const Workbook *workbook, const char *path);
/** What comes before `labs/NN-name/FILE.cu` in a path that ends so; otherwise NULL. */
const char *checkout_holding(const char *path);
EntryKind kind_of_file(const char *path);
bool is_header_name(const char *name);
/** Whether the name does not say that the file is code: it may be a report that quotes some. */
bool is_plain_text_name(const char *name);
/** What a file with a source file's name really is; NULL if it can be source. */
const char *why_not_source(const Text *contents);
/** The length of a name without an archive's extension, such as `.tar.gz`. */
size_t length_without_archive_extension(const char *name);

#endif
