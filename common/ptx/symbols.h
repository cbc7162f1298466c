/** @file
 * The names in scope while a unit is parsed. An inner name hides an outer one. Private.
 */
#ifndef PTX_SYMBOLS_H
#define PTX_SYMBOLS_H

#include "ptx/lexer.h"
#include "ptx/module.h"

typedef enum {
    SYMBOL_REGISTER,  ///< `value` is its slot, and `range.size` its width.
    SYMBOL_REGISTERS, ///< `%r<count>`: `value` is the first slot.
    SYMBOL_FRAME,     ///< A parameter or a local array, at `range`.
    SYMBOL_VARIABLE,  ///< `value` indexes the module's variables.
    SYMBOL_FUNCTION,  ///< `value` indexes the module's functions.
    SYMBOL_LABEL,     ///< `value` indexes the function's code.
    SYMBOL_TARGETS,   ///< A jump table: `count` of the parser's `table_labels`, from `value`.
} SymbolKind;

typedef struct {
    Span name;
    SymbolKind kind;
    uint32_t value;
    uint32_t count;
    FrameRange range;
    uint32_t depth;          ///< Its place on the stack.
    uint32_t next_in_bucket; ///< Counted from 1.
} Symbol;

enum { SYMBOL_BUCKETS = 4096 };

/** A stack, with a hash table over it. Zero is the empty table. */
typedef struct {
    VECTOR(Symbol) stack;
    uint32_t buckets[SYMBOL_BUCKETS];
} Symbols;

void symbols_add(Symbols *symbols, Symbol symbol);
/** Never gives SYMBOL_REGISTERS: `%r5` comes back as the one register. */
bool symbols_find(const Symbols *symbols, Span name, Symbol *symbol);
/** Leaves a scope: forgets all but the first `count` symbols. */
void symbols_truncate(Symbols *symbols, uint32_t count);

#endif
