/** @file
 * Puts a function's blocks in the order in which a warp's lanes come together on a card.
 *
 * Both engines run the lanes that are earliest in the code, so lanes that part at a branch meet
 * again only if every way on lies before the place where the ways join. nvcc does not keep to that:
 * it moves rare ways to the end, and may put a loop's last block first. So the blocks are sorted.
 * Each comes after all that lead to it, a loop's blocks stay together, and otherwise nvcc's order
 * stands. A loop with several ways back gets one, at its end, where its lanes wait for each other.
 *
 * Lanes that leave a loop by different ways wait for each other only where those ways join, or if
 * they never do, on the way that nvcc put last. What lies before that counts as part of the loop.
 */
#include <assert.h>
#include <stdlib.h>

#include "ptx/passes.h"

#define NO_BLOCK UINT32_MAX
enum { MOST_EXITS = 31 };

typedef struct {
    uint32_t begin, end;
    uint32_t next[2];          ///< Where it falls through, and where it jumps; or NO_BLOCK.
    VECTOR(uint32_t) earlier;  ///< The blocks that lead to it.
    uint32_t entered, left;    ///< When a depth-first walk came to it, and went back from it.
    uint32_t loop;             ///< The first block of the innermost other loop that holds it.
    uint32_t ways_back;        ///< If it is the first of a loop.
    uint32_t awaited;          ///< Ways to it from blocks that have no place yet, but ways back.
    uint32_t place, lap_place; ///< In the new code: its own, and that of its loop's one way back.
    uint32_t exits;            ///< A bit for each way out of some loop that leads to it.
    bool has_lap;              ///< Its loop needs that one way back.
    bool is_placed;
} CodeBlock;

typedef struct {
    const PtxFunction *function;
    VECTOR(CodeBlock) blocks;
    VECTOR(uint32_t) finished; ///< In the order in which the walk left them: inner loops first.
    VECTOR(uint32_t) ready;
    VECTOR(Instruction) code; ///< Until the end, a jump's target is a block,
    VECTOR(uint32_t) locations;
    VECTOR(uint32_t) laps; ///< or for these jumps the way back of a block's loop.
} BlockOrder;

static bool goes_no_further(Opcode opcode) {
    return opcode == OP_JUMP || opcode == OP_RETURN || opcode == OP_EXIT;
}

static void find_blocks(BlockOrder *layout) {
    const Instruction *code = layout->function->code.items;
    const uint32_t count = layout->function->code.count;
    bool *is_target = find_jump_targets(layout->function);
    uint32_t *block_at = allocate(count, sizeof(uint32_t));
    for (uint32_t i = 0; i < count; i++) {
        if (!i || is_target[i] || opcode_is_jump(code[i - 1].opcode) ||
            goes_no_further(code[i - 1].opcode))
            PUSH(layout->blocks, (CodeBlock){.begin = i, .loop = NO_BLOCK});
        LAST(layout->blocks).end = i + 1;
        block_at[i] = layout->blocks.count - 1;
    }
    for (uint32_t i = 0; i < layout->blocks.count; i++) {
        CodeBlock *block = &layout->blocks.items[i];
        const Instruction *last = &code[block->end - 1];
        block->next[0] = goes_no_further(last->opcode) || block->end == count ? NO_BLOCK : i + 1;
        block->next[1] = opcode_is_jump(last->opcode) ? block_at[last->target] : NO_BLOCK;
    }
    free(block_at);
    free(is_target);
}

static void walk_blocks(BlockOrder *layout) {
    CodeBlock *blocks = layout->blocks.items;
    assert(blocks && "a function has at least its closing return");
    uint8_t *ways_tried = allocate(layout->blocks.count, 1);
    VECTOR(uint32_t) path = {0};
    uint32_t clock = blocks->entered = 1;
    PUSH(path, 0);
    while (path.count) {
        const uint32_t at = LAST(path);
        if (ways_tried[at] == COUNT_OF(blocks->next)) {
            blocks[at].left = ++clock;
            PUSH(layout->finished, path.items[--path.count]);
            continue;
        }
        const uint32_t next = blocks[at].next[ways_tried[at]++];
        if (next == NO_BLOCK) continue;
        PUSH(blocks[next].earlier, at);
        if (blocks[next].entered && !blocks[next].left)
            blocks[next].ways_back++;
        else
            blocks[next].awaited++;
        if (blocks[next].entered) continue;
        blocks[next].entered = ++clock;
        PUSH(path, next);
    }
    free(path.items);
    free(ways_tried);
}

static bool was_reached_through(const CodeBlock *block, const CodeBlock *first) {
    return first->entered <= block->entered && block->left <= first->left;
}

/** The loop is what leads back to its first block. An inner loop joins it by its own first. */
static void find_loop(BlockOrder *layout, uint32_t first) {
    CodeBlock *blocks = layout->blocks.items;
    VECTOR(uint32_t) found = {0};
    PUSH(found, first);
    while (found.count) {
        const CodeBlock *block = &blocks[found.items[--found.count]];
        for (uint32_t i = 0; i < block->earlier.count; i++) {
            uint32_t other = block->earlier.items[i];
            while (blocks[other].loop != NO_BLOCK) other = blocks[other].loop;
            if (other == first || !was_reached_through(&blocks[other], &blocks[first])) continue;
            blocks[other].loop = first;
            PUSH(found, other);
        }
    }
    free(found.items);
}

static bool is_in_loop(const BlockOrder *layout, uint32_t block, uint32_t loop) {
    while (block != loop && block != NO_BLOCK) block = layout->blocks.items[block].loop;
    return block == loop;
}

static bool only_returns(const BlockOrder *layout, uint32_t block) {
    const Opcode first = layout->function->code.items[layout->blocks.items[block].begin].opcode;
    return first == OP_RETURN || first == OP_EXIT;
}

/** Sets the blocks' `exits`. Gives the number of ways out, and the bit of the one that nvcc put
 * last. */
static uint32_t follow_exits(BlockOrder *layout, uint32_t first, uint32_t *last) {
    CodeBlock *blocks = layout->blocks.items;
    uint32_t count = 0, last_block = 0;
    for (uint32_t i = 0; i < layout->blocks.count; i++) blocks[i].exits = 0;
    for (uint32_t i = layout->finished.count; i--;) {
        const CodeBlock *block = &blocks[layout->finished.items[i]];
        const bool is_inside = is_in_loop(layout, layout->finished.items[i], first);
        for (size_t way = 0; way < COUNT_OF(block->next); way++) {
            const uint32_t next = block->next[way];
            if (next == NO_BLOCK || blocks[next].left >= block->left ||
                is_in_loop(layout, next, first) || only_returns(layout, next))
                continue;
            const uint32_t own = is_inside ? 1U << MIN(count, MOST_EXITS - 1) : 0;
            blocks[next].exits |= own | block->exits;
            count += is_inside;
            if (!is_inside || next < last_block) continue;
            last_block = next;
            *last = own;
        }
    }
    return MIN(count, MOST_EXITS);
}

static void take_in_exits(BlockOrder *layout, uint32_t first) {
    CodeBlock *blocks = layout->blocks.items;
    uint32_t last = 0;
    const uint32_t count = follow_exits(layout, first, &last), all = (1U << count) - 1;
    bool do_join = false;
    for (uint32_t i = 0; i < layout->blocks.count; i++) do_join |= blocks[i].exits == all;
    blocks[first].has_lap = blocks[first].ways_back > 1;
    for (CodeBlock *block = blocks; count > 1 && block < blocks + layout->blocks.count; block++) {
        if (!block->exits || (do_join ? block->exits == all : block->exits & last) ||
            block->loop != blocks[first].loop || block->ways_back)
            continue;
        block->loop = first;
        blocks[first].has_lap = true;
    }
}

static void add_jump(BlockOrder *layout, Instruction jump, uint32_t from, uint32_t to) {
    const CodeBlock *target = &layout->blocks.items[to];
    if (target->is_placed && target->has_lap) PUSH(layout->laps, layout->code.count);
    jump.target = to;
    PUSH(layout->code, jump);
    PUSH(layout->locations, layout->function->locations.items[layout->blocks.items[from].end - 1]);
}

/** It ends in a jump to the block that it fell through to. Most of those are dropped again. */
static void place_block(BlockOrder *layout, uint32_t number) {
    CodeBlock *block = &layout->blocks.items[number];
    const Instruction *code = layout->function->code.items;
    block->is_placed = true;
    block->place = layout->code.count;
    for (uint32_t i = block->begin; i < block->end && !opcode_is_jump(code[i].opcode); i++) {
        PUSH(layout->code, code[i]);
        PUSH(layout->locations, layout->function->locations.items[i]);
    }
    for (uint32_t way = COUNT_OF(block->next); way--;) {
        const uint32_t next = block->next[way];
        if (next == NO_BLOCK) continue;
        add_jump(layout, way ? code[block->end - 1] : (Instruction){.opcode = OP_JUMP}, number,
                 next);
        CodeBlock *target = &layout->blocks.items[next];
        if (!target->is_placed && --target->awaited == 0) PUSH(layout->ready, next);
    }
}

/** The first in nvcc's order of those in the loop that may come next; or NO_BLOCK. */
static uint32_t take_ready(BlockOrder *layout, uint32_t loop) {
    uint32_t *best = NULL;
    for (uint32_t i = 0; i < layout->ready.count; i++) {
        uint32_t *block = &layout->ready.items[i];
        if ((!best || *block < *best) && is_in_loop(layout, *block, loop)) best = block;
    }
    if (!best) return NO_BLOCK;
    const uint32_t taken = *best;
    *best = layout->ready.items[--layout->ready.count];
    return taken;
}

static void place_blocks(BlockOrder *layout) {
    CodeBlock *blocks = layout->blocks.items;
    VECTOR(uint32_t) open_loops = {0};
    PUSH(open_loops, NO_BLOCK);
    PUSH(layout->ready, 0);
    while (open_loops.count) {
        const uint32_t loop = LAST(open_loops), block = take_ready(layout, loop);
        if (block != NO_BLOCK) {
            place_block(layout, block);
            if (blocks[block].ways_back) PUSH(open_loops, block);
            continue;
        }
        open_loops.count--;
        if (loop == NO_BLOCK || !blocks[loop].has_lap) continue;
        blocks[loop].lap_place = layout->code.count;
        PUSH(layout->code, (Instruction){.opcode = OP_JUMP, .target = loop});
        PUSH(layout->locations, layout->function->locations.items[blocks[loop].begin]);
    }
    free(open_loops.items);
}

static void adopt_layout(BlockOrder *layout, PtxFunction *function) {
    function->code.count = function->locations.count = 0;
    for (uint32_t i = 0, lap = 0; i < layout->code.count; i++) {
        Instruction instruction = layout->code.items[i];
        const bool is_lap = lap < layout->laps.count && layout->laps.items[lap] == i;
        lap += is_lap;
        if (opcode_is_jump(instruction.opcode)) {
            const CodeBlock *target = &layout->blocks.items[instruction.target];
            instruction.target = is_lap ? target->lap_place : target->place;
        }
        PUSH(function->code, instruction);
        PUSH(function->locations, layout->locations.items[i]);
    }
    if (LAST(function->code).opcode == OP_RETURN) return;
    PUSH(function->code, (Instruction){.opcode = OP_RETURN});
    PUSH(function->locations, 0);
}

void lay_out_blocks(PtxFunction *function) {
    BlockOrder layout = {.function = function};
    find_blocks(&layout);
    walk_blocks(&layout);
    for (uint32_t i = 0; i < layout.finished.count; i++)
        if (layout.blocks.items[layout.finished.items[i]].ways_back)
            find_loop(&layout, layout.finished.items[i]);
    for (uint32_t i = 0; i < layout.finished.count; i++)
        if (layout.blocks.items[layout.finished.items[i]].ways_back)
            take_in_exits(&layout, layout.finished.items[i]);
    place_blocks(&layout);
    adopt_layout(&layout, function);
    tidy_jumps(function);
    tidy_jumps(function);
    for (uint32_t i = 0; i < layout.blocks.count; i++) free(layout.blocks.items[i].earlier.items);
    void *const owned[] = {layout.blocks.items, layout.finished.items,  layout.ready.items,
                           layout.code.items,   layout.locations.items, layout.laps.items};
    for (size_t i = 0; i < COUNT_OF(owned); i++) free(owned[i]);
}
