/** @file
 * `lab-confine`, the small program that stands between the grader and a submission.
 *
 *     lab-confine --job OPTION... -- COMMAND...   runs one lab's rubric within limits
 *     lab-confine PROGRAM ARGUMENT...             becomes a program that is kept to computing
 *
 * The rubric must write marks, and the student's host code, which has the same user, must not. So
 * `lab` keeps that to computing. The second form shows beforehand that it will be able to.
 */
#ifndef GRADE_CONFINE_CONFINE_H
#define GRADE_CONFINE_CONFINE_H

#include <stdbool.h>
#include <stdint.h>

/** Exit statuses of its own; any other is the command's. */
enum { CONFINE_TIMED_OUT = 124, CONFINE_FAILED = 125 };

/** Says what could not be done, with errno's reason, and exits with CONFINE_FAILED. */
_Noreturn void confine_fail(const char *what);

/** Starts a set of rules that allows no file at all. */
int landlock_begin(void);
void landlock_allow(int rules, const char *path, bool writable);
void landlock_enforce(int rules);

/** Forks, and returns in the child. The parent waits at most `seconds`, kills every descendant that
 * is left, and exits. */
void supervise(uint32_t seconds);

#endif
