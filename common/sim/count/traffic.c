/** @file
 * The rules by which a card turns a warp's addresses into sectors and wavefronts. They are held to
 * Nsight Compute's answers in tests/profile.
 *
 * Global memory moves sectors of 32 bytes. Shared memory has 32 banks, each of which gives one word
 * in a wavefront. It takes 128 bytes' worth of lanes at a time: the whole warp for words, half of
 * it for 8 bytes, and a quarter for 16. Lanes that load or store one word share it, but atomics
 * queue.
 */
#include "sim/count/traffic.h"

enum { WORD = 4, WAVEFRONT_BYTES = BANK_COUNT * WORD, SWAP_WAVEFRONTS = 2 };

static uint32_t count_of(uint32_t bits) {
    return (uint32_t)__builtin_popcount(bits);
}

/** Lanes mostly go through memory in order, so the search is from the end, and often not needed. */
HOT Sector *sector_numbered(WarpRequest *request, uint64_t number, uint64_t *highest) {
    for (uint32_t i = request->sector_count; i-- && number <= *highest;)
        if (request->sectors[i].number == number) return &request->sectors[i];
    *highest = MAX(*highest, number);
    Sector *sector = &request->sectors[request->sector_count++];
    *sector = (Sector){number, 0, 1};
    return sector;
}

/** Which of the L1 cache's four sets of tags has the line: each bit of it is the parity of some of
 * the address's. */
static uint32_t tag_bank(uint64_t address) {
    enum { LOW_BITS = 0x3D5A80, HIGH_BITS = 0x2AED00 };
    return (uint32_t)(__builtin_parityll(address & LOW_BITS) |
                      __builtin_parityll(address & HIGH_BITS) << 1);
}

/** Atomics are served a line at a time, from that of the first lane that is left. A lane must wait
 * while an earlier one seems to want its word, and only the tag bank and the place in the line are
 * compared. So lanes on one word need a visit each, and now and then lanes on two do as well. */
static void count_visits(WarpRequest *request, const uint8_t *sector_of) {
    uint32_t on_word[SECTORS_PER_LINE][LINE_BYTES / WORD] = {{0}}, rivals[SIM_WARP_SIZE], any = 0;
    FOR_EACH_LANE (lane, request->lanes) {
        const uint64_t address = request->addresses[lane] + request->to_card;
        uint32_t *earlier = &on_word[tag_bank(address)][address % LINE_BYTES / WORD];
        any |= rivals[lane] = *earlier;
        *earlier |= 1U << lane;
    }
    if (!any) return;
    for (uint32_t i = 0; i < request->sector_count; i++) request->sectors[i].visits = 0;
    for (uint32_t left = request->lanes, served = 0; left; left &= ~served) {
        const uint64_t line = request->addresses[__builtin_ctz(left)] / LINE_BYTES;
        uint32_t visited = served = 0;
        FOR_EACH_LANE (lane, left) {
            if (rivals[lane] & left || request->addresses[lane] / LINE_BYTES != line) continue;
            served |= 1U << lane;
            request->sectors[sector_of[lane]].visits += ~visited >> sector_of[lane] & 1;
            visited |= 1U << sector_of[lane];
        }
    }
}

void find_sectors(WarpRequest *request) {
    uint8_t sector_of[SIM_WARP_SIZE];
    const bool is_atomic = request->kind == ACCESS_ATOMIC;
    uint64_t highest = 0;
    request->sector_count = request->pieces = request->bytes_used = 0;
    FOR_EACH_LANE (lane, request->lanes) {
        const uint64_t address = request->addresses[lane];
        Sector *sector = sector_numbered(request, address / SECTOR_BYTES, &highest);
        sector->bytes |= ((1U << request->size) - 1) << address % SECTOR_BYTES;
        sector_of[lane] = (uint8_t)(sector - request->sectors);
    }
    if (is_atomic) count_visits(request, sector_of);
    for (uint32_t i = 0; i < request->sector_count; i++) {
        request->pieces += request->sectors[i].visits;
        request->bytes_used += count_of(request->sectors[i].bytes);
    }
    if (is_atomic) request->bytes_used = count_of(request->lanes) * request->size;
    request->fewest = (request->bytes_used + SECTOR_BYTES - 1) / SECTOR_BYTES;
}

HOT uint32_t bank_of(uint64_t address) {
    return (uint32_t)address / WORD % BANK_COUNT;
}

/** The most words in one bank. Wider accesses are aligned, so their first words tell. */
static uint32_t deepest_bank(const uint64_t *addresses, uint32_t lanes, bool shares_words) {
    uint8_t depths[BANK_COUNT] = {0};
    uint32_t words[BANK_COUNT][SIM_WARP_SIZE], deepest = 0;
    FOR_EACH_LANE (lane, lanes) {
        const uint32_t word = (uint32_t)addresses[lane] / WORD, bank = word % BANK_COUNT;
        uint32_t place = shares_words ? 0 : depths[bank];
        while (place < depths[bank] && words[bank][place] != word) place++;
        if (place < depths[bank]) continue;
        words[bank][depths[bank]++] = word;
        deepest = MAX(deepest, place + 1);
    }
    return deepest;
}

static bool are_paired(const uint64_t *addresses, uint32_t lanes, uint32_t distance) {
    FOR_EACH_LANE (lane, lanes)
        if (lanes >> (lane ^ distance) & 1 && addresses[lane] != addresses[lane ^ distance])
            return false;
    return true;
}

/** How many lanes are served together. Twice as many can load if they want the same two by two. */
static uint32_t group_size(const WarpRequest *request, uint32_t lanes, bool loads) {
    const uint32_t size = WAVEFRONT_BYTES / MAX(request->size, WORD);
    return size < SIM_WARP_SIZE && loads &&
                   (are_paired(request->addresses, lanes, 1) ||
                    are_paired(request->addresses, lanes, 2))
               ? 2 * size
               : size;
}

static uint32_t group_at(uint32_t first, uint32_t size) {
    return UINT32_MAX >> (SIM_WARP_SIZE - size) << first;
}

static void add_wavefronts(const WarpRequest *request, uint32_t lanes, AccessKind kind,
                           uint32_t *wavefronts, uint32_t *fewest) {
    const uint32_t size = group_size(request, lanes, kind == ACCESS_LOAD);
    const bool shares_words = kind != ACCESS_ATOMIC || request->form == FORM_COUNTED_LANES;
    for (uint32_t first = 0; first < SIM_WARP_SIZE; first += size) {
        const uint32_t group = lanes & group_at(first, size);
        *wavefronts += deepest_bank(request->addresses, group, shares_words);
        *fewest += group != 0;
    }
}

static bool is_among(const uint64_t *addresses, uint32_t lanes, uint64_t address) {
    FOR_EACH_LANE (lane, lanes)
        if (addresses[lane] == address) return true;
    return false;
}

/** One lap: the first lane in each bank tries, and wins unless an earlier group took its word. */
static uint32_t swap_once(WarpRequest *request, uint32_t lanes) {
    const uint32_t size = group_size(request, lanes, false);
    uint32_t winners = 0;
    for (uint32_t first = 0; first < SIM_WARP_SIZE; first += size) {
        const uint32_t earlier_winners = winners;
        uint32_t banks = 0;
        FOR_EACH_LANE (lane, lanes & group_at(first, size)) {
            const uint32_t bank = 1U << bank_of(request->addresses[lane]);
            const bool wins = !(banks & bank);
            banks |= bank;
            if (wins && !is_among(request->addresses, earlier_winners, request->addresses[lane]))
                winners |= 1U << lane;
        }
        request->pieces += banks ? SWAP_WAVEFRONTS : 0;
    }
    return lanes & ~winners;
}

static void run_swap_loop(WarpRequest *request) {
    for (uint32_t lanes = request->lanes; lanes; request->loop_laps++) {
        uint32_t fewest = 0;
        add_wavefronts(request, lanes, ACCESS_LOAD, &request->loop_loads, &fewest);
        lanes = swap_once(request, lanes);
        request->loop_failures += count_of(lanes);
        if (request->loop_laps) continue;
        request->fewest = request->pieces;
        request->loop_load_fewest = fewest;
    }
}

void find_wavefronts(WarpRequest *request) {
    request->pieces = request->fewest = 0;
    request->bytes_used = count_of(request->lanes) * request->size;
    if (request->form == FORM_SWAP_LOOP) {
        run_swap_loop(request);
        return;
    }
    add_wavefronts(request, request->lanes, request->kind, &request->pieces, &request->fewest);
    if (request->kind != ACCESS_ATOMIC || request->instruction->mode != ATOMIC_CAS) return;
    request->pieces *= SWAP_WAVEFRONTS;
    request->fewest *= SWAP_WAVEFRONTS;
}
