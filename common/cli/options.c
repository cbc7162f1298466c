#include "cli/options.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "cli/activity.h"
#include "cli/suggest.h"
#include "report/report.h"
#include "report/screen.h"

PRINTF_LIKE(1, 0) static void complain(const char *format, va_list arguments) {
    Text message = {0};
    text_vprintf(&message, format, arguments);
    const Screen screen = screen_for(stderr);
    activity_end();
    fflush(stdout);
    say(&screen, PLAIN, "lab: %s\n", text_string(&message));
    text_free(&message);
}

void warning(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
}

_Noreturn void usage_error(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain(format, arguments);
    va_end(arguments);
    _Exit(STATUS_SETUP);
}

static const char *known_flags = "";

void suggest_flags_from(const char *help) {
    known_flags = help;
}

_Noreturn void refuse_argument(const char *verb, const char *word) {
    Suggestion suggestion = {.typed = copy_substring(word, strcspn(word, "="))};
    for (const char *rest = strstr(known_flags, "--"); rest; rest = strstr(rest + 2, "--")) {
        char *flag = copy_substring(rest, strspn(rest, "-abcdefghijklmnopqrstuvwxyz"));
        suggestion_offer(&suggestion, flag, flag);
        free(flag);
    }
    if (ends_with(word, ".cu") && strstr(known_flags, "--file"))
        usage_error("%s does not take `%s`. Did you mean `--file %s`?", verb, word, word);
    usage_error("%s does not take `%s`.%s See `./lab help %s`.", verb, word,
                suggestion_words(&suggestion), verb);
}

bool take_flag(Arguments *arguments, const char *flag) {
    if (!*arguments->next || !equals(*arguments->next, flag)) return false;
    arguments->next++;
    return true;
}

bool take_value(Arguments *arguments, const char *flag, const char **value) {
    const char *word = *arguments->next;
    if (word && starts_with(word, flag) && word[strlen(flag)] == '=') {
        *value = word + strlen(flag) + 1;
    } else if (take_flag(arguments, flag)) {
        *value = *arguments->next;
    } else {
        return false;
    }
    if (!*value || !**value) usage_error("%s needs a value", flag);
    arguments->next++;
    return true;
}

static bool take_number(Arguments *arguments, const char *flag, uint64_t *number) {
    const char *value = NULL;
    if (!take_value(arguments, flag, &value)) return false;
    if (!parse_unsigned(value, number))
        usage_error("%s needs a whole number, not `%s`", flag, value);
    return true;
}

static uint32_t schedule_named(const char *name) {
    Schedule schedule = SCHEDULE_SERIAL;
    if (schedule_from_name(name, &schedule)) return 1U << schedule;
    Text names = {0};
    Suggestion suggestion = {.typed = name};
    for (schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
        text_printf(&names, " %s", schedule_name(schedule));
        suggestion_offer(&suggestion, schedule_name(schedule), schedule_name(schedule));
    }
    usage_error("there is no schedule `%s`.%s The schedules are:%s", name,
                suggestion_words(&suggestion), text_string(&names));
}

bool take_common_option(Arguments *arguments, Settings *settings, ReportPaths *paths) {
    const char *value = NULL;
    uint64_t jobs = 0;
    if (take_value(arguments, "--schedule", &value)) {
        settings->schedules = schedule_named(value);
        return true;
    }
    if (take_number(arguments, "--jobs", &jobs)) {
        settings->jobs = (uint32_t)MIN(MAX(jobs, 1), SCHEDULE_COUNT);
        return true;
    }
    if (take_value(arguments, "--html", &paths->html)) {
        settings->maps_atomics = true;
        return true;
    }
    if (take_flag(arguments, "--optimized")) {
        settings->optimized = true;
        return true;
    }
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (take_number(arguments, limit_flag(limit), &settings->limits.of[limit])) return true;
    return take_number(arguments, "--seed", &settings->seed) ||
           take_value(arguments, "--report", &paths->json) ||
           take_value(arguments, "--marks", &paths->marks);
}

void append_replay_flags(Text *command, const Settings *settings) {
    const Settings standard = settings_default();
    if (settings->seed != standard.seed) text_printf(command, " --seed %" PRIu64, settings->seed);
    if (settings->optimized) text_append(command, " --optimized");
    if (settings->on_gpu) text_append(command, " --gpu");
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        if (settings->limits.of[limit] != standard.limits.of[limit])
            text_printf(command, " %s %" PRIu64, limit_flag(limit), settings->limits.of[limit]);
}

static void guard_report_path(const char *path, const char *source) {
    static const char *const source_endings[] = {".cu", ".cuh", ".c", ".h", ".cpp", ".hpp", ".md"};
    if (!path) return;
    struct stat report;
    struct stat code;
    bool is_source = stat(path, &report) == 0 && stat(source, &code) == 0 &&
                     report.st_dev == code.st_dev && report.st_ino == code.st_ino;
    for (size_t i = 0; i < COUNT_OF(source_endings); i++)
        is_source |= ends_with(path, source_endings[i]);
    if (is_source)
        usage_error("a report will not be written to %s: that is a source file's name", path);
    char *folder = path_folder(path);
    if (!is_folder(folder)) usage_error("cannot write %s: there is no folder %s", path, folder);
    free(folder);
}

void guard_report_paths(const ReportPaths *paths, const char *source) {
    guard_report_path(paths->json, source);
    guard_report_path(paths->marks, source);
    guard_report_path(paths->html, source);
}

static void write_report(const char *path, const Result *result,
                         void (*render)(const Result *result, Text *text)) {
    if (!path) return;
    Text text = {0};
    render(result, &text);
    if (!file_write(path, text.data, text.length))
        usage_error("cannot write %s: %s", path, strerror(errno));
    text_free(&text);
}

Status deliver_result(const Result *result, const ReportPaths *paths) {
    activity_end();
    report_to_terminal(result, stdout);
    fflush(stdout);
    write_report(paths->json, result, report_as_json);
    write_report(paths->marks, result, report_as_marks);
    write_report(paths->html, result, report_as_html);
    return result_status(result);
}
