/** @file
 * Stories for failures that are no race. Private.
 *
 * Only the caller can see a wrong answer, and only once the launch is over. So a launch leaves a
 * tale: a finding with steps and a cause but no message, for whatever goes wrong after it.
 */
#ifndef SIM_EXPLAIN_TALE_H
#define SIM_EXPLAIN_TALE_H

#include "sim/explain/story.h"
#include "sim/sched/director.h"

// tale.c
void tale_begin(Sim *sim);
void tale_end(Sim *sim);
/** Takes over the tale, and keeps it if the launch has none better. */
void offer_tale(Sim *sim, Finding tale);
/** The index of the place of that thread at that site, which is added if it is new. */
uint32_t tale_place(const Sim *sim, Finding *tale, const Event *event, const char *action);
/** Adds a step, by the first place of its thread. `region` is NULL for a fence or a barrier. */
Step *tale_step(const Sim *sim, Finding *tale, const Event *event, const Region *region);
/** The variable that an event of this launch has accessed; NULL if it is no access. */
const Region *event_region(const Sim *sim, const Event *event);
/** Its cell, as describe_cell() gives it. */
char *event_cell(const Sim *sim, const Event *event);
void note_active_mask(Sim *sim, const Thread *thread);
/** Gives a fault of the access that the thread is at the steps that led to it. */
void tell_last_steps(Sim *sim, Finding *finding, const Thread *thread, const char *cell);

// route_tale.c
/** A step of a route's cast. */
struct Scene {
    Event event;
    bool is_extra;  ///< Not a step at all, but a change by another thread.
    bool is_switch; ///< The member before could have gone on.
    bool is_turn;   ///< The route leaves the usual order here.
    Finding *stale; ///< Why it could go before another write, if it did and that shows.
};

void note_scene(Sim *sim, const Crossing *crossing);
/** For the access of the latest scene, once it has been traced. */
void complete_scene(Sim *sim);
/** For an access outside the cast's steps that has just been traced. */
void note_extra_scene(Sim *sim);
void tell_route(Sim *sim);

// stale.c
/** For an access that is about to go before `lag` writes. False if nothing shows that it does. The
 * tale has the write that is missed as its first place, and steps only if a signal followed that.
 */
bool tell_stale_access(Sim *sim, const Intent *intent, uint32_t lag, Finding *tale);
/** Under the `stale` schedule. */
void note_stale_read(Sim *sim, const Intent *intent, uint32_t lag);

// aba.c
/** For a CAS that has just succeeded, and been traced. */
void look_for_aba(Access access);

// waits.c
/** For a strong access that has just changed memory, and been traced. */
void note_change(Access access);
/** Adds who waits for what to a hang. False if no thread is known to wait. */
bool tell_waits(const Sim *sim, Finding *hang, Text *cause);

/** For a strong access, in a kernel that has signals. */
HOT void note_for_tale(const Access *access) {
    if (!access->changes || access->sim->run.sched.director) return;
    note_change(*access);
    if (access->site->instruction->mode == ATOMIC_CAS &&
        access->site->instruction->flags & FLAG_GUESSES)
        look_for_aba(*access);
}

#endif
