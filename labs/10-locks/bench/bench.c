/** @file
 * The benchmark of lab 10: the same threads settle transfers among more and more accounts.
 */
#include <stdlib.h>
#include <string.h>

#include "bench/bench.h"

enum { BLOCKS = 128, THREADS = 128 };
/** Contended runs are slow, so they get fewer transfers; never fewer than one for each thread. */
enum { FEWEST_TRANSFERS = BLOCKS * THREADS, MOST_TRANSFERS = 1 << 21, TRANSFERS_PER_ACCOUNT = 16 };
enum { FEWEST_ACCOUNTS = 16, MOST_ACCOUNTS = 1 << 22, OPENING_BALANCE = 200 };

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

typedef struct {
    void *accounts, *locks, *transfers, *receipts; ///< On the card.
    Account *opening;
    Transfer *list;
    uint32_t account_count, n;
} Bank;

static void reset(Bench *bench, void *context) {
    const Bank *bank = context;
    bench_upload(bench, bank->accounts, bank->opening, bank->account_count * sizeof(Account));
    bench_fill(bench, bank->locks, 0, bank->account_count * sizeof(uint32_t));
    bench_fill(bench, bank->receipts, BENCH_POISON, bank->n * sizeof(Receipt));
}

static void run(Bench *bench, void *context) {
    Bank *bank = context;
    BENCH_LAUNCH(bench, "run_transfers", BLOCKS, THREADS, &bank->accounts, &bank->locks,
                 &bank->transfers, &bank->receipts, &bank->n);
}

/** Undoes every receipt, which must leave the opening balances. It does not ask for a one-at-a-time
 * order, as the checker does: the lock-free version has none. */
static bool verify(Bench *bench, void *context) {
    const Bank *bank = context;
    Account *accounts = allocate(bank->account_count, sizeof(Account));
    Receipt *receipts = allocate(bank->n, sizeof(Receipt));
    bench_download(bench, accounts, bank->accounts, bank->account_count * sizeof(Account));
    bench_download(bench, receipts, bank->receipts, bank->n * sizeof(Receipt));
    bool right = true;
    for (uint32_t i = 0; i < bank->account_count; i++) right &= accounts[i].balance >= 0;
    for (uint32_t i = 0; right && i < bank->n; i++) {
        const Transfer transfer = bank->list[i];
        const int32_t moved = receipts[i].paid ? transfer.amount : 0;
        accounts[transfer.from].balance += moved;
        accounts[transfer.from].entries--;
        accounts[transfer.to].balance -= moved;
        accounts[transfer.to].entries--;
        right = receipts[i].paid <= 1;
    }
    right &= memcmp(accounts, bank->opening, bank->account_count * sizeof(Account)) == 0;
    free(accounts);
    free(receipts);
    return right;
}

static void make_transfers(Bench *bench, Bank *bank, uint32_t accounts) {
    Random *random = bench_random(bench);
    bank->account_count = accounts;
    bank->n = MIN(MAX(accounts * TRANSFERS_PER_ACCOUNT, FEWEST_TRANSFERS), MOST_TRANSFERS);
    for (uint32_t i = 0; i < bank->n; i++) {
        const uint32_t from = random_below(random, accounts);
        const uint32_t to = (from + 1 + random_below(random, accounts - 1)) % accounts;
        bank->list[i] = (Transfer){from, to, random_between(random, 1, 100)};
    }
    bench_upload(bench, bank->transfers, bank->list, bank->n * sizeof(Transfer));
}

void bench_run(Bench *bench) {
    Bank bank = {.accounts = bench_allocate(bench, MOST_ACCOUNTS * sizeof(Account)),
                 .locks = bench_allocate(bench, MOST_ACCOUNTS * sizeof(uint32_t)),
                 .transfers = bench_allocate(bench, MOST_TRANSFERS * sizeof(Transfer)),
                 .receipts = bench_allocate(bench, MOST_TRANSFERS * sizeof(Receipt)),
                 .opening = allocate(MOST_ACCOUNTS, sizeof(Account)),
                 .list = allocate(MOST_TRANSFERS, sizeof(Transfer))};
    for (uint32_t i = 0; i < MOST_ACCOUNTS; i++) bank.opening[i].balance = OPENING_BALANCE;
    const BenchJob job = {reset, run, verify, &bank};

    bench_chart(bench, (Chart){.name = "locks",
                               .title = "Lab 10: transfers by 16,384 threads",
                               .kind = CHART_LOG_CURVE,
                               .parameter = "accounts",
                               .unit = "million transfers/s"});
    for (uint32_t accounts = FEWEST_ACCOUNTS; accounts <= MOST_ACCOUNTS; accounts *= 8) {
        make_transfers(bench, &bank, accounts);
        bench_point(bench, accounts, bank.n / 1e6);
        bench_measure(bench, "no_pause", "no back-off", &job);
        bench_measure(bench, VERSION_YOURS, NULL, &job);
        bench_measure(bench, VERSION_SOLUTION, NULL, &job);
        bench_measure(bench, "lock_free", "lock-free", &job);
        bank.n = FEWEST_TRANSFERS;
        bench_point(bench, accounts, bank.n / 1e6);
        bench_measure(bench, VERSION_NAIVE, NULL, &job);
    }
    free(bank.opening);
    free(bank.list);
}
