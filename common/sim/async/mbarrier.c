/** @file
 * Barriers that live in shared memory, and count arrivals and bytes.
 *
 * The counts are kept beside the block. The eight bytes themselves hold only a mark of the phase: a
 * waiter is parked until they change, and bytes that lack the mark are no mbarrier. To the race
 * detector an init writes them and every other use reads them, so a use must follow the init.
 *
 * A bulk copy is counted as late as it can be, when the phase waits for nothing else. So a phase
 * that was told of too few bytes ends without it, as it may on a card.
 */
#include <stdlib.h>
#include <string.h>

#include "sim/async/async.h"
#include "sim/exec/memory.h"
#include "sim/exec/thread.h"
#include "sim/explain/describe.h"
#include "sim/sched/polling.h"

enum { MOST_ARRIVALS = (1 << 20) - 1 };

#define PHASE_MARK UINT64_C(0x6D62617200000000)

static uint8_t *bytes_of(const Mbarrier *mbarrier) {
    return mbarrier->region->bytes + mbarrier->offset;
}

/** What a card does next is undefined, so nothing that follows can be judged. */
static Stop misuse(Sim *sim, const Thread *thread, FindingKind kind, Stretch place,
                   const char *fault, char *cause) {
    char *name = describe_cell(place.region, (int64_t)place.offset, MBARRIER_BYTES);
    Finding finding = {.kind = kind,
                       .variable = copy_string(place.region->name),
                       .message = format_string("mbarrier `%s` %s", name, fault)};
    finding.cause = cause;
    add_thread_place(sim, &finding, thread, "uses it");
    report_finding(sim, finding);
    free(name);
    return end_launch(sim, LAUNCH_HUNG);
}

static Stretch place_of(const Mbarrier *mbarrier) {
    return (Stretch){mbarrier->region, mbarrier->offset, MBARRIER_BYTES};
}

static bool find_place(Sim *sim, const Thread *thread, uint64_t address, Stretch *place) {
    if (!find_stretch(sim, thread, address, MBARRIER_BYTES, MBARRIER_BYTES, place)) return false;
    if (!place->region->is_shared)
        misuse(sim, thread, FINDING_BAD_ADDRESS, *place, "is not in shared memory",
               copy_string("An mbarrier must be a __shared__ variable."));
    return place->region->is_shared;
}

static Mbarrier *mbarrier_in(const BlockAsync *async, Stretch place) {
    for (uint32_t i = 0; i < async->mbarriers.count; i++) {
        Mbarrier *mbarrier = &async->mbarriers.items[i];
        if (mbarrier->region == place.region && mbarrier->offset == place.offset) return mbarrier;
    }
    return NULL;
}

static Access access_at(Sim *sim, Thread *thread, Stretch place) {
    return first_piece(sim, thread, place, new_record(thread, current_site(thread), SCOPE_NONE));
}

static Mbarrier *find_mbarrier(Sim *sim, Thread *thread, uint64_t address) {
    Stretch place;
    if (!find_place(sim, thread, address, &place)) return NULL;
    Mbarrier *mbarrier = mbarrier_in(thread->block->async, place);
    if (mbarrier && load_bytes(bytes_of(mbarrier), MBARRIER_BYTES) == PHASE_MARK + mbarrier->phase)
        return mbarrier;
    misuse(sim, thread, FINDING_UNINITIALIZED, place,
           mbarrier ? "is used after it was destroyed or overwritten"
                    : "is used before it is initialised",
           copy_string(mbarrier ? "Destroy it, or use its memory for something else, only after a "
                                  "__syncthreads() that follows every thread's last use."
                                : "One thread must call init() on it, and a __syncthreads() must "
                                  "come between that and the other threads' first use."));
    return NULL;
}

static void note_use(Sim *sim, Thread *thread, const Mbarrier *mbarrier) {
    const Access access = access_at(sim, thread, place_of(mbarrier));
    observe_piece(&access);
}

Mbarrier *use_mbarrier(Sim *sim, Thread *thread, uint64_t address) {
    Mbarrier *mbarrier = find_mbarrier(sim, thread, address);
    if (mbarrier) note_use(sim, thread, mbarrier);
    return mbarrier;
}

static Stop initialise(Sim *sim, Thread *thread, uint32_t count) {
    Stretch place;
    if (!find_place(sim, thread, access_address(thread), &place)) return STOP_ENDED;
    if (count == 0 || count > MOST_ARRIVALS)
        return misuse(
            sim, thread, FINDING_HANG, place, "is given a count that it cannot hold",
            format_string("The count is %u, and must be from 1 to %d.", count, MOST_ARRIVALS));
    Access access = access_at(sim, thread, place);
    access.reads = false;
    access.writes = access.changes = true;
    observe_piece(&access);
    BlockAsync *async = thread->block->async;
    if (!mbarrier_in(async, place))
        PUSH(async->mbarriers, (Mbarrier){.region = place.region, .offset = place.offset});
    Mbarrier *mbarrier = mbarrier_in(async, place);
    mbarrier->init = access.site;
    mbarrier->expected = mbarrier->pending = count;
    mbarrier->bytes_due = mbarrier->phase = mbarrier->flights.count = 0;
    clock_assign(&mbarrier->gathering, NULL);
    clock_assign(&mbarrier->completed, NULL);
    memset(place.region->undefined + place.offset, 0, MBARRIER_BYTES);
    store_bytes(bytes_of(mbarrier), PHASE_MARK, MBARRIER_BYTES);
    sim->run.sched.progress++;
    return STOP_NONE;
}

/** After a change to its counts: ends the phase if that is due. */
static void settle(Sim *sim, Mbarrier *mbarrier) {
    sim->run.sched.progress++;
    if (mbarrier->pending) return;
    uint32_t landed = 0;
    for (; mbarrier->bytes_due > 0 && landed < mbarrier->flights.count; landed++) {
        const Flight *flight = &mbarrier->flights.items[landed];
        mbarrier->bytes_due -= flight->bytes;
        learn_copies(&mbarrier->gathering, flight->record.block, flight->record.thread,
                     flight->record.tick + 1);
    }
    mbarrier->flights.count -= landed;
    if (landed)
        memmove(mbarrier->flights.items, mbarrier->flights.items + landed,
                mbarrier->flights.count * sizeof(Flight));
    if (mbarrier->bytes_due) return;
    mbarrier->pending = mbarrier->expected;
    clock_assign(&mbarrier->completed, mbarrier->gathering);
    store_bytes(bytes_of(mbarrier), PHASE_MARK + ++mbarrier->phase, MBARRIER_BYTES);
}

void add_flight(Sim *sim, Mbarrier *mbarrier, Flight flight) {
    PUSH(mbarrier->flights, flight);
    settle(sim, mbarrier);
}

static Stop count_arrivals(Sim *sim, const Thread *thread, Mbarrier *mbarrier, uint32_t count) {
    if (count > mbarrier->pending)
        return misuse(sim, thread, FINDING_HANG, place_of(mbarrier),
                      "gets more arrivals than it expects",
                      format_string("This counts as %u, and only %u of the %u in this phase are "
                                    "left. On a GPU the phase may never end. The count that "
                                    "init() is given must be the sum of a phase's arrivals.",
                                    count, mbarrier->pending, mbarrier->expected));
    if (thread->pc->flags & FLAG_NO_COMPLETE && count == mbarrier->pending && !mbarrier->bytes_due)
        return misuse(sim, thread, FINDING_HANG, place_of(mbarrier),
                      "is completed by an arrival that must not complete it",
                      format_string("It expects %u arrivals in a phase. After this one, of %u, at "
                                    "least one must be left, or on a GPU the phase may never end.",
                                    mbarrier->expected, count));
    mbarrier->pending -= count;
    if (thread->pc->mode == MBARRIER_DROP) mbarrier->expected -= MIN(count, mbarrier->expected);
    if (count) settle(sim, mbarrier);
    return STOP_NONE;
}

static Stop arrive(Sim *sim, Thread *thread, Mbarrier *mbarrier, uint32_t count) {
    const Instruction *instruction = thread->pc;
    uint64_t *slots = frame_slots(thread);
    mbarrier->bytes_due += (uint32_t)slots[instruction->c];
    slots[instruction->d] = (uint64_t)mbarrier->pending << TOKEN_PENDING_SHIFT | mbarrier->phase;
    if (instruction->order & ORDER_RELEASE)
        order_release_into(sim, thread, &mbarrier->gathering);
    else
        clock_merge(&mbarrier->gathering, thread->detect.ordering.fenced[FOR_BLOCK]);
    return count_arrivals(sim, thread, mbarrier, count);
}

/** The phase cannot end before the thread's copies have, so it may as well know them now. */
static Stop tie_copies(Sim *sim, const Thread *thread, Mbarrier *mbarrier, uint32_t count) {
    Block *block = thread->block;
    block->async->groups[thread->index][GROUPS_SMALL].tied = ++block->tick;
    learn_copies(&mbarrier->gathering, block->async->engines[ENGINE_SMALL], thread->index,
                 block->tick);
    return count_arrivals(sim, thread, mbarrier, count);
}

/** Like a card, it tells phases apart only by their parity. */
static Stop test_phase(Sim *sim, Thread *thread, const Mbarrier *mbarrier, uint32_t phase) {
    const bool is_over = (mbarrier->phase ^ phase) & 1;
    frame_slots(thread)[thread->pc->d] = is_over;
    if (!is_over) {
        Access access = access_at(sim, thread, place_of(mbarrier));
        access.before = PHASE_MARK + mbarrier->phase;
        thread->sched.polling.operand = phase;
        return is_polling(&access, phase) ? STOP_POLLING : STOP_NONE;
    }
    note_use(sim, thread, mbarrier);
    Ordering *ordering = &thread->detect.ordering;
    clock_merge(thread->pc->order & ORDER_ACQUIRE ? &ordering->known
                                                  : &ordering->pending[FOR_BLOCK],
                mbarrier->completed);
    return STOP_NONE;
}

Stop run_mbarrier(Sim *sim, Thread *thread) {
    const MbarrierStep step = thread->pc->mode;
    const uint32_t operand = (uint32_t)frame_slots(thread)[thread->pc->b];
    if (step == MBARRIER_INIT) return initialise(sim, thread, operand);
    Mbarrier *mbarrier = find_mbarrier(sim, thread, access_address(thread));
    if (!mbarrier) return STOP_ENDED;
    if (step == MBARRIER_TEST || step == MBARRIER_TEST_PARITY)
        return test_phase(sim, thread, mbarrier, operand);
    note_use(sim, thread, mbarrier);
    if (step == MBARRIER_TIE_COPIES) return tie_copies(sim, thread, mbarrier, operand);
    if (step == MBARRIER_ARRIVE || step == MBARRIER_DROP)
        return arrive(sim, thread, mbarrier, operand);
    if (step == MBARRIER_INVALIDATE) {
        // Not a write to the detector: libcu++ lets one lane destroy it for lanes that only vote.
        store_bytes(bytes_of(mbarrier), 0, MBARRIER_BYTES);
        sim->run.sched.progress++;
    } else if (operand) {
        mbarrier->bytes_due += step == MBARRIER_EXPECT_BYTES ? operand : -(int64_t)operand;
        settle(sim, mbarrier);
    }
    return STOP_NONE;
}
