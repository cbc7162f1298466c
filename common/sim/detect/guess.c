/** @file
 * Recognises the plain read that gives a CAS loop its first guess. A stale guess only costs a
 * retry, so its race with other threads' atomics is a note. That does not hold for a thread that
 * waits for the read to change before it tries the CAS: its stale value is never put right.
 */
#include "sim/detect/race.h"
#include "sim/exec/thread.h"

/** The last guess is the value that the thread's latest CAS found; it has no site. */
enum { LATEST_CAS = MOST_GUESSES - 1 };

static void add_guess(Guess *guesses, const Access *access) {
    // It replaces the same site's guess, else takes a free place, else the oldest.
    uint32_t place = LATEST_CAS - 1;
    for (uint32_t i = 0; i < LATEST_CAS && guesses[place].site != access->site; i++)
        if (guesses[i].site == access->site || (!guesses[i].site && guesses[place].site)) place = i;
    const uint64_t address = access->region->address + access->offset;
    const Guess old = guesses[place];
    uint64_t state = 0;
    if (old.site && old.address != address) {
        old.site->detect.is_unconfirmed = true;
    } else if (old.site && old.site == access->site && old.site->strength == STRENGTH_PLAIN) {
        // Read again with no CAS between. That is waiting, unless each round has work of its own.
        state = thread_state_hash(access->thread);
        old.site->detect.is_spun_on |=
            state == old.state || !(old.site->instruction->flags & FLAG_GUESSES);
    }
    for (; place > 0; place--) guesses[place] = guesses[place - 1];
    guesses[0] = (Guess){access->site, address, access->before, state};
}

void follow_guesses(Access access, uint64_t expected) {
    Guess *guesses = access.thread->detect.guesses;
    const Instruction *instruction = access.site->instruction;
    const uint64_t address = access.region->address + access.offset;
    const bool is_cas = instruction->opcode == OP_ATOMIC && instruction->mode == ATOMIC_CAS;
    const bool retries =
        guesses[LATEST_CAS].address == address && guesses[LATEST_CAS].value == expected;

    for (uint32_t i = 0; i < LATEST_CAS; i++) {
        Guess *guess = &guesses[i];
        if (!guess->site || guess->address != address || guess->site == access.site) continue;
        if (is_cas && (guess->value == expected || retries))
            guess->site->detect.seeds_cas = true;
        else
            guess->site->detect.is_reread = true;
        guess->site = NULL;
    }
    if (is_cas)
        guesses[LATEST_CAS] = (Guess){NULL, address, access.before, 0};
    else if (!access.writes && access.site->strength != STRENGTH_ATOMIC)
        add_guess(guesses, &access);
}

void abandon_guesses(const Thread *thread) {
    for (uint32_t i = 0; i < LATEST_CAS; i++)
        if (thread->detect.guesses[i].site)
            thread->detect.guesses[i].site->detect.is_unconfirmed = true;
}

bool may_be_cas_guess(const Site *read) {
    // A loop's guess may also end the loop, as in a maximum that finds a larger value there.
    return !read->detect.is_reread && !read->detect.is_spun_on &&
           (!read->detect.is_unconfirmed || read->instruction->flags & FLAG_GUESSES);
}

bool is_cas_guess(const Site *read) {
    return read->detect.seeds_cas && may_be_cas_guess(read);
}
