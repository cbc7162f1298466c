/** @file
 * PTX puts the `fence.sc` that are in each other's scope in one order, and each synchronises with
 * the later ones. That one of them ran first proves nothing, but what a read sees can:
 *
 *     data = 1; fence.sc; store flag = 1     load flag: 1      load flag: 2
 *                                            store flag = 2    fence.sc; read data
 *
 * The middle thread has no fence, and its store ends the first thread's release. Still, were the
 * right fence the earlier one, the 2 would be read before the 1 that it replaced was written. So a
 * fence comes after every fence that is ordered before a write, if it is itself ordered after a
 * read that saw that write or a later one of the cell.
 *
 * That takes two lists of fences, which travel wherever order does, in pockets of a thread's clock:
 * the fences that lie BEHIND the thread, and those that it has HEARD of. A write adds the first
 * list to its cell, and a read adds the cell's to the second. A store by a thread that has heard of
 * none empties the cell's list: it is the later write only because it ran later. A list is a clock
 * that has only pockets, one for each block and one for the device, with what the fences released
 * to them.
 */
#include "sim/detect/fence_order.h"

enum { BEHIND, HEARD };

/** No block has this serial. */
enum { WHOLE_DEVICE = 0 };

void fence_order_acquire(Thread *thread, Scope scope) {
    Clock **known = &thread->detect.ordering.known;
    clock_merge(known, clock_pocket(clock_pocket(*known, HEARD), thread->block->serial));
    if (scope != SCOPE_BLOCK)
        clock_merge(known, clock_pocket(clock_pocket(*known, HEARD), WHOLE_DEVICE));
}

void fence_order_release(const Sim *sim, Thread *thread, Scope scope, Clock **now) {
    Clock *fence = NULL;
    // Where every fence has device scope, the block gets nothing that others do not.
    if (sim->run.uses & USES_BLOCK_FENCE)
        clock_add_to_pocket(&fence, thread->block->serial, clock_without_pockets(*now));
    if (scope != SCOPE_BLOCK)
        clock_add_to_pocket(&fence, WHOLE_DEVICE, clock_without_pockets(*now));
    clock_add_to_pocket(&thread->detect.ordering.known, BEHIND, fence);
    clock_add_to_pocket(now, BEHIND, fence);
    clock_assign(&fence, NULL);
}

void fence_order_write(const Thread *thread, Clock **fences) {
    clock_merge(fences, clock_pocket(thread->detect.ordering.known, BEHIND));
}

bool has_heard_of_fence(const Thread *thread) {
    return clock_pocket(thread->detect.ordering.known, HEARD) != NULL;
}

void fence_order_read(Thread *thread, Clock *fences) {
    clock_add_to_pocket(&thread->detect.ordering.known, HEARD, fences);
}
