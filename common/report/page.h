/** @file
 * What the web pages have in common: a frame with slots, data as JSON, and copies of the source.
 */
#ifndef REPORT_PAGE_H
#define REPORT_PAGE_H

#include "base/json.h"
#include "base/memory.h"

typedef VECTOR(const char *) SourcePaths;

/** Adds it once, unless it is NULL or no source file's name. */
void page_add_path(SourcePaths *paths, const char *path);
/** The member `sources`, with the text of each file that can be read. */
void page_put_sources(JsonWriter *json, const SourcePaths *paths);
/** Appends it without its line ends and indentation. */
void page_append_json(Text *text, const char *json);
/** Copies the frame up to `slot`, and returns what follows it. */
const char *page_copy_up_to(Text *text, const char *frame, const char *slot);

#endif
