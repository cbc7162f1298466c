/** @file
 * A warp's frames: starting it, calls and returns, and ending it.
 */
#include <stdlib.h>

#include "sim/exec/thread.h"
#include "sim/lanes/lanes.h"

/** Of one lane. A block's stacks are all kept at once if it has barriers. */
enum { MOST_STACK_BYTES = 1 << 20, BLOCK_SHARE_OF_MEMORY = 8, ROW_ALIGNMENT = 64 };

static bool reserve_stack(Lanes *engine, LaneWarp *warp, uint32_t size) {
    const Run *run = &engine->sim->run;
    if (size <= warp->capacity) return true;
    if (size > MOST_STACK_BYTES ||
        (run->uses & USES_BARRIER &&
         (uint64_t)size * run->block_threads >
             limit_for_one_simulator(&engine->sim->options.limits) / BLOCK_SHARE_OF_MEMORY))
        return false;
    warp->words = reallocate(warp->words, size / sizeof(uint32_t), sizeof(NarrowRow));
    warp->unset = reallocate(warp->unset, size, sizeof(uint32_t));
    engine->stack_bytes += (size - warp->capacity) * (SIM_WARP_SIZE + sizeof(uint32_t));
    warp->capacity = size;
    return true;
}

static LaneFrame *new_frame(Lanes *engine, const PtxFunction *function) {
    const size_t count = function->slots.count;
    const size_t size = count * (sizeof(Row) + sizeof(double) + 2 * sizeof(uint32_t));
    LaneFrame *frame = allocate(1, sizeof *frame + ROW_ALIGNMENT + size);
    if (engine->crowd_warps) engine->stack_bytes += size;
    uint8_t *rows = (uint8_t *)(frame + 1);
    frame->rows = (Row *)(void *)(rows + -(uintptr_t)rows % ROW_ALIGNMENT);
    frame->ready = (double *)(void *)(frame->rows + count);
    frame->unset = (uint32_t *)(void *)(frame->ready + count);
    frame->unset_on_entry = frame->unset + count;
    for (size_t slot = 0; slot < count; slot++) {
        const uint64_t value = function->slots.items[slot];
        frame->unset_on_entry[slot] = value == SLOT_POISON ? ALL_LANES : 0;
        if (value && value != SLOT_POISON) EVERY_LANE frame->rows[slot].of[lane] = value;
    }
    // A slot that is written has lost its first value by the next call.
    for (uint32_t i = 0; i < function->code.count; i++)
        if (function->code.items[i].d != SLOT_ZERO)
            frame->unset_on_entry[function->code.items[i].d] = ALL_LANES;
    return frame;
}

/** NULL for recursion, or if the stack is too large. */
static LaneFrame *push_frame(Lanes *engine, LaneWarp *warp, Context *context, uint32_t lanes) {
    const PtxFunction *function = context->function;
    LaneFrame **frame = &warp->frames[function->number];
    const LaneFrame *caller = warp->frame;
    const uint32_t bottom = caller ? caller->base + frame_size_above(caller->context->function) : 0;
    if (!*frame) *frame = new_frame(engine, function);
    if ((*frame)->is_active || !reserve_stack(engine, warp, bottom + function->bytes_below))
        return NULL;
    LaneFrame *own = *frame;
    own->context = context;
    own->caller = warp->frame;
    own->base = bottom + function->bytes_below;
    own->lanes = lanes;
    own->is_active = true;
    own->group_count = 1;
    own->groups[0] = (LaneGroup){0, lanes, false, 0};
    memcpy(own->unset, own->unset_on_entry, function->slots.count * sizeof(uint32_t));
    if (function->bytes_below)
        memset(warp->unset + bottom, 0xFF, function->bytes_below * sizeof(uint32_t));
    warp->depth++;
    return warp->frame = own;
}

static void set_arguments(const Lanes *engine, LaneWarp *warp) {
    const Run *run = &engine->sim->run;
    const PtxFunction *kernel = run->launch.kernel;
    const uint8_t *slots = run->exec.first_frame + kernel->bytes_below;
    for (uint32_t i = 0; i < kernel->parameters.count; i++) {
        const FrameRange parameter = kernel->parameters.items[i];
        if (parameter.offset > 0) {
            const uint64_t value = load_bytes(slots + parameter.offset, 8);
            Row *row = &warp->frame->rows[parameter.offset / 8];
            if (row->of[0] != value || memcmp(row->of, row->of + 1, sizeof *row - 8) != 0)
                EVERY_LANE row->of[lane] = value;
            warp->frame->unset[parameter.offset / 8] = 0;
            continue;
        }
        const uint32_t first = kernel->bytes_below + (uint32_t)parameter.offset;
        for (uint32_t word = first / 4; word < round_up(first + parameter.size, 4) / 4; word++) {
            const uint32_t value =
                (uint32_t)load_bytes(run->exec.first_frame + (size_t)4 * word, 4);
            EVERY_LANE warp->words[word].of[lane] = value;
        }
        memset(warp->unset + first, 0, parameter.size * sizeof(uint32_t));
    }
}

LaneWarp *warp_begin(Lanes *engine, uint32_t number) {
    const Run *run = &engine->sim->run;
    LaneWarp *warp = engine->spare_warps.count
                         ? engine->spare_warps.items[--engine->spare_warps.count]
                         : allocate(1, sizeof *warp);
    if (!warp->frames)
        warp->frames = allocate(engine->sim->module->functions.count, sizeof(LaneFrame *));
    const uint32_t count = MIN(run->block_threads - number * SIM_WARP_SIZE, SIM_WARP_SIZE);
    warp->number = number;
    warp->lanes = warp->live = ALL_LANES >> (SIM_WARP_SIZE - count);
    if (push_frame(engine, warp, run->root, warp->lanes)) {
        set_arguments(engine, warp);
        return warp;
    }
    PUSH(engine->spare_warps, warp);
    return NULL;
}

static void count_lanes(Lanes *engine, LaneWarp *warp, uint32_t counter) {
    Tally *tally = engine->sim->count.counted[counter];
    const bool is_uneven = warp->uneven >> counter & 1;
    const uint32_t lanes = is_uneven ? warp->lanes : 1;
    const uint64_t alike = is_uneven ? 1 : (uint64_t)__builtin_popcount(warp->lanes);
    FOR_EACH_LANE (lane, lanes) {
        const uint32_t accesses = warp->shared_accesses[counter] + warp->accesses[counter].of[lane];
        tally->threads += accesses ? alike : 0;
        tally->busiest_thread = MAX(tally->busiest_thread, accesses);
        engine->block_accesses[counter] += alike * accesses;
    }
    warp->shared_accesses[counter] = 0;
    if (is_uneven) warp->accesses[counter] = (NarrowRow){{0}};
}

void warp_end(Lanes *engine, LaneWarp *warp) {
    for (uint32_t i = 0; i < engine->sim->count.counter_count; i++) count_lanes(engine, warp, i);
    warp->uneven = warp->depth = 0;
    for (; warp->frame; warp->frame = warp->frame->caller) warp->frame->is_active = false;
    PUSH(engine->spare_warps, warp);
}

void warps_free(Lanes *engine) {
    for (uint32_t i = 0; i < engine->spare_warps.count; i++) {
        LaneWarp *warp = engine->spare_warps.items[i];
        for (uint32_t k = 0; k < engine->sim->module->functions.count; k++) free(warp->frames[k]);
        free(warp->frames);
        free(warp->words);
        free(warp->unset);
        free(warp);
    }
    free(engine->spare_warps.items);
}

/** `to` is the team's frame. */
static void pass_row(const Team *to, FrameRange range, const LaneFrame *from, FrameRange source) {
    const uint32_t size = MIN(range.size, source.size);
    const uint32_t offsets = (uint32_t)(range.offset | source.offset) | size;
    const uint32_t piece = offsets % 8 == 0 ? 8 : offsets % 4 == 0 ? 4 : offsets % 2 == 0 ? 2 : 1;
    const bool are_bytes = range.offset < 0 && source.offset < 0;
    for (uint32_t done = 0; done < size; done += are_bytes ? piece : size) {
        const uint32_t width = are_bytes ? piece : size;
        Row value;
        const uint32_t unset =
            source.offset < 0
                ? get_local(to->warp, from->base + (uint32_t)source.offset + done, width, &value)
                : from->unset[source.offset / 8];
        const Row *row = source.offset < 0 ? &value : &from->rows[source.offset / 8];
        if (range.offset < 0)
            put_local(to, to->frame->base + (uint32_t)range.offset + done, width, row, unset);
        else
            put_row(to, (uint32_t)range.offset / 8, row, unset);
    }
}

/** Between a slot and bytes, only a whole number can be passed here. */
static bool can_pass(FrameRange a, FrameRange b) {
    const uint32_t size = MIN(a.size, b.size);
    return (a.offset < 0) == (b.offset < 0) || !size ||
           (size <= 8 && !(size & (size - 1)) && !((uint32_t)MIN(a.offset, b.offset) % size));
}

static const PtxFunction *find_callee(const Team *team, const Instruction *instruction,
                                      const PtxCall *call) {
    if (call->callee) return call->callee;
    const Row *addresses = &team->frame->rows[instruction->a];
    const uint64_t address = addresses->of[__builtin_ctz(team->lanes)];
    FOR_EACH_LANE (lane, team->lanes)
        if (addresses->of[lane] != address) return NULL;
    return team->frame->unset[instruction->a] & team->lanes
               ? NULL
               : ptx_function_at(team->engine->sim->module, address);
}

LaneStop lanes_call(const Team *team, const Instruction *instruction) {
    Sim *sim = team->engine->sim;
    LaneFrame *caller = team->frame;
    const PtxFunction *function = caller->context->function;
    const PtxCall *call = &function->calls.items[instruction->target];
    const PtxFunction *callee = find_callee(team, instruction, call);
    if (!callee || !callee->is_defined || !can_pass(call->result, callee->result) ||
        team->warp->depth > sim->options.limits.of[LIMIT_CALL_DEPTH])
        return LANES_GIVE_UP;
    Context *context = callee_context(sim, caller->context, instruction, callee);
    Team inner = {team->engine, team->warp, NULL, team->lanes, true, {{0}}};
    inner.frame = context ? push_frame(team->engine, team->warp, context, team->lanes) : NULL;
    if (!inner.frame) return LANES_GIVE_UP;
    caller->call = (uint32_t)(instruction - function->code.items);
    for (uint32_t i = 0; i < MIN(call->argument_count, callee->parameters.count); i++) {
        if (!can_pass(callee->parameters.items[i], call->arguments[i])) return LANES_GIVE_UP;
        pass_row(&inner, callee->parameters.items[i], caller, call->arguments[i]);
    }
    return LANES_GO_ON;
}

void lanes_return(LaneWarp *warp) {
    LaneFrame *done = warp->frame;
    done->is_active = false;
    warp->depth--;
    LaneFrame *frame = warp->frame = done->caller;
    const PtxFunction *function = frame->context->function;
    Team outer = {NULL, warp, frame, done->lanes & warp->live, false, {{0}}};
    outer.is_whole = outer.lanes == (frame->lanes & warp->live);
    if (!outer.is_whole) EVERY_LANE outer.mask.of[lane] = -(uint64_t)(outer.lanes >> lane & 1);
    pass_row(&outer, function->calls.items[function->code.items[frame->call].target].result, done,
             done->context->function->result);
    if (outer.lanes)
        frame->groups[frame->group_count++] = (LaneGroup){frame->call + 1, outer.lanes, false, 0};
}
