/** @file
 * A finding: one fault in the user's code, in words and lines. The simulator, the compiler and the
 * checkers make findings; reports show them.
 */
#ifndef FINDING_FINDING_H
#define FINDING_FINDING_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/text.h"

typedef enum {
    FINDING_COMPILE_ERROR,
    FINDING_SHARED_RACE,
    FINDING_GLOBAL_RACE,
    FINDING_SCOPE_RACE,
    FINDING_BARRIER_DIVERGENCE,
    FINDING_WARP_MASK,
    FINDING_OUT_OF_BOUNDS,
    FINDING_MISALIGNED,
    FINDING_BAD_ADDRESS,
    FINDING_UNINITIALIZED,
    FINDING_HANG,
    FINDING_WRONG_ANSWER,
    FINDING_KIND_COUNT
} FindingKind;

typedef enum { SEVERITY_ERROR, SEVERITY_NOTE } Severity;

/** A race that programmers accept, and that is therefore a note. The values are bits of a set. */
typedef enum {
    IDIOM_NONE = 0,
    IDIOM_CAS_GUESS = 1,     ///< A plain read gives a CAS its first guess.
    IDIOM_SAME_VALUE = 2,    ///< Many threads store one value.
    IDIOM_VOLATILE_FLAG = 4, ///< A volatile flag, written after a fence, stands in for an atomic.
    IDIOM_VOLATILE_DATA = 8, ///< Volatile data is read with no acquire fence.
    IDIOM_EARLY_RETURN = 16, ///< Threads return before a barrier that the others wait at.
} Idiom;

/** What one telling of a fault has shown about its cure. From BLAME_SPIN on, a card may hang. */
typedef enum {
    BLAME_UNKNOWN,
    BLAME_FENCE,    ///< A signal lies between the accesses, and a fence would make it order them.
    BLAME_NO_FENCE, ///< No signal does, so no fence would help.
    BLAME_SPIN,     ///< A thread waits for a plain read to change.
    BLAME_GARBAGE,  ///< An undefined value steers a thread.
    BLAME_CACHE,    ///< A load through the read-only cache, which no order helps.
} Blame;

/** How well a tale explains a failure, from worst to best. */
typedef enum {
    TELLING_NONE,
    TELLING_STEPS, ///< It shows what happened, and has no cause.
    TELLING_MASK,  ///< `__activemask()` gave part of a warp. It holds only if whole warps pass.
    TELLING_STALE, ///< A hand-over gave an old value.
    TELLING_ABA,
    TELLING_ROUTE, ///< The fewest switches and stale reads that lead to the failure.
} Telling;

/** A line of source, and what happens there. */
typedef struct {
    char *file;
    uint32_t line;   ///< 0 when unknown.
    uint32_t caller; ///< The kernel's line that leads here, when this is in a device function.
    char *thread;    ///< "thread 32 of block 1"; may be NULL.
    char *action;    ///< "writes"; may be NULL.
} Place;

/** One step of the interleaving that shows a fault. */
typedef struct {
    uint32_t place; ///< Which thread acts: an index into `places`.
    uint32_t line;
    char *action; ///< "add 1", "store 0", "__syncthreads()".
    char *cell;   ///< "bins[3]"; NULL for a barrier or fence.
    char *before; ///< The cell's value before, "?" if it has none yet.
    char *after;  ///< NULL for a read.
    char *remark; ///< "the add is lost"; may be NULL.
    bool racing;  ///< One of the two accesses that nothing orders.
    bool stale;   ///< It sees, or may see, an older value than the newest.
} Step;

/** Owns its strings. Any but `message` may be NULL. */
typedef struct Finding {
    FindingKind kind;
    Severity severity;
    Idiom idiom;
    Blame blame;
    char *message;  ///< One line: "race on shared `count`".
    char *variable; ///< The variable or buffer concerned.
    char *cause;    ///< Why, in plain words.
    VECTOR(Place) places;
    VECTOR(Step) steps;
    uint32_t priority;  ///< Of two tellings the higher is kept, and of two findings it comes first.
    uint64_t instances; ///< How often it happened in the schedule shown.
    uint32_t summed_up; ///< How many findings it stands for, after findings_sum_up(); else 0.
    const char *schedule;  ///< The schedule that shows it; static, or NULL.
    bool is_optimized;     ///< It is the optimised build that shows it.
    uint32_t architecture; ///< Of that build: 80 for sm_80. It is 0 if there is only one.
    char *context;         ///< What was running: "2 blocks of 64 threads".
    char *topic;           ///< If set, it tells findings apart in place of their lines.
    char *token;           ///< Names the execution that shows it, if the search found that.
    /** Steps, places and a cause that may explain it, until findings_tell_tales(); or NULL. */
    struct Finding *tale;
    Telling telling; ///< Of a tale.
} Finding;

typedef VECTOR(Finding) Findings;

/** The name in reports: "shared-race". */
const char *finding_kind_name(FindingKind kind);
bool finding_is_race(FindingKind kind);
/** Copies the strings. */
void finding_add_place(Finding *finding, const char *file, uint32_t line, const char *thread,
                       const char *action);
/** The place that it is named after; NULL if it has none. */
const Place *finding_headline(const Finding *finding);
Place place_copy(const Place *place);
void finding_free(Finding *finding);

// tales.c
/** Leaves the better of the two in `tale`, and frees the other. */
void finding_keep_better_tale(Finding *tale, Finding *other);
/** Gives a copy to an error that is no race, and has neither steps nor a better tale. */
void finding_offer_tale(Finding *finding, const Finding *tale);
void findings_offer_tale(Findings *findings, const Finding *tale);
void finding_drop_tale(Finding *finding);
/** Makes each tale a part of its finding. */
void findings_tell_tales(Findings *findings);

static inline Telling telling_of(const Finding *finding) {
    return finding->tale ? finding->tale->telling : TELLING_NONE;
}

/** Takes over `finding`. One with the same kind, variable and lines as an earlier one joins it. */
void findings_add(Findings *findings, Finding finding);
/** Adds all of `from`, and leaves it empty. */
void findings_merge(Findings *findings, Findings *from);
/** Drops findings that only follow from others, and puts causes before effects. */
void findings_tidy(Findings *findings);
/** Of tidy findings that are too many to read, keeps the first, and sums up the rest of each kind
 * in one that names all their lines. See flood.c. */
void findings_sum_up(Findings *findings);
/** Whether findings_add() would join it to one of them. */
bool findings_have_same(const Findings *findings, const Finding *finding);
bool findings_have_error(const Findings *findings);
void findings_free(Findings *findings);

typedef enum {
    REFUSAL_FEATURE,  ///< An instruction or call that is not simulated.
    REFUSAL_LIMIT,    ///< A limit that is counted, and so is passed on any machine.
    REFUSAL_RESOURCE, ///< The machine's time, memory or disk ran out. Another try may succeed.
} RefusalKind;

/** Why some code cannot be judged. It owns its strings. */
typedef struct {
    char *message; ///< NULL when nothing was refused.
    char *file;    ///< May be NULL.
    uint32_t line;
    RefusalKind kind;
} Refusal;

/** Sets `refusal` unless it is set already. `file` may be NULL. */
void refusal_set(Refusal *refusal, RefusalKind kind, const char *file, uint32_t line,
                 const char *format, ...) PRINTF_LIKE(5, 6);
/** Likewise, for a run that the user has interrupted. */
void refusal_set_interrupted(Refusal *refusal);
/** Likewise, to a copy of `other`, if that is set. */
void refusal_adopt(Refusal *refusal, const Refusal *other);
void refusal_free(Refusal *refusal);

#endif
