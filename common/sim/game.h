/** @file
 * The states of two or three threads and the steps between them, in words: the playable page.
 */
#ifndef SIM_GAME_H
#define SIM_GAME_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

enum { MOST_PLAYERS = 3 };

/** A variable or a cell of memory. `value` is "?" while it has none. */
typedef struct {
    const char *name;
    const char *value;
} NamedValue;

typedef VECTOR(NamedValue) NamedValues;

typedef enum {
    STANDS_READY,
    STANDS_AT_BARRIER, ///< Or at a warp operation.
    STANDS_OFFSTAGE,   ///< Its block cannot start yet.
    STANDS_ENDED,
} Posture;

/** Where one thread is. */
typedef struct {
    Posture posture;
    uint32_t line; ///< Of its next step; 0 if it has none.
    NamedValues variables;
    uint32_t caller; ///< The kernel's line that leads there, if that is in a device function.
} Stance;

#define NO_STATE UINT32_MAX

/** One way to go on. A thread has several if it may see several values, the newest first. */
typedef struct {
    uint32_t player;
    const char *action; ///< As in a Step: "load", "atomic add 1", "failed CAS", "fence".
    const char *cell;   ///< NULL for a fence.
    const char *before; ///< What it sees there.
    const char *after;  ///< NULL unless it writes.
    bool is_stale;      ///< It goes before a write that has been made already.
    bool spins;         ///< It only goes round a waiting loop: `to` is a state passed before.
    uint32_t to;        ///< NO_STATE if the page has no room for what follows.
} Move;

typedef enum {
    FATE_OPEN,     ///< The launch goes on.
    FATE_RIGHT,    ///< It has ended, and nothing is wrong.
    FATE_UNJUDGED, ///< It has ended, and there was no time to judge the result.
    FATE_RACED,    ///< The result is right, but there was a race on the way.
    FATE_BROKEN,   ///< A wrong answer, a hang, or a bad access.
} Fate;

typedef struct {
    Stance stances[MOST_PLAYERS];
    NamedValues memory; ///< The newest value of each cell that a player has touched or is about to.
    VECTOR(Move) moves; ///< None once the launch has ended.
    Fate fate;
    const char *message; ///< What is wrong, if anything is.
    uint64_t digest;     ///< Of its Ending, once the launch has ended.
} GameState;

/** Zero is no game. Its strings lie in its arena. */
typedef struct {
    Arena arena;
    const char *kernel;
    const char *file;                  ///< Of the lines.
    const char *label;                 ///< "2 blocks of 1 thread".
    const char *players[MOST_PLAYERS]; ///< "thread 0 of block 1".
    uint32_t player_count;
    uint64_t other_threads;   ///< They run by themselves, when the players need them to.
    VECTOR(GameState) states; ///< Play begins at the first.
    bool is_complete;         ///< No move leads to NO_STATE.
} Game;

void game_free(Game *game);

#endif
