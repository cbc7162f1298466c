/** @file
 * Checks a lab for any verb that needs to, and saves the progress that it shows.
 */
#ifndef CLI_CHECKING_H
#define CLI_CHECKING_H

#include "cli/options.h"
#include "cli/progress.h"

typedef struct {
    const CatalogEntry *entry;
    const char *file; ///< NULL for the student's own file, or the solution.
    bool wants_solution;
    Settings settings;
    ReportPaths paths;
    const char *replay_flags; ///< May be NULL.
} CheckRequest;

CheckRequest check_request_from(const Options *options);
/** Whether its outcome is saved: all schedules, on the student's own file. */
bool counts_as_progress(const CheckRequest *request);
/** Checks, shows the result and writes the reports. A set-up fault is told, and returned. */
Status check_and_report(const CheckRequest *request);
/** The lab's record, checked afresh and in silence if the file has changed. Its outcome is
 * LAST_CHECK_NONE if that cannot be done. */
LabRecord current_record(const CatalogEntry *entry);

#endif
