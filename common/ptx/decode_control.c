/** @file
 * Jumps, calls, barriers and warp operations.
 */
#include "ptx/decode.h"

static void emit_jump(Statement *statement, Opcode opcode, uint32_t condition, Span label) {
    Parser *parser = statement->parser;
    PUSH(parser->open_jumps, (OpenJump){label, parser->function->code.count});
    emit(statement, (Instruction){.opcode = (uint8_t)opcode, .a = condition});
}

static void decode_jump(Statement *statement, uint32_t opcode) {
    take(statement, "uni");
    emit_jump(statement, opcode, SLOT_ZERO, take_operand(statement, OPERAND_SINGLE).terms->name);
}

static void decode_jump_table(Statement *statement, uint32_t opcode) {
    take(statement, "uni");
    require_choice(statement, "idx");
    const uint32_t index = source(statement, TYPE_U32);
    Symbol table;
    if (!find_symbol(statement, take_operand(statement, OPERAND_SINGLE).terms->name, SYMBOL_TARGETS,
                     &table)) {
        refuse(statement);
        return;
    }
    for (uint32_t i = 0; i < table.count; i++) {
        const Instruction matches = {
            .opcode = OP_EQUAL, .spare_bits = 32, .a = index, .b = constant(statement, i)};
        emit_jump(statement, opcode, compute(statement, matches),
                  statement->parser->table_labels.items[table.value + i]);
    }
    emit(statement, (Instruction){.opcode = OP_TRAP});
}

static void decode_bare(Statement *statement, uint32_t opcode) {
    take(statement, "uni");
    emit(statement, (Instruction){.opcode = (uint8_t)opcode});
}

static void decode_sleep(Statement *statement, uint32_t opcode) {
    const uint32_t nanoseconds = source(statement, take_integer_type(statement));
    emit(statement, (Instruction){.opcode = (uint8_t)opcode, .a = nanoseconds});
}

static FrameRange call_parameter(Statement *statement, const Term *term) {
    Symbol symbol;
    if (find_symbol(statement, term->name, SYMBOL_FRAME, &symbol)) return symbol.range;
    refuse(statement);
    return (FrameRange){0};
}

static void decode_call(Statement *statement, uint32_t opcode) {
    PtxModule *module = statement->parser->module;
    PtxFunction *caller = statement->parser->function;
    PtxCall call = {0};
    Instruction instruction = {.opcode = (uint8_t)opcode, .target = caller->calls.count};
    take(statement, "uni");
    if (next_operand_is(statement, OPERAND_LIST)) {
        const Operand results = take_operand(statement, OPERAND_LIST);
        if (results.count > 1) refuse(statement);
        if (results.count) call.result = call_parameter(statement, results.terms);
    }
    const Term *callee = take_operand(statement, OPERAND_SINGLE).terms;
    Symbol symbol;
    if (find_symbol(statement, callee->name, SYMBOL_FUNCTION, &symbol))
        call.callee = module->functions.items[symbol.value];
    else
        instruction.a = term_source(statement, callee, TYPE_U64);
    if (next_operand_is(statement, OPERAND_LIST)) {
        const Operand arguments = take_operand(statement, OPERAND_LIST);
        call.argument_count = arguments.count;
        call.arguments = arena_allocate(&module->arena, arguments.count, sizeof(FrameRange));
        for (uint32_t i = 0; i < arguments.count; i++)
            call.arguments[i] = call_parameter(statement, &arguments.terms[i]);
    }
    if (!call.callee) take_operand(statement, OPERAND_SINGLE); // The prototype.
    PUSH(caller->calls, call);
    emit(statement, instruction);
}

static void decode_barrier(Statement *statement, uint32_t is_aligned) {
    if (take(statement, "warp")) {
        require_choice(statement, "sync");
        const uint32_t mask = source(statement, TYPE_U32);
        emit(statement, (Instruction){.opcode = OP_WARP, .mode = WARP_SYNC, .e = mask});
        return;
    }
    take(statement, "cta");
    Instruction barrier = {.opcode = OP_BARRIER, .mode = BARRIER_SYNC};
    if (take(statement, "aligned") || is_aligned) barrier.flags = FLAG_ALIGNED;
    if (require_choice(statement, "sync red")) {
        barrier.mode = (uint8_t)(BARRIER_COUNT + require_choice(statement, "popc and or"));
        take_type(statement);
        barrier.d = destination(statement);
    }
    barrier.b = source(statement, TYPE_U32);
    if (barrier.mode != BARRIER_SYNC) barrier.a = source(statement, TYPE_PREDICATE);
    emit(statement, barrier);
}

/** Reads `d[|p], a, [b, c,] mask`. */
static void finish_warp_operation(Statement *statement, Instruction operation, bool selects_lane) {
    require_choice(statement, "sync");
    operation.opcode = OP_WARP;
    operation.type = (uint8_t)take_type(statement);
    uint32_t predicate = SLOT_DISCARD;
    const uint32_t d = destination_pair(statement, &predicate);
    operation.a = source(statement, operation.type);
    if (selects_lane) {
        operation.b = source(statement, TYPE_U32);
        operation.c = source(statement, TYPE_U32);
    }
    operation.e = source(statement, TYPE_U32);
    const uint32_t result = compute(statement, operation);
    emit_move(statement, d, result);
    if (predicate == SLOT_DISCARD) return;
    const uint32_t position = constant(statement, WARP_PREDICATE_BIT);
    emit(statement, (Instruction){.opcode = OP_SHIFT_RIGHT,
                                  .type = TYPE_U64,
                                  .d = predicate,
                                  .a = result,
                                  .b = position});
}

static void decode_shuffle(Statement *statement, uint32_t first) {
    const uint8_t mode = (uint8_t)(first + require_choice(statement, "up down bfly idx"));
    finish_warp_operation(statement, (Instruction){.mode = mode}, true);
}

static void decode_vote(Statement *statement, uint32_t first) {
    const uint8_t mode = (uint8_t)(first + require_choice(statement, "all any uni ballot"));
    finish_warp_operation(statement, (Instruction){.mode = mode}, false);
}

/** PTX leaves open which lane of the mask is chosen; here it is the lowest. */
static void decode_elect(Statement *statement, uint32_t unused) {
    (void)unused;
    require_choice(statement, "sync");
    uint32_t predicate = SLOT_DISCARD;
    const uint32_t d = destination_pair(statement, &predicate);
    Instruction least = {
        .opcode = OP_WARP, .type = TYPE_U32, .mode = WARP_REDUCE, .reduction = ATOMIC_MIN};
    least.e = source(statement, TYPE_U32);
    least.a = compute(statement, (Instruction){.opcode = OP_SPECIAL, .mode = SPECIAL_LANE});
    const uint32_t leader = compute(statement, least);
    emit(statement,
         (Instruction){
             .opcode = OP_EQUAL, .spare_bits = 32, .d = predicate, .a = leader, .b = least.a});
    emit_move(statement, d, leader);
}

static void decode_match(Statement *statement, uint32_t first) {
    const uint8_t mode = (uint8_t)(first + require_choice(statement, "any all"));
    finish_warp_operation(statement, (Instruction){.mode = mode}, false);
}

static void decode_reduce(Statement *statement, uint32_t mode) {
    const uint8_t reduction = require_choice(statement, "add min max - - and or xor");
    if (take(statement, "f32")) refuse(statement);
    finish_warp_operation(statement, (Instruction){.mode = (uint8_t)mode, .reduction = reduction},
                          false);
}

static void decode_active_mask(Statement *statement, uint32_t opcode) {
    take_type(statement);
    const uint32_t d = destination(statement);
    emit(statement, (Instruction){.opcode = (uint8_t)opcode, .d = d});
}

/** A launch begins only when those ahead of it have ended, so there is nothing to wait for. */
static void decode_grid_dependency(Statement *statement, uint32_t unused) {
    (void)unused;
    require_choice(statement, "wait launch_dependents");
}

const DecoderEntry control_decoders[] = {
    {"bra", decode_jump, OP_JUMP},
    {"brx", decode_jump_table, OP_JUMP_IF},
    {"ret", decode_bare, OP_RETURN},
    {"exit", decode_bare, OP_EXIT},
    {"trap", decode_bare, OP_TRAP},
    {"nanosleep", decode_sleep, OP_SLEEP},
    {"griddepcontrol", decode_grid_dependency, 0},
    {"call", decode_call, OP_CALL},
    {"bar", decode_barrier, true},
    {"barrier", decode_barrier, false},
    {"shfl", decode_shuffle, WARP_SHUFFLE_UP},
    {"vote", decode_vote, WARP_VOTE_ALL},
    {"elect", decode_elect, 0},
    {"match", decode_match, WARP_MATCH_ANY},
    {"redux", decode_reduce, WARP_REDUCE},
    {"activemask", decode_active_mask, OP_ACTIVE_MASK},
    {0},
};
