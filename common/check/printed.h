/** @file
 * Compares what a program printed with what it should have, word by word. Any white space parts
 * words, and each of `,;:=()[]{}` is a word by itself.
 */
#ifndef CHECK_PRINTED_H
#define CHECK_PRINTED_H

#include "check/tolerance.h"

/** The first difference as a sentence, to free(); NULL if there is none. With a `tolerance`, words
 * that are decimal numbers are compared by value. */
char *printed_difference(const char *expected, const char *printed, const Tolerance *tolerance);
/** Whether some word is a number with a point or an exponent. */
bool has_fraction(const char *text);

#endif
