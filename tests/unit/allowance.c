/** @file
 * Trials that run side by side never hold more than the limit together, and all get their turn.
 */
#include "judge/allowance.h"

#include <sched.h>
#include <stdatomic.h>

#include "base/parallel.h"
#include "unit.h"

enum { LIMIT = 4000, TRIALS = 200, JOBS = 8, STEP = 100 };

typedef struct {
    MemoryAllowance *allowance;
    uint64_t most_for_one;
    _Atomic uint64_t held;
    atomic_uint excesses;
    atomic_uint ended;
} Ledger;

static void grow(void *context, uint32_t index) {
    Ledger *ledger = context;
    MemoryClaim claim = {0};
    const uint64_t needed = ledger->most_for_one >> index % 4;
    uint64_t own = 0;
    for (; own + STEP <= needed; own += STEP) {
        allowance_claim(ledger->allowance, &claim, own + STEP);
        ledger->excesses += atomic_fetch_add(&ledger->held, STEP) + STEP > LIMIT;
        sched_yield();
    }
    ledger->held -= own;
    allowance_claim(ledger->allowance, &claim, 0);
    ledger->ended++;
}

int main(void) {
    Limits limits = limits_default();
    limits.of[LIMIT_TOTAL_MEMORY] = LIMIT;
    Ledger ledger = {allowance_create(&limits), .most_for_one = limit_for_one_simulator(&limits)};
    run_in_parallel(TRIALS, JOBS, grow, &ledger);
    EXPECT_EQUAL(ledger.excesses, 0);
    EXPECT_EQUAL(ledger.ended, TRIALS);
    allowance_destroy(ledger.allowance);
    return unit_finish();
}
