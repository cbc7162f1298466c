/** @file
 * Loads, stores, atomics, fences and address conversions.
 */
#include "ptx/decode.h"

static Scope take_scope(Statement *statement) {
    return (Scope)(take_choice(statement, "cta gpu sys") + 1);
}

/** Cache hints change speed, not meaning. */
static void drop_cache_hints(Statement *statement) {
    while (take(statement, "ca cg cs lu cv wb wt L1::evict_normal L1::evict_first "
                           "L1::evict_last L1::evict_unchanged L1::no_allocate L2::64B L2::128B "
                           "L2::256B"))
        continue;
}

/** The qualifiers of a load or store. */
static Instruction take_access(Statement *statement, Opcode opcode, uint32_t *count) {
    Instruction access = {.opcode = (uint8_t)opcode, .space = (uint8_t)take_space(statement)};
    access.type = (uint8_t)take_type(statement);
    *count = 1U << (take_choice(statement, "v2 v4") + 1);
    access.size = (uint8_t)(type_size(access.type) * *count);
    if (access.size > 16) refuse(statement);
    drop_cache_hints(statement);
    if (opcode == OP_LOAD && take(statement, "nc")) access.flags |= FLAG_READ_ONLY;
    const int32_t order = take_choice(statement, "relaxed acquire release");
    if (order >= 0) {
        access.mode = STRENGTH_ATOMIC;
        access.order = (uint8_t)order;
        access.scope = (uint8_t)(require_choice(statement, "cta gpu sys") + 1);
    } else if (take(statement, "volatile")) {
        access.mode = STRENGTH_VOLATILE;
        access.scope = SCOPE_SYSTEM;
    } else {
        take(statement, "weak");
    }
    return access;
}

/** Whether the address is a named part of the frame, and inside it; if so, where. */
static bool names_frame(Statement *statement, const Term *address, uint32_t size, int32_t *offset) {
    Symbol symbol;
    if (!find_symbol(statement, address->name, SYMBOL_FRAME, &symbol) ||
        address->number.bits > symbol.range.size || size > symbol.range.size - address->number.bits)
        return false;
    *offset = symbol.range.offset + (int32_t)address->number.bits;
    // Part of a slot is rare enough to refuse.
    if (symbol.range.offset >= 0 && address->number.bits) refuse(statement);
    return true;
}

static void set_address(Statement *statement, Instruction *access, Term address) {
    const int64_t offset = (int64_t)address.number.bits;
    if (offset >= INT32_MIN && offset <= INT32_MAX) {
        access->offset = (int32_t)offset;
        address.number.bits = 0;
    }
    Symbol symbol;
    if (find_symbol(statement, address.name, SYMBOL_VARIABLE, &symbol))
        access->space = (uint8_t)statement->parser->module->variables.items[symbol.value].space;
    access->a = term_source(statement, &address, TYPE_U64);
}

static Operand take_data(Statement *statement, uint32_t count) {
    const bool is_vector = next_operand_is(statement, OPERAND_VECTOR);
    const Operand data = take_operand(statement, is_vector ? OPERAND_VECTOR : OPERAND_SINGLE);
    if (data.count != count) refuse(statement);
    return data;
}

/** Moves each term to, or from, consecutive elements in the frame. */
static void transfer(Statement *statement, Opcode opcode, Type type, Operand data, int32_t offset) {
    if (offset >= 0 && data.count > 1) refuse(statement);
    for (uint32_t i = 0; i < data.count; i++) {
        Instruction element = {.opcode = (uint8_t)opcode, .type = (uint8_t)type};
        element.offset = offset + (int32_t)(i * type_size(type));
        if (opcode == OP_GET)
            element.d = term_destination(statement, &data.terms[i]);
        else
            element.b = term_source(statement, &data.terms[i], type);

        const uint32_t slot = (uint32_t)offset / 8;
        if (offset < 0)
            emit(statement, element);
        else if (opcode == OP_GET)
            emit_move(statement, element.d, widened_for(statement, &data.terms[i], slot, type));
        else
            emit_move(statement, slot, element.b);
    }
}

/** A vector passes through 16 bytes of the frame, which all of a function's vectors share. */
static void set_vector(Statement *statement, Instruction *access) {
    Parser *parser = statement->parser;
    if (!parser->vector_offset) parser->vector_offset = new_frame_bytes(parser, 16).offset;
    access->flags |= FLAG_VECTOR;
    access->vector = parser->vector_offset;
}

static void decode_load(Statement *statement, uint32_t flags) {
    uint32_t count = 0;
    Instruction load = take_access(statement, OP_LOAD, &count);
    load.flags |= (uint8_t)flags;
    const Operand data = take_data(statement, count);
    const Term *address = take_operand(statement, OPERAND_ADDRESS).terms;
    int32_t offset = 0;
    if (names_frame(statement, address, load.size, &offset)) {
        transfer(statement, OP_GET, load.type, data, offset);
        return;
    }
    set_address(statement, &load, *address);
    if (count == 1)
        load.d = term_destination(statement, data.terms);
    else
        set_vector(statement, &load);
    emit(statement, load);
    if (count > 1) transfer(statement, OP_GET, load.type, data, load.vector);
}

static void decode_store(Statement *statement, uint32_t opcode) {
    uint32_t count = 0;
    Instruction store = take_access(statement, opcode, &count);
    const Term *address = take_operand(statement, OPERAND_ADDRESS).terms;
    const Operand data = take_data(statement, count);
    int32_t offset = 0;
    if (names_frame(statement, address, store.size, &offset)) {
        transfer(statement, OP_PUT, store.type, data, offset);
        return;
    }
    set_address(statement, &store, *address);
    if (count == 1) {
        store.b = term_source(statement, data.terms, store.type);
    } else {
        set_vector(statement, &store);
        transfer(statement, OP_PUT, store.type, data, store.vector);
    }
    emit(statement, store);
}

static uint32_t copy_of(Statement *statement, uint32_t slot) {
    return compute(statement, (Instruction){.opcode = OP_MOVE, .a = slot});
}

/** Takes the operands of `atomic`, which has `count` elements. */
static void emit_vector_atomic(Statement *statement, Instruction atomic, uint32_t count) {
    const bool has_result = !(atomic.flags & FLAG_REDUCTION);
    const Operand results = has_result ? take_data(statement, count) : (Operand){0};
    set_address(statement, &atomic, *take_operand(statement, OPERAND_ADDRESS).terms);
    const Operand data = take_data(statement, count);
    if (atomic.type != TYPE_F32 || atomic.offset > INT32_MAX - 16) refuse(statement);
    // An element's result may go to the register of a later one's operand.
    uint32_t operands[4];
    for (uint32_t i = 0; i < count; i++)
        operands[i] = copy_of(statement, term_source(statement, &data.terms[i], atomic.type));
    atomic.flags |= count == 2 ? FLAG_FIRST_OF_TWO : FLAG_FIRST_OF_FOUR;
    for (uint32_t i = 0; i < count; i++) {
        if (has_result) atomic.d = term_destination(statement, &results.terms[i]);
        atomic.b = operands[i];
        emit(statement, atomic);
        atomic.flags |= FLAG_LATER_ELEMENT;
        atomic.offset += atomic.size;
    }
}

static void decode_atomic(Statement *statement, uint32_t has_result) {
    const Type type = take_type(statement);
    const Scope scope = take_scope(statement);
    const int32_t order = take_choice(statement, "relaxed acquire release acq_rel");
    Instruction atomic = {
        .opcode = OP_ATOMIC,
        .mode = require_choice(statement, "add min max inc dec and or xor exch cas"),
        .type = (uint8_t)type,
        .size = (uint8_t)type_size(type),
        .space = (uint8_t)take_space(statement),
        .scope = (uint8_t)(scope ? scope : SCOPE_DEVICE),
        .order = (uint8_t)MAX(order, ORDER_RELAXED),
    };
    take(statement, "noftz");
    if (type_is_float(type) && atomic.mode != ATOMIC_ADD) refuse(statement);
    if (!has_result) atomic.flags |= FLAG_REDUCTION;
    const uint32_t count = 1U << (take_choice(statement, "v2 v4") + 1);
    if (count > 1) {
        emit_vector_atomic(statement, atomic, count);
        return;
    }
    if (has_result) atomic.d = destination(statement);
    set_address(statement, &atomic, *take_operand(statement, OPERAND_ADDRESS).terms);
    atomic.b = source(statement, type);
    if (atomic.mode == ATOMIC_CAS) atomic.c = source(statement, type);
    emit(statement, atomic);
}

static void decode_fence(Statement *statement, uint32_t is_membar) {
    if (!is_membar && decode_async_fence(statement)) return;
    enum { BOTH = ORDER_ACQUIRE | ORDER_RELEASE };
    static const uint8_t orders[] = {BOTH, BOTH, BOTH | ORDER_SEQUENTIAL, ORDER_ACQUIRE,
                                     ORDER_RELEASE};
    const int32_t order = is_membar ? 1 : take_choice(statement, "acq_rel sc acquire release");
    const uint8_t scope = require_choice(statement, is_membar ? "cta gl sys" : "cta gpu sys");
    emit(statement, (Instruction){.opcode = OP_FENCE,
                                  .scope = (uint8_t)(scope + 1),
                                  .order = orders[order + 1]});
}

/** Only shared addresses differ from their generic form. */
static void decode_convert_address(Statement *statement, uint32_t unused) {
    (void)unused;
    const bool from_generic = take(statement, "to");
    const Space space = take_space(statement);
    if (!take(statement, "u64")) refuse(statement);
    const uint32_t d = destination(statement);
    uint32_t address = source(statement, TYPE_U64);
    if (space == SPACE_SHARED) address = extended(statement, address, TYPE_U32);
    if (space == SPACE_SHARED && !from_generic)
        address = compute_binary(statement, OP_ADD, address, constant(statement, WINDOW_SHARED));
    emit_move(statement, d, address);
}

static void decode_is_in_space(Statement *statement, uint32_t function) {
    const Space space = take(statement, "shared::cluster") ? SPACE_SHARED : take_space(statement);
    if (space == SPACE_PARAMETER) refuse(statement);
    Instruction test = {.opcode = OP_INTEGER, .mode = (uint8_t)function, .type = TYPE_U64};
    test.d = destination(statement);
    test.a = source(statement, TYPE_U64);
    test.b = constant(statement, space);
    emit(statement, test);
}

static void decode_prefetch(Statement *statement, uint32_t unused) {
    (void)unused;
    take_space(statement);
    require_choice(statement, "L1 L2");
    take_operand(statement, OPERAND_ADDRESS);
}

const DecoderEntry memory_decoders[] = {
    {"ld", decode_load, 0},
    {"ldu", decode_load, FLAG_READ_ONLY},
    {"st", decode_store, OP_STORE},
    {"atom", decode_atomic, true},
    {"red", decode_atomic, false},
    {"membar", decode_fence, true},
    {"fence", decode_fence, false},
    {"cvta", decode_convert_address, 0},
    {"isspacep", decode_is_in_space, INTEGER_IS_IN_SPACE},
    {"prefetch", decode_prefetch, 0},
    {0},
};
