/** @file
 * What an instruction does to a flow. A read gives an unknown value, unless its address is known
 * and the bytes there can be made a premise. A write refutes every premise that it may reach.
 */
#include <stdlib.h>

#include "sim/exec/arithmetic.h"
#include "sim/exec/memory.h"
#include "sim/exec/thread.h"
#include "sim/foresee/flow.h"

static bool is_suspect(const Flow *flow) {
    return flow->from->thread == flow->inquiry->suspect;
}

static bool can_reach(const Flow *flow, Space space) {
    if (space == SPACE_LOCAL) return is_suspect(flow);
    return space != SPACE_SHARED || flow->from->thread->block == flow->inquiry->suspect->block;
}

static bool holds_premise(Flow *flow, Space space, uint64_t address, uint32_t size) {
    LoopInquiry *inquiry = flow->inquiry;
    if (!can_reach(flow, space)) return false;
    for (uint32_t i = 0; i < inquiry->premise_count; i++) {
        const Premise *premise = &inquiry->premises[i];
        if (premise->space == space && premise->address == address && premise->size == size)
            return !premise->is_refuted;
    }
    if (!is_suspect(flow) || inquiry->premise_count == MOST_PREMISES) return false;
    inquiry->premises[inquiry->premise_count++] = (Premise){space, address, size, false};
    return true;
}

static void refute(LoopInquiry *inquiry, Premise *premise) {
    inquiry->refutations += !premise->is_refuted;
    premise->is_refuted = true;
}

static void refute_within(const Flow *flow, bool is_local, Extreme begin, Extreme end) {
    for (uint32_t i = 0; i < flow->inquiry->premise_count; i++) {
        Premise *premise = &flow->inquiry->premises[i];
        if ((premise->space == SPACE_LOCAL) == is_local && can_reach(flow, premise->space) &&
            begin < premise->address + premise->size && premise->address < end)
            refute(flow->inquiry, premise);
    }
}

void refute_shared_premises(LoopInquiry *inquiry) {
    for (uint32_t i = 0; i < inquiry->premise_count; i++)
        if (inquiry->premises[i].space != SPACE_LOCAL) refute(inquiry, &inquiry->premises[i]);
}

static void write_frame(Flow *flow, int64_t offset, uint64_t size) {
    const int64_t end = MIN(offset + (int64_t)size, 8 * (int64_t)flow->from->function->slots.count);
    for (int64_t slot = MAX(offset, 0) / 8; size && 8 * slot < end; slot++)
        flow->slots[slot] = trend_unknown();
    refute_within(flow, true, flow->from->frame + offset,
                  (Extreme)flow->from->frame + offset + size);
}

static void write_memory(Flow *flow, Extreme begin, Extreme end) {
    refute_within(flow, false, begin, end);
    if (end <= WINDOW_LOCAL || begin >= WINDOW_FUNCTIONS) return;
    const PtxFunction *function = flow->from->function;
    for (uint32_t i = 0; i < function->addressable.count; i++)
        write_frame(flow, function->addressable.items[i].range.offset,
                    function->addressable.items[i].range.size);
}

static Trend read_frame(Flow *flow, const Instruction *get) {
    const uint32_t size = type_size(get->type);
    const uint64_t offset = (uint64_t)((int64_t)flow->from->frame + get->offset);
    if (get->offset >= 0) {
        const Trend slot = flow->slots[get->offset / 8];
        const uint32_t byte = (uint32_t)get->offset % 8;
        return trend_is_constant(slot) && byte + size <= 8
                   ? trend_constant(type_extend(get->type, slot.low >> 8 * byte))
                   : trend_unknown();
    }
    if (get->offset + (int32_t)size > 0 || !holds_premise(flow, SPACE_LOCAL, offset, size))
        return trend_unknown();
    return trend_constant(
        type_extend(get->type, load_bytes(flow->from->thread->stack->bytes + offset, size)));
}

static const Region *region_at(const Flow *flow, uint64_t address, uint64_t size) {
    const Sim *sim = flow->inquiry->sim;
    const Thread *thread = flow->from->thread;
    const Region *region = space_of(address) != SPACE_SHARED ? nearest_region(sim, address)
                           : thread->block->shared ? shared_region_near(sim, thread, address)
                                                   : NULL;
    return is_live_at(region, address, size) ? region : NULL;
}

/** NULL unless the bytes can be taken to stay as they are. */
static const uint8_t *steady_bytes(Flow *flow, uint64_t address, uint32_t size) {
    const Region *region = region_at(flow, address, size);
    const Space space = space_of(address);
    if (!region || size > 8 || region->is_host_visible || region->is_system_shared) return NULL;
    const bool is_steady = space == SPACE_CONSTANT || (flow->inquiry->trusts_memory &&
                                                       holds_premise(flow, space, address, size));
    return is_steady ? region->bytes + (address - region->address) : NULL;
}

static bool leaves_unchanged(const Flow *flow, const Instruction *atomic, uint64_t address,
                             uint64_t value) {
    const Trend operand = flow->slots[atomic->b];
    if (!trend_is_constant(operand)) return false;
    const uint64_t bits = operand.low & UINT64_MAX >> (64 - 8 * atomic->size);
    if (atomic->mode == ATOMIC_CAS) return bits != value;
    return apply_atomic(atomic, space_of(address) == SPACE_SHARED, value, bits) == value;
}

static bool stays_inside(const Flow *flow, Extremes range, uint32_t size) {
    const Extreme extent = range.most - range.least + size;
    const uint64_t first = (uint64_t)range.least;
    if (space_of(first) == SPACE_LOCAL) return extent <= flow->from->function->bytes_below;
    if (space_of(first) == SPACE_SHARED)
        return extent <= sim_card(flow->inquiry->sim->module).shared_per_block;
    return extent <= UINT64_MAX && region_at(flow, first, (uint64_t)extent);
}

static void access_memory(Flow *flow, const Instruction *access) {
    const Trend address =
        trend_add(flow->slots[access->a], trend_constant((uint64_t)access->offset));
    const bool is_shared = access->space == SPACE_SHARED;
    Extremes range = trend_extremes(address, is_shared ? 32 : 64, false, flow->laps);
    range.least += is_shared ? WINDOW_SHARED : 0;
    range.most += is_shared ? WINDOW_SHARED : 0;
    flow->arrival.may_overrun |= trend_moves(address) && !stays_inside(flow, range, access->size);

    const bool is_vector = access->flags & FLAG_VECTOR;
    const bool reads = access->opcode != OP_STORE && !is_vector && access->d != SLOT_DISCARD;
    const uint8_t *bytes = reads && range.least == range.most
                               ? steady_bytes(flow, (uint64_t)range.least, access->size)
                               : NULL;
    const uint64_t value = bytes ? load_bytes(bytes, access->size) : 0;
    const bool writes = access->opcode != OP_LOAD &&
                        !(bytes && leaves_unchanged(flow, access, (uint64_t)range.least, value));
    if (writes) write_memory(flow, range.least, range.most + access->size);
    if (access->opcode == OP_STORE) return;
    if (is_vector)
        write_frame(flow, access->vector, access->size);
    else if (bytes && !writes)
        flow->slots[access->d] =
            trend_constant(type_is_signed(access->type) ? type_extend(access->type, value) : value);
    else
        flow->slots[access->d] = trend_unknown();
}

typedef enum { DEED_WRITES = 1, DEED_ENDS = 2 } Deed;

/** What a call may do, as a set of Deeds. `is_seen` has a place for each function. */
static uint32_t deeds_of(LoopInquiry *inquiry, const PtxFunction *function, bool *is_seen) {
    if (function && function->builtin == BUILTIN_PRINTF) return 0;
    if (!function || function->builtin || !function->is_defined) return DEED_WRITES | DEED_ENDS;
    if (is_seen[function->number]) return 0;
    is_seen[function->number] = true;
    inquiry->budget -= function->code.count;
    uint32_t deeds = 0;
    for (uint32_t i = 0; i < function->code.count; i++) {
        const Instruction *instruction = &function->code.items[i];
        const Opcode opcode = instruction->opcode;
        if (opcode == OP_CALL)
            deeds |= deeds_of(inquiry, function->calls.items[instruction->target].callee, is_seen);
        else if (opcode == OP_EXIT || opcode == OP_TRAP || opcode == OP_UNSUPPORTED)
            deeds |= DEED_ENDS;
        else if (opcode_is_site(opcode) && opcode != OP_LOAD)
            deeds |= DEED_WRITES;
    }
    return deeds;
}

static void make_call(Flow *flow, const PtxCall *call) {
    bool *is_seen = allocate(flow->inquiry->sim->module->functions.count, sizeof(bool));
    const uint32_t deeds = deeds_of(flow->inquiry, call->callee, is_seen);
    free(is_seen);
    flow->arrival.goes_astray |= (deeds & DEED_ENDS) != 0;
    if (deeds & DEED_WRITES) write_memory(flow, 0, UINT64_MAX);
    write_frame(flow, call->result.offset, call->result.size);
}

static Trend read_special(const Flow *flow, Special special) {
    const Thread *thread = flow->from->thread;
    const bool is_of_launch = special >= SPECIAL_BLOCK_SIZE_X && special < SPECIAL_LANE;
    const bool is_of_thread = special < SPECIAL_MULTIPROCESSOR && !flow->from->is_anyone;
    return is_of_launch || is_of_thread
               ? trend_constant(special_value(flow->inquiry->sim, thread->block->index, 0,
                                              thread->index, special))
               : trend_unknown();
}

bool flow_through(Flow *flow, const Instruction *instruction) {
    Trend *slots = flow->slots;
    switch (instruction->opcode) {
    case OP_NOTHING:
    case OP_SLEEP:
    case OP_FENCE: break;
    case OP_SPECIAL: slots[instruction->d] = read_special(flow, instruction->mode); break;
    case OP_FRAME_ADDRESS:
        slots[instruction->d] = trend_constant(ptx_local_address(
            instruction->local, flow->from->frame + (uint64_t)instruction->offset));
        break;
    case OP_GET: slots[instruction->d] = read_frame(flow, instruction); break;
    case OP_PUT: write_frame(flow, instruction->offset, type_size(instruction->type)); break;
    case OP_UNSET_BYTES:
        write_frame(flow, instruction->offset,
                    flow->inquiry->sim->module->unset.items[instruction->local].type->size);
        break;
    case OP_BARRIER:
        if (instruction->mode != BARRIER_SYNC) slots[instruction->d] = trend_unknown();
        break;
    case OP_UNSET:
    case OP_WARP:
    case OP_ACTIVE_MASK:
        if (instruction->d != SLOT_ZERO) slots[instruction->d] = trend_unknown();
        break;
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMIC: access_memory(flow, instruction); break;
    case OP_CALL: make_call(flow, &flow->from->function->calls.items[instruction->target]); break;
    case OP_RETURN:
    case OP_EXIT:
    case OP_TRAP: flow->arrival.goes_astray = true; return false;
    default:
        if (instruction->opcode <= OP_CONVERT) {
            slots[instruction->d] = trend_evaluate(instruction, slots, flow->laps);
            break;
        }
        refute_shared_premises(flow->inquiry);
        flow->arrival.goes_astray = true;
        return false;
    }
    return true;
}
