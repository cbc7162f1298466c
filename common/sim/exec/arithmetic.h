/** @file
 * The values that instructions compute. These functions are pure.
 */
#ifndef SIM_EXEC_ARITHMETIC_H
#define SIM_EXEC_ARITHMETIC_H

#include "ptx/instruction.h"

static inline uint64_t shift_right(Type type, uint64_t value, uint32_t amount) {
    if (type_is_signed(type))
        return (uint64_t)((int64_t)type_extend(type, value) >> (amount < 63 ? amount : 63));
    return amount < 64 ? type_extend(type, value) >> amount : 0;
}

// integer.c
uint64_t evaluate_integer(const Instruction *instruction, uint64_t a, uint64_t b, uint64_t c,
                          uint64_t e);
/** What an integer atomic, other than a CAS, leaves in memory. */
uint64_t combine_integers(AtomicOperation operation, Type type, uint64_t old, uint64_t operand);

// floats.c
uint64_t evaluate_float(const Instruction *instruction, uint64_t a, uint64_t b, uint64_t c);
bool compare_floats(const Instruction *instruction, uint64_t a, uint64_t b);
uint64_t add_floats_atomically(Type type, bool in_shared, uint64_t old, uint64_t operand);

/** What an atomic other than a CAS leaves in memory. */
static inline uint64_t apply_atomic(const Instruction *atomic, bool in_shared, uint64_t old,
                                    uint64_t operand) {
    const uint64_t all = UINT64_MAX >> (64 - 8 * atomic->size);
    if (type_is_float(atomic->type))
        return add_floats_atomically(atomic->type, in_shared, old, operand) & all;
    if (atomic->mode == ATOMIC_ADD) return (old + operand) & all;
    return combine_integers(atomic->mode, atomic->type, old, operand) & all;
}

// convert.c
uint64_t evaluate_conversion(const Instruction *instruction, uint64_t a);
/** Exact, for any scalar float type. With `flush`, a subnormal counts as zero. */
double float_value(Type type, uint64_t bits, bool flush);
/** Rounds once to the type. A NaN becomes the type's canonical one, unless the type is double. */
uint64_t float_bits(Type type, double value, Rounding rounding);
/** Like float_bits(), then applies the instruction's `.ftz` and `.sat`. */
uint64_t float_result(Type type, double value, Rounding rounding, uint32_t flags);

#endif
