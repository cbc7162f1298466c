/** @file
 * The weak memory's share of the machine: the older values that a thread may still see. Private.
 */
#ifndef SIM_WEAK_STATE_H
#define SIM_WEAK_STATE_H

#include "sim/detect/state.h"

typedef struct WeakCell WeakCell;

/** Who decides which value an access sees. */
typedef enum {
    VALUES_NEWEST, ///< Nobody: no older ones are kept.
    VALUES_RANDOM,
    VALUES_GUIDED, ///< A Route does.
} ValueChooser;

/** The sequentially consistent fences of one scope, which are totally ordered. */
typedef struct {
    Clock *clock;    ///< All that came before the latest.
    uint64_t latest; ///< Its name.
} FenceOrder;

typedef struct {
    FenceOrder fences;
    uint32_t *acquired_at; ///< For each thread and reach, the tick of its latest acquire; or NULL.
} WeakBlock;

typedef struct {
    uint64_t history; ///< A hash of what it has done to watched variables, and seen there.
} ThreadHistory;

typedef struct {
    ValueChooser values;
    bool shows_newest; ///< For the time being, as a hang is being proved.
    uint32_t lag;      ///< How many writes the next guided access goes before.
    WeakCell **lines;  ///< A hash table of lists, one for each 16 bytes.
    uint32_t line_capacity;
    VECTOR(WeakCell *) cells;
    VECTOR(WeakBlock) blocks; ///< By serial, from the launch's first.
    FenceOrder fences;
    /** A sum of hashes, equal for two runs in which each access to a watched variable has seen the
     * same write, and the writes and the fences are in the same order. */
    uint64_t key;
} WeakMemory;

#endif
