/** @file
 * Our standard input, for a program that runs many times. Every run can read all of it, and in the
 * end only what the program read is gone from it.
 */
#ifndef PROGRAM_INPUT_H
#define PROGRAM_INPUT_H

#include <pthread.h>
#include <sys/types.h>

#include "base/memory.h"
#include "base/text.h"

typedef enum {
    INPUT_EMPTY,
    INPUT_DEVICE, ///< Such as /dev/zero. Each run reads it for itself.
    INPUT_FILE,   ///< Each run opens it afresh, and so has a position of its own.
    INPUT_PIPE,   ///< This and the next are looked at without being taken, and copied to each run.
    INPUT_SOCKET,
} InputKind;

/** Zero is empty input, and no other descriptors. */
typedef struct {
    InputKind kind;
    const char *text; ///< Unless NULL, each run gets a file of this in place of our input.
    off_t start;      ///< Of a file.
    pthread_mutex_t lock;
    Text seen;
    size_t taken; ///< How much of that is gone from the stream.
    bool has_ended;
    VECTOR(int32_t) inherited; ///< Further descriptors that our caller left open, as for `<(...)`.
} Input;

void input_open(Input *input);
/** Takes the `used` bytes that a run read, and frees the rest. */
void input_close(Input *input, uint64_t used);

/** One run's standard input. */
typedef struct {
    Input *input;
    int theirs; ///< -1 if it could not be made; errno then says why.
    int ours;   ///< The end that we write to, or -1.
    size_t sent;
} Feed;

Feed feed_open(Input *input);
/** Passes on what can be. True while the program is reading, and so may soon want more. */
bool feed_more(Feed *feed);
/** The bytes that the run has used. */
uint64_t feed_close(Feed *feed);

#endif
