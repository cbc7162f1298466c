/** @file
 * What the parts of the parser share. Private to this folder.
 */
#ifndef PTX_PARSER_H
#define PTX_PARSER_H

#include <setjmp.h>

#include "ptx/debug.h"
#include "ptx/lexer.h"
#include "ptx/module.h"
#include "ptx/symbols.h"

/** Bounds that keep offsets inside 32 bits. The second is the hardware's, for local memory. */
enum { MOST_SLOTS = 1 << 20, MOST_FRAME_BYTES = 512 * 1024 };

/** A jump whose label may not have been seen yet. */
typedef struct {
    Span label;
    uint32_t instruction;
} OpenJump;

/** The number that a unit gives one of the module's files. */
typedef struct {
    uint64_t number;
    uint32_t file;
} FileNumber;

/** A `.loc` of the current function, which a later `inlined_at` may name. */
typedef struct {
    uint64_t column;
    uint32_t location;
} SeenLocation;

typedef struct {
    Span name;
    uint32_t instruction;
} SeenLabel;

typedef struct {
    PtxModule *module;
    uint32_t unit;
    const char *text;
    Lexer lexer;
    Token token; ///< The next one to take.
    Text *error;
    jmp_buf on_error;
    Symbols symbols;
    VECTOR(FileNumber) files;
    DebugInfo debug;
    bool is_debug_build;
    // The function being parsed.
    Span depot;
    DebugVariables variables;
    PtxFunction *function;
    uint32_t location;
    uint32_t own_location; ///< The latest in the file that defines the function.
    uint32_t carry_slot;
    bool is_in_rolled_loop; ///< Its pragma has been read, and no jump since.
    int32_t vector_offset;  ///< Where vectors are put together; 0 until one is.
    VECTOR(SeenLocation) seen_locations;
    VECTOR(SeenLabel) seen_labels; ///< Of every scope, if the module keeps variables.
    VECTOR(OpenJump) open_jumps;
    VECTOR(Span) table_labels;
    Text initial_bytes;
} Parser;

/** `.align 4 .b8 name[16]`, or `.b32 %r<4>`. */
typedef struct {
    Span name;
    Type type;
    uint32_t alignment;
    uint64_t size;
    uint32_t register_count; ///< 0 unless it is of the `<count>` form.
    bool is_array;
    bool is_managed;
} Declaration;

// tokens.c
_Noreturn void parse_error(Parser *parser, const char *what);
Token advance(Parser *parser);
bool at(const Parser *parser, const char *text);
bool take_token(Parser *parser, const char *text);
void expect(Parser *parser, const char *text);
Span expect_name(Parser *parser);
Number expect_number(Parser *parser);
uint64_t expect_integer(Parser *parser);
void skip_past_token(Parser *parser, const char *text);
Type type_from_name(Span name);
/** The number as a value of `type`. */
uint64_t number_as(Number number, Type type);

// declarations.c
Declaration parse_declaration(Parser *parser);
/** Reads a further name, after a comma, of the same type as `declaration`. */
void parse_declarator(Parser *parser, Declaration *declaration);
/** Reads what follows `.global`, `.const` or `.shared`. */
void parse_variable(Parser *parser, Space space, bool is_public, bool is_external);
/** The address that a variable's or function's name stands for, in its own state space. */
uint64_t symbol_address(Parser *parser, const Symbol *symbol);

// body.c
uint32_t new_slots(Parser *parser, uint32_t count);
FrameRange new_frame_bytes(Parser *parser, uint64_t size);
/** Gives a parameter its place in the frame, and its name. */
FrameRange declare_parameter(Parser *parser, const Declaration *declaration);
uint32_t file_for_number(Parser *parser, uint64_t number);
void parse_body(Parser *parser);

// locals.c
/** Gives the function its `arguments`, `declared` and `kept`. Its registers must still be in scope.
 */
void note_declarations(Parser *parser);

// decode.c
void parse_instruction(Parser *parser);

#endif
