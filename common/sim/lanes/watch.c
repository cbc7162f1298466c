/** @file
 * Shows that no two accesses conflict, far more cheaply than the race detector, which must also say
 * which do.
 *
 * Warps run one at a time, and each takes 64 fresh tags whenever it starts or has met others: one
 * for each lane, and one for "several of its lanes". So a tag tells who made an access and when,
 * and whether that is ordered before the present is a matter of comparing numbers:
 *
 *     earlier blocks | earlier intervals | other warps | before __syncwarp | this warp now
 *     conflict         ordered             conflict      ordered             own lane only
 *
 * A cell has a tag for its last write, one for its reads, and one for its sums. Of several reads
 * one that is not ordered is kept, as any later write conflicts with that one if with any.
 *
 * Two things save most of the work. Reads of a variable that is not being written are not tagged at
 * all; if a write comes after all, the launch starts again with them tagged. And 32 cells that one
 * warp accessed lane by lane have one entry between them.
 */
#include <stdlib.h>

#include "sim/lanes/lanes.h"

enum { LINE_BITS = 5, SEVERAL_LANES = SIM_WARP_SIZE, IS_SPELLED_OUT = 1 };

Watch *watch_for(Lanes *engine, Region *region) {
    region->watch = allocate(1, sizeof(Watch));
    *region->watch = (Watch){.region = region, .cell_bits = NO_CELLS};
    PUSH(engine->watches, region->watch);
    return region->watch;
}

void watch_clear(Watch *watch) {
    for (PlaneKind kind = 0; kind < PLANE_COUNT; kind++) {
        free(watch->planes[kind].tags);
        free(watch->planes[kind].lines);
    }
    free(watch->atomics);
    free(watch->is_saved);
    *watch = (Watch){watch->region, watch->tracks_reads, watch->cell_bits, .read_in = 0};
}

void watches_clear(Lanes *engine, bool for_good) {
    for (uint32_t i = 0; i < engine->sim->run.exec.shared_layout.count; i++)
        watch_clear(&engine->shared_watches[i]);
    for (uint32_t i = 0; i < engine->watches.count; i++) {
        Watch *watch = engine->watches.items[i];
        watch_clear(watch);
        if (!for_good) continue;
        watch->region->watch = NULL;
        free(watch);
    }
    engine->spelled_lines.count = 0;
}

/** The bounds of the table above, ready for comparing. */
typedef struct {
    uint32_t block, earlier_span, warp, warp_span, now;
} Present;

HOT Present present_for(const Lanes *engine, const Watch *watch) {
    // Shared memory is the block's own, so what earlier blocks did there is gone.
    const uint32_t block = watch->region->is_shared ? 0 : engine->block_tag;
    return (Present){block, engine->interval_tag - block, engine->warp_tag,
                     engine->tag - engine->warp_tag, engine->tag};
}

HOT bool is_ordered_tag(Present present, uint32_t tag, uint32_t lane) {
    return (tag == 0) | (tag - present.block < present.earlier_span) |
           (tag - present.warp < present.warp_span) | (tag == present.now + lane);
}

static uint64_t cell_count(const Watch *watch) {
    return ((watch->region->size - 1) >> watch->cell_bits) + 1;
}

uint64_t line_count(const Watch *watch) {
    return (cell_count(watch) >> LINE_BITS) + 1;
}

uint32_t tagged_cells(const Lanes *engine, const Plane *plane, uint64_t line) {
    const uint32_t entry = plane->lines ? plane->lines[line] : 0;
    if (!(entry & IS_SPELLED_OUT)) return entry ? ALL_LANES : 0;
    uint32_t cells = 0;
    for (uint32_t i = 0; i < SIM_WARP_SIZE; i++)
        cells |= (uint32_t)(engine->spelled_lines.items[entry >> 1].of[i] != 0) << i;
    return cells;
}

HOT uint32_t tag_at(const Lanes *engine, const Plane *plane, uint32_t cell) {
    if (plane->tags) return plane->tags[cell];
    const uint32_t line = plane->lines[cell >> LINE_BITS];
    if (line & IS_SPELLED_OUT)
        return engine->spelled_lines.items[line >> 1].of[cell % SIM_WARP_SIZE];
    return line ? line + cell % SIM_WARP_SIZE : 0;
}

static void spell_out(Lanes *engine, uint32_t *line) {
    NarrowRow tags;
    EVERY_LANE tags.of[lane] = *line ? *line + lane : 0;
    *line = engine->spelled_lines.count << 1 | IS_SPELLED_OUT;
    PUSH(engine->spelled_lines, tags);
}

HOT uint32_t *tag_place(Lanes *engine, const Plane *plane, uint32_t cell) {
    if (plane->tags) return &plane->tags[cell];
    uint32_t *line = &plane->lines[cell >> LINE_BITS];
    if (RARELY(!(*line & IS_SPELLED_OUT))) spell_out(engine, line);
    return &engine->spelled_lines.items[*line >> 1].of[cell % SIM_WARP_SIZE];
}

static bool is_in_use(const Plane *plane) {
    return plane->tags || plane->lines;
}

/** False, with nothing done, unless each plane has one entry for the whole sweep, and that is
 * ordered. */
HOT bool tag_line(const Sweep *sweep, PlaneKind kind, Present present) {
    const Watch *watch = sweep->watch;
    const uint32_t cell = sweep->offsets.of[0] >> watch->cell_bits;
    if (!sweep->is_run || watch->region->is_shared || sweep->size != 1U << watch->cell_bits ||
        cell % SIM_WARP_SIZE)
        return false;
    uint32_t tag = present.now;
    for (const Plane *plane = watch->planes; plane < watch->planes + PLANE_COUNT; plane++) {
        const uint32_t line = plane->lines ? plane->lines[cell >> LINE_BITS] : 0;
        if (line & IS_SPELLED_OUT) return false;
        if (is_ordered_tag(present, line, 0)) continue;
        // An earlier read that is not ordered is the one to keep.
        if (plane != &watch->planes[kind] || kind != PLANE_READS) return false;
        tag = line;
    }
    watch->planes[kind].lines[cell >> LINE_BITS] = tag;
    return true;
}

HOT bool follows_plane(const Lanes *engine, const Plane *plane, const NarrowRow *cells,
                       uint32_t lanes, Present present) {
    NarrowRow tags;
    if (plane->tags)
        EVERY_LANE tags.of[lane] = plane->tags[cells->of[lane]];
    else
        for (uint32_t lane = 0; lane < SIM_WARP_SIZE; lane++)
            tags.of[lane] = tag_at(engine, plane, cells->of[lane]);
    uint32_t conflicts = 0;
    for (uint32_t lane = 0; lane < SIM_WARP_SIZE; lane++)
        conflicts |= (uint32_t)!is_ordered_tag(present, tags.of[lane], lane) << lane;
    return !(conflicts & lanes);
}

HOT bool tag_writes(Lanes *engine, Watch *watch, const NarrowRow *cells, uint32_t lanes,
                    Present present) {
    const Plane plane = watch->planes[PLANE_WRITES];
    const uint32_t block_tag = engine->block_tag;
    uint32_t fresh = 0;
    bool is_ordered = true;
    FOR_EACH_LANE (lane, lanes) {
        uint32_t *tag = tag_place(engine, &plane, cells->of[lane]);
        is_ordered &= is_ordered_tag(present, *tag, lane);
        fresh += *tag < block_tag;
        *tag = present.now + lane;
    }
    watch->cells_written += fresh;
    return is_ordered;
}

/** For reads, or sums. False if a sum of block scope meets one from another block. */
HOT bool tag_shared_use(Lanes *engine, const Plane *own, const NarrowRow *cells, uint32_t lanes,
                        Present present, bool is_narrow) {
    const Plane plane = *own;
    bool is_far = false;
    FOR_EACH_LANE (lane, lanes) {
        uint32_t *tag = tag_place(engine, &plane, cells->of[lane]);
        const uint32_t old = *tag;
        is_far |= old && old < present.block;
        *tag = is_ordered_tag(present, old, lane) ? present.now + lane
               : old >= present.now               ? present.now + SEVERAL_LANES
                                                  : old;
    }
    return !(is_narrow && is_far);
}

static LaneStop prepare_plane(Watch *watch, PlaneKind kind, uint32_t size) {
    const uint8_t bits = (uint8_t)__builtin_ctz(size);
    if (watch->cell_bits > bits) {
        const bool has_cells = watch->cell_bits != NO_CELLS;
        watch->cell_bits = bits;
        if (has_cells) return LANES_START_AGAIN;
    }
    Plane *plane = &watch->planes[kind];
    if (is_in_use(plane)) return LANES_GO_ON;
    if (watch->region->is_shared)
        plane->tags = allocate(cell_count(watch), sizeof(uint32_t));
    else
        plane->lines = allocate(line_count(watch), sizeof(uint32_t));
    return LANES_GO_ON;
}

WIDE LaneStop watch_access(Lanes *engine, const Sweep *sweep, PlaneKind kind) {
    Watch *watch = sweep->watch;
    // A barrier ends all conflicts in shared memory, and none between blocks.
    const uint32_t interval = watch->region->is_shared ? engine->interval_tag : 1;
    if (kind == PLANE_READS && watch->written_in != interval && !watch->tracks_reads) {
        watch->read_in = interval;
        return LANES_GO_ON;
    }
    watch->tracks_reads |= kind == PLANE_READS || watch->read_in == interval;
    if (watch->read_in == interval) return LANES_START_AGAIN;
    if (kind != PLANE_READS) watch->written_in = interval;
    const LaneStop stop = prepare_plane(watch, kind, sweep->size);
    const Present present = present_for(engine, watch);
    if (stop || tag_line(sweep, kind, present)) return stop;

    const bool is_narrow = kind == PLANE_SUMS && watch->sum->scope == SCOPE_BLOCK;
    const uint32_t bits = watch->cell_bits;
    bool is_ordered = true;
    for (uint32_t part = 0; part < sweep->size >> bits; part++) {
        NarrowRow cells;
        EVERY_LANE cells.of[lane] = (sweep->offsets.of[lane] >> bits) + part;
        for (PlaneKind other = 0; other < PLANE_COUNT; other++)
            if (other != kind && is_in_use(&watch->planes[other]))
                is_ordered &=
                    follows_plane(engine, &watch->planes[other], &cells, sweep->lanes, present);
        is_ordered &= kind == PLANE_WRITES
                          ? tag_writes(engine, watch, &cells, sweep->lanes, present)
                          : tag_shared_use(engine, &watch->planes[kind], &cells, sweep->lanes,
                                           present, is_narrow);
    }
    return is_ordered ? LANES_GO_ON : LANES_GIVE_UP;
}

WIDE uint32_t unwritten_lanes(const Lanes *engine, const Sweep *sweep) {
    const Watch *watch = sweep->watch;
    const uint32_t *tags = watch->planes[PLANE_WRITES].tags;
    if (!tags) return sweep->lanes;
    if (watch->cells_written == cell_count(watch)) return 0;
    const uint32_t bits = watch->cell_bits, block_tag = engine->block_tag;
    uint32_t lanes = 0;
    for (uint32_t part = 0; part < MAX(sweep->size >> bits, 1); part++)
        for (uint32_t lane = 0; lane < SIM_WARP_SIZE; lane++)
            lanes |= (uint32_t)(tags[(sweep->offsets.of[lane] >> bits) + part] < block_tag) << lane;
    return lanes & sweep->lanes;
}
