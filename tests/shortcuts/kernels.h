/** @file
 * Makes random kernels of the kind that the shortcuts are for, as PTX.
 */
#ifndef SHORTCUTS_KERNELS_H
#define SHORTCUTS_KERNELS_H

#include "base/random.h"
#include "base/text.h"

/** The kernel's parameters. The last buffer starts uninitialised. */
typedef enum { BUFFER_IN, BUFFER_OUT, BUFFER_SUMS, BUFFER_FRESH, BUFFER_COUNT } Buffer;

enum { MOST_THREADS = 768, BYTES_EACH = 16, BUFFER_BYTES = (MOST_THREADS + 64) * BYTES_EACH };

typedef struct {
    uint32_t blocks;
    uint32_t threads;
    Text ptx; ///< One kernel, `k`. It always ends.
} RandomKernel;

RandomKernel random_kernel(Random *random);

#endif
