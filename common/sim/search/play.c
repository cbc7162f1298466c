/** @file
 * Puts the states that a search passes into words, for the playable page.
 */
#include <stdlib.h>

#include "ptx/variables.h"
#include "sim/exec/thread.h"
#include "sim/explain/describe.h"
#include "sim/explain/story.h"
#include "sim/search/explorer.h"

enum { MOST_STATES = 3800, MOST_CELLS = 12, MOST_VARIABLES = 12 };

static const char *keep(Game *game, char *text) {
    return text ? arena_take(&game->arena, text) : NULL;
}

typedef struct {
    Game *game;
    NamedValues *variables;
} VariableList;

static void take_variable(void *context, const char *name, const char *value) {
    const VariableList *listing = context;
    NamedValues *variables = listing->variables;
    // The innermost are the ones that the line is about.
    if (variables->count == MOST_VARIABLES)
        memmove(variables->items, variables->items + 1, --variables->count * sizeof(NamedValue));
    PUSH(*variables, (NamedValue){keep(listing->game, copy_string(name)),
                                  keep(listing->game, copy_string(value))});
}

/** The page shows the kernel's file only, so a thread in a header stands at the call. */
static void find_lines(const PtxModule *module, const Thread *thread, const char *file,
                       Stance *stance) {
    const Instruction *at = thread->pc;
    for (const Context *context = thread->context; context;
         at = context->call, context = context->caller) {
        uint32_t index = context->function->locations.items[at - context->function->code.items];
        for (; index; index = module->locations.items[index].inlined_at) {
            const PtxLocation *location = &module->locations.items[index];
            if (!equals(module->files.items[location->file].path, file)) continue;
            if (!stance->line)
                stance->line = location->line;
            else if (location->line != stance->line)
                stance->caller = location->line;
        }
    }
}

static Stance stance_of(Game *game, const Sim *sim, uint32_t player) {
    const Guidance *guidance = &sim->run.sched.guidance;
    const Thread *thread = guidance->members[player];
    if (!(guidance->started >> player & 1)) return (Stance){.posture = STANDS_OFFSTAGE};
    if (!thread || !thread->stack) return (Stance){.posture = STANDS_ENDED};
    Stance stance = {.posture = warp_of(thread)->runnable & lane_bit(thread) ? STANDS_READY
                                                                             : STANDS_AT_BARRIER};
    find_lines(sim->module, thread, game->file, &stance);
    VariableList listing = {game, &stance.variables};
    const Stack *stack = thread->stack;
    for (uint32_t i = 0; i < stack->callers.count; i++) {
        const Caller *caller = &stack->callers.items[i];
        ptx_list_variables(caller->context->function, caller->call, stack->bytes + caller->frame,
                           sim->options.unset_byte, take_variable, &listing);
    }
    ptx_list_variables(thread->context->function, thread->pc, stack->bytes + thread->frame,
                       sim->options.unset_byte, take_variable, &listing);
    return stance;
}

void play_notice_cells(Play *play, const Crossing *crossing) {
    for (uint32_t i = 0; i < MOST_CAST; i++) {
        const Intent *intent = &crossing->intents[i];
        bool is_new = intent->cell && play->cells.count < MOST_CELLS;
        for (uint32_t k = 0; k < play->cells.count && is_new; k++)
            is_new = play->cells.items[k].cell != intent->cell;
        if (!is_new) continue;
        // A block's shared memory goes when the block does, so its name and type are kept here.
        PUSH(play->cells, (SeenCell){intent->cell, *intent->region, intent->offset, intent->site});
    }
}

static int compare_cells(const void *left, const void *right) {
    const SeenCell *a = left, *b = right;
    return (a->cell->address > b->cell->address) - (a->cell->address < b->cell->address);
}

static NamedValues memory_of(Play *play) {
    NamedValues memory = {0};
    if (play->cells.count)
        qsort(play->cells.items, play->cells.count, sizeof(SeenCell), compare_cells);
    for (uint32_t i = 0; i < play->cells.count; i++) {
        const SeenCell *seen = &play->cells.items[i];
        const Version *newest = seen->cell->is_mixed ? NULL : version_at(seen->cell, 0);
        const uint64_t bits = newest
                                  ? newest->value
                                  : load_bytes(seen->region.bytes + seen->offset, seen->site->size);
        PUSH(memory,
             (NamedValue){keep(play->game, describe_cell(&seen->region, (int64_t)seen->offset,
                                                         seen->site->size)),
                          newest && newest->is_undefined
                              ? "?"
                              : keep(play->game, describe_value(&seen->region, seen->offset,
                                                                seen->site, bits))});
    }
    return memory;
}

static Move move_of(Game *game, const Sim *sim, const Intent *intent, uint32_t lag) {
    Event event = {.site = intent->site->id & ((1U << SITE_BITS) - 1)};
    if (intent->region) {
        const Version *seen = has_versions(intent) ? version_at(intent->cell, lag) : NULL;
        event.address = intent->region->address + intent->offset;
        event.before = seen
                           ? seen->value
                           : load_bytes(intent->region->bytes + intent->offset, intent->site->size);
        event.found_undefined = seen && seen->is_undefined;
        event.wrote = preview_access(intent, event.before, &event.after);
    }
    const Step step = describe_event(sim, &event, intent->region);
    return (Move){.action = keep(game, step.action),
                  .cell = keep(game, step.cell),
                  .before = keep(game, step.before),
                  .after = keep(game, step.after),
                  .is_stale = lag > 0};
}

/** Of several writes that hold one value, the player is offered only the newest. */
static bool repeats_value(const Intent *intent, uint32_t lags, uint32_t lag) {
    FOR_EACH_LANE (newer, lags & ((1U << lag) - 1))
        if (version_at(intent->cell, newer)->value == version_at(intent->cell, lag)->value)
            return true;
    return false;
}

static void add_moves(Play *play, Sim *sim, const Crossing *crossing, GameState *state) {
    for (uint32_t player = 0; player < play->game->player_count; player++) {
        const Intent *intent = &crossing->intents[player];
        FOR_EACH_LANE (lag, crossing->lags[player]) {
            if (repeats_value(intent, crossing->lags[player], lag)) continue;
            PUSH(state->moves, move_of(play->game, sim, intent, lag));
            LAST(state->moves).player = player;
            PUSH(play->move_keys, key_after(sim, intent, lag));
        }
    }
}

static void name_players(Game *game, const Sim *sim) {
    const Run *run = &sim->run;
    const Stage *stage = &run->launch.route->stage;
    const PtxFunction *kernel = run->launch.kernel;
    const PtxLocation *heading = &sim->module->locations.items[kernel->location];
    game->kernel = keep(game, copy_string(kernel->name));
    game->file = keep(game, copy_string(sim->module->files.items[heading->file].path));
    game->label =
        keep(game, run->launch.label
                       ? copy_string(run->launch.label)
                       : format_string("%u block%s of %u thread%s", (uint32_t)run->block_count,
                                       run->block_count == 1 ? "" : "s", run->block_threads,
                                       run->block_threads == 1 ? "" : "s"));
    game->player_count = stage->cast_count;
    game->other_threads = run->block_count * run->block_threads - stage->cast_count;
    for (uint32_t i = 0; i < stage->cast_count; i++)
        game->players[i] =
            keep(game, describe_numbered_thread(
                           &LAST(sim->operations), (uint32_t)(stage->cast[i] / run->block_threads),
                           (uint32_t)(stage->cast[i] % run->block_threads), true));
}

uint32_t play_state(Play *play, Sim *sim, const Crossing *crossing) {
    Game *game = play->game;
    uint32_t *place = map_place(&play->states, sim->run.weak.key + !crossing);
    if (*place) return *place - 1;
    *place = game->states.count + 1;
    if (!game->states.count) name_players(game, sim);
    GameState state = {.memory = memory_of(play)};
    for (uint32_t i = 0; i < game->player_count; i++) state.stances[i] = stance_of(game, sim, i);
    if (crossing) add_moves(play, sim, crossing, &state);
    PUSH(game->states, state);
    return game->states.count - 1;
}

bool play_is_full(const Play *play) {
    return play->game->states.count >= MOST_STATES;
}

void play_finish(Play *play) {
    Game *game = play->game;
    const uint64_t *key = play->move_keys.items;
    game->is_complete = true;
    for (uint32_t i = 0; i < game->states.count; i++) {
        GameState *state = &game->states.items[i];
        for (uint32_t k = 0; k < state->moves.count; k++, key++) {
            Move *move = &state->moves.items[k];
            move->to = map_get(&play->arrivals, *key) - 1;
            move->spins = map_get(&play->spins, *key);
            game->is_complete &= move->to != NO_STATE || state->fate != FATE_OPEN;
        }
        if (state->fate != FATE_OPEN) state->moves.count = 0; // All of them only spin.
    }
    map_clear(&play->states);
    map_clear(&play->arrivals);
    map_clear(&play->spins);
    free(play->move_keys.items);
    free(play->cells.items);
}

void game_free(Game *game) {
    for (uint32_t i = 0; i < game->states.count; i++) {
        GameState *state = &game->states.items[i];
        for (uint32_t k = 0; k < MOST_PLAYERS; k++) free(state->stances[k].variables.items);
        free(state->memory.items);
        free(state->moves.items);
    }
    free(game->states.items);
    arena_free(&game->arena);
    *game = (Game){0};
}
