/** @file
 * A slow and obvious race checker, to hold the simulator's fast one against.
 */
#ifndef ORACLE_ORACLE_H
#define ORACLE_ORACLE_H

#include <stdbool.h>
#include <stdint.h>

#include "ptx/kinds.h"

enum { MOST_THREADS = 3 * 34 };

typedef enum { DEED_ACCESS, DEED_FENCE, DEED_MEETING } DeedKind;

/** One event of a trace. */
typedef struct {
    DeedKind kind;
    uint32_t thread; ///< Among all the launch's threads.
    uint32_t block;
    uint32_t meeting; ///< Equal for the arrivals at one barrier or `__syncwarp`.
    uint32_t variable;
    uint32_t copy; ///< The block, for a shared variable; else 0.
    uint32_t offset;
    uint32_t size;
    bool reads;
    bool writes;
    bool is_reduction;
    bool is_word_loop; ///< Part of a loop that updates a narrow value by a CAS on its word.
    uint64_t changed;  ///< The bits that it has changed.
    Strength strength;
    Scope scope;
    uint32_t order;
} Deed;

typedef struct {
    uint32_t racing;  ///< A bit for each variable that has a race.
    uint32_t ordered; ///< Likewise for those where threads conflict, but always in order.
} Judgement;

Judgement judge_trace(const Deed *deeds, uint32_t count);

#endif
