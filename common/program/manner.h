/** @file
 * Tells from the source whether an access of the host's is atomic. Its machine code does not.
 */
#ifndef PROGRAM_MANNER_H
#define PROGRAM_MANNER_H

#include "program/lines.h"
#include "sim/host_signals.h"

HostManner manner_of(const CallSite *site);

#endif
