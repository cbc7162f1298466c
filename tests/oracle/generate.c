/** @file
 * A kernel is a few episodes: handovers through a flag, critical sections, barriers, and stray
 * accesses. Each part of an episode is right most of the time, so that traces lie close to the line
 * between ordered and racing, on both sides of it.
 */
#include "generate.h"

#include "base/memory.h"

/** Those who act. Either part may be EVERY. */
typedef struct {
    uint32_t block;
    uint32_t thread;
} Actor;

#define EVERY UINT32_MAX

typedef struct {
    Random *random;
    Generated *kernel;
    uint32_t next_value;
    uint32_t next_label;
} Writer;

enum { GLOBAL_LOCK = VARIABLE_COUNT };

static bool one_in(Writer *writer, uint32_t count) {
    return random_below(writer->random, count) == 0;
}

#define PICK(writer, ...)                                                                          \
    ((const char *[]){                                                                             \
        __VA_ARGS__}[random_below((writer)->random, COUNT_OF(((const char *[]){__VA_ARGS__})))])

/** A few threads from each end of the block, so that some share a warp and some do not. */
static uint32_t any_thread(Writer *writer) {
    const uint32_t near = random_below(writer->random, MIN(writer->kernel->threads, 3));
    return one_in(writer, 3) ? writer->kernel->threads - 1 - near : near;
}

static Actor any_actor(Writer *writer) {
    return (Actor){random_below(writer->random, writer->kernel->blocks), any_thread(writer)};
}

static Actor any_group(Writer *writer) {
    Actor actor = any_actor(writer);
    if (one_in(writer, 3)) actor.block = EVERY;
    if (one_in(writer, 3)) actor.thread = EVERY;
    return actor;
}

/** Sets `%go` in the actor's threads. */
static Text *act(Writer *writer, Actor actor) {
    Text *ptx = &writer->kernel->ptx;
    text_append(ptx, "mov.pred %go, 1;\n");
    if (actor.block != EVERY)
        text_printf(ptx, "setp.eq.and.u32 %%go, %%block, %u, %%go;\n", actor.block);
    if (actor.thread != EVERY)
        text_printf(ptx, "setp.eq.and.u32 %%go, %%thread, %u, %%go;\n", actor.thread);
    return ptx;
}

static const char *any_scope(Writer *writer) {
    return PICK(writer, "gpu", "gpu", "gpu", "gpu", "sys", "cta");
}

static void write_plain(Writer *writer, Actor actor, uint32_t variable, bool stores) {
    const uint32_t size = one_in(writer, 4) ? 1U << random_below(writer->random, 4) : 4;
    const uint32_t offset = one_in(writer, 4) ? random_below(writer->random, 8 / size) * size : 0;
    const char *kind = one_in(writer, 10) ? ".volatile" : "";
    if (stores)
        text_printf(act(writer, actor), "@%%go st%s.u%u [v%u+%u], %u;\n", kind, 8 * size, variable,
                    offset, ++writer->next_value);
    else
        text_printf(act(writer, actor), "@%%go ld%s.u%u %%x, [v%u+%u];\n", kind, 8 * size, variable,
                    offset);
}

static void write_fence(Writer *writer, Actor actor) {
    text_printf(act(writer, actor), "@%%go fence.%s.%s;\n", PICK(writer, "sc", "sc", "acq_rel"),
                any_scope(writer));
}

static void write_atomic(Writer *writer, Actor actor, uint32_t variable, const char *order) {
    const char *const operation = PICK(writer, "add.u", "exch.b", "cas.b");
    text_printf(act(writer, actor), "@%%go atom.%s.%s.%s%u %%x, [v%u], %s%u;\n", order,
                any_scope(writer), operation, one_in(writer, 16) ? 64 : 32, variable,
                *operation == 'c' ? "0, " : "", ++writer->next_value);
}

static void write_reduction(Writer *writer, Actor actor, uint32_t variable, const char *order) {
    text_printf(act(writer, actor), "@%%go red.%s.%s.add.u32 [v%u], 1;\n", order, any_scope(writer),
                variable);
}

/** One round of a loop that changes a byte by a CAS on its word. */
static void write_word_loop(Writer *writer, Actor actor, uint32_t variable) {
    const char *scope = any_scope(writer);
    text_printf(act(writer, actor),
                "@%%go ld.relaxed.%s.u32 %%old, [v%u]; xor.b32 %%y, %%old, %u;\n"
                "@%%go atom.relaxed.%s.cas.b32 %%y, [v%u], %%old, %%y;\n",
                scope, variable, 0x80U << 8 * random_below(writer->random, 4), scope, variable);
}

static void write_signal(Writer *writer, Actor actor, uint32_t flag, bool releases) {
    const char *order = releases ? "release" : "relaxed";
    if (one_in(writer, 2))
        (one_in(writer, 4) ? write_reduction : write_atomic)(writer, actor, flag, order);
    else if (!releases && one_in(writer, 6))
        text_printf(act(writer, actor), "@%%go st.volatile.u32 [v%u], %u;\n", flag,
                    ++writer->next_value);
    else
        text_printf(act(writer, actor), "@%%go st.%s.%s.u32 [v%u], %u;\n", order, any_scope(writer),
                    flag, ++writer->next_value);
}

static void write_look(Writer *writer, Actor actor, uint32_t flag, bool acquires) {
    const char *order = acquires ? "acquire" : "relaxed";
    if (one_in(writer, 2))
        (!acquires && one_in(writer, 6) ? write_reduction : write_atomic)(writer, actor, flag,
                                                                          order);
    else if (!acquires && one_in(writer, 6))
        text_printf(act(writer, actor), "@%%go ld.volatile.u32 %%x, [v%u];\n", flag);
    else
        text_printf(act(writer, actor), "@%%go ld.%s.%s.u32 %%x, [v%u];\n", order,
                    any_scope(writer), flag);
}

/** A barrier, or a `__syncwarp` of some of the first three lanes. */
static void write_meeting(Writer *writer, uint32_t block) {
    Text *ptx = act(writer, (Actor){block, EVERY});
    if (one_in(writer, 2)) {
        text_append(ptx, "@%go bar.sync 0;\n");
        return;
    }
    const uint32_t mask = 7 & ~(1U << random_below(writer->random, 4));
    text_printf(ptx,
                "and.b32 %%y, %%lane, %u; setp.ne.and.u32 %%go, %%y, 0, %%go;\n"
                "@%%go bar.warp.sync %u;\n",
                mask, mask);
}

/** Now and then, another thread of the block carries on after a meeting. */
static Actor pass_on(Writer *writer, Actor actor) {
    if (!one_in(writer, 5)) return actor;
    if (!one_in(writer, 8)) write_meeting(writer, actor.block);
    return (Actor){actor.block, any_thread(writer)};
}

static uint32_t any_variable(Writer *writer) {
    return random_below(writer->random, VARIABLE_COUNT);
}

static void write_handover(Writer *writer) {
    const uint32_t data = any_variable(writer);
    Actor actor = any_actor(writer);
    write_plain(writer, actor, data, !one_in(writer, 4));
    for (uint32_t hops = 1 + one_in(writer, 3); hops; hops--) {
        const uint32_t flag =
            one_in(writer, 4) ? any_variable(writer) : (data + hops) % FIRST_SHARED_VARIABLE;
        const bool by_release = one_in(writer, 3);
        actor = pass_on(writer, actor);
        if (!by_release && !one_in(writer, 8)) write_fence(writer, actor);
        actor = pass_on(writer, actor);
        write_signal(writer, actor, flag, by_release);
        if (one_in(writer, 4))
            write_signal(writer, one_in(writer, 2) ? actor : any_group(writer), flag, false);
        if (one_in(writer, 3)) write_meeting(writer, EVERY);

        const bool by_acquire = one_in(writer, 3);
        actor = any_actor(writer);
        if (one_in(writer, 4)) write_look(writer, actor, flag, false);
        write_look(writer, actor, flag, by_acquire);
        actor = pass_on(writer, actor);
        if (!by_acquire && !one_in(writer, 8)) write_fence(writer, actor);
        if (one_in(writer, 5)) write_plain(writer, actor, flag, one_in(writer, 2));
    }
    write_plain(writer, pass_on(writer, actor), data, one_in(writer, 2));
}

static void write_critical_section(Writer *writer) {
    Actor actors = any_group(writer);
    if (actors.thread == EVERY && writer->kernel->threads > 4) actors.thread = 0;
    if (actors.thread != EVERY) actors.block = EVERY;
    const uint32_t label = writer->next_label++;
    text_printf(act(writer, actors),
                "@!%%go bra done%u;\nspin%u: atom.%s.%s.cas.b32 %%y, [v%u], 0, 1;\n"
                "setp.ne.u32 %%go, %%y, 0; @%%go bra spin%u;\n",
                label, label, PICK(writer, "relaxed", "acquire"), any_scope(writer), GLOBAL_LOCK,
                label);
    if (!one_in(writer, 6)) write_fence(writer, actors);
    const uint32_t data = any_variable(writer);
    write_plain(writer, actors, data, false);
    write_plain(writer, actors, data, true);
    if (!one_in(writer, 6)) write_fence(writer, actors);
    Text *ptx = &writer->kernel->ptx;
    const char *order = PICK(writer, "relaxed", "release");
    if (one_in(writer, 2))
        text_printf(ptx, "st.%s.%s.u32 [v%u], 0;\n", order, any_scope(writer), GLOBAL_LOCK);
    else
        text_printf(ptx, "atom.%s.%s.exch.b32 %%y, [v%u], 0;\n", order, any_scope(writer),
                    GLOBAL_LOCK);
    text_printf(ptx, "done%u:\n", label);
}

/** Many readers, or many atomics, then perhaps a meeting, then one more access. */
static void write_crowd(Writer *writer) {
    const uint32_t variable = any_variable(writer);
    Actor crowd = any_group(writer);
    const bool is_atomic = one_in(writer, 2);
    for (uint32_t count = 1 + random_below(writer->random, 3); count; count--) {
        if (is_atomic)
            (one_in(writer, 2) ? write_signal : write_look)(writer, crowd, variable, false);
        else
            write_plain(writer, crowd, variable, false);
        crowd.thread = any_group(writer).thread;
    }
    if (one_in(writer, 6)) text_append(act(writer, any_actor(writer)), "@%go exit;\n");
    if (!one_in(writer, 4)) write_meeting(writer, EVERY);
    Actor last = any_actor(writer);
    if (crowd.block != EVERY && !one_in(writer, 4)) last.block = crowd.block;
    if (one_in(writer, 4))
        write_atomic(writer, last, variable, "relaxed");
    else
        write_plain(writer, last, variable, !one_in(writer, 4));
}

/** Word loops among plain accesses to parts of the word. */
static void write_neighbours(Writer *writer) {
    const uint32_t variable = any_variable(writer);
    for (uint32_t count = 2 + random_below(writer->random, 3); count; count--) {
        const uint32_t size = 1 + one_in(writer, 2);
        const uint32_t offset = random_below(writer->random, 4 / size) * size;
        if (one_in(writer, 2))
            write_word_loop(writer, any_actor(writer), variable);
        else if (one_in(writer, 2))
            text_printf(act(writer, any_actor(writer)), "@%%go ld.u%u %%x, [v%u+%u];\n", 8 * size,
                        variable, offset);
        else
            text_printf(act(writer, any_actor(writer)), "@%%go st.u%u [v%u+%u], %u;\n", 8 * size,
                        variable, offset, ++writer->next_value);
    }
}

Generated generate_kernel(Random *random) {
    static const uint32_t thread_counts[] = {1, 2, 3, 4, 34};
    Generated kernel = {.blocks = 1 + random_below(random, 3)};
    kernel.threads = thread_counts[random_below(random, COUNT_OF(thread_counts))];
    Writer writer = {random, &kernel, 1, 0};
    text_append(&kernel.ptx, ".version 7.0\n.target sm_75\n.address_size 64\n");
    for (uint32_t i = 0; i <= GLOBAL_LOCK; i++)
        text_printf(&kernel.ptx, ".%s .align 8 .b8 v%u[8];\n",
                    i >= FIRST_SHARED_VARIABLE && i != GLOBAL_LOCK ? "shared" : "global", i);
    text_append(&kernel.ptx,
                ".visible .entry k() {\n.reg .pred %go; .reg .b64 %x;\n"
                ".reg .b32 %y, %old, %block, %thread, %lane;\nmov.u32 %block, %ctaid.x;\n"
                "mov.u32 %thread, %tid.x; mov.u32 %lane, %lanemask_eq;\n");
    for (uint32_t episodes = 1 + random_below(random, 4); episodes; episodes--) {
        switch (random_below(random, 7)) {
        case 0: write_critical_section(&writer); break;
        case 1:
        case 2: write_crowd(&writer); break;
        case 3: write_neighbours(&writer); break;
        default: write_handover(&writer); break;
        }
        if (one_in(&writer, 2)) write_meeting(&writer, EVERY);
    }
    text_append(&kernel.ptx, "ret;\n}\n");
    return kernel;
}
