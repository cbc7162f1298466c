#include "judge/allowance.h"

#include <pthread.h>
#include <stdlib.h>

struct MemoryAllowance {
    pthread_mutex_t lock;
    pthread_cond_t has_changed;
    const MemoryClaim *large; ///< NULL while there is none.
    uint64_t room;            ///< What the others have left.
};

MemoryAllowance *allowance_create(const Limits *limits) {
    MemoryAllowance *allowance = allocate(1, sizeof *allowance);
    pthread_mutex_init(&allowance->lock, NULL);
    pthread_cond_init(&allowance->has_changed, NULL);
    allowance->room = limits->of[LIMIT_TOTAL_MEMORY] - limit_for_one_simulator(limits);
    return allowance;
}

void allowance_destroy(MemoryAllowance *allowance) {
    pthread_cond_destroy(&allowance->has_changed);
    pthread_mutex_destroy(&allowance->lock);
    free(allowance);
}

void allowance_claim(MemoryAllowance *allowance, MemoryClaim *claim, uint64_t bytes) {
    pthread_mutex_lock(&allowance->lock);
    if (allowance->large != claim) {
        while (allowance->large && bytes > allowance->room + claim->bytes)
            pthread_cond_wait(&allowance->has_changed, &allowance->lock);
        allowance->room += claim->bytes;
        if (bytes > allowance->room)
            allowance->large = claim;
        else
            allowance->room -= bytes;
    } else if (!bytes) {
        allowance->large = NULL;
    }
    claim->bytes = bytes;
    pthread_cond_broadcast(&allowance->has_changed);
    pthread_mutex_unlock(&allowance->lock);
}
