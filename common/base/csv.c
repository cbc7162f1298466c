#include "base/csv.h"

#include <stdlib.h>
#include <string.h>

static const char DELIMITERS[] = ",;\t";
static const char EXCEL_HINT[] = "sep=";

/** It stops at the header, the first line with three cells: below it there may be a decimal comma
 * in every cell. */
static char commonest_delimiter(const char *text) {
    uint32_t counts[sizeof DELIMITERS] = {0};
    size_t best = 0;
    for (bool is_quoted = false; *text && (*text != '\n' || is_quoted || counts[best] < 2);
         text++) {
        is_quoted ^= *text == '"';
        const char *found = is_quoted ? NULL : strchr(DELIMITERS, *text);
        if (found && ++counts[found - DELIMITERS] > counts[best])
            best = (size_t)(found - DELIMITERS);
    }
    return DELIMITERS[best];
}

/** Returns where the rows start. */
static const char *choose_delimiter(CsvTable *table, const char *text) {
    const bool has_hint = starts_with(text, EXCEL_HINT);
    const char *rows = has_hint ? strchrnul(text, '\n') : text;
    rows += has_hint && *rows;
    const char *named = has_hint ? text + strlen(EXCEL_HINT) : "";
    table->delimiter = commonest_delimiter(rows);
    if (*named && strchr(DELIMITERS, *named)) table->delimiter = *named;
    return rows;
}

/** Returns where the cell ends; NULL if its quote is never closed. */
static const char *read_quoted(const char *at, Text *cell) {
    for (at++; *at; at++) {
        if (*at == '"' && *++at != '"') return at;
        text_append_char(cell, *at);
    }
    return NULL;
}

/** Returns where the next row starts; NULL for a stray or unclosed quote. */
static const char *read_row(CsvTable *table, const char *at, CsvRow *row) {
    const char stops[] = {table->delimiter, '"', '\r', '\n', '\0'};
    for (;; at++) {
        Text cell = {0};
        if (*at == '"') {
            at = read_quoted(at, &cell);
        } else {
            text_append_bytes(&cell, at, strcspn(at, stops));
            at += cell.length;
        }
        PUSH(row->cells, arena_take(&table->strings, text_take(&cell)));
        if (!at || *at == '"' || !strchr(stops, *at)) return NULL;
        if (*at != table->delimiter) return at + (starts_with(at, "\r\n") ? 2 : *at != '\0');
    }
}

static bool is_blank(const CsvRow *row) {
    static const char no_break_space[] = "\xC2\xA0";
    for (uint32_t i = 0; i < row->cells.count; i++) {
        const char *rest = row->cells.items[i];
        while (*rest && (strchr(" \t\r\n", *rest) || starts_with(rest, no_break_space)))
            rest += starts_with(rest, no_break_space) ? strlen(no_break_space) : 1;
        if (*rest) return false;
    }
    return true;
}

bool csv_table_read(CsvTable *table, const char *text, Text *error) {
    text = choose_delimiter(table, text);
    for (uint32_t number = 1; text && *text; number++) {
        CsvRow row = {.number = number};
        text = read_row(table, text, &row);
        if (!text) text_printf(error, "row %u has a stray or unclosed quote", number);
        if (text && !is_blank(&row))
            PUSH(table->rows, row);
        else
            free(row.cells.items);
    }
    return text != NULL;
}

void csv_table_free(CsvTable *table) {
    for (uint32_t i = 0; i < table->rows.count; i++) free(table->rows.items[i].cells.items);
    free(table->rows.items);
    arena_free(&table->strings);
    *table = (CsvTable){0};
}

static void append(Text *text, const char *prefix, const char *cell, bool is_quoted) {
    if (is_quoted) text_append_char(text, '"');
    text_append(text, prefix);
    for (; *cell; cell++) {
        if (*cell == '"') text_append_char(text, '"');
        text_append_char(text, *cell);
    }
    if (is_quoted) text_append_char(text, '"');
}

static bool needs_quotes(const char *cell, char delimiter) {
    return strpbrk(cell, "\"\r\n") || strchr(cell, delimiter);
}

void csv_append_cell(Text *text, const char *cell, char delimiter) {
    append(text, "", cell, needs_quotes(cell, delimiter));
}

static bool looks_like_formula(const char *cell) {
    cell += strspn(cell, " \t\r\n");
    if (!*cell || !strchr("=+-@", *cell)) return false;
    // A negative number, and a dash that stands for "none", must import as they were.
    return *cell != '-' || cell[1 + strspn(cell + 1, "0123456789.,")] != '\0';
}

void csv_append_inert_cell(Text *text, const char *cell, char delimiter) {
    // A spreadsheet in another locale would split at these, and so start a new cell.
    const bool is_quoted = needs_quotes(cell, delimiter) || strpbrk(cell, ";\t");
    append(text, looks_like_formula(cell) ? "'" : "", cell, is_quoted);
}
