/** @file
 * A token is a row of numbers. Each is written four bits to a letter, the low ones first, and a
 * fifth bit says that more follow. The last number is a checksum, so that a slip in typing is
 * refused and does not replay something else.
 */
#include "judge/itinerary.h"

#include <string.h>

#include "base/random.h"

enum { DIGIT_BITS = 4, MORE = 1 << DIGIT_BITS, CHECKSUM_BITS = 8 };

static const char letters[] = "abcdefghijkmnpqrstuvwxyz23456789";

static void put_number(Text *text, uint64_t number) {
    for (; number >= MORE; number >>= DIGIT_BITS)
        text_append_char(text, letters[MORE | number % MORE]);
    text_append_char(text, letters[number]);
}

static uint64_t checksum(const char *text, size_t length) {
    return hash_combine(hash_bytes(0, text, length), length) >> (64 - CHECKSUM_BITS);
}

char *itinerary_token(const Itinerary *itinerary) {
    const Stage *stage = &itinerary->route.stage;
    const Path *turns = &itinerary->route.turns;
    Text text = {0};
    text_append(&text, TOKEN_PREFIX);
    const uint64_t head[] = {itinerary->build, itinerary->launch, stage->watched, stage->cast_count,
                             turns->count};
    for (size_t i = 0; i < COUNT_OF(head); i++) put_number(&text, head[i]);
    for (uint32_t i = 0; i < stage->cast_count; i++)
        put_number(&text, stage->cast[i] - (i ? stage->cast[i - 1] + 1 : 0));
    for (uint32_t i = 0; i < turns->count; i++) {
        put_number(&text, turns->items[i].number - (i ? turns->items[i - 1].number + 1 : 0));
        put_number(&text, turns->items[i].taken);
    }
    put_number(&text, checksum(text.data, text.length));
    return text_take(&text);
}

/** Makes `*rest` NULL if no number stands there. */
static uint32_t take_number(const char **rest) {
    uint32_t number = 0;
    for (uint32_t shift = 0; *rest && **rest && shift < 32; shift += DIGIT_BITS) {
        const char *letter = strchr(letters, *(*rest)++);
        if (!letter) break;
        number |= (uint32_t)(letter - letters) % MORE << shift;
        if (letter - letters < MORE) return number;
    }
    *rest = NULL;
    return 0;
}

bool itinerary_from_token(const char *token, Itinerary *itinerary) {
    *itinerary = (Itinerary){0};
    Stage *stage = &itinerary->route.stage;
    Path *turns = &itinerary->route.turns;
    const char *rest = starts_with(token, TOKEN_PREFIX) ? token + strlen(TOKEN_PREFIX) : NULL;
    itinerary->build = take_number(&rest);
    itinerary->launch = take_number(&rest);
    stage->watched = take_number(&rest);
    stage->cast_count = take_number(&rest);
    const uint32_t turn_count = take_number(&rest);
    if (stage->cast_count > MOST_CAST) return false;
    for (uint32_t i = 0; i < stage->cast_count; i++)
        stage->cast[i] = take_number(&rest) + (i ? stage->cast[i - 1] + 1 : 0);
    while (rest && turns->count < turn_count) {
        const uint64_t number = take_number(&rest) + (turns->count ? LAST(*turns).number + 1 : 0);
        PUSH(*turns, (Choice){.number = number, .taken = take_number(&rest)});
    }
    if (!rest) return false;
    const uint64_t wanted = checksum(token, (size_t)(rest - token));
    return take_number(&rest) == wanted && rest && !*rest;
}
