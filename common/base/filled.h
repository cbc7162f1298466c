/** @file
 * Memory that starts full of one byte, and costs little until it is written.
 */
#ifndef BASE_FILLED_H
#define BASE_FILLED_H

#include <stddef.h>
#include <stdint.h>

/** Anything smaller is filled at once. */
enum { LAZY_BYTES = 32 << 20 };

/** `capacity` bytes to free(), of which the first `size` hold `byte` and the rest 0. NULL if the
 * system will not reserve so much. */
uint8_t *allocate_filled(size_t size, size_t capacity, uint8_t byte);

#endif
