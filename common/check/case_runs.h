/** @file
 * The one checker of all program labs. Private.
 */
#ifndef CHECK_CASE_RUNS_H
#define CHECK_CASE_RUNS_H

#include "check/check.h"

void run_public_program_cases(Check *check);
void run_hidden_program_cases(Check *check);

#endif
