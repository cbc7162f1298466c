/** @file
 * A weak outcome is a cycle of accesses that no interleaving has, so each test is built round one.
 *
 * The threads stand in a ring. Each has one or two accesses, and its last is to the cell of the
 * next thread's first, at least one of the two being a write. Message passing is the ring `write x,
 * write y | read y, read x`. Each read and write then gets a form, an order and a scope at random,
 * and fences, dependencies, barriers and stray accesses go in between.
 *
 * In a handover, every thread but the first goes on only if it reads what the one before wrote, and
 * the cell that closes the ring is plain. Those give the plain accesses that do not race.
 */
#include "generate.h"

#include "base/random.h"

enum { MOST_ACCESSES = 9, NEVER_WRITTEN = 1000 };

/** A thread's place in the ring. */
typedef struct {
    uint32_t count;
    uint32_t cells[2];
    bool writes[2];
} Seat;

typedef struct {
    Random random;
    Litmus test;
    Seat seats[LITMUS_THREADS];
    bool is_handover;
    bool has_barrier;
    bool has_narrow_scopes;
    bool has_plain_accesses;
    bool repeats_values;
    uint32_t update_percent; ///< Of accesses that are read-modify-writes.
    uint32_t order_percent;  ///< Of threads that order their accesses.
    uint32_t strays_left;
    uint32_t last_value;
    uint32_t signal; ///< What the latest thread wrote last.
} Generator;

static uint32_t below(Generator *generator, uint32_t bound) {
    return random_below(&generator->random, bound);
}

static bool chance(Generator *generator, uint32_t percent) {
    return below(generator, 100) < percent;
}

static bool is_one_block(const Litmus *test) {
    return test->block_of[test->thread_count - 1] == 0;
}

static Scope any_scope(Generator *generator, bool may_be_narrow) {
    if ((is_one_block(&generator->test) || may_be_narrow) && chance(generator, 30))
        return SCOPE_BLOCK;
    return chance(generator, 75) ? SCOPE_DEVICE : SCOPE_SYSTEM;
}

static uint32_t new_value(Generator *generator) {
    return generator->repeats_values ? below(generator, 2) : ++generator->last_value;
}

static void choose_update(Generator *generator, Act *act, bool writes) {
    static const ActKind kinds[] = {ACT_EXCH, ACT_EXCH, ACT_ADD, ACT_RED, ACT_CAS};
    if (!writes && chance(generator, 75)) {
        act->kind = chance(generator, 75) ? ACT_ADD : ACT_CAS;
        act->expected = NEVER_WRITTEN;
        return;
    }
    act->kind = kinds[below(generator, COUNT_OF(kinds))];
    if (!writes && act->kind == ACT_RED && chance(generator, 50)) act->kind = ACT_ADD;
    act->expected = chance(generator, 60) ? 0 : below(generator, generator->last_value + 2);
    act->operand = new_value(generator);
    // Sums then differ from the values that are stored.
    if ((act->kind == ACT_ADD || act->kind == ACT_RED) && !generator->repeats_values)
        act->operand = 8U << act->operand;
}

static Act any_access(Generator *generator, uint32_t thread, uint32_t cell, bool writes,
                      bool is_plain) {
    Act act = {.kind = writes ? ACT_STORE : ACT_LOAD, .thread = thread, .cell = cell};
    is_plain |= generator->has_plain_accesses && chance(generator, 30);
    if (!is_plain) act.scope = any_scope(generator, generator->has_narrow_scopes);
    if (!is_plain && chance(generator, generator->update_percent))
        choose_update(generator, &act, writes);
    else if (writes)
        act.operand = new_value(generator);
    act.is_kept = act_has_result(&act) && chance(generator, writes ? 35 : 95);
    return act;
}

/** Gives an access as much of this order as its kind can take. */
static void strengthen(Act *act, uint32_t order) {
    if (act->scope == SCOPE_NONE) return;
    if (act_has_result(act)) act->order |= order & ORDER_ACQUIRE;
    if (act_writes(act)) act->order |= order & ORDER_RELEASE;
}

static void add_fence(Generator *generator, uint32_t thread, Guard guard) {
    const uint32_t order = chance(generator, 50) ? ORDER_SEQUENTIAL : ORDER_ACQUIRE | ORDER_RELEASE;
    const Scope scope = any_scope(generator, chance(generator, 35));
    litmus_add(&generator->test,
               (Act){ACT_FENCE, thread, .scope = scope, .order = order, .guard = guard});
}

static void perhaps_add_stray(Generator *generator, uint32_t thread) {
    if (!generator->strays_left || !chance(generator, 20)) return;
    generator->strays_left--;
    // A handover's plain cell is 0, and a stray there would nearly always race.
    const uint32_t first = generator->is_handover;
    const uint32_t cell = first + below(generator, generator->test.cell_count - first);
    Act act = any_access(generator, thread, cell, chance(generator, 50), false);
    if (chance(generator, 40)) strengthen(&act, below(generator, 4));
    litmus_add(&generator->test, act);
}

static void add_dependency(Generator *generator, uint32_t first, Act *second) {
    Act *source = &generator->test.acts[first];
    if (!act_has_result(source) || !chance(generator, generator->is_handover ? 95 : 15)) return;
    source->is_kept = true;
    if (generator->is_handover || chance(generator, 50)) {
        second->guard = (Guard){GUARD_EQUAL, first, generator->signal};
    } else if (act_writes(second) && chance(generator, 50)) {
        second->has_addend = true;
        second->addend = first;
    } else {
        second->guard = (Guard){chance(generator, 50) ? GUARD_EQUAL : GUARD_DIFFERENT, first, 0};
    }
}

static void add_second_access(Generator *generator, uint32_t thread, uint32_t first,
                              bool meets_between) {
    Litmus *test = &generator->test;
    const Seat *seat = &generator->seats[thread];
    Act second = any_access(generator, thread, seat->cells[1], seat->writes[1],
                            generator->is_handover && thread == test->thread_count - 1);
    if (thread > 0 || !generator->is_handover) add_dependency(generator, first, &second);
    const bool is_ordered = chance(generator, generator->order_percent);
    const bool by_fence = chance(generator, 60);
    const bool meets_first = chance(generator, 50);
    if (meets_between && meets_first) litmus_add(test, (Act){ACT_BARRIER, .thread = thread});
    if (is_ordered && by_fence) {
        add_fence(generator, thread, chance(generator, 50) ? second.guard : (Guard){0});
    } else if (is_ordered) {
        strengthen(&test->acts[first], chance(generator, 80) ? ORDER_ACQUIRE : below(generator, 4));
        strengthen(&second, chance(generator, 80) ? ORDER_RELEASE : below(generator, 4));
    }
    if (meets_between && !meets_first) litmus_add(test, (Act){ACT_BARRIER, .thread = thread});
    perhaps_add_stray(generator, thread);
    litmus_add(test, second);
}

static void add_thread(Generator *generator, uint32_t thread) {
    enum { BEFORE, BETWEEN, AFTER, NOWHERE };
    Litmus *test = &generator->test;
    const Seat *seat = &generator->seats[thread];
    const Act barrier = {ACT_BARRIER, .thread = thread};
    uint32_t meeting = generator->has_barrier ? below(generator, NOWHERE) : NOWHERE;
    if (meeting == BETWEEN && seat->count == 1) meeting = AFTER;

    perhaps_add_stray(generator, thread);
    if (meeting == BEFORE) litmus_add(test, barrier);
    const uint32_t first =
        litmus_add(test, any_access(generator, thread, seat->cells[0], seat->writes[0],
                                    generator->is_handover && thread == 0));
    if (seat->count == 2) {
        perhaps_add_stray(generator, thread);
        add_second_access(generator, thread, first, meeting == BETWEEN);
    }
    generator->signal = test->acts[test->act_count - 1].operand;
    if (meeting == AFTER) litmus_add(test, barrier);
    perhaps_add_stray(generator, thread);
}

static void choose_cells(Generator *generator) {
    const uint32_t count = generator->test.thread_count;
    const uint32_t cell_count = generator->test.cell_count;
    uint32_t cell = 0;
    for (uint32_t thread = 0; thread < count; thread++) {
        Seat *seat = &generator->seats[thread];
        const bool is_inner = thread > 0 && thread < count - 1;
        seat->count = is_inner && chance(generator, generator->is_handover ? 15 : 45) ? 1 : 2;
        seat->cells[0] = cell;
        if (thread == count - 1)
            cell = 0;
        else if (seat->count == 2 && (thread == 0 || chance(generator, 85)))
            cell = cell % (cell_count - 1) + 1;
        seat->cells[1] = cell;
    }
}

static void choose_directions(Generator *generator) {
    const uint32_t count = generator->test.thread_count;
    for (uint32_t thread = 0; thread < count; thread++) {
        Seat *seat = &generator->seats[thread];
        Seat *next = &generator->seats[(thread + 1) % count];
        const bool is_signal = generator->is_handover && thread < count - 1;
        if (seat->count == 2) seat->writes[1] = is_signal || chance(generator, 55);
        next->writes[0] = !seat->writes[seat->count - 1] || (!is_signal && chance(generator, 45));
        if (is_signal && next->count == 1) next->writes[0] = true;
    }
}

static void place_threads(Generator *generator) {
    Litmus *test = &generator->test;
    const uint32_t layout = below(generator, 10);
    const uint32_t block_size = layout < 2 ? LITMUS_THREADS : layout < 5 ? 2 : 1;
    const uint32_t gap = block_size == 2 && test->thread_count == 3 ? below(generator, 2) : 0;
    for (uint32_t thread = 0; thread < test->thread_count; thread++)
        test->block_of[thread] = (thread + gap) / block_size;
    for (uint32_t cell = 0; cell < test->cell_count; cell++)
        test->is_shared[cell] = is_one_block(test) && chance(generator, 30);
    generator->has_barrier = block_size > 1 && chance(generator, 25);
}

Litmus generate_litmus(uint64_t seed) {
    static const uint32_t update_percents[] = {0, 25, 50, 100};
    Generator state = {.random = {hash_combine(seed, 0)}};
    Generator *generator = &state;
    state.test.thread_count = 2 + below(generator, 3);
    state.test.cell_count = state.test.thread_count > 2 && chance(generator, 50) ? 3 : 2;
    state.is_handover = chance(generator, 20);
    state.has_narrow_scopes = chance(generator, 15);
    state.has_plain_accesses = chance(generator, 12);
    state.repeats_values = chance(generator, 10);
    state.update_percent = update_percents[below(generator, COUNT_OF(update_percents))];
    state.order_percent = state.is_handover || chance(generator, 40) ? 92 : 45;
    state.strays_left = MOST_ACCESSES - 2 * state.test.thread_count;
    if (chance(generator, 40)) state.strays_left = 0;
    place_threads(generator);
    choose_cells(generator);
    choose_directions(generator);
    for (uint32_t thread = 0; thread < state.test.thread_count; thread++)
        add_thread(generator, thread);
    return state.test;
}
