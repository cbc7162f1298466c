/** @file
 * Every flag of `lab`. Parsing, help, suggestions, completion and replays all read these rows.
 */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include "cli/verbs.h"

typedef struct {
    const char *spellings; ///< With spaces between them.
    const char *value;     ///< What help calls its value; NULL if it takes none.
    uint32_t verbs;        ///< A set of VerbBit.
    const char *help;

    /** @name Where it goes
     * A flag with none of these is accepted, and changes nothing. */
    /**@{*/
    bool *on;
    uint64_t *number;
    const char **text;
    /** Called after the others are filled in. `value` is NULL if the flag takes none. */
    void (*take)(Options *options, const char *spelling, const char *value);
    /**@}*/

    uint64_t least, most; ///< Of a number. A `most` of 0 is no bound.
    /** The values that it may have, to list and complete; NULL past the last one. */
    const char *(*choice)(uint32_t index);
    bool is_path;
    bool joins;   ///< Its value may follow with nothing between, as in `-Iinclude`.
    bool replays; ///< It bears on the result, so a finding's replay command repeats it.
} Flag;

typedef VECTOR(Flag) Flags;

/** What the flags fill in, with its defaults. There is one, as there is one command line. */
Options *flag_targets(void);
/** The verb's flags, in the order of its help. Free `items`. */
Flags flags_of(const Verb *verb);
/** The one that is spelled so; NULL if there is none. */
const Flag *flag_spelled(const Flags *flags, const char *spelling);
/** Cuts the first spelling off `*rest`, and returns it to free(); NULL if none is left. */
char *next_spelling(const char **rest);

#endif
