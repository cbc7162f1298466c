/** @file
 * Memory that the program shares with `lab`, and the pages of it that are being watched.
 *
 * Memory from cudaHostRegister may begin or end in the middle of a page, among anything else of the
 * program's: its heap, its stack, or our own variables. Such an edge is protected only while the
 * program's own code runs. The table has pages of its own, so that it can always be read.
 */
#include <sys/mman.h>
#include <unistd.h>

#include "standin.h"

enum { LARGEST_PAGE = 1 << 16 };

static struct {
    _Alignas(LARGEST_PAGE) Protection items[PROTECTION_LIMIT];
    uint32_t count;
    bool has_edges;
} table;

static _Thread_local uint32_t pauses;

static int rights_for(HostAccess access) {
    return access == ACCESS_NONE   ? PROT_NONE
           : access == ACCESS_READ ? PROT_READ
                                   : PROT_READ | PROT_WRITE;
}

void standin_protect(uint64_t address, uint64_t size, HostAccess access) {
    mprotect(as_pointer(address), size, rights_for(access));
}

static void set_edges(bool are_open) {
    for (uint32_t i = 0; table.has_edges && i < table.count; i++)
        if (table.items[i].is_edge)
            standin_protect(table.items[i].address, table.items[i].size,
                            are_open ? ACCESS_ANY : (HostAccess)table.items[i].access);
}

void standin_pause_edges(void) {
    if (pauses++ == 0) set_edges(true);
}

void standin_resume_edges(void) {
    if (--pauses == 0) set_edges(false);
}

void standin_replace_protections(uint32_t count, void (*receive)(void *bytes, size_t size)) {
    for (uint32_t i = 0; i < table.count; i++)
        standin_protect(table.items[i].address, table.items[i].size, ACCESS_ANY);
    table.count = count;
    table.has_edges = false;
    receive(table.items, count * sizeof(Protection));
    for (const Protection *item = table.items; item < table.items + count; item++) {
        table.has_edges |= item->is_edge != 0;
        if (!item->is_edge) standin_protect(item->address, item->size, (HostAccess)item->access);
    }
}

void standin_change_protections(uint64_t count, void (*receive)(void *bytes, size_t size)) {
    enum { BATCH = 32 };
    Protection batch[BATCH];
    for (uint64_t i = 0; i < count; i++) {
        if (i % BATCH == 0) receive(batch, (count - i < BATCH ? count - i : BATCH) * sizeof *batch);
        const Protection *item = &batch[i % BATCH];
        standin_protect(item->address, item->size, (HostAccess)item->access);
    }
}

bool standin_is_protected(const void *memory, size_t size) {
    const uint64_t address = (uintptr_t)memory;
    // Another thread may protect shared memory at any moment.
    if (size && !is_pageable(address)) return true;
    for (uint32_t i = 0; size && i < table.count; i++)
        if (address < table.items[i].address + table.items[i].size &&
            table.items[i].address < address + size)
            return true;
    return false;
}

void standin_map(uint64_t address, uint64_t offset, uint64_t size, HostAccess access) {
    const uint64_t before = address % (uint64_t)sysconf(_SC_PAGESIZE);
    if (mmap(as_pointer(address - before), before + size, rights_for(access),
             MAP_SHARED | MAP_FIXED, MEMORY_DESCRIPTOR, (off_t)offset) == MAP_FAILED)
        standin_refuse("more pinned or managed memory than this machine can map");
}

void standin_unmap(uint64_t address, uint64_t size) {
    munmap(as_pointer(address), size);
}
