/** @file
 * The compact form that PTX is decoded into, once, before anything runs.
 *
 * Every operand is a slot: one of a frame's 64-bit registers. Constants get slots too, so there is
 * one kind of operand. Bits above a value's width may hold anything. Guards, vectors and the like
 * are lowered to several simple instructions.
 */
#ifndef PTX_INSTRUCTION_H
#define PTX_INSTRUCTION_H

#include <stdbool.h>
#include <stdint.h>

#include "ptx/kinds.h"

typedef enum {
    TYPE_NONE,
    TYPE_PREDICATE,
    TYPE_U8, ///< The untyped `.b8` and its kin decode as unsigned.
    TYPE_U16,
    TYPE_U32,
    TYPE_U64,
    TYPE_S8,
    TYPE_S16,
    TYPE_S32,
    TYPE_S64,
    TYPE_F16,
    TYPE_BF16,
    TYPE_F32,
    TYPE_F64,
    TYPE_F16X2,
    TYPE_BF16X2,
} Type;

static inline uint32_t type_size(Type type) {
    static const uint8_t sizes[] = {0, 1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 2, 4, 8, 4, 4};
    return sizes[type];
}

static inline bool type_is_signed(Type type) {
    return type >= TYPE_S8 && type <= TYPE_S64;
}

static inline bool type_is_integer(Type type) {
    return type >= TYPE_U8 && type <= TYPE_S64;
}

static inline bool type_is_float(Type type) {
    return type >= TYPE_F16;
}

/** Widens the low bits of `value` to 64, by sign for a signed type and by zeros for any other. */
static inline uint64_t type_extend(Type type, uint64_t value) {
    const uint32_t spare = (64 - 8 * type_size(type)) & 63;
    return type_is_signed(type) ? (uint64_t)((int64_t)(value << spare) >> spare)
                                : value << spare >> spare;
}

typedef enum {
    OP_NOTHING,
    // These compute slot d from slots a, b, c and e, and have no other effect.
    OP_MOVE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_AND,
    OP_OR,
    OP_XOR,
    OP_SHIFT_LEFT,
    OP_SHIFT_RIGHT,
    OP_SIGN_EXTEND, ///< `spare_bits` is 64 less the width of the source, here and in comparisons.
    OP_ZERO_EXTEND,
    OP_SELECT, ///< c ? a : b
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS_SIGNED,
    OP_AT_MOST_SIGNED,
    OP_LESS_UNSIGNED,
    OP_AT_MOST_UNSIGNED,
    OP_INTEGER,       ///< `mode` is an IntegerFunction.
    OP_FLOAT,         ///< `mode` is a FloatFunction.
    OP_COMPARE_FLOAT, ///< `mode` is a set of Relations.
    OP_CONVERT,       ///< From `source_type` to `type`.
    OP_SPECIAL,       ///< `mode` is a Special.
    OP_FRAME_ADDRESS, ///< The generic address of the frame's byte `offset`.
    OP_GET,           ///< Reads a `type` at the frame's byte `offset`.
    OP_UNSET,         ///< No value: the slot is the variable `local` of the module's `unset`.
    // These have effects.
    OP_UNSET_BYTES, ///< Likewise, for a variable at the frame's byte `offset`.
    OP_PUT,         ///< Writes b as a `type` at the frame's byte `offset`.
    OP_JUMP,
    OP_JUMP_IF,
    OP_JUMP_UNLESS,
    OP_RETURN,
    OP_EXIT,
    OP_TRAP,
    OP_UNSUPPORTED, ///< `target` indexes the module's `refusals`.
    OP_SLEEP,
    // These are sites too: the simulator keeps a record for each, in each calling context.
    OP_CALL,   ///< `target` indexes the function's `calls`; a is the address for an indirect one.
    OP_LOAD,   ///< d = [a + offset]
    OP_STORE,  ///< [a + offset] = b
    OP_ATOMIC, ///< d = [a + offset], updated by b; a CAS expects b and stores c.
    OP_FENCE,
    OP_BARRIER, ///< `mode` is a BarrierMode; a is the predicate and b the barrier's number.
    OP_WARP,    ///< `mode` is a WarpMode; a is the value, b and c select lanes, e is the mask.
    OP_ACTIVE_MASK,
    OP_ASYNC,    ///< `mode` is an AsyncStep.
    OP_MBARRIER, ///< `mode` is an MbarrierStep; a is the address, and b a count or a phase.
} Opcode;

typedef enum {
    INTEGER_MULTIPLY_HIGH,
    INTEGER_MULTIPLY_24_LOW,
    INTEGER_MULTIPLY_24_HIGH,
    INTEGER_DIVIDE,
    INTEGER_REMAINDER,
    INTEGER_MINIMUM,
    INTEGER_MAXIMUM,
    INTEGER_ABSOLUTE,
    INTEGER_ABSOLUTE_DIFFERENCE,
    INTEGER_SATURATING_ADD,
    INTEGER_SATURATING_SUBTRACT,
    INTEGER_CARRY, ///< Out of a + b + c.
    INTEGER_COUNT_ONES,
    INTEGER_LEADING_ZEROS,
    INTEGER_FIND_TOP_BIT,
    INTEGER_FIND_SHIFT,
    INTEGER_FIND_NTH_BIT,
    INTEGER_REVERSE,
    INTEGER_EXTRACT_FIELD,
    INTEGER_INSERT_FIELD,
    INTEGER_PERMUTE,
    INTEGER_LOGIC_TABLE,
    INTEGER_FUNNEL_LEFT,
    INTEGER_FUNNEL_RIGHT,
    INTEGER_DOT, ///< `type` is that of a's lanes, and `source_type` that of b's bytes.
    INTEGER_LANE_DIFFERENCES,
    INTEGER_LANE_DIFFERENCE_SUM,
    INTEGER_IS_IN_SPACE, ///< b is a Space.
} IntegerFunction;

typedef enum {
    FLOAT_ADD,
    FLOAT_SUBTRACT,
    FLOAT_MULTIPLY,
    FLOAT_FUSED,
    FLOAT_DIVIDE,
    FLOAT_SQUARE_ROOT,
    FLOAT_RECIPROCAL,
    FLOAT_RECIPROCAL_ROOT,
    FLOAT_SINE,
    FLOAT_COSINE,
    FLOAT_LOG2,
    FLOAT_EXP2,
    FLOAT_TANH,
    FLOAT_MINIMUM,
    FLOAT_MAXIMUM,
    FLOAT_ABSOLUTE,
    FLOAT_NEGATE,
    FLOAT_COPY_SIGN,
    FLOAT_IS_CLASS, ///< b is a set of FloatClasses.
} FloatFunction;

typedef enum { IS_LESS = 1, IS_EQUAL = 2, IS_GREATER = 4, IS_UNORDERED = 8 } Relation;

typedef enum {
    CLASS_ZERO = 1,
    CLASS_SUBNORMAL = 2,
    CLASS_NORMAL = 4,
    CLASS_INFINITE = 8,
    CLASS_NAN = 16,
} FloatClass;

typedef enum { ROUND_NEAREST, ROUND_TO_ZERO, ROUND_DOWN, ROUND_UP } Rounding;

typedef enum {
    SPECIAL_THREAD_X, ///< Each of these four is followed by its y and z.
    SPECIAL_BLOCK_X = 3,
    SPECIAL_BLOCK_SIZE_X = 6,
    SPECIAL_GRID_SIZE_X = 9,
    SPECIAL_LANE = 12,
    SPECIAL_WARP,
    SPECIAL_WARP_COUNT,
    SPECIAL_LANES_EQUAL,
    SPECIAL_LANES_BELOW,
    SPECIAL_LANES_UP_TO,
    SPECIAL_LANES_ABOVE,
    SPECIAL_LANES_FROM,
    SPECIAL_MULTIPROCESSOR,
    SPECIAL_MULTIPROCESSOR_COUNT,
    SPECIAL_DYNAMIC_SHARED_BYTES,
    SPECIAL_WORKSPACE_HIGH,
    SPECIAL_WORKSPACE_LOW,
    SPECIAL_CLOCK,
} Special;

typedef enum { BARRIER_SYNC, BARRIER_COUNT, BARRIER_AND, BARRIER_OR } BarrierMode;

typedef enum {
    WARP_SYNC,
    WARP_SHUFFLE_UP,
    WARP_SHUFFLE_DOWN,
    WARP_SHUFFLE_XOR,
    WARP_SHUFFLE_INDEX,
    WARP_VOTE_ALL,
    WARP_VOTE_ANY,
    WARP_VOTE_UNIFORM,
    WARP_BALLOT,
    WARP_MATCH_ANY,
    WARP_MATCH_ALL,
    WARP_REDUCE, ///< `reduction` is an AtomicOperation.
} WarpMode;

/** A copy brings c bytes from [b] to [a]. A wait leaves the newest b groups under way. */
typedef enum {
    ASYNC_COPY,    ///< It writes `size` bytes, of which those after the first c are zeros.
    ASYNC_BULK_IN, ///< To shared memory; e is the address of the mbarrier that counts it.
    ASYNC_BULK_OUT,
    ASYNC_COMMIT,
    ASYNC_WAIT,
    ASYNC_BULK_COMMIT,
    ASYNC_BULK_WAIT,
    ASYNC_BULK_WAIT_READ,
    ASYNC_PROXY_FENCE,
} AsyncStep;

typedef enum {
    MBARRIER_INIT,
    MBARRIER_INVALIDATE,
    MBARRIER_EXPECT_BYTES,
    MBARRIER_COMPLETE_BYTES,
    MBARRIER_ARRIVE, ///< It first expects c more bytes, and d is its token.
    MBARRIER_DROP,
    MBARRIER_TIE_COPIES, ///< `cp.async.mbarrier.arrive`
    MBARRIER_TEST,
    MBARRIER_TEST_PARITY,
} MbarrierStep;

/** A token holds the phase, and above it the arrivals that were pending before its own. */
enum { MBARRIER_BYTES = 8, TOKEN_PENDING_SHIFT = 32, BULK_GRAIN = 16 };

/** A shuffle's or match's predicate result is this bit of its d. */
enum { WARP_PREDICATE_BIT = 32 };

typedef enum {
    FLAG_FLUSH = 1,       ///< `.ftz`: subnormals count as zero.
    FLAG_SATURATE = 2,    ///< `.sat`, or `.clamp` on a funnel shift.
    FLAG_APPROXIMATE = 4, ///< `.approx`
    FLAG_INTEGRAL = 8,    ///< `.rni` and its kin: round to a whole number.
    FLAG_KEEP_NAN = 16,   ///< `.NaN` on a minimum or maximum.
    FLAG_VECTOR = 32,     ///< The data of a load or store is at the frame's byte `vector`.
    FLAG_GUESSES = 64,    ///< A load whose value a CAS may expect, or a CAS that may expect one.
    FLAG_STEERS = 128,    ///< A branch may depend on what this load reads.
    // The byte has no bit to spare, so these share bits that their instructions do not use.
    FLAG_ALIGNED = FLAG_GUESSES,      ///< All threads must wait at this very barrier.
    FLAG_READ_ONLY = FLAG_FLUSH,      ///< `ld.global.nc`: a load through the read-only cache.
    FLAG_REDUCTION = FLAG_SATURATE,   ///< `red`: an atomic that does not count as a read.
    FLAG_DATA = FLAG_APPROXIMATE,     ///< What this load reads may be stored, or make an address.
    FLAG_ROLLED = FLAG_FLUSH,         ///< The way back of a loop that is not to be unrolled.
    FLAG_NO_COMPLETE = FLAG_INTEGRAL, ///< This arrival must not end its mbarrier's phase.
    // A vector atomic is atomic for each element, so it becomes one instruction for each.
    FLAG_FIRST_OF_TWO = FLAG_INTEGRAL,
    FLAG_FIRST_OF_FOUR = FLAG_KEEP_NAN,
    FLAG_LATER_ELEMENT = FLAG_FIRST_OF_TWO | FLAG_FIRST_OF_FOUR,
} InstructionFlag;

/** Slot 0 always holds zero and stands for a missing operand; slot 1 takes unwanted results. */
enum { SLOT_ZERO, SLOT_DISCARD, SLOT_FIRST_FREE };

/** The one-byte fields hold the enums above; bytes keep an instruction at 32 of them. */
typedef struct {
    uint8_t opcode;
    uint8_t type;
    uint8_t mode; ///< For OP_ATOMIC, an AtomicOperation; for a load or store, a Strength.
    uint8_t flags;
    union {
        struct {
            uint8_t spare_bits;
            uint8_t source_type;
            uint8_t rounding;
            uint8_t reduction;
        };
        struct {
            uint8_t size; ///< Bytes accessed.
            uint8_t space;
            uint8_t scope;
            uint8_t order;
        };
        uint32_t local; ///< Of a frame address: the variable that it may reach.
    };
    uint32_t d, a, b;
    union {
        uint32_t c;
        int32_t vector;
    };
    union {
        uint32_t e;
        int32_t offset;
        uint32_t target; ///< For a jump, an index into the function's code.
    };
    uint32_t site; ///< Numbers the function's sites from 0.
} Instruction;

static inline bool opcode_is_pure(Opcode opcode) {
    return opcode <= OP_UNSET;
}

static inline bool opcode_is_jump(Opcode opcode) {
    return opcode >= OP_JUMP && opcode <= OP_JUMP_UNLESS;
}

static inline bool opcode_is_site(Opcode opcode) {
    return opcode >= OP_CALL;
}

static inline bool opcode_is_access(Opcode opcode) {
    return opcode >= OP_LOAD && opcode <= OP_ATOMIC;
}

static inline bool opcode_is_async(Opcode opcode) {
    return opcode == OP_ASYNC || opcode == OP_MBARRIER;
}

static inline bool instruction_is_vector_element(const Instruction *instruction) {
    return instruction->opcode == OP_ATOMIC && instruction->flags & FLAG_LATER_ELEMENT;
}

/** The bytes that a card accesses for it: `size`, but for a vector atomic all of them at its first
 * element, and none at the others. */
static inline uint32_t instruction_span(const Instruction *access) {
    if (access->opcode != OP_ATOMIC) return access->size;
    switch (access->flags & FLAG_LATER_ELEMENT) {
    case FLAG_FIRST_OF_TWO: return 2U * access->size;
    case FLAG_FIRST_OF_FOUR: return 4U * access->size;
    case FLAG_LATER_ELEMENT: return 0;
    default: return access->size;
    }
}

/** An atomic whose result nothing uses. */
static inline bool instruction_is_blind(const Instruction *instruction) {
    return instruction->opcode == OP_ATOMIC && instruction->d <= SLOT_DISCARD;
}

/** Whether any number of them leave the same value in any order, and tell their threads nothing. */
static inline bool instruction_commutes(const Instruction *instruction) {
    return instruction_is_blind(instruction) && !type_is_float(instruction->type) &&
           instruction->mode < ATOMIC_EXCH;
}

/** Whether c, and e, name slots rather than offsets or targets. */
static inline bool instruction_reads_c(const Instruction *instruction) {
    return !(instruction->flags & FLAG_VECTOR);
}

static inline bool instruction_reads_e(const Instruction *instruction) {
    return instruction->opcode == OP_INTEGER || instruction->opcode == OP_WARP ||
           instruction->opcode == OP_ASYNC;
}

/** Points `sources` at the operands that the instruction reads, and gives their number. */
static inline uint32_t instruction_sources(Instruction *instruction, uint32_t *sources[4]) {
    uint32_t count = 0;
    sources[count++] = &instruction->a;
    sources[count++] = &instruction->b;
    if (instruction_reads_c(instruction)) sources[count++] = &instruction->c;
    if (instruction_reads_e(instruction)) sources[count++] = &instruction->e;
    return count;
}

#endif
