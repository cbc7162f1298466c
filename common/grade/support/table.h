/** @file
 * A CSV file as a learning system exports it, or as a spreadsheet then saves it.
 */
#ifndef GRADE_SUPPORT_TABLE_H
#define GRADE_SUPPORT_TABLE_H

#include "base/csv.h"
#include "grade/support/support.h"

typedef struct {
    CsvTable csv;
    bool is_utf8;
    bool has_byte_order_mark;
    bool has_carriage_returns;
} Table;

#define NO_COLUMN UINT32_MAX

void table_read(Table *table, const char *path);
void table_free(Table *table);
uint32_t table_height(const Table *table);
uint32_t table_width(const Table *table, uint32_t row);
/** Without white space around it; empty where a row is short, and for NO_COLUMN. */
const char *table_cell(const Table *table, uint32_t row, uint32_t column);
/** The same with its white space. */
const char *table_raw_cell(const Table *table, uint32_t row, uint32_t column);
void table_set(Table *table, uint32_t row, uint32_t column, const char *value);
/** The column whose cell in `row` has the letters and digits of `heading`; or NO_COLUMN. */
uint32_t table_column(const Table *table, uint32_t row, const char *heading);
/** Makes `row` the first, dropping any title above it. */
void table_start_at(Table *table, uint32_t row);
/** Starts the table at the first row that has all the headings, and gives their columns. */
bool table_find_header(Table *table, const char *const *headings, size_t count, uint32_t *columns);
/** Stops at a row that is wider than the header: an unquoted comma has shifted its cells. */
void table_require_width(const Table *table, const char *path);
/** Stops if the cell is in some other encoding, which cannot be told. Most cells need not be read.
 */
void table_require_utf8(const Table *table, uint32_t row, uint32_t column, const char *path);

#endif
