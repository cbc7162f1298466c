/** @file
 * A slot's bits as a number, and back. Unlike float_value(), these vectorise. Private.
 */
#ifndef SIM_LANES_FLOAT_BITS_H
#define SIM_LANES_FLOAT_BITS_H

#include "sim/machine.h"

HOT float single_of(uint64_t bits) {
    const union {
        uint32_t bits;
        float value;
    } word = {(uint32_t)bits};
    return word.value;
}

HOT double double_of(uint64_t bits) {
    const union {
        uint64_t bits;
        double value;
    } word = {bits};
    return word.value;
}

HOT uint64_t single_bits(float value) {
    const union {
        float value;
        uint32_t bits;
    } word = {value};
    return word.bits;
}

HOT uint64_t double_bits(double value) {
    const union {
        double value;
        uint64_t bits;
    } word = {value};
    return word.bits;
}

#endif
