/** @file
 * Compares a buffer of floating-point results with what the checker expects.
 */
#include <math.h>
#include <string.h>

#include "check/session.h"

/** As a float, the poison is about -3e-16, which any absolute tolerance would take for zero. */
static bool is_unwritten(const uint8_t *element, uint64_t size) {
    const uint64_t poison = SLOT_POISON;
    return memcmp(element, &poison, size) == 0;
}

static double value_of(const uint8_t *element, uint64_t size) {
    float narrow = 0;
    double wide = 0;
    memcpy(size == sizeof narrow ? (void *)&narrow : (void *)&wide, element, size);
    return size == sizeof narrow ? narrow : wide;
}

static bool is_sound(double bound) {
    return isfinite(bound) && bound >= 0;
}

bool check_floats(Check *check, const Buffer *buffer, const double *expected, Tolerance tolerance) {
    const uint64_t size = buffer->element_size;
    if (size != sizeof(float) && size != sizeof(double))
        checker_fault("it compares `%s` as floats, but its elements are not", buffer->name);
    if (!is_sound(tolerance.absolute) || !is_sound(tolerance.relative))
        checker_fault("its tolerance for `%s` is negative or not finite", buffer->name);
    const int32_t digits = size == sizeof(float) ? 9 : 17;
    const uint8_t *element = check_read(check, buffer);
    for (size_t i = 0; i < buffer->size / size; i++, element += size) {
        const double found = value_of(element, size);
        // No float is nearer than the nearest, so that one is right even with no tolerance.
        const double nearest = size == sizeof(float) ? (float)expected[i] : expected[i];
        if (is_unwritten(element, size))
            return check_that(check, false, "%s[%zu] should be %.*g, but was never written",
                              buffer->name, i, digits, nearest);
        if (found != nearest && !is_close(expected[i], found, tolerance))
            return check_that(check, false, "%s[%zu] should be %.*g, to within %.2g, but is %.*g",
                              buffer->name, i, digits, nearest,
                              allowed_error(expected[i], tolerance), digits, found);
    }
    return true;
}
