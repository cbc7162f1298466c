#include "sim/sched/choice.h"

#include <assert.h>

uint64_t choose_on_path(Sim *sim, uint64_t count, uint64_t proposal) {
    assert(proposal < count);
    Chooser *chooser = &sim->sched;
    const Path *path = chooser->follow;
    Choice choice = {chooser->choices_made++, count, proposal};
    if (path && chooser->followed < path->count) {
        const Choice *next = &path->items[chooser->followed];
        assert(next->number >= choice.number && "a path lists its choices in order");
        if (next->number == choice.number && next->taken < count) choice.taken = next->taken;
        chooser->followed += next->number == choice.number;
    }
    if (chooser->record) PUSH(*chooser->record, choice);
    return choice.taken;
}
