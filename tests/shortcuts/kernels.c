/** @file
 * A kernel is nested branches and loops around arithmetic, accesses and meetings. A thread mostly
 * keeps to its own cells, and now and then it does not. So about half of the kernels are sound, and
 * the rest are one slip away from it.
 */
#include "kernels.h"

#include <stdlib.h>

#include "base/memory.h"

enum { VALUE_COUNT = 6, MOST_DEPTH = 3, SHARED_BYTES = 160 * BYTES_EACH };

typedef struct {
    Random *random;
    Text *ptx;
    uint32_t next_label;
    uint32_t depth;
    bool is_divergent;
} Author;

static bool one_in(const Author *author, uint32_t count) {
    return random_below(author->random, count) == 0;
}

#define PICK(author, ...)                                                                          \
    ((const char *[]){                                                                             \
        __VA_ARGS__}[random_below((author)->random, COUNT_OF(((const char *[]){__VA_ARGS__})))])

static uint32_t any_value(const Author *author) {
    return random_below(author->random, VALUE_COUNT);
}

static void compute(const Author *author) {
    const uint32_t d = any_value(author), a = any_value(author), b = any_value(author);
    const char *operation =
        PICK(author, "add.u32", "sub.u32", "mul.lo.u32", "mul.hi.s32", "xor.b32", "or.b32",
             "shl.b32", "shr.s32", "shr.u32", "min.s32", "max.u32", "div.s32", "rem.u32",
             "add.rn.f32", "mul.rn.f32", "div.rn.f32", "min.f32");
    text_printf(author->ptx, "%s %%v%u, %%v%u, %%v%u;\n", operation, d, a, b);
    if (one_in(author, 3))
        text_printf(author->ptx,
                    "setp.lt.s32 %%p, %%v%u, %%v%u;\nselp.b32 %%v%u, %%v%u, %%id, %%p;\n", a, b, d,
                    any_value(author));
}

/** Puts into `%at` the address of 16 bytes in `base`: those of thread `own`, or of another. */
static void aim(const Author *author, const char *base, const char *own, bool strays) {
    text_printf(author->ptx, "mov.u32 %%i, %s;\n", own);
    if (strays)
        text_append(author->ptx,
                    PICK(author, "xor.b32 %i, %i, 1;\n", "xor.b32 %i, %i, 32;\n",
                         "add.u32 %i, %i, 1;\n", "shr.u32 %i, %i, 1;\n", "mov.u32 %i, %thread;\n",
                         "and.b32 %i, %v1, 31;\n", "and.b32 %i, %i, 0xFFFFFFE0;\n"));
    if (one_in(author, 400)) text_append(author->ptx, "mul.lo.u32 %i, %i, 40;\n");
    text_printf(author->ptx, "mad.wide.u32 %%at, %%i, %%spacing, %s;\n", base);
}

static void transfer(const Author *author, bool loads, const char *how) {
    const uint32_t value = any_value(author);
    const char *data = one_in(author, 8) ? "{%v0, %v1, %v2, %v3}" : NULL;
    const char *type = data ? "v4.u32" : PICK(author, "u32", "u32", "u32", "u32", "u8", "s16");
    char *slot = data ? copy_string(data) : format_string("%%v%u", value);
    // Where threads lie four bytes apart, a wide access would be misaligned.
    if (data) text_append(author->ptx, "@%is_wide ");
    if (loads)
        text_printf(author->ptx, "ld%s.%s %s, [%%at];\n", how, type, slot);
    else
        text_printf(author->ptx, "st%s.%s [%%at], %s;\n", how, type, slot);
    free(slot);
}

static void access_global(const Author *author) {
    const bool is_input = one_in(author, 2);
    const bool loads = is_input ? !one_in(author, 30) : one_in(author, 2);
    aim(author,
        is_input             ? "%in"
        : one_in(author, 12) ? "%fresh"
                             : "%out",
        "%id", one_in(author, is_input ? 2 : 20));
    transfer(author, loads,
             loads && one_in(author, is_input ? 3 : 30) ? ".global.nc"
                                                        : PICK(author, "", ".global", ".volatile"));
}

static void meet(const Author *author) {
    if (author->is_divergent && !one_in(author, 30)) return;
    text_append(author->ptx, PICK(author, "bar.sync 0;\n", "bar.sync 0;\n", "bar.sync 0;\n",
                                  "bar.warp.sync -1;\n", "membar.gl;\n"));
}

/** Now and then it is an exchange with another thread, between two meetings. */
static void access_shared(const Author *author) {
    const bool strays = one_in(author, author->is_divergent ? 20 : 3);
    if (strays) meet(author);
    aim(author, "%tile", "%thread", strays);
    transfer(author, strays ? !one_in(author, 10) : one_in(author, 2), "");
    if (strays) meet(author);
}

static void access_local(const Author *author) {
    text_printf(author->ptx, "and.b32 %%i, %%v%u, 3;\nmad.wide.u32 %%at, %%i, 4, %%stack;\n",
                any_value(author));
    text_printf(author->ptx,
                one_in(author, 2) ? "ld.u32 %%v%u, [%%at];\n" : "st.u32 [%%at], %%v%u;\n",
                any_value(author));
}

static void add_to_sum(const Author *author) {
    const uint32_t value = any_value(author);
    if (one_in(author, 4)) {
        aim(author, "%out", "%id", one_in(author, 10));
        text_printf(author->ptx, "atom.%s %%v%u, [%%at], %%id;\n",
                    PICK(author, "add.u32", "exch.b32", "max.s32", "inc.u32"), value);
        return;
    }
    const char *base = one_in(author, 10) ? PICK(author, "%tile", "%out") : "%sums";
    text_printf(author->ptx, "and.b32 %%i, %%v%u, 15;\nmad.wide.u32 %%at, %%i, 4, %s;\n",
                any_value(author), base);
    text_printf(author->ptx, "red.%s [%%at], %%v%u;\n",
                one_in(author, 10) ? PICK(author, "max.u32", "add.f32", "cta.add.u32", "inc.u32")
                                   : "add.u32",
                value);
}

static void pool_lanes(const Author *author) {
    if (author->is_divergent && !one_in(author, 30)) return;
    const uint32_t d = any_value(author), a = any_value(author);
    if (one_in(author, 3))
        text_printf(author->ptx,
                    "setp.lt.s32 %%p, %%v%u, 0;\nvote.sync.ballot.b32 %%v%u, %%p, -1;\n", a, d);
    else
        text_printf(author->ptx, "shfl.sync.%s.b32 %%v%u, %%v%u, %u, 31, -1;\n",
                    PICK(author, "down", "bfly", "idx"), d, a, 1U << any_value(author) % 5);
}

static void write_statements(Author *author, uint32_t count);

static void nest(Author *author) {
    const uint32_t label = author->next_label++, depth = author->depth;
    const bool was_divergent = author->is_divergent, diverges = !one_in(author, 3);
    const bool loops = one_in(author, 3);
    if (depth == MOST_DEPTH) return;
    char *source = diverges ? format_string("%%v%u", any_value(author)) : copy_string("%block");
    text_printf(author->ptx,
                "and.b32 %%n%u, %s, %u;\nL%u:\nsetp.eq.u32 %%p, %%n%u, 0;\n@%%p bra E%u;\n", depth,
                source, loops ? 3 : 1, label, depth, label);
    free(source);
    author->depth++;
    author->is_divergent |= diverges;
    write_statements(author, 1 + random_below(author->random, 3));
    if (one_in(author, 25)) text_append(author->ptx, "ret;\n");
    if (loops)
        text_printf(author->ptx, "sub.u32 %%n%u, %%n%u, 1;\nbra L%u;\nE%u:\n", depth, depth, label,
                    label);
    else
        text_printf(author->ptx, "bra D%u;\nE%u:\n", label, label);
    if (!loops) write_statements(author, random_below(author->random, 3));
    text_printf(author->ptx, "D%u:\n", label);
    author->depth--;
    author->is_divergent = was_divergent;
}

static void write_statements(Author *author, uint32_t count) {
    static void (*const simple[])(const Author *) = {
        compute, compute,      access_global, access_global, access_shared,
        meet,    access_local, add_to_sum,    pool_lanes,    access_shared};
    for (uint32_t i = 0; i < count; i++) {
        if (one_in(author, 5))
            nest(author);
        else
            simple[random_below(author->random, COUNT_OF(simple))](author);
    }
}

static void write_opening(const Author *author, uint32_t spacing) {
    text_printf(
        author->ptx,
        ".version 7.0\n.target sm_75\n.address_size 64\n"
        ".visible .entry k(.param .u64 a, .param .u64 b, .param .u64 c, .param .u64 d) {\n"
        ".reg .pred %%p, %%is_wide;\n.reg .b32 %%v<%d>, %%n<%d>, %%i, %%id, %%thread, %%block, "
        "%%spacing;\n.reg .b64 %%in, %%out, %%sums, %%fresh, %%tile, %%stack, %%at;\n"
        ".shared .align 16 .b8 tile[%d];\n.local .align 4 .b8 stack[16];\n"
        "ld.param.u64 %%in, [a];\nld.param.u64 %%out, [b];\nld.param.u64 %%sums, [c];\n"
        "ld.param.u64 %%fresh, [d];\ncvta.shared.u64 %%tile, tile;\n"
        "cvta.local.u64 %%stack, stack;\nmov.u32 %%thread, %%tid.x;\nmov.u32 %%block, %%ctaid.x;\n"
        "mov.u32 %%i, %%ntid.x;\nmad.lo.u32 %%id, %%block, %%i, %%thread;\n"
        "mov.u32 %%spacing, %u;\nsetp.eq.u32 %%is_wide, %%spacing, 16;\n",
        VALUE_COUNT, MOST_DEPTH, SHARED_BYTES, spacing);
    for (uint32_t i = 0; i < VALUE_COUNT; i++)
        if (!one_in(author, 100))
            text_printf(author->ptx, "mad.lo.u32 %%v%u, %%id, %u, %u;\n", i,
                        (uint32_t)random_next(author->random) >> 8 * (i % 4), i);
    for (uint32_t i = 0; i < 4; i++)
        if (!one_in(author, 40)) text_printf(author->ptx, "st.u32 [%%stack+%u], %%id;\n", 4 * i);
    text_append(author->ptx, "mad.wide.u32 %at, %thread, %spacing, %tile;\n");
    if (!one_in(author, 20))
        text_append(author->ptx,
                    "st.u32 [%at], %id;\n@%is_wide st.v4.u32 [%at], {%id, %id, %id, %id};\n");
}

RandomKernel random_kernel(Random *random) {
    static const uint32_t sizes[] = {1, 7, 32, 32, 40, 64, 64, 96, 128};
    RandomKernel kernel = {.blocks = 1 + random_below(random, 6)};
    kernel.threads = sizes[random_below(random, COUNT_OF(sizes))];
    Author author = {random, &kernel.ptx, .depth = 0};
    write_opening(&author, one_in(&author, 2) ? 4 : BYTES_EACH);
    write_statements(&author, 3 + random_below(random, 10));
    for (uint32_t i = 1; i < VALUE_COUNT; i++)
        text_printf(&kernel.ptx, "mad.lo.u32 %%v0, %%v0, 31, %%v%u;\n", i);
    text_append(&kernel.ptx,
                "mad.wide.u32 %at, %id, %spacing, %out;\nst.u32 [%at], %v0;\nret;\n}\n");
    return kernel;
}
