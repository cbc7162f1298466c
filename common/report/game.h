/** @file
 * Writes a Game for the page's script to walk. Private to this folder.
 */
#ifndef REPORT_GAME_H
#define REPORT_GAME_H

#include "base/text.h"
#include "sim/game.h"

/** Appends JSON of at most `room` bytes, and leaves out the last states if need be. It is `null` if
 * there is no game, or no room for its first state. */
void game_append_json(Text *text, const Game *game, size_t room);

#endif
