/** @file
 * The parts of the JSON report that the page uses too. Private.
 */
#ifndef PROFILE_JSON_H
#define PROFILE_JSON_H

#include "base/json.h"
#include "profile/show.h"

/** The members of a launch's object. `for_page` adds what only a drawing needs. */
void put_launch_members(JsonWriter *json, const LaunchProfile *launch, bool for_page);
void put_columns(JsonWriter *json, const ProfileReport *report);

#endif
