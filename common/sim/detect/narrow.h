/** @file
 * Atomics on 1 or 2 bytes that are built from a word. Private.
 *
 * A GPU has few narrow atomics, so libcu++ and many programs load the word around the value, and
 * swap it by a CAS for one that differs only there. Such a loop touches the neighbouring bytes and
 * means nothing by them: if another thread writes one, the CAS just fails and is tried again.
 */
#ifndef SIM_DETECT_NARROW_H
#define SIM_DETECT_NARROW_H

#include "sim/machine.h"

enum { LOOP_BYTES = 4 };

/** Whether it is a CAS on a word that expects a guess, or an atomic load that may give one. */
static inline bool is_word_loop(const Sim *sim, const Site *site) {
    return site->size == LOOP_BYTES && site->strength == STRENGTH_ATOMIC &&
           sim->run.uses & USES_CAS && site->instruction->flags & FLAG_GUESSES;
}

/** Whether `wide` may be such a loop, beside or around the value that `narrow` accesses. */
static inline bool is_loop_around(const Sim *sim, const Site *wide, const Site *narrow) {
    return narrow->instruction && narrow->size < LOOP_BYTES && is_word_loop(sim, wide);
}

#endif
