#include "grade/support/digest.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <string.h>

Digest digest_bytes(const void *bytes, size_t length) {
    struct sha256_ctx context;
    uint8_t sum[SHA256_DIGEST_SIZE];
    sha256_init(&context);
    if (length) sha256_update(&context, length, bytes);
    sha256_digest(&context, sizeof sum, sum);
    Digest digest = {{0}};
    base16_encode_update(digest.hex, sizeof sum, sum);
    return digest;
}

Digest digest_string(const char *string) {
    return digest_bytes(string, strlen(string));
}
