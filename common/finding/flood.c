/** @file
 * Sums up a flood of findings. One missing barrier can make a race of every pair of lines.
 */
#include <stdlib.h>
#include <string.h>

#include "finding/finding.h"

enum { MOST_TOLD = 48, TOLD_OF_A_FLOOD = 16, MOST_RANGES = 8 };

static int compare_places(const void *left, const void *right) {
    const Place *a = left, *b = right;
    const int order = strcmp(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static void keep_distinct_places(Finding *sum) {
    Place *places = sum->places.items;
    if (places) qsort(places, sum->places.count, sizeof *places, compare_places);
    uint32_t kept = 0;
    for (uint32_t i = 0; places && i < sum->places.count; i++)
        if (kept && compare_places(&places[kept - 1], &places[i]) == 0)
            free(places[i].file);
        else
            places[kept++] = places[i];
    sum->places.count = kept;
}

/** "4-90, 95 and 12 more". */
static void append_lines(Text *text, const Finding *sum) {
    const Place *places = sum->places.items;
    uint32_t first = 0;
    for (uint32_t ranges = 0; first < sum->places.count && ranges < MOST_RANGES; ranges++) {
        uint32_t last = first;
        while (last + 1 < sum->places.count && places[last + 1].line == places[last].line + 1 &&
               equals(places[last + 1].file, places[first].file))
            last++;
        text_append(text, first ? ", " : sum->places.count > 1 ? ", at lines " : ", at line ");
        if (!equals(places[first].file, places->file)) text_printf(text, "%s:", places[first].file);
        text_printf(text, "%u", places[first].line);
        if (last > first) text_printf(text, "-%u", places[last].line);
        first = last + 1;
    }
    if (first < sum->places.count) text_printf(text, " and %u more", sum->places.count - first);
}

static void absorb(Finding *sum, Finding *finding) {
    if (!sum->summed_up++) {
        *sum = (Finding){.kind = finding->kind,
                         .severity = finding->severity,
                         .variable = copy_string(finding->variable),
                         .summed_up = 1};
    } else if (sum->variable && !(finding->variable && equals(sum->variable, finding->variable))) {
        free(sum->variable);
        sum->variable = NULL;
    }
    sum->instances += finding->instances;
    for (uint32_t i = 0; i < finding->places.count; i++) {
        const Place *place = &finding->places.items[i];
        if (place->file && place->line)
            finding_add_place(sum, place->file, place->line, NULL, NULL);
    }
    finding_free(finding);
}

static void word(Finding *sum) {
    keep_distinct_places(sum);
    Text message = {0};
    text_printf(&message, "%u more of the kind %s", sum->summed_up, finding_kind_name(sum->kind));
    if (sum->variable) text_printf(&message, ", on `%s`", sum->variable);
    append_lines(&message, sum);
    sum->message = text_take(&message);
    sum->cause = copy_string("There are too many to tell one by one. One fix often cures many, so "
                             "mend the first and check again.");
}

void findings_sum_up(Findings *findings) {
    if (findings->count <= MOST_TOLD) return;
    Finding sums[2][FINDING_KIND_COUNT] = {{{0}}};
    bool is_told[2][FINDING_KIND_COUNT] = {{false}};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < findings->count; i++) {
        Finding *finding = &findings->items[i];
        bool *has_example = &is_told[finding->severity][finding->kind];
        // One with a topic is of the whole run, and says what no line could.
        if (i < TOLD_OF_A_FLOOD || !*has_example || finding->topic ||
            finding->kind == FINDING_COMPILE_ERROR) {
            *has_example = true;
            findings->items[kept++] = *finding;
        } else {
            absorb(&sums[finding->severity][finding->kind], finding);
        }
    }
    findings->count = kept;
    for (Severity severity = SEVERITY_ERROR; severity <= SEVERITY_NOTE; severity++) {
        for (FindingKind kind = 0; kind < FINDING_KIND_COUNT; kind++) {
            if (!sums[severity][kind].summed_up) continue;
            word(&sums[severity][kind]);
            PUSH(*findings, sums[severity][kind]);
        }
    }
}
