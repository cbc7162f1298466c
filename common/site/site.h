/** @file
 * The notes site. Its pages are the checkout's plain Markdown files; this layer finds them, adds
 * the navigation, and has Doxygen turn them into HTML.
 */
#ifndef SITE_SITE_H
#define SITE_SITE_H

#include <stdbool.h>

#include "base/status.h"
#include "base/text.h"

typedef struct {
    const char *root;    ///< The checkout. The build makes it the current folder.
    const char *out;     ///< An absolute path. The site is written to `html/` inside it.
    const char *theme;   ///< The folder that holds doxygen-awesome.css.
    const char *program; ///< The `lab` that draws the races.
    bool with_solutions;
    /** Appends a lab's notes with what follows from its rubric. `lab` is "00-lost-update". */
    void (*complete_notes)(const char *lab, const char *notes, Text *text);
} SiteOptions;

/** Any warning or broken link is printed, and makes the status STATUS_FAIL. */
Status site_build(const SiteOptions *options);

#endif
