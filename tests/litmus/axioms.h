/** @file
 * The oracle: what the axioms of the PTX memory consistency model allow a litmus test to do.
 */
#ifndef TESTS_LITMUS_AXIOMS_H
#define TESTS_LITMUS_AXIOMS_H

#include "litmus.h"

typedef struct {
    FinalStates states;
    /** Those in which no kept result needs the value of a write that comes after it, through
     * program order and other results. An unused result does not count, nor an update that
     * changes nothing. */
    FinalStates unforeseen;
    /** Of those, the ones with no cycle at all in program order, barriers and reads-from. */
    FinalStates unbuffered;
    bool has_race; ///< Some allowed execution has a data race, if only through too narrow a scope.
    /** One has that needs no cycle, and has a write that changes something. */
    bool has_plain_race;
} Allowed;

Allowed axioms_allow(const Litmus *test);
void allowed_free(Allowed *allowed);

#endif
