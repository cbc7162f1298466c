/** @file
 * Every solution and every right answer passes under every seed.
 *
 *     seeds [--from SEED] [--to SEED] [--every N] [--schedule NAME] [LAB...]
 *
 * The default is seeds 1 to 200 for all files and schedules; `--every` takes each Nth file. All
 * files go through a round of seeds before the next round begins, so a run that is cut short has
 * covered them alike.
 */
#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

#include "../sim/harness.h"
#include "../unit/unit.h"
#include "base/file.h"
#include "base/parallel.h"
#include "check/lab.h"
#include "cli/workbook.h"

enum { LAST_SEED = 200, SEEDS_PER_ROUND = 5, OLD_CARD = 75, NEW_CARD = 90 };

typedef struct {
    const CatalogEntry *entry;
    char *path;
    VECTOR(Build) builds; ///< Compiled in the first round. A whole program has none.
    bool is_compiled;
    uint64_t failures;
} Answer;

typedef struct {
    uint64_t from, to, every;
    uint32_t schedules;
    VECTOR(const CatalogEntry *) only;
    uint64_t files_seen;
    VECTOR(Answer) answers;
    uint64_t round_from, round_to;
} Run;

static void add_answer(Run *run, const CatalogEntry *entry, const char *path) {
    if (run->files_seen++ % run->every == 0)
        PUSH(run->answers, (Answer){.entry = entry, .path = copy_string(path)});
}

static void add_answers(Run *run, const CatalogEntry *entry) {
    char *solution = lab_source_path(entry, "solutions");
    add_answer(run, entry, solution);
    char *pattern = format_string("tests/answers/%.2s/right/*.cu", entry->folder);
    glob_t found = {0};
    EXPECT_EQUAL(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) add_answer(run, entry, found.gl_pathv[i]);
    globfree(&found);
    free(pattern);
    free(solution);
}

static const char *first_complaint(const Result *result) {
    for (uint32_t i = 0; i < result->items.count; i++)
        if (result->items.items[i].message) return result->items.items[i].message;
    return "see the findings";
}

static bool passes(const Answer *answer, uint64_t seed, uint32_t schedules) {
    Settings settings = settings_default();
    settings.seed = seed;
    settings.schedules = schedules;
    settings.jobs = 1;
    Result result = {0};
    Text problem = {0};
    if (answer->builds.count)
        check_builds(answer->entry, answer->builds.items, answer->builds.count, answer->path,
                     &settings, &result);
    else
        check_file(answer->entry, answer->path, &settings, &result, &problem);
    const bool passed = !problem.length && result_verdict(&result) == VERDICT_PASS;
    if (!passed)
        printf("FAILED ./lab check %.2s --file %s --seed %" PRIu64 ": %s\n", answer->entry->folder,
               answer->path, seed, problem.length ? problem.data : first_complaint(&result));
    result_free(&result);
    text_free(&problem);
    return passed;
}

static void add_builds(Answer *answer, uint32_t architecture, uint32_t next) {
    for (uint32_t i = 0; i < 2; i++) {
        const Target target = {architecture, i == 1};
        PUSH(answer->builds, (Build){target, compile_build(answer->path, target),
                                     .oldest_architecture = OLD_CARD, .next_architecture = next});
    }
}

/** Kernels are compiled once for all seeds, unless they need a newer card. */
static void compile_answer(Answer *answer) {
    Text text = {0};
    const bool is_read = file_read(answer->path, MOST_LAB_BYTES, &text);
    const bool asks = strstr(text_string(&text), "__CUDA_ARCH__");
    if (is_read && !strstr(text_string(&text), "\n// needs: ") &&
        !answer->entry->lab->has_host_code) {
        add_builds(answer, OLD_CARD, asks ? NEW_CARD : 0);
        if (asks) add_builds(answer, NEW_CARD, 0);
    }
    answer->is_compiled = true;
    text_free(&text);
}

static void run_round(void *context, uint32_t index) {
    const Run *run = context;
    Answer *answer = &run->answers.items[index];
    if (!answer->is_compiled) compile_answer(answer);
    for (uint64_t seed = run->round_from; seed <= run->round_to; seed++)
        answer->failures += !passes(answer, seed, run->schedules);
    printf("%s: seeds %" PRIu64 " to %" PRIu64 ", %" PRIu64 " failed\n", answer->path, run->from,
           run->round_to, answer->failures);
}

/** None if there is no such schedule. */
static uint32_t schedules_named(const char *name) {
    Schedule schedule = SCHEDULE_SERIAL;
    return schedule_from_name(name, &schedule) ? 1U << schedule : 0;
}

static bool read_arguments(Run *run, char **words) {
    for (; *words; words++) {
        if (equals(*words, "--schedule") && words[1]) {
            run->schedules = schedules_named(*++words);
            continue;
        }
        uint64_t *number = equals(*words, "--from")    ? &run->from
                           : equals(*words, "--to")    ? &run->to
                           : equals(*words, "--every") ? &run->every
                                                       : NULL;
        if (number && (!*++words || !parse_unsigned(*words, number))) return false;
        if (!number && !lab_find(*words)) return false;
        if (!number) PUSH(run->only, lab_find(*words));
    }
    return run->schedules && run->every > 0 && run->from <= run->to && run->to <= UINT32_MAX;
}

int main(int count, char **words) {
    Run run = {.from = 1, .to = LAST_SEED, .every = 1, .schedules = ALL_SCHEDULES};
    if (count < 1 || !read_arguments(&run, words + 1)) {
        fputs("usage: seeds [--from SEED] [--to SEED] [--every N] [--schedule NAME] [LAB...]\n",
              stderr);
        return STATUS_SETUP;
    }
    if (chdir(workbook_root()) != 0) {
        perror(workbook_root());
        return STATUS_SETUP;
    }
    if (!is_folder("solutions") || !is_folder("tests/answers"))
        return unit_skip("seeds", "this copy has no solutions");
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (const CatalogEntry *entry = lab_catalog; entry->folder && !run.only.count; entry++)
        add_answers(&run, entry);
    for (uint32_t i = 0; i < run.only.count; i++) add_answers(&run, run.only.items[i]);
    free(run.only.items);
    EXPECT(run.answers.count > 0);

    for (run.round_from = run.from; run.round_from <= run.to; run.round_from += SEEDS_PER_ROUND) {
        run.round_to = MIN(run.round_from + SEEDS_PER_ROUND - 1, run.to);
        run_in_parallel(run.answers.count, core_count(), run_round, &run);
        printf("== %" PRIu32 " files have run under seeds %" PRIu64 " to %" PRIu64 "\n",
               run.answers.count, run.from, run.round_to);
    }
    for (uint32_t i = 0; i < run.answers.count; i++) {
        EXPECT_EQUAL(run.answers.items[i].failures, 0);
        for (uint32_t k = 0; k < run.answers.items[i].builds.count; k++)
            ptx_destroy(run.answers.items[i].builds.items[k].module);
        free(run.answers.items[i].builds.items);
        free(run.answers.items[i].path);
    }
    free(run.answers.items);
    return unit_finish();
}
