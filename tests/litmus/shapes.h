/** @file
 * The classic shapes, and what PTX says of each one's weak outcome. Every thread has its own block.
 */
#ifndef TESTS_LITMUS_SHAPES_H
#define TESTS_LITMUS_SHAPES_H

#include "litmus.h"
#include "styles.h"

typedef struct {
    const char *kernel; ///< In shapes.cu.
    /** "Wx1 Wy1|Ry1 Rx0": each thread's writes and reads, with the values of the weak outcome. */
    const char *accesses;
    uint32_t last_values[LITMUS_CELLS]; ///< In the weak outcome.
} Shape;

typedef enum { WEAK_FORBIDDEN, WEAK_ALLOWED, WEAK_BY_LOAD_BUFFERING } WeakVerdict;

typedef struct {
    const Shape *shape;
    const char *name;
    Link links[LITMUS_THREADS];
    WeakVerdict by_loads;   ///< When it is written with loads and stores.
    WeakVerdict by_updates; ///< With read-modify-writes.
} ShapeRow;

extern const ShapeRow shape_rows[];
extern const uint32_t shape_row_count;

/** `weak` gets the weak outcome. */
Litmus shape_litmus(const Shape *shape, const Link *links, bool by_updates, FinalState *weak);

#endif
