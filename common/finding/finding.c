#include "finding/finding.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/random.h"

enum { FEW_FINDINGS = 16 };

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

static void join(Finding *known, Finding finding) {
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
}

void findings_add(Findings *findings, Finding finding) {
    if (finding.instances == 0) finding.instances = 1;
    for (uint32_t i = 0; i < findings->count; i++) {
        if (!same_fault(&findings->items[i], &finding)) continue;
        join(&findings->items[i], finding);
        return;
    }
    PUSH(*findings, finding);
}

static uint64_t variable_key(const Finding *finding, uint64_t kind) {
    return hash_string(kind + 1, finding->variable ? finding->variable : "");
}

/** Equal for any two of which same_fault() holds. */
static uint64_t fault_key(const Finding *finding) {
    const uint64_t key = variable_key(finding, finding->kind);
    if (finding->topic || finding->kind == FINDING_HANG || finding->kind == FINDING_WRONG_ANSWER)
        return key;
    uint32_t least = UINT32_MAX, most = 0;
    for (uint32_t i = 0; i < finding->places.count; i++) {
        least = MIN(least, finding->places.items[i].line);
        most = MAX(most, finding->places.items[i].line);
    }
    return hash_combine(hash_combine(key, least), most);
}

/** Like findings_add() for each, but in linear time. Findings of one key are chained in order. */
static void merge_many(Findings *findings, const Findings *from) {
    Map firsts = {0};
    uint32_t *nexts = allocate((size_t)findings->count + from->count, sizeof *nexts);
    for (uint32_t i = findings->count; i--;) {
        uint32_t *first = map_place(&firsts, fault_key(&findings->items[i]));
        nexts[i] = *first;
        *first = i + 1;
    }
    for (uint32_t i = 0; i < from->count; i++) {
        Finding finding = from->items[i];
        finding.instances = MAX(finding.instances, 1);
        uint32_t *link = map_place(&firsts, fault_key(&finding));
        while (*link && !same_fault(&findings->items[*link - 1], &finding))
            link = &nexts[*link - 1];
        if (*link) {
            join(&findings->items[*link - 1], finding);
            continue;
        }
        PUSH(*findings, finding);
        *link = findings->count;
    }
    free(nexts);
    map_clear(&firsts);
}

void findings_merge(Findings *findings, Findings *from) {
    if (from->count > FEW_FINDINGS)
        merge_many(findings, from);
    else
        for (uint32_t i = 0; i < from->count; i++) findings_add(findings, from->items[i]);
    from->count = 0;
    findings_free(from);
}

/** All races are one group. */
static FindingKind group_of(const Finding *finding) {
    return finding_is_race(finding->kind) ? FINDING_SHARED_RACE : finding->kind;
}

/** A read that races with the first write finds nothing there yet; the race is the fault. `errors`
 * has a variable_key() for each group of error. */
static bool follows_from_error(const Finding *finding, const Map *errors) {
    const bool is_note = finding->severity == SEVERITY_NOTE;
    return finding->variable &&
           (((is_note || finding->kind == FINDING_UNINITIALIZED) &&
             map_get(errors, variable_key(finding, FINDING_SHARED_RACE))) ||
            (is_note && map_get(errors, variable_key(finding, group_of(finding)))));
}

static uint32_t rank(const Finding *finding) {
    return (finding->severity == SEVERITY_NOTE ? FINDING_KIND_COUNT : 0U) + group_of(finding);
}

/** Of pointers into one list, so that equals keep their order. */
static int compare_findings(const void *left, const void *right) {
    const Finding *a = *(const Finding *const *)left, *b = *(const Finding *const *)right;
    if (rank(a) != rank(b)) return rank(a) < rank(b) ? -1 : 1;
    if (a->priority != b->priority) return a->priority > b->priority ? -1 : 1;
    return (a > b) - (a < b);
}

void findings_tidy(Findings *findings) {
    Map errors = {0};
    for (uint32_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (finding->severity == SEVERITY_ERROR && finding->variable)
            *map_place(&errors, variable_key(finding, group_of(finding))) = 1;
    }
    VECTOR(const Finding *) kept = {0};
    for (uint32_t i = 0; i < findings->count; i++)
        if (follows_from_error(&findings->items[i], &errors))
            finding_free(&findings->items[i]);
        else
            PUSH(kept, &findings->items[i]);
    if (kept.count) qsort(kept.items, kept.count, sizeof(Finding *), compare_findings);
    Findings sorted = {0};
    for (uint32_t i = 0; i < kept.count; i++) PUSH(sorted, *kept.items[i]);
    free(findings->items);
    *findings = sorted;
    free(kept.items);
    map_clear(&errors);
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
