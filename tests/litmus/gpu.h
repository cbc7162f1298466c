/** @file
 * Runs a litmus test many times on a real card. Any failure of the driver ends the program.
 */
#ifndef TESTS_LITMUS_GPU_H
#define TESTS_LITMUS_GPU_H

#include "device/driver.h"
#include "litmus.h"

typedef struct {
    Driver driver;
    char name[128];
    uint64_t memory;
} Card;

/** False, with the reason in `problem`, if there is no card that can run the tests. */
bool card_open(Card *card, Text *problem);

typedef struct {
    FinalState state;
    uint64_t digest;
    uint64_t tries;
} Sighting;

typedef VECTOR(Sighting) Sightings;

/** Each launch makes CROWD_TRIES tries. The test's cells must start at 0. */
Sightings card_run(const Card *card, const Litmus *test, uint32_t launches);

#endif
