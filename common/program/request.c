#include "program/request.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

/** For a name, a reason, or a kernel's arguments. */
enum { SMALL_PAYLOAD = 1 << 16 };

static uint64_t payload_bound(const RequestReader *reader) {
    switch (reader->request.call) {
    case CALL_COPY: return PIECE_BYTES;
    case CALL_EFFECT:
    case CALL_FAIL:
    case CALL_REFUSE:
    case CALL_FIND_KERNEL:
    case CALL_FIND_VARIABLE:
    case CALL_LAUNCH: return SMALL_PAYLOAD;
    default: return 0;
    }
}

static bool is_well_formed(const RequestReader *reader) {
    const Request *request = &reader->request;
    if (request->call >= CALL_COUNT || request->role >= ROLE_COUNT ||
        request->payload_size > payload_bound(reader) || request->name[CALL_NAME_SIZE - 1])
        return false;
    for (const char *at = request->name; *at; at++)
        if (!isalnum((uint8_t)*at) && *at != '_' && *at != ' ') return false;
    if (request->call == CALL_ALLOCATE || request->call == CALL_FREE)
        return request->memory.kind != MEMORY_PAGEABLE && request->memory.kind < MEMORY_KIND_COUNT;
    return true;
}

RequestState request_read(RequestReader *reader, const char **bytes, size_t *size) {
    if (reader->header_bytes < sizeof(Request)) {
        const size_t taken = MIN(*size, sizeof(Request) - reader->header_bytes);
        memcpy((char *)&reader->request + reader->header_bytes, *bytes, taken);
        reader->header_bytes += taken;
        *bytes += taken;
        *size -= taken;
        text_clear(&reader->payload);
        if (reader->header_bytes < sizeof(Request)) return REQUEST_PARTIAL;
    }
    if (!is_well_formed(reader)) return REQUEST_MALFORMED;
    // The payload grows as it arrives, so a false size costs no memory.
    const size_t taken = MIN(*size, reader->request.payload_size - reader->payload.length);
    text_append_bytes(&reader->payload, *bytes, taken);
    *bytes += taken;
    *size -= taken;
    if (reader->payload.length < reader->request.payload_size) return REQUEST_PARTIAL;
    reader->header_bytes = 0;
    return REQUEST_READY;
}
