/** @file
 * Loads, stores and atomics.
 */
#include <string.h>

#include "sim/arithmetic.h"
#include "sim/count.h"
#include "sim/memory.h"
#include "sim/race.h"
#include "sim/story.h"
#include "sim/taint.h"

Region *shared_region_near(const Sim *sim, const Thread *thread, uint64_t address) {
    const uint64_t number =
        (address - WINDOW_SHARED + (1 << (SHARED_STRIDE_BITS - 1))) >> SHARED_STRIDE_BITS;
    const uint32_t index = number < sim->module->shared_count ? sim->run.shared_index[number] : 0;
    return index ? &thread->block->shared[index - 1] : NULL;
}

uint8_t *local_bytes(const Thread *thread, uint64_t address, uint32_t size) {
    const Stack *stack = thread->stack;
    const uint32_t local = ptx_local_number(address);
    const int64_t offset = ptx_stack_offset(address);
    bool is_held =
        ptx_is_addressable(thread->context->function, local, offset - thread->frame, size);
    for (uint32_t i = stack->callers.count; !is_held && i--;) {
        const Caller *caller = &stack->callers.items[i];
        is_held =
            ptx_is_addressable(caller->context->function, local, offset - caller->frame, size);
    }
    return is_held ? stack->bytes + offset : NULL;
}

/** Where in the frame a load's result goes, or a store's data comes from. */
static int64_t data_offset(const Instruction *instruction) {
    if (instruction->flags & FLAG_VECTOR) return instruction->vector;
    return 8 * (int64_t)(instruction->opcode == OP_STORE ? instruction->b : instruction->d);
}

HOT void load_data(const Thread *thread, const uint8_t *from, uint32_t size) {
    const Instruction *instruction = thread->pc;
    uint64_t *slots = frame_slots(thread);
    if (RARELY(instruction->flags & FLAG_VECTOR))
        memcpy((uint8_t *)slots + instruction->vector, from, size);
    else if (type_is_signed(instruction->type))
        slots[instruction->d] = type_extend(instruction->type, load_bytes(from, size));
    else
        slots[instruction->d] = load_bytes(from, size);
}

/** Gives the result of a load or atomic the taint of the bytes read; NULL stands for none. */
static void load_taint(Thread *thread, const uint8_t *from) {
    const Instruction *instruction = thread->pc;
    uint8_t taint[16] = {0};
    if (from) memcpy(taint, from, instruction->size);
    memcpy(taint_at(thread, data_offset(instruction)), taint,
           instruction->flags & FLAG_VECTOR ? instruction->size : 8);
}

static Stop access_local(Sim *sim, Thread *thread, uint64_t address) {
    const Instruction *instruction = thread->pc;
    const uint32_t size = instruction->size;
    uint8_t *bytes = local_bytes(thread, address, size);
    if (!bytes) return fault_outside(sim, thread, address);
    if (instruction->opcode == OP_ATOMIC) return fault_atomic_on_local(sim, thread);
    if (address & (size - 1)) return fault_misaligned(sim, thread, NULL, address);
    uint8_t *taint = thread->stack->taint ? thread->stack->taint + ptx_stack_offset(address) : NULL;
    if (instruction->opcode == OP_LOAD) {
        load_data(thread, bytes, size);
        if (taint) load_taint(thread, taint);
    } else {
        memmove(bytes, (uint8_t *)frame_slots(thread) + data_offset(instruction), size);
        if (taint) memmove(taint, taint_at(thread, data_offset(instruction)), size);
    }
    return STOP_NONE;
}

/** Works out what the access does to memory, without doing it. */
HOT void plan(Access *access, Opcode opcode, const uint8_t *bytes) {
    const Instruction *instruction = access->thread->pc;
    const uint64_t *slots = frame_slots(access->thread);
    const uint32_t size = access->size;
    access->before = access->after = load_bytes(bytes, size);
    access->reads = opcode != OP_STORE;
    if (opcode == OP_LOAD) return;

    access->writes = true;
    if (opcode == OP_STORE) {
        const uint8_t *data = (const uint8_t *)slots + data_offset(instruction);
        access->after = load_bytes(data, size);
        access->changes = size == 16 && load_bytes(data + 8, 8) != load_bytes(bytes + 8, 8);
    } else {
        const uint64_t all = UINT64_MAX >> (64 - 8 * size);
        const uint64_t operand = slots[instruction->b] & all;
        if (instruction->mode == ATOMIC_CAS) {
            access->writes = access->before == operand;
            if (access->writes) access->after = slots[instruction->c];
        } else if (instruction->mode == ATOMIC_ADD && !type_is_float(instruction->type)) {
            access->after = access->before + operand;
        } else if (type_is_float(instruction->type)) {
            access->after = add_floats_atomically(instruction->type, access->region->is_shared,
                                                  access->before, operand);
        } else {
            access->after =
                combine_integers(instruction->mode, instruction->type, access->before, operand);
        }
        access->after &= all;
    }
    access->changes |=
        access->after != access->before || (access->writes && access->finds_undefined);
}

static void read_undefined(const Access *access) {
    const Instruction *instruction = access->thread->pc;
    const uint8_t *undefined = access->region->undefined + access->offset;
    uint8_t taint[16] = {0};
    for (uint32_t i = 0; i < access->size; i++)
        taint[i] =
            undefined[i] != NEVER_WRITTEN
                ? undefined[i]
                : taint_for_read(access->sim, access->thread, access->region, access->offset + i);
    if (instruction->opcode == OP_ATOMIC && instruction->mode != ATOMIC_EXCH)
        taint_use(access->sim, access->thread, taint_among(taint, access->size),
                  "updates it atomically");
    else
        load_taint(access->thread, taint);
}

/** Shared memory passes undefined values on. In global memory they are results, and so faults. */
static void write_undefined(const Access *access) {
    Sim *sim = access->sim;
    Thread *thread = access->thread;
    const Instruction *instruction = thread->pc;
    const bool is_store = instruction->opcode == OP_STORE;
    const uint8_t *taint =
        taint_at(thread, is_store ? data_offset(instruction) : 8 * (int64_t)instruction->b);
    if (is_store && access->region->is_shared) {
        memcpy(access->region->undefined + access->offset, taint, access->size);
        return;
    }
    for (uint32_t i = 0; i < access->size; i++)
        if (taint[i] && !(is_store && sim->origins.items[taint[i] - 1].may_be_padding))
            taint_use(sim, thread, taint[i], is_store ? "stores it" : "gives it to an atomic");
    if (!is_store)
        taint_use(sim, thread, slot_taint(thread, instruction->c), "gives it to an atomic");
}

static void follow_definedness(Access access) {
    Thread *thread = access.thread;
    const bool was_tainted = thread->stack->taint != NULL;
    uint8_t *undefined = access.finds_undefined ? access.region->undefined + access.offset : NULL;
    // An atomic's operand may be in the slot that its result replaces.
    if (was_tainted && access.reads && access.writes) write_undefined(&access);
    if (was_tainted && access.reads) load_taint(thread, NULL);
    if (undefined && access.reads) read_undefined(&access);
    if (undefined && access.writes) memset(undefined, 0, access.size);
    if (was_tainted && !access.reads) write_undefined(&access);
}

/** Whether the thread has lately made this very read, with this result: it is waiting. */
HOT bool is_polling(const Access *access, uint64_t operand) {
    Polling *polling = &access->thread->polling;
    uint64_t hash = hash_combine(access->site->id, access->region->address + access->offset);
    hash = hash_combine(hash_combine(hash, access->before), operand) >> 32;
    for (uint32_t i = 0; i < MIN(polling->count, REMEMBERED_POLLS); i++) {
        if (polling->recent[i] != hash) continue;
        polling->bytes = access->region->bytes + access->offset;
        polling->size = access->size;
        polling->value = access->before;
        polling->site = access->site;
        polling->region = access->region;
        return true;
    }
    polling->recent[polling->count++ % REMEMBERED_POLLS] = (uint32_t)hash;
    return false;
}

/** Notes what could have been a signal to or from another thread, to name causes later. */
HOT void note_signal(const Access *access) {
    Thread *thread = access->thread;
    if (access->writes && !access->region->needs_order) {
        thread->ordering.signal = (Signal){++thread->block->tick, access->site->id};
        log_of(access->sim, thread->block->serial)->signal = thread->ordering.signal;
    }
    if (!access->reads || thread->pc->d == SLOT_DISCARD) return;
    const bool is_data = thread->pc->opcode == OP_LOAD && !(thread->pc->flags & FLAG_STEERS);
    if (access->site->strength == STRENGTH_VOLATILE)
        thread->ordering.read_since_fence = access->region->address + access->offset;
    if (is_data || access->region->needs_order) return;
    thread->ordering.heard_at = access->site->id;
    if (!access->region->is_shared) thread->block->heard_at = access->site->id;
}

HOT void look_for_races(Access *access) {
    Sim *sim = access->sim;
    const Thread *thread = access->thread;
    const Region *region = access->region;
    // A volatile write of what the thread has just read is an update, and no flag.
    const bool is_update = access->site->strength == STRENGTH_VOLATILE &&
                           thread->ordering.read_since_fence == region->address + access->offset;
    access->floor = region->is_shared ? thread->block->serial : sim->retired_below;
    access->record =
        new_record(thread, access->site, is_update ? SCOPE_NONE : thread->ordering.fence_scope);
    detect_races(access);
    if (RARELY(region->is_system_shared) &&
        (access->site->strength != STRENGTH_ATOMIC || access->site->scope != SCOPE_SYSTEM))
        report_system_race(*access);
    if (access->site->strength != STRENGTH_PLAIN) note_signal(access);
    trace_event(sim, thread, access->site, access);
}

HOT Stop access_region(Sim *sim, Thread *thread, Opcode opcode, uint32_t size, Site *site,
                       Region *region, uint64_t offset) {
    const Instruction *instruction = thread->pc;
    uint8_t *bytes = region->bytes + offset;
    Access access = {.sim = sim,
                     .thread = thread,
                     .site = site,
                     .region = region,
                     .offset = offset,
                     .size = size};
    access.finds_undefined =
        region->undefined && (load_bytes(region->undefined + offset, size) ||
                              (size == 16 && load_bytes(region->undefined + offset + 8, 8)));
    plan(&access, opcode, bytes);
    count_access(&access, opcode);
    const uint64_t operand = size < 8 ? (uint32_t)frame_slots(thread)[instruction->b]
                                      : frame_slots(thread)[instruction->b];
    if (!region->is_read_only) {
        look_for_races(&access);
        if (RARELY(thread->guesses)) follow_guesses(access, operand);
    }
    const bool was_tainted = thread->stack->taint != NULL;
    if (RARELY(access.finds_undefined || was_tainted)) follow_definedness(access);

    if (access.reads && (opcode == OP_LOAD || instruction->d != SLOT_DISCARD))
        load_data(thread, bytes, size);
    if (access.changes) {
        sim->run.progress++;
        if (RARELY(size == 16))
            memcpy(bytes, (uint8_t *)frame_slots(thread) + instruction->vector, size);
        else
            store_bytes(bytes, access.after, size);
    } else if (site->strength != STRENGTH_PLAIN && access.reads && instruction->d != SLOT_DISCARD &&
               is_polling(&access, operand)) {
        return STOP_POLLING;
    }
    return !was_tainted && thread->stack->taint ? STOP_TAINTED : STOP_NONE;
}

HOT Stop access_memory(Sim *sim, Thread *thread, Opcode opcode, uint32_t *turn) {
    const Instruction *instruction = thread->pc;
    uint64_t address = frame_slots(thread)[instruction->a] + (uint64_t)instruction->offset;
    if (instruction->space == SPACE_SHARED) address = WINDOW_SHARED + (uint32_t)address;
    const Space space = space_of(address);
    if (space == SPACE_LOCAL) return access_local(sim, thread, address);
    if (*turn == 0) return STOP_TURN_UP;
    --*turn;

    Site *site = current_site(thread);
    const uint32_t size = instruction->size;
    Region *region =
        space == SPACE_SHARED ? shared_region_near(sim, thread, address) : site->region;
    if (RARELY(!is_live_at(region, address, size))) {
        if (space != SPACE_SHARED) region = site->region = nearest_region(sim, address);
        if (!is_live_at(region, address, size)) return fault_outside(sim, thread, address);
    }
    if (RARELY(address & (size - 1))) return fault_misaligned(sim, thread, region, address);
    if (RARELY(opcode != OP_LOAD && (region->is_read_only || space == SPACE_CONSTANT)))
        return fault_read_only(sim, thread, region);
    if (opcode == OP_ATOMIC && sim->options.schedule == SCHEDULE_OVERTAKE) *turn = 0;
    // The commonest sizes get code of their own.
    const uint64_t offset = address - region->address;
    if (size == 4) return access_region(sim, thread, opcode, 4, site, region, offset);
    if (size == 1 && opcode == OP_LOAD)
        return access_region(sim, thread, opcode, 1, site, region, offset);
    return access_region(sim, thread, opcode, size, site, region, offset);
}

Stop run_load(Sim *sim, Thread *thread, uint32_t *turn) {
    return access_memory(sim, thread, OP_LOAD, turn);
}

Stop run_store(Sim *sim, Thread *thread, uint32_t *turn) {
    return access_memory(sim, thread, OP_STORE, turn);
}

Stop run_atomic(Sim *sim, Thread *thread, uint32_t *turn) {
    return access_memory(sim, thread, OP_ATOMIC, turn);
}
