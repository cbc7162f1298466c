#include "shapes.h"

static const Shape message = {"pass_message", "Wx1 Wy1|Ry1 Rx0", {1, 1}};
static const Shape stores = {"buffer_stores", "Wx1 Ry0|Wy1 Rx0", {1, 1}};
static const Shape loads = {"buffer_loads", "Rx1 Wy1|Ry1 Wx1", {1, 1}};
static const Shape backwards = {"read_twice", "Wx1|Rx1 Rx0", {1}};
static const Shape relay = {"pass_on", "Wx1|Rx1 Wy1|Ry1 Rx0", {1, 1}};
static const Shape readers = {"disagree", "Wx1|Wy1|Rx1 Ry0|Ry1 Rx0", {1, 1}};
static const Shape writers = {"write_twice", "Wx1 Wy2|Wy1 Wx2", {1, 1}};

#define ALLOWED WEAK_ALLOWED, WEAK_ALLOWED
#define FORBIDDEN WEAK_FORBIDDEN, WEAK_FORBIDDEN
/** An update reads the write before it, so it can acquire what that one released. */
#define ONLY_BY_LOADS WEAK_ALLOWED, WEAK_FORBIDDEN

const ShapeRow shape_rows[] = {
    {&message, "no order", {LINK_NONE, LINK_NONE}, ALLOWED},
    {&message, "the writer's fence", {LINK_SC, LINK_NONE}, ALLOWED},
    {&message, "the reader's fence", {LINK_NONE, LINK_SC}, ALLOWED},
    {&message, "a release store", {LINK_ON_ACCESS, LINK_NONE}, ALLOWED},
    {&message, "an acquire load", {LINK_NONE, LINK_ON_ACCESS}, ALLOWED},
    {&message, "the writer's fence too narrow", {LINK_BLOCK_SC, LINK_SC}, ALLOWED},
    {&message, "the reader's fence too narrow", {LINK_ACQ_REL, LINK_BLOCK_ACQ_REL}, ALLOWED},
    {&message, "release and acquire", {LINK_ON_ACCESS, LINK_ON_ACCESS}, FORBIDDEN},
    {&message, "acq_rel fences", {LINK_ACQ_REL, LINK_ACQ_REL}, FORBIDDEN},
    {&message, "sc fences", {LINK_SC, LINK_SC}, FORBIDDEN},
    {&stores, "no order", {LINK_NONE, LINK_NONE}, ALLOWED},
    {&stores, "acq_rel fences", {LINK_ACQ_REL, LINK_ACQ_REL}, ONLY_BY_LOADS},
    {&stores, "one sc fence", {LINK_SC, LINK_NONE}, ALLOWED},
    {&stores, "an sc and an acq_rel fence", {LINK_SC, LINK_ACQ_REL}, ONLY_BY_LOADS},
    {&stores, "sc fences too narrow", {LINK_BLOCK_SC, LINK_BLOCK_SC}, ALLOWED},
    {&stores, "sc fences", {LINK_SC, LINK_SC}, FORBIDDEN},
    {&loads, "no order", {LINK_NONE, LINK_NONE}, WEAK_BY_LOAD_BUFFERING, WEAK_BY_LOAD_BUFFERING},
    {&loads, "acq_rel fences", {LINK_ACQ_REL, LINK_ACQ_REL}, FORBIDDEN},
    {&backwards, "no order", {LINK_NONE, LINK_NONE}, FORBIDDEN},
    {&relay, "no order", {LINK_NONE, LINK_NONE, LINK_NONE}, ALLOWED},
    {&relay, "no order in the middle", {LINK_NONE, LINK_NONE, LINK_SC}, ALLOWED},
    {&relay, "no order at the end", {LINK_NONE, LINK_SC, LINK_NONE}, ALLOWED},
    {&relay, "release and acquire", {LINK_NONE, LINK_ON_ACCESS, LINK_ON_ACCESS}, FORBIDDEN},
    {&relay, "acq_rel fences", {LINK_NONE, LINK_ACQ_REL, LINK_ACQ_REL}, FORBIDDEN},
    {&readers, "no order", {LINK_NONE, LINK_NONE, LINK_NONE, LINK_NONE}, ALLOWED},
    {&readers, "acquire loads", {LINK_NONE, LINK_NONE, LINK_ON_ACCESS, LINK_ON_ACCESS}, ALLOWED},
    {&readers, "acq_rel fences", {LINK_NONE, LINK_NONE, LINK_ACQ_REL, LINK_ACQ_REL}, ONLY_BY_LOADS},
    {&readers, "sc fences", {LINK_NONE, LINK_NONE, LINK_SC, LINK_SC}, FORBIDDEN},
    {&writers, "no order", {LINK_NONE, LINK_NONE}, ALLOWED},
    {&writers, "acq_rel fences", {LINK_ACQ_REL, LINK_ACQ_REL}, ONLY_BY_LOADS},
    {&writers, "sc fences", {LINK_SC, LINK_SC}, FORBIDDEN},
};

const uint32_t shape_row_count = COUNT_OF(shape_rows);

static void add_link(Litmus *test, Link link, Act *next) {
    Act *last = &test->acts[test->act_count - 1];
    if (link == LINK_ON_ACCESS) {
        if (last->is_kept) last->order = ORDER_ACQUIRE;
        if (!next->is_kept) next->order = ORDER_RELEASE;
    } else if (link != LINK_NONE) {
        const bool is_narrow = link == LINK_BLOCK_ACQ_REL || link == LINK_BLOCK_SC;
        const bool is_sc = link == LINK_SC || link == LINK_BLOCK_SC;
        litmus_add(test,
                   (Act){ACT_FENCE, next->thread, .scope = is_narrow ? SCOPE_BLOCK : SCOPE_DEVICE,
                         .order = is_sc ? ORDER_SEQUENTIAL : ORDER_ACQUIRE | ORDER_RELEASE});
    }
}

Litmus shape_litmus(const Shape *shape, const Link *links, bool by_updates, FinalState *weak) {
    Litmus test = {.thread_count = 1, .block_of = {0, 1, 2, 3}, .cell_count = 2};
    uint32_t results[LITMUS_ACTS] = {0};
    for (const char *access = shape->accesses;; access += 4) {
        const bool reads = access[0] == 'R';
        const uint32_t value = (uint32_t)(access[2] - '0');
        const ActKind kinds[2][2] = {{ACT_STORE, ACT_LOAD}, {ACT_EXCH, ACT_ADD}};
        Act act = {kinds[by_updates][reads],     test.thread_count - 1,
                   (uint32_t)(access[1] - 'x'),  SCOPE_DEVICE,
                   .operand = reads ? 0 : value, .is_kept = reads};
        if (test.act_count && access[-1] == ' ') add_link(&test, links[act.thread], &act);
        results[litmus_add(&test, act)] = value;
        test.cell_count = MAX(test.cell_count, act.cell + 1);
        if (!access[3]) break;
        test.thread_count += access[3] == '|';
    }
    *weak = final_state(&test, shape->last_values, results);
    return test;
}
