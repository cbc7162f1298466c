/** @file
 * `./lab help`, from the tables of verbs and flags.
 */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/verbs.h"

Status show_help(void);
Status show_help_for(const Verb *verb);

#endif
