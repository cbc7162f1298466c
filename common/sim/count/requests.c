/** @file
 * Turns the access that a warp's lanes make together into the requests that a card would see, and
 * hands them to the tallies, the profile and the estimate of time.
 */
#include "sim/count/count.h"
#include "sim/count/lines.h"
#include "sim/timing/card.h"

/** These count the lanes as they are written, before ptxas merges any. */
static void count_meetings(Tally *tally, const WarpAccess *access) {
    uint32_t in_bank[BANK_COUNT] = {0};
    FOR_EACH_LANE (lane, access->lanes) {
        uint32_t *others = &in_bank[access->addresses[lane] / sizeof(uint32_t) % BANK_COUNT];
        uint32_t left = *others;
        while (left && access->addresses[__builtin_ctz(left)] != access->addresses[lane])
            left &= left - 1;
        tally->lane_collisions += left != 0;
        tally->bank_conflicts += *others && !left && access->region->is_shared;
        *others |= 1U << lane;
    }
}

static AccessForm form_at(const Site *site) {
    const PtxFunction *function = site->context->function;
    return function->forms ? function->forms[site->instruction - function->code.items]
                           : (AccessForm){0};
}

/** The lanes that are left once ptxas's code has pooled their atomics. */
static uint32_t lanes_sent(const WarpAccess *access, FormKind form) {
    const uint32_t lanes = access->lanes;
    return form == FORM_ONE_LANE || (form == FORM_ONE_IF_WHOLE && lanes == UINT32_MAX)
               ? lanes & -lanes
               : lanes;
}

static double send_request(Sim *sim, const WarpAccess *access, AccessForm form, int32_t shift) {
    const Instruction *instruction = access->site->instruction;
    uint64_t shifted[SIM_WARP_SIZE];
    FOR_EACH_LANE (lane, shift ? access->lanes : 0)
        shifted[lane] = access->addresses[lane] + (uint64_t)shift;
    WarpRequest request;
    request.instruction = instruction;
    request.kind = access_kind(instruction);
    request.form = form.kind;
    request.lanes = lanes_sent(access, form.kind);
    request.size = form.size ? form.size : instruction->size;
    request.addresses = shift ? shifted : access->addresses;
    request.to_card = access->region->card_address - access->region->address;
    request.loop_loads = request.loop_load_fewest = request.loop_laps = request.loop_failures = 0;
    (access->region->is_shared ? find_wavefronts : find_sectors)(&request);
    add_request(access->region->tally->traffic, &request);
    if (!sim->options.profile) return 0;
    SiteCost *cost = site_cost(sim, access->site);
    profile_request(sim, cost, access, &request);
    return access->region->is_shared ? time_shared_request(sim, access, &request, cost->busy)
                                     : time_global_request(sim, access, &request, cost->busy);
}

double count_warp_access(Sim *sim, const WarpAccess *access) {
    if (space_of(access->region->address) == SPACE_CONSTANT) return access->now;
    if (access->site->instruction->opcode == OP_ATOMIC && !sim->options.profile)
        count_meetings(access->region->tally, access);
    const AccessForm form = form_at(access->site);
    if (form.kind == FORM_ABSORBED) return access->now;
    const double done = send_request(sim, access, form, form.shift);
    return form.kind == FORM_SPLIT ? send_request(sim, access, form, form.second_shift) : done;
}

void count_lone_access(const Access *access) {
    if (!opcode_is_access(access->site->instruction->opcode)) return;
    const uint64_t address = access->region->address + access->offset;
    count_warp_access(access->sim, &(WarpAccess){access->site, access->region, 1, &address,
                                                 .block = access->thread->block->serial});
}
