/** @file
 * What the instruction decoders share. Private to this folder.
 *
 * A decoder takes the qualifiers and operands that it understands and emits instructions. If it
 * leaves any over, or calls refuse(), what it emitted is replaced by OP_UNSUPPORTED. So nothing
 * unknown is ever ignored.
 */
#ifndef PTX_DECODE_H
#define PTX_DECODE_H

#include "ptx/parser.h"

enum { MOST_QUALIFIERS = 12, MOST_OPERANDS = 8, MOST_TERMS = 264 };

/** A name, a number, or a name plus a number. */
typedef struct {
    Span name; ///< Empty for a number alone.
    Number number;
    bool is_negated; ///< `!p`
} Term;

typedef enum {
    OPERAND_SINGLE,
    OPERAND_PAIR,    ///< `a|b`
    OPERAND_ADDRESS, ///< `[a+4]`
    OPERAND_VECTOR,  ///< `{a, b}`
    OPERAND_LIST,    ///< `(a, b)`
} OperandKind;

typedef struct {
    OperandKind kind;
    const Term *terms;
    uint32_t count;
} Operand;

typedef struct {
    Parser *parser;
    Span qualifiers[MOST_QUALIFIERS]; ///< Those not yet taken, without their dots.
    uint32_t qualifier_count;
    Operand operands[MOST_OPERANDS];
    uint32_t operand_count;
    uint32_t operands_taken;
    Term terms[MOST_TERMS];
    uint32_t term_count;
    bool is_refused;
} Statement;

/** `variant` lets one decoder serve several instructions. */
typedef void Decoder(Statement *statement, uint32_t variant);

typedef struct {
    const char *name;
    Decoder *decode;
    uint32_t variant;
} DecoderEntry;

/** Each ends in an entry with no name. Floats and integers share names such as `add`. */
extern const DecoderEntry integer_decoders[], float_decoders[], move_decoders[], memory_decoders[],
    control_decoders[], async_decoders[];
/** All of them, then NULL. */
extern const DecoderEntry *const decoder_tables[];

// operands.c
void refuse(Statement *statement);
bool take(Statement *statement, const char *qualifier);
/** Takes one of the space-separated `choices`; gives its index, or -1 if none is there. */
int32_t take_choice(Statement *statement, const char *choices);
/** Like take_choice(), but refuses, and gives 0, if none is there. */
uint8_t require_choice(Statement *statement, const char *choices);
Type take_type(Statement *statement);
Type take_integer_type(Statement *statement);
/** SPACE_GENERIC if none is named. */
Space take_space(Statement *statement);

bool next_operand_is(const Statement *statement, OperandKind kind);
/** Refuses, and gives a harmless operand, if the next is missing or of another kind. */
Operand take_operand(Statement *statement, OperandKind kind);
bool find_symbol(const Statement *statement, Span name, SymbolKind kind, Symbol *symbol);
uint32_t term_source(Statement *statement, const Term *term, Type type);
uint32_t term_destination(Statement *statement, const Term *term);
/** The value as `term` must hold it: a register wider than `type` gets it extended. */
uint32_t widened_for(Statement *statement, const Term *term, uint32_t slot, Type type);
/** The slot that holds the next operand's value. */
uint32_t source(Statement *statement, Type type);
uint32_t destination(Statement *statement);
/** `d` or `d|p`; `second` gets SLOT_DISCARD if there is no p. */
uint32_t destination_pair(Statement *statement, uint32_t *second);

uint32_t constant(Statement *statement, uint64_t value);
void emit(Statement *statement, Instruction instruction);
/** Emits the instruction with a new slot for its d, and gives that slot. */
uint32_t compute(Statement *statement, Instruction instruction);
uint32_t compute_binary(Statement *statement, Opcode opcode, uint32_t a, uint32_t b);
void emit_move(Statement *statement, uint32_t to, uint32_t from);
/** A slot with all 64 bits of the value: see type_extend(). */
uint32_t extended(Statement *statement, uint32_t slot, Type type);

static inline uint8_t spare_bits(Type type) {
    return (uint8_t)((64 - 8 * type_size(type)) & 63);
}

// locals.c
/** If `a` plus the addend is where a local variable starts, puts its address in `d`. */
bool emit_local_address(Statement *statement, uint32_t d, uint32_t a, const Term *addend);

// decode_async.c
/** False, with nothing taken, for a fence that has nothing to do with asynchronous copies. */
bool decode_async_fence(Statement *statement);

// decode_float.c
uint8_t take_float_flags(Statement *statement);

#endif
