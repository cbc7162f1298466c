/** @file
 * Message passing at each scope, with each fence present or absent, within a block and between two.
 */
#include "../unit/unit.h"
#include "harness.h"

static const Finding *race_on(const Findings *findings, const char *variable) {
    for (uint32_t i = 0; i < findings->count; i++)
        if (finding_is_race(findings->items[i].kind) &&
            equals(findings->items[i].variable, variable))
            return &findings->items[i];
    return NULL;
}

static void pass_message(const PtxModule *module, uint32_t blocks, Scope release, Scope flag,
                         Scope acquire) {
    const Scope needed = blocks == 1 ? SCOPE_BLOCK : SCOPE_DEVICE;
    Observed observed =
        run_probe(module, &(Probe){"pass_message",
                                   blocks,
                                   3 - blocks,
                                   {(int32_t)release, (int32_t)flag, (int32_t)acquire}});
    const Finding *on_data = race_on(&observed.findings, "data");
    const Finding *on_flag = race_on(&observed.findings, "flag");
    bool holds = EXPECT_EQUAL(on_data != NULL, MIN(MIN(release, acquire), flag) < needed);
    holds &= EXPECT_EQUAL(on_flag != NULL, flag < needed);
    if (on_flag) holds &= EXPECT_EQUAL(on_flag->kind, FINDING_SCOPE_RACE);
    if (on_data && flag >= needed) {
        const char *cause = release == SCOPE_NONE   ? "a release fence is missing"
                            : release < needed      ? "release fence is too narrow"
                            : acquire == SCOPE_NONE ? "An acquire fence is missing"
                                                    : "acquire fence is too narrow";
        holds &= EXPECT_CONTAINS(on_data->cause, cause);
        holds &= EXPECT_EQUAL(on_data->kind,
                              strstr(cause, "narrow") ? FINDING_SCOPE_RACE : FINDING_GLOBAL_RACE);
    }
    if (!holds)
        fprintf(stderr, "    %u blocks; scopes %u, %u, %u\n", blocks, release, flag, acquire);
    observed_free(&observed);
}

int main(void) {
    static const char *const modes[] = {"-G", "-lineinfo"};
    for (size_t mode = 0; mode < COUNT_OF(modes); mode++) {
        PtxModule *module = compile_kernels("tests/sim/litmus.cu", modes[mode]);
        for (uint32_t blocks = 1; blocks <= 2; blocks++)
            for (Scope release = SCOPE_NONE; release < SCOPE_COUNT; release++)
                for (Scope flag = SCOPE_BLOCK; flag < SCOPE_COUNT; flag++)
                    for (Scope acquire = SCOPE_NONE; acquire < SCOPE_COUNT; acquire++)
                        pass_message(module, blocks, release, flag, acquire);
        Observed printed = run_probe(module, &(Probe){"print_values", 1, 1, {0}});
        EXPECT_STRING(text_string(&printed.output), "-7  1.50 ab |10000000000 x % 3\n");
        observed_free(&printed);
        ptx_destroy(module);
    }
    return unit_finish();
}
