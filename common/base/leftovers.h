/** @file
 * What an interrupted program must not leave behind: temporary folders, and children in process
 * groups of their own, which Ctrl-C does not reach.
 */
#ifndef BASE_LEFTOVERS_H
#define BASE_LEFTOVERS_H

#include <stdbool.h>
#include <sys/types.h>

/** Sets the handler of the signals that ask a program to end, but for those that it ignores. */
void handle_ending_signals(void (*handler)(int));
/** From now on a signal that ends the program first clears away what is remembered. */
void clear_leftovers_on_signal(void);

/** After this, Ctrl-C and SIGTERM only make is_interrupted() true, so that the program can report
 * what it has. A second one, or ten seconds, ends it. Does nothing where others handle them. */
void defer_interrupts(void);
bool is_interrupted(void);
/** Undoes defer_interrupts(), and if a signal has come, ends the program by that signal. */
void obey_interrupts(void);

/** Only the first few of each at a time are remembered. */
void remember_folder(const char *path);
void forget_folder(const char *path);
void remember_group(pid_t group);
void forget_group(pid_t group);

#endif
