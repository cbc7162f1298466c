#include "cli/checking.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/leftovers.h"
#include "check/lab.h"
#include "cli/activity.h"
#include "cli/standing.h"
#include "cli/workbook.h"

CheckRequest check_request_from(const Options *options) {
    return (CheckRequest){options->lab,      options->file,    options->wants_solution,
                          options->settings, options->reports, options->replay.data};
}

bool counts_as_progress(const CheckRequest *request) {
    return !request->file && !request->wants_solution &&
           request->settings.schedules == ALL_SCHEDULES;
}

static char *replay_command(const CheckRequest *request) {
    return format_string("./lab check %.2s%s", request->entry->folder,
                         request->replay_flags ? request->replay_flags : "");
}

/** False, after saying why, for a set-up fault. */
static bool check(const CheckRequest *request, Result *result, LabRecord *record) {
    const CatalogEntry *entry = request->entry;
    char *path = request->file
                     ? copy_string(request->file)
                     : lab_source_path(entry, request->wants_solution ? "solutions" : "labs");
    if (request->wants_solution && !is_file(path))
        usage_error("this copy of the workbook has no solution for %s", entry->folder);
    guard_report_paths(&request->paths, path);

    // Taken first, so that a save during the check is never credited with its outcome.
    const uint64_t fingerprint = counts_as_progress(request) ? lab_fingerprint(entry) : 0;
    Text problem = {0};
    Settings settings = request->settings;
    activity_follow(&settings);
    activity_begin(entry->folder);
    const bool is_checked = check_file(entry, path, &settings, result, &problem);
    activity_end();
    if (!is_checked) {
        if (!request->file && !is_file(path))
            text_printf(&problem, ". `./lab reset %.2s` brings the starter back.", entry->folder);
        warning("%s", text_string(&problem));
    } else if (fingerprint && !result->unchecked.is_interrupted) {
        *record = record_of_result(result, fingerprint);
        progress_save_check(record);
    }
    text_free(&problem);
    free(path);
    return is_checked;
}

Status check_and_report(const CheckRequest *request) {
    Result result;
    LabRecord record;
    Status status = STATUS_SETUP;
    defer_interrupts();
    if (check(request, &result, &record)) {
        result.replay = replay_command(request);
        status = deliver_result(&result, &request->paths);
    }
    result_free(&result);
    obey_interrupts();
    return status;
}

LabRecord current_record(const CatalogEntry *entry) {
    const Progress progress = progress_load();
    const LabRecord saved = progress_of(&progress, entry);
    free(progress.items);
    if (saved.outcome != LAST_CHECK_NONE && saved.fingerprint &&
        saved.fingerprint == lab_fingerprint(entry))
        return saved;
    Result result;
    LabRecord record = {0};
    check(&(CheckRequest){entry, .settings = settings_default()}, &result, &record);
    result_free(&result);
    record.hints_seen = saved.hints_seen;
    record.has_ever_passed |= saved.has_ever_passed;
    return record;
}
