/** @file
 * A PTX module: the decoded functions and variables of one or more compiled source files.
 * Once linked it never changes, so any number of simulators can share it.
 */
#ifndef PTX_MODULE_H
#define PTX_MODULE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"
#include "base/text.h"
#include "ptx/form.h"
#include "ptx/instruction.h"
#include "ptx/types.h"

/** Each state space has a window in the generic address space, clear of the host's addresses. */
#define WINDOW_SHARED UINT64_C(0x110000000000)
#define WINDOW_LOCAL UINT64_C(0x120000000000)
#define WINDOW_FUNCTIONS UINT64_C(0x130000000000)
#define WINDOW_CONSTANTS UINT64_C(0x140000000000)
#define WINDOW_VARIABLES UINT64_C(0x180000000000)

/** Shared variable k lies at k << this, so that running off one never lands in another. */
enum { SHARED_STRIDE_BITS = 20, DYNAMIC_SHARED_NUMBER = 1 };

/** Where the driver's own part of shared memory would lie. Cooperative groups always take its
 * address, but use it only for tiles of several warps. */
enum { RESERVED_SHARED_OFFSET = 1 << 18, RESERVED_SHARED_BYTES = 1024 };

/** The unused addresses after each global variable or buffer, for the same reason. */
enum { GUARD_BYTES = 1 << 24 };

/** A pointer into a thread's stack carries, from this bit up, the number of the variable that it
 * was made from, and can reach that one alone. Number 0 is for pointers that may reach any. */
enum { LOCAL_NUMBER_SHIFT = 26, MOST_LOCALS = 1 << 13 };

static inline Space space_of(uint64_t address) {
    if (address >> 32 == WINDOW_SHARED >> 32) return SPACE_SHARED;
    if (address >> 40 == WINDOW_LOCAL >> 40) return SPACE_LOCAL;
    if (address >= WINDOW_CONSTANTS && address < WINDOW_VARIABLES) return SPACE_CONSTANT;
    return SPACE_GLOBAL;
}

typedef struct {
    const char *path;
    /** The toolkit's or the system's: findings name the user's line that led here. */
    bool is_library;
} PtxFile;

typedef struct {
    uint32_t file;       ///< An index into the module's `files`.
    uint32_t line;       ///< 0 when unknown.
    uint32_t inlined_at; ///< An earlier location, or 0.
} PtxLocation;

typedef struct {
    const char *symbol; ///< As in the PTX: "_ZZ5countPiE1n".
    const char *name;   ///< As in the source: "n".
    uint32_t unit;
    Space space;
    bool is_public; ///< Other units may refer to it.
    bool is_defined;
    bool is_managed;
    uint64_t address; ///< Generic.
    uint64_t size;
    uint32_t alignment;
    uint32_t element_size;  ///< 0 when the PTX does not say.
    const SourceType *type; ///< Likewise NULL.
    const uint8_t *initial; ///< The first `initial_size` bytes; the rest are zero.
    uint64_t initial_size;
} PtxVariable;

/** Bytes of a frame. Slots lie at offsets from 0 up; arrays and structures lie below 0. */
typedef struct {
    int32_t offset;
    uint32_t size;
} FrameRange;

typedef VECTOR(FrameRange) FrameRanges;

/** A local variable, as `-G` describes it. */
typedef struct {
    const char *name; ///< NULL for one that the compiler made.
    const SourceType *type;
} PtxLocal;

/** A local variable or a parameter, by its declaration in the source. */
typedef struct {
    const char *name; ///< NULL if it is not known.
    PtxLocation location;
    const SourceType *type; ///< NULL if it is not known. For a parameter, what it points to.
    int32_t offset;         ///< Where a local lies in its frame.
} PtxDeclared;

typedef VECTOR(PtxDeclared) PtxDeclarations;

/** The instructions from `begin` up to, but without, `end`. */
typedef struct {
    uint32_t begin;
    uint32_t end;
} CodeRange;

/** A variable whose value can be shown: see ptx/variables.h. */
typedef struct {
    PtxDeclared declared; ///< Until the link, its offset is 0 if it lives in registers.
    CodeRange scope;
} KeptVariable;

/** A register holds a kept variable for a stretch of the code as it was parsed. */
typedef struct {
    uint32_t variable; ///< An index into the function's `kept`.
    uint32_t slot;
    CodeRange range;
} RegisterStay;

/** A part of a frame that pointers with that number may reach. */
typedef struct {
    FrameRange range;
    uint32_t local; ///< An index into the module's `locals`.
} Addressable;

/** Functions that the driver provides. */
typedef enum {
    BUILTIN_NONE,
    BUILTIN_PRINTF,
    BUILTIN_ASSERT,
    BUILTIN_MALLOC,
    BUILTIN_FREE,
} Builtin;

/** What a function, or anything that it may call, contains. The values are bits of a set. */
typedef enum {
    USES_BARRIER = 1,
    USES_FENCE = 2,       ///< A fence, or an access that acquires or releases.
    USES_BLOCK_FENCE = 4, ///< One of block scope.
    USES_CAS = 8,
    USES_SYNCWARP = 16,
    USES_BLOCK_ATOMIC = 32,
    USES_ACQUIRING_ACCESS = 64, ///< An access that acquires by itself, with no fence.
    USES_READ_ONLY_CACHE = 128,
    USES_NARROW_ACCESS = 256, ///< One of 1 or 2 bytes.
    USES_ACTIVE_MASK = 512,
    USES_SIGNALS = 1024,  ///< An atomic or volatile access, other than one that only sums integers.
    USES_ASYNC = 1 << 16, ///< An asynchronous copy or an mbarrier. They count as fences too.
    USES_SYSTEM_RELEASE = 1 << 18,
    USES_SYSTEM_READ = 1 << 19, ///< An atomic of system scope that may be a wait for the host.
    USES_SEQUENTIAL_FENCE = 1 << 20,
    /** A step that may pass order on only in part: an atomic or volatile store, an access that
     * acquires or releases, or a fence that is one-sided or of block scope. */
    USES_ONE_WAY_ORDER = 1 << 21,
} Uses;

typedef struct {
    struct PtxFunction *callee; ///< NULL for an indirect call.
    FrameRange *arguments;
    uint32_t argument_count;
    FrameRange result; ///< Size 0 if there is none.
} PtxCall;

typedef struct PtxFunction {
    const char *symbol;
    const char *name;
    uint32_t unit;
    uint32_t number; ///< Its place in the module's `functions`.
    bool is_kernel;
    bool is_public;
    bool is_defined;
    bool is_debug_build;
    uint64_t address; ///< 0 unless its address is taken.
    Builtin builtin;
    uint32_t location;     ///< Of its heading.
    uint32_t most_threads; ///< From `__launch_bounds__`; 0 for no bound.
    FrameRanges parameters;
    PtxDeclarations arguments; ///< One for each parameter, or none if `-G` does not say.
    PtxDeclarations declared;  ///< Its locals. One that moves between slots stands once for each.
    VECTOR(KeptVariable) kept; ///< With those of the calls that are inlined in it.
    VECTOR(RegisterStay) stays;
    FrameRange result;
    VECTOR(Addressable) addressable;
    VECTOR(Instruction) code;
    VECTOR(uint32_t) locations; ///< For each instruction, an index into the module's `locations`.
    const AccessForm *forms;    ///< For each instruction; NULL in a `-G` build.
    VECTOR(PtxCall) calls;
    VECTOR(uint64_t) slots; ///< What each slot holds on entry: its constant, or SLOT_POISON.
    uint32_t bytes_below;   ///< A multiple of 16.
    uint32_t site_count;
    uint32_t uses;
    VECTOR(uint32_t) shared_variables; ///< Indexes into `variables`; a kernel's include callees'.
    uint32_t shared_bytes;             ///< A kernel's static shared memory.
} PtxFunction;

/** What memory holds before it is written: rarely a right answer by luck. In a function's `slots`
 * it marks those that start with no value. */
#define SLOT_POISON UINT64_C(0xA5A5A5A5A5A5A5A5)

typedef struct PtxModule {
    Arena arena;
    const struct PtxModule *twin;
    /** Set it before ptx_add_unit(), and ptx_list_variables() can show the user's variables. */
    bool keeps_variables;
    /** Set it before ptx_link(), and loops are unrolled as ptxas would. Only a profile can tell. */
    bool unrolls_loops;
    uint32_t unit_count;
    uint32_t isa_major; ///< Of the PTX: 8 from CUDA 12, and 9 from CUDA 13.
    uint32_t target;    ///< The highest of the units: 75 for sm_75.
    VECTOR(PtxFunction *) functions;
    VECTOR(PtxVariable) variables;
    VECTOR(PtxFunction *) by_address; ///< From WINDOW_FUNCTIONS up; it may have gaps.
    VECTOR(PtxLocal) locals;
    PtxDeclarations unset; ///< The user's locals that may be read before they are set.
    VECTOR(PtxFile) files;
    VECTOR(PtxLocation) locations; ///< The first is the unknown location.
    VECTOR(const char *) refusals; ///< Unsupported instructions, as written.
    uint32_t shared_count;         ///< Shared variables are numbered below this.
    uint64_t variable_bytes;       ///< Addresses taken by global and constant variables.
} PtxModule;

PtxModule *ptx_create(void);
/** For another build of the source that `twin` was made from, which must outlive it. It gives
 * variables and functions the same addresses, so that it can run on the same memory, and takes the
 * names and types that its own PTX lacks. */
PtxModule *ptx_create_twin(const PtxModule *twin);
void ptx_destroy(PtxModule *module);

/** Adds a unit, numbered from 0: the PTX of one source file. An instruction that the simulator
 * lacks is no error here; it is refused if it runs. After false the module can only be destroyed.
 */
bool ptx_add_unit(PtxModule *module, const char *text, size_t length, Text *error);
/** Connects the units and readies the code to run. Call it once, after the last unit, and
 * after the library's files have been marked. */
void ptx_link(PtxModule *module);

/** The unit's own symbol if it has one, else another unit's public one, else NULL. */
PtxFunction *ptx_find_function(const PtxModule *module, uint32_t unit, const char *symbol);
/** Whether it is defined in a header of the toolkit's. */
bool ptx_is_toolkits(const PtxModule *module, const PtxFunction *function);
const PtxVariable *ptx_find_variable(const PtxModule *module, uint32_t unit, const char *symbol);

void ptx_add_addressable(PtxFunction *function, Addressable part);
/** Whether a pointer with the number `local` may reach those bytes of the function's frame. */
bool ptx_is_addressable(const PtxFunction *function, uint32_t local, int64_t offset, uint32_t size);

/** NULL unless `address` is that of a function. */
static inline const PtxFunction *ptx_function_at(const PtxModule *module, uint64_t address) {
    const uint64_t place = address - WINDOW_FUNCTIONS;
    return place < module->by_address.count ? module->by_address.items[place] : NULL;
}

static inline uint64_t ptx_local_address(uint32_t local, uint64_t stack_offset) {
    return WINDOW_LOCAL + ((uint64_t)local << LOCAL_NUMBER_SHIFT) + stack_offset;
}

/** Rounded, so that an address just below the stack still names its own variable. */
static inline uint32_t ptx_local_number(uint64_t address) {
    return (uint32_t)((address - WINDOW_LOCAL + (1 << (LOCAL_NUMBER_SHIFT - 1))) >>
                      LOCAL_NUMBER_SHIFT);
}

static inline int64_t ptx_stack_offset(uint64_t address) {
    return (int64_t)(address - ptx_local_address(ptx_local_number(address), 0));
}

static inline uint32_t ptx_shared_number(uint64_t address) {
    return (uint32_t)address >> SHARED_STRIDE_BITS;
}

#endif
