/** @file
 * The table of places that undefined values came from, and the findings that name them.
 */
#include <assert.h>
#include <stdlib.h>

#include "sim/detect/taint.h"
#include "sim/exec/memory.h"
#include "sim/explain/describe.h"

/** A taint is one byte. Locals leave some numbers to memory, whose faults are the graver. */
enum { MOST_ORIGINS = NEVER_WRITTEN - 1, MOST_WITH_LOCALS = 160 };

/** 0 if it is not there. */
static uint8_t find_origin(const Sim *sim, const Origin *wanted) {
    for (uint32_t i = 0; i < sim->detect.origins.count; i++) {
        const Origin *origin = &sim->detect.origins.items[i];
        if (origin->source == wanted->source && origin->variable == wanted->variable &&
            origin->bits == wanted->bits && origin->may_be_padding == wanted->may_be_padding)
            return (uint8_t)(i + 1);
    }
    return 0;
}

static bool is_full(const Sim *sim) {
    return sim->detect.origins.count == MOST_ORIGINS;
}

static uint8_t add_origin(Sim *sim, Origin origin) {
    assert(!is_full(sim));
    PUSH(sim->detect.origins, origin);
    return (uint8_t)sim->detect.origins.count;
}

/** An origin stands for all such reads at its site, and names the first of the latest launch. With
 * every number taken, a use is still reported, though under an earlier read. */
static uint8_t number_read(Sim *sim, const Origin *origin, Origin **unnamed) {
    uint8_t taint = find_origin(sim, origin);
    if (!taint && is_full(sim)) return origin->may_be_padding ? 0 : MOST_ORIGINS;
    if (!taint) taint = add_origin(sim, *origin);
    Origin *known = &sim->detect.origins.items[taint - 1];
    if (!known->what || known->first_block != sim->detect.first_block) *unnamed = known;
    return taint;
}

static void name_read(Sim *sim, const Thread *thread, Origin *origin, char *what) {
    origin->what = arena_take(&sim->arena, what);
    origin->line = source_line_of(sim, thread->context, thread->pc);
    origin->thread =
        arena_take(&sim->arena, describe_thread(sim, thread->block->serial, thread->index, true));
    origin->first_block = sim->detect.first_block;
}

/** Where the type does not tell, padding is what follows a value within its 8 bytes. */
static bool may_be_padding(const Region *region, uint64_t offset, uint32_t size) {
    const SourceType *element = type_without_arrays(region->type);
    if (is_padding(region, offset)) return true;
    if (element && !element->field_count && element->size == size) return false;
    return region->undefined[offset / 8 * 8] == 0 && region->size % 2 == 0;
}

uint8_t taint_for_read(Sim *sim, const Thread *thread, const Region *region, uint64_t offset) {
    const Origin origin = {.source = current_site(thread),
                           .variable = region->name,
                           .bits = ALL_BITS,
                           .may_be_padding = may_be_padding(region, offset, thread->pc->size),
                           .kind = region->is_shared         ? ORIGIN_SHARED
                                   : region->is_host_visible ? ORIGIN_HOST
                                                             : ORIGIN_GLOBAL,
                           .allocated_at = region->origin};
    Origin *unnamed = NULL;
    const uint8_t taint = number_read(sim, &origin, &unnamed);
    if (unnamed)
        name_read(sim, thread, unnamed, describe_cell(region, (int64_t)offset, thread->pc->size));
    return taint;
}

uint8_t taint_for_shuffle(Sim *sim, const Thread *thread, uint32_t source_lane) {
    const Origin origin = {.source = current_site(thread), .bits = ALL_BITS, .kind = ORIGIN_LANE};
    Origin *unnamed = NULL;
    const uint8_t taint = number_read(sim, &origin, &unnamed);
    if (unnamed) name_read(sim, thread, unnamed, format_string("lane %u", source_lane));
    return taint;
}

uint8_t taint_for_local(Sim *sim, uint32_t index) {
    uint8_t *taint = &sim->detect.local_taints[index];
    if (*taint || sim->detect.origins.count >= MOST_WITH_LOCALS) return *taint;
    const PtxDeclared *local = &sim->module->unset.items[index];
    const SourceType *element = type_without_arrays(local->type);
    // A structure may be copied whole, whichever of its fields are set.
    const Origin origin = {
        .source = local,
        .variable = local->name,
        .bits = ALL_BITS,
        .may_be_padding = element && (element->field_count || element->size > sizeof(uint64_t)),
        .kind = ORIGIN_LOCAL,
        .line = {sim->module->files.items[local->location.file].path, local->location.line}};
    return *taint = add_origin(sim, origin);
}

uint8_t derived_taint(Sim *sim, uint8_t taint, uint8_t bits, bool is_computed) {
    if (!bits) return 0;
    assert(taint && taint != NEVER_WRITTEN);
    Origin origin = *origin_of(sim, taint);
    if (origin.bits == bits && !(is_computed && origin.may_be_padding)) return taint;
    origin.bits = bits;
    // Nothing computes with padding, so a value that goes into arithmetic was none.
    origin.may_be_padding &= !is_computed;
    const uint8_t known = find_origin(sim, &origin);
    if (known) return known;
    if (is_full(sim)) return bits == ALL_BITS ? taint : 0;
    return add_origin(sim, origin);
}

static char *origin_message(const Origin *origin) {
    static const char *const spaces[] = {
        [ORIGIN_SHARED] = "shared", [ORIGIN_GLOBAL] = "global", [ORIGIN_HOST] = "global"};
    if (origin->kind == ORIGIN_LANE)
        return copy_string("a shuffle reads from a lane that takes no part");
    if (origin->kind != ORIGIN_LOCAL)
        return format_string("%s `%s` is used before anything is written to it",
                             spaces[origin->kind], origin->variable);
    return origin->variable ? format_string("local `%s` is used before it is set", origin->variable)
                            : copy_string("a local variable is used before it is set");
}

static char *origin_cause(const Origin *origin) {
    static const char *const causes[] = {
        [ORIGIN_SHARED] =
            "Shared memory does not start as zero: it holds what an earlier block left there.",
        [ORIGIN_GLOBAL] = "Fresh device memory is not zero: it holds what was there before.",
        [ORIGIN_HOST] = "Fresh managed or pinned memory is often zero, but nothing promises it: "
                        "memory that is used again holds what was there before.",
        [ORIGIN_LOCAL] = "A local variable does not start as zero. Give it a value where it is "
                         "declared."};
    if (origin->kind != ORIGIN_LANE) return copy_string(causes[origin->kind]);
    return format_string(
        "The value from %s is undefined: that lane is not in the mask, has returned, or does "
        "not exist. Keep every lane in the shuffle, with a neutral value if it has no work, or "
        "ignore what comes from absent lanes.",
        origin->what);
}

Finding finding_for_origin(const Origin *origin) {
    const bool is_lane = origin->kind == ORIGIN_LANE;
    Finding finding = {.kind = is_lane ? FINDING_WARP_MASK : FINDING_UNINITIALIZED,
                       .variable = copy_string(origin->variable),
                       .message = origin_message(origin),
                       .cause = origin_cause(origin)};
    char *action = origin->what ? format_string("reads %s%s", is_lane ? "from " : "", origin->what)
                   : origin->variable ? copy_string("declared with no value")
                                      : copy_string("reads it");
    add_place(&finding, origin->line, origin->thread, action);
    free(action);
    return finding;
}

void taint_use(Sim *sim, const Thread *thread, uint8_t taint, const char *use) {
    if (!taint || origin_of(sim, taint)->is_reported) return;
    Origin *origin = &sim->detect.origins.items[taint - 1];
    origin->is_reported = true;

    Finding finding = finding_for_origin(origin);
    if (thread->pc->opcode != OP_CALL) finding.blame = BLAME_GARBAGE; // Else it is only printed.
    Place *first = finding.places.items;
    if (origin->thread && first->line == source_line_of(sim, thread->context, thread->pc).line) {
        char *both = format_string("%s and %s", first->action, use);
        free(first->action);
        first->action = both;
    } else {
        add_thread_place(sim, &finding, thread, use);
    }
    add_allocation_place(&finding, origin->allocated_at);
    report_finding(sim, finding);
}
