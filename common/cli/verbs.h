/** @file
 * The verbs of `./lab`.
 */
#ifndef CLI_VERBS_H
#define CLI_VERBS_H

#include "cli/options.h"

/** How a flag names the verbs that take it. */
typedef enum {
    FOR_NO_FLAG = 0,
    FOR_CHECK = 1 << 0,
    FOR_WATCH = 1 << 1,
    FOR_RUN = 1 << 2,
    FOR_HINT = 1 << 3,
    FOR_SOLUTION = 1 << 4,
    FOR_SASS = 1 << 5,
    FOR_RUBRIC = 1 << 6,
    FOR_BENCH = 1 << 7,
    FOR_DOCS = 1 << 8,
    FOR_NEW = 1 << 9,
    FOR_INIT = 1 << 10,
    FOR_UPDATE = 1 << 11,
    FOR_PROFILE = 1 << 12,
    FOR_PROGRAMS = FOR_RUN | FOR_PROFILE,
} VerbBit;

/** What a verb takes besides flags. */
typedef enum {
    OPERANDS_NONE,
    OPERANDS_LAB,
    OPERANDS_LAB_OR_NONE,
    OPERANDS_LABS,
    OPERANDS_PATH,
    OPERANDS_NAME,
    OPERANDS_PROGRAM, ///< Files, and after `--` the program's own arguments.
    OPERANDS_KEYWORD, ///< The one word that is its `usage`.
} VerbOperands;

typedef struct Verb {
    const char *name;
    Status (*run)(const Options *options); ///< NULL for those that the launcher hands elsewhere.
    VerbBit bit;
    VerbOperands operands;
    const char *usage; ///< Its operands, for help.
    const char *summary;
} Verb;

/** In the order of the help. It ends in one with no name. */
extern const Verb all_verbs[];

/** NULL if there is none. */
const Verb *verb_find(const char *name);
/** Likewise, but with a usage error in place of NULL. */
const Verb *verb_named(const char *name);

/** `./lab` alone. */
Status verb_none(void);
Status verb_bench(const Options *options);
Status verb_check(const Options *options);
Status verb_watch(const Options *options);
Status verb_solution(const Options *options);
Status verb_doctor(const Options *options);
Status verb_run(const Options *options);
Status verb_profile(const Options *options);
Status verb_sass(const Options *options);
Status verb_list(const Options *options);
Status verb_hint(const Options *options);
Status verb_reset(const Options *options);
Status verb_docs(const Options *options);
Status verb_rubric(const Options *options);
Status verb_new(const Options *options);
Status verb_init(const Options *options);
Status verb_update(const Options *options);

#endif
