/** @file
 * The model of the CUDA runtime: serves one program's requests from one simulator.
 */
#ifndef PROGRAM_RUNTIME_H
#define PROGRAM_RUNTIME_H

#include <sys/types.h>

#include "program/link.h"
#include "program/trace.h"

typedef struct Runtime Runtime;

/** Trials whose host code was stopped. Each launch that one has not seen is run under it too. */
typedef struct {
    const Trial *trials;
    Evidence *evidence;
    uint32_t count;
    uint32_t jobs;
} Followers;

typedef struct {
    const Trial *trial;
    Limits limits;
    uint64_t call_limit;
    Observer observer;   ///< Zero for none.
    Followers followers; ///< Likewise.
    bool counts_traffic; ///< Under `warp`.
    bool is_rehearsal;
    bool skips_kernels; ///< Launches succeed, and do nothing.
    /** Also protect pages that registered memory shares with other things. That can make a system
     * call fail, so nothing of such a run may be trusted but its races. */
    bool watches_edges;
} RuntimeOptions;

/** NULL, with the cause in errno, if there is no shared memory to be had. */
Runtime *runtime_create(const RuntimeOptions *options, Evidence *evidence);
void runtime_destroy(Runtime *runtime);
/** The file that the program must get as MEMORY_DESCRIPTOR. */
int runtime_memory_file(const Runtime *runtime);
/** Tells it the program's process, in whose memory the registered ranges lie. */
void runtime_attach(Runtime *runtime, pid_t process);

/** Appends the whole reply to a request that request_read() has passed. False, with no reply, when
 * the run is over: the program hangs, is stopped, or cannot be judged. */
bool runtime_serve(Runtime *runtime, const Request *request, const Text *payload, Text *reply);
/** Completes the evidence of a program that has ended by itself. `failure`, unless NULL, completes
 * "the program ..."; a crash that is known already tells more. */
void runtime_finish(Runtime *runtime, const char *failure);
/** Whether pending work used registered memory on a page that was not watched. */
bool runtime_missed_edges(const Runtime *runtime);

#endif
