/** @file
 * Thrust's and CUB's kernels rely on things that NVIDIA's cards do and CUDA does not promise. That
 * is not the user's to answer for. No kernel is known by name: an access is the toolkit's if its
 * kernel is, and no line of the user's device code leads to it, so a functor's accesses never are.
 *
 * - Its volatile accesses are relaxed atomics, as they are in PTX.
 * - Its loads through the read-only cache are ordinary loads, and race as those do.
 * - The blocks of its kernels start in order, so a block may wait for those with lower numbers.
 * - With no fence, a block may write over what those have read before they signalled. It may
 *   also store again what is already there, while another block reads that.
 *
 * Any other race within it comes from its arguments, such as ranges that overlap, and is an error.
 */
#include "sim/explain/toolkit.h"

#include "sim/explain/describe.h"

void allow_for_toolkit(const Sim *sim, Site *site) {
    const Context *root = site->context;
    while (root->caller) root = root->caller;
    site->is_toolkits =
        ptx_is_toolkits(sim->module, root->function) &&
        source_line_in(sim, &(Operation){0}, site->context, site->instruction).is_in_library;
    if (!site->is_toolkits) return;
    site->is_cached = false;
    if (site->strength == STRENGTH_VOLATILE) site->strength = STRENGTH_ATOMIC;
}

bool starts_in_order(const Sim *sim) {
    return ptx_is_toolkits(sim->module, sim->run.launch.kernel);
}

static bool is_plain_in_toolkit(const Site *site) {
    return site->is_toolkits && site->strength == STRENGTH_PLAIN;
}

bool is_work_in_place(const RacingPair *pair) {
    const Access *access = pair->access;
    const Sim *sim = access->sim;
    if (!is_plain_in_toolkit(pair->earlier) || !is_plain_in_toolkit(access->site) ||
        pair->same_block || pair->record.block < sim->detect.first_block ||
        !(sim->run.uses & USES_SIGNALS))
        return false;
    const BlockLog *first = log_of(sim, pair->record.block);
    if (pair->earlier_wrote) return !access->writes && !first->toolkit_changed_data;
    if (!access->changes) return true;
    const Signal *sent = &first->sent.latest[0];
    return first->number < log_of(sim, access->record.block)->number &&
           sent->tick > pair->record.tick && sim->exec.sites.items[sent->site]->is_toolkits;
}
