#include "judge/card.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/leftovers.h"
#include "judge/merge.h"

enum { MOST_CUBIN_BYTES = 1 << 28 };

static Screening screen_finding(const Finding *finding) {
    if (finding->severity != SEVERITY_ERROR || finding->idiom) return SCREENING_SAFE;
    switch (finding->kind) {
    case FINDING_HANG:
    case FINDING_WARP_MASK:
    case FINDING_BARRIER_DIVERGENCE: return SCREENING_MAY_HANG;
    case FINDING_OUT_OF_BOUNDS:
    case FINDING_MISALIGNED:
    case FINDING_BAD_ADDRESS: return SCREENING_MAY_CRASH;
    // The simulator never holds a stale value for ever, but a cache or a register may.
    default: return finding->blame >= BLAME_SPIN ? SCREENING_MAY_HANG : SCREENING_SAFE;
    }
}

Screening screen_for_card(const Evidence *evidence, uint32_t count) {
    Screening worst = SCREENING_SAFE;
    for (const Evidence *one = evidence; one < evidence + count; one++) {
        for (uint32_t i = 0; i < one->findings.count; i++)
            worst = MIN(worst, screen_finding(&one->findings.items[i]));
        if (one->is_cut_short) worst = MIN(worst, SCREENING_CUT_SHORT);
        if (one->refusal.message) worst = MIN(worst, SCREENING_UNJUDGED);
    }
    return worst;
}

static bool build_for_card(const BuildSet *set, const Subject *subject, CardBuild *card,
                           Result *result, Text *problem) {
    const StagedRecipe *staged = &set->staged;
    const StagedSource *source = staged->sources.items[0];
    const char *folder = workspace_folder(staged->workspace);
    char *target = format_string("-arch=sm_%u", card->gpu.architecture);
    char *path = format_string("%s/card.cubin", folder);
    const char *const for_cubin[] = {"-cubin", "-lineinfo", target, "-o", "card.cubin", NULL};
    const char *const for_program[] = {"-O2", target, "-o", "card-program", NULL};
    Status status = recipe_nvcc(staged, source, for_cubin, &result->findings, problem);
    if (status == STATUS_PASS && subject->link) {
        status = recipe_nvcc(staged, source, for_program, &result->findings, problem);
        card->executable = format_string("%s/card-program", folder);
    }
    if (status == STATUS_PASS && !file_read(path, MOST_CUBIN_BYTES, &card->cubin)) {
        text_printf(problem, "cannot read what nvcc wrote: %s", strerror(errno));
        status = STATUS_SETUP;
    }
    free(path);
    free(target);
    return take_nvcc_status(status, result, problem);
}

static char *describe_card_run(const Result *result, const Evidence *evidence) {
    const bool simulator_passed = result_verdict(result) == VERDICT_PASS;
    if (evidence->failures.count)
        return format_string("The card %s: %s.",
                             simulator_passed ? "shows a fault that the simulator did not"
                                              : "gets it wrong too",
                             evidence->failures.items[0].reason);
    if (simulator_passed) return copy_string("The card gives the right answers too, at full size.");
    return copy_string(
        result_has_race(result)
            ? "The card gave the right answers this time, and the verdict is still a fail. A "
              "race allows a wrong order; it does not promise one. Another card, driver, "
              "compiler or load may take the order shown above."
            : "The card gave the right answers this time, and the verdict is still a fail: the "
              "card tries one schedule and counts nothing, so it cannot see the fault above.");
}

static void run_on_card(Subject *subject, const CardBuild *card, Result *result, Text *problem) {
    Evidence evidence = {0};
    subject->run_on_card(subject, card, &evidence);
    if (is_interrupted()) { // A program that we have killed does not hang.
        result->gpu_message = copy_string("The run on the card was interrupted.");
        evidence_free(&evidence);
        return;
    }
    text_append(problem, text_string(&evidence.problem));
    result->gpu = findings_have_error(&evidence.findings) ? GPU_WRONG : GPU_RIGHT;
    result->gpu_message = describe_card_run(result, &evidence);
    // Where the simulator has found the fault, it tells it better.
    if (result_verdict(result) == VERDICT_PASS)
        findings_merge(&result->findings, &evidence.findings);
    merge_failures(&evidence, result);
    if (evidence.output.length) adopt_output(result, &evidence, copy_string("a run on the card"));
    evidence_free(&evidence);
}

void judge_on_card(Subject *subject, const BuildSet *set, const GpuInfo *gpu,
                   const Settings *settings, Result *result, Text *problem) {
    result->gpu = GPU_NOT_LAUNCHED;
    result->gpu_name = copy_string(gpu->name);
    CardBuild card = {.gpu = *gpu};
    // The newest build that this card could run has the kernels that it will get.
    for (uint32_t i = 0; i < set->builds.count; i++)
        if (!card.simulated || set->builds.items[i].target.architecture <= gpu->architecture)
            card.simulated = &set->builds.items[i];
    if (result->screening >= SCREENING_MAY_CRASH) {
        settings_tell_stage(settings, "running on the GPU");
        if (card.simulated && card.simulated->target.architecture > gpu->architecture)
            result->gpu_message = copy_string("Not launched: this card is too old for the code.");
        else if (build_for_card(set, subject, &card, result, problem))
            run_on_card(subject, &card, result, problem);
        else
            result->screening = SCREENING_NOT_BUILT;
    }
    if (!result->gpu_message)
        result->gpu_message =
            format_string("Not launched: %s.", screening_reason(result->screening));
    text_free(&card.cubin);
    free(card.executable);
}
