/** @file
 * Writes JSON. Strings stay text whatever bytes they hold.
 */
#ifndef BASE_JSON_H
#define BASE_JSON_H

#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

/** Start with `{.text = &destination}`. Pass `key` inside an object, NULL elsewhere. */
typedef struct {
    Text *text;
    uint32_t depth;
    bool after_value;
} JsonWriter;

void json_begin_object(JsonWriter *json, const char *key);
void json_end_object(JsonWriter *json);
void json_begin_array(JsonWriter *json, const char *key);
void json_end_array(JsonWriter *json);
/** NULL is written as null. The result is also safe inside an HTML script element. */
void json_put_string(JsonWriter *json, const char *key, const char *value);
void json_put_unsigned(JsonWriter *json, const char *key, uint64_t value);
/** To six significant digits. It must be finite. */
void json_put_number(JsonWriter *json, const char *key, double value);
void json_put_bool(JsonWriter *json, const char *key, bool value);

#endif
