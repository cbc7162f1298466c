/** @file
 * Makes the playable page's game. None of this touches the verdict.
 *
 * A first search, with casts of two or three, finds the launch and the stage that are most worth
 * playing: one that can end both well and badly. A second notes that stage's states, and each of
 * its endings is judged by running the subject again.
 */
#include <stdlib.h>
#include <string.h>

#include "judge/guide.h"

enum { GAME_BUDGET = 60000000, LONGEST_QUOTE = 120 };

static bool is_of_case(const Finding *finding, const char *label) {
    return !label || !finding->context || equals(finding->context, label);
}

static char *with_last_line(const char *failure, const Text *output) {
    const char *text = text_string(output), *end = text + strlen(text);
    while (end > text && end[-1] == '\n') end--;
    const char *start = end;
    while (start > text && start[-1] != '\n') start--;
    if (start == end) return copy_string(failure);
    return format_string("%s, after printing `%.*s`", failure, (int)MIN(end - start, LONGEST_QUOTE), start);
}

/** `*message` is to free(), and NULL unless something is wrong. */
static Fate judge_attempt(Subject *subject, const Trial *trial, Attempt attempt, char **message) {
    Evidence evidence = {0};
    guide_run_attempt(subject, trial, attempt, &evidence);
    const bool is_judged =
        !evidence.refusal.message && !evidence.effect.message && !evidence.problem.length;
    Fate fate = evidence.own_failure.message ? FATE_BROKEN : is_judged ? FATE_RIGHT : FATE_UNJUDGED;
    const Finding *worst = &evidence.own_failure;
    for (uint32_t i = 0; i < evidence.findings.count; i++) {
        const Finding *finding = &evidence.findings.items[i];
        const Fate shown = finding_is_race(finding->kind) ? FATE_RACED : FATE_BROKEN;
        if (finding->severity != SEVERITY_ERROR || shown <= fate ||
            !is_of_case(finding, attempt.searched->label))
            continue;
        fate = shown;
        worst = finding;
    }
    *message = worst == &evidence.own_failure && worst->message ? with_last_line(worst->message, &evidence.output) : copy_string(worst->message);
    evidence_free(&evidence);
    return fate;
}

/** What a launch has shown, and the stage on which it showed the worst of it. */
typedef struct {
    uint32_t fates; ///< A bit for each.
    Fate worst;
    Stage stage;
} Prospect;

static uint32_t worth_of(const Prospect *prospect) {
    const bool can_end_better = prospect->fates & ((1U << prospect->worst) - 1);
    return 2 * prospect->worst + can_end_better;
}

/** False if no two threads share anything. */
static bool choose_stage(Subject *subject, const Trial *trial, Itinerary *chosen) {
    Guide *guide = trial->guide;
    Attempts attempts = {0};
    guide_list_attempts(guide, subject, &attempts);
    Prospect *prospects = allocate(guide->searched.count, sizeof *prospects);
    for (uint32_t i = 0; i < attempts.count; i++) {
        const Attempt attempt = attempts.items[i];
        Prospect *prospect = &prospects[attempt.searched - guide->searched.items];
        const Stage *stage = &attempt.ending->route.stage;
        if (worth_of(prospect) > 2 * FATE_BROKEN) continue;
        char *message = NULL;
        const Fate fate = judge_attempt(subject, trial, attempt, &message);
        free(message);
        prospect->fates |= 1U << fate;
        if (fate <= prospect->worst || stage->cast_count < 2 || !stage->watched) continue;
        prospect->worst = fate;
        prospect->stage = *stage;
    }
    uint32_t best = 0;
    for (uint32_t i = 0; i < guide->searched.count; i++) {
        if (worth_of(&prospects[i]) <= best || !prospects[i].worst) continue;
        best = worth_of(&prospects[i]);
        *chosen = (Itinerary){.launch = guide->searched.items[i].launch,
                              .route.stage = prospects[i].stage};
    }
    free(prospects);
    free(attempts.items);
    return best;
}

static void judge_states(Subject *subject, const Trial *trial, Game *game) {
    Attempts attempts = {0};
    guide_list_attempts(trial->guide, subject, &attempts);
    for (uint32_t i = 0; i < attempts.count; i++) {
        char *message = NULL;
        const Fate fate = judge_attempt(subject, trial, attempts.items[i], &message);
        const char *kept = message ? arena_take(&game->arena, message) : NULL;
        for (uint32_t k = 0; k < game->states.count; k++) {
            GameState *state = &game->states.items[k];
            if (state->fate == FATE_OPEN || state->digest != attempts.items[i].ending->digest)
                continue;
            state->fate = fate;
            state->message = kept;
        }
    }
    free(attempts.items);
}

static void run_unjudged(Subject *subject, const Trial *trial) {
    Evidence evidence = {0};
    guide_run(subject, trial, &evidence);
    evidence_free(&evidence);
}

void make_game(Subject *subject, const Build *build, uint64_t seed, Game *game) {
    Guide guide = guide_for(subject, 0);
    guide.options.goes_past_faults = guide.options.is_for_play = true;
    guide.options.budget = GAME_BUDGET;
    const SearchOptions options = guide.options;
    Trial trial = trial_for(build, seed, SCHEDULE_SEARCH);
    trial.guide = &guide;
    run_unjudged(subject, &trial);
    Itinerary chosen;
    const bool is_playable = choose_stage(subject, &trial, &chosen);
    guide_forget(&guide);
    if (!is_playable) return;
    guide = (Guide){GUIDE_PLAYS, options, .itinerary = chosen, .game = game};
    run_unjudged(subject, &trial);
    judge_states(subject, &trial, game);
    guide_forget(&guide);
}
