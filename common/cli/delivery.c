#include "cli/delivery.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "cli/activity.h"
#include "cli/complaint.h"
#include "report/report.h"

static void guard_report_path(const char *path, const char *source) {
    static const char *const source_endings[] = {".cu", ".cuh", ".c", ".h", ".cpp", ".hpp", ".md"};
    if (!path) return;
    struct stat report;
    struct stat code;
    bool is_source = stat(path, &report) == 0 && stat(source, &code) == 0 &&
                     report.st_dev == code.st_dev && report.st_ino == code.st_ino;
    for (size_t i = 0; i < COUNT_OF(source_endings); i++)
        is_source |= ends_with(path, source_endings[i]);
    if (is_source)
        usage_error("a report will not be written to %s: that is a source file's name", path);
    char *folder = path_folder(path);
    if (!is_folder(folder)) usage_error("cannot write %s: there is no folder %s", path, folder);
    free(folder);
}

void guard_report_paths(const ReportPaths *paths, const char *source) {
    guard_report_path(paths->json, source);
    guard_report_path(paths->marks, source);
    guard_report_path(paths->html, source);
    guard_report_path(paths->feedback, source);
}

void write_report_text(const char *path, Text *text) {
    if (path && !file_write(path, text->data, text->length))
        usage_error("cannot write %s: %s", path, strerror(errno));
    text_free(text);
}

static void write_report(const char *path, const Result *result,
                         void (*render)(const Result *result, Text *text)) {
    if (!path) return;
    Text text = {0};
    render(result, &text);
    write_report_text(path, &text);
}

Status deliver_result(const Result *result, const ReportPaths *paths) {
    activity_end();
    report_to_terminal(result, stdout);
    fflush(stdout);
    write_report(paths->json, result, report_as_json);
    write_report(paths->marks, result, report_as_marks);
    write_report(paths->html, result, report_as_html);
    write_report(paths->feedback, result, report_as_feedback);
    return result_status(result);
}
