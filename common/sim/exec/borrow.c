/** @file
 * A simulator that starts from another's memory, and digests by which to compare what they leave.
 */
#include "sim/detect/taint.h"
#include "sim/exec/footprint.h"
#include "sim/exec/memory.h"

Sim *sim_borrow(const Sim *lender, const PtxModule *module, const SimOptions *options) {
    Sim *sim = (module == lender->module ? sim_create_empty : sim_create)(module, options);
    sim->exec.clock_reads = lender->exec.clock_reads;
    sim->exec.variables_exceed_memory = lender->exec.variables_exceed_memory;
    sim->exec.next_address = lender->exec.next_address;
    sim->exec.footprint.bytes += lender->exec.footprint.bytes; // It stays while this one runs.
    for (uint32_t i = 0; i < lender->detect.origins.count; i++)
        PUSH(sim->detect.origins, lender->detect.origins.items[i]);
    for (uint32_t i = 0; i < lender->exec.regions.count; i++) {
        Region lent = *lender->exec.regions.items[i];
        lent.shadow = NULL;
        lent.tally = NULL;
        lent.writer = NULL;
        lent.watch = NULL;
        memset(&lent.claims, 0, sizeof lent.claims);
        lent.counter = 0;
        lent.footprint = lent.bytes_used = 0;
        lent.is_lent = true;
        lent.is_borrowed = false;
        // The lender's copy of a variable takes the place of this module's fresh one.
        Region *own = nearest_region(sim, lent.address);
        if (own && own->address == lent.address) region_release(sim, own);
        add_region(sim, lent);
    }
    return sim;
}

uint64_t sim_digest_range(const Sim *sim, uint64_t address, uint64_t size) {
    const Region *region = nearest_region(sim, address);
    if (!is_live_at(region, address, size)) return 0;
    uint64_t digest = 0;
    uint8_t chunk[4096];
    for (uint64_t at = address - region->address, end = at + size; at < end; at += sizeof chunk) {
        const size_t count = MIN(end - at, sizeof chunk);
        memcpy(chunk, region->bytes + at, count);
        for (size_t i = 0; region->took_undefined && region->undefined && i < count; i++)
            if (region->undefined[at + i] && region->undefined[at + i] != NEVER_WRITTEN)
                chunk[i] = 0;
        digest = hash_bytes(digest, chunk, count);
    }
    return digest;
}

uint64_t sim_digest(const Sim *sim, uint64_t address) {
    const Region *region = nearest_region(sim, address);
    return is_live_at(region, address, 1) ? sim_digest_range(sim, region->address, region->size)
                                          : 0;
}
