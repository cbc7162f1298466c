#include "grade/support/table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/encoding.h"
#include "grade/support/person.h"

enum { LARGEST_TABLE = 64 * MIB };

void table_read(Table *table, const char *path) {
    Text bytes = {0};
    Text text = {0};
    Text error = {0};
    read_or_stop(path, LARGEST_TABLE, &bytes);
    const char *start = text_string(&bytes);
    if (starts_with(start, "PK\3\4") || starts_with(start, "\xD0\xCF"))
        stop("%s is a spreadsheet or an archive; it must be a CSV file", path);
    table->has_byte_order_mark = starts_with(start, "\xEF\xBB\xBF");
    table->has_carriage_returns = memchr(start, '\r', bytes.length) != NULL;
    if (!text_append_saved(&text, start, bytes.length))
        stop("cannot read %s: %s", path, strerror(errno));
    if (strchr(text_string(&text), TEXT_FOR_NUL))
        stop("%s has NUL bytes, as UTF-16 with no byte-order mark does; save it as CSV UTF-8",
             path);
    table->is_utf8 = is_utf8(text_string(&text), text.length);
    if (!csv_table_read(&table->csv, text_string(&text), &error))
        stop("%s is not valid CSV: %s", path, text_string(&error));
    text_free(&bytes);
    text_free(&text);
}

void table_free(Table *table) {
    csv_table_free(&table->csv);
}

uint32_t table_height(const Table *table) {
    return table->csv.rows.count;
}

uint32_t table_width(const Table *table, uint32_t row) {
    return table->csv.rows.items[row].cells.count;
}

const char *table_raw_cell(const Table *table, uint32_t row, uint32_t column) {
    return column < table_width(table, row) ? table->csv.rows.items[row].cells.items[column] : "";
}

const char *table_cell(const Table *table, uint32_t row, uint32_t column) {
    return trimmed(table_raw_cell(table, row, column));
}

void table_set(Table *table, uint32_t row, uint32_t column, const char *value) {
    CsvRow *changed = &table->csv.rows.items[row];
    while (changed->cells.count <= column) PUSH(changed->cells, "");
    changed->cells.items[column] = value;
}

uint32_t table_column(const Table *table, uint32_t row, const char *heading) {
    for (uint32_t i = 0; i < table_width(table, row); i++)
        if (same_letters(table_raw_cell(table, row, i), heading)) return i;
    return NO_COLUMN;
}

void table_start_at(Table *table, uint32_t row) {
    CsvRow *rows = table->csv.rows.items;
    for (uint32_t i = 0; i < row; i++) free(rows[i].cells.items);
    table->csv.rows.count -= row;
    memmove(rows, rows + row, table_height(table) * sizeof *rows);
}

bool table_find_header(Table *table, const char *const *headings, size_t count, uint32_t *columns) {
    for (uint32_t row = 0; row < table_height(table); row++) {
        bool complete = true;
        for (size_t i = 0; i < count; i++) {
            columns[i] = table_column(table, row, headings[i]);
            complete = complete && columns[i] != NO_COLUMN;
        }
        if (!complete) continue;
        table_start_at(table, row);
        return true;
    }
    return false;
}

void table_require_width(const Table *table, const char *path) {
    for (uint32_t row = 1; row < table_height(table); row++)
        for (uint32_t i = table_width(table, 0); i < table_width(table, row); i++)
            if (*table_cell(table, row, i))
                stop("%s: the row of '%s' has more fields than the header; a field with a comma "
                     "needs quotes",
                     path, table_cell(table, row, 0));
}

void table_require_utf8(const Table *table, uint32_t row, uint32_t column, const char *path) {
    const char *cell = table_raw_cell(table, row, column);
    if (!is_utf8(cell, strlen(cell)))
        stop("%s: row %u is not UTF-8; save the file as CSV UTF-8", path,
             table->csv.rows.items[row].number);
}
