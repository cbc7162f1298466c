/** @file
 * The ways in which a classic shape may be written. Both C and CUDA C include this.
 */
#ifndef TESTS_LITMUS_STYLES_H
#define TESTS_LITMUS_STYLES_H

typedef enum {
    SPELLING_ATOMIC_REF,
    SPELLING_INLINE_PTX,
    SPELLING_UPDATES, ///< `atomicAdd(p, 0)` and `atomicExch`.
    SPELLING_COUNT
} Spelling;

/** What lies between a thread's accesses. */
typedef enum {
    LINK_NONE,
    LINK_ON_ACCESS, ///< No fence, but a first read acquires, and a second write releases.
    LINK_ACQ_REL,
    LINK_SC,
    LINK_BLOCK_ACQ_REL,
    LINK_BLOCK_SC,
} Link;

/** A kernel gets its threads' links in one word, the first thread's lowest. */
enum { LINK_BITS = 4 };

#endif
