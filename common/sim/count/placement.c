/** @file
 * Where cudaMalloc would put a buffer within a page of 2 MiB. The sectors of scattered atomics
 * depend on that (traffic.c), and the simulator's own addresses are too far apart to tell.
 */
#include "sim/count/count.h"

enum { CARD_PAGE_BYTES = 2 << 20, GRAIN = 512 };

static bool shares_a_page(const Region *region) {
    return region->size <= CARD_PAGE_BYTES / 2 && !region->is_host_visible;
}

void place_on_card(Sim *sim, Region *region) {
    if (!shares_a_page(region)) return;
    const uint32_t size = (uint32_t)round_up(region->size, GRAIN);
    uint32_t page = 0;
    while (page < sim->count.pages.count &&
           sim->count.pages.items[page].used + size > CARD_PAGE_BYTES)
        page++;
    if (page == sim->count.pages.count) PUSH(sim->count.pages, (CardPage){0});
    CardPage *chosen = &sim->count.pages.items[page];
    region->card_address = (uint64_t)page * CARD_PAGE_BYTES + chosen->used;
    *chosen = (CardPage){chosen->used + size, chosen->buffers + 1};
}

void remove_from_card(Sim *sim, const Region *region) {
    const uint64_t page = region->card_address / CARD_PAGE_BYTES;
    if (!shares_a_page(region) || page >= sim->count.pages.count) return;
    CardPage *left = &sim->count.pages.items[page];
    const uint32_t start = (uint32_t)(region->card_address % CARD_PAGE_BYTES);
    if (start + round_up(region->size, GRAIN) == left->used) left->used = start;
    if (left->buffers && --left->buffers == 0) left->used = 0;
}
