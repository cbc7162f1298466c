/** @file
 * What the parts of the search share. Private.
 */
#ifndef SIM_SEARCH_EXPLORER_H
#define SIM_SEARCH_EXPLORER_H

#include "base/map.h"
#include "sim/sched/director.h"
#include "sim/search.h"

// contest.c
/** An atomic or volatile access to a cell, or one side of a race. */
typedef struct {
    uint64_t thread;
    uint32_t cell;
    bool changes;
} Touch;

/** The strong accesses that one execution has made to a cell. */
typedef struct {
    uint64_t first_thread;
    uint32_t watch_bit; ///< 0 if there was none.
    uint8_t operation;  ///< The one that they all commute by; else ATOMIC_OPERATION_COUNT.
    bool has_other_thread;
    bool has_change;
    bool has_extra;
} CellUse;

/** Two threads whose order can matter. */
typedef struct {
    uint64_t threads[2];
} Clash;

/** Which threads compete for which variables, in one execution. */
typedef struct {
    bool counts_commuting; ///< Sums count too, though their order cannot matter.
    bool keeps_touches;
    VECTOR(CellUse) cells; ///< By `WeakCell.number`.
    VECTOR(Touch) touches;
    VECTOR(Clash) races;
    uint64_t *roles; ///< With `keeps_touches`: for each thread, the sites that it has run, hashed.
    uint32_t raced;  ///< Watch bits.
    bool has_extra;  ///< A thread outside the cast is in a race, or some cell was not followed.
} Contest;

void contest_restart(Contest *contest);
void contest_see(Contest *contest, const Intent *intent, const Access *access);
void contest_see_race(Contest *contest, const Access *access, Record earlier);
bool is_contested(const Contest *contest, uint32_t cell);
/** The watch bits of the contested variables. Sets `has_extra` if an extra competes for one. */
uint32_t contest_variables(Contest *contest);
void contest_free(Contest *contest);

// casts.c
typedef struct {
    VECTOR(Stage) stages;
    uint32_t novel_count; ///< The first so many each have a kind of cast that no earlier one has.
    bool is_whole;        ///< The only stage has every thread that competes.
} Casting;

Casting cast_stages(const Contest *contest, uint32_t block_threads, uint64_t thread_count,
                    uint32_t most_members);

// liveness.c
typedef struct {
    uint64_t **by_function; ///< For each instruction, a set of slots; made when first needed.
    uint32_t count;
} Liveness;

/** Equal for a thread that will do the same from here on, if it sees the same. */
uint64_t live_state_hash(Liveness *liveness, const PtxModule *module, const Thread *thread);
void liveness_free(Liveness *liveness);

// search.c
typedef struct {
    const Sim *lender;
    SimLaunch launch;
    SearchOptions options;
    uint64_t instruction_limit; ///< For one execution.
    Survey survey;
    Map endings; ///< From a digest to its place in the survey, from 1.
    Contest contest;
    Liveness liveness;
    bool has_stale_fault; ///< It goes on only to see if there is one that needs no stale read.
    bool is_over;         ///< A fault has been found, or an execution runs away.
} Search;

/** A borrowed simulator that has run the launch along the route. */
Sim *search_execute(Search *search, const Route *route, Director *director, LaunchEnd *end);
/** Adds what the simulator has ended with to the survey, and gives its digest. */
uint64_t search_note_ending(Search *search, Sim *sim, LaunchEnd end, const Ending *way);

// explore.c
typedef struct Play Play;

typedef struct {
    uint64_t work_limit; ///< It stops once the survey's work has reached this.
    uint32_t most_cost;  ///< In switches and stale reads.
    Play *play;          ///< May be NULL.
} Bounds;

/** Runs the executions of one stage, the simplest first. It may add to `stage->watched`. */
Coverage explore(Search *search, Stage *stage, const Bounds *bounds);

// play.c
typedef struct {
    const WeakCell *cell;
    Region region;
    uint64_t offset;
    const Site *site;
} SeenCell;

struct Play {
    Game *game;
    Map states;                 ///< From a key to its place in the game, from 1.
    Map arrivals;               ///< Likewise, from the key of a move.
    Map spins;                  ///< The keys of the moves that only go round a loop.
    VECTOR(uint64_t) move_keys; ///< Of all states' moves, one after another.
    VECTOR(SeenCell) cells;     ///< Those that players have touched in this execution.
};

/** Notes the state that the launch is in, and gives its place. No `crossing` once it has ended. */
uint32_t play_state(Play *play, Sim *sim, const Crossing *crossing);
void play_notice_cells(Play *play, const Crossing *crossing);
bool play_is_full(const Play *play);
/** Joins the moves to their states, and frees all but the game. */
void play_finish(Play *play);

/** What the key will be just after that member's step. */
static inline uint64_t key_after(Sim *sim, const Intent *intent, uint32_t lag) {
    return sim->run.weak.key +
           (intent->region ? access_key(sim, intent, lag) : fence_key(sim, intent->thread));
}

#endif
