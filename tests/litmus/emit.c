/** @file
 * Every thread runs the same text: for each stretch between barriers, a branch to its own acts.
 * The two kinds of kernel differ only in how a thread finds its `%seat` and its slots.
 */
#include "emit.h"

typedef struct {
    const Litmus *test;
    Text *ptx;
    uint32_t slot_bytes;   ///< From one slot to the next, starting at `%slots`.
    uint32_t shared_bytes; ///< Likewise for shared cells, starting at `%cells`.
} Emitter;

static uint32_t rank_in_block(const Litmus *test, uint32_t thread) {
    uint32_t rank = 0;
    for (uint32_t other = 0; other < thread; other++)
        rank += test->block_of[other] == test->block_of[thread];
    return rank;
}

Layout litmus_layout(const Litmus *test) {
    Layout layout = {0};
    for (uint32_t thread = 0; thread < test->thread_count; thread++) {
        layout.blocks = MAX(layout.blocks, test->block_of[thread] + 1);
        layout.threads = MAX(layout.threads, rank_in_block(test, thread) + 1);
    }
    return layout;
}

static uint32_t seat_of(const Litmus *test, uint32_t thread) {
    return test->block_of[thread] * litmus_layout(test).threads + rank_in_block(test, thread);
}

static void emit_access(const Emitter *emitter, uint32_t index, const char *qualifiers) {
    static const char *const names[] = {"ld", "st", "atom", "atom", "atom", "red"};
    static const char *const types[] = {"u32", "u32", "exch.b32", "add.u32", "cas.b32", "add.u32"};
    const Act *act = &emitter->test->acts[index];
    const bool is_shared = emitter->test->is_shared[act->cell];
    Text *ptx = emitter->ptx;
    if (act->has_addend)
        text_printf(ptx, "add.u32 %%value, %%r%u, %u;\n", act->addend, act->operand);
    text_printf(ptx, "%s%s.%s.%s ", names[act->kind], qualifiers, is_shared ? "shared" : "global",
                types[act->kind]);
    if (act_has_result(act)) text_printf(ptx, "%%r%u, ", index);
    text_printf(ptx, "[%s+%u]", is_shared ? "%cells" : "%slots",
                act->cell * (is_shared ? emitter->shared_bytes : emitter->slot_bytes));
    if (act->kind == ACT_CAS) text_printf(ptx, ", %u", act->expected);
    if (act->has_addend)
        text_append(ptx, ", %value");
    else if (act_writes(act))
        text_printf(ptx, ", %u", act->operand);
    text_append(ptx, ";\n");
}

static void emit_act(const Emitter *emitter, uint32_t index) {
    static const char *const orders[] = {"relaxed", "acquire", "release", "acq_rel"};
    static const char *const scopes[] = {"", "cta", "gpu", "sys"};
    const Act *act = &emitter->test->acts[index];
    Text qualifiers = {0};
    if (act->scope != SCOPE_NONE)
        text_printf(&qualifiers, ".%s.%s",
                    act->order & ORDER_SEQUENTIAL ? "sc" : orders[act->order], scopes[act->scope]);
    if (act->guard.kind != GUARD_NONE)
        text_printf(emitter->ptx, "setp.%s.u32 %%skip, %%r%u, %u; @%%skip bra skipped%u;\n",
                    act->guard.kind == GUARD_EQUAL ? "ne" : "eq", act->guard.act, act->guard.value,
                    index);
    if (act->kind == ACT_FENCE)
        text_printf(emitter->ptx, "fence%s;\n", text_string(&qualifiers));
    else
        emit_access(emitter, index, text_string(&qualifiers));
    if (act->guard.kind != GUARD_NONE) text_printf(emitter->ptx, "skipped%u:\n", index);
    text_free(&qualifiers);
}

static void emit_stretch(const Emitter *emitter, uint32_t thread, uint32_t phase, bool is_last) {
    const Litmus *test = emitter->test;
    text_printf(emitter->ptx, "setp.ne.u32 %%skip, %%seat, %u; @%%skip bra end%u_%u;\n",
                seat_of(test, thread), thread, phase);
    for (uint32_t i = 0; i < test->act_count; i++)
        if (test->acts[i].thread == thread && test->acts[i].kind != ACT_BARRIER &&
            litmus_phase(test, i) == phase)
            emit_act(emitter, i);
    for (uint32_t i = 0; is_last && i < test->act_count; i++)
        if (test->acts[i].thread == thread && test->acts[i].is_kept)
            text_printf(emitter->ptx, "st.global.u32 [%%slots+%u], %%r%u;\n",
                        litmus_slot(test, i) * emitter->slot_bytes, i);
    text_printf(emitter->ptx, "end%u_%u:\n", thread, phase);
}

/** The first thread sets the shared cells before the test, and copies them out after it. */
static void emit_shared_cells(const Emitter *emitter, bool is_start) {
    const Litmus *test = emitter->test;
    Text copies = {0};
    for (uint32_t cell = 0; cell < test->cell_count; cell++) {
        if (!test->is_shared[cell]) continue;
        if (is_start)
            text_printf(&copies, "@!%%skip st.shared.u32 [%%cells+%u], %u;\n",
                        cell * emitter->shared_bytes, test->initial[cell]);
        else
            text_printf(&copies,
                        "@!%%skip ld.shared.u32 %%value, [%%cells+%u];\n"
                        "@!%%skip st.global.u32 [%%slots+%u], %%value;\n",
                        cell * emitter->shared_bytes, cell * emitter->slot_bytes);
    }
    if (copies.length)
        text_printf(emitter->ptx, "%ssetp.ne.u32 %%skip, %%seat, 0;\n%s%s",
                    is_start ? "" : "bar.sync 0;\n", copies.data, is_start ? "bar.sync 0;\n" : "");
    text_free(&copies);
}

static void emit_head(const Emitter *emitter, const char *more_parameters) {
    text_printf(emitter->ptx,
                ".version 7.0\n.target sm_75\n.address_size 64\n"
                ".shared .align 4 .b8 cells[%u];\n"
                ".visible .entry litmus(.param .u64 slots%s) {\n"
                ".reg .pred %%skip; .reg .b64 %%slots, %%cells;\n"
                ".reg .b32 %%block, %%thread, %%seat, %%value, %%r<%u>;\n"
                "ld.param.u64 %%slots, [slots]; cvta.to.global.u64 %%slots, %%slots;\n"
                "mov.u64 %%cells, cells; mov.u32 %%block, %%ctaid.x; mov.u32 %%thread, %%tid.x;\n",
                LITMUS_CELLS * emitter->shared_bytes, more_parameters, LITMUS_ACTS);
}

static void emit_body(const Emitter *emitter) {
    const Litmus *test = emitter->test;
    uint32_t barriers = 0;
    for (uint32_t i = 0; i < test->act_count; i++) {
        barriers += test->acts[i].kind == ACT_BARRIER && test->acts[i].thread == 0;
        if (test->acts[i].guard.kind != GUARD_NONE)
            text_printf(emitter->ptx, "mov.u32 %%r%u, 0;\n", i);
    }
    emit_shared_cells(emitter, true);
    for (uint32_t phase = 0; phase <= barriers; phase++) {
        if (phase > 0) text_append(emitter->ptx, "bar.sync 0;\n");
        for (uint32_t thread = 0; thread < test->thread_count; thread++)
            emit_stretch(emitter, thread, phase, phase == barriers);
    }
    emit_shared_cells(emitter, false);
    text_append(emitter->ptx, "ret;\n}\n");
}

void emit_single(const Litmus *test, Text *ptx) {
    const Emitter emitter = {test, ptx, sizeof(uint32_t), sizeof(uint32_t)};
    emit_head(&emitter, "");
    text_printf(ptx, "mad.lo.u32 %%seat, %%block, %u, %%thread;\n", litmus_layout(test).threads);
    emit_body(&emitter);
}

/** A counted loop of loads and stores at scattered words. The count is in `%laps`. */
static void emit_traffic(const Emitter *emitter, const char *label) {
    const Litmus *test = emitter->test;
    text_printf(emitter->ptx,
                "%s: setp.eq.u32 %%skip, %%laps, 0; @%%skip bra after_%s;\n"
                "mad.lo.u32 %%word, %%word, %%salt, 12345; and.b32 %%word, %%word, %u;\n"
                "mad.wide.u32 %%at, %%word, 4, %%slots; add.u64 %%at, %%at, %u;\n"
                "ld.volatile.global.u32 %%value, [%%at]; st.volatile.global.u32 [%%at], %%value;\n"
                "sub.u32 %%laps, %%laps, 1; bra %s;\nafter_%s:\n",
                label, label, STRESS_WORDS - 1,
                litmus_slot(test, test->act_count) * emitter->slot_bytes, label, label);
}

void emit_crowd(const Litmus *test, Text *ptx) {
    const Emitter emitter = {test, ptx, CROWD_TRIES * sizeof(uint32_t),
                             CROWD_WIDTH * sizeof(uint32_t)};
    const Layout layout = litmus_layout(test);
    emit_head(&emitter, ", .param .u32 salt");
    text_printf(ptx,
                ".reg .b32 %%salt, %%laps, %%word, %%try, %%lane; .reg .b64 %%at;\n"
                "ld.param.u32 %%salt, [salt]; mad.lo.u32 %%word, %%block, 1021, %%thread;\n"
                "setp.lt.u32 %%skip, %%block, %u; @%%skip bra take_part;\n"
                "bfe.u32 %%laps, %%salt, 16, 4;\n",
                CROWD_TRIES / CROWD_WIDTH * layout.blocks);
    emit_traffic(&emitter, "stress");
    // Each warp first makes up to three laps of its own, so that any thread of a try may be late.
    text_append(ptx, "ret;\ntake_part: shr.u32 %laps, %thread, 5;\n"
                     "mad.lo.u32 %laps, %block, 37, %laps; mul.lo.u32 %laps, %laps, %salt;\n"
                     "shr.u32 %laps, %laps, 30; bfe.u32 %value, %salt, 20, 2;\n"
                     "and.b32 %laps, %laps, %value;\n");
    emit_traffic(&emitter, "delay");
    text_printf(
        ptx,
        "rem.u32 %%lane, %%thread, %u; div.u32 %%thread, %%thread, %u;\n"
        "div.u32 %%try, %%block, %u; rem.u32 %%block, %%block, %u;\n"
        "mad.lo.u32 %%seat, %%block, %u, %%thread; mad.lo.u32 %%try, %%try, %u, %%lane;\n"
        "mul.lo.u32 %%try, %%try, %%salt; and.b32 %%try, %%try, %u;\n"
        "mad.wide.u32 %%slots, %%try, 4, %%slots; mad.wide.u32 %%cells, %%lane, 4, %%cells;\n",
        CROWD_WIDTH, CROWD_WIDTH, layout.blocks, layout.blocks, layout.threads, CROWD_WIDTH,
        CROWD_TRIES - 1);
    emit_body(&emitter);
}
