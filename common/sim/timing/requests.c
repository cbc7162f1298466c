/** @file
 * Takes a warp's request through the card's queues and caches.
 */
#include <math.h>

#include "sim/timing/card.h"

/** The L2 cache deals addresses out to pairs of its parts by the kilobyte. */
enum { LINES_PER_PART = 2, LINES_PER_PAIR = 8 };
enum { MANY_VISITORS = 3, VISITOR_NUMBERS = 1 << 12 };

/** A request on its way. */
typedef struct {
    CardModel *card;
    Multiprocessor *multiprocessor;
    const WarpRequest *request;
    double *busy;
    uint64_t block;
    double sent, answered;
} Journey;

/** The request's sectors in one line. */
typedef struct {
    uint64_t number;
    uint32_t sectors; ///< A bit for each.
    uint32_t whole;   ///< Those of which every byte is touched.
    const Sector *first, *end;
    CachedLine *cached; ///< In the L2 cache.
} LineVisit;

static double count_of(uint32_t bits) {
    return __builtin_popcount(bits);
}

static double use_wavefronts(const Journey *journey, uint32_t count) {
    journey->busy[RESOURCE_WAVEFRONTS] += count * WAVEFRONT_TIME;
    return queue_for(journey->card, &journey->multiprocessor->wavefronts, count * WAVEFRONT_TIME);
}

static double use_card(const Journey *journey, Resource resource, WorkQueue *queue, double work) {
    journey->busy[resource] += work;
    return queue_on_card(journey->card, queue, work);
}

static Journey set_out(const Sim *sim, const WarpAccess *access, const WarpRequest *request,
                       double *busy) {
    CardModel *card = sim->count.card;
    const uint64_t place = card->is_rough ? access->block : access->multiprocessor;
    return (Journey){card,          &card->multiprocessors[place % card->multiprocessor_count],
                     request,       busy,
                     access->block, access->now,
                     access->now};
}

static double *word_place(CardModel *card, const WarpAccess *access, uint32_t lane) {
    const uint64_t hash = hash_combine(access->block, access->addresses[lane] / sizeof(uint32_t));
    return &card->word_written_at[(hash >> 32) % WORD_PLACES];
}

/** A lane wins only with a lap that began after the last win on its word, by whatever warp. Until
 * then it goes round, and that slows every other lap on the multiprocessor. */
static double time_swap_loop(const Journey *journey, const WarpAccess *access) {
    const WarpRequest *request = journey->request;
    const double lap = 2 * (SHARED_LATENCY + ARITHMETIC_LATENCY);
    const double backlog = MAX(journey->multiprocessor->wavefronts.free_at - access->now, 0);
    double done = access->now + request->loop_laps * lap;
    const double alone = done;
    FOR_EACH_LANE (lane, request->lanes) {
        double *written = word_place(journey->card, access, lane);
        *written = MAX(*written, access->now) + lap;
        done = MAX(done, *written);
    }
    const uint32_t further_laps = (uint32_t)((done - alone) / (lap + backlog));
    const uint32_t each_lap = request->fewest + request->loop_load_fewest;
    return fmax(done, use_wavefronts(journey, request->pieces + request->loop_loads +
                                                  further_laps * each_lap));
}

double time_shared_request(Sim *sim, const WarpAccess *access, const WarpRequest *request,
                           double *busy) {
    const Journey journey = set_out(sim, access, request, busy);
    if (request->loop_laps && !journey.card->is_rough) return time_swap_loop(&journey, access);
    return fmax(use_wavefronts(&journey, request->pieces + request->loop_loads), access->now) +
           SHARED_LATENCY;
}

static double time_to_read(uint32_t sectors) {
    return sectors ? MAX(count_of(sectors) * SECTOR_READ_TIME, SCATTERED_READ_TIME) : 0;
}

/** Gives the time at which memory has brought what the L2 cache lacks; or 0. */
static double visit_cache(const Journey *journey, LineVisit *visit) {
    CardModel *card = journey->card;
    const AccessKind kind = journey->request->kind;
    CachedLine evicted;
    CachedLine *line = cache_find(&card->cache, visit->number, &evicted);
    if (evicted.changed) {
        const double writing = count_of(evicted.changed) * SECTOR_WRITE_TIME;
        // A sector of which only part was written must first be read.
        use_card(journey, RESOURCE_MEMORY, &card->memory,
                 MAX(writing, SCATTERED_WRITE_TIME) +
                     time_to_read((uint32_t)(evicted.changed & ~evicted.present)));
    }
    visit->cached = line;
    const uint32_t before = line->present;
    line->present = (before | (kind == ACCESS_STORE ? visit->whole : visit->sectors)) & 0xF;
    if (kind != ACCESS_LOAD) line->changed = (line->changed | visit->sectors) & 0xF;
    if (kind == ACCESS_STORE || line->present == before) return 0;
    return use_card(journey, RESOURCE_MEMORY, &card->memory,
                    time_to_read(line->present) - time_to_read(before));
}

static double time_in_part(const Journey *journey, const LineVisit *visit, uint64_t *latest) {
    const Instruction *instruction = journey->request->instruction;
    if (journey->request->kind == ACCESS_LOAD) return QUEUED_LOAD_TIME;
    const double each = QUEUED_ATOMIC_TIME;
    const double again = type_is_float(instruction->type) ? QUEUED_FLOAT_ADD_TIME : each;
    double time = 0;
    for (const Sector *sector = visit->first; sector < visit->end; sector++) {
        time += (sector->number == *latest ? again : each) + (sector->visits - 1) * again;
        *latest = sector->number;
    }
    return time;
}

static uint64_t pair_of_parts(const LineVisit *visit) {
    return (hash_combine(0, visit->number / LINES_PER_PAIR) >> 32) % (L2_PARTS / 2);
}

/** An atomic is done in one place, while what is only read is copied to the nearer half. */
static bool is_far(const Journey *journey, const LineVisit *visit) {
    const uint64_t own = (uint64_t)(journey->multiprocessor - journey->card->multiprocessors);
    return journey->request->kind == ACCESS_ATOMIC && (own + pair_of_parts(visit)) % 2;
}

static double visit_part(const Journey *journey, const LineVisit *visit) {
    CardModel *card = journey->card;
    const uint64_t part = 2 * pair_of_parts(visit) + visit->number / LINES_PER_PART % 2;
    const double work = time_in_part(journey, visit, &card->latest_sector[part]);
    // The multiprocessors that are not modelled come here too, if block after block does.
    CachedLine *line = visit->cached;
    if (line->visitor != journey->block % VISITOR_NUMBERS && line->visitors < MANY_VISITORS)
        line->visitors++;
    line->visitor = journey->block % VISITOR_NUMBERS;
    if (line->visitors < MANY_VISITORS && card->slowdown > 1)
        return queue_for(card, &card->parts[part], work);
    return use_card(journey, RESOURCE_ADDRESS, &card->parts[part], work);
}

/** Only a plain load may be answered by the multiprocessor's own cache. */
static uint32_t sectors_sent_on(const Journey *journey, const LineVisit *visit) {
    const WarpRequest *request = journey->request;
    if (request->kind != ACCESS_LOAD || (request->instruction->mode != STRENGTH_PLAIN &&
                                         request->instruction->scope != SCOPE_BLOCK))
        return visit->sectors;
    CachedLine evicted;
    CachedLine *line = cache_find(&journey->multiprocessor->cache, visit->number, &evicted);
    const uint32_t missing = visit->sectors & ~(uint32_t)line->present;
    line->present = (line->present | missing) & 0xF;
    return missing;
}

static void visit_line(Journey *journey, LineVisit *visit) {
    static const double sector_times[] = {CACHED_LOAD_TIME, CACHED_STORE_TIME, CACHED_ATOMIC_TIME};
    const WarpRequest *request = journey->request;
    visit->sectors = sectors_sent_on(journey, visit);
    double served = journey->sent, latency = L1_LATENCY;
    if (visit->sectors) {
        const double work = fmax(count_of(visit->sectors) * sector_times[request->kind],
                                 request->kind == ACCESS_STORE ? SCATTERED_STORE_TIME : 0);
        const double moved = use_card(journey, RESOURCE_CACHE, &journey->card->cache_traffic, work);
        const double fetched = visit_cache(journey, visit);
        const bool is_queued =
            request->kind == ACCESS_ATOMIC ||
            (request->kind == ACCESS_LOAD && request->instruction->mode != STRENGTH_PLAIN);
        const double taken = is_queued ? visit_part(journey, visit) : 0;
        served = MAX(MAX(served, moved), MAX(fetched, taken));
        latency = fetched > 0              ? MEMORY_LATENCY
                  : is_far(journey, visit) ? FAR_ATOMIC_LATENCY
                                           : L2_LATENCY;
    }
    journey->answered = MAX(journey->answered, served + latency);
}

static LineVisit next_line(const Sector *first, const Sector *end) {
    LineVisit visit = {first->number / SECTORS_PER_LINE, 0, 0, first, first, NULL};
    for (; visit.end < end && visit.end->number / SECTORS_PER_LINE == visit.number; visit.end++) {
        const uint32_t bit = 1U << visit.end->number % SECTORS_PER_LINE;
        visit.sectors |= bit;
        if (visit.end->bytes == UINT32_MAX) visit.whole |= bit;
    }
    return visit;
}

double time_global_request(Sim *sim, const WarpAccess *access, const WarpRequest *request,
                           double *busy) {
    Journey journey = set_out(sim, access, request, busy);
    const Sector *end = request->sectors + request->sector_count;
    uint32_t lines = 0;
    for (const Sector *sector = request->sectors; sector < end; lines++) {
        LineVisit visit = next_line(sector, end);
        visit_line(&journey, &visit);
        sector = visit.end;
    }
    // The L1 cache looks up four lines in a wavefront, and moves one line's worth of bytes.
    const uint32_t bytes = (uint32_t)__builtin_popcount(request->lanes) * request->size;
    const uint32_t wavefronts = MAX((lines + 3) / 4, (bytes + LINE_BYTES - 1) / LINE_BYTES);
    const double passed = use_wavefronts(&journey, wavefronts) + L1_LATENCY;
    return MAX(journey.answered, passed);
}
