/** @file
 * What ptxas can know of each slot before the kernel runs. Private.
 */
#ifndef PTX_FACTS_H
#define PTX_FACTS_H

#include "ptx/module.h"

/** No access is wider than 16 bytes, so only an address's low bits matter. */
enum { ALIGNMENT_BITS = 4 };

typedef struct {
    bool is_set;
    bool is_constant;
    bool varies;  ///< It may differ between the lanes of a warp.
    uint8_t bits; ///< This many of its low bits are known,
    uint32_t low; ///< and are these. For a constant all are, with shared variables in their place.
} SlotFact;

/** One for each slot, to free(). Slots must not be shared yet, and the blocks must be laid out. */
SlotFact *find_slot_facts(const PtxModule *module, PtxFunction *function);

#endif
