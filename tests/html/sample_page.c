/** @file
 * `sample-page KIND SOURCE [WORD]` prints the page of a made-up result, whose right reading is
 * known. WORD stands wherever the user's own names would.
 */
#include <stdio.h>
#include <stdlib.h>

#include "report/report.h"

/** Three threads take SIDE - 1 steps each, in any order: SIDE^3 states, in order of the last's
 * steps. */
enum { SIDE = 15 };

static const char *number_text(Game *game, uint32_t number, int width) {
    return arena_take(&game->arena, format_string("%0*u", width, number));
}

static void add_lattice(Game *game, const char *word, Fate fate, int value_width) {
    game->player_count = 3;
    for (uint32_t index = 0; index < SIDE * SIDE * SIDE; index++) {
        GameState state = {0};
        for (uint32_t player = 0, stride = 1; player < 3; player++, stride *= SIDE) {
            const uint32_t done = index / stride % SIDE;
            Stance *stance = &state.stances[player];
            stance->posture = done == SIDE - 1 ? STANDS_ENDED : STANDS_READY;
            if (stance->posture == STANDS_ENDED) continue;
            stance->line = done + 1;
            PUSH(stance->variables, (NamedValue){word, number_text(game, done, 0)});
            PUSH(state.moves, (Move){player, "store", word, "0", "1", .to = index + stride});
        }
        PUSH(state.memory, (NamedValue){word, number_text(game, index, value_width)});
        state.fate = state.moves.count ? FATE_OPEN : fate;
        state.message = state.fate >= FATE_RACED ? word : NULL;
        PUSH(game->states, state);
    }
}

/** Three ways win: one stale step; A, B, A; and the longer B, B, B, B, which alone has neither a
 * stale value nor a switch. A can also spin, in one step or in two. */
static void add_choice(Game *game, const char *word) {
    enum { START, A_1, A_B, B_1, B_2, B_3, LAP, RIGHT, BROKEN, STATE_COUNT };
    static const struct {
        uint32_t from, player, to;
        bool is_stale, spins;
    } edges[] = {{START, 0, A_1, false, false}, {START, 0, BROKEN, true, false},
                 {START, 1, B_1, false, false}, {A_1, 0, RIGHT, false, false},
                 {A_1, 1, A_B, false, false},   {A_B, 0, BROKEN, false, false},
                 {B_1, 0, B_1, false, true},    {B_1, 1, B_2, false, false},
                 {B_2, 0, LAP, false, false},   {LAP, 0, B_2, false, true},
                 {B_2, 1, B_3, false, false},   {B_3, 1, BROKEN, false, false}};
    game->player_count = 2;
    for (uint32_t i = 0; i < STATE_COUNT; i++) {
        PUSH(game->states, (GameState){.stances = {{.line = i + 1}, {.line = i + 2}}});
        PUSH(LAST(game->states).memory, (NamedValue){word, "1"});
    }
    GameState *const states = game->states.items;
    states[A_B].stances[1].posture = STANDS_AT_BARRIER;
    states[RIGHT].fate = FATE_RIGHT;
    states[BROKEN].fate = FATE_BROKEN;
    states[BROKEN].message = word;
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        PUSH(states[edges[i].from].moves,
             (Move){edges[i].player, "load", word, edges[i].is_stale ? "0" : "1", NULL,
                    edges[i].is_stale, edges[i].spins, edges[i].to});
}

static void add_step(Finding *finding, Step step) {
    char **const strings[] = {&step.action, &step.cell, &step.before, &step.after, &step.remark};
    for (size_t i = 0; i < COUNT_OF(strings); i++) *strings[i] = copy_string(*strings[i]);
    step.line = finding->steps.count + 10;
    PUSH(finding->steps, step);
}

/** Four threads act, one of them at two places, and a fifth only stands by. */
static void add_story(Result *result) {
    static const char *const threads[] = {"thread 0 of block 0",
                                          "thread 0 of block 1",
                                          "thread 0 of block 0",
                                          "thread 7 of block 2",
                                          "thread 9",
                                          "the host"};
    Finding finding = {.kind = FINDING_HANG, .message = copy_string("the kernel never ends")};
    for (uint32_t i = 0; i < COUNT_OF(threads); i++)
        finding_add_place(&finding, result->file, 10 + i, threads[i], "waits");
    add_step(&finding, (Step){5, .action = "cudaEventRecord(start)"});
    add_step(&finding,
             (Step){0, 0, "atomic CAS", "locks[0]", "0", "1", .remark = "it holds `locks[0]`"});
    add_step(&finding, (Step){3, .action = "__activemask() gives 0x00000001"});
    add_step(&finding,
             (Step){1, 0, "store", "accounts[12].balance", "100", .after = "-2147483648"});
    add_step(&finding, (Step){1, 0, "load", "locks[0]", .before = "0", .stale = true});
    add_step(&finding, (Step){2, 0, "wait", "locks[0]", "1", .remark = "it waits for itself"});
    PUSH(result->findings, finding);
}

int main(int count, char **arguments) {
    if (count < 3) return 2;
    const char *kind = arguments[1], *word = count > 3 ? arguments[3] : "cell";
    Result result = {.file = copy_string(arguments[2]),
                     .replay = copy_string("./lab run"),
                     .game = {.kernel = word,
                              .file = arguments[2],
                              .label = word,
                              .players = {word, "thread 1", "thread 2"},
                              .is_complete = true}};
    if (equals(kind, "right")) add_lattice(&result.game, word, FATE_RIGHT, 0);
    if (equals(kind, "unjudged")) add_lattice(&result.game, word, FATE_UNJUDGED, 0);
    if (equals(kind, "raced")) add_lattice(&result.game, word, FATE_RACED, 0);
    if (equals(kind, "huge")) add_lattice(&result.game, word, FATE_BROKEN, 400);
    if (equals(kind, "choice")) add_choice(&result.game, word);
    if (equals(kind, "story")) add_story(&result);
    Text page = {0};
    report_as_html(&result, &page);
    fputs(text_string(&page), stdout);
    text_free(&page);
    // The result's game is left to the end of the process: its strings are not its own.
    _Exit(fflush(stdout) == 0 ? 0 : 1);
}
