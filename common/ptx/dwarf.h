/** @file
 * Reads the local variables out of the debugging sections that `-G` adds. Private to this folder.
 */
#ifndef PTX_DWARF_H
#define PTX_DWARF_H

#include "base/memory.h"
#include "ptx/lexer.h"

/** A function keeps all its locals in one array, its depot: `__local_depot3`. */
#define DEPOT_PREFIX "__local_depot"

typedef struct {
    Span depot;
    uint32_t offset; ///< In the depot.
    uint32_t size;   ///< 0 when the sections do not say.
    uint32_t element_size;
    char *name; ///< NULL if it has none.
} DebugLocal;

typedef VECTOR(DebugLocal) DebugLocals;

/** Gives none if the text has no such sections, or if any part of them is not understood. */
DebugLocals read_debug_locals(Lexer text);
void debug_locals_free(DebugLocals *locals);

#endif
