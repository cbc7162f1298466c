/** @file
 * What the debugging sections say of the source's variables. Private to this folder.
 */
#ifndef PTX_DEBUG_H
#define PTX_DEBUG_H

#include "ptx/dwarf.h"
#include "ptx/types.h"

/** Zero, with an arena, is the one that knows nothing. */
typedef struct {
    Dwarf dwarf;
    Arena *arena;             ///< Holds the types, and the names that are handed out.
    const SourceType **types; ///< By entry, once made.
    VECTOR(const DwarfEntry *) functions;
    VECTOR(const DwarfEntry *) statics; ///< Variables that lie at a symbol of their own.
} DebugInfo;

DebugInfo debug_info_read(Lexer text, Arena *arena);
void debug_info_free(DebugInfo *info);

/** The type of the global, constant or shared variable with this symbol, or NULL. */
const SourceType *debug_type_of(DebugInfo *info, Span symbol);

typedef enum {
    HOME_DEPOT,    ///< In the one array where a function keeps the locals that need an address.
    HOME_REGISTER, ///< A variable that moves between registers is listed once for each.
    HOME_ARGUMENT, ///< Lists the function's own parameters, in order, wherever they lie.
} VariableHome;

/** The code between two labels. An empty label stands for that end of the function. */
typedef struct {
    Span begin;
    Span end;
} LabelRange;

typedef struct {
    const DwarfEntry *entry; ///< The same for each register of one variable.
    LabelRange scope;
    LabelRange stay; ///< Where the register holds it.
    VariableHome home;
    bool is_parameter;
    const char *name; ///< NULL for one that the compiler made.
    uint64_t file;
    uint32_t line;
    /** NULL if it is not known. For an argument, the type that it points to. */
    const SourceType *type;
    uint32_t offset; ///< In the depot.
    char register_name[sizeof(uint64_t) + 1];
} DebugVariable;

typedef VECTOR(DebugVariable) DebugVariables;

/** Adds the variables of the function that starts at `label`, if one does. */
void debug_add_variables(DebugInfo *info, Span label, DebugVariables *variables);

#endif
