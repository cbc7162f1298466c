/** @file
 * `./lab docs`: builds the notes site.
 */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "check/rubric_forms.h"
#include "cli/verbs.h"
#include "cli/workbook.h"
#include "release/homework.h"
#include "site/site.h"

static char *absolute_path(const char *path) {
    if (*path == '/') return copy_string(path);
    char *here = getcwd(NULL, 0);
    if (!here) usage_error("the current folder is gone");
    char *whole = format_string("%s/%s", here, path);
    free(here);
    return whole;
}

static char *find_theme(void) {
    const char *given = getenv("LAB_THEME");
    char *folder = absolute_path(given && *given ? given : "/usr/share/doxygen-awesome-css");
    char *style = format_string("%s/doxygen-awesome.css", folder);
    if (!is_file(style))
        usage_error("found no %s. Install the package doxygen-awesome-css, or set LAB_THEME to the "
                    "folder that holds that file.",
                    style);
    free(style);
    return folder;
}

static void complete_notes(const char *lab, const char *notes, Text *text) {
    const CatalogEntry *entry = lab_find(lab);
    if (entry)
        rubric_into_notes(entry->lab, notes, text);
    else
        text_append(text, notes);
}

Status verb_docs(const Options *options) {
    const char *given = options->out;
    const bool with_solutions = options->solutions && !options->no_solutions;
    // The site is of the workbook alone. A handout has the homework's labs too, and makes its own.
    unsetenv(HOMEWORK_VARIABLE);
    static char *root;
    root = absolute_path(workbook_root());
    workbook_use(root);
    char *out = given ? absolute_path(given) : format_string("%s/build/docs", root);
    char *theme = find_theme();
    char *program = realpath("/proc/self/exe", NULL);
    if (!program) usage_error("cannot find this program's own file");

    const Status status =
        site_build(&(SiteOptions){root, out, theme, program, with_solutions, complete_notes});
    if (status == STATUS_PASS) printf("The site is ready. Open %s/html/index.html\n", out);
    if (status == STATUS_FAIL) fputs("lab: the site has the faults above\n", stderr);
    free(program);
    free(theme);
    free(out);
    return status;
}
