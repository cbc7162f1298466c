/** @file
 * The form that ptxas gives an access when it makes machine code of the PTX. It changes no result,
 * only what the card's counters see. See assembler.c.
 */
#ifndef PTX_FORM_H
#define PTX_FORM_H

#include <stdint.h>

typedef enum {
    FORM_AS_WRITTEN,
    FORM_ABSORBED,      ///< A neighbour's wider access does it.
    FORM_RESIZED,       ///< It takes `size` bytes, from `shift` past its address.
    FORM_SPLIT,         ///< Likewise, and as many again from `second_shift`.
    FORM_ONE_LANE,      ///< The lanes pool their operands, and one makes the atomic.
    FORM_ONE_IF_WHOLE,  ///< Likewise, but only if all 32 are there.
    FORM_COUNTED_LANES, ///< Shared memory adds up the lanes that add 1 to one word.
    FORM_SWAP_LOOP,     ///< A load and a compare-and-swap, again until every lane has won.
} FormKind;

typedef struct {
    uint8_t kind;
    uint8_t size;
    int8_t shift, second_shift;
} AccessForm;

#endif
