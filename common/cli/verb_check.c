/** @file
 * `./lab check`: grades one file against one lab.
 */
#include <unistd.h>

#include "cli/checking.h"
#include "cli/standing.h"
#include "cli/verbs.h"

Status verb_check(const Options *options) {
    if (options->reveals && options->reports.feedback)
        usage_error("--feedback is for a student, so it does not go with --reveal");
    CheckRequest request = check_request_from(options);
    CatalogEntry revealing = *options->lab;
    revealing.reveals_hidden = true;
    if (options->reveals) request.entry = &revealing;
    const Status status = check_and_report(&request);
    if (status == STATUS_PASS && counts_as_progress(&request) && isatty(STDOUT_FILENO)) {
        const Screen screen = screen_for(stdout);
        show_way_on(&screen, options->lab);
    }
    return status;
}
