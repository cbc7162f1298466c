/** @file
 * Asynchronous copies and mbarriers.
 *
 * A kernel with clusters is refused, so a block is its own cluster, and `cluster` means `cta` here.
 */
#include "ptx/decode.h"

static bool take_shared(Statement *statement) {
    return take(statement, "shared shared::cta shared::cluster");
}

static uint32_t address_operand(Statement *statement) {
    return term_source(statement, take_operand(statement, OPERAND_ADDRESS).terms, TYPE_U64);
}

static uint32_t literal_operand(Statement *statement) {
    const Term *term = take_operand(statement, OPERAND_SINGLE).terms;
    if (term->name.length || term->number.bits > UINT32_MAX) refuse(statement);
    return (uint32_t)term->number.bits;
}

static bool has_more_operands(const Statement *statement) {
    return statement->operands_taken < statement->operand_count;
}

static void emit_step(Statement *statement, AsyncStep step, uint32_t groups_left) {
    emit(statement, (Instruction){.opcode = OP_ASYNC,
                                  .mode = (uint8_t)step,
                                  .b = constant(statement, groups_left)});
}

/** The slot for an mbarrier's address, and the fields that go with it. */
static Instruction mbarrier_at(Statement *statement, MbarrierStep step) {
    Instruction mbarrier = {
        .opcode = OP_MBARRIER, .mode = (uint8_t)step, .type = TYPE_U64, .size = MBARRIER_BYTES};
    mbarrier.space = take_shared(statement) ? SPACE_SHARED : SPACE_GENERIC;
    Symbol symbol;
    if (next_operand_is(statement, OPERAND_ADDRESS) &&
        find_symbol(statement, statement->operands[statement->operands_taken].terms->name,
                    SYMBOL_VARIABLE, &symbol))
        mbarrier.space = (uint8_t)statement->parser->module->variables.items[symbol.value].space;
    mbarrier.a = address_operand(statement);
    require_choice(statement, "b64");
    return mbarrier;
}

/** The bytes to read: a number, or a predicate that says to read none. */
static uint32_t source_bytes(Statement *statement, uint32_t size) {
    if (!has_more_operands(statement)) return constant(statement, size);
    const Term *term = take_operand(statement, OPERAND_SINGLE).terms;
    const uint32_t slot = term_source(statement, term, TYPE_U32);
    Symbol symbol;
    if (!find_symbol(statement, term->name, SYMBOL_REGISTER, &symbol) ||
        symbol.range.size != type_size(TYPE_PREDICATE))
        return slot;
    return compute(statement,
                   (Instruction){.opcode = OP_SELECT, .b = constant(statement, size), .c = slot});
}

static void decode_small_copy(Statement *statement) {
    const bool is_cached_globally = require_choice(statement, "ca cg");
    require_choice(statement, "shared shared::cta");
    require_choice(statement, "global");
    take(statement, "L2::64B L2::128B L2::256B");
    Instruction copy = {.opcode = OP_ASYNC, .mode = ASYNC_COPY, .type = TYPE_U32};
    copy.a = address_operand(statement);
    copy.b = address_operand(statement);
    const uint32_t size = literal_operand(statement);
    if (size != 16 && (is_cached_globally || (size != 4 && size != 8))) refuse(statement);
    copy.size = (uint8_t)size;
    copy.c = source_bytes(statement, size);
    emit(statement, copy);
}

static void decode_bulk_copy(Statement *statement) {
    const bool goes_out = statement->qualifier_count && span_is(statement->qualifiers[0], "global");
    require_choice(statement, "global");
    require_choice(statement, "shared::cta shared::cluster");
    require_choice(statement, goes_out ? "bulk_group" : "mbarrier::complete_tx::bytes");
    Instruction copy = {.opcode = OP_ASYNC,
                        .mode = goes_out ? ASYNC_BULK_OUT : ASYNC_BULK_IN,
                        .type = TYPE_U32,
                        .size = BULK_GRAIN};
    copy.a = address_operand(statement);
    copy.b = address_operand(statement);
    copy.c = source(statement, TYPE_U32);
    if (!goes_out) copy.e = address_operand(statement);
    emit(statement, copy);
}

static void decode_bulk(Statement *statement) {
    if (take(statement, "commit_group")) {
        emit_step(statement, ASYNC_BULK_COMMIT, 0);
    } else if (take(statement, "wait_group")) {
        const AsyncStep step = take(statement, "read") ? ASYNC_BULK_WAIT_READ : ASYNC_BULK_WAIT;
        emit_step(statement, step, literal_operand(statement));
    } else {
        decode_bulk_copy(statement);
    }
}

static void decode_copy(Statement *statement, uint32_t unused) {
    (void)unused;
    require_choice(statement, "async");
    if (take(statement, "bulk")) {
        decode_bulk(statement);
    } else if (take(statement, "mbarrier")) {
        require_choice(statement, "arrive");
        Instruction tie = mbarrier_at(statement, MBARRIER_TIE_COPIES);
        tie.b = constant(statement, take(statement, "noinc"));
        emit(statement, tie);
    } else if (take(statement, "commit_group")) {
        emit_step(statement, ASYNC_COMMIT, 0);
    } else if (take(statement, "wait_group")) {
        emit_step(statement, ASYNC_WAIT, literal_operand(statement));
    } else if (take(statement, "wait_all")) {
        emit_step(statement, ASYNC_COMMIT, 0);
        emit_step(statement, ASYNC_WAIT, 0);
    } else {
        decode_small_copy(statement);
    }
}

static uint8_t take_order(Statement *statement, const char *name, Order usual) {
    take(statement, "cta cluster");
    if (take(statement, "relaxed")) return ORDER_RELAXED;
    take(statement, name);
    return (uint8_t)usual;
}

static void decode_arrive(Statement *statement, bool drops) {
    const uint32_t d = destination(statement);
    Instruction arrive = mbarrier_at(statement, drops ? MBARRIER_DROP : MBARRIER_ARRIVE);
    arrive.d = d;
    arrive.order = take_order(statement, "release", ORDER_RELEASE);
    if (take(statement, "noComplete"))
        arrive.flags = FLAG_NO_COMPLETE;
    else if (take(statement, "expect_tx"))
        arrive.c = source(statement, TYPE_U32);
    arrive.b = has_more_operands(statement) ? source(statement, TYPE_U32) : constant(statement, 1);
    emit(statement, arrive);
}

static void decode_test(Statement *statement, bool may_sleep) {
    const bool by_parity = take(statement, "parity");
    const uint32_t d = destination(statement);
    Instruction test = mbarrier_at(statement, by_parity ? MBARRIER_TEST_PARITY : MBARRIER_TEST);
    test.d = d;
    test.order = take_order(statement, "acquire", ORDER_ACQUIRE);
    test.b = source(statement, by_parity ? TYPE_U32 : TYPE_U64);
    // A wait may give up at any time, so its limit means nothing here.
    if (may_sleep && has_more_operands(statement)) source(statement, TYPE_U32);
    emit(statement, test);
}

static void decode_pending_count(Statement *statement) {
    require_choice(statement, "b64");
    Instruction count = {.opcode = OP_SHIFT_RIGHT, .type = TYPE_U64, .d = destination(statement)};
    count.a = source(statement, TYPE_U64);
    count.b = constant(statement, TOKEN_PENDING_SHIFT);
    emit(statement, count);
}

static void decode_mbarrier(Statement *statement, uint32_t unused) {
    (void)unused;
    const int32_t arrival = take_choice(statement, "arrive arrive_drop");
    const int32_t test = arrival < 0 ? take_choice(statement, "test_wait try_wait") : -1;
    if (arrival >= 0) {
        decode_arrive(statement, arrival);
    } else if (test >= 0) {
        decode_test(statement, test);
    } else if (take(statement, "pending_count")) {
        decode_pending_count(statement);
    } else {
        const MbarrierStep step = require_choice(statement, "init inval expect_tx complete_tx");
        Instruction other = mbarrier_at(statement, step);
        if (step > MBARRIER_INVALIDATE) take_order(statement, "relaxed", ORDER_RELAXED);
        if (step != MBARRIER_INVALIDATE) other.b = source(statement, TYPE_U32);
        emit(statement, other);
    }
}

bool decode_async_fence(Statement *statement) {
    if (take(statement, "mbarrier_init")) {
        // It orders an init for other blocks of the cluster, and there are none.
        require_choice(statement, "release");
        require_choice(statement, "cluster");
        return true;
    }
    if (!take(statement, "proxy")) return false;
    require_choice(statement, "async");
    if (!take_shared(statement) && take(statement, "global")) return true;
    emit_step(statement, ASYNC_PROXY_FENCE, 0);
    return true;
}

const DecoderEntry async_decoders[] = {
    {"cp", decode_copy, 0},
    {"mbarrier", decode_mbarrier, 0},
    {0},
};
