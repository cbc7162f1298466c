#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"

enum { ARENA_CHUNK_BYTES = 64 * 1024 };

typedef struct ArenaChunk {
    struct ArenaChunk *older;
    size_t used;
    size_t capacity;
    max_align_t bytes[];
} ArenaChunk;

static _Noreturn void out_of_memory(void) {
    fputs("lab: out of memory\n", stderr);
    _Exit(STATUS_SETUP);
}

static size_t total_size(size_t count, size_t size) {
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2) out_of_memory();
    return total ? total : 1;
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(1, total_size(count, size));
    if (!memory) out_of_memory();
    return memory;
}

void *reallocate(void *memory, size_t count, size_t size) {
    void *moved = realloc(memory, total_size(count, size));
    if (!moved) out_of_memory();
    return moved;
}

char *copy_string(const char *string) {
    return string ? copy_substring(string, strlen(string)) : NULL;
}

char *copy_substring(const char *start, size_t length) {
    char *copy = allocate(length + 1, 1);
    if (length) memcpy(copy, start, length);
    return copy;
}

void *vector_grow(void *items, uint32_t *capacity, size_t size) {
    if (*capacity > UINT32_MAX / 2) out_of_memory();
    *capacity = *capacity ? *capacity * 2 : 2;
    return reallocate(items, *capacity, size);
}

void *arena_allocate(Arena *arena, size_t count, size_t size) {
    const size_t needed = round_up(total_size(count, size), _Alignof(max_align_t));
    ArenaChunk *chunk = arena->newest;
    if (!chunk || chunk->capacity - chunk->used < needed) {
        const size_t capacity = MAX(needed, (size_t)ARENA_CHUNK_BYTES);
        chunk = allocate(1, sizeof *chunk + capacity);
        chunk->older = arena->newest;
        chunk->capacity = capacity;
        arena->newest = chunk;
    }
    void *memory = (char *)chunk->bytes + chunk->used;
    chunk->used += needed;
    return memory;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = arena_allocate(arena, count, size);
    if (count) memcpy(copy, items, count * size);
    return copy;
}

char *arena_string(Arena *arena, const char *start, size_t length) {
    char *copy = arena_allocate(arena, length + 1, 1);
    if (length) memcpy(copy, start, length);
    return copy;
}

char *arena_take(Arena *arena, char *string) {
    char *copy = arena_string(arena, string, strlen(string));
    free(string);
    return copy;
}

void arena_free(Arena *arena) {
    while (arena->newest) {
        ArenaChunk *older = arena->newest->older;
        free(arena->newest);
        arena->newest = older;
    }
}
