#include "ptx/section.h"

#include <stdlib.h>

/** Leaves the lexer just inside the section's brace. */
static bool find_section(Lexer *text, const char *name) {
    static const char directive[] = ".section";
    for (;;) {
        text->next =
            memmem(text->next, (size_t)(text->end - text->next), directive, strlen(directive));
        if (!text->next) return false;
        lexer_next(text);
        if (span_is(lexer_next(text).text, name) && span_is(lexer_next(text).text, "{"))
            return true;
    }
}

/** The bytes of `.b32` and its kin; 0 for any other token. */
static uint32_t width_of(Span directive) {
    static const char *const names[] = {".b8", ".b16", ".b32", ".b64"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        if (span_is(directive, names[i])) return 1U << i;
    return 0;
}

static uint64_t value_of(Section *section, Lexer *text) {
    Token token = lexer_next(text);
    Number number = {0};
    // A section's name, perhaps with `+131`, is a place in that section.
    if (token.text.length && *token.text.start == '.') {
        Lexer ahead = *text;
        if (!span_is(lexer_next(&ahead).text, "+")) return 0;
        token = lexer_next(&ahead);
    }
    if (token.kind == TOKEN_NUMBER && number_from_text(token.text, &number)) return number.bits;
    PUSH(section->symbols, token.text);
    return section->symbols.count;
}

Section section_assemble(Lexer text, const char *name) {
    Section section = {0};
    if (!find_section(&text, name)) return section;
    uint32_t width = 0;
    for (Token token = lexer_next(&text); token.kind != TOKEN_END && !span_is(token.text, "}");
         token = lexer_next(&text)) {
        // Only what follows a width or a comma is a value. Labels take no room.
        if (width_of(token.text))
            width = width_of(token.text);
        else if (!span_is(token.text, ","))
            continue;
        const uint64_t value = value_of(&section, &text);
        for (uint32_t i = 0; i < width; i++) PUSH(section.bytes, (uint8_t)(value >> 8 * i));
    }
    return section;
}

void section_free(Section *section) {
    free(section->bytes.items);
    free(section->symbols.items);
}

Span section_symbol(const Section *section, uint64_t number) {
    return number - 1 < section->symbols.count ? section->symbols.items[number - 1] : (Span){"", 0};
}

Cursor cursor_over(const Section *section) {
    const uint8_t *bytes = section->bytes.items ? section->bytes.items : (const uint8_t *)"";
    return (Cursor){bytes, bytes + section->bytes.count, false};
}

Cursor read_block(Cursor *cursor, uint64_t size) {
    const uint8_t *start = cursor->next;
    cursor->has_failed |= size > (uint64_t)(cursor->end - start);
    if (!cursor->has_failed) cursor->next += size;
    return (Cursor){start, cursor->next, cursor->has_failed};
}

uint64_t read_fixed(Cursor *cursor, uint32_t size) {
    uint64_t value = 0;
    for (Cursor bytes = read_block(cursor, size); bytes.end > bytes.next;)
        value = value << 8 | *--bytes.end;
    return value;
}

uint64_t read_varying(Cursor *cursor) {
    uint64_t value = 0;
    for (uint32_t shift = 0;; shift += 7) {
        const uint64_t byte = read_fixed(cursor, 1);
        if (shift < 64) value |= (byte & 0x7F) << shift;
        if (!(byte & 0x80)) return value;
    }
}

const char *read_terminated(Cursor *cursor) {
    const char *start = (const char *)cursor->next;
    while (read_fixed(cursor, 1)) continue;
    return cursor->has_failed ? "" : start;
}
