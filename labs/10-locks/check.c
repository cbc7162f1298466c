/** @file
 * The checker of lab 10. The receipts of a right kernel can be replayed one transfer at a time, in
 * some order, to give the final accounts. No order is prescribed, and nothing is assumed about the
 * lock words.
 */
#include "check/check.h"
#include "../spread.h"

typedef struct {
    int32_t balance;
    uint32_t entries;
} Account;

typedef struct {
    uint32_t from, to;
    int32_t amount;
} Transfer;

typedef struct {
    uint32_t from_entry, to_entry, paid;
} Receipt;

/** Who pays whom. */
typedef enum {
    PATTERN_UPWARD,   ///< From a lower account to a higher one, so no cycle can form.
    PATTERN_DISJOINT, ///< No two transfers share an account.
    PATTERN_RING,     ///< Each account pays the next, and the last pays the first.
    PATTERN_ANY_PAIR,
    PATTERN_WITH_SELF,  ///< Upward, but every third transfer names one account twice.
    PATTERN_AROUND_ONE, ///< The first transfer's accounts are the others' first and second locks.
    PATTERN_TRIOS, ///< Two transfers between the same accounts, and a third from the higher one.
} Pattern;

typedef struct {
    const char *item;
    Pattern pattern;
    uint32_t accounts, transfers, blocks, threads;
} Scenario;

enum {
    /** Every batch but the first meets the lock words as the one before left them. */
    BATCHES = 2,
    UNCONTENDED_ATOMICS = 8,
    MOST_TRANSFERS = 70000,
};

/** Sums of money are small where a student may read them, and elsewhere fill most of an int. */
static int32_t unit_of(const Scenario *scenario) {
    return scenario->pattern == PATTERN_DISJOINT ? 4000001 : 1;
}

static Transfer make_transfer(Random *random, const Scenario *scenario, uint32_t index) {
    const uint32_t accounts = scenario->accounts;
    const uint32_t one = random_below(random, accounts);
    const uint32_t other = (one + 1 + random_below(random, accounts - 1)) % accounts;
    const int32_t amount = random_between(random, 1, 100) * unit_of(scenario);
    switch (scenario->pattern) {
    case PATTERN_UPWARD: return (Transfer){MIN(one, other), MAX(one, other), amount};
    case PATTERN_DISJOINT: return (Transfer){2 * index, 2 * index + 1, amount};
    case PATTERN_RING: return (Transfer){index % accounts, (index + 1) % accounts, amount};
    case PATTERN_WITH_SELF:
        return (Transfer){MIN(one, other), index % 3 ? MAX(one, other) : MIN(one, other), amount};
    case PATTERN_AROUND_ONE:
        return (Transfer){index != 1, (const uint32_t[]){2, 1, 3}[index % 3], amount};
    case PATTERN_TRIOS:
        return (Transfer){index - (index % 3 != 0), index + (index % 3 == 0), amount};
    case PATTERN_ANY_PAIR: break;
    }
    return (Transfer){one, other, amount};
}

/** One batch, being replayed on the host. */
typedef struct {
    Check *check;
    Account *accounts;
    const Transfer *transfers;
    const Receipt *receipts;
    uint32_t account_count, transfer_count;
    /** Each account's statement: `lines[first_line[a] + e]` is 1 + the transfer that is entry `e`
     * of account `a`, or 0. */
    uint32_t *first_line, *lines;
} Ledger;

static bool claim_entry(const Ledger *ledger, uint32_t transfer, uint32_t account, uint32_t entry) {
    const uint32_t length = ledger->first_line[account + 1] - ledger->first_line[account];
    if (!check_that(ledger->check, entry < length,
                    "receipts[%u] names entry %u of account %u, which should have %u entries: the "
                    "receipt was not written, or a transfer ran twice",
                    transfer, entry, account, length))
        return false;
    uint32_t *line = &ledger->lines[ledger->first_line[account] + entry];
    if (!check_that(ledger->check, *line == 0,
                    "transfers %u and %u both became entry %u of account %u, so both were in it "
                    "at once, or one was given up",
                    *line - 1, transfer, entry, account))
        return false;
    *line = transfer + 1;
    return true;
}

static bool write_statements(Ledger *ledger) {
    ledger->first_line = check_scratch(ledger->check, ledger->account_count + 1, sizeof(uint32_t));
    ledger->lines = check_scratch(ledger->check, ledger->transfer_count, 2 * sizeof(uint32_t));
    for (uint32_t i = 0; i < ledger->transfer_count; i++) {
        ledger->first_line[ledger->transfers[i].from + 1]++;
        ledger->first_line[ledger->transfers[i].to + 1]++;
    }
    for (uint32_t account = 0; account < ledger->account_count; account++)
        ledger->first_line[account + 1] += ledger->first_line[account];
    for (uint32_t i = 0; i < ledger->transfer_count; i++)
        if (!claim_entry(ledger, i, ledger->transfers[i].from, ledger->receipts[i].from_entry) ||
            !claim_entry(ledger, i, ledger->transfers[i].to, ledger->receipts[i].to_entry))
            return false;
    return true;
}

/** Whether the transfer is the next entry of both its accounts. */
static bool is_due(const Ledger *ledger, uint32_t index) {
    const Transfer transfer = ledger->transfers[index];
    const Receipt receipt = ledger->receipts[index];
    return receipt.from_entry == ledger->accounts[transfer.from].entries &&
           receipt.to_entry ==
               ledger->accounts[transfer.to].entries + (transfer.from == transfer.to);
}

static bool replay_transfer(const Ledger *ledger, uint32_t index) {
    const Transfer transfer = ledger->transfers[index];
    Account *from = &ledger->accounts[transfer.from];
    Account *to = &ledger->accounts[transfer.to];
    const bool covered = from->balance >= transfer.amount;
    if (!check_that(ledger->check, ledger->receipts[index].paid == covered,
                    "transfer %u asks for %d when account %u holds %d, yet it was %s", index,
                    transfer.amount, transfer.from, from->balance, covered ? "refused" : "paid"))
        return false;
    if (covered) {
        from->balance -= transfer.amount;
        to->balance += transfer.amount;
    }
    from->entries++;
    to->entries++;
    return true;
}

/** Runs every transfer when it falls due. What is left over has a cycle in it. */
static bool replay(const Ledger *ledger) {
    uint32_t *pending =
        check_scratch(ledger->check, ledger->account_count + 2 * (size_t)ledger->transfer_count,
                      sizeof(uint32_t));
    uint32_t pending_count = 0;
    uint32_t replayed = 0;
    for (uint32_t account = 0; account < ledger->account_count; account++)
        pending[pending_count++] = account;
    while (pending_count > 0) {
        const uint32_t account = pending[--pending_count];
        const uint32_t line = ledger->first_line[account] + ledger->accounts[account].entries;
        if (line == ledger->first_line[account + 1]) continue;
        const uint32_t index = ledger->lines[line] - 1;
        if (!is_due(ledger, index)) continue;
        if (!replay_transfer(ledger, index)) return false;
        replayed++;
        pending[pending_count++] = ledger->transfers[index].from;
        pending[pending_count++] = ledger->transfers[index].to;
    }
    return check_that(ledger->check, replayed == ledger->transfer_count,
                      "the receipts fit no one-at-a-time order: a transfer comes before another "
                      "in one account and after it in the next. Hold both accounts at once");
}

static bool judge_accounts(const Ledger *ledger, const Account *found) {
    for (uint32_t i = 0; i < ledger->account_count; i++) {
        const Account wanted = ledger->accounts[i];
        if (!check_that(ledger->check,
                        found[i].balance == wanted.balance && found[i].entries == wanted.entries,
                        "accounts[%u] holds %d after %u entries; the receipts say %d after %u", i,
                        found[i].balance, found[i].entries, wanted.balance, wanted.entries))
            return false;
    }
    return true;
}

static void judge_cost(Check *check, const Scenario *scenario, const Buffer *receipts) {
    if (!check_counts_cost(check)) return;
    const Work *work = check_work(check);
    const uint64_t workers = check_tally(check, receipts)->threads;
    const uint32_t wanted = MIN(scenario->transfers, scenario->blocks * scenario->threads) / 4;
    check_that(check, workers >= wanted,
               "%u thread%s wrote all %u receipts; share the transfers among at least %u",
               (uint32_t)workers, plural(workers), scenario->transfers, wanted);
    if (scenario->pattern != PATTERN_DISJOINT) return;
    const uint64_t hottest = MAX(work->global.hottest_address, work->shared.hottest_address);
    check_that(check, hottest <= UNCONTENDED_ATOMICS,
               "no two transfers share an account, yet one address took %u atomics (at most %d "
               "are allowed): give each account its own lock",
               (uint32_t)hottest, UNCONTENDED_ATOMICS);
}

static bool run_batch(Check *check, const Scenario *scenario, const Buffer *locks) {
    const uint32_t n = scenario->transfers;
    Random *random = check_random(check);
    Account *opening = check_scratch(check, scenario->accounts, sizeof(Account));
    for (uint32_t i = 0; i < scenario->accounts; i++)
        opening[i].balance = random_between(random, 50, 250) * unit_of(scenario);
    Transfer *list = check_scratch(check, n, sizeof(Transfer));
    for (uint32_t i = 0; i < n; i++) list[i] = make_transfer(random, scenario, i);

    Buffer *accounts = check_state(check, "accounts", opening, scenario->accounts, sizeof(Account));
    check_require_order(check, accounts);
    Buffer *transfers = check_input(check, "transfers", list, n, sizeof(Transfer));
    Buffer *receipts = check_output(check, "receipts", n, sizeof(Receipt));
    if (!CHECK_LAUNCH(check, "run_transfers", scenario->blocks, scenario->threads,
                      arg_buffer(accounts), arg_buffer(locks), arg_buffer(transfers),
                      arg_buffer(receipts), arg_u32(n)))
        return false;
    judge_cost(check, scenario, receipts);
    Ledger ledger = {.check = check,
                     .accounts = opening,
                     .transfers = list,
                     .receipts = check_read(check, receipts),
                     .account_count = scenario->accounts,
                     .transfer_count = n};
    return write_statements(&ledger) && replay(&ledger) &&
           judge_accounts(&ledger, check_read(check, accounts));
}

static void run_scenario(Check *check, const Scenario *scenario) {
    check_case(check, scenario->item, "%u transfer%s among %u accounts, %u block%s of %u thread%s",
               scenario->transfers, plural(scenario->transfers), scenario->accounts,
               scenario->blocks, plural(scenario->blocks), scenario->threads,
               plural(scenario->threads));
    const Buffer *locks = check_state(check, "locks", NULL, scenario->accounts, sizeof(uint32_t));
    for (int batch = 0; batch < (scenario->transfers == MOST_TRANSFERS ? 1 : BATCHES); batch++)
        if (!run_batch(check, scenario, locks)) return;
}

static const Scenario simulator_scenarios[] = {
    // item, pattern, accounts, transfers, blocks, threads
    {"hand-over", PATTERN_UPWARD, 2, 2, 2, 1},
    {"hand-over", PATTERN_UPWARD, 4, 24, 1, 32},
    {"hand-over", PATTERN_UPWARD, 24, 150, 3, 20},
    {"lock-per-account", PATTERN_DISJOINT, 512, 256, 16, 16},
    {"lock-per-account", PATTERN_DISJOINT, 600, 300, 1, 1024},
    {"no-deadlock", PATTERN_RING, 2, 2, 1, 2},
    {"no-deadlock", PATTERN_RING, 3, 12, 2, 3},
    {"no-deadlock", PATTERN_ANY_PAIR, 32, 150, 2, 40},
    {"same-account", PATTERN_WITH_SELF, 2, 1, 1, 1},
    {"same-account", PATTERN_WITH_SELF, 6, 48, 2, 12},
    {0},
};

static const Scenario gpu_scenarios[] = {
    {"hand-over", PATTERN_UPWARD, 1000, 50000, 40, 100},
    {"lock-per-account", PATTERN_DISJOINT, 200000, 100000, 40, 256},
    {"no-deadlock", PATTERN_RING, 2, 1000, 4, 32},
    {"no-deadlock", PATTERN_ANY_PAIR, 4096, 100000, 40, 256},
    {"same-account", PATTERN_WITH_SELF, 1000, 50000, 40, 100},
    {0},
};

static void run(Check *check) {
    const Scenario *scenario = check_on_gpu(check) ? gpu_scenarios : simulator_scenarios;
    for (; scenario->item; scenario++) run_scenario(check, scenario);
    // One lock is taken more often than 16 bits can count.
    while (check_under(check, "hand-over", HARDSHIP_SIZE))
        run_scenario(check, &(Scenario){"hand-over", PATTERN_UPWARD, 2, MOST_TRANSFERS, 1, 1});
    while (check_under(check, "hand-over", HARDSHIP_CROWD))
        run_scenario(check, &(Scenario){"hand-over", PATTERN_TRIOS, MOST_TRANSFERS + 1,
                                        MOST_TRANSFERS, 2122, 33});
    while (check_under(check, "hand-over", HARDSHIP_PAUSES))
        run_scenario(check, &(Scenario){"hand-over", PATTERN_AROUND_ONE, 4, 3, 3, 1});
    while (check_under(check, "lock-per-account", HARDSHIP_SIZE))
        run_scenario(check, &(Scenario){"lock-per-account", PATTERN_DISJOINT, 2 * MOST_TRANSFERS,
                                        MOST_TRANSFERS, 2200, 32});
}

static void search(Check *check) {
    run_scenario(check, &(Scenario){"no-deadlock", PATTERN_RING, 2, 2, 1, 2});
    run_scenario(check, &(Scenario){"hand-over", PATTERN_UPWARD, 2, 2, 2, 1});
}

static const char *const kernels[] = {
    "run_transfers(Account *accounts, unsigned *locks, const Transfer *transfers, "
    "Receipt *receipts, unsigned n)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "hand-over",
     .points = 4,
     .summary = "each holder of an account sees what the one before wrote"},
    {.name = "lock-per-account",
     .points = 1,
     .summary = "transfers that share no account share no lock",
     .needs = "hand-over"},
    {.name = "no-deadlock",
     .points = 3,
     .summary = "transfers that form a cycle finish",
     .needs = "hand-over lock-per-account"},
    {.name = "same-account",
     .points = 2,
     .summary = "a transfer from an account to itself finishes",
     .needs = "hand-over lock-per-account"},
    {0},
};

DEFINE_LAB(.title = "Locks", .kernels = kernels, .rubric = rubric,
           .forbidden_idioms = IDIOM_CAS_GUESS | IDIOM_VOLATILE_FLAG | IDIOM_VOLATILE_DATA,
           .run = run, .search = search, .benchmark = LAB_BENCHMARK);
