#include "cli/flags.h"

#include <string.h>

#include "cli/nvcc_flags.h"
#include "cli/suggest.h"
#include "cli/teaching_flags.h"

enum {
    FOR_LAB_CHECKS = FOR_CHECK | FOR_WATCH,
    FOR_ALL_CHECKS = FOR_LAB_CHECKS | FOR_RUN,
    FOR_LAB_FILES = FOR_CHECK | FOR_SASS | FOR_BENCH | FOR_PROFILE,
};

enum { MOST_JOBS = 256 };

static Options given;
static uint64_t jobs;

static const char *schedule_numbered(uint32_t index) {
    return index < SCHEDULE_COUNT ? schedule_name((Schedule)index) : NULL;
}

static void take_schedule(Options *options, const char *spelling, const char *name) {
    (void)spelling;
    static Itinerary itinerary;
    options->settings.itinerary = NULL;
    if (starts_with(name, TOKEN_PREFIX)) {
        if (!itinerary_from_token(name, &itinerary))
            usage_error("`%s` is not a whole token. Copy it again from the finding's Replay line",
                        name);
        options->settings.itinerary = &itinerary;
        name = schedule_name(SCHEDULE_SEARCH);
    }
    Schedule schedule = SCHEDULE_SERIAL;
    if (schedule_from_name(name, &schedule)) {
        options->settings.schedules = 1U << schedule;
        return;
    }
    Text names = {0};
    Suggestion suggestion = {.typed = name};
    for (uint32_t i = 0; schedule_numbered(i); i++) {
        text_printf(&names, " %s", schedule_numbered(i));
        suggestion_offer(&suggestion, schedule_numbered(i), schedule_numbered(i));
    }
    usage_error("there is no schedule `%s`.%s The schedules are:%s", name,
                suggestion_words(&suggestion), text_string(&names));
}

static void take_jobs(Options *options, const char *spelling, const char *value) {
    (void)spelling, (void)value;
    options->settings.jobs = (uint32_t)MIN(MAX(jobs, 1), MOST_JOBS);
}

static const Flag table[] = {
    {"--file", "F", FOR_LAB_FILES, "take F in place of your file in labs/", .text = &given.file,
     .is_path = true, .replays = true},
    {"--solution", NULL, FOR_LAB_FILES, "take the workbook's solution", .on = &given.wants_solution,
     .replays = true},
    {"--gpu", NULL, FOR_LAB_CHECKS, "after the simulator, run on the card at full size",
     .on = &given.settings.on_gpu, .replays = true},
    {"--optimized", NULL, FOR_ALL_CHECKS, "does nothing, as the optimised build is always checked",
     .replays = false},
    {"--seed", "S", FOR_ALL_CHECKS, "choose the inputs and the random schedule",
     .number = &given.settings.seed, .replays = true},
    {"--schedule", "NAME", FOR_ALL_CHECKS, "run one schedule, or replay a token, in place of all",
     .take = take_schedule, .choice = schedule_numbered},
    {"--jobs", "N", FOR_ALL_CHECKS, "use at most N cores", .number = &jobs, .take = take_jobs},
    {"--no-shortcuts", NULL, FOR_ALL_CHECKS, "run every launch thread by thread, in every trial",
     .on = &given.settings.takes_no_shortcuts, .replays = true},
    {"--report", "OUT.json", FOR_ALL_CHECKS | FOR_PROFILE, "write the JSON report",
     .text = &given.reports.json, .is_path = true},
    {"--marks", "OUT.tsv", FOR_ALL_CHECKS, "write the marks file", .text = &given.reports.marks,
     .is_path = true},
    {"--feedback", "OUT.txt", FOR_CHECK, "write the findings alone, for the file's author",
     .text = &given.reports.feedback, .is_path = true},
    {"--reveal", NULL, FOR_CHECK, "for instructors: report hidden cases like any others",
     .on = &given.reveals, .replays = true},
    {"--html", "OUT.html", FOR_ALL_CHECKS,
     "write the page that shows each fault, and lets you be the scheduler",
     .text = &given.reports.html, .on = &given.settings.is_for_page, .is_path = true},

    {"--html", "OUT.html", FOR_PROFILE, "write the page that draws each line's accesses",
     .text = &given.reports.html, .is_path = true},
    {"--input", "NAME", FOR_PROFILE, "take this input of the lab's benchmark",
     .text = &given.input},
    {"--store", NULL, FOR_PROFILE, "for instructors: keep the starter's and the solution's figures",
     .on = &given.stores_figures},

    {"--keep-going", NULL, FOR_RUN, "check it all, however long the program runs after an error",
     .on = &given.settings.keeps_going, .replays = true},
    {"--max-host-seconds", "N", FOR_PROGRAMS, "a limit on host code",
     .number = &given.program.host_seconds, .least = 1, .replays = true},
    {"--max-calls", "N", FOR_PROGRAMS, "a limit on calls to the runtime",
     .number = &given.program.call_limit, .least = 1, .replays = true},

    {"--step", "N", FOR_HINT, "show hint N alone, and do not count it as seen",
     .text = &given.step},
    {"--reveal", NULL, FOR_SOLUTION, "show it although the lab is not passed",
     .on = &given.reveals},
    {"-arch", "sm_NN", FOR_SASS, "compile for this architecture", .text = &given.architecture},
    {"--kernels", NULL, FOR_RUBRIC, "print the kernels that the file must define",
     .on = &given.wants_kernels},
    {"--bats", NULL, FOR_RUBRIC, "print the rubric as bats tests", .on = &given.wants_bats},
    {"--notes", NULL, FOR_RUBRIC, "print the lab's notes, with the rubric's table filled in",
     .on = &given.wants_notes},
    {"--program", NULL, FOR_NEW, "the students write a whole program, and you write no C",
     .on = &given.wants_program},
    {"--mib", "N", FOR_BENCH, "measure on N MiB of input", .number = &given.mebibytes, .least = 1,
     .most = FULL_MEBIBYTES},
    {"--compile-only", NULL, FOR_BENCH, "build the benchmarks, which needs no GPU",
     .on = &given.compiles_only},
    {"--from", "NN.csv", FOR_BENCH, "draw figures that were measured before", .text = &given.from,
     .is_path = true},
    {"--out", "DIR", FOR_BENCH | FOR_DOCS, "write to this folder", .text = &given.out,
     .is_path = true},
    {"--solutions", NULL, FOR_DOCS | FOR_INIT, "put the solutions in", .on = &given.solutions},
    {"--no-solutions", NULL, FOR_DOCS, "leave them out, as by default", .on = &given.no_solutions},
    {"--finish", NULL, FOR_UPDATE, "only complete an update that was cut short",
     .on = &given.only_finishes},
};

Options *flag_targets(void) {
    static bool has_defaults;
    if (!has_defaults)
        given = (Options){
            .settings = settings_default(),
            .program = {.host_seconds = DEFAULT_HOST_SECONDS, .call_limit = DEFAULT_CALL_LIMIT}};
    has_defaults = true;
    return &given;
}

Flags flags_of(const Verb *verb) {
    Flags flags = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].verbs & verb->bit) PUSH(flags, table[i]);
    for (const TeachingFlag *flag = teaching_flags; flag->verbs; flag++)
        if (has_word(flag->verbs, verb->name))
            PUSH(flags,
                 (Flag){flag->spelling, flag->value, .help = flag->help, .is_path = flag->is_path});
    // The simulator names its limits itself, since its messages tell how to raise them.
    Limits *limits = &flag_targets()->settings.limits;
    for (Limit limit = 0; limit < LIMIT_COUNT && verb->bit & (FOR_ALL_CHECKS | FOR_PROFILE);
         limit++)
        PUSH(flags, (Flag){limit_flag(limit), "N", FOR_ALL_CHECKS, "a limit",
                           .number = &limits->of[limit], .replays = true});
    for (const Flag *flag = nvcc_flags; flag->verbs & verb->bit; flag++) PUSH(flags, *flag);
    return flags;
}

const Flag *flag_spelled(const Flags *flags, const char *spelling) {
    for (uint32_t i = 0; i < flags->count; i++)
        if (has_word(flags->items[i].spellings, spelling)) return &flags->items[i];
    return NULL;
}

char *next_spelling(const char **rest) {
    const char *start = *rest + strspn(*rest, " ");
    *rest = strchrnul(start, ' ');
    return *start ? copy_substring(start, (size_t)(*rest - start)) : NULL;
}
