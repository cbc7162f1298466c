/** @file
 * Notices a thread that only waits, so that it can be parked until the memory changes. Private.
 */
#ifndef SIM_SCHED_POLLING_H
#define SIM_SCHED_POLLING_H

#include "sim/detect/shadow.h"

/** Whether the thread has lately made this very read, with this result. */
HOT bool is_polling(const Access *access, uint64_t operand) {
    Polling *polling = &access->thread->sched.polling;
    uint64_t hash = hash_combine(access->site->id, access->region->address + access->offset);
    hash = hash_combine(hash_combine(hash, access->before), operand) >> 32;
    for (uint32_t i = 0; i < MIN(polling->count, REMEMBERED_POLLS); i++) {
        if (polling->recent[i] != hash) continue;
        polling->bytes = access->region->bytes + access->offset;
        polling->size = access->size;
        polling->value = access->before;
        polling->has_written = access->writes;
        polling->site = access->site;
        polling->region = access->region;
        polling->progress = access->sim->run.sched.progress;
        access->site->detect.is_polled = true;
        if (access->region->is_host_visible && access->site->scope == SCOPE_SYSTEM)
            access->sim->detect.host_poller = access->sim->detect.first_block;
        return true;
    }
    polling->recent[polling->count++ % REMEMBERED_POLLS] = (uint32_t)hash;
    return false;
}

#endif
