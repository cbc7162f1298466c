#include "base/json.h"

#include <inttypes.h>
#include <string.h>

static void quote(Text *text, const char *string) {
    text_append_char(text, '"');
    for (size_t left = strlen(string); left;) {
        uint32_t character = 0;
        size_t length = decode_utf8(string, left, &character);
        if (length == 0) {
            text_append(text, "\\ufffd");
            length = 1;
        } else if (character == '"' || character == '\\') {
            text_printf(text, "\\%c", (char)character);
        } else if (character == '\n') {
            text_append(text, "\\n");
        } else if (character < ' ' || character == '<') {
            text_printf(text, "\\u%04" PRIx32, character);
        } else {
            text_append_bytes(text, string, length);
        }
        string += length;
        left -= length;
    }
    text_append_char(text, '"');
}

static void new_line(const JsonWriter *json) {
    text_printf(json->text, "\n%*s", (int)json->depth * 2, "");
}

static void begin_value(JsonWriter *json, const char *key) {
    if (json->after_value) text_append_char(json->text, ',');
    if (json->depth) new_line(json);
    if (key) {
        quote(json->text, key);
        text_append(json->text, ": ");
    }
    json->after_value = true;
}

static void open_bracket(JsonWriter *json, const char *key, char bracket) {
    begin_value(json, key);
    text_append_char(json->text, bracket);
    json->depth++;
    json->after_value = false;
}

static void close_bracket(JsonWriter *json, char bracket) {
    json->depth--;
    if (json->after_value) new_line(json);
    text_append_char(json->text, bracket);
    if (json->depth == 0) text_append_char(json->text, '\n');
    json->after_value = true;
}

void json_begin_object(JsonWriter *json, const char *key) {
    open_bracket(json, key, '{');
}

void json_end_object(JsonWriter *json) {
    close_bracket(json, '}');
}

void json_begin_array(JsonWriter *json, const char *key) {
    open_bracket(json, key, '[');
}

void json_end_array(JsonWriter *json) {
    close_bracket(json, ']');
}

void json_put_string(JsonWriter *json, const char *key, const char *value) {
    begin_value(json, key);
    if (value)
        quote(json->text, value);
    else
        text_append(json->text, "null");
}

void json_put_unsigned(JsonWriter *json, const char *key, uint64_t value) {
    begin_value(json, key);
    text_printf(json->text, "%" PRIu64, value);
}

void json_put_number(JsonWriter *json, const char *key, double value) {
    begin_value(json, key);
    text_printf(json->text, "%.6g", value);
}

void json_put_bool(JsonWriter *json, const char *key, bool value) {
    begin_value(json, key);
    text_append(json->text, value ? "true" : "false");
}
