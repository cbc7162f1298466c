/** @file
 * What the machine keeps only to explain a fault: signals, recent events, and findings. Private.
 */
#ifndef SIM_EXPLAIN_STATE_H
#define SIM_EXPLAIN_STATE_H

#include "sim/exec/state.h"

typedef struct Changes Changes;
typedef struct Race Race;
typedef struct Scene Scene;
typedef struct Trace Trace;

typedef struct {
    const char *file;
    uint32_t line;
    uint32_t caller;
    bool is_in_library; ///< No line of the user's device code leads there.
} SourceLine;

/** An atomic or volatile access, which may have been meant to pass something between threads. */
typedef struct {
    uint64_t address; ///< 0 for none.
    uint32_t site;
    uint32_t tick;
    uint32_t release_tick; ///< Of its thread's latest release before it.
} Signal;

enum { REMEMBERED_SIGNALS = 2 };

/** The latest, each at another address, the newest first. */
typedef struct {
    Signal latest[REMEMBERED_SIGNALS];
} Signals;

typedef struct {
    Signals sent;
    Signals heard;
    Signal glimpsed;     ///< Its latest atomic or volatile load that no branch depends on.
    uint64_t changed_at; ///< The trace's count at its latest strong write that changed memory.
} ThreadSignals;

typedef struct {
    Race *races;   ///< A list of those in which it is the later access.
    uint32_t told; ///< The sorts of race that it is known to be part of, as bits.
} SiteRaces;

typedef struct {
    VECTOR(Race *) races;
    Trace *trace;
    uint64_t launch_begins; ///< The trace's count then.
    Finding tale;           ///< See tale.h.
    VECTOR(Scene) scenes;
    Changes *changes;
    uint64_t events_searched;
    uint32_t stale_reads_tried;
    Findings findings;
    Refusal refusal;
} Explainer;

#endif
