/** @file
 * The interpreter's main loop.
 *
 * A thread runs for one turn: a budget of accesses and of backward jumps. Instructions that touch
 * only its own frame run here in one switch. Accesses go to access.c, and the rest to run_effect().
 * A turn ends just before an access or a lap that is over the budget, so that another thread can
 * come between any two accesses, and no loop can keep the processor.
 */
#include "sim/async/async.h"
#include "sim/count/orders.h"
#include "sim/detect/taint.h"
#include "sim/exec/arithmetic.h"
#include "sim/exec/memory.h"
#include "sim/exec/thread.h"
#include "sim/explain/describe.h"
#include "sim/explain/story.h"
#include "sim/explain/tale.h"
#include "sim/weak/sight.h"

static uint32_t component(Dim3 size, uint32_t axis) {
    return axis == 0 ? size.x : axis == 1 ? size.y : size.z;
}

uint64_t special_value(Sim *sim, const uint32_t block_index[3], uint64_t block, uint32_t thread,
                       Special special) {
    const SimLaunch *launch = &sim->run.launch;
    if (special == SPECIAL_THREAD_X && launch->block.x == sim->run.block_threads) return thread;
    if (special < SPECIAL_BLOCK_X) {
        const Dim3 size = launch->block;
        return component(
            (Dim3){thread % size.x, thread / size.x % size.y, thread / size.x / size.y}, special);
    }
    if (special < SPECIAL_BLOCK_SIZE_X) return block_index[special - SPECIAL_BLOCK_X];
    if (special < SPECIAL_GRID_SIZE_X)
        return component(launch->block, special - SPECIAL_BLOCK_SIZE_X);
    if (special < SPECIAL_LANE) return component(launch->grid, special - SPECIAL_GRID_SIZE_X);
    const uint32_t own = 1U << thread % SIM_WARP_SIZE;
    switch (special) {
    case SPECIAL_LANE: return thread % SIM_WARP_SIZE;
    case SPECIAL_WARP: return thread / SIM_WARP_SIZE;
    case SPECIAL_WARP_COUNT:
        return sim_card(sim->module).threads_per_multiprocessor / SIM_WARP_SIZE;
    case SPECIAL_LANES_EQUAL: return own;
    case SPECIAL_LANES_BELOW: return own - 1;
    case SPECIAL_LANES_UP_TO: return own | (own - 1);
    case SPECIAL_LANES_ABOVE: return ~(own | (own - 1));
    case SPECIAL_LANES_FROM: return ~(own - 1);
    case SPECIAL_MULTIPROCESSOR: return block % sim_multiprocessors(sim);
    case SPECIAL_MULTIPROCESSOR_COUNT: return sim_multiprocessors(sim);
    case SPECIAL_DYNAMIC_SHARED_BYTES: return launch->dynamic_shared_bytes;
    case SPECIAL_WORKSPACE_HIGH: return launch->grid_workspace >> 32;
    case SPECIAL_WORKSPACE_LOW: return launch->grid_workspace;
    // The clock measures nothing. It only advances, and fast, so that delay loops end.
    default: return ++sim->exec.clock_reads << 12;
    }
}

/** Instructions that involve more than the thread's own frame. Moves `thread->pc` on. */
static Stop run_effect(Sim *sim, Thread *thread, Turn *turn) {
    const Instruction *instruction = thread->pc;
    switch (instruction->opcode) {
    case OP_CALL: return call_function(sim, thread);
    case OP_RETURN: return return_from_function(sim, thread);
    case OP_EXIT: return end_thread(sim, thread);
    case OP_UNSET:
    case OP_UNSET_BYTES: unset_local(sim, thread); break;
    case OP_TRAP: return fault_trap(sim, thread);
    case OP_BARRIER: return arrive_at_barrier(sim, thread);
    case OP_WARP: return arrive_at_warp_operation(sim, thread);
    case OP_ASYNC:
    case OP_MBARRIER: return run_async(sim, thread, &turn->accesses);
    case OP_FENCE:
        if (!sim->run.weak.values)
            order_fence(sim, thread, instruction->scope, instruction->order);
        else if (!pass_weak_fence(sim, thread, &turn->accesses))
            return STOP_TURN_UP;
        sim->count.work.fences++;
        count_order(sim, thread->context, instruction, 1);
        trace_event(sim, thread, current_site(thread), NULL);
        break;
    case OP_ACTIVE_MASK:
        if (!sim->run.launch.route && turn->accesses-- == 0) return STOP_TURN_UP;
        frame_slots(thread)[instruction->d] = sim->run.sched.lockstep_lanes | lane_bit(thread);
        note_active_mask(sim, thread);
        break;
    case OP_UNSUPPORTED:
        return refuse_launch(sim, thread,
                             format_string("the simulator does not support the instruction `%s`",
                                           sim->module->refusals.items[instruction->target]));
    default: break;
    }
    thread->pc++;
    return STOP_NONE;
}

/** Compiled twice, so that threads that hold no undefined value pay nothing for following them. */
// NOLINTNEXTLINE(readability-function-cognitive-complexity): one flat switch is what is fast.
HOT Stop interpret(Sim *sim, Thread *thread, Turn *turn, bool follows_taint) {
    static Stop (*const run_access[])(Sim *, Thread *, uint32_t *) = {run_load, run_store,
                                                                      run_atomic};
    const Instruction *code = thread->context->function->code.items;
    const Instruction *pc = thread->pc;
    uint64_t *r = frame_slots(thread);
    uint64_t count = 0;
    Stop stop = STOP_NONE;
    for (;; count++) {
        if (follows_taint) taint_step(sim, thread, pc);
        const Instruction *i = pc++;
        const uint64_t a = r[i->a];
        const uint64_t b = r[i->b];
        const uint32_t spare = i->spare_bits;
        switch (i->opcode) {
        case OP_MOVE: r[i->d] = a; continue;
        case OP_ADD: r[i->d] = a + b; continue;
        case OP_SUBTRACT: r[i->d] = a - b; continue;
        case OP_MULTIPLY: r[i->d] = a * b; continue;
        case OP_AND: r[i->d] = a & b; continue;
        case OP_OR: r[i->d] = a | b; continue;
        case OP_XOR: r[i->d] = a ^ b; continue;
        case OP_SHIFT_LEFT: r[i->d] = (uint32_t)b < 64 ? a << (uint32_t)b : 0; continue;
        case OP_SHIFT_RIGHT: r[i->d] = shift_right(i->type, a, (uint32_t)b); continue;
        case OP_SIGN_EXTEND: r[i->d] = (uint64_t)((int64_t)(a << spare) >> spare); continue;
        case OP_ZERO_EXTEND: r[i->d] = a << spare >> spare; continue;
        case OP_SELECT: r[i->d] = r[i->c] & 1 ? a : b; continue;
        case OP_EQUAL: r[i->d] = a << spare == b << spare; continue;
        case OP_NOT_EQUAL: r[i->d] = a << spare != b << spare; continue;
        case OP_LESS_SIGNED: r[i->d] = (int64_t)(a << spare) < (int64_t)(b << spare); continue;
        case OP_AT_MOST_SIGNED: r[i->d] = (int64_t)(a << spare) <= (int64_t)(b << spare); continue;
        case OP_LESS_UNSIGNED: r[i->d] = a << spare < b << spare; continue;
        case OP_AT_MOST_UNSIGNED: r[i->d] = a << spare <= b << spare; continue;
        case OP_INTEGER: r[i->d] = evaluate_integer(i, a, b, r[i->c], r[i->e]); continue;
        case OP_FLOAT: r[i->d] = evaluate_float(i, a, b, r[i->c]); continue;
        case OP_COMPARE_FLOAT: r[i->d] = compare_floats(i, a, b); continue;
        case OP_CONVERT: r[i->d] = evaluate_conversion(i, a); continue;
        case OP_SPECIAL:
            r[i->d] =
                special_value(sim, thread->block->index, log_of(sim, thread->block->serial)->number,
                              thread->index, i->mode);
            continue;
        case OP_FRAME_ADDRESS:
            r[i->d] = ptx_local_address(i->local, thread->frame + (uint64_t)i->offset);
            continue;
        case OP_GET:
            r[i->d] =
                type_extend(i->type, load_bytes((uint8_t *)r + i->offset, type_size(i->type)));
            continue;
        case OP_PUT: store_bytes((uint8_t *)r + i->offset, b, type_size(i->type)); continue;
        case OP_JUMP_IF:
            if (!(a & 1)) continue;
            break;
        case OP_JUMP_UNLESS:
            if (a & 1) continue;
            break;
        case OP_JUMP: break;
        case OP_LOAD:
        case OP_STORE:
        case OP_ATOMIC:
            thread->pc = i;
            stop = run_access[i->opcode - OP_LOAD](sim, thread, &turn->accesses);
            if (stop == STOP_NONE) continue;
            if (stop == STOP_POLLING || stop == STOP_TAINTED) thread->pc = pc;
            goto stopped;
        default:
            thread->pc = i;
            if (i->opcode == OP_CALL && count > LONG_TURN_INSTRUCTIONS) {
                stop = STOP_LAPS_UP;
                goto stopped;
            }
            stop = run_effect(sim, thread, turn);
            if (stop == STOP_NONE && !follows_taint && thread->stack->taint) stop = STOP_TAINTED;
            if (stop != STOP_NONE) goto stopped;
            code = thread->context->function->code.items;
            pc = thread->pc;
            r = frame_slots(thread);
            continue;
        }
        pc = code + i->target;
        if (pc > i || turn->laps--) continue;
        thread->pc = i;
        stop = STOP_LAPS_UP;
        break;
    }
stopped:
    sim->run.instructions += count + 1;
    return stop;
}

Stop run_thread(Sim *sim, Thread *thread, Turn turn) {
    if (!thread->stack) thread_begin(sim, thread);
    Stop stop = thread->stack->taint ? STOP_TAINTED : interpret(sim, thread, &turn, false);
    if (stop == STOP_TAINTED) stop = interpret(sim, thread, &turn, true);
    thread->sched.is_before_access = stop == STOP_TURN_UP;
    thread->sched.is_before_event = stop == STOP_TURN_UP || stop == STOP_LAPS_UP;
    return stop;
}
