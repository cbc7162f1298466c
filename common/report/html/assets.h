/** @file
 * The files of this folder, embedded by the build. Each ends in a NUL.
 */
#ifndef REPORT_HTML_ASSETS_H
#define REPORT_HTML_ASSETS_H

#include <stdint.h>

/** page.html, with a `{{name}}` where each part goes. */
extern const uint8_t html_frame[];
extern const uint8_t html_style[];
extern const uint8_t html_script[];
/** Likewise for profile.html. */
extern const uint8_t profile_frame[];
extern const uint8_t profile_style[];
extern const uint8_t profile_script[];

#endif
