/** @file
 * Relations among a test's acts, as matrices of bits.
 */
#ifndef TESTS_LITMUS_RELATION_H
#define TESTS_LITMUS_RELATION_H

#include "litmus.h"

typedef struct {
    uint32_t size;
    uint32_t rows[LITMUS_ACTS];
} Relation;

static inline bool related(const Relation *relation, uint32_t from, uint32_t to) {
    return relation->rows[from] >> to & 1;
}

static inline void relate_if(Relation *relation, uint32_t from, uint32_t to, bool condition) {
    relation->rows[from] |= (uint32_t)condition << to;
}

static inline Relation either(Relation a, Relation b) {
    for (uint32_t i = 0; i < a.size; i++) a.rows[i] |= b.rows[i];
    return a;
}

static inline Relation both(Relation a, Relation b) {
    for (uint32_t i = 0; i < a.size; i++) a.rows[i] &= b.rows[i];
    return a;
}

/** A step of `a`, then a step of `b`. */
static inline Relation chain(Relation a, Relation b) {
    Relation result = {.size = a.size};
    for (uint32_t i = 0; i < a.size; i++)
        for (uint32_t rest = a.rows[i]; rest; rest &= rest - 1)
            result.rows[i] |= b.rows[__builtin_ctz(rest)];
    return result;
}

/** One or more steps. */
static inline Relation closure(Relation a) {
    for (uint32_t via = 0; via < a.size; via++)
        for (uint32_t i = 0; i < a.size; i++)
            if (related(&a, i, via)) a.rows[i] |= a.rows[via];
    return a;
}

static inline bool is_irreflexive(Relation a) {
    for (uint32_t i = 0, self = 1; i < a.size; i++, self <<= 1)
        if (a.rows[i] & self) return false;
    return true;
}

static inline bool is_acyclic(Relation a) {
    return is_irreflexive(closure(a));
}

#endif
