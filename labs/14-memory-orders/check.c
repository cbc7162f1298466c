/** @file
 * The checker of lab 14. Every access is atomic, so no race gives a fault away: only a forbidden
 * outcome does, under stale values or on a card. Strength is judged by the orders that ran.
 */
#include "check/check.h"
#include "../spread.h"

#define LEAN "no-stronger"

typedef struct {
    uint32_t flag, letter;
} Look;

typedef struct {
    uint32_t blocks, threads;
} Grid;

/** A kernel that hands letters over. */
typedef struct {
    const char *kernel, *item;
    bool is_within_block; ///< A block has one sender and many readers. Otherwise they are pairs.
} Post;

/** How often the forbidden outcome came. */
typedef struct {
    uint64_t forbidden, tries;
} Outcomes;

static const Post mail = {"mail", "mailbox", false};
static const Post bulletin = {"bulletin", "bulletin", true};

enum { OLD_LETTERS = 50 }; ///< Old letters are below this, and new ones are not.

static uint64_t accesses_to(Check *check, const Buffer *buffer) {
    const Tally *tally = check_tally(check, buffer);
    return tally->loads + tally->stores + tally->atomics;
}

/** Waiting, or reading what the other thread knows, would avoid the question of order. */
static void judge_accesses(Check *check, const Buffer *buffer, const char *name, uint64_t limit) {
    check_that(check, accesses_to(check, buffer) <= limit,
               "the kernel made %" PRIu64 " accesses to `%s`, and the starter makes %" PRIu64
               ": change only orders, scopes and fences",
               accesses_to(check, buffer), name, limit);
}

static void judge_scope(Check *check, const char *kernel, Scope needed) {
    static const char *const names[SCOPE_COUNT] = {"", "block", "device", "system"};
    for (Scope scope = needed + 1; scope < SCOPE_COUNT; scope++) {
        const Occurrences uses = check_work(check)->orders.by_scope[scope];
        check_item(check, LEAN, uses.line, !uses.count,
                   "`%s` uses %s scope, which is wider than its threads need", kernel,
                   names[scope]);
    }
}

static void judge_hand_over(Check *check, const Post *post, uint32_t senders, uint32_t readers) {
    const Orders *orders = &check_work(check)->orders;
    judge_scope(check, post->kernel, post->is_within_block ? SCOPE_BLOCK : SCOPE_DEVICE);
    check_item(check, LEAN, orders->sequential_fences.line, !orders->sequential_fences.count,
               "`%s` uses sequential consistency, which a hand-over does not need; "
               "__threadfence() and a call that names no order both ask for it",
               post->kernel);
    check_item(check, LEAN, orders->releases.line, orders->releases.count <= senders,
               "`%s` makes %" PRIu64 " releases for %u letter%s, and one for each letter is enough",
               post->kernel, orders->releases.count, senders, plural(senders));
    check_item(check, LEAN, orders->acquires.line, orders->acquires.count <= readers,
               "`%s` makes %" PRIu64 " acquires for %u reader%s, and one for each reader is enough",
               post->kernel, orders->acquires.count, readers, plural(readers));
    const uint64_t all = orders->acquires.count + orders->releases.count + orders->fences.count;
    check_item(check, LEAN, orders->fences.line, all <= senders + readers,
               "`%s` makes %" PRIu64 " releases, acquires and fences for %u threads, and one for "
               "each thread is enough",
               post->kernel, all, senders + readers);
}

/** The mailboxes of one case. In a bulletin, a sender has a flag and a look too, both unused. */
typedef struct {
    const Post *post;
    Grid grid;
    uint32_t letter_count, flag_count;
    uint32_t *texts;
    const Buffer *letters, *flags;
} Mailboxes;

static bool has_reader(const Mailboxes *boxes, uint32_t flag) {
    return !boxes->post->is_within_block || flag % boxes->grid.threads != 0;
}

static void judge_meetings(Check *check) {
    check_that(check, !check_work(check)->barriers && !check_work(check)->warp_operations,
               "the threads meet at a barrier or a warp operation, but nobody may wait");
}

static void judge_post_cost(Check *check, const Mailboxes *boxes, const Buffer *texts) {
    if (!check_counts_cost(check)) return;
    const uint32_t senders = boxes->letter_count;
    const uint32_t readers = boxes->grid.blocks * boxes->grid.threads - senders;
    judge_accesses(check, boxes->flags, "flags", 2 * (uint64_t)readers);
    judge_accesses(check, boxes->letters, "letters", senders + readers);
    judge_accesses(check, texts, "texts", senders);
    check_that(check, check_tally(check, boxes->flags)->threads == senders + readers,
               "some threads neither raise a flag nor look at one: keep each thread's job");
    judge_meetings(check);
    judge_hand_over(check, boxes->post, senders, readers);
}

static void judge_look(Check *check, uint32_t index, Look look, uint32_t text, bool was_up) {
    check_that(check, look.flag == 1 || (look.flag == 0 && !was_up), "looks[%u].flag is %u, but %s",
               index, look.flag,
               was_up ? "that flag was up before the launch" : "a flag holds 0 or 1");
    if (look.flag == 1 && !check_on_gpu(check))
        check_that(check, look.letter == text,
                   "looks[%u]: the flag is up, but the letter is %u and the new one is %u", index,
                   look.letter, text);
}

/** One launch. `were_up` says that an earlier one has delivered the same letters. */
static bool deliver(Check *check, const Mailboxes *boxes, bool were_up, Outcomes *outcomes) {
    const Buffer *texts =
        check_input(check, "texts", boxes->texts, boxes->letter_count, sizeof(uint32_t));
    const Buffer *looks = check_output(check, "looks", boxes->flag_count, sizeof(Look));
    if (!CHECK_LAUNCH(check, boxes->post->kernel, boxes->grid.blocks, boxes->grid.threads,
                      arg_buffer(boxes->letters), arg_buffer(boxes->flags), arg_buffer(texts),
                      arg_buffer(looks)))
        return false;
    const Look *seen = check_read(check, looks);
    const uint32_t *flags = check_read(check, boxes->flags);
    const uint32_t *letters = check_read(check, boxes->letters);
    for (uint32_t i = 0; i < boxes->flag_count; i++) {
        if (!has_reader(boxes, i)) continue;
        const uint32_t letter = boxes->post->is_within_block ? i / boxes->grid.threads : i;
        const uint32_t text = boxes->texts[letter];
        check_that(check, flags[i] == 1 && letters[letter] == text,
                   "at the end flags[%u] should be 1 and letters[%u] should be %u, but they are %u "
                   "and %u",
                   i, letter, text, flags[i], letters[letter]);
        judge_look(check, i, seen[i], text, were_up);
        outcomes->forbidden += seen[i].flag == 1 && seen[i].letter != text;
        outcomes->tries++;
    }
    judge_post_cost(check, boxes, texts);
    return true;
}

static void run_post(Check *check, const Post *post, Grid grid, uint32_t launches,
                     Outcomes *outcomes) {
    check_case(check, post->item, "`%s` in %u block%s of %u thread%s", post->kernel, grid.blocks,
               plural(grid.blocks), grid.threads, plural(grid.threads));
    const uint32_t threads = grid.blocks * grid.threads;
    Mailboxes boxes = {post, grid,
                       .letter_count = post->is_within_block ? grid.blocks : threads / 2,
                       .flag_count = post->is_within_block ? threads : threads / 2};
    uint32_t *old = check_scratch(check, boxes.letter_count, sizeof(uint32_t));
    boxes.texts = check_scratch(check, boxes.letter_count, sizeof(uint32_t));
    // Small numbers where a student may read them, and elsewhere ones that fill the word.
    const uint32_t range = threads <= 4 ? OLD_LETTERS : UINT32_MAX - OLD_LETTERS;
    for (uint32_t i = 0; i < boxes.letter_count; i++) {
        old[i] = random_below(check_random(check), OLD_LETTERS);
        boxes.texts[i] = OLD_LETTERS + random_below(check_random(check), range);
    }
    boxes.letters = check_state(check, "letters", old, boxes.letter_count, sizeof(uint32_t));
    boxes.flags = check_state(check, "flags", NULL, boxes.flag_count, sizeof(uint32_t));
    for (uint32_t launch = 0; launch < launches; launch++)
        if (!deliver(check, &boxes, launch > 0, outcomes)) return;
}

static void judge_door_cost(Check *check, const Buffer *const flags[2], const Buffer *wishes,
                            uint32_t threads, uint32_t wishers) {
    if (!check_counts_cost(check)) return;
    judge_accesses(check, flags[0], "left", wishers);
    judge_accesses(check, flags[1], "right", wishers);
    judge_accesses(check, wishes, "wishes", threads);
    judge_meetings(check);
    judge_scope(check, "door", SCOPE_DEVICE);
    // Two sequentially consistent accesses are the usual answer, and each brings a fence.
    const Occurrences fences = check_work(check)->orders.fences;
    check_item(check, LEAN, fences.line, fences.count <= 2 * (uint64_t)wishers,
               "`door` makes %" PRIu64 " fences for %u threads, and the limit is two for each; a "
               "sequentially consistent access counts as one",
               fences.count, wishers);
}

static void judge_pair(Check *check, uint32_t pair, const uint32_t *wishes, const uint32_t *entered,
                       const uint32_t raised[2]) {
    for (uint32_t side = 0; side < 2; side++) {
        const char *name = side ? "right" : "left";
        check_that(check, raised[side] == wishes[side],
                   "%s[%u] ends as %u, but its thread %s to go in", name, pair, raised[side],
                   wishes[side] ? "wishes" : "does not wish");
        if (wishes[0] && wishes[1]) continue;
        check_that(check, entered[side] == wishes[side],
                   "entered[%u] is %u, but the %s thread of pair %u %s to go in", 2 * pair + side,
                   entered[side], name, pair, wishes[side] ? "alone wishes" : "does not wish");
    }
    if (!check_on_gpu(check))
        check_that(check, !entered[0] || !entered[1],
                   "both threads of pair %u went in: each saw the other's flag down", pair);
}

/** In every `mixed_every`th pair, unless that is 0, the wishes are left to chance. */
static void run_door(Check *check, Grid grid, uint32_t mixed_every, Outcomes *outcomes) {
    check_case(check, "door", "`door` in %u blocks of %u thread%s", grid.blocks, grid.threads,
               plural(grid.threads));
    const uint32_t threads = grid.blocks * grid.threads, pairs = threads / 2;
    uint32_t *wished = check_scratch(check, threads, sizeof(uint32_t));
    uint32_t wishers = 0;
    for (uint32_t i = 0; i < threads; i++) {
        const bool is_mixed = mixed_every && i / 2 % mixed_every == 0;
        wished[i] = !is_mixed || random_below(check_random(check), 2);
        wishers += wished[i];
    }
    const Buffer *const flags[2] = {check_state(check, "left", NULL, pairs, sizeof(uint32_t)),
                                    check_state(check, "right", NULL, pairs, sizeof(uint32_t))};
    const Buffer *wishes = check_input(check, "wishes", wished, threads, sizeof(uint32_t));
    const Buffer *entered = check_state(check, "entered", NULL, threads, sizeof(uint32_t));
    if (!CHECK_LAUNCH(check, "door", grid.blocks, grid.threads, arg_buffer(flags[0]),
                      arg_buffer(flags[1]), arg_buffer(wishes), arg_buffer(entered)))
        return;
    const uint32_t *left = check_read(check, flags[0]), *right = check_read(check, flags[1]);
    const uint32_t *went_in = check_read(check, entered);
    for (uint32_t pair = 0; pair < pairs; pair++) {
        const size_t first = 2 * (size_t)pair;
        judge_pair(check, pair, &wished[first], &went_in[first],
                   (const uint32_t[]){left[pair], right[pair]});
        outcomes->forbidden += went_in[first] && went_in[first + 1];
        outcomes->tries++;
    }
    judge_door_cost(check, flags, wishes, threads, wishers);
}

/** A card shows a forbidden outcome rarely, so it gets many tries, and they are counted. */
static void count_on_card(Check *check) {
    enum { LAUNCHES = 100 };
    const Grid grid = {1024, 256};
    Outcomes counts[3] = {{0}};
    for (uint32_t i = 0; i < LAUNCHES; i++) {
        run_post(check, &mail, grid, 1, &counts[0]);
        run_post(check, &bulletin, (Grid){2048, 64}, 1, &counts[1]);
        run_door(check, grid, 0, &counts[2]);
    }
    const char *const items[] = {mail.item, bulletin.item, "door"};
    for (size_t i = 0; i < COUNT_OF(items); i++)
        check_item(check, items[i], 0, !counts[i].forbidden,
                   "an old letter in %" PRIu64 " of %" PRIu64 " looks in `mail`, and in %" PRIu64
                   " of %" PRIu64 " in `bulletin`; both threads in at %" PRIu64 " of %" PRIu64
                   " doors",
                   counts[0].forbidden, counts[0].tries, counts[1].forbidden, counts[1].tries,
                   counts[2].forbidden, counts[2].tries);
}

static void run(Check *check) {
    if (check_on_gpu(check)) {
        count_on_card(check);
        return;
    }
    Outcomes unused = {0};
    run_post(check, &mail, (Grid){2, 1}, 2, &unused);
    run_post(check, &mail, (Grid){4, 33}, 2, &unused);
    run_post(check, &bulletin, (Grid){1, 3}, 2, &unused);
    run_post(check, &bulletin, (Grid){3, 40}, 2, &unused);
    run_door(check, (Grid){2, 1}, 0, &unused);
    run_door(check, (Grid){4, 50}, 2, &unused);
    while (check_under(check, mail.item, HARDSHIP_SIZE))
        run_post(check, &mail, (Grid){44, 100}, 1, &unused);
    while (check_under(check, bulletin.item, HARDSHIP_SIZE)) {
        run_post(check, &bulletin, (Grid){2200, 2}, 1, &unused);
        run_post(check, &bulletin, (Grid){1, 1024}, 1, &unused);
    }
    // Such cases run forward and backward by turns, so each side gets to come second.
    for (uint32_t turn = 0; turn < 2; turn++)
        while (check_under(check, "door", HARDSHIP_SIZE))
            run_door(check, (Grid){44, 100}, 2, &unused);
}

static void search(Check *check) {
    Outcomes unused = {0};
    run_post(check, &mail, (Grid){2, 1}, 1, &unused);
    run_post(check, &bulletin, (Grid){1, 3}, 1, &unused);
    run_door(check, (Grid){2, 1}, 0, &unused);
}

static const char *const kernels[] = {
    "mail(unsigned *letters, unsigned *flags, const unsigned *texts, Look *looks)",
    "bulletin(unsigned *letters, unsigned *flags, const unsigned *texts, Look *looks)",
    "door(unsigned *left, unsigned *right, const unsigned *wishes, unsigned *entered)",
    NULL,
};

static const RubricItem rubric[] = {
    {.name = "mailbox", .points = 2, .summary = "a raised flag means a new letter, between blocks"},
    {.name = "bulletin", .points = 2, .summary = "and for every reader within a block"},
    {.name = "door", .points = 3, .summary = "the two threads of a pair never both go in"},
    {.name = LEAN,
     .points = 3,
     .summary = "no order or scope is stronger than needed",
     .needs = "mailbox bulletin door"},
    {0},
};

DEFINE_LAB(.title = "Memory orders", .kernels = kernels, .rubric = rubric,
           .forbidden_idioms = IDIOM_VOLATILE_FLAG | IDIOM_VOLATILE_DATA, .run = run,
           .search = search);
