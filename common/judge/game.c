/** @file
 * Makes the playable page's game. None of this touches the verdict.
 *
 * A first search, with casts of two or three, finds the stages on which something goes wrong. Each
 * of those is played out in turn: its states are noted, and each of its endings is judged by
 * running the subject again. The best game is one that can end both well and badly.
 */
#include <stdlib.h>
#include <string.h>

#include "judge/guide.h"

enum { GAME_BUDGET = 30000000, MOST_TRIES = 6, LONGEST_QUOTE = 120 };

/** A checker's judgement of a line, such as its scope, is the same in any order. */
static bool is_of_game(const Finding *finding, const char *label) {
    if (finding->topic && finding->places.count) return false;
    return !label || !finding->context || equals(finding->context, label);
}

static char *with_last_line(const char *failure, const Text *output) {
    const char *text = text_string(output), *end = text + strlen(text);
    while (end > text && end[-1] == '\n') end--;
    const char *start = end;
    while (start > text && start[-1] != '\n') start--;
    if (start == end) return copy_string(failure);
    return format_string("%s, after printing `%.*s`", failure, (int)MIN(end - start, LONGEST_QUOTE),
                         start);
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
            !is_of_game(finding, attempt.searched->label))
            continue;
        fate = shown;
        worst = finding;
    }
    *message = worst == &evidence.own_failure && worst->message
                   ? with_last_line(worst->message, &evidence.output)
                   : copy_string(worst->message);
    if (fate < FATE_RACED && attempt.ending->has_fault) { // One that the checker lets pass.
        fate = FATE_RACED;
        *message = copy_string("two threads race");
    }
    evidence_free(&evidence);
    return fate;
}

typedef struct {
    Itinerary itinerary;
    Fate fate; ///< The worst that was seen there.
} Prospect;

typedef VECTOR(Prospect) Prospects;

static void add_prospect(Prospects *prospects, Prospect prospect) {
    const Stage *stage = &prospect.itinerary.route.stage;
    if (stage->cast_count < 2 || !stage->watched) return;
    for (uint32_t i = 0; i < prospects->count; i++) {
        Prospect *known = &prospects->items[i];
        if (known->itinerary.launch != prospect.itinerary.launch ||
            memcmp(known->itinerary.route.stage.cast, stage->cast, sizeof stage->cast) != 0)
            continue;
        known->fate = MAX(known->fate, prospect.fate);
        return;
    }
    PUSH(*prospects, prospect);
}

static Prospects find_prospects(Subject *subject, const Trial *trial) {
    Attempts attempts = {0};
    Prospects prospects = {0};
    guide_list_attempts(trial->guide, subject, &attempts);
    for (uint32_t i = 0; i < attempts.count; i++) {
        const Attempt attempt = attempts.items[i];
        char *message = NULL;
        add_prospect(&prospects, (Prospect){{.launch = attempt.searched->launch,
                                             .route.stage = attempt.ending->route.stage},
                                            judge_attempt(subject, trial, attempt, &message)});
        free(message);
    }
    // An ending names only the simplest way there, and a third player may make a better game of it.
    for (uint32_t i = prospects.count; i--;) {
        Prospect trio = prospects.items[i];
        const SearchedLaunch *searched = trial->guide->searched.items;
        while (searched->launch != trio.itinerary.launch) searched++;
        for (uint32_t k = 0; k < searched->survey.stages.count; k++) {
            trio.itinerary.route.stage = searched->survey.stages.items[k];
            if (trio.itinerary.route.stage.cast_count == MOST_PLAYERS)
                add_prospect(&prospects, trio);
        }
    }
    free(attempts.items);
    return prospects;
}

/** Of those with the worst fate, the one of the earliest launch. It is not given again. */
static const Prospect *take_prospect(Prospects *prospects) {
    Prospect *best = NULL;
    for (Prospect *one = prospects->items; one && one <= &LAST(*prospects); one++)
        if (one->fate != FATE_OPEN &&
            (!best || one->fate > best->fate ||
             (one->fate == best->fate && one->itinerary.launch < best->itinerary.launch)))
            best = one;
    if (best) best->fate = FATE_OPEN;
    return best;
}

static uint32_t worth_of(const Game *game) {
    Fate worst = FATE_OPEN, best = FATE_BROKEN;
    for (uint32_t i = 0; i < game->states.count; i++) {
        const Fate fate = game->states.items[i].fate;
        worst = MAX(worst, fate);
        if (fate != FATE_OPEN && fate != FATE_UNJUDGED) best = MIN(best, fate);
    }
    return 2 * worst + (best < worst);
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
    Prospects prospects = find_prospects(subject, &trial);
    guide_forget(&guide);
    for (uint32_t tries = 0; tries < MOST_TRIES && worth_of(game) <= 2 * FATE_BROKEN; tries++) {
        const Prospect *prospect = take_prospect(&prospects);
        if (!prospect || worth_of(game) == 2 * FATE_RIGHT) break;
        Game other = {0};
        guide = (Guide){GUIDE_PLAYS, options, .itinerary = prospect->itinerary, .game = &other};
        run_unjudged(subject, &trial);
        judge_states(subject, &trial, &other);
        guide_forget(&guide);
        if (worth_of(&other) > worth_of(game)) {
            const Game worse = *game;
            *game = other;
            other = worse;
        }
        game_free(&other);
    }
    free(prospects.items);
}
