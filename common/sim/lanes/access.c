/** @file
 * A warp's loads, stores and atomics. The lanes that reach one variable are checked together, shown
 * to its watch, and counted, and only then is memory touched.
 */
#include "sim/count/lines.h"
#include "sim/detect/taint.h"
#include "sim/exec/arithmetic.h"
#include "sim/exec/memory.h"
#include "sim/lanes/crew.h"

enum { MOST_IDLE_LOOKS = 1 << 11 };

HOT Region *find_region(const Lanes *engine, Site *site, uint64_t address, uint32_t size) {
    const Sim *sim = engine->sim;
    if (space_of(address) == SPACE_SHARED) {
        const uint32_t number = ptx_shared_number(address);
        const uint32_t index =
            number < sim->module->shared_count ? sim->run.exec.shared_index[number] : 0;
        return index && region_holds(&engine->shared[index - 1], address, size)
                   ? &engine->shared[index - 1]
                   : NULL;
    }
    if (!is_live_at(site->region, address, size)) site->region = nearest_region(sim, address);
    return is_live_at(site->region, address, size) && site->region->size <= INT32_MAX ? site->region
                                                                                      : NULL;
}

/** Takes those of the `lanes` whose addresses lie in the region. False if one is misaligned. */
HOT bool find_offsets(Sweep *sweep, const Region *region, const Row *addresses, uint32_t lanes) {
    const uint64_t base = region->address, last = region->size - sweep->size;
    const uint32_t first = (uint32_t)(addresses->of[__builtin_ctz(lanes)] - base),
                   size = sweep->size;
    uint64_t beyond = 0;
    EVERY_LANE {
        const uint64_t offset = addresses->of[lane] - base;
        beyond |= offset | (last - offset);
        sweep->offsets.of[lane] = (uint32_t)offset;
    }
    if (RARELY(beyond >> 63 || lanes != ALL_LANES)) {
        uint64_t outside = 0;
        for (uint64_t lane = 0; lane < SIM_WARP_SIZE; lane++) {
            const uint64_t offset = addresses->of[lane] - base;
            outside |= (offset | (last - offset)) >> 63 << lane;
        }
        lanes &= ~(uint32_t)outside;
        EVERY_LANE sweep->offsets.of[lane] = lanes >> lane & 1 ? sweep->offsets.of[lane] : first;
    }
    uint32_t low_bits = (uint32_t)base, out_of_step = 0;
    EVERY_LANE {
        low_bits |= sweep->offsets.of[lane];
        out_of_step |= sweep->offsets.of[lane] ^ (first + lane * size);
    }
    sweep->lanes = lanes;
    sweep->is_run = !out_of_step;
    return low_bits % size == 0;
}

HOT void count_lane_accesses(LaneWarp *warp, uint32_t counter, uint32_t lanes) {
    if (lanes == warp->lanes) {
        warp->shared_accesses[counter]++;
        return;
    }
    warp->uneven |= 1U << counter;
    EVERY_LANE warp->accesses[counter].of[lane] += lanes >> lane & 1;
}

HOT void count_sweep(const Team *team, const Sweep *sweep, const Site *site) {
    Sim *sim = team->engine->sim;
    Region *region = sweep->watch->region;
    if (RARELY(!region->is_shared && !region->counter)) begin_tally(sim, region);
    count_lane_accesses(team->warp, region->counter, sweep->lanes);
    if (region->counter > COUNTER_GLOBAL)
        count_lane_accesses(team->warp, COUNTER_GLOBAL, sweep->lanes);
    count_in_tally(sim, region->tally, site, site->instruction->opcode,
                   (uint32_t)__builtin_popcount(sweep->lanes));
    if (site->strength == STRENGTH_ATOMIC)
        count_order(sim, site->context, site->instruction,
                    (uint32_t)__builtin_popcount(sweep->lanes));
    if (region->is_shared) return;
    uint32_t low = UINT32_MAX, high = 0;
    EVERY_LANE {
        low = MIN(low, sweep->offsets.of[lane]);
        high = MAX(high, sweep->offsets.of[lane]);
    }
    const Opcode opcode = site->instruction->opcode;
    const Reach old = region->reach[opcode != OP_LOAD];
    const bool is_new_ground = low < old.begin || high + sweep->size > old.end;
    if (is_new_ground) renew_block_limit(team->engine);
    // An atomic whose result is used may be a wait for a block that has yet to run.
    const bool only_writes = opcode == OP_STORE || instruction_is_blind(site->instruction);
    if (only_writes || is_new_ground) note_lane_progress(team->engine);
    extend_reach(region, opcode, low, high + sweep->size);
}

HOT void load_row(const uint8_t *bytes, const Sweep *sweep, uint32_t size, Row *row) {
    const uint8_t *run = bytes + sweep->offsets.of[0];
    if (sweep->is_run && size == sweep->size)
        EVERY_LANE row->of[lane] = load_bytes(run + (size_t)lane * size, size);
    else
        EVERY_LANE row->of[lane] = load_bytes(bytes + sweep->offsets.of[lane], size);
}

HOT void load_piece(const uint8_t *bytes, const Sweep *sweep, Row *row) {
    switch (sweep->size) {
    case 1: load_row(bytes, sweep, 1, row); break;
    case 2: load_row(bytes, sweep, 2, row); break;
    case 4: load_row(bytes, sweep, 4, row); break;
    default: load_row(bytes, sweep, 8, row); break;
    }
}

HOT void store_row(uint8_t *bytes, const Sweep *sweep, uint32_t size, const Row *row) {
    uint8_t *run = bytes + sweep->offsets.of[0];
    if (sweep->is_run && size == sweep->size)
        EVERY_LANE store_bytes(run + (size_t)lane * size, row->of[lane], size);
    else
        FOR_EACH_LANE (lane, sweep->lanes)
            store_bytes(bytes + sweep->offsets.of[lane], row->of[lane], size);
}

HOT void store_piece(uint8_t *bytes, const Sweep *sweep, const Row *row) {
    switch (sweep->size) {
    case 1: store_row(bytes, sweep, 1, row); break;
    case 2: store_row(bytes, sweep, 2, row); break;
    case 4: store_row(bytes, sweep, 4, row); break;
    default: store_row(bytes, sweep, 8, row); break;
    }
}

HOT uint32_t undefined_lanes(const Lanes *engine, const Sweep *sweep) {
    Region *region = sweep->watch->region;
    if (engine->crowd_warps) return 0;
    if (region->is_shared) return unwritten_lanes(engine, sweep);
    uint64_t lanes = 0;
    for (uint32_t at = 0; region->undefined && at < sweep->size; at += sizeof(uint64_t)) {
        Row taints;
        load_piece(region->undefined + at, sweep, &taints);
        for (uint64_t lane = 0; lane < SIM_WARP_SIZE; lane++)
            lanes |= (uint64_t)(taints.of[lane] != 0) << lane;
    }
    lanes &= sweep->lanes;
    if (RARELY(lanes && region->is_host_visible))
        FOR_EACH_LANE (lane, (uint32_t)lanes)
            if (!is_still_undefined((Access){
                    .region = region, .offset = sweep->offsets.of[lane], .size = sweep->size}))
                lanes ^= UINT64_C(1) << lane;
    return (uint32_t)lanes;
}

HOT void run_lane_load(const Team *team, const Instruction *i, const Sweep *sweep) {
    const uint8_t *bytes = sweep->watch->region->bytes;
    const uint32_t unset = undefined_lanes(team->engine, sweep);
    Row scratch;
    if (RARELY(i->flags & FLAG_VECTOR)) {
        for (uint32_t at = 0; at < sweep->size; at += sizeof(uint64_t)) {
            load_piece(bytes + at, sweep, &scratch);
            put_local(team, team->frame->base + (uint32_t)i->vector + at, MIN(sweep->size, 8),
                      &scratch, unset);
        }
        return;
    }
    Row *row = row_for(team, i->d, &scratch);
    load_piece(bytes, sweep, row);
    const uint64_t sign = UINT64_C(1) << (8 * sweep->size - 1) % 64;
    if (type_is_signed(i->type)) EVERY_LANE row->of[lane] = (row->of[lane] ^ sign) - sign;
    put_row(team, i->d, row, unset);
}

static void keep_page(Lanes *engine, Watch *watch, uint32_t page) {
    if (engine->crew) {
        crew_save_page(engine->crew, watch->region, page);
        watch->is_saved[page] = true;
        return;
    }
    save_page(engine, watch, page);
    count_saved_pages(engine);
}

HOT void prepare_writing(Lanes *engine, const Sweep *sweep, const Site *site) {
    Watch *watch = sweep->watch;
    Region *region = watch->region;
    if (region->is_shared) return;
    watch->writer = site;
    if (RARELY(region->is_lent && !engine->crew)) region_own(engine->sim, region);
    const uint8_t *is_saved = saved_flags(watch);
    FOR_EACH_LANE (lane, sweep->is_run ? 0x80000001 : sweep->lanes) {
        const uint32_t page = sweep->offsets.of[lane] >> UNDO_PAGE_BITS;
        if (RARELY(!is_saved[page])) keep_page(engine, watch, page);
    }
}

HOT LaneStop run_lane_store(const Team *team, const Instruction *i, const Sweep *sweep) {
    static const Row defined;
    const Region *region = sweep->watch->region;
    for (uint32_t at = 0; at < sweep->size; at += sizeof(uint64_t)) {
        Row scratch;
        const bool is_vector = i->flags & FLAG_VECTOR;
        const uint32_t unset =
            is_vector ? get_local(team->warp, team->frame->base + (uint32_t)i->vector + at,
                                  MIN(sweep->size, 8), &scratch)
                      : team->frame->unset[i->b];
        if (unset & sweep->lanes) return LANES_GIVE_UP;
        store_piece(region->bytes + at, sweep, is_vector ? &scratch : &team->frame->rows[i->b]);
        if (region->undefined) store_piece(region->undefined + at, sweep, &defined);
    }
    return LANES_GO_ON;
}

HOT void count_hottest(const Sweep *sweep) {
    Watch *watch = sweep->watch;
    if (RARELY(!watch->atomics)) watch->atomics = allocate(round_up(watch->region->size, 4), 1);
    uint32_t *counts = watch->atomics, hottest = 0;
    FOR_EACH_LANE (lane, sweep->lanes) {
        const uint32_t count = ++counts[sweep->offsets.of[lane] / 4];
        hottest = MAX(hottest, count);
    }
    Tally *tally = watch->region->tally;
    tally->hottest_address = MAX(tally->hottest_address, hottest);
}

HOT LaneStop run_lane_atomic(const Team *team, Site *site, const Sweep *sweep) {
    const Instruction *i = site->instruction;
    const LaneFrame *frame = team->frame;
    const Region *region = sweep->watch->region;
    const uint64_t *operands = frame->rows[i->b].of;
    if ((frame->unset[i->b] | frame->unset[i->c]) & sweep->lanes) return LANES_GIVE_UP;
    count_hottest(sweep);
    uint8_t *bytes = region->bytes;
    if (instruction_commutes(i) && i->mode == ATOMIC_ADD && sweep->size == 4) {
        FOR_EACH_LANE (lane, sweep->lanes) {
            uint8_t *cell = bytes + sweep->offsets.of[lane];
            store_bytes(cell, load_bytes(cell, 4) + operands[lane], 4);
        }
        return LANES_GO_ON;
    }
    Row found = {{0}};
    uint32_t failures = 0;
    bool changes = false;
    const uint64_t all = UINT64_MAX >> (64 - 8 * sweep->size);
    FOR_EACH_LANE (lane, sweep->lanes) {
        uint8_t *cell = bytes + sweep->offsets.of[lane];
        const uint64_t old = load_bytes(cell, sweep->size), operand = operands[lane] & all;
        const bool fails = i->mode == ATOMIC_CAS && old != operand;
        found.of[lane] = type_is_signed(i->type) ? type_extend(i->type, old) : old;
        failures += fails;
        if (fails) continue;
        store_bytes(cell,
                    i->mode == ATOMIC_CAS ? frame->rows[i->c].of[lane]
                                          : apply_atomic(i, region->is_shared, old, operand),
                    sweep->size);
        changes |= load_bytes(cell, sweep->size) != old;
    }
    if (failures) count_failed_cas(team->engine->sim, site, region, failures);
    if (changes && team->engine->crowd_warps) note_lane_progress(team->engine);
    if (i->d != SLOT_ZERO) put_row(team, i->d, &found, 0);
    return LANES_GO_ON;
}

/** Whether it commutes with the variable's other sums. Any other atomic counts as a plain write. */
HOT bool is_sum(const Team *team, const Instruction *i, const Sweep *sweep) {
    Watch *watch = sweep->watch;
    if (!instruction_commutes(i) || watch->region->needs_order) return false;
    const uint64_t *operands = team->frame->rows[i->b].of;
    if (!watch->sum) {
        watch->sum = i;
        watch->sum_operand = operands[__builtin_ctz(sweep->lanes)];
    }
    bool is_alike = sums_are_alike(watch, i, watch->sum_operand);
    if (i->mode == ATOMIC_INC || i->mode == ATOMIC_DEC)
        FOR_EACH_LANE (lane, sweep->lanes) is_alike &= operands[lane] == watch->sum_operand;
    return is_alike;
}

/** Whether the interpreter would find a fault in it, or count something that is not counted here.
 */
HOT bool is_doubtful(const Sim *sim, const Site *site, const Sweep *sweep) {
    const Instruction *i = site->instruction;
    const Watch *watch = sweep->watch;
    const Region *region = watch->region;
    if (region->is_system_shared && (i->opcode != OP_ATOMIC || i->scope != SCOPE_SYSTEM))
        return true;
    // There a lane that seems to poll falls behind its warp, and so makes requests of its own.
    const bool may_poll = i->opcode == OP_ATOMIC
                              ? !instruction_is_blind(i)
                              : i->opcode == OP_LOAD && i->mode != STRENGTH_PLAIN;
    if (may_poll && sim->options.counts_traffic) return true;
    // It may be a wait for the host, which only the interpreter lets run.
    if (i->opcode == OP_LOAD && site->strength != STRENGTH_PLAIN && region->is_host_visible)
        return true;
    if (i->opcode == OP_LOAD) return site->is_cached && watch->written_in;
    return watch->is_cached ||
           (i->opcode == OP_ATOMIC &&
            (sweep->size < 4 || instruction_is_vector_element(i) || sim->options.heat));
}

HOT LaneStop prove_sweep(const Team *team, const Instruction *i, const Sweep *sweep,
                         const Site *site) {
    if (is_doubtful(team->engine->sim, site, sweep)) return LANES_GIVE_UP;
    const PlaneKind kind = i->opcode == OP_LOAD     ? PLANE_READS
                           : is_sum(team, i, sweep) ? PLANE_SUMS
                                                    : PLANE_WRITES;
    // An atomic must be seen to find a value before it is seen to write one.
    if (i->opcode == OP_ATOMIC && undefined_lanes(team->engine, sweep)) return LANES_GIVE_UP;
    return watch_access(team->engine, sweep, kind);
}

HOT LaneStop run_sweep(const Team *team, const Instruction *i, const Sweep *sweep, Site *site) {
    Lanes *engine = team->engine;
    const Region *region = sweep->watch->region;
    if (i->opcode != OP_LOAD &&
        (region->is_read_only || space_of(region->address) == SPACE_CONSTANT))
        return LANES_GIVE_UP;
    const LaneStop stop = engine->crowd_warps ? LANES_GO_ON : prove_sweep(team, i, sweep, site);
    if (stop) return stop;
    // Outside a crowd no other warp runs meanwhile, so a wait for one would never end.
    if (site->strength != STRENGTH_PLAIN && i->d > SLOT_DISCARD &&
        ++engine->idle_looks > MOST_IDLE_LOOKS * (engine->crowd_warps + 1))
        return LANES_GIVE_UP;
    count_sweep(team, sweep, site);
    if (i->opcode == OP_LOAD) {
        sweep->watch->is_cached |= site->is_cached;
        run_lane_load(team, i, sweep);
        return LANES_GO_ON;
    }
    prepare_writing(team->engine, sweep, site);
    if (i->opcode == OP_STORE) return run_lane_store(team, i, sweep);
    Crew *crew = sweep->watch->region->is_shared ? NULL : team->engine->crew;
    if (crew) pthread_mutex_lock(&crew->lock);
    const LaneStop end = run_lane_atomic(team, site, sweep);
    if (crew) pthread_mutex_unlock(&crew->lock);
    return end;
}

static void count_request(const Team *team, Site *site, const Region *region,
                          const Row *addresses) {
    Lanes *engine = team->engine;
    Pace *pace = &team->warp->pace;
    const Instruction *i = site->instruction;
    const double answered = count_warp_access(
        engine->sim, &(WarpAccess){site, region, team->lanes, addresses->of, engine->block_number,
                                   pace->multiprocessor, pace->now});
    if (!engine->crowd_warps) return;
    pace_answer(team, i, answered);
    if (site->strength == STRENGTH_PLAIN || i->d <= SLOT_DISCARD) return;
    FOR_EACH_LANE (lane, team->lanes)
        pace->seen = hash_combine(pace->seen, team->frame->rows[i->d].of[lane]) | 1;
}

static void make_part(Team *part, const Team *team, uint32_t lanes) {
    *part = (Team){team->engine, team->warp, team->frame, lanes, false, {{0}}};
    EVERY_LANE part->mask.of[lane] = -(uint64_t)(lanes >> lane & 1);
}

/** A lane that is outside every variable reads zeros, and writes nothing. */
static void forgive_stray(const Team *team, Site *site, uint32_t lane) {
    static const Row zeros;
    const Instruction *i = site->instruction;
    Team part;
    make_part(&part, team, 1U << lane);
    site_cost(team->engine->sim, site)->line.strays++;
    if (i->d != SLOT_ZERO) put_row(&part, i->d, &zeros, 0);
    for (uint32_t at = 0; i->opcode == OP_LOAD && i->flags & FLAG_VECTOR && at < i->size; at += 8)
        put_local(&part, team->frame->base + (uint32_t)i->vector + at, MIN(i->size, 8), &zeros, 0);
}

WIDE LaneStop lanes_access(const Team *team, const Instruction *i) {
    const LaneFrame *frame = team->frame;
    const uint64_t *bases = frame->rows[i->a].of, offset = (uint64_t)i->offset;
    if (frame->unset[i->a] & team->lanes) return LANES_GIVE_UP;
    Row addresses;
    if (i->space == SPACE_SHARED)
        EVERY_LANE addresses.of[lane] = WINDOW_SHARED + ((bases[lane] + offset) & UINT32_MAX);
    else
        EVERY_LANE addresses.of[lane] = bases[lane] + offset;
    if (space_of(addresses.of[__builtin_ctz(team->lanes)]) == SPACE_LOCAL)
        return access_locals(team, i, &addresses);

    Site *site = &frame->context->sites[i->site];
    const Region *first_region = NULL;
    Team part;
    for (uint32_t left = team->lanes; left;) {
        Region *region =
            find_region(team->engine, site, addresses.of[__builtin_ctz(left)], i->size);
        if (RARELY(!region && team->engine->sim->options.sample_scale)) {
            forgive_stray(team, site, (uint32_t)__builtin_ctz(left));
            left &= left - 1;
            continue;
        }
        if (!first_region) first_region = region;
        Sweep sweep;
        sweep.size = i->size;
        if (!region || !find_offsets(&sweep, region, &addresses, left)) return LANES_GIVE_UP;
        sweep.watch = region->watch ? region->watch : watch_for(team->engine, region);
        const bool is_part = sweep.lanes != team->lanes;
        if (RARELY(is_part)) make_part(&part, team, sweep.lanes);
        const LaneStop stop = run_sweep(is_part ? &part : team, i, &sweep, site);
        if (stop) return stop;
        left &= ~sweep.lanes;
    }
    if (team->engine->sim->options.counts_traffic && first_region)
        count_request(team, site, first_region, &addresses);
    return LANES_GO_ON;
}
