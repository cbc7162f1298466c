#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "emit.h"

enum { MOST_WORDS = LITMUS_SLOTS * CROWD_TRIES + STRESS_WORDS, MOST_STRESS_BLOCKS = 256 };

static void require(const Card *card, DriverResult result) {
    if (result == DRIVER_SUCCESS) return;
    fprintf(stderr, "the driver failed: %s\n", driver_error(&card->driver, result));
    _Exit(1);
}

bool card_open(Card *card, Text *problem) {
    const Driver *driver = &card->driver;
    if (!driver_load(&card->driver, problem)) return false;
    int32_t device, major, minor;
    require(card, driver->device(&device, 0));
    require(card, driver->device_name(card->name, sizeof card->name, device));
    require(card, driver->device_attribute(&major, ATTRIBUTE_MAJOR, device));
    require(card, driver->device_attribute(&minor, ATTRIBUTE_MINOR, device));
    if (major * 10 + minor < 75) {
        text_printf(problem, "the %s is older than sm_75", card->name);
        return false;
    }
    void *context;
    require(card, driver->retain_context(&context, device));
    require(card, driver->set_context(context));
    require(card, driver->allocate(&card->memory, MOST_WORDS * sizeof(uint32_t)));
    return true;
}

static void note_try(Sightings *sightings, const uint32_t *words, size_t slot_count) {
    uint64_t digest = 0;
    for (size_t slot = 0; slot < slot_count; slot++)
        digest = hash_combine(digest, words[slot * CROWD_TRIES]);
    for (uint32_t i = 0; i < sightings->count; i++) {
        if (sightings->items[i].digest != digest) continue;
        sightings->items[i].tries++;
        return;
    }
    PUSH(*sightings, (Sighting){.digest = digest, .tries = 1});
    for (size_t slot = 0; slot < slot_count; slot++)
        LAST(*sightings).state.slots[slot] = words[slot * CROWD_TRIES];
}

Sightings card_run(const Card *card, const Litmus *test, uint32_t launches) {
    const Driver *driver = &card->driver;
    Text ptx = {0};
    emit_crowd(test, &ptx);
    void *module, *kernel;
    require(card, driver->load_module(&module, ptx.data));
    require(card, driver->function(&kernel, module, "litmus"));

    const Layout layout = litmus_layout(test);
    const size_t slot_count = litmus_slot(test, test->act_count);
    const size_t bytes = slot_count * CROWD_TRIES * sizeof(uint32_t);
    uint32_t *words = allocate(bytes, 1);
    Random random = {launches};
    Sightings sightings = {0};
    for (uint32_t launch = 0; launch < launches; launch++) {
        uint32_t salt = (uint32_t)random_next(&random) | 1;
        // Now and then, neighbouring tries share a cache line.
        if (launch % 4 == 0) salt = salt / CROWD_TRIES * CROWD_TRIES + 1;
        const uint32_t blocks =
            CROWD_TRIES / CROWD_WIDTH * layout.blocks + random_below(&random, MOST_STRESS_BLOCKS);
        require(card, driver->fill(card->memory, 0, bytes + STRESS_WORDS * sizeof(uint32_t)));
        require(card, driver->launch(kernel, blocks, 1, 1, CROWD_WIDTH * layout.threads, 1, 1, 0,
                                     NULL, (const void *[]){&card->memory, &salt}, NULL));
        require(card, driver->read(words, card->memory, bytes));
        for (uint32_t try = 0; try < CROWD_TRIES; try++)
            note_try(&sightings, &words[try], slot_count);
    }
    free(words);
    text_free(&ptx);
    return sightings;
}
