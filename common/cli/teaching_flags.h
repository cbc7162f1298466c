/** @file
 * The flags of the verbs that `lab-grade` runs. It reads its command line by this table, and `lab`
 * completes and explains the flags by it.
 */
#ifndef CLI_TEACHING_FLAGS_H
#define CLI_TEACHING_FLAGS_H

#include <stdbool.h>

typedef struct {
    const char *verbs;    ///< With spaces between them.
    const char *spelling; ///< "--out".
    const char *value;    ///< What help calls its value; NULL if it takes none.
    char letter;          ///< What next_option() gives for it.
    const char *help;
    bool is_path;
} TeachingFlag;

/** In the order of the help. It ends in one with no `verbs`. */
extern const TeachingFlag teaching_flags[];

#endif
