/** @file
 * Shows a profile: at a terminal, as JSON, and as a web page.
 */
#ifndef PROFILE_SHOW_H
#define PROFILE_SHOW_H

#include <stdio.h>

#include "profile/figures.h"

typedef enum { COLUMN_STARTER, COLUMN_YOURS, COLUMN_SOLUTION, COLUMN_COUNT } FigureColumn;

typedef struct {
    const ProfiledRun *run;
    const ProfiledWork *work;      ///< NULL if no launch has ended.
    Figures columns[COLUMN_COUNT]; ///< For a lab; those that are not known are left out.
} ProfileReport;

/** Launches that are alike, by the first of them. */
typedef struct {
    const LaunchProfile *launch;
    uint32_t count;
} LaunchGroup;

typedef VECTOR(LaunchGroup) LaunchGroups;

/** At most `most`: those that take longest, in the order of launching. Free `items`. */
LaunchGroups group_launches(const ProfileReport *report, uint32_t most, uint32_t *left_out);
/** The group whose launches take longest together. There must be one. */
const LaunchProfile *costliest_launch(const LaunchGroups *groups);
/** "add<<<32, 256>>>(out, n = 10)". */
void append_launch(Text *text, const LaunchProfile *launch);
/** Sentences that say what was run, and on what. */
void append_setting(Text *text, const ProfileReport *report);
const char *column_name(FigureColumn column);

void profile_to_terminal(const ProfileReport *report, FILE *stream);
void profile_as_json(const ProfileReport *report, Text *text);
/** One page that needs no other file. It holds a copy of the source. */
void profile_as_html(const ProfileReport *report, Text *text);

#endif
