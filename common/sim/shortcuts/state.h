/** @file
 * The shortcuts' share of the machine. Private.
 */
#ifndef SIM_SHORTCUTS_STATE_H
#define SIM_SHORTCUTS_STATE_H

#include "sim/exec/state.h"

typedef struct Repeat Repeat;

typedef struct {
    uint32_t retired_operations; ///< Those numbered below this come before everything from now on.
    Repeat *repeats;
    uint64_t kept_bytes;
    uint32_t shared_launches;
    bool has_unproven_launch;
} Savings;

#endif
