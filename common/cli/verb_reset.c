/** @file
 * `./lab reset`: brings a lab's starter back, and keeps what it replaces.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/backup.h"
#include "cli/progress.h"
#include "cli/verbs.h"
#include "cli/workbook.h"
#include "report/screen.h"

/** The backup's path, to free(); NULL if there is no file to keep. */
static char *keep(const CatalogEntry *entry, const char *path) {
    if (access(path, F_OK) != 0) return NULL;
    if (!is_file(path)) usage_error("%s is not a file. Nothing was changed.", path);
    Text work = {0};
    char *folder = format_string(".lab/backups/%s", entry->folder);
    char *backup = file_read(path, MOST_LAB_BYTES, &work) ? backup_save(path, &work, folder) : NULL;
    if (!backup)
        usage_error("cannot keep a backup of %s in %s: %s. Nothing was changed.", path, folder,
                    strerror(errno));
    free(folder);
    text_free(&work);
    return backup;
}

Status verb_reset(const Options *options) {
    const CatalogEntry *entry = options->lab;
    const Screen screen = screen_for(stdout);
    char *path = lab_source_path(entry, "labs");
    char *starter_path = lab_path(entry, "labs", ".starter");
    Text starter = {0};
    if (!file_read(starter_path, MOST_LAB_BYTES, &starter))
        usage_error("cannot read the starter, %s: %s. Nothing was changed.", starter_path,
                    strerror(errno));
    if (lab_is_untouched(entry)) {
        say(&screen, PLAIN, "%s is the starter already.\n", path);
    } else {
        char *backup = keep(entry, path);
        if (backup) say(&screen, PLAIN, "Your version is kept as %s\n", backup);
        if (!file_write(path, starter.data, starter.length))
            usage_error("cannot write %s: %s", path, strerror(errno));
        say(&screen, PLAIN, "%s is the starter again.\n", path);
        free(backup);
    }
    progress_start_again(entry);
    text_free(&starter);
    free(starter_path);
    free(path);
    return STATUS_PASS;
}
