#include "check/tolerance.h"

#include <math.h>

double allowed_error(double expected, Tolerance tolerance) {
    return isfinite(expected) ? tolerance.absolute + tolerance.relative * fabs(expected) : 0;
}

bool is_close(double expected, double found, Tolerance tolerance) {
    if (isnan(expected)) return isnan(found);
    return found == expected || fabs(found - expected) <= allowed_error(expected, tolerance);
}
