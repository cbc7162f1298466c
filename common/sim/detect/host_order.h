/** @file
 * The kernel's side of sharing memory with a running host. Private.
 */
#ifndef SIM_DETECT_HOST_ORDER_H
#define SIM_DETECT_HOST_ORDER_H

#include "sim/detect/shadow.h"
#include "sim/host_signals.h"

/** A kernel's access and the host's, which nothing orders. */
typedef struct {
    const Region *region;
    HostTouch touch;
    Record record;
    bool kernel_writes;
    bool host_is_first;
    bool follows_signal; ///< The second has seen a signal from the first's side.
} HostClash;

static inline bool is_system_signal(const Site *site) {
    return site->strength != STRENGTH_PLAIN && site->scope == SCOPE_SYSTEM;
}

// host_order.c
/** For an access to the host's memory, once the host has run during this launch. */
void follow_host_touches(Access access);
void host_order_free(Sim *sim);

// explain/host_clash.c
/** Reports it, unless both are atomic. */
TouchVerdict judge_clash(Sim *sim, const HostClash *clash);

#endif
