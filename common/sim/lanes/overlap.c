/** @file
 * Nothing orders the blocks of two hands. So a cell that both touch must be only read, or only
 * summed in one way. Mostly their ranges lie apart; if not, their tags say which cells they mean.
 */
#include <stdlib.h>

#include "sim/exec/memory.h"
#include "sim/lanes/crew.h"

typedef VECTOR(const Watch *) Watchers;

static bool reaches_meet(Reach a, Reach b) {
    return MAX(a.begin, b.begin) < MIN(a.end, b.end);
}

static bool ranges_overlap(const Watchers *all) {
    for (uint32_t i = 0; i < all->count; i++) {
        for (uint32_t k = 0; k < all->count; k++) {
            const Reach *own = all->items[i]->region->reach, *other = all->items[k]->region->reach;
            if (i != k &&
                (reaches_meet(own[true], other[true]) || reaches_meet(own[true], other[false])))
                return true;
        }
    }
    return false;
}

static bool tags_are_comparable(const Watchers *all) {
    const Watch *summer = NULL;
    for (uint32_t i = 0; i < all->count; i++) {
        const Watch *watch = all->items[i];
        if (watch->read_in || watch->cell_bits != all->items[0]->cell_bits) return false;
        if (!watch->sum) continue;
        if (!summer) summer = watch;
        if (watch->sum->scope == SCOPE_BLOCK ||
            !sums_are_alike(summer, watch->sum, watch->sum_operand))
            return false;
    }
    return true;
}

static bool cells_overlap(const Watchers *all, const Lanes *const *owners) {
    for (uint64_t line = 0; line < line_count(all->items[0]); line++) {
        uint32_t earlier[PLANE_COUNT] = {0};
        for (uint32_t i = 0; i < all->count; i++) {
            uint32_t own[PLANE_COUNT];
            for (PlaneKind kind = 0; kind < PLANE_COUNT; kind++)
                own[kind] = tagged_cells(owners[i], &all->items[i]->planes[kind], line);
            if (own[PLANE_WRITES] & (earlier[PLANE_READS] | earlier[PLANE_SUMS]) ||
                (own[PLANE_WRITES] | own[PLANE_READS] | own[PLANE_SUMS]) & earlier[PLANE_WRITES] ||
                own[PLANE_READS] & earlier[PLANE_SUMS] || own[PLANE_SUMS] & earlier[PLANE_READS])
                return true;
            for (PlaneKind kind = 0; kind < PLANE_COUNT; kind++) earlier[kind] |= own[kind];
        }
    }
    return false;
}

static bool overlap_in(const Crew *crew, uint64_t address) {
    Watchers all = {0};
    VECTOR(const Lanes *) owners = {0};
    bool is_cached = false, is_written = false;
    for (const Lanes *hand = crew->hands; hand < crew->hands + crew->count; hand++) {
        const Region *region = nearest_region(hand->sim, address);
        if (!region->counter) continue;
        PUSH(all, region->watch);
        PUSH(owners, hand);
        is_cached |= region->watch->is_cached;
        is_written |= region->watch->written_in != 0;
    }
    const bool overlaps =
        is_written && (is_cached || (ranges_overlap(&all) && (!tags_are_comparable(&all) ||
                                                              cells_overlap(&all, owners.items))));
    free(all.items);
    free(owners.items);
    return overlaps;
}

bool hands_overlap(const Crew *crew) {
    // Whatever was written has had a page saved, and so has a watch in the leader.
    for (uint32_t i = 0; i < crew->leader->watches.count; i++)
        if (overlap_in(crew, crew->leader->watches.items[i]->region->address)) return true;
    return false;
}
