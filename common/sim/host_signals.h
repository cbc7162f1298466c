/** @file
 * A host that shares pinned or managed memory with a kernel that it has not waited for.
 */
#ifndef SIM_HOST_SIGNALS_H
#define SIM_HOST_SIGNALS_H

#include "sim/sim.h"

/** What the host's source says of an access. Its machine code is the same for all of these. */
typedef enum {
    MANNER_UNKNOWN,
    MANNER_PLAIN,
    MANNER_VOLATILE,
    MANNER_RELAXED,
    MANNER_ORDERED, ///< An atomic that acquires or releases.
} HostManner;

/** An access of which only the first byte is known. */
typedef struct {
    uint64_t address;
    bool writes;
    HostManner manner;
    HostLine line; ///< Its `file` must outlive the launch.
} HostTouch;

typedef enum {
    TOUCH_ALLOWED,
    TOUCH_REPORTED,
    TOUCH_UNAWAITED, ///< It races, and no signal has a part in that. Nothing is reported.
    TOUCH_UNCLEAR,   ///< It is right only if it is atomic, and its manner is unknown.
} TouchVerdict;

/** Checks an access that the host is about to make, and passes on the order that it carries. It may
 * be called while a launch lets the host run. */
TouchVerdict sim_host_touch(Sim *sim, const HostTouch *touch);
/** The operation whose release the latest such access has acquired, + 1; or 0. */
uint32_t sim_host_acquired(const Sim *sim);
/** Whether the latest launch has polled the host's memory at system scope. */
bool sim_has_polled_host(const Sim *sim);

#define UNCLEAR_SIGNAL                                                                             \
    "the simulator does not support a signal between the host and a running kernel unless the "    \
    "host's line shows whether it is atomic"

#endif
