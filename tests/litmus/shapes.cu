// The classic shapes of shapes.c, and Peterson's lock. Each block is one thread.
#include <cuda/atomic>

#include "styles.h"

using Cell = cuda::atomic_ref<unsigned, cuda::thread_scope_device>;

struct Slots {
    unsigned x, y;
    unsigned seen[4];
};

struct Style {
    Spelling spelling;
    bool spins; // A thread's first read waits for the write.
    Link link;
};

__device__ Style style_of(unsigned spelling, unsigned spins, unsigned links) {
    return {Spelling(spelling), spins != 0,
            Link((links >> (LINK_BITS * blockIdx.x)) % (1 << LINK_BITS))};
}

__device__ unsigned load(Style style, unsigned *cell) {
    if (style.spelling == SPELLING_ATOMIC_REF) return Cell(*cell).load(cuda::memory_order_relaxed);
    if (style.spelling == SPELLING_UPDATES) return atomicAdd(cell, 0);
    unsigned value;
    asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(value) : "l"(cell) : "memory");
    return value;
}

__device__ unsigned load_acquire(Style style, unsigned *cell) {
    if (style.spelling == SPELLING_ATOMIC_REF) return Cell(*cell).load(cuda::memory_order_acquire);
    if (style.spelling == SPELLING_UPDATES)
        return Cell(*cell).fetch_add(0, cuda::memory_order_acquire);
    unsigned value;
    asm volatile("ld.acquire.gpu.u32 %0, [%1];" : "=r"(value) : "l"(cell) : "memory");
    return value;
}

__device__ void store(Style style, unsigned *cell, unsigned value) {
    if (style.spelling == SPELLING_ATOMIC_REF)
        Cell(*cell).store(value, cuda::memory_order_relaxed);
    else if (style.spelling == SPELLING_UPDATES)
        atomicExch(cell, value);
    else
        asm volatile("st.relaxed.gpu.u32 [%0], %1;" : : "l"(cell), "r"(value) : "memory");
}

__device__ void store_release(Style style, unsigned *cell, unsigned value) {
    if (style.spelling == SPELLING_ATOMIC_REF)
        Cell(*cell).store(value, cuda::memory_order_release);
    else if (style.spelling == SPELLING_UPDATES)
        Cell(*cell).exchange(value, cuda::memory_order_release);
    else
        asm volatile("st.release.gpu.u32 [%0], %1;" : : "l"(cell), "r"(value) : "memory");
}

__device__ void fence_by_library(Link link) {
    if (link == LINK_ACQ_REL)
        cuda::atomic_thread_fence(cuda::memory_order_acq_rel, cuda::thread_scope_device);
    if (link == LINK_SC)
        cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_device);
    if (link == LINK_BLOCK_ACQ_REL)
        cuda::atomic_thread_fence(cuda::memory_order_acq_rel, cuda::thread_scope_block);
    if (link == LINK_BLOCK_SC)
        cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_block);
}

__device__ void fence(Style style) {
    if (style.spelling == SPELLING_INLINE_PTX) {
        if (style.link == LINK_ACQ_REL) asm volatile("fence.acq_rel.gpu;" : : : "memory");
        if (style.link == LINK_SC) asm volatile("fence.sc.gpu;" : : : "memory");
        if (style.link == LINK_BLOCK_ACQ_REL) asm volatile("fence.acq_rel.cta;" : : : "memory");
        if (style.link == LINK_BLOCK_SC) asm volatile("fence.sc.cta;" : : : "memory");
    } else if (style.spelling == SPELLING_UPDATES && style.link == LINK_SC) {
        __threadfence();
    } else if (style.spelling == SPELLING_UPDATES && style.link == LINK_BLOCK_SC) {
        __threadfence_block();
    } else {
        fence_by_library(style.link);
    }
}

__device__ unsigned first_read(Style style, unsigned *cell) {
    unsigned value;
    do {
        value = style.link == LINK_ON_ACCESS ? load_acquire(style, cell) : load(style, cell);
    } while (style.spins && value == 0);
    return value;
}

__device__ unsigned second_read(Style style, unsigned *cell) {
    fence(style);
    return load(style, cell);
}

__device__ void second_write(Style style, unsigned *cell, unsigned value) {
    fence(style);
    if (style.link == LINK_ON_ACCESS)
        store_release(style, cell, value);
    else
        store(style, cell, value);
}

__device__ void read_both(Style style, unsigned *first, unsigned *second, unsigned *seen) {
    const unsigned early = first_read(style, first);
    const unsigned late = second_read(style, second);
    seen[0] = early;
    seen[1] = late;
}

#define SHAPE(name)                                                                                \
    extern "C" __global__ void name(Slots *slots, unsigned spelling, unsigned spins, unsigned links)

SHAPE(pass_message) {
    const Style style = style_of(spelling, spins, links);
    if (blockIdx.x == 0) {
        store(style, &slots->x, 1);
        second_write(style, &slots->y, 1);
    } else {
        read_both(style, &slots->y, &slots->x, slots->seen);
    }
}

SHAPE(buffer_stores) {
    const Style style = style_of(spelling, spins, links);
    store(style, blockIdx.x == 0 ? &slots->x : &slots->y, 1);
    slots->seen[blockIdx.x] = second_read(style, blockIdx.x == 0 ? &slots->y : &slots->x);
}

SHAPE(buffer_loads) {
    const Style style = style_of(spelling, spins, links);
    slots->seen[blockIdx.x] = first_read(style, blockIdx.x == 0 ? &slots->x : &slots->y);
    second_write(style, blockIdx.x == 0 ? &slots->y : &slots->x, 1);
}

SHAPE(read_twice) {
    const Style style = style_of(spelling, spins, links);
    if (blockIdx.x == 0)
        store(style, &slots->x, 1);
    else
        read_both(style, &slots->x, &slots->x, slots->seen);
}

SHAPE(pass_on) {
    const Style style = style_of(spelling, spins, links);
    if (blockIdx.x == 0) {
        store(style, &slots->x, 1);
    } else if (blockIdx.x == 1) {
        slots->seen[0] = first_read(style, &slots->x);
        second_write(style, &slots->y, 1);
    } else {
        read_both(style, &slots->y, &slots->x, &slots->seen[1]);
    }
}

SHAPE(disagree) {
    const Style style = style_of(spelling, spins, links);
    if (blockIdx.x < 2)
        store(style, blockIdx.x == 0 ? &slots->x : &slots->y, 1);
    else if (blockIdx.x == 2)
        read_both(style, &slots->x, &slots->y, &slots->seen[0]);
    else
        read_both(style, &slots->y, &slots->x, &slots->seen[2]);
}

SHAPE(write_twice) {
    const Style style = style_of(spelling, spins, links);
    store(style, blockIdx.x == 0 ? &slots->x : &slots->y, 1);
    second_write(style, blockIdx.x == 0 ? &slots->y : &slots->x, 2);
}

struct Peterson {
    unsigned count;
    unsigned wants[2];
    unsigned last_to_ask;
};

// Only the order on the way in varies: the count is always acquired and released.
extern "C" __global__ void peterson(Peterson *lock, unsigned spelling, unsigned spins,
                                    unsigned links) {
    const Style style = style_of(spelling, spins, links);
    const unsigned me = blockIdx.x;
    store(style, &lock->wants[me], 1);
    second_write(style, &lock->last_to_ask, me + 1);
    while (second_read(style, &lock->wants[1 - me]) &&
           second_read(style, &lock->last_to_ask) == me + 1) {
    }
    fence_by_library(LINK_ACQ_REL);
    lock->count++;
    store_release(style, &lock->wants[me], 0);
}
