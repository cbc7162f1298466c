/** @file
 * Keeps each page of global memory as it was before the launch first wrote it.
 */
#include <stdlib.h>

#include "sim/exec/footprint.h"
#include "sim/lanes/lanes.h"

enum { UNDO_PAGE_BYTES = 1 << UNDO_PAGE_BITS, PATTERN_BYTES = 4 };

/** Fresh and zeroed memory repeats one word, and needs no copy. */
typedef struct {
    uint8_t *copy;
    uint8_t pattern[PATTERN_BYTES];
} SavedBytes;

struct SavedPage {
    Region *region;
    uint64_t offset;
    SavedBytes bytes, undefined;
};

static size_t page_size(const SavedPage *page) {
    return MIN(page->region->size - page->offset, UNDO_PAGE_BYTES);
}

static SavedBytes save_bytes(const uint8_t *bytes, size_t size) {
    SavedBytes saved = {0};
    if (size > PATTERN_BYTES && memcmp(bytes, bytes + PATTERN_BYTES, size - PATTERN_BYTES) == 0)
        memcpy(saved.pattern, bytes, PATTERN_BYTES);
    else
        saved.copy = memcpy(reallocate(NULL, size, 1), bytes, size);
    return saved;
}

static void restore_bytes(uint8_t *bytes, const SavedBytes *saved, size_t size) {
    if (saved->copy) memcpy(bytes, saved->copy, size);
    for (size_t i = 0; !saved->copy && i < size; i++) bytes[i] = saved->pattern[i % PATTERN_BYTES];
}

void save_page(Lanes *engine, Watch *watch, uint32_t page) {
    Region *region = watch->region;
    SavedPage saved = {region, (uint64_t)page << UNDO_PAGE_BITS, {0}, {0}};
    saved.bytes = save_bytes(region->bytes + saved.offset, page_size(&saved));
    if (region->undefined)
        saved.undefined = save_bytes(region->undefined + saved.offset, page_size(&saved));
    PUSH(engine->saved, saved);
    engine->saved_bytes += sizeof saved + (saved.bytes.copy ? UNDO_PAGE_BYTES : 0U) +
                           (saved.undefined.copy ? UNDO_PAGE_BYTES : 0U);
    watch->is_saved[page] = true;
}

void count_saved_pages(Lanes *engine) {
    while (engine->saved_counted < engine->saved.count)
        footprint_use(engine->sim, engine->saved.items[engine->saved_counted++].region,
                      UNDO_PAGE_BYTES);
}

void saved_pages_clear(Lanes *engine, bool restores) {
    engine->saved_bytes = engine->saved_counted = 0;
    while (engine->saved.count) {
        const SavedPage *page = &engine->saved.items[--engine->saved.count];
        const Region *region = page->region;
        if (restores) restore_bytes(region->bytes + page->offset, &page->bytes, page_size(page));
        if (restores && region->undefined)
            restore_bytes(region->undefined + page->offset, &page->undefined, page_size(page));
        free(page->bytes.copy);
        free(page->undefined.copy);
    }
}
