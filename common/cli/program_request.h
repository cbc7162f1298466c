/** @file
 * The whole program that a command line names, for `run` and `profile`.
 */
#ifndef CLI_PROGRAM_REQUEST_H
#define CLI_PROGRAM_REQUEST_H

#include "cli/options.h"

typedef struct {
    ProgramRequest request;
    Text replay, replay_tail;
} ProgramCommand;

/** There must be an operand. */
ProgramCommand program_command_from(const Options *options);
/** Gives the result its replay command, and frees the rest. */
void program_command_finish(ProgramCommand *command, Result *result);

#endif
