/** @file
 * Cuts the bytes that a program sends into requests. It trusts none of them.
 */
#ifndef PROGRAM_REQUEST_H
#define PROGRAM_REQUEST_H

#include "base/text.h"
#include "cudart/protocol.h"

/** Start with zero, and free `payload` when done. */
typedef struct {
    Request request;
    Text payload;
    size_t header_bytes;
} RequestReader;

typedef enum {
    REQUEST_PARTIAL,
    REQUEST_READY, ///< Its enumerations are in range, and its name is a plain string.
    REQUEST_MALFORMED,
} RequestState;

/** Takes bytes from the front of `*bytes`, up to the end of one request. */
RequestState request_read(RequestReader *reader, const char **bytes, size_t *size);

#endif
