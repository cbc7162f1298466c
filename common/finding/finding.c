#include "finding/finding.h"

#include <stdlib.h>

const char *finding_kind_name(FindingKind kind) {
    static const char *const names[FINDING_KIND_COUNT] = {
        [FINDING_COMPILE_ERROR] = "compile-error",
        [FINDING_SHARED_RACE] = "shared-race",
        [FINDING_GLOBAL_RACE] = "global-race",
        [FINDING_SCOPE_RACE] = "scope-race",
        [FINDING_BARRIER_DIVERGENCE] = "barrier-divergence",
        [FINDING_WARP_MASK] = "warp-mask",
        [FINDING_OUT_OF_BOUNDS] = "out-of-bounds",
        [FINDING_MISALIGNED] = "misaligned",
        [FINDING_BAD_ADDRESS] = "bad-address",
        [FINDING_UNINITIALIZED] = "uninitialized",
        [FINDING_HANG] = "hang",
        [FINDING_WRONG_ANSWER] = "wrong-answer",
    };
    return names[kind];
}

bool finding_is_race(FindingKind kind) {
    return kind == FINDING_SHARED_RACE || kind == FINDING_GLOBAL_RACE || kind == FINDING_SCOPE_RACE;
}

void finding_add_place(Finding *finding, const char *file, uint32_t line, const char *thread,
                       const char *action) {
    PUSH(finding->places,
         (Place){copy_string(file), line, 0, copy_string(thread), copy_string(action)});
}

const Place *finding_headline(const Finding *finding) {
    // A race is named after the access that completed it.
    const bool is_second = finding_is_race(finding->kind) && finding->places.count > 1 &&
                           finding->places.items[1].line;
    return finding->places.count ? &finding->places.items[is_second] : NULL;
}

Place place_copy(const Place *place) {
    return (Place){copy_string(place->file), place->line, place->caller, copy_string(place->thread),
                   copy_string(place->action)};
}

void finding_free(Finding *finding) {
    for (uint32_t i = 0; i < finding->places.count; i++) {
        const Place *place = &finding->places.items[i];
        free(place->file);
        free(place->thread);
        free(place->action);
    }
    for (uint32_t i = 0; i < finding->steps.count; i++) {
        const Step *step = &finding->steps.items[i];
        free(step->action);
        free(step->cell);
        free(step->before);
        free(step->after);
        free(step->remark);
    }
    free(finding->places.items);
    free(finding->steps.items);
    free(finding->message);
    free(finding->variable);
    free(finding->cause);
    free(finding->context);
    free(finding->topic);
    free(finding->token);
    finding_drop_tale(finding);
    *finding = (Finding){0};
}

static bool same_text(const char *a, const char *b) {
    return a && b ? equals(a, b) : a == b;
}

static bool has_all_lines_of(const Finding *finding, const Finding *other) {
    for (uint32_t i = 0; i < other->places.count; i++) {
        const Place *wanted = &other->places.items[i];
        bool found = false;
        for (uint32_t k = 0; k < finding->places.count; k++)
            found |= finding->places.items[k].line == wanted->line &&
                     same_text(finding->places.items[k].file, wanted->file);
        if (!found) return false;
    }
    return true;
}

static uint32_t first_line(const Finding *finding) {
    return finding->places.count ? finding->places.items->line : 0;
}

static bool same_fault(const Finding *a, const Finding *b) {
    if (a->kind != b->kind || !same_text(a->variable, b->variable)) return false;
    if (a->kind == FINDING_WRONG_ANSWER && a->topic && same_text(a->message, b->message))
        return true;
    if (a->kind == FINDING_HANG)
        return same_text(a->message, b->message) && first_line(a) == first_line(b);
    if (a->topic || b->topic) return same_text(a->topic, b->topic);
    return has_all_lines_of(a, b) && has_all_lines_of(b, a);
}

static bool tells_it_better(const Finding *a, const Finding *b) {
    if (a->severity != b->severity) return a->severity == SEVERITY_ERROR;
    if ((a->blame == BLAME_CACHE) != (b->blame == BLAME_CACHE)) return a->blame == BLAME_CACHE;
    if ((a->blame == BLAME_FENCE) != (b->blame == BLAME_FENCE)) return a->blame > b->blame;
    if (telling_of(a) != telling_of(b)) return telling_of(a) > telling_of(b);
    return a->priority > b->priority;
}

void findings_add(Findings *findings, Finding finding) {
    if (finding.instances == 0) finding.instances = 1;
    for (uint32_t i = 0; i < findings->count; i++) {
        Finding *known = &findings->items[i];
        if (!same_fault(known, &finding)) continue;
        const uint64_t both = known->instances + finding.instances;
        const bool same_run = same_text(known->schedule, finding.schedule) &&
                              known->is_optimized == finding.is_optimized &&
                              known->architecture == finding.architecture;
        if (tells_it_better(&finding, known)) {
            const Finding worse = *known;
            *known = finding;
            finding = worse;
        }
        known->blame = MAX(known->blame, finding.blame);
        if (same_run) known->instances = both;
        finding_free(&finding);
        return;
    }
    PUSH(*findings, finding);
}

void findings_merge(Findings *findings, Findings *from) {
    for (uint32_t i = 0; i < from->count; i++) findings_add(findings, from->items[i]);
    from->count = 0;
    findings_free(from);
}

/** A read that races with the first write finds nothing there yet; the race is the fault. */
static bool follows_from(const Finding *effect, const Finding *cause) {
    const bool is_minor =
        effect->kind == FINDING_UNINITIALIZED || effect->severity == SEVERITY_NOTE;
    const bool explains = finding_is_race(cause->kind) ||
                          (cause->kind == effect->kind && effect->severity == SEVERITY_NOTE);
    return is_minor && effect->variable && explains && cause->severity == SEVERITY_ERROR &&
           same_text(effect->variable, cause->variable);
}

static uint32_t rank(const Finding *finding) {
    const uint32_t group = finding_is_race(finding->kind) ? FINDING_SHARED_RACE : finding->kind;
    return (finding->severity == SEVERITY_NOTE ? FINDING_KIND_COUNT : 0) + group;
}

static bool goes_before(const Finding *a, const Finding *b) {
    return rank(a) != rank(b) ? rank(a) < rank(b) : a->priority > b->priority;
}

void findings_tidy(Findings *findings) {
    Finding *items = findings->items;
    bool *is_effect = allocate(findings->count, sizeof(bool));
    for (uint32_t i = 0; i < findings->count; i++)
        for (uint32_t k = 0; k < findings->count; k++)
            is_effect[i] |= follows_from(&items[i], &items[k]);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < findings->count; i++) {
        Finding finding = items[i];
        if (is_effect[i]) {
            finding_free(&finding);
            continue;
        }
        uint32_t place = kept++;
        for (; place > 0 && goes_before(&finding, &items[place - 1]); place--)
            items[place] = items[place - 1];
        items[place] = finding;
    }
    findings->count = kept;
    free(is_effect);
}

bool findings_have_same(const Findings *findings, const Finding *finding) {
    for (uint32_t i = 0; i < findings->count; i++)
        if (same_fault(&findings->items[i], finding) &&
            findings->items[i].severity <= finding->severity)
            return true;
    return false;
}

bool findings_have_error(const Findings *findings) {
    for (uint32_t i = 0; i < findings->count; i++)
        if (findings->items[i].severity == SEVERITY_ERROR) return true;
    return false;
}

void findings_free(Findings *findings) {
    for (uint32_t i = 0; i < findings->count; i++) finding_free(&findings->items[i]);
    free(findings->items);
    *findings = (Findings){0};
}

void refusal_set(Refusal *refusal, RefusalKind kind, const char *file, uint32_t line,
                 const char *format, ...) {
    if (refusal->message) return;
    Text message = {0};
    TEXT_PRINTF_REST(&message, format);
    *refusal = (Refusal){text_take(&message), copy_string(file), line, kind};
}

void refusal_set_interrupted(Refusal *refusal) {
    refusal_set(refusal, REFUSAL_RESOURCE, NULL, 0, "the run was interrupted");
}

void refusal_adopt(Refusal *refusal, const Refusal *other) {
    if (other->message)
        refusal_set(refusal, other->kind, other->file, other->line, "%s", other->message);
}

void refusal_free(Refusal *refusal) {
    free(refusal->message);
    free(refusal->file);
    *refusal = (Refusal){0};
}
