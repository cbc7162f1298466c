/** @file
 * A model of a card's queues, for the estimate of time. See card.c. Private.
 */
#ifndef SIM_TIMING_CARD_H
#define SIM_TIMING_CARD_H

#include "sim/count/count.h"
#include "sim/timing/cache.h"
#include "sim/timing/rates.h"

/** Something that serves one request at a time. Times are in nanoseconds from the launch's start.
 */
typedef struct {
    double free_at;
    double busy;
} WorkQueue;

typedef enum { PIPE_ISSUE, PIPE_INTEGER, PIPE_DOUBLE, PIPE_SPECIAL, PIPE_COUNT } ArithmeticPipe;

typedef struct {
    WorkQueue pipes[PIPE_COUNT];
    WorkQueue wavefronts;
    LineCache cache;
} Multiprocessor;

enum { WORD_PLACES = 1 << 14 };

struct CardModel {
    double clock; ///< No warp is behind it.
    double end;
    bool is_rough;
    /** The modelled multiprocessors get this small a part of all that the card's share. */
    double slowdown;
    double speedup; ///< They do the work of so many times their number.
    double warps;
    uint32_t multiprocessor_count;
    Multiprocessor multiprocessors[PROFILED_MULTIPROCESSORS];
    WorkQueue memory, cache_traffic, block_starts;
    WorkQueue parts[L2_PARTS];
    uint64_t latest_sector[L2_PARTS];
    LineCache cache;
    double word_written_at[WORD_PLACES]; ///< By a CAS loop in shared memory; a hash table.
};

/** Joins the queue now, and gives the time at which the work is done. */
static inline double queue_for(const CardModel *card, WorkQueue *queue, double work) {
    queue->busy += work;
    return queue->free_at = MAX(queue->free_at, card->clock) + work;
}

/** Likewise, for what the whole card shares. The slowdown holds up those behind, not this one. */
static inline double queue_on_card(const CardModel *card, WorkQueue *queue, double work) {
    return queue_for(card, queue, work * card->slowdown) - work * (card->slowdown - 1);
}

// card.c
/** Empties the queues for the launch that is set up. `is_rough` if no warp will keep time. */
CardModel *card_begin_launch(Sim *sim, bool is_rough);
/** How many of its blocks one multiprocessor holds. */
uint32_t resident_blocks_each(const Sim *sim);
Estimate estimate_launch(const Sim *sim);
void card_free(CardModel *card);

// requests.c: each gives the time of the answer, and adds to what each resource has been `busy`.
double time_shared_request(Sim *sim, const WarpAccess *access, const WarpRequest *request,
                           double *busy);
double time_global_request(Sim *sim, const WarpAccess *access, const WarpRequest *request,
                           double *busy);

#endif
