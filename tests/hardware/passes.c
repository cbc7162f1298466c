/** @file
 * The passes change no result: seeded programs, full of the copies, branches, frames and calls that
 * the passes work on, give the same answers linked and not. `hardware-passes N` tries N programs.
 */
#include <stdlib.h>

#include "../unit/unit.h"
#include "base/random.h"
#include "batch.h"

enum { VARIABLES = 4, FUNCTIONS = 4, THREADS = 8, MOST_DEPTH = 3 };

typedef struct {
    Random random;
    Text ptx;
    uint32_t function;         ///< It may call those before it.
    uint32_t names;            ///< Temporaries and labels so far.
    VECTOR(uint32_t) readable; ///< Registers that hold a value here. The variables come first.
} Writer;

static uint32_t below(Writer *writer, uint32_t bound) {
    return random_below(&writer->random, bound);
}

/** As in `-G` code, the latest temporary is the likeliest. */
static uint32_t pick_source(Writer *writer) {
    if (below(writer, 3) == 0) return LAST(writer->readable);
    return writer->readable.items[below(writer, writer->readable.count)];
}

static uint32_t pick_destination(Writer *writer) {
    if (below(writer, 2)) return below(writer, VARIABLES);
    PUSH(writer->readable, writer->names++);
    return LAST(writer->readable);
}

/** Writes `pattern`, where S and Z are sources, D is a destination, V a variable, N a small number,
 * O an offset in 16 bytes, F an earlier function, and L is `label`. */
static void write_pattern(Writer *writer, const char *pattern, uint32_t label) {
    const uint32_t first = pick_source(writer);
    const uint32_t second = pick_source(writer);
    for (const char *at = pattern; *at; at++) {
        switch (*at) {
        case 'S': text_printf(&writer->ptx, "%%r%u", first); break;
        case 'Z': text_printf(&writer->ptx, "%%r%u", second); break;
        case 'D': text_printf(&writer->ptx, "%%r%u", pick_destination(writer)); break;
        case 'V': text_printf(&writer->ptx, "%%r%u", below(writer, VARIABLES)); break;
        case 'N': text_printf(&writer->ptx, "%d", random_between(&writer->random, -2, 5)); break;
        case 'O': text_printf(&writer->ptx, "%u", 4 * below(writer, 4)); break;
        case 'F': text_printf(&writer->ptx, "f%u", below(writer, writer->function)); break;
        case 'L': text_printf(&writer->ptx, "%u", label); break;
        default: text_append_char(&writer->ptx, *at);
        }
    }
    text_append_char(&writer->ptx, '\n');
}

#define RETURN                                                                                     \
    "{ .reg .b32 %h; mad.lo.u32 %h, %r0, 3, %r1; mad.lo.u32 %h, %h, 5, %r2;"                       \
    "mad.lo.u32 %h, %h, 7, %r3; st.param.b32 [result], %h; ret; }"

static void write_statement(Writer *writer) {
    static const char *const patterns[] = {
        "mov.b32 D, S;",
        "mov.b32 D, S;",
        "mov.b32 D, S;",
        "mov.b32 D, N;",
        "add.u32 D, S, N;",
        "xor.b32 D, N, S;",
        "mad.lo.u32 D, S, 0x9E3779B1, Z;",
        "shr.s32 D, S, 3;",
        "cvt.u32.u8 D, S;",
        "set.le.u32.u32 D, N, S;",
        "add.cc.u32 V, S, Z; addc.u32 D, S, N;",
        "setp.lt.s32 %p, S, Z;",
        "not.pred %p, %p;",
        "selp.b32 D, S, Z, %p;",
        "@%p mov.b32 V, S;",
        "@!%p mov.b32 V, N;",
        "st.local.b32 [array+O], S;",
        "ld.local.b32 D, [array+O];",
        "ld.v2.b32 {V, V}, [%array+8];",
        "{ .reg .b64 %a; add.u64 %a, %array, O; ld.s8 D, [%a+1]; }",
        "{ .reg .b64 %a; and.b32 %t, S, 3; mad.wide.u32 %a, %t, 4, %array; st.b32 [%a], Z; }",
        "st.b32 [%outer+O], S;",
        "ld.b32 D, [%outer+O];",
        "ld.param.b32 D, [pair+4];",
        "ld.param.b32 D, [number];",
    };
    write_pattern(writer, patterns[below(writer, COUNT_OF(patterns))], 0);
}

#define CALL_PARAMETERS                                                                            \
    ".param .b32 n; .param .align 4 .b8 two[8]; .param .b64 pointer; .param .b32 r;"

/** A call has parameters of its own, or shares the function's. */
static void write_call(Writer *writer) {
    write_pattern(writer, below(writer, 2) ? "{" CALL_PARAMETERS : "{", 0);
    write_pattern(writer,
                  "st.param.b32 [n], S; st.param.b32 [two], V; st.param.b32 [two+4], Z;"
                  "st.param.b64 [pointer], %array; call (r), F, (n, two, pointer);"
                  "ld.param.b32 D, [r]; }",
                  0);
}

static void write_block(Writer *writer, uint32_t depth);

static void write_branch(Writer *writer, uint32_t depth) {
    static const char *const heads[] = {
        "setp.lt.s32 %qL, S, Z; @%qL bra elseL;",
        "setp.lt.u32 %p, S, Z; not.pred %qL, %p; @%qL bra elseL; bra.uni thenL; thenL:",
        "mov.pred %qL, N; @!%qL bra elseL;",
        "@%p bra thenL; bra elseL; thenL:",
    };
    const uint32_t label = writer->names++;
    write_pattern(writer, heads[below(writer, COUNT_OF(heads))], label);
    write_block(writer, depth + 1);
    write_pattern(writer, below(writer, 6) ? "bra endL; elseL:" : RETURN " elseL:", label);
    write_block(writer, depth + 1);
    write_pattern(writer, "endL:", label);
}

static void write_loop(Writer *writer, uint32_t depth) {
    const uint32_t label = writer->names++;
    write_pattern(writer, "mov.b32 %rL, 0; againL:", label);
    PUSH(writer->readable, label);
    // The body runs at least once, so its temporaries outlive it.
    for (uint32_t count = 1 + below(writer, 4); count--;) write_statement(writer);
    write_block(writer, depth + 1);
    write_pattern(writer, "add.u32 %rL, %rL, 1; setp.lt.s32 %qL, %rL, N; @%qL bra againL;", label);
}

static void write_block(Writer *writer, uint32_t depth) {
    const uint32_t readable = writer->readable.count;
    for (uint32_t count = below(writer, depth ? 6 : 16); count--;) {
        const uint32_t kind = below(writer, 12);
        if (kind == 0 && depth < MOST_DEPTH)
            write_branch(writer, depth);
        else if (kind == 1 && depth < MOST_DEPTH)
            write_loop(writer, depth);
        else if (kind <= 3 && writer->function)
            write_call(writer);
        else
            write_statement(writer);
    }
    writer->readable.count = readable;
}

static char *write_program(uint64_t seed) {
    Writer writer = {.random = {seed}};
    for (uint32_t i = 0; i < VARIABLES; i++) PUSH(writer.readable, i);
    for (; writer.function < FUNCTIONS; writer.function++) {
        writer.names = VARIABLES;
        write_pattern(&writer,
                      ".func (.param .b32 result) fL(.param .b32 number,"
                      ".param .align 4 .b8 pair[8], .param .b64 outer) {" CALL_PARAMETERS
                      ".reg .b32 %t, %r<999>; .reg .pred %p, %q<999>; .reg .b64 %array, %outer;"
                      ".local .align 16 .b8 array[16]; cvta.local.u64 %array, array;"
                      "ld.param.b64 %outer, [outer]; ld.param.b32 %r0, [number];"
                      "ld.param.v2.b32 {%r1, %r2}, [pair]; mov.b32 %r3, N; mov.pred %p, N;"
                      "st.v4.b32 [%array], {%r0, %r1, %r2, N};",
                      writer.function);
        write_block(&writer, 0);
        write_pattern(&writer, RETURN "}", 0);
    }
    write_pattern(
        &writer,
        ".entry kernel(.param .u64 cells) { .reg .b32 %r<3>; .reg .b64 %cell;"
        "ld.param.u64 %cell, [cells]; mov.u32 %r0, %tid.x;"
        "mad.wide.u32 %cell, %r0, 32, %cell; ld.v2.b32 {%r1, %r2}, [%cell+16];" CALL_PARAMETERS
        "st.param.b32 [n], %r0; st.param.v2.b32 [two], {%r1, %r2};"
        "st.param.b64 [pointer], %cell; call (r), fL, (n, two, pointer);"
        "ld.param.b32 %r0, [r]; st.b32 [%cell+16], %r0; }",
        FUNCTIONS - 1);
    free(writer.readable.items);
    return text_take(&writer.ptx);
}

/** The only part of linking that a lone unit cannot run without. */
static void number_sites(const PtxModule *module) {
    for (uint32_t i = 0; i < module->functions.count; i++) {
        PtxFunction *function = module->functions.items[i];
        for (uint32_t k = 0; k < function->code.count; k++)
            if (opcode_is_site(function->code.items[k].opcode))
                function->code.items[k].site = function->site_count++;
    }
}

/** A hash of what the program leaves in memory. */
static uint64_t run_program(const char *ptx, bool with_passes) {
    PtxModule *module = ptx_create();
    Text error = {0};
    if (!ptx_add_unit(module, ptx, strlen(ptx), &error)) give_up("%s", text_string(&error));
    if (with_passes)
        ptx_link(module);
    else
        number_sites(module);
    uint64_t cells[4 * THREADS];
    Random random = {0};
    for (size_t i = 0; i < COUNT_OF(cells); i++) cells[i] = random_next(&random);
    Device *device = batch_simulator(module, 0);
    const uint64_t buffer = device->allocate(device, &(SimAllocation){.size = sizeof cells}, cells);
    const SimLaunch launch = {.kernel = ptx_find_function(module, 0, "kernel"),
                              .grid = {1, 1, 1},
                              .block = {THREADS, 1, 1},
                              .arguments = (const void *const[]){&buffer}};
    Findings findings = {0};
    EXPECT_EQUAL(device->launch(device, &launch, &findings), LAUNCH_FINISHED);
    EXPECT_EQUAL(findings.count, 0);
    device->read(device, buffer, cells, sizeof cells);
    findings_free(&findings);
    device->destroy(device);
    ptx_destroy(module);
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(cells); i++) hash = hash_combine(hash, cells[i]);
    return hash;
}

int main(int argc, char **argv) {
    uint64_t count = 500;
    if (argc > 1 && !parse_unsigned(argv[1], &count)) give_up("usage: hardware-passes [COUNT]");
    for (uint64_t seed = 0; seed < count && !unit_failed; seed++) {
        char *ptx = write_program(seed);
        EXPECT_EQUAL(run_program(ptx, true), run_program(ptx, false));
        if (unit_failed) fprintf(stderr, "Program %" PRIu64 ":\n%s", seed, ptx);
        free(ptx);
    }
    return unit_finish();
}
