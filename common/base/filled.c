/** @file
 * The system makes only zeroed pages on demand. So one small file is filled, and mapped privately
 * again and again over the block's pages: each is copied when it is first written. malloc() gives a
 * block this large a mapping of its own, which free() removes whole.
 */
#include "base/filled.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/memory.h"

/** Linux allows a process 65,530 mappings. */
enum { MOST_TILES = 512, LEAST_TILE_BYTES = 1 << 19 };

/** -1 if it cannot be made. */
static int make_tile(size_t size, uint8_t byte) {
    uint8_t chunk[1 << 14];
    memset(chunk, byte, sizeof chunk);
    const int file = memfd_create("lab-fresh-memory", MFD_CLOEXEC);
    for (size_t done = 0; file >= 0 && done < size; done += sizeof chunk) {
        if (write(file, chunk, sizeof chunk) == sizeof chunk) continue;
        close(file);
        return -1;
    }
    return file;
}

static bool lay_tiles(uint8_t *pages, size_t size, uint8_t byte) {
    const size_t tile_size = round_up(size / MOST_TILES, LEAST_TILE_BYTES);
    const int tile = make_tile(tile_size, byte);
    bool is_laid = tile >= 0;
    for (size_t at = 0; is_laid && at < size; at += tile_size)
        is_laid = mmap(pages + at, MIN(tile_size, size - at), PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, tile, 0) != MAP_FAILED;
    if (tile >= 0) close(tile);
    return is_laid;
}

uint8_t *allocate_filled(size_t size, size_t capacity, uint8_t byte) {
    uint8_t *bytes = malloc(MAX(capacity, 1));
    if (!bytes) return NULL;
    memset(bytes + size, 0, capacity - size);
    if (size < LAZY_BYTES) return memset(bytes, byte, size);

    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t head = page - (uintptr_t)bytes % page, tail = (size - head) % page;
    memset(bytes, byte, head);
    memset(bytes + size - tail, byte, tail);
    if (lay_tiles(bytes + head, size - head - tail, byte)) return bytes;
    free(bytes);
    return NULL;
}
