/** @file
 * The comparison with a card leaves no instruction out, its bounds can fail, and what the simulator
 * lacks it refuses by name.
 */
#include <stdlib.h>

#include "../unit/unit.h"
#include "batch.h"
#include "judge.h"
#include "ptx/decode.h"
#include "reference.h"

static bool is_recorded(const Reference *fixture, const DecoderEntry *table, const char *opcode) {
    const size_t length = strlen(opcode);
    for (uint32_t i = 0; i < fixture->entries.count; i++) {
        const Form *form = fixture->entries.items[i].form;
        if (strcspn(form->name, ". ") != length || !starts_with(form->name, opcode)) continue;
        // These two tables share names.
        if (table != float_decoders && table != integer_decoders) return true;
        if (type_is_float(form->first_type) == (table == float_decoders)) return true;
    }
    return false;
}

static void test_every_opcode_has_a_form(const Reference *fixture) {
    for (const DecoderEntry *const *table = decoder_tables; *table; table++)
        for (const DecoderEntry *entry = *table; entry->name; entry++)
            if (!EXPECT(is_recorded(fixture, *table, entry->name)))
                fprintf(stderr, "    the decoder accepts `%s`, which no card has run\n",
                        entry->name);
    EXPECT(!is_recorded(fixture, float_decoders, "popc"));
}

/** A slip in a family's body would make ptxas reject all of its forms. */
static void test_every_family_has_a_form(const Reference *fixture, const Forms *forms) {
    for (uint32_t i = 0; i < forms->count; i++) {
        const Family *family = forms->items[i].family;
        if (i && family == forms->items[i - 1].family) continue;
        bool is_present = false;
        for (uint32_t k = 0; k < fixture->entries.count; k++)
            is_present |= fixture->entries.items[k].form->family == family;
        if (!EXPECT(is_present)) fprintf(stderr, "    no card has run %s\n", family->names);
    }
}

static void test_bounds_can_fail(const Reference *fixture) {
    static const uint64_t halves[] = {
        [TYPE_F16] = 0x3800,       [TYPE_BF16] = 0x3F00,       [TYPE_F32] = 0x3F000000,
        [TYPE_F16X2] = 0x38003800, [TYPE_BF16X2] = 0x3F003F00, [TYPE_F64] = 0x3FE0000000000000};
    // The fewest last places that no bound allows.
    static const uint64_t too_far[] = {
        [TYPE_F16] = 3,         [TYPE_BF16] = 3,         [TYPE_F32] = 4097,
        [TYPE_F16X2] = 3 << 16, [TYPE_BF16X2] = 3 << 16, [TYPE_F64] = 0x100000001};
    for (uint32_t i = 0; i < fixture->entries.count; i++) {
        const Form *form = fixture->entries.items[i].form;
        if (!is_approximate(form)) continue;
        const Type type = form->result_type;
        const Case inputs = {{halves[type]}};
        EXPECT(is_within_bound(form, &inputs, halves[type], halves[type] + 1));
        EXPECT(!is_within_bound(form, &inputs, halves[type], halves[type] + too_far[type]));
    }
}

static void expect_end(const char *body, const char *problem_part) {
    const Family family = {"", body, SETTING_REGISTERS};
    const Form form = {.family = &family};
    Batches batches = {0};
    batches_add(&batches, &form);
    batch_write(batches.items, NULL);
    PtxModule *module = batch_load(batches.items);
    Device *simulator = batch_simulator(module, 0);
    Answer answers[CASE_COUNT];
    Text problem = {0};
    EXPECT(!batch_run(batches.items, 0, module, simulator, answers, &problem));
    EXPECT_CONTAINS(text_string(&problem), problem_part);
    text_free(&problem);
    simulator->destroy(simulator);
    ptx_destroy(module);
    batches_free(&batches);
}

static void test_refusals(void) {
    static const char *const statements[] = {
        "addc.u16 %t, %t, %t;",
        "fma.rz.bf16 %t, %t, %t, %t;",
        "fma.rn.relu.f16 %t, %t, %t, %t;",
        "mad.hi.sat.s32 %t, %t, %t, %t;",
        "min.xorsign.abs.f32 %t, %t, %t;",
        "add.s16x2 %t, %t, %t;",
        "prmt.b32.f4e %t, %t, %t, %t;",
        "vadd4.u32.u32.u32 %t, %t, %t, %t;",
        "vabsdiff4.s32.s32.s32 %t, %t, %t, %t;",
        "cvt.rna.tf32.f32 %t, %t;",
        "cvt.rn.satfinite.e4m3x2.f32 %t, %t, %t;",
        "atom.global.v2.f16.add.noftz {%t, %t}, [%at], {%t, %t};",
        "atom.global.exch.b128 %at, [%at], %at;",
        "atom.cluster.add.u32 %t, [%at], 1;",
        "ld.global.L2::cache_hint.u32 %t, [%at], %at;",
        "bar.sync 1, 64;",
        "bar.arrive 1, 64;",
        "cp.async.bulk.shared::cluster.shared::cta [%t], [%t], 16, [%t];",
        "cp.async.bulk.prefetch.L2.global [%at], 16;",
        "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%at], [%t], 16;",
        "cp.async.cg.shared.global [%at], [%at], 4;",
        "fence.proxy.alias ;",
        "tex.1d.v4.f32.s32 {%t, %t, %t, %t}, [%at, {%t}];",
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%at, %at}, {%at}, {%at}, {%at, %at};",
    };
    for (size_t i = 0; i < COUNT_OF(statements); i++) {
        char *name = format_string("`%.*s`", (int)strcspn(statements[i], " "), statements[i]);
        expect_end(statements[i], name);
        free(name);
    }
    expect_end("mov.u64 %at, %gridid;", "`mov.u64 %gridid`");
    // On a card this would end the recording.
    expect_end("trap;", "trap");
}

int main(void) {
    Forms forms = forms_expand();
    Reference fixture = reference_read_fixture("tests/hardware/card.tsv", &forms);
    test_every_opcode_has_a_form(&fixture);
    test_every_family_has_a_form(&fixture, &forms);
    test_bounds_can_fail(&fixture);
    test_refusals();
    reference_free(&fixture);
    forms_free(&forms);
    return unit_finish();
}
