/** @file
 * Thousands of states differ from each other in little, so each string and each list is written
 * once, in a pool, and is then known by its place there. Place 0 holds null.
 *
 *     a state    [fate, message, memory, [stance...], deed, to, deed, to...]
 *     a stance   [posture, line, caller, variables]
 *     a deed     [player, action, cell, before, after, stale, spins]
 *     memory     [named value...], and likewise variables
 *     named      [name, value]
 *
 * A state adds to the end of the pool only, so the states that fit are found by writing them in
 * order and taking back the first that does not. html/graph.js reads all this.
 */
#include "report/game.h"

#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/random.h"

/** Enough for the keys and brackets around the pool and the states. */
enum { FRAME_BYTES = 128 };

typedef struct {
    size_t start;
    size_t length;
    uint32_t next; ///< In its bucket; 0 ends the list.
} PoolEntry;

typedef struct {
    Text json; ///< The entries, with commas between.
    VECTOR(PoolEntry) entries;
    uint32_t *buckets;
} JsonPool;

enum { POOL_BUCKETS = 1 << 16 };

/** The place of this JSON, which it frees. */
static uint32_t pool_take(JsonPool *pool, Text *json) {
    uint32_t *bucket = &pool->buckets[hash_string(0, text_string(json)) % POOL_BUCKETS];
    uint32_t place = *bucket;
    for (; place; place = pool->entries.items[place].next) {
        const PoolEntry *entry = &pool->entries.items[place];
        if (entry->length == json->length &&
            memcmp(pool->json.data + entry->start, text_string(json), json->length) == 0)
            break;
    }
    if (!place) {
        text_append_char(&pool->json, ',');
        PUSH(pool->entries, (PoolEntry){pool->json.length, json->length, *bucket});
        text_append(&pool->json, text_string(json));
        place = *bucket = pool->entries.count - 1;
    }
    text_free(json);
    return place;
}

static uint32_t pool_string(JsonPool *pool, const char *string) {
    if (!string) return 0;
    Text json = {0};
    json_put_string(&(JsonWriter){.text = &json}, NULL, string);
    return pool_take(pool, &json);
}

static uint32_t pool_list(JsonPool *pool, const uint32_t *numbers, size_t count) {
    Text json = {0};
    text_append_char(&json, '[');
    for (size_t i = 0; i < count; i++) text_printf(&json, "%s%u", i ? "," : "", numbers[i]);
    text_append_char(&json, ']');
    return pool_take(pool, &json);
}

static uint32_t pool_values(JsonPool *pool, const NamedValues *values) {
    uint32_t *places = allocate(values->count, sizeof *places);
    for (uint32_t i = 0; i < values->count; i++) {
        const uint32_t name = pool_string(pool, values->items[i].name);
        const uint32_t named[] = {name, pool_string(pool, values->items[i].value)};
        places[i] = pool_list(pool, named, COUNT_OF(named));
    }
    const uint32_t place = pool_list(pool, places, values->count);
    free(places);
    return place;
}

static uint32_t pool_stance(JsonPool *pool, const Stance *stance) {
    const uint32_t row[] = {stance->posture, stance->line, stance->caller,
                            pool_values(pool, &stance->variables)};
    return pool_list(pool, row, COUNT_OF(row));
}

static uint32_t pool_deed(JsonPool *pool, const Move *move) {
    const char *const words[] = {move->action, move->cell, move->before, move->after};
    uint32_t row[] = {move->player, 0, 0, 0, 0, move->is_stale, move->spins};
    for (size_t i = 0; i < COUNT_OF(words); i++) row[i + 1] = pool_string(pool, words[i]);
    return pool_list(pool, row, COUNT_OF(row));
}

static void append_state(Text *text, JsonPool *pool, const Game *game, const GameState *state) {
    text_printf(text, "%s[%u,%u", text->length ? "," : "", state->fate,
                pool_string(pool, state->message));
    text_printf(text, ",%u,[", pool_values(pool, &state->memory));
    for (uint32_t i = 0; i < game->player_count; i++)
        text_printf(text, "%s%u", i ? "," : "", pool_stance(pool, &state->stances[i]));
    text_append_char(text, ']');
    for (uint32_t i = 0; i < state->moves.count; i++) {
        const Move *move = &state->moves.items[i];
        text_printf(text, ",%u,%d", pool_deed(pool, move),
                    move->to == NO_STATE ? -1 : (int)move->to);
    }
    text_append_char(text, ']');
}

/** The worst that can be reached among the first `count` states, as JSON. */
static const char *find_aim(const Game *game, uint32_t count) {
    bool *is_reached = allocate(count, sizeof(bool));
    VECTOR(uint32_t) reached = {0};
    Fate worst = FATE_OPEN;
    PUSH(reached, 0);
    is_reached[0] = true;
    for (uint32_t i = 0; i < reached.count; i++) {
        const GameState *state = &game->states.items[reached.items[i]];
        worst = MAX(worst, state->fate);
        for (uint32_t k = 0; k < state->moves.count && state->fate == FATE_OPEN; k++) {
            const uint32_t to = state->moves.items[k].to;
            if (to >= count || is_reached[to]) continue;
            is_reached[to] = true;
            PUSH(reached, to);
        }
    }
    free(reached.items);
    free(is_reached);
    return worst == FATE_BROKEN ? "\"broken\"" : worst == FATE_RACED ? "\"raced\"" : "null";
}

static void put_setting(Text *text, const Game *game) {
    JsonWriter json = {.text = text};
    json_begin_object(&json, NULL);
    json_put_string(&json, "kernel", game->kernel);
    json_put_string(&json, "file", game->file);
    json_put_string(&json, "label", game->label);
    json_put_unsigned(&json, "otherThreads", game->other_threads);
    json_put_bool(&json, "isComplete", game->is_complete);
    json_begin_array(&json, "players");
    for (uint32_t i = 0; i < game->player_count; i++)
        json_put_string(&json, NULL, game->players[i]);
    json_end_array(&json);
    json_end_object(&json);
}

void game_append_json(Text *text, const Game *game, size_t room) {
    Text setting = {0}, states = {0};
    JsonPool pool = {.buckets = allocate(POOL_BUCKETS, sizeof(uint32_t))};
    put_setting(&setting, game);
    PUSH(pool.entries, (PoolEntry){0});
    uint32_t count = 0;
    int pool_length = 0, states_length = 0;
    for (; count < game->states.count; count++) {
        append_state(&states, &pool, game, &game->states.items[count]);
        if (FRAME_BYTES + setting.length + pool.json.length + states.length > room) break;
        pool_length = (int)pool.json.length;
        states_length = (int)states.length;
    }
    // The site tells a game that can be won by the way that this begins.
    if (count)
        text_printf(text, "{\"aim\":%s,\"setting\":%s,\"pool\":[null%.*s],\"states\":[%.*s]}",
                    find_aim(game, count), text_string(&setting), pool_length,
                    text_string(&pool.json), states_length, text_string(&states));
    else
        text_append(text, "null");
    text_free(&setting);
    text_free(&states);
    text_free(&pool.json);
    free(pool.entries.items);
    free(pool.buckets);
}
