/** @file
 * The instructor's verbs. Each gets its own name as its first argument, and stops on any fault.
 */
#ifndef GRADE_VERBS_H
#define GRADE_VERBS_H

#include <getopt.h>

void verb_grade(int count, char **arguments);
void verb_handout(int count, char **arguments);
void verb_package(int count, char **arguments);

/** The `letter` in teaching_flags of the next option, or -1 after the last. Answers mistakes
 * itself, and `--help` with `usage` and the flags. */
int next_option(int count, char **arguments, const char *usage);

#endif
