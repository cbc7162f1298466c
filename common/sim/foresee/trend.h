/** @file
 * What is known of a register through the laps of a loop, without running them. Private.
 */
#ifndef SIM_FORESEE_TREND_H
#define SIM_FORESEE_TREND_H

#include "ptx/instruction.h"

/** A number of laps that stands for all of them. */
#define ALL_LAPS UINT64_MAX

/** Two facts, both of which hold in every lap k. */
typedef struct {
    uint64_t base; ///< Its low `bits` are those of `base + step * k`.
    uint64_t step;
    uint64_t low; ///< All 64 are those of some number from `low` to `low + span`.
    uint64_t span;
    uint32_t bits;
} Trend;

__extension__ typedef __int128 Extreme;

/** The least and greatest that a value can be. */
typedef struct {
    Extreme least;
    Extreme most;
} Extremes;

static inline Trend trend_constant(uint64_t value) {
    return (Trend){.base = value, .low = value, .bits = 64};
}

static inline Trend trend_unknown(void) {
    return (Trend){.span = UINT64_MAX};
}

/** If so, its value is `low`. */
static inline bool trend_is_constant(Trend trend) {
    return trend.span == 0;
}

/** Whether it is known to change from lap to lap. */
bool trend_moves(Trend trend);
/** Of its low `width` bits, in laps 0 to `laps`. */
Extremes trend_extremes(Trend trend, uint32_t width, bool is_signed, uint64_t laps);
/** What a branch on it does: bit 0 is set if it may be false, and bit 1 if it may be true. */
uint32_t trend_outcomes(Trend predicate);
/** Weakens `trend` until it holds for `other` too. False if it already did. */
bool trend_join(Trend *trend, Trend other);
/** A guess from the values at the start of two laps in a row. */
Trend trend_through(Trend first, Trend second);
/** The same values, counted from one lap later. */
Trend trend_of_next_lap(Trend trend);
Trend trend_add(Trend a, Trend b);
/** Of an instruction from OP_MOVE to OP_CONVERT, in laps 0 to `laps`. */
Trend trend_evaluate(const Instruction *instruction, const Trend *slots, uint64_t laps);

#endif
