/** @file
 * Compares what people and teams are called in one system with what they are called in another.
 */
#ifndef GRADE_SUPPORT_PERSON_H
#define GRADE_SUPPORT_PERSON_H

#include <stdbool.h>

/** Equal but for letter case, and not empty. */
bool same_text(const char *a, const char *b);
/** A name's words in lower case, sorted, to free(): "O'Hara, Dev" and "Dev OHara" give the same. */
char *name_key(const char *name);
/** Whether two results of name_key() have a word in common. */
bool keys_overlap(const char *a, const char *b);
/** Whether two names have the same letters and digits, as "Red 1" and "red1" do. */
bool same_letters(const char *a, const char *b);

#endif
