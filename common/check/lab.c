#include "check/lab.h"

#include <stdlib.h>

#include "check/session.h"
#include "check/signature.h"
#include "program/link.h"

typedef struct {
    Subject subject;
    const CatalogEntry *entry;
    const char *path;
    const Settings *settings;
    const LabStandIn *stand_in;
    LabCases cases;
} LabSubject;

static bool has_kernels(const Subject *subject, const Build *build, Findings *findings) {
    const char *const *all = ((const LabSubject *)subject)->entry->lab->kernels;
    bool has_all = true;
    for (const char *const *declaration = all; *declaration; declaration++)
        has_all &= find_kernel(build->module, *declaration, all, findings) != NULL;
    return has_all;
}

static Check new_check(const Subject *subject, Evidence *evidence) {
    const LabSubject *answer = (const LabSubject *)subject;
    return (Check){.entry = answer->entry,
                   .lab = answer->entry->lab,
                   .cases = &answer->cases,
                   .file = answer->path,
                   .input_seed = hash_string(hash_combine(0, answer->settings->seed), ""),
                   .limits = answer->settings->limits,
                   .evidence = evidence};
}

static void run_trial(Subject *subject, const Trial *trial, Evidence *evidence) {
    const LabStandIn *stand_in = ((const LabSubject *)subject)->stand_in;
    if (stand_in) {
        stand_in->run(stand_in->context, trial, evidence);
        return;
    }
    Check check = new_check(subject, evidence);
    check.trial = trial;
    check.input_seed = trial->input_seed;
    session_run(&check);
}

static void run_on_card(Subject *subject, const CardBuild *card, Evidence *evidence) {
    Check check = new_check(subject, evidence);
    check.card = card;
    session_run(&check);
}

static LabSubject begin(const CatalogEntry *entry, const char *path, const Settings *settings,
                        Result *result) {
    const Lab *lab = entry->lab;
    *result = (Result){
        .lab = copy_string(entry->folder), .file = copy_string(path), .seed = settings->seed};
    for (const RubricItem *item = lab->rubric; item->name; item++)
        PUSH(result->items, (ItemResult){item->name, item->summary, item->points, MARK_PASS, NULL});
    return (LabSubject){{.link = lab->has_host_code ? host_code_link : NULL,
                         .unlink = host_code_free,
                         .has_small_case = lab->search != NULL,
                         .accept = has_kernels,
                         .run = run_trial,
                         .run_on_card = run_on_card},
                        entry,
                        path,
                        .settings = settings};
}

static void apply_needs(Result *result, const Lab *lab, uint32_t index) {
    for (uint32_t i = 0; lab->rubric[index].needs && i < index; i++) {
        const ItemResult *needed = &result->items.items[i];
        if (needed->mark == MARK_PASS || !has_word(lab->rubric[index].needs, needed->name))
            continue;
        char *reason = format_string("counts once %s passes", needed->name);
        lower_mark(&result->items.items[index], needed->mark, reason);
        free(reason);
    }
}

static void finish_marks(Result *result, const Lab *lab) {
    findings_tidy(&result->findings);
    const Finding *first = result->findings.count ? result->findings.items : NULL;
    const bool cannot_run =
        first && first->kind == FINDING_COMPILE_ERROR && first->severity == SEVERITY_ERROR;
    for (uint32_t i = 0; i < result->items.count; i++) {
        ItemResult *item = &result->items.items[i];
        if (cannot_run) lower_mark(item, MARK_FAIL, first->message);
        if (result->refusal.message) lower_mark(item, MARK_REVIEW, result->refusal.message);
        apply_needs(result, lab, i);
    }
}

void check_builds(const CatalogEntry *entry, const Build *builds, uint32_t count, const char *path,
                  const Settings *settings, Result *result) {
    LabSubject answer = begin(entry, path, settings, result);
    Text problem = {0};
    judge_builds(&answer.subject, builds, count, settings, result, &problem);
    text_free(&problem);
    finish_marks(result, entry->lab);
}

bool check_file(const CatalogEntry *entry, const char *path, const Settings *settings,
                Result *result, Text *problem) {
    return run_lab_file(entry, &(Recipe){.sources = {&path, 1, 0}}, settings, NULL, result,
                        problem);
}

bool run_lab_file(const CatalogEntry *entry, const Recipe *recipe, const Settings *settings,
                  const LabStandIn *stand_in, Result *result, Text *problem) {
    Settings safe = *settings;
    // A run whose output is shown could read the input of a hidden one beside it, through /proc.
    if (entry->handed_over || (entry->run_hidden && entry->lab->has_host_code)) safe.jobs = 1;
    LabSubject answer = begin(entry, recipe->sources.items[0], &safe, result);
    answer.stand_in = stand_in;
    if (stand_in && stand_in->takes_any_kernels) answer.subject.accept = NULL;
    char *advice = format_string(" `./lab reset %.2s` brings the starter back.", entry->folder);
    Recipe own = *recipe;
    own.all_are_cuda = true;
    own.include_folders = (Words){0};
    words_append(&own.include_folders, &recipe->include_folders);
    if (entry->path) PUSH(own.include_folders, entry->path);
    answer.subject.recipe = &own;
    answer.subject.advice_if_empty = advice;
    const bool is_judged = lab_cases_read(&answer.cases, entry, problem) &&
                           judge(&answer.subject, &safe, result, problem);
    finish_marks(result, entry->lab);
    lab_cases_free(&answer.cases);
    free(own.include_folders.items);
    free(advice);
    return is_judged;
}
