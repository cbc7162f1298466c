/** @file
 * Every mutant of every solution fails `lab check`, unless a list gives the reason why it passes.
 *
 *     mutants [--every N] [--print] [KEY...]
 *
 * A key is a lab's number and a mutant's name, or any part of that: `'09 drop-sync'`, `reread`.
 * `--every` takes each Nth mutant. `--print` writes their files out in place of checking them.
 */
#include <errno.h>
#include <stdlib.h>

#include "../unit/unit.h"
#include "base/file.h"
#include "base/parallel.h"
#include "check/lab.h"
#include "cli/workbook.h"
#include "key_list.h"
#include "mutator.h"

typedef enum {
    MUTANT_KILLED,
    MUTANT_EQUIVALENT, ///< It passes, and is listed as right code.
    MUTANT_SURVIVED,   ///< It passes and is not listed: perhaps a hole in the checker.
    MUTANT_REJECTED,   ///< It is listed and fails: the list or the checker is wrong.
    MUTANT_UNJUDGED,   ///< It does not compile, or the simulator refuses it.
    MUTANT_COUNT
} MutantFate;

static const char *const fate_names[MUTANT_COUNT] = {"killed", "equivalent", "SURVIVED", "REJECTED",
                                                     "UNJUDGED"};

typedef struct {
    const CatalogEntry *entry;
    Mutant mutant;
    const char *key;
    MutantFate fate;
} Candidate;

typedef struct {
    uint64_t every;
    bool prints;
    char **wanted; ///< Parts of keys, ending in NULL. None means all.
    Arena arena;
    const char *prelude;
    KeyList equivalents;
    KeyList all_keys;
    uint64_t wanted_count;
    VECTOR(Candidate) candidates;
    char *folder;
} Run;

static _Noreturn void give_up(const char *what, const char *reason) {
    fprintf(stderr, "%s: %s\n", what, reason);
    _Exit(STATUS_SETUP);
}

/** Frees the path. */
static const char *read_whole(Run *run, char *path) {
    Text text = {0};
    if (!file_read(path, MOST_LAB_BYTES, &text)) give_up(path, strerror(errno));
    const char *kept = arena_string(&run->arena, text_string(&text), text.length);
    text_free(&text);
    free(path);
    return kept;
}

static bool is_wanted(const Run *run, const char *key) {
    for (char **part = run->wanted; *part; part++)
        if (strstr(key, *part)) return true;
    return !*run->wanted;
}

static void add_candidates(Run *run, const CatalogEntry *entry) {
    Mutants mutants = mutate(read_whole(run, lab_source_path(entry, "solutions")), &run->arena);
    EXPECT(mutants.count > 0);
    for (uint32_t i = 0; i < mutants.count; i++) {
        char *words = format_string("%.2s %s", entry->folder, mutants.items[i].name);
        const char *key = arena_string(&run->arena, words, strlen(words));
        free(words);
        PUSH(run->all_keys, key);
        if (is_wanted(run, key) && run->wanted_count++ % run->every == 0)
            PUSH(run->candidates, (Candidate){entry, mutants.items[i], key, MUTANT_UNJUDGED});
    }
    free(mutants.items);
}

/** Checks the file under some schedules. Unless it passes, `detail` says why not. */
static Verdict check_in(const Candidate *candidate, const char *path, uint32_t schedules,
                        Text *detail) {
    Settings settings = settings_default();
    settings.schedules = schedules;
    settings.jobs = 1;
    Result result = {0};
    const bool is_checked = check_file(candidate->entry, path, &settings, &result, detail);
    Verdict verdict = is_checked ? result_verdict(&result) : VERDICT_UNSUPPORTED;
    if (result.refusal.message) text_append(detail, result.refusal.message);
    for (uint32_t i = 0; i < result.findings.count && !detail->length; i++) {
        const Finding *finding = &result.findings.items[i];
        if (finding->severity != SEVERITY_ERROR) continue;
        text_printf(detail, "%s: %s", finding_kind_name(finding->kind), finding->message);
        if (finding->kind == FINDING_COMPILE_ERROR) verdict = VERDICT_UNSUPPORTED;
    }
    result_free(&result);
    return verdict;
}

static void judge_candidate(void *context, uint32_t index) {
    const Run *run = context;
    Candidate *candidate = &run->candidates.items[index];
    char *path = format_string("%s/mutant%" PRIu32 ".cu", run->folder, index);
    char *source = format_string("%s%s", run->prelude, candidate->mutant.source);
    if (!file_write(path, source, strlen(source))) give_up(path, strerror(errno));

    // A kernel that fails under one schedule fails under all, and most faults of order need no
    // more.
    const bool is_listed = key_list_has(&run->equivalents, candidate->key);
    Text detail = {0};
    Verdict verdict = VERDICT_PASS;
    if (!is_listed && candidate->mutant.made_by < OPERATOR_NARROW_TYPE &&
        !candidate->entry->lab->has_host_code)
        verdict = check_in(candidate, path, 1U << SCHEDULE_INTERLEAVE, &detail);
    if (verdict != VERDICT_FAIL) {
        text_clear(&detail);
        verdict = check_in(candidate, path, ALL_SCHEDULES, &detail);
    }
    if (verdict == VERDICT_PASS) candidate->fate = is_listed ? MUTANT_EQUIVALENT : MUTANT_SURVIVED;
    if (verdict == VERDICT_FAIL) candidate->fate = is_listed ? MUTANT_REJECTED : MUTANT_KILLED;
    printf("%-10s %s\n           line %" PRIu32 "%s%s\n", fate_names[candidate->fate],
           candidate->key, candidate->mutant.line, detail.length ? ", " : "", text_string(&detail));
    text_free(&detail);
    free(source);
    free(path);
}

static void print_row(const char *title, const uint32_t fates[MUTANT_COUNT]) {
    uint32_t total = 0;
    for (MutantFate fate = 0; fate < MUTANT_COUNT; fate++) total += fates[fate];
    printf("%-12s %10" PRIu32, title, total);
    for (MutantFate fate = 0; fate < MUTANT_COUNT; fate++) printf(" %10" PRIu32, fates[fate]);
    putchar('\n');
}

static void judge_all(Run *run) {
    run->folder = folder_make_temporary();
    if (!run->folder) give_up("a temporary folder", strerror(errno));
    run_in_parallel(run->candidates.count, core_count(), judge_candidate, run);
    folder_remove(run->folder);
    free(run->folder);

    uint32_t by_operator[OPERATOR_COUNT][MUTANT_COUNT] = {0};
    uint32_t all[MUTANT_COUNT] = {0};
    for (uint32_t i = 0; i < run->candidates.count; i++) {
        const Candidate *candidate = &run->candidates.items[i];
        by_operator[candidate->mutant.made_by][candidate->fate]++;
        all[candidate->fate]++;
    }
    printf("\n%-12s %10s", "operator", "mutants");
    for (MutantFate fate = 0; fate < MUTANT_COUNT; fate++) printf(" %10s", fate_names[fate]);
    putchar('\n');
    for (Operator made_by = 0; made_by < OPERATOR_COUNT; made_by++)
        print_row(operator_name(made_by), by_operator[made_by]);
    print_row("all", all);
    EXPECT(run->candidates.count > 0);
    EXPECT_EQUAL(all[MUTANT_SURVIVED], 0);
    EXPECT_EQUAL(all[MUTANT_REJECTED], 0);
    EXPECT_EQUAL(all[MUTANT_UNJUDGED], 0);
}

static KeyList read_list(Run *run, const char *path) {
    KeyList keys = {0};
    Text problem = {0};
    if (!key_list_read(read_whole(run, workbook_path(path)), &run->arena, &keys, &problem))
        give_up(path, problem.data);
    for (uint32_t i = 0; i < keys.count; i++)
        if (!EXPECT(key_list_has(&run->all_keys, keys.items[i])))
            fprintf(stderr, "    %s lists a mutant that is no longer made: %s\n", path,
                    keys.items[i]);
    return keys;
}

static void expect_wanted_to_exist(const Run *run) {
    for (char **part = run->wanted; *part; part++) {
        bool exists = false;
        for (uint32_t i = 0; i < run->all_keys.count; i++)
            exists |= strstr(run->all_keys.items[i], *part) != NULL;
        if (!EXPECT(exists)) fprintf(stderr, "    no key holds: %s\n", *part);
    }
}

static bool read_arguments(Run *run, char **words) {
    for (; *words && **words == '-'; words++) {
        if (equals(*words, "--print"))
            run->prints = true;
        else if (!equals(*words, "--every") || !*++words || !parse_unsigned(*words, &run->every))
            return false;
    }
    run->wanted = words;
    return run->every > 0;
}

int main(int count, char **words) {
    Run run = {.every = 1};
    if (count < 1 || !read_arguments(&run, words + 1))
        give_up("usage", "mutants [--every N] [--print] [KEY...]");
    char *solutions = workbook_path("solutions");
    const bool has_solutions = is_folder(solutions);
    free(solutions);
    if (!has_solutions) return unit_skip("mutants", "this copy has no solutions");
    setvbuf(stdout, NULL, _IOLBF, 0);

    run.prelude = read_whole(&run, workbook_path("tests/mutation/prelude.cuh"));
    for (const CatalogEntry *entry = lab_catalog; entry->folder; entry++)
        add_candidates(&run, entry);
    expect_wanted_to_exist(&run);
    // The list quotes the solutions, so it lies where a handout leaves it out.
    run.equivalents = read_list(&run, "tests/answers/equivalent-mutants.txt");

    for (uint32_t i = 0; run.prints && i < run.candidates.count; i++)
        printf("// %s\n%s%s", run.candidates.items[i].key, run.prelude,
               run.candidates.items[i].mutant.source);
    if (!run.prints) judge_all(&run);
    free(run.candidates.items);
    free(run.equivalents.items);
    free(run.all_keys.items);
    arena_free(&run.arena);
    return run.prints ? unit_failed > 0 : unit_finish();
}
