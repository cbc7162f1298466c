/** @file
 * What one warp's access asks of a card's memory. Private.
 */
#ifndef SIM_COUNT_TRAFFIC_H
#define SIM_COUNT_TRAFFIC_H

#include "sim/machine.h"

enum { SECTOR_BYTES = 32, LINE_BYTES = 128, SECTORS_PER_LINE = 4, BANK_COUNT = 32 };

typedef struct {
    uint64_t number; ///< Its address, divided by its size.
    uint32_t bytes;  ///< A bit for each that is touched.
    uint32_t visits; ///< More than one only for atomics.
} Sector;

/** One instruction of the machine code, for one warp. */
typedef struct {
    const Instruction *instruction;
    AccessKind kind;
    FormKind form;
    uint32_t lanes;
    uint32_t size;
    const uint64_t *addresses; ///< For each lane.
    uint64_t to_card;          ///< Adding it gives the low bits that they would have on a card.

    // The rest is worked out.
    uint32_t pieces, fewest, bytes_used;
    uint32_t sector_count;
    Sector sectors[SIM_WARP_SIZE];
    uint32_t loop_loads, loop_load_fewest; ///< The wavefronts that FORM_SWAP_LOOP loads in.
    uint32_t loop_laps, loop_failures;
} WarpRequest;

void find_sectors(WarpRequest *request);
void find_wavefronts(WarpRequest *request);

#endif
