/** @file
 * Allocation that cannot fail, growable arrays, and arenas.
 */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/** Zeroed memory. Like everything here, it ends the program with status 2 when none is left. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

/** A copy to free(). NULL stays NULL. */
char *copy_string(const char *string);
char *copy_substring(const char *start, size_t length) __attribute__((returns_nonnull));

/** A growable array. Zero is the empty one; free `items` when done. */
#define VECTOR(Type)                                                                               \
    struct {                                                                                       \
        Type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

void *vector_grow(void *items, uint32_t *capacity, size_t size) __attribute__((returns_nonnull));

/** Appends a value, which may be a compound literal. Pointers into the vector go stale. */
#define PUSH(vector, ...)                                                                          \
    do {                                                                                           \
        if ((vector).count == (vector).capacity)                                                   \
            (vector).items =                                                                       \
                vector_grow((vector).items, &(vector).capacity, sizeof(*(vector).items));          \
        (vector).items[(vector).count] = (__VA_ARGS__);                                            \
        (vector).count++;                                                                          \
    } while (0)

#define LAST(vector) ((vector).items[(vector).count - 1])

/** Many allocations with one lifetime. Zero is the empty arena. */
typedef struct {
    struct ArenaChunk *newest;
} Arena;

/** Zeroed memory, aligned for any type, that lives until arena_free(). */
void *arena_allocate(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
char *arena_string(Arena *arena, const char *start, size_t length);
/** Moves a string from malloc() into the arena. */
char *arena_take(Arena *arena, char *string);
void arena_free(Arena *arena);

static inline uint64_t round_up(uint64_t value, uint64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

#endif
