/** @file
 * The advice is about the bottleneck, at the line that uses most of it. Where a launch only waits,
 * a line that wastes much comes first, since that is what will limit it at a larger size.
 */
#include "profile/advice.h"

#include "bench/results.h"

enum { SECTOR_BYTES = 32, WIDEST_LOAD = 16, FEW_WARPS = 16, LANES = 32 };

void append_duration(Text *text, double nanoseconds) {
    const bool is_short = nanoseconds < 99950, is_long = nanoseconds >= 999.5e6;
    append_figure(text, nanoseconds / (is_short ? 1e3 : is_long ? 1e9 : 1e6));
    text_append(text, is_short ? " us" : is_long ? " s" : " ms");
}

void append_bottleneck(Text *text, const Estimate *estimate) {
    static const char *const subjects[] = {"The card's memory is",
                                           "The L2 cache is",
                                           "The queue at the busiest addresses is",
                                           "The path to shared memory and the L1 cache is",
                                           "The arithmetic units are",
                                           "Starting blocks keeps the card"};
    if (estimate->has_stalled)
        text_append(text, "There is no estimate, and the counts are from running one warp after "
                          "another.");
    else if (estimate->bottleneck == RESOURCE_LAUNCH)
        text_append(text, "The kernel is over sooner than it takes to launch.");
    else if (estimate->bottleneck == RESOURCE_LATENCY)
        text_append(text, "No part of the card is near its limit: the warps wait for answers.");
    else
        text_printf(text, "%s busy for %.0f%% of that time.", subjects[estimate->bottleneck],
                    100 * estimate->busy[estimate->bottleneck]);
}

static Resource blamed_resource(const Estimate *estimate) {
    if (estimate->bottleneck < RESOURCE_BLOCKS) return estimate->bottleneck;
    return estimate->is_rough ? RESOURCE_WAVEFRONTS : RESOURCE_LATENCY;
}

double share_of_time(const LaunchProfile *launch, const LineProfile *line) {
    return line->share[blamed_resource(&launch->estimate)];
}

void append_remarks(Text *text, const LineProfile *line) {
    static const char *const forms[] = {
        [FORM_RESIZED] = "The compiler changes the width of an access here.",
        [FORM_SPLIT] = "The compiler loads only the parts that are used.",
        [FORM_ONE_LANE] = "The compiler merges a warp's atomics into one.",
        [FORM_ONE_IF_WHOLE] = "The compiler merges a whole warp's atomics into one.",
        [FORM_COUNTED_LANES] = "Lanes that add 1 to one word are counted, and do not queue.",
        [FORM_SWAP_LOOP] = "Shared memory has no such atomic, so it becomes a CAS loop."};
    const size_t start = text->length;
    if (line->busiest_address > 1)
        text_printf(text, "%s atomics on the busiest address. ",
                    grouped(line->busiest_address).digits);
    if (line->failed_cas) text_printf(text, "%s failed CAS. ", grouped(line->failed_cas).digits);
    if (line->strays)
        text_printf(text, "%s accesses are outside every buffer. ", grouped(line->strays).digits);
    for (FormKind form = 0; form < COUNT_OF(forms); form++)
        if (line->forms >> form & 1 && forms[form]) text_printf(text, "%s ", forms[form]);
    if (text->length > start) text->data[--text->length] = '\0';
}

/** The kind of access that takes most sectors, or most wavefronts. */
static AccessKind main_kind(const LineProfile *line, MemorySpace space) {
    AccessKind most = ACCESS_LOAD;
    for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
        if (line->traffic[space][kind].pieces > line->traffic[space][most].pieces) most = kind;
    return most;
}

static const Traffic *main_traffic(const LineProfile *line, MemorySpace space) {
    return &line->traffic[space][main_kind(line, space)];
}

static double each_request(const Traffic *traffic, uint64_t count) {
    return (double)count / (double)MAX(traffic->requests, 1);
}

static bool is_wasteful(const Traffic *traffic) {
    return traffic->requests && 2 * traffic->pieces > 3 * traffic->fewest;
}

static bool advise_on_retries(const LineProfile *line, Text *words) {
    const uint64_t tries = line->traffic[GLOBAL_MEMORY][ACCESS_ATOMIC].lanes;
    if (!tries || 2 * line->failed_cas < tries) return false;
    text_printf(words,
                "%s of its %s compare-and-swaps fail, because many threads want the same word and "
                "only one can win each round. Use a native atomic if there is one. If not, let one "
                "thread act for its warp, or pause after a failure.",
                grouped(line->failed_cas).digits, grouped(tries).digits);
    return true;
}

static void advise_on_contention(const LineProfile *line, Text *words) {
    if (advise_on_retries(line, words)) return;
    if (!line->traffic[GLOBAL_MEMORY][ACCESS_ATOMIC].requests) {
        text_append(words, "Many warps keep reading the same few addresses, past the L1 cache. Let "
                           "one thread of each block read for the rest.");
        return;
    }
    text_printf(words,
                "Its atomics queue at a few addresses, which serve one at a time: %s go to the "
                "busiest. Send fewer. Combine the updates of a %s first, and send only the result "
                "to global memory.",
                grouped(line->busiest_address).digits,
                line->traffic[GLOBAL_MEMORY][ACCESS_ATOMIC].lanes <=
                        2 * line->traffic[GLOBAL_MEMORY][ACCESS_ATOMIC].requests
                    ? "whole block, or of several turns of its loop,"
                    : "block in shared memory");
}

static bool advise_on_sectors(const LineProfile *line, Text *words) {
    const Traffic *traffic = main_traffic(line, GLOBAL_MEMORY);
    if (!is_wasteful(traffic)) return false;
    if (main_kind(line, GLOBAL_MEMORY) == ACCESS_ATOMIC && line->busiest_address > LANES) {
        advise_on_contention(line, words);
        return true;
    }
    text_printf(words,
                "A warp's request touches %.1f sectors where %.1f would do, so only %.0f%% of the "
                "bytes that move are used. Have neighbouring lanes take neighbouring addresses. If "
                "the addresses must be scattered, make fewer such accesses.",
                each_request(traffic, traffic->pieces), each_request(traffic, traffic->fewest),
                100.0 * (double)traffic->bytes_used / (double)(traffic->pieces * SECTOR_BYTES));
    return true;
}

static bool advise_on_banks(const LineProfile *line, Text *words) {
    const Traffic *traffic = main_traffic(line, SHARED_MEMORY);
    if (!is_wasteful(traffic)) return false;
    const bool lanes_queue =
        main_kind(line, SHARED_MEMORY) == ACCESS_ATOMIC || line->busiest_address;
    text_printf(words,
                "A warp's request to shared memory takes %.1f wavefronts where %.1f would do, "
                "because several of its lanes want the same bank. %s",
                each_request(traffic, traffic->pieces), each_request(traffic, traffic->fewest),
                lanes_queue ? "Give each lane a copy in a bank of its own, or combine the lanes' "
                              "updates first."
                            : "Pad the array's rows, or have neighbouring lanes take neighbouring "
                              "words.");
    return true;
}

static void advise_on_waiting(const LaunchProfile *launch, const LineProfile *line, Text *words) {
    const Traffic *loads = &line->traffic[GLOBAL_MEMORY][ACCESS_LOAD];
    const uint64_t width = loads->lanes ? loads->bytes_used / loads->lanes : 0;
    if (advise_on_retries(line, words)) return;
    if (launch->estimate.warps < FEW_WARPS)
        text_printf(words,
                    "Warps wait here, and few others can run meanwhile: a multiprocessor holds 64 "
                    "and has %.2g. With more threads at work, the waits would overlap.",
                    launch->estimate.warps);
    else if (line->traffic[GLOBAL_MEMORY][ACCESS_ATOMIC].requests && !loads->requests)
        text_append(words, "Warps stand idle while this atomic's result comes back. Let each trip "
                           "serve more work.");
    else if (width && width < WIDEST_LOAD)
        text_printf(words,
                    "Each thread asks for %u byte%s and then waits, so too few bytes are on their "
                    "way to keep the memory busy. Load more at once: a wider type, of up to 16 "
                    "bytes, or several loads before the first is used.",
                    (uint32_t)width, width == 1 ? "" : "s");
    else
        text_append(words, "Warps spend most of their time waiting for this line. Give them more "
                           "to ask for before they wait, or come here less often.");
}

static void advise_on_instructions(const LineProfile *line, Text *words) {
    const double lanes = (double)line->lane_instructions / (double)MAX(line->instructions, 1);
    text_printf(words, "It has %.0f%% of the arithmetic. ",
                100 * line->share[RESOURCE_INSTRUCTIONS]);
    if (lanes < LANES / 2.0)
        text_printf(words,
                    "Only %.1f of a warp's 32 lanes are active there, and the rest wait. Arrange "
                    "for the lanes of a warp to take the same way.",
                    lanes);
    else
        text_append(words, "Do less of it for each element. Division, remainders and square roots "
                           "cost most.");
}

static void advise_on_line(const LaunchProfile *launch, const LineProfile *line, Text *words) {
    const Resource resource = blamed_resource(&launch->estimate);
    // A load from global memory keeps a warp waiting far longer than a bank conflict does.
    const bool waits_for_load =
        resource == RESOURCE_LATENCY && line->traffic[GLOBAL_MEMORY][ACCESS_LOAD].requests;
    if (resource == RESOURCE_ADDRESS)
        advise_on_contention(line, words);
    else if (resource == RESOURCE_INSTRUCTIONS)
        advise_on_instructions(line, words);
    else if ((resource > RESOURCE_CACHE && !waits_for_load && advise_on_banks(line, words)) ||
             advise_on_sectors(line, words))
        return;
    else if (resource == RESOURCE_LATENCY)
        advise_on_waiting(launch, line, words);
    else
        text_append(words, resource == RESOURCE_CACHE
                               ? "The same data comes from the L2 cache again and again. Keep what "
                                 "is used more than once in shared memory or in registers."
                               : "Its accesses waste nothing, but there are many. Keep a value "
                                 "that is used again in a register, or move more bytes in each.");
}

static uint64_t excess_of(const LineProfile *line, MemorySpace space) {
    const Traffic *traffic = main_traffic(line, space);
    return is_wasteful(traffic) ? traffic->pieces - traffic->fewest : 0;
}

/** The line whose needless sectors or wavefronts are over a quarter of all; or NULL. */
static const LineProfile *find_waste(const LaunchProfile *launch) {
    uint64_t all = 0;
    for (MemorySpace space = 0; space < MEMORY_SPACE_COUNT; space++)
        for (AccessKind kind = 0; kind < ACCESS_KIND_COUNT; kind++)
            all += launch->traffic[space][kind].pieces;
    const LineProfile *worst = NULL;
    uint64_t most = all / 4;
    for (const LineProfile *line = launch->lines; line < launch->lines + launch->line_count;
         line++) {
        const uint64_t excess = excess_of(line, GLOBAL_MEMORY) + excess_of(line, SHARED_MEMORY);
        if (excess <= most) continue;
        most = excess;
        worst = line;
    }
    return worst;
}

static const LineProfile *busiest_line(const LaunchProfile *launch) {
    const LineProfile *busiest = NULL;
    for (const LineProfile *line = launch->lines; line < launch->lines + launch->line_count; line++)
        if (share_of_time(launch, line) > (busiest ? share_of_time(launch, busiest) : 0))
            busiest = line;
    return busiest;
}

Advice advise(const LaunchProfile *launch) {
    const Resource bottleneck = launch->estimate.bottleneck;
    const LineProfile *busiest = busiest_line(launch), *wasteful = find_waste(launch);
    Advice advice = {0};
    Text *words = &advice.words;
    if (launch->estimate.has_stalled) {
        text_append(words, "It may hang. When all its warps ran at once, as on a card, they kept "
                           "waiting and none went on. `./lab check` and `./lab run` look for the "
                           "cause.");
    } else if (bottleneck == RESOURCE_LAUNCH && wasteful) {
        advice.line = wasteful;
        if (excess_of(wasteful, SHARED_MEMORY) < excess_of(wasteful, GLOBAL_MEMORY))
            advise_on_sectors(wasteful, words);
        else
            advise_on_banks(wasteful, words);
        text_append(words, " It will show in the time at a larger size.");
    } else if (bottleneck == RESOURCE_LAUNCH || !busiest) {
        text_append(words, "Nothing stands out at this size. Give a launch more work, or make "
                           "fewer launches.");
    } else if (bottleneck == RESOURCE_BLOCKS) {
        text_append(words, "Each block has less to do than it takes to start one. Use larger "
                           "blocks, or give each thread several elements.");
    } else if (bottleneck == RESOURCE_MEMORY &&
               !is_wasteful(main_traffic(busiest, GLOBAL_MEMORY))) {
        text_append(words, "Nothing, unless the kernel can move fewer bytes: it runs at about the "
                           "speed of the card's memory.");
    } else {
        advise_on_line(launch, advice.line = busiest, words);
    }
    return advice;
}
