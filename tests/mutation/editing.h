/** @file
 * What the mutator's operators share.
 */
#ifndef TESTS_MUTATION_EDITING_H
#define TESTS_MUTATION_EDITING_H

#include "mutator.h"
#include "tokens.h"

typedef struct {
    const char *source;
    Arena *arena;
    Mutants mutants;
    VECTOR(const char *) plain_names; ///< The mutants' names, before twins are numbered.
} Mutator;

/** Adds the mutant that has `replacement` in place of the source from `start` to `end`. */
void mutant_replace(Mutator *mutator, Operator made_by, const char *start, const char *end,
                    const char *replacement);

// scale.c
void mutate_for_scale(Mutator *mutator, const SourceTokens *tokens);

#endif
