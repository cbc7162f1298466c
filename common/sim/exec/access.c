/** @file
 * Loads, stores and atomics.
 *
 * An access finds its region, works out what it would do to memory, shows that to each observer,
 * and only then does it. The observers are the counters, the race detector, the check of undefined
 * values, the story, and the scheduler's eye for polling. Each has its own files; all are inlined
 * here, once for each kind of access, because this path is where the time goes.
 */
#include <string.h>

#include "sim/count/count.h"
#include "sim/detect/host_order.h"
#include "sim/detect/narrow.h"
#include "sim/detect/race.h"
#include "sim/detect/taint.h"
#include "sim/exec/arithmetic.h"
#include "sim/exec/memory.h"
#include "sim/exec/thread.h"
#include "sim/explain/signals.h"
#include "sim/explain/story.h"
#include "sim/explain/tale.h"
#include "sim/sched/polling.h"
#include "sim/weak/sight.h"

Region *shared_region_near(const Sim *sim, const Thread *thread, uint64_t address) {
    const uint64_t number =
        (address - WINDOW_SHARED + (1 << (SHARED_STRIDE_BITS - 1))) >> SHARED_STRIDE_BITS;
    const uint32_t index =
        number < sim->module->shared_count ? sim->run.exec.shared_index[number] : 0;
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

static Stop access_local(Sim *sim, Thread *thread, uint64_t address) {
    const Instruction *instruction = thread->pc;
    const uint32_t size = instruction->size;
    uint8_t *bytes = local_bytes(thread, address, size);
    if (address & (size - 1) && local_bytes(thread, address, 1))
        return fault_misaligned(sim, thread, NULL, address);
    if (!bytes) return fault_outside(sim, thread, address);
    if (instruction->opcode == OP_ATOMIC) return fault_atomic_on_local(sim, thread);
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
        access->operand = slots[instruction->b] & all;
        if (instruction->mode == ATOMIC_CAS) {
            access->writes = access->before == access->operand;
            if (access->writes) access->after = slots[instruction->c] & all;
        } else {
            access->after = apply_atomic(instruction, access->region->is_shared, access->before,
                                         access->operand);
        }
    }
    access->changes |=
        access->after != access->before || (opcode == OP_STORE && access->finds_undefined);
}

HOT void look_for_races(Access *access, Opcode opcode) {
    Sim *sim = access->sim;
    Ordering *ordering = &access->thread->detect.ordering;
    const Region *region = access->region;
    Site *site = access->site;
    const uint64_t address = region->address + access->offset;
    // A volatile write of what the thread has just read is an update, and no flag.
    const bool is_volatile = site->strength == STRENGTH_VOLATILE;
    const bool is_update = is_volatile && ordering->read_since_fence == address;
    access->floor = region->is_shared ? access->thread->block->serial : sim->detect.retired_below;
    access->record =
        new_record(access->thread, site, is_update ? SCOPE_NONE : ordering->fence_scope);
    if (opcode == OP_ATOMIC) site->detect.modifies |= access->changes;
    if (opcode == OP_STORE && RARELY(site->is_toolkits) && site->strength == STRENGTH_PLAIN)
        log_of(sim, access->record.block)->toolkit_changed_data |=
            access->changes && !region->is_shared;
    if (RARELY(sim->run.uses & USES_READ_ONLY_CACHE)) watch_read_only_cache(*access);
    detect_races(access);
    if (RARELY(sim->run.has_met_host) && region->is_host_visible) follow_host_touches(*access);
    if (RARELY(region->is_system_shared) &&
        (site->strength != STRENGTH_ATOMIC || site->scope != SCOPE_SYSTEM))
        report_system_race(*access);
    if (opcode == OP_LOAD && is_volatile && access->thread->pc->d != SLOT_DISCARD)
        ordering->read_since_fence = address;
}

HOT void show_to_detectors(Access *access, Opcode opcode, uint64_t operand) {
    Sim *sim = access->sim;
    Thread *thread = access->thread;
    const Region *region = access->region;
    const Site *site = access->site;
    if (!region->is_read_only && !region->is_unwatched && !sim->run.is_unwatched) {
        look_for_races(access, opcode);
        if (site->strength != STRENGTH_PLAIN) note_signal(access);
        trace_event(sim, thread, site, access);
        if (RARELY(thread->detect.guesses)) follow_guesses(*access, operand);
        if (site->strength != STRENGTH_PLAIN && sim->run.uses & USES_SIGNALS) note_for_tale(access);
    } else if (!sim->run.launch.hardship) {
        trace_event(sim, thread, site, access);
    }
}

HOT Stop access_region(Sim *sim, Thread *thread, Opcode opcode, uint32_t size, Site *site,
                       Region *region, uint64_t offset, Sight *sight) {
    const Instruction *instruction = thread->pc;
    uint8_t *bytes = sight && sight->lag ? sight->older : region->bytes + offset;
    Access access = {.sim = sim,
                     .thread = thread,
                     .site = site,
                     .region = region,
                     .offset = offset,
                     .size = size,
                     .has_versions = sight && has_versions(&sight->intent),
                     .is_stale = sight && sight->lag};
    access.finds_undefined =
        region->undefined && (load_bytes(region->undefined + offset, size) ||
                              (size == 16 && load_bytes(region->undefined + offset + 8, 8)));
    if (RARELY(access.finds_undefined && region->is_host_visible))
        access.finds_undefined = is_still_undefined(access);
    plan(&access, opcode, bytes);
    count_access(&access, opcode);
    const uint64_t operand = size < 8 ? (uint32_t)frame_slots(thread)[instruction->b]
                                      : frame_slots(thread)[instruction->b];
    show_to_detectors(&access, opcode, operand);
    const bool was_tainted = thread->stack->taint != NULL;
    if (RARELY(access.finds_undefined || was_tainted)) follow_through_memory(access);

    if (access.reads && (opcode == OP_LOAD || instruction->d != SLOT_DISCARD))
        load_data(thread, bytes, size);
    if (sight) sight_end(sight, access);
    if (access.changes) {
        sim->run.sched.progress++;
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

static __attribute__((noinline)) Stop access_weakly(Sim *sim, Intent intent, uint32_t *turn) {
    Sight sight = {.intent = intent};
    if (!sight_begin(sim, &sight, turn)) return STOP_TURN_UP;
    const Instruction *instruction = intent.thread->pc;
    return access_region(sim, intent.thread, instruction->opcode, instruction->size, intent.site,
                         intent.region, intent.offset, &sight);
}

/** A word loop may reach round the last bytes of a variable, so long as it leaves the rest alone.
 */
static bool only_rounds_up(const Sim *sim, const Thread *thread, const Region *region,
                           uint64_t address) {
    if (address % LOOP_BYTES || !is_live_at(region, address, 1) ||
        !is_word_loop(sim, current_site(thread)))
        return false;
    const uint64_t *slots = frame_slots(thread);
    const uint32_t changes = thread->pc->opcode == OP_ATOMIC
                                 ? (uint32_t)(slots[thread->pc->b] ^ slots[thread->pc->c])
                                 : 0;
    return changes >> 8 * (region->address + region->size - address) == 0;
}

HOT Stop access_memory(Sim *sim, Thread *thread, Opcode opcode, uint32_t *turn) {
    const Instruction *instruction = thread->pc;
    const uint64_t address = access_address(thread);
    const Space space = space_of(address);
    if (space == SPACE_LOCAL) return access_local(sim, thread, address);
    const bool is_weak = RARELY(sim->run.weak.values);
    if (!is_weak && *turn == 0) return STOP_TURN_UP;
    *turn -= !is_weak;

    Site *site = current_site(thread);
    const uint32_t size = instruction->size;
    Region *region =
        space == SPACE_SHARED ? shared_region_near(sim, thread, address) : site->region;
    if (RARELY(!is_live_at(region, address, size))) {
        if (space != SPACE_SHARED) region = site->region = nearest_region(sim, address);
        // A card notices only the misalignment of an access that also runs over the end.
        const bool is_only_misaligned = address & (size - 1) && is_live_at(region, address, 1);
        if (!is_live_at(region, address, size) && !is_only_misaligned &&
            !only_rounds_up(sim, thread, region, address))
            return fault_outside(sim, thread, address);
    }
    if (RARELY(opcode == OP_ATOMIC && instruction_span(instruction) > size)) {
        if (space == SPACE_SHARED) return fault_vector_atomic_on_shared(sim, thread);
        if (address % instruction_span(instruction))
            return fault_misaligned(sim, thread, region, address);
    }
    if (RARELY(address & (size - 1))) return fault_misaligned(sim, thread, region, address);
    if (RARELY(opcode != OP_LOAD && (region->is_read_only || space == SPACE_CONSTANT)))
        return fault_read_only(sim, thread, region);
    if (RARELY(opcode != OP_LOAD && region->is_lent)) region_own(sim, region);
    if (opcode == OP_ATOMIC && sim->run.sched.atomic_ends_turn) *turn = 0;
    const uint64_t offset = address - region->address;
    if (is_weak) return access_weakly(sim, (Intent){thread, site, region, offset, NULL}, turn);
    // The commonest sizes get code of their own.
    if (size == 4) return access_region(sim, thread, opcode, 4, site, region, offset, NULL);
    if (size == 1 && opcode == OP_LOAD)
        return access_region(sim, thread, opcode, 1, site, region, offset, NULL);
    return access_region(sim, thread, opcode, size, site, region, offset, NULL);
}

bool swap_would_succeed(const Sim *sim, const Thread *thread) {
    const uint64_t address = access_address(thread);
    const uint32_t size = thread->pc->size;
    const Region *region = space_of(address) == SPACE_SHARED
                               ? shared_region_near(sim, thread, address)
                               : nearest_region(sim, address);
    return size <= sizeof(uint64_t) && is_live_at(region, address, size) &&
           memcmp(region->bytes + (address - region->address), &frame_slots(thread)[thread->pc->b],
                  size) == 0;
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
