/** @file
 * When a number counts as right although it is not exact.
 */
#ifndef CHECK_TOLERANCE_H
#define CHECK_TOLERANCE_H

#include <stdbool.h>

/** A result may be off by `absolute + relative * |expected|`. Zero asks for the exact value. */
typedef struct {
    double absolute;
    double relative;
} Tolerance;

double allowed_error(double expected, Tolerance tolerance);
/** An infinity is close only to itself, and a NaN only to a NaN. */
bool is_close(double expected, double found, Tolerance tolerance);

#endif
