/** @file
 * The lanes' local variables. A word of all 32 stacks lies together, so that one at a fixed place
 * in the frame is a row.
 */
#include "sim/lanes/lanes.h"

static uint32_t unset_among(const LaneWarp *warp, uint32_t at, uint32_t size) {
    uint32_t unset = 0;
    for (uint32_t i = 0; i < size; i++) unset |= warp->unset[at + i];
    return unset;
}

static void mark_unset(const LaneWarp *warp, uint32_t at, uint32_t size, uint32_t lanes,
                       uint32_t unset) {
    for (uint32_t i = 0; i < size; i++)
        warp->unset[at + i] = (warp->unset[at + i] & ~lanes) | (unset & lanes);
}

static uint32_t part_mask(uint32_t at, uint32_t size) {
    return size >= 4 ? UINT32_MAX : ((1U << 8 * size) - 1) << 8 * (at % 4);
}

WIDE uint32_t get_local(const LaneWarp *warp, uint32_t at, uint32_t size, Row *value) {
    const NarrowRow *words = &warp->words[at / 4];
    const uint32_t part = part_mask(at, size), shift = 8 * (at % 4);
    if (size == 8)
        EVERY_LANE value->of[lane] = words[0].of[lane] | (uint64_t)words[1].of[lane] << 32;
    else
        EVERY_LANE value->of[lane] = (words->of[lane] & part) >> shift;
    return unset_among(warp, at, size);
}

WIDE void put_local(const Team *team, uint32_t at, uint32_t size, const Row *value,
                    uint32_t unset) {
    NarrowRow *words = &team->warp->words[at / 4];
    const uint32_t part = part_mask(at, size), shift = 8 * (at % 4), lanes = team->lanes;
    for (uint32_t half = 0; half < (size + 3) / 4; half++) EVERY_LANE {
            const uint32_t changed = part & -(lanes >> lane & 1);
            words[half].of[lane] ^=
                (words[half].of[lane] ^ (uint32_t)(value->of[lane] >> 32 * half) << shift) &
                changed;
        }
    mark_unset(team->warp, at, size, lanes, unset);
}

static bool is_held(const LaneWarp *warp, uint64_t address, uint32_t size) {
    const int64_t at = ptx_stack_offset(address);
    if (space_of(address) != SPACE_LOCAL || address % size) return false;
    for (const LaneFrame *frame = warp->frame; frame; frame = frame->caller)
        if (at + size <= frame->base &&
            ptx_is_addressable(frame->context->function, ptx_local_number(address),
                               at - frame->base, size))
            return true;
    return false;
}

/** For lanes that all have one address. */
static void move_local(const Team *team, const Instruction *instruction, uint32_t at) {
    const LaneFrame *frame = team->frame;
    const bool loads = instruction->opcode == OP_LOAD;
    Row value;
    if (instruction->flags & FLAG_VECTOR) {
        const uint32_t data = frame->base + (uint32_t)instruction->vector;
        const uint32_t piece = type_size(instruction->type);
        for (uint32_t done = 0; done < instruction->size; done += piece) {
            const uint32_t unset = get_local(team->warp, (loads ? at : data) + done, piece, &value);
            put_local(team, (loads ? data : at) + done, piece, &value, unset);
        }
    } else if (loads) {
        const uint32_t unset = get_local(team->warp, at, instruction->size, &value);
        if (type_is_signed(instruction->type))
            EVERY_LANE value.of[lane] = type_extend(instruction->type, value.of[lane]);
        put_row(team, instruction->d, &value, unset);
    } else {
        put_local(team, at, instruction->size, &frame->rows[instruction->b],
                  frame->unset[instruction->b]);
    }
}

WIDE LaneStop access_locals(const Team *team, const Instruction *instruction,
                            const Row *addresses) {
    if (instruction->opcode == OP_ATOMIC) return LANES_GIVE_UP;
    for (uint32_t left = team->lanes; left;) {
        const uint64_t address = addresses->of[__builtin_ctz(left)];
        uint64_t alike = 0;
        EVERY_LANE alike |= (uint64_t)(addresses->of[lane] == address) << lane;
        if (!is_held(team->warp, address, instruction->size)) return LANES_GIVE_UP;
        const uint32_t at = (uint32_t)ptx_stack_offset(address), lanes = (uint32_t)alike & left;
        left &= ~lanes;
        if (lanes == team->lanes) {
            move_local(team, instruction, at);
            continue;
        }
        Team part = {team->engine, team->warp, team->frame, lanes, false, {{0}}};
        EVERY_LANE part.mask.of[lane] = -(uint64_t)(lanes >> lane & 1);
        move_local(&part, instruction, at);
    }
    return LANES_GO_ON;
}
