#include "grade/support/person.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <wctype.h>

#include "grade/support/support.h"

enum { NOT_TEXT = 0xFFFD, CURLY_APOSTROPHE = 0x2019 };

bool same_text(const char *a, const char *b) {
    return *a && strcasecmp(a, b) == 0;
}

static uint32_t take_lower_case(const char **name) {
    uint32_t character = NOT_TEXT;
    const size_t length = decode_utf8(*name, strnlen(*name, 4), &character);
    *name += length ? length : 1;
    return towlower(character);
}

static bool is_letter(uint32_t character) {
    return character >= 0x80 ? !iswspace(character) && character != 0xA0 : iswalnum(character);
}

char *name_key(const char *name) {
    Strings words = {0};
    while (*name) {
        Text word = {0};
        while (*name) {
            const uint32_t character = take_lower_case(&name);
            if (character == '\'' || character == CURLY_APOSTROPHE) continue;
            if (!is_letter(character)) break;
            text_append_utf8(&word, character);
        }
        if (word.length) PUSH(words, text_take(&word));
    }
    strings_sort(&words);
    Text key = {0};
    for (uint32_t i = 0; i < words.count; i++)
        text_printf(&key, "%s%s", i ? " " : "", words.items[i]);
    names_free(&words);
    return text_take(&key);
}

bool keys_overlap(const char *a, const char *b) {
    bool found = false;
    while (*a && !found) {
        const size_t length = strcspn(a, " ");
        char *word = copy_substring(a, length);
        found = has_word(b, word);
        free(word);
        a += length + (a[length] == ' ');
    }
    return found;
}

/** 0 at the end. */
static uint32_t take_letter(const char **name) {
    while (**name) {
        const uint32_t character = take_lower_case(name);
        if (is_letter(character) && character != CURLY_APOSTROPHE) return character;
    }
    return 0;
}

bool same_letters(const char *a, const char *b) {
    for (bool any = false;; any = true) {
        const uint32_t letter = take_letter(&a);
        if (letter != take_letter(&b)) return false;
        if (!letter) return any;
    }
}
